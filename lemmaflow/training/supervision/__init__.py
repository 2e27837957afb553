"""For each codec: learning its tables from a corpus, and the targets that its head trains on."""

from lemmaflow.training.supervision.attention import AttentionSupervisor
from lemmaflow.training.supervision.base import Supervisor
from lemmaflow.training.supervision.edit_tree import EditTreeSupervisor
from lemmaflow.training.supervision.ranker import RankerSupervisor

SUPERVISORS: dict[str, type[Supervisor]] = {
    "edit_tree": EditTreeSupervisor,
    "attention": AttentionSupervisor,
    "ranker": RankerSupervisor,
}

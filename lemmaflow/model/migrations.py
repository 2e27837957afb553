"""The version of model files and checkpoints, and how each older one becomes the present one when it is read."""

from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.legacy.tables import upgrade_ranker
from lemmaflow.stored import Json

FORMAT = 4


def check_format(found: object, name: object) -> int:
    if not isinstance(found, int) or found < 1:
        raise ValueError("no format version")
    if found > FORMAT:
        raise LemmaflowError(f"{name} has format {found}, and this lemmaflow reads up to {FORMAT}. Upgrade lemmaflow.")
    return found


def upgrade_preprocessor(stored: Json, format: int) -> Json:
    if stored["codec_name"] == "ranker":
        stored = stored | {"codec": upgrade_ranker(stored["codec"], format)}
    return stored

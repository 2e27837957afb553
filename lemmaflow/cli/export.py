"""`lemmaflow export`."""

from argparse import Namespace

from lemmaflow.tasks.outputs import check_outputs
from lemmaflow.training.checkpoints import checkpoint_path
from lemmaflow.training.module import LemmaModule


def run(arguments: Namespace) -> None:
    checkpoint = checkpoint_path(arguments.checkpoint)
    output = arguments.output or checkpoint.with_suffix(".lemmaflow")
    check_outputs([output], [checkpoint])
    module = LemmaModule.load(checkpoint, arguments.allow_class)
    sets = {"dev": module.data.dev, "test": module.data.tests}
    module.export(output, {part: module.score(found[0], module.predictor()) for part, found in sets.items() if found})
    print(output)

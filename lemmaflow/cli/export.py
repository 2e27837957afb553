"""`lemmaflow export`."""

from argparse import Namespace

from lemmaflow.cli.inputs import refuse_to_overwrite
from lemmaflow.evaluation.scores import accuracies, outcomes, tally
from lemmaflow.training.checkpoints import BEST
from lemmaflow.training.export import export
from lemmaflow.training.module import LemmaModule, predict


def run(arguments: Namespace) -> None:
    checkpoint = arguments.checkpoint / BEST if arguments.checkpoint.is_dir() else arguments.checkpoint
    output = arguments.output or checkpoint.with_suffix(".lemmaflow")
    refuse_to_overwrite([output], [checkpoint])
    module = LemmaModule.load(checkpoint, arguments.allow_class)
    scores = {}
    for part, sets in (("dev", module.bundle.dev), ("test", module.bundle.tests)):
        for data in sets[:1]:
            scored = list(outcomes(data.records, predict(module.predictor(), data.records), data.ignore_case))
            scores[part] = accuracies(tally(scored, module.bundle.memory, data.ignore_case))
    export(module, output, scores)
    print(output)

"""`lemmaflow get`."""

import gc
import os
import shlex
from argparse import Namespace

from lemmaflow.evaluation.scores import LABELS, TEXT_LABELS
from lemmaflow.files import require_file
from lemmaflow.get.models import get_model
from lemmaflow.model.model_file import read_info

_SHOWN = {"accuracy": "lemmas", "unseen_accuracy": "lemmas of unseen forms", "upos_accuracy": LABELS["upos_"]}
_SHOWN["text_lemma_f1"] = TEXT_LABELS["text_lemma_f1"]


def run(arguments: Namespace) -> None:
    gc.set_threshold(50_000)  # or the collector would walk torch's modules and the corpus again and again
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # as in `train`: torch's idle threads then spin less
    options = {"name": arguments.name, "commercial": arguments.commercial, "force": arguments.force}
    headwords = [f"data.headwords={require_file(arguments.headwords).resolve()}"] if arguments.headwords else []
    path = get_model(arguments.language, [*arguments.overrides, *headwords], **options)
    info = read_info(path)
    treebanks = info.get("treebanks") or [
        {"name": info.get("treebank") or info["data"], "licence": info.get("licence")}
    ]
    for source in (*treebanks, *info.get("word_lists", [])):
        print(f"{source['name']}, licence: {source['licence'] or 'not stated'}")
    print(f"Scores on {treebanks[0]['name']}:")
    part = "test" if "test" in info["scores"] else "dev"
    for key, label in _SHOWN.items():
        if (score := info["scores"].get(part, {}).get(key)) is not None:
            print(f"  {score:6.2f}%  {label} ({part} set)")
    name = path.parent.name if arguments.name or "://" in arguments.language else arguments.language
    print(f"The model is {path}\nUse it with: lemmaflow lemmatize {shlex.quote(name)} FILE")

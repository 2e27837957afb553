"""`lemmaflow languages`."""

from argparse import Namespace

from tabulate import tabulate

from lemmaflow.languages import catalogue
from lemmaflow.model import stored_models


def run(arguments: Namespace) -> None:
    stored = set(stored_models.stored_names())
    if arguments.language:
        catalogue.choose(arguments.language, arguments.commercial)  # for its message
    by_language: dict[str, list[catalogue.Treebank]] = {}
    for treebank in catalogue.named(arguments.language) if arguments.language else catalogue.treebanks():
        by_language.setdefault(treebank.language, []).append(treebank)
    rows = []
    for language, treebanks in sorted(by_language.items()):
        default = catalogue.best(treebanks, arguments.commercial)
        for treebank in treebanks:
            is_here = treebank.name.casefold() in stored
            is_asked = arguments.language and catalogue.best([treebank], arguments.commercial)
            if treebank is default or is_here or is_asked:
                notes = ["stored"] * is_here + ["small"] * (treebank.words < catalogue.FEWEST_USEFUL_WORDS)
                code = treebank.code if treebank is default else ""
                rows.append([code, language, treebank.name, treebank.words, treebank.licence, ", ".join(notes)])
    print(tabulate(rows, ["code", "language", "treebank", "words", "licence", ""], intfmt=","))
    others = stored - {treebank.name.casefold() for treebank in catalogue.treebanks()}
    if others:
        print(f"\nAlso stored: {', '.join(sorted(others))}")

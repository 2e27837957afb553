"""`lemmaflow languages`."""

from argparse import Namespace

from tabulate import tabulate

from lemmaflow.languages import catalogue
from lemmaflow.languages.catalogue import Treebank
from lemmaflow.model import stored_models

_KINDS = {"narrow": "narrow", "apart": "not mixed with others", "variety": "another stage, script or dialect"}


def run(arguments: Namespace) -> None:
    if arguments.language:
        catalogue.choose(arguments.language, arguments.commercial)  # it refuses an unknown language
    by_language: dict[str, list[Treebank]] = {}
    for treebank in catalogue.named(arguments.language) if arguments.language else catalogue.treebanks():
        by_language.setdefault(treebank.language, []).append(treebank)
    unlisted = set(stored_models.stored_names())
    rows = []
    for language, treebanks in sorted(by_language.items()):
        default = catalogue.best(treebanks, arguments.commercial)
        for treebank in treebanks:
            names = {treebank.name.casefold(), stored_models.chosen_for(treebank.code) if treebank is default else None}
            is_stored = bool(names & unlisted)
            is_asked = arguments.language and catalogue.best([treebank], arguments.commercial)
            if treebank is default or is_stored or is_asked:
                code = treebank.code if treebank is default else ""
                notes = ["stored"] * is_stored + ([_KINDS[treebank.kind]] if treebank.kind in _KINDS else [])
                if treebank.words < catalogue.FEWEST_USEFUL_WORDS:
                    notes.append("small" if treebank.words else "size and licence unknown")
                rows.append([code, language, treebank.name, treebank.words or None, treebank.licence, ", ".join(notes)])
            unlisted -= names
    print(tabulate(rows, ["code", "language", "treebank", "words", "licence", ""], intfmt=","))
    if unlisted:
        print(f"\nAlso stored: {', '.join(sorted(unlisted))}")

"""The arguments of the commands that work with terms."""

import argparse

from lemmaflow.cli.parsers import options
from lemmaflow.cli.parsers.options import AddCommand, positive, row_number, user_path


def add_commands(command: AddCommand) -> None:
    _add_terms(command("terms", "discover the terms of documents, each in its base form", "pl reports/ -o terms.tbx"))
    _add_find(
        command("find", "find a glossary's terms in documents, in any form", "pl glossary.xlsx reports/ -o hits.csv")
    )


def _add_terms(terms: argparse.ArgumentParser) -> None:
    options.add_model_options(terms)
    options.add_inputs(terms)
    options.add_listing_options(terms, "tbx")
    terms.add_argument("--top", type=positive, metavar="N", help="give the best N; by default the scores end the list")
    terms.add_argument("--all", action="store_true", help="give all candidates, however unlikely")
    terms.add_argument("--min-count", type=positive, default=0, metavar="N", help="leave out the rarer terms")
    terms.add_argument(
        "--known",
        type=user_path,
        metavar="GLOSSARY",
        help="your terms: they refit the scores, and the others are marked as new",
    )
    terms.add_argument(
        "--reference",
        type=user_path,
        metavar="CORPUS",
        help="a file or folder of general texts; default: the model's word frequencies",
    )
    terms.add_argument("--reference-column", metavar="COLUMN", help="of texts, if the reference corpus is a table")
    _add_glossary_options(terms)


def _add_find(find: argparse.ArgumentParser) -> None:
    options.add_model_options(find)
    find.add_argument("glossary", type=user_path, help="a term on each line, a CSV or XLSX table, or a TBX termbase")
    options.add_inputs(find)
    options.add_listing_options(find)
    find.add_argument("--count", action="store_true", help="give a count for each term, and not each occurrence")
    find.add_argument("--overlapping", action="store_true", help="give all matches; by default the longest wins")
    _add_glossary_options(find)


def _add_glossary_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the glossary")
    group.add_argument("--term-column", metavar="COLUMN", help="a name, or a number from 1")
    group.add_argument("--glossary-sheet", metavar="SHEET", help="default: all")
    group.add_argument("--glossary-header-row", type=row_number, metavar="N", help="or 0 if it has no header")
    group.add_argument("--glossary-encoding", default="utf-8", metavar="ENCODING", help="such as cp1250")
    group.add_argument(
        "--glossary-language", metavar="CODE", help="of the terms to take from TBX; default: the model's"
    )

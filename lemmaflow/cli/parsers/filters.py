"""The arguments that choose which words a command gives."""

import argparse

from lemmaflow.cli.parsers.options import user_path


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing words")
    group.add_argument(
        "--keep",
        action="append",
        metavar="CLASSES",
        help="parts of speech, such as NOUN,VERB, or `content` for nouns, names, verbs, adjectives and adverbs",
    )
    group.add_argument("--lower", action="store_true", help="give lemmas in lower case")
    group.add_argument(
        "--stop-words",
        type=user_path,
        action="append",
        default=[],
        metavar="FILE",
        help="forms or lemmas to drop, one on each line; may be repeated",
    )

"""The arguments that several commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

# From a command's name, its summary and an example of its arguments to its parser.
AddCommand = Callable[[str, str, str], argparse.ArgumentParser]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def row_number(text: str) -> int:
    return 0 if text == "0" else positive(text)


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", help="such as conllu, words, text, html or table; by default told from the file")
    group.add_argument(
        "--encoding", default="utf-8", help="such as cp850; default: UTF-8, or the usual code page of the language"
    )
    group.add_argument("--skip-malformed", action="store_true", help="count malformed lines and go on")
    group.add_argument(
        "--form-column", "--column", metavar="COLUMN", help="the column of forms: a name, or a number from 1"
    )
    group.add_argument("--lemma-column", metavar="COLUMN", help="the column of lemmas, to read or to replace")
    group.add_argument("--text-column", metavar="COLUMN", help="a column of whole texts; the output gains `lemmas`")
    group.add_argument("--header-row", type=row_number, metavar="N", help="the header's row, or 0 if there is none")
    group.add_argument("--quoting", choices=["csv", "none"], help="whether quotes enclose tab-separated cells")
    group.add_argument(
        "--layout",
        choices=["sentences", "text", "list"],
        help="of words in rows: with empty rows between sentences, running text without, or separate words",
    )
    group.add_argument("--language", metavar="CODE", help="in TEI, the xml:lang to read; default: the model's")
    group.add_argument("--lines", action="store_true", help="each line of raw text is a sentence")
    group.add_argument("--sheet", help="of a workbook; default: the first that has the columns")
    group.add_argument(
        "--expressions", action="store_true", help="each line is an expression; in cupt, take the marked ones"
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        type=user_path,
        help="a model file, a checkpoint, a run's folder, or a name that `get` has stored; or several, as in fr,nl,en",
    )
    _add_files(parser, "--dictionary", "forms and lemmas, or a corrected review sheet, that overrule the model")
    parser.add_argument(
        "--dictionary-encoding", default="utf-8", metavar="ENCODING", help="of dictionaries and review sheets"
    )
    parser.add_argument("--convention", metavar="NAME", help="of a model of several corpora: whose lemmas to give")
    parser.add_argument("--threads", type=positive, help="cores to use; default: all")
    add_allow_class(parser)
    parser.set_defaults(keep=None, lower=False, stop_words=[])  # for the commands without `add_filter_options`


def add_allow_class(parser: argparse.ArgumentParser) -> None:
    summary = "a part of your own that a checkpoint may use"
    parser.add_argument("--allow-class", action="append", default=[], metavar="CLASS", help=summary)


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", type=user_path, nargs="*", metavar="INPUT", help="default: standard input")
    add_reading_options(parser)


def add_listing_options(parser: argparse.ArgumentParser, *further: str) -> None:
    """Adds the output of a command that makes a table, and may also write the `further` formats."""
    others = ", ".join(["tsv", "jsonl", *further])
    summary = f"a file that ends in xlsx, csv, {others}; default: standard output"
    parser.add_argument("-o", "--output", type=user_path, help=summary)
    parser.add_argument("--to", metavar="FORMAT", help=f"for standard output: csv (the default), {others}")


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing words")
    group.add_argument(
        "--keep",
        action="append",
        metavar="CLASSES",
        help="parts of speech, such as NOUN,VERB, or `content` for nouns, names, verbs, adjectives and adverbs",
    )
    group.add_argument("--lower", action="store_true", help="give lemmas in lower case")
    _add_files(group, "--stop-words", "forms or lemmas to drop, one on each line")


def _add_files(options: argparse._ActionsContainer, name: str, summary: str) -> None:
    summary += "; may be repeated"
    options.add_argument(name, type=user_path, action="append", default=[], metavar="FILE", help=summary)

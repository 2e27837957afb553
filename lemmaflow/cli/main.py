"""The `lemmaflow` command. It imports only what the chosen command needs, so help appears at once."""

import argparse
import importlib
import os
import sys
from pathlib import Path

from lemmaflow import __version__
from lemmaflow.cli.failures import plain_failures

_CONFIGURED = {"train": "train a model", "evaluate": "score a checkpoint"}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _row_number(text: str) -> int:
    return 0 if text == "0" else _positive(text)


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", help="such as conllu, words, text or table; by default told from the file")
    group.add_argument(
        "--encoding", default="utf-8", help="such as cp1250; default: utf-8, or what a byte order mark says"
    )
    group.add_argument("--skip-malformed", action="store_true", help="count malformed lines and go on")
    group.add_argument(
        "--form-column", "--column", metavar="COLUMN", help="the column of forms: a name, or a number from 1"
    )
    group.add_argument("--lemma-column", metavar="COLUMN", help="the column of lemmas, to read or to replace")
    group.add_argument("--text-column", metavar="COLUMN", help="a column of whole texts; the output gains `lemmas`")
    group.add_argument("--header-row", type=_row_number, metavar="N", help="the header's row, or 0 if there is none")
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


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=_path, help="a model file, a checkpoint, a run's folder, or a name that `get` has stored"
    )
    parser.add_argument(
        "--dictionary",
        type=_path,
        action="append",
        default=[],
        metavar="FILE",
        help="forms and lemmas, or a corrected review sheet, that overrule the model; may be repeated",
    )
    parser.add_argument(
        "--dictionary-encoding", default="utf-8", metavar="ENCODING", help="of dictionaries and review sheets"
    )
    parser.add_argument("--convention", metavar="NAME", help="of a model of several corpora: whose lemmas to give")
    parser.add_argument(
        "--allow-class",
        action="append",
        default=[],
        metavar="CLASS",
        help="a part of your own that a checkpoint may use",
    )
    parser.add_argument("--threads", type=_positive, help="cores to use; default: all")


def build_parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The parser of `lemmaflow` itself, and those of its commands by name."""
    parser = argparse.ArgumentParser(
        prog="lemmaflow", description="A trainable lemmatizer for words and multiword expressions."
    )
    parser.add_argument("--version", action="version", version=f"lemmaflow {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", epilog=f"Example: lemmaflow {name} {example}"
        )

    for name, summary in _CONFIGURED.items():
        commands.add_parser(name, help=summary)

    get = command("get", "train a language's model from its treebanks and word lists, or fetch a published one", "fr")
    get.add_argument("language", metavar="LANGUAGE", help="a code, a name or a treebank; or the URL of a model file")
    get.add_argument(
        "overrides", nargs="*", default=[], metavar="KEY=VALUE", help="as for `train`, such as model=ranker_fast"
    )
    get.add_argument("--name", help="store the model under this name")
    get.add_argument("--headwords", type=_path, metavar="FILE", help="a Hunspell .dic file, or a lemma on each line")
    get.add_argument("--force", action="store_true", help="make it anew, even if it is stored")
    languages = command("languages", "list the languages that `get` knows, and the stored models", "French")
    languages.add_argument("language", nargs="?", metavar="LANGUAGE", help="list all of its treebanks")
    for choosing in (get, languages):
        choosing.add_argument("--commercial", action="store_true", help="take only licences that allow commercial use")

    lemmatize = command("lemmatize", "lemmatize files, folders or standard input", "fr book.txt -o book.conllu")
    _add_model_options(lemmatize)
    lemmatize.add_argument("inputs", type=_path, nargs="*", metavar="INPUT", help="default: standard input")
    lemmatize.add_argument("-o", "--output", help="a file, or a folder for several inputs; default: standard output")
    lemmatize.add_argument(
        "--to",
        metavar="FORMAT",
        help="conllu, conllup, vrt, tsv, csv, xlsx, jsonl, parquet or same; default: by the output's name or the input",
    )
    lemmatize.add_argument("--only-empty", action="store_true", help="keep the lemmas that are there")
    lemmatize.add_argument("--tags", action="store_true", help="add each word's part of speech and features")
    lemmatize.add_argument("--confidence", action="store_true", help="add each lemma's probability")
    lemmatize.add_argument(
        "--n-best", type=_positive, default=0, metavar="N", help="add the probability and up to N - 1 alternatives"
    )
    lemmatize.add_argument("--group", action="store_true", help="of terms: a row for each lemma, with its variants")
    _add_reading_options(lemmatize)

    find = command("find", "find a glossary's terms in documents, in any form", "pl glossary.xlsx reports/ -o hits.csv")
    _add_model_options(find)
    find.add_argument("glossary", type=_path, help="a term on each line, or a CSV or XLSX table")
    find.add_argument("inputs", type=_path, nargs="*", metavar="INPUT", help="default: standard input")
    find.add_argument("-o", "--output", type=_path, help="a .csv, .tsv, .xlsx or .jsonl file; default: standard output")
    find.add_argument("--to", metavar="FORMAT", help="for standard output: csv (the default), tsv or jsonl")
    find.add_argument("--count", action="store_true", help="give a count for each term, and not each occurrence")
    find.add_argument("--overlapping", action="store_true", help="give all matches; by default the longest wins")
    find.add_argument("--term-column", metavar="COLUMN", help="of the glossary: a name, or a number from 1")
    find.add_argument("--glossary-sheet", metavar="SHEET", help="default: the first that has the column")
    find.add_argument("--glossary-header-row", type=_row_number, metavar="N", help="or 0 if it has no header")
    find.add_argument("--glossary-encoding", default="utf-8", metavar="ENCODING", help="such as cp1250")
    _add_reading_options(find)

    review = command(
        "review", "list the words most worth correcting", "runs/a/model.lemmaflow corpus.txt -o review.xlsx"
    )
    _add_model_options(review)
    review.add_argument("inputs", type=_path, nargs="+", metavar="CORPUS", help="files or folders")
    review.add_argument(
        "-o", "--output", type=_path, required=True, help="an .xlsx or .csv sheet; corrections already in it are kept"
    )
    review.add_argument("--rows", type=_positive, default=500, help="default: 500")
    _add_reading_options(review)

    check = command("check", "say what files hold, and what looks wrong in them", "train.conllu test.conllu")
    check.add_argument("--model", type=_path, help="cut raw text as this model does; default: by the default rules")
    check.add_argument("files", type=_path, nargs="+", metavar="FILE")
    check.add_argument(
        "--examples", type=_positive, default=10, metavar="N", help="lines shown for each kind of finding; default: 10"
    )
    _add_reading_options(check)

    compare = command("compare", "tabulate runs, and test the difference of two", "runs/a runs/b --format markdown")
    compare.add_argument("runs", type=_path, nargs="+", metavar="RUN", help="the folder of a run or of a sweep")
    compare.add_argument("--format", choices=["text", "markdown", "csv"], default="text")
    compare.add_argument("--split", choices=["test", "dev"], default="test", help="default: test")
    compare.add_argument(
        "--metric", action="append", metavar="KEY", help="a key of metrics.json to show; may be repeated"
    )

    export = command("export", "make a model file from a checkpoint", "runs/a/best.ckpt -o latin.lemmaflow")
    export.add_argument("checkpoint", type=_path, metavar="CKPT")
    export.add_argument("-o", "--output", type=_path, help="default: the checkpoint's name, ending in .lemmaflow")
    export.add_argument(
        "--allow-class", action="append", default=[], metavar="CLASS", help="a part of your own that it may use"
    )

    info = command("info", "print a model's training data, scores and version", "runs/a/model.lemmaflow")
    info.add_argument("model", type=_path)
    return parser, commands.choices


def main() -> None:
    if sys.argv[1:2] and sys.argv[1] in _CONFIGURED:
        with plain_failures():
            getattr(importlib.import_module("lemmaflow.cli.configured"), sys.argv[1])(skipped=1)
        return
    parser, commands = build_parsers()
    name = parser.parse_args().command if not sys.argv[1:2] or sys.argv[1] not in commands else sys.argv[1]
    arguments = commands[name].parse_intermixed_args(sys.argv[2:])  # inputs may follow options
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy multiplies nothing here, and its threads slow the start
    with plain_failures():
        importlib.import_module(f"lemmaflow.cli.{name}").run(arguments)

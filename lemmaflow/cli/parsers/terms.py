"""The arguments of the commands that work with terms."""

from lemmaflow.cli.parsers.options import (
    AddCommand,
    add_model_options,
    add_reading_options,
    row_number,
    user_path,
)


def add_commands(command: AddCommand) -> None:
    find = command("find", "find a glossary's terms in documents, in any form", "pl glossary.xlsx reports/ -o hits.csv")
    add_model_options(find)
    find.add_argument("glossary", type=user_path, help="a term on each line, or a CSV or XLSX table")
    find.add_argument("inputs", type=user_path, nargs="*", metavar="INPUT", help="default: standard input")
    find.add_argument(
        "-o", "--output", type=user_path, help="a .csv, .tsv, .xlsx or .jsonl file; default: standard output"
    )
    find.add_argument("--to", metavar="FORMAT", help="for standard output: csv (the default), tsv or jsonl")
    find.add_argument("--count", action="store_true", help="give a count for each term, and not each occurrence")
    find.add_argument("--overlapping", action="store_true", help="give all matches; by default the longest wins")
    find.add_argument("--term-column", metavar="COLUMN", help="of the glossary: a name, or a number from 1")
    find.add_argument("--glossary-sheet", metavar="SHEET", help="default: the first that has the column")
    find.add_argument("--glossary-header-row", type=row_number, metavar="N", help="or 0 if it has no header")
    find.add_argument("--glossary-encoding", default="utf-8", metavar="ENCODING", help="such as cp1250")
    add_reading_options(find)

"""The arguments of the commands that lemmatize, review and check files."""

from lemmaflow.cli.parsers import options
from lemmaflow.cli.parsers.options import AddCommand, positive, user_path


def add_commands(command: AddCommand) -> None:
    lemmatize = command("lemmatize", "lemmatize files, folders or standard input", "fr book.txt -o book.conllu")
    options.add_model_options(lemmatize)
    options.add_inputs(lemmatize)
    lemmatize.add_argument("--text", help="a text to lemmatize in place of files")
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
        "--n-best", type=positive, default=0, metavar="N", help="add the probability and up to N - 1 alternatives"
    )
    lemmatize.add_argument("--readings", action="store_true", help="add all lemmas that each word can have")
    lemmatize.add_argument("--group", action="store_true", help="of terms: a row for each lemma, with its variants")
    options.add_filter_options(lemmatize)

    review = command(
        "review", "list the words most worth correcting", "runs/a/model.lemmaflow corpus.txt -o review.xlsx"
    )
    options.add_model_options(review)
    review.add_argument("inputs", type=user_path, nargs="+", metavar="CORPUS", help="files or folders")
    review.add_argument(
        "-o",
        "--output",
        type=user_path,
        required=True,
        help="an .xlsx or .csv sheet; corrections already in it are kept",
    )
    review.add_argument("--rows", type=positive, default=500, help="default: 500")
    options.add_reading_options(review)

    check = command("check", "say what files hold, and what looks wrong in them", "train.conllu test.conllu")
    check.add_argument("--model", type=user_path, help="cut raw text as this model does; default: by the default rules")
    check.add_argument("files", type=user_path, nargs="+", metavar="FILE")
    check.add_argument(
        "--examples", type=positive, default=10, metavar="N", help="lines shown for each kind of finding; default: 10"
    )
    options.add_reading_options(check)

"""The arguments of the commands that make, compare and describe models."""

from lemmaflow.cli.parsers.options import AddCommand, add_allow_class, user_path


def add_commands(command: AddCommand) -> None:
    get = command("get", "train a language's model from its treebanks and word lists, or fetch a published one", "fr")
    get.add_argument("language", metavar="LANGUAGE", help="a code, a name or a treebank; or the URL of a model file")
    get.add_argument(
        "overrides", nargs="*", default=[], metavar="KEY=VALUE", help="as for `train`, such as model=ranker_fast"
    )
    get.add_argument("--name", help="store the model under this name")
    get.add_argument(
        "--headwords", type=user_path, metavar="FILE", help="a Hunspell .dic file, or a lemma on each line"
    )
    get.add_argument("--force", action="store_true", help="make it anew, even if it is stored")
    languages = command("languages", "list the languages that `get` knows, and the stored models", "French")
    languages.add_argument("language", nargs="?", metavar="LANGUAGE", help="list all of its treebanks")
    for choosing in (get, languages):
        choosing.add_argument("--commercial", action="store_true", help="take only licences that allow commercial use")

    compare = command("compare", "tabulate runs, and test the difference of two", "runs/a runs/b --format markdown")
    compare.add_argument("runs", type=user_path, nargs="+", metavar="RUN", help="the folder of a run or of a sweep")
    compare.add_argument("--format", choices=["text", "markdown", "csv"], default="text")
    compare.add_argument("--split", choices=["test", "dev"], default="test", help="default: test")
    compare.add_argument(
        "--metric", action="append", metavar="KEY", help="a key of metrics.json to show; may be repeated"
    )

    export = command("export", "make a model file from a checkpoint", "runs/a/best.ckpt -o latin.lemmaflow")
    export.add_argument("checkpoint", type=user_path, metavar="CKPT")
    export.add_argument("-o", "--output", type=user_path, help="default: the checkpoint's name, ending in .lemmaflow")
    add_allow_class(export)

    info = command("info", "print a model's training data, scores and version", "runs/a/model.lemmaflow")
    info.add_argument("model", type=user_path)

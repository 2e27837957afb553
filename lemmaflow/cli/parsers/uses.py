"""The arguments of the commands that make vocabulary lists and search dictionaries, and of the service."""

import argparse

from lemmaflow.cli.parsers import options
from lemmaflow.cli.parsers.options import AddCommand, positive, user_path

ENGINES = ("postgresql", "elasticsearch", "opensearch", "solr")
_HIGHEST_PORT = 65_535


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to {_HIGHEST_PORT}")
    return int(text)


def add_commands(command: AddCommand) -> None:
    vocabulary = command(
        "vocabulary", "list lemmas with their counts, forms and examples", "la aeneid.txt --keep content -o words.csv"
    )
    options.add_model_options(vocabulary)
    options.add_inputs(vocabulary)
    options.add_listing_options(vocabulary)
    options.add_filter_options(vocabulary)

    search = command(
        "search-dictionary", "make a search engine's table of forms and keys", "fr docs/ --for postgresql -o fr.syn"
    )
    options.add_model_options(search)
    options.add_inputs(search)
    search.add_argument("--for", dest="engine", required=True, type=str.lower, choices=ENGINES, help="the engine")
    search.add_argument("-o", "--output", type=user_path, help="default: standard output")

    serve = command("serve", "answer requests over the network", "fr pl --port 8000")
    serve.add_argument(
        "models", nargs="+", metavar="MODEL", help="a model file, a run's folder, or a name that `get` has stored"
    )
    serve.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, which only this machine can reach")
    serve.add_argument("--port", type=port, default=8000, help="default: 8000; 0 takes a free one")
    serve.add_argument(
        "--max-body", type=positive, default=1_000_000, metavar="BYTES", help="of a request; default: 1000000"
    )
    serve.add_argument(
        "--dictionary", type=user_path, metavar="FILE", help="forms and lemmas, or a review sheet, for a single model"
    )
    serve.add_argument("--convention", metavar="NAME", help="of a model of several corpora: whose lemmas to give")
    serve.add_argument("--threads", type=positive, default=1, help="for the network, as of a transformer; default: 1")

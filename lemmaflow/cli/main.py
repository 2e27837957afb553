"""The `lemmaflow` command. It imports only what the chosen command needs, so help appears at once."""

import argparse
import importlib
import os
import sys

from lemmaflow import __version__
from lemmaflow.cli.failures import plain_failures
from lemmaflow.cli.parsers import models, terms, texts, uses

_CONFIGURED = {"train": "train a model", "evaluate": "score a checkpoint"}


def build_parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """Builds the parser of `lemmaflow` itself, and those of its commands by name."""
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

    for family in (texts, terms, uses, models):
        family.add_commands(command)
    return parser, commands.choices


def main() -> None:
    if sys.argv[1:2] and sys.argv[1] in _CONFIGURED:
        with plain_failures():
            importlib.import_module("lemmaflow.cli.configured").main(sys.argv[1], skipped=1)
        return
    parser, commands = build_parsers()
    name = parser.parse_args().command if not sys.argv[1:2] or sys.argv[1] not in commands else sys.argv[1]
    arguments = commands[name].parse_intermixed_args(sys.argv[2:])  # inputs may follow options
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy multiplies nothing here, and its threads slow the start
    with plain_failures():
        importlib.import_module(f"lemmaflow.cli.{name.replace('-', '_')}").run(arguments)

"""From a command's arguments to the options for reading."""

from argparse import Namespace
from dataclasses import fields

from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.formats.input_file import ReadOptions


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{f.name: getattr(arguments, f.name) for f in fields(ReadOptions) if hasattr(arguments, f.name)}
    )


def user_dictionary(arguments: Namespace) -> dict[str, str]:
    options = ReadOptions(encoding=arguments.dictionary_encoding, skip_malformed=arguments.skip_malformed)
    return {form: lemma for path in arguments.dictionary for form, lemma in read_dictionary(path, options).items()}

"""From a command's arguments to its model and its options for reading."""

import functools
from argparse import Namespace
from dataclasses import fields

from lemmaflow.corpus.reading import read_dictionary
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.runtime.lemmatizer import Lemmatizer, lemmas_alone


def read_options(arguments: Namespace) -> ReadOptions:
    given = [field.name for field in fields(ReadOptions) if hasattr(arguments, field.name)]
    return ReadOptions(**{name: getattr(arguments, name) for name in given})


def user_dictionary(arguments: Namespace) -> dict[str, str]:
    options = ReadOptions(encoding=arguments.dictionary_encoding, skip_malformed=arguments.skip_malformed)
    entries: dict[str, str] = {}
    if arguments.dictionary:
        lemmas_of = functools.partial(lemmas_alone, Lemmatizer.load(arguments.model, threads=1))
        for path in arguments.dictionary:
            entries |= read_dictionary(path, options, lemmas_of)
    return entries

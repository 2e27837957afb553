"""From a command's arguments to its word filter."""

import re
from argparse import Namespace
from pathlib import Path

from lemmaflow.formats.text_file import TextFile
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import WordFilter

_COMMENT = re.compile(r"^\s*#(?!\w).*|\|.*")  # as the lists of Solr and of Snowball have them
_BETWEEN_WORDS = re.compile(r"[\s,;\"]+")


def word_filter(arguments: Namespace, model: LoadedModel) -> WordFilter:
    """Builds the filter that --keep, --lower and --stop-words ask for. Not every command has them."""
    if "keep" not in arguments:
        return model.word_filter()
    stop_words = [word for path in arguments.stop_words for word in _stop_words(path, arguments.dictionary_encoding)]
    return model.word_filter(arguments.keep, arguments.lower, stop_words)


def _stop_words(path: Path, encoding: str) -> list[str]:
    """Reads words that stand on lines of their own, or have spaces or commas between them."""
    words: list[str] = []
    for line in map(str.strip, TextFile(path, encoding)):
        is_one_mark = len(line) == 1
        words += [line] if is_one_mark else _BETWEEN_WORDS.split(_COMMENT.sub("", line))
    return list(filter(None, words))

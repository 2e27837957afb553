"""Lists of headwords: any file of words, or a Hunspell dictionary, whose flags tell how a word inflects."""

import logging
from pathlib import Path

from lemmaflow.corpus.hunspell import is_hunspell, read_hunspell
from lemmaflow.corpus.reading import read_records
from lemmaflow.errors import LemmaflowError, no_words_in
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.text_file import extension

log = logging.getLogger(__name__)


def read_headwords(path: Path, options: ReadOptions) -> dict[str, str]:
    """Reads each word with its inflection class, which is empty in a plain list."""
    if extension(path) == ".aff":
        raise LemmaflowError(f"{path} holds Hunspell's affixes. Name the file with its words: {path.stem}.dic")
    if extension(path) == ".dic" and is_hunspell(path):
        headwords, kind = read_hunspell(path, options.encoding), "a Hunspell dictionary"
    else:
        records = read_records(path, options, as_entries=True).records
        headwords, kind = {word: "" for record in records for word in record.words}, "a plain list"
    if not headwords:
        log.warning("%s", no_words_in(path))
    log.info("%s is read as %s, with %s headwords.", path, kind, f"{len(headwords):,}")
    return headwords

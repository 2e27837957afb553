"""Lists of headwords: any file of words, or a Hunspell dictionary, whose flags tell how a word inflects."""

import re
from pathlib import Path

from lemmaflow.corpus.reading import read_records
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import require_file
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.text_file import TextFile, extension

_ENTRY = re.compile(r"(?P<word>(?:\\/|[^/\t\r\n])+?)(?:/(?P<flags>\S*))?(?:\t| +\w\w:| *[\r\n]| *$|(?(flags) |(?!)))")
_DECLARED_ENCODING = re.compile(rb"^(?:\xef\xbb\xbf)?SET[ \t]+(?:microsoft-)?(\S+)", re.MULTILINE)


def read_headwords(path: Path, options: ReadOptions) -> dict[str, str]:
    """Each word with its inflection class, which is empty in a plain list."""
    if extension(path) == ".dic" and _is_hunspell(path):
        return _read_hunspell(path, options.encoding)
    records = read_records(path, options, as_entries=True).records
    return {word: "" for record in records for word in record.words}


def _is_hunspell(path: Path) -> bool:
    """It begins with its number of words. Unitex's dictionaries have the same extension."""
    return bool(re.match(r"\W*\d+(\s|$)", "".join(TextFile(require_file(path), "latin-1").head[:1]).lstrip("ï»¿")))


def _read_hunspell(path: Path, encoding: str) -> dict[str, str]:
    """The affix file beside it declares its encoding."""
    affixes = path.with_suffix(".aff")
    if affixes.is_file() and (declared := _DECLARED_ENCODING.search(affixes.read_bytes())):
        encoding = declared[1].decode("ascii", "replace").replace("TIS620-2533", "tis-620")  # Python's name
    classes: dict[str, str] = {}
    for line in list(TextFile(path, encoding))[1:]:
        if not line.startswith(("#", " ")) and (entry := _ENTRY.match(line)):
            word = entry["word"].replace("\\/", "/")
            classes[word] = f"{classes.get(word, '')}/{entry['flags'] or ''}"
    if not classes:
        raise LemmaflowError(f"{path} has no words. Check that it is the right file, and was saved whole.")
    return classes

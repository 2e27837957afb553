"""Hunspell dictionaries: a `.dic` file of stems with flags, and an `.aff` file that says how to read them."""

import re
from pathlib import Path

from lemmaflow.errors import LemmaflowError, no_words_in
from lemmaflow.formats.text_file import TextFile

_COUNT = re.compile(r"\s*\d+(\s|$)")
_ENTRY = re.compile(
    r"(?P<word>(?:\\/|[^/\t\r\n])+?)(?:/(?P<flags>\S*))?(?:\t| +\w\w:| +#| *[\r\n]| *$|(?(flags) |(?!)))"
)
_SETTING = re.compile(rb"^(?:\xef\xbb\xbf)?(SET|FLAG|FORBIDDENWORD|AF)[ \t]+(\S+)", re.MULTILINE)
# What one flag looks like, by the FLAG setting. Otherwise it is one byte.
_ONE_FLAG = {b"long": rb"..", b"num": rb"\d+", b"UTF-8": rb".[\x80-\xbf]*"}


class _AffixSettings:
    """The settings of an `.aff` file. Flags stay bytes, since they need not be text in the file's encoding."""

    def __init__(self, content: bytes) -> None:
        found = _SETTING.findall(content)
        values = dict(found)
        declared = values.get(b"SET", b"").decode("ascii", "replace")
        self.encoding = declared.removeprefix("microsoft-").replace("TIS620-2533", "tis-620")  # Python's names
        self._one_flag = _ONE_FLAG.get(values.get(b"FLAG", b""), b".")
        self._forbidden = values.get(b"FORBIDDENWORD")  # the flag of misspellings
        self._aliases = [value for name, value in found if name == b"AF"][1:]  # the first line counts them

    def forbids(self, flags: bytes) -> bool:
        if flags.isdigit() and 0 < int(flags) <= len(self._aliases):  # a number from 1 may stand for the flags
            flags = self._aliases[int(flags) - 1]
        return self._forbidden in re.findall(self._one_flag, flags)


def is_hunspell(path: Path) -> bool:
    """Says whether a `.dic` file is Hunspell's. One of Unitex has no affix file and no count of words."""
    first = next(filter(_has_content, TextFile(path, "latin-1").head), "")
    return path.with_suffix(".aff").is_file() or bool(_COUNT.match(first))


def read_hunspell(path: Path, encoding: str) -> dict[str, str]:
    """Reads each word with its flags. An encoding that the affix file declares overrules the given one."""
    affixes = path.with_suffix(".aff")
    settings = _AffixSettings(affixes.read_bytes() if affixes.is_file() else b"")
    encoding = settings.encoding or encoding
    try:
        lines = list(filter(_has_content, TextFile(path, encoding)))
    except LemmaflowError as error:
        source = f"Its encoding comes from the SET line of {affixes}, and only without that from data.encoding."
        raise LemmaflowError(f"The Hunspell dictionary cannot be read. {error} {source}") from None
    if lines and _COUNT.match(lines[0]):
        del lines[0]
    classes: dict[str, str] = {}
    for entry in filter(None, map(_ENTRY.match, lines)):
        word, flags = entry["word"].replace("\\/", "/"), entry["flags"] or ""
        if not entry.string.startswith(" ") and not settings.forbids(flags.encode(encoding, "replace")):
            classes[word] = f"{classes.get(word, '')}/{flags}"
    if not classes:
        raise no_words_in(path)
    return classes


def _has_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")

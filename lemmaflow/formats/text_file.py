"""The one place where a file, gzipped or not, becomes text."""

import codecs
import gzip
import io
import itertools
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, TypeVar

import webencodings
from charset_normalizer import from_bytes

from lemmaflow.errors import LemmaflowError, NotText, error_at
from lemmaflow.files import require_file
from lemmaflow.formats.pipe import Pipe
from lemmaflow.limits import MAX_LINE_CHARS, MAX_SENTENCE_LINES

STANDARD_INPUT = Path("-")
ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENCODING_REMEDY = (
    "Save it as UTF-8, or name its encoding with --encoding, --dictionary-encoding, --glossary-encoding or "
    "data.encoding=NAME."
)
_NOT_ASCII = re.compile(rb"[\x80-\xff].{0,10000}[\x80-\xbf]*")  # it ends where a character of UTF-8 does
_NO_PROSE = (b"%PDF-", b"%!PS", b"{\\rtf")  # how files start that decode, but hold no plain text
_BLOCK_BYTES = 1 << 18
_HEAD_LINES = 5000
_HEAD_CHARS = 1_000_000

Line = TypeVar("Line")


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_binary(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(require_file(path)) if path.suffix.lower() == ".gz" else require_file(path).open("rb")


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise LemmaflowError(f"{name}: a damaged gzip file ({error}). Fetch or pack it again.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Reads a whole file. One that is gzipped may unpack to `limit` bytes at most."""
    with open_binary(path) as file, unpacking(str(path)):
        if isinstance(file, gzip.GzipFile) and file.seek(limit + 1) > limit:  # seeking unpacks without keeping
            raise LemmaflowError(f"{path} unpacks to more than the limit of {limit:,} bytes. Divide or unpack it.")
        if file.seekable():
            file.seek(0)
        return file.read()


def split_lines(text: str) -> list[str]:
    """Splits text into lines, with their line ends. `splitlines()` would not do, since a form may hold U+2028."""
    return io.StringIO(text, newline="").readlines()


def xml_safe(text: str) -> str:
    """Replaces the characters that XML forbids, and escapes half a surrogate pair."""
    return ILLEGAL_IN_XML.sub("\ufffd", text).encode(errors="backslashreplace").decode()


def utf8_or(code_page: str, path: Path) -> str:
    """Chooses between the two by the first line that is not ASCII, so a stray byte further on is still an error."""
    with open_binary(path) as file, unpacking(str(path)):
        blocks = iter(lambda: file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES), b"")
        line = _NOT_ASCII.search(next(itertools.filterfalse(bytes.isascii, blocks), b""))
    # With no chunks to rate for noise, it takes the first that decodes. Ratings would misjudge a row or two.
    match = line and from_bytes(line[0], steps=1, chunk_size=0, cp_isolation=["utf_8", code_page]).best()
    return code_page if match and match.encoding != "utf_8" else "utf-8"


class TextFile:
    """A file's text, read once: as lines with their line ends, or in `pieces`. `head` shows the first lines ahead."""

    def __init__(self, path: Path, encoding: str = "utf-8", each_line: bool = False) -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        try:
            self._encoding = webencodings.Encoding(encoding, codecs.lookup(encoding))
            b"\0\0\0\0".decode(encoding)  # codecs also knows things that are no text encodings
        except LookupError:
            raise LemmaflowError(f"Unknown encoding {encoding!r}. Use a name like utf-8 or cp1250.") from None
        self.byte_order_mark: str | None = None  # the encoding that it names
        self.pipe = Pipe(path == STANDARD_INPUT, each_line)
        self._first_bytes = b""
        self._rest = self._decode()
        self._start = self._read_start()
        self.pipe.begin_dialogue()

    def _read_start(self) -> tuple[str, bool]:
        start, pauses, is_whole = "", False, False
        for text, pauses in self._rest:
            start += text
            if pauses or start.count("\n") > _HEAD_LINES or len(start) > _HEAD_CHARS:
                break
        else:
            is_whole = True
        lines = split_lines(start)
        if len(lines) > 1 and not (is_whole or pauses):
            lines.pop()  # it may be cut short
        self.head, self.starts_with_pause = lines[:_HEAD_LINES], pauses
        self._ahead = lines if is_whole or self.path == STANDARD_INPUT or not self.path.is_file() else None
        self.can_look_to_end = is_whole or self._ahead is None
        return start, pauses

    def look_ahead(self) -> Iterable[str]:
        """Reads all lines, without using them up. Of a pipe, only the first can be seen."""
        return TextFile(self.path, self._encoding.name) if self._ahead is None else self._ahead

    def pieces(self) -> Iterator[str]:
        """Yields the text in pieces that end anywhere, so that a line of any length streams."""
        decoded = itertools.chain([self._start], self._rest)
        return self.pipe.hand_out(piece for text, pauses in decoded for piece in ((text, False), ("", pauses)))

    def __iter__(self) -> Iterator[str]:
        return itertools.chain.from_iterable(self.pipe.hand_out(self._blocks_of_lines()))

    def _blocks_of_lines(self) -> Iterator[tuple[list[str], bool]]:
        count, partial_line = 0, ""
        for text, pauses in itertools.chain([self._start], self._rest):
            if not text:
                continue
            lines = split_lines(partial_line + text)
            if len(lines[0]) > MAX_LINE_CHARS:
                cause = f"longer than the limit of {MAX_LINE_CHARS:,} characters. Split the line."
                raise error_at(self.name, count + 1, cause)
            partial_line = "" if lines[-1].endswith("\n") else lines.pop()
            count += len(lines)
            yield lines[:-1], False
            yield lines[-1:], pauses
        if partial_line:
            yield [partial_line], False

    def _decode(self) -> Iterator[tuple[str, bool]]:
        """Decodes the file into pieces of text, and says of each whether the input pauses after it."""
        line = 1
        try:
            source: Any = nullcontext(sys.stdin.buffer) if self.path == STANDARD_INPUT else open_binary(self.path)
            with source as file, unpacking(self.name):
                read = file.read1 if self.path == STANDARD_INPUT else file.read
                self._first_bytes = read(_BLOCK_BYTES)
                if self._first_bytes.startswith(_NO_PROSE):
                    raise self._unreadable(1, "no plain text")
                # Not `iter_decode`, which would wait for a third byte where the first request is a blank line.
                _, encoding = webencodings.decode(self._first_bytes[:4], self._encoding, errors="ignore")
                self.byte_order_mark = None if encoding is self._encoding else encoding.name
                codec = encoding.codec_info.name
                first = self._first_bytes.removeprefix("\ufeff".encode(codec) if self.byte_order_mark else b"")
                for text in codecs.iterdecode(itertools.chain([first], iter(lambda: read(_BLOCK_BYTES), b"")), codec):
                    if "\0" in text:
                        cause = "a NUL character, so this is no text, or is UTF-16 without a byte order mark"
                        raise self._unreadable(line + text.count("\n", 0, text.index("\0")), cause)
                    line += text.count("\n")
                    yield text, self.pipe.pauses_after(text)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].count(b"\n")
            raise self._unreadable(line, f"not valid {self._encoding.name}") from None
        except UnicodeError as error:
            raise LemmaflowError(f"{self.name}: {error}. {_ENCODING_REMEDY}") from None

    def _unreadable(self, line: int, cause: str) -> LemmaflowError:
        import filetype

        kind = "Parquet" if self._first_bytes.startswith(b"PAR1") else filetype.guess_extension(self._first_bytes)
        if kind in ("Parquet", "docx", "odt", "epub", "pdf", "xlsx"):
            name = kind.upper() if kind.islower() else kind
            return LemmaflowError(
                f"{self.name} is {name}, which is read from a file whose name ends in .{kind.lower()}."
            )
        if kind:
            return NotText(f"{self.name} is no text, but a {kind.upper()} file. Give the text that it holds.")
        return error_at(self.name, line, f"{cause}. {_ENCODING_REMEDY}")


def blocks_of_sentences(
    pipe: Pipe, lines: Iterable[Line], size: int, ends_sentence: Callable[[Any], bool] = str.isspace
) -> Iterator[tuple[int, list[Line]]]:
    """Yields blocks of about `size` lines or rows that end where a sentence ends, each with the number of its first."""
    first = 1
    for request in pipe.requests(lines):
        while block := list(itertools.islice(request, size)):
            if len(block) == size and not ends_sentence(block[-1]):
                for line in itertools.islice(request, MAX_SENTENCE_LINES):
                    block.append(line)
                    if ends_sentence(line):
                        break
            yield first, block
            first += len(block)

"""The one place where a file, gzipped or not, becomes text."""

import codecs
import gzip
import io
import itertools
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

import webencodings

from lemmaflow.errors import LemmaflowError, NotText, error_at
from lemmaflow.files import require_file
from lemmaflow.limits import MAX_LINE_CHARS, MAX_SENTENCE_LINES

STANDARD_INPUT = Path("-")
ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENCODING_REMEDY = (
    "Save it as UTF-8, or name its encoding: data.encoding=cp1250, --encoding, --dictionary-encoding or "
    "--glossary-encoding."
)
_BLOCK_BYTES = 1 << 18
_HEAD_LINES = 5000
_HEAD_CHARS = 1_000_000
# How long standard input must be silent to count as waiting. The format is told from what comes before the first pause.
_FIRST_PAUSE_SECONDS, _PAUSE_SECONDS = 0.2, 0.005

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


class TextFile:
    """A file's text, read once: as lines with their line ends, or in `pieces`. `head` shows the first lines ahead.

    `is_waiting` is true when standard input has stopped after a blank line (with `each_line`, after any line) and all
    of it has been handed out. Whoever writes to it then expects an answer.
    """

    def __init__(self, path: Path, encoding: str = "utf-8", each_line: bool = False) -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        try:
            self._encoding = webencodings.Encoding(encoding, codecs.lookup(encoding))
            b"\0\0\0\0".decode(encoding)  # codecs also knows things that are no text encodings
        except LookupError:
            raise LemmaflowError(f"Unknown encoding {encoding!r}. Use a name like utf-8 or cp1250.") from None
        self.byte_order_mark: str | None = None  # the encoding that it names
        self.is_waiting = False
        self._each_line = each_line
        self._pause_seconds = _FIRST_PAUSE_SECONDS
        self._first_bytes = b""
        self._rest = self._decode()
        self._start = self._read_start()
        self._pause_seconds = _PAUSE_SECONDS

    def _read_start(self) -> tuple[str, bool]:
        start, waits, is_whole = "", False, False
        for text, waits in self._rest:
            start += text
            if waits or start.count("\n") > _HEAD_LINES or len(start) > _HEAD_CHARS:
                break
        else:
            is_whole = True
        lines = split_lines(start)
        if len(lines) > 1 and not (is_whole or waits):
            lines.pop()  # it may be cut short
        self.head, self.starts_with_pause = lines[:_HEAD_LINES], waits
        self._ahead = lines if is_whole or self.path == STANDARD_INPUT or not self.path.is_file() else None
        self.can_look_to_end = is_whole or self._ahead is None
        return start, waits

    def look_ahead(self) -> Iterable[str]:
        """Gives all lines, without using them up. Of a pipe, only the first can be seen."""
        return TextFile(self.path, self._encoding.name) if self._ahead is None else self._ahead

    def pieces(self) -> Iterator[str]:
        """Gives stretches of text that end anywhere, so that a line of any length streams."""
        for text, waits in itertools.chain([self._start], self._rest):
            self.is_waiting = waits
            yield text

    def __iter__(self) -> Iterator[str]:
        return itertools.chain.from_iterable(self._runs_of_lines())

    def _runs_of_lines(self) -> Iterator[list[str]]:
        count, pending = 0, ""
        for text in filter(None, self.pieces()):
            lines = split_lines(pending + text)
            if len(lines[0]) > MAX_LINE_CHARS:
                cause = f"longer than the limit of {MAX_LINE_CHARS:,} characters. Split the line."
                raise error_at(self.name, count + 1, cause)
            pending = "" if lines[-1].endswith("\n") else lines.pop()
            count += len(lines)
            waits, self.is_waiting = self.is_waiting, False
            yield lines[:-1]
            self.is_waiting = waits
            yield lines[-1:]
        if pending:
            yield [pending]

    def take(self, lines: Iterator[Line], count: int) -> list[Line]:
        """Takes up to `count` of this file's lines or rows; fewer if it is waiting for an answer."""
        if self.path != STANDARD_INPUT:
            return list(itertools.islice(lines, count))
        taken = []
        for line in itertools.islice(lines, count):
            taken.append(line)
            if self.is_waiting:
                break
        return taken

    def _decode(self) -> Iterator[tuple[str, bool]]:
        """Decodes the file into pieces of text, and says of each whether the input waits after it."""
        line, ending = 1, ""
        try:
            with ExitStack() as stack, unpacking(self.name):
                file: Any = sys.stdin.buffer
                if self.path != STANDARD_INPUT:
                    file = stack.enter_context(open_binary(self.path))
                read = file.read1 if self.path == STANDARD_INPUT else file.read
                self._first_bytes = read(_BLOCK_BYTES)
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
                    ending = (ending + text[-80:])[-80:]
                    yield text, self._waits_after(ending)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].count(b"\n")
            raise self._unreadable(line, f"not valid {self._encoding.name}") from None
        except UnicodeError as error:
            raise LemmaflowError(f"{self.name}: {error}. {_ENCODING_REMEDY}") from None

    def _waits_after(self, ending: str) -> bool:
        if self.path != STANDARD_INPUT or not ending.endswith("\n"):
            return False
        if not self._each_line and not split_lines(ending)[-1].isspace():
            return False
        try:
            return not select.select([sys.stdin], [], [], self._pause_seconds)[0]
        except io.UnsupportedOperation:  # a stream in memory has all of its text
            return False
        except OSError:  # Windows cannot ask a pipe
            return True

    def _unreadable(self, line: int, cause: str) -> LemmaflowError:
        import filetype

        kind = "Parquet" if self._first_bytes.startswith(b"PAR1") else filetype.guess_extension(self._first_bytes)
        if kind in ("Parquet", "docx", "pdf", "xlsx"):
            name = kind.upper() if kind.islower() else kind
            return LemmaflowError(
                f"{self.name} is {name}, which is read from a file whose name ends in .{kind.lower()}."
            )
        if kind:
            return NotText(f"{self.name} is no text, but a {kind.upper()} file. Give the text that it holds.")
        return error_at(self.name, line, f"{cause}. {_ENCODING_REMEDY}")


def blocks_of_sentences(
    file: TextFile | None, lines: Iterable[Line], size: int, ends_sentence: Callable[[Any], bool] = str.isspace
) -> Iterator[tuple[int, list[Line]]]:
    """Gives runs of about `size` lines or rows that end where a sentence ends, each with the number of its first."""
    lines, first = iter(lines), 1
    while block := file.take(lines, size) if file else list(itertools.islice(lines, size)):
        if len(block) == size and not ends_sentence(block[-1]):
            for line in itertools.islice(lines, MAX_SENTENCE_LINES):
                block.append(line)
                if ends_sentence(line):
                    break
        yield first, block
        first += len(block)

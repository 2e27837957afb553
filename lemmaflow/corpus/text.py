"""The one place where a file, gzipped or not, becomes lines of text."""

import codecs
import gzip
import io
import itertools
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import webencodings

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.files import require_file
from lemmaflow.limits import MAX_LINE_CHARS, MAX_SENTENCE_LINES

STANDARD_INPUT = Path("-")
_ENCODING_REMEDY = "Save it as UTF-8, or name its encoding: data.encoding=cp1250, --encoding or --dictionary-encoding."
_HEAD_LINES = 5000


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str = "utf-8"
    skip_malformed: bool = False
    form_column: str | None = None  # a name, or a number counted from 1
    lemma_column: str | None = None
    word_tags_column: str | None = None
    sheet: str | None = None


class Malformed:
    """Stops at a malformed line, or counts it where the user asked to skip such lines."""

    def __init__(self, name: object, skip: bool) -> None:
        self.name, self.skip = name, skip
        self.lines: list[tuple[int, str]] = []

    def __call__(self, line: int, cause: str) -> None:
        if not self.skip:
            remedy = "Mend the line, or skip such lines with data.skip_malformed=true or --skip-malformed."
            raise error_at(self.name, line, f"{cause}. {remedy}")
        self.lines.append((line, cause))


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_binary(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(require_file(path)) if path.suffix.lower() == ".gz" else require_file(path).open("rb")


class TextFile:
    """The lines of a file with their line ends, read once. `head` shows the first ones ahead of that."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self.path = path
        self.name = "standard input" if path == STANDARD_INPUT else str(path)
        try:
            self._encoding = webencodings.Encoding(encoding, codecs.lookup(encoding))
            b"\0\0\0\0".decode(encoding)  # codecs also knows things that are no text encodings
        except LookupError:
            raise LemmaflowError(f"Unknown encoding {encoding!r}. Use a name like utf-8 or cp1250.") from None
        self.byte_order_mark: str | None = None  # the encoding that it names
        self._rest = itertools.chain.from_iterable(self._read())
        self.head = list(itertools.islice(self._rest, _HEAD_LINES))

    def __iter__(self) -> Iterator[str]:
        return itertools.chain(self.head, self._rest)

    def _read(self) -> Iterator[list[str]]:
        count, pending = 0, ""
        try:
            with ExitStack() as stack:
                file: Any = sys.stdin.buffer
                if self.path != STANDARD_INPUT:
                    file = stack.enter_context(open_binary(self.path))
                blocks = iter(lambda: file.read(1 << 18), b"")
                texts, encoding = webencodings.iter_decode(blocks, self._encoding, errors="strict")
                self.byte_order_mark = None if encoding is self._encoding else encoding.name
                for text in texts:
                    # Not splitlines(): a form may hold U+2028.
                    lines = io.StringIO(pending + text, newline="").readlines()
                    if "\0" in text:
                        line = count + next(n for n, line in enumerate(lines, 1) if "\0" in line)
                        cause = "a NUL character, so this is no text, or is UTF-16 without a byte order mark."
                        raise error_at(self.name, line, f"{cause} {_ENCODING_REMEDY}")
                    if len(lines[0]) > MAX_LINE_CHARS:
                        cause = f"longer than the limit of {MAX_LINE_CHARS:,} characters. Split the line."
                        raise error_at(self.name, count + 1, cause)
                    pending = "" if lines[-1].endswith("\n") else lines.pop()
                    count += len(lines)
                    yield lines
        except UnicodeDecodeError as error:
            line = count + error.object[: error.start].count(b"\n") + 1
            raise error_at(self.name, line, f"not valid {self._encoding.name}. {_ENCODING_REMEDY}") from None
        except UnicodeError as error:
            raise LemmaflowError(f"{self.name}: {error}. {_ENCODING_REMEDY}") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise LemmaflowError(f"{self.name}: a damaged gzip file ({error}). Fetch or pack it again.") from None
        if pending:
            yield [pending]


def blocks_of_sentences(
    lines: Iterable[Any], size: int, is_blank: Callable[[Any], bool] = str.isspace
) -> Iterator[tuple[int, list[Any]]]:
    """Runs of about `size` lines that end where a sentence ends, each with the number of its first line."""
    lines, first = iter(lines), 1
    while block := list(itertools.islice(lines, size)):
        if not is_blank(block[-1]):
            for line in itertools.islice(lines, MAX_SENTENCE_LINES):
                block.append(line)
                if is_blank(line):
                    break
        yield first, block
        first += len(block)

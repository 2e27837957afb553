"""The ZIP archive of XML parts that a Word file, an OpenDocument text or an EPUB book is."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents.passages import too_large
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import read_bytes
from lemmaflow.limits import MAX_DOCUMENT_XML_BYTES, MAX_UNPACKED_BYTES


class Package:
    def __init__(self, file: InputFile) -> None:
        self._name, self._size = file.name, 0
        self.archive = zipfile.ZipFile(io.BytesIO(read_bytes(file.path, MAX_UNPACKED_BYTES)))

    def read(self, part: str) -> bytes:
        self._size += self.archive.getinfo(part).file_size
        if self._size > MAX_DOCUMENT_XML_BYTES:
            raise too_large(self._name, MAX_DOCUMENT_XML_BYTES, "bytes, not counting its pictures")
        return self.archive.read(part)


def parse_xml(content: bytes) -> Any:
    from lxml import etree  # it would slow every start

    return etree.fromstring(content, etree.XMLParser(resolve_entities="internal", remove_comments=True))


def linked_part(source: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(link))).lstrip("/")


@contextmanager
def open_package(file: InputFile, kind: str) -> Iterator[Package]:
    try:
        yield Package(file)
    except (LemmaflowError, MemoryError, OSError):
        raise
    except Exception as error:  # zipfile, zlib and lxml each have their own
        cause = f"{file.name} is encrypted, or is not a readable {kind} ({str(error)[:150]})."
        raise LemmaflowError(f"{cause} Save it again as {file.extension}, without a password.") from None

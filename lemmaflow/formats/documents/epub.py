"""EPUB books: the web pages of the spine, which is the order of reading."""

from collections.abc import Iterator

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents import web_page
from lemmaflow.formats.documents.package import linked_part, open_package, parse_xml
from lemmaflow.formats.documents.passages import Passage
from lemmaflow.formats.input_file import InputFile

_ENCRYPTION = "META-INF/encryption.xml"


def passages(file: InputFile) -> Iterator[Passage]:
    with open_package(file, "EPUB book") as book:
        contents = parse_xml(book.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
        root = parse_xml(book.read(contents))
        parts = {item.get("id"): linked_part(contents, item.get("href")) for item in root.iter("{*}item")}
        spine = [parts[item.get("idref")] for item in root.iter("{*}itemref")]
        if _ENCRYPTION in book.archive.namelist():  # many books encrypt only their fonts
            ciphers = parse_xml(book.read(_ENCRYPTION)).iter("{*}CipherReference")
            if any(linked_part("", cipher.get("URI")) in spine for cipher in ciphers):
                raise LemmaflowError(f"{file.name} is encrypted. Give a copy without DRM.")
        pages = [web_page.decoded(book.read(part)) for part in spine]
    for number, page in enumerate(pages, 1):
        yield from (Passage(text, f"section {number}, {place}") for text, place, _ in web_page.passages_of(page))

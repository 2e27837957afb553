"""OpenDocument texts, as LibreOffice writes them: the body with its tables and frames, and then the notes."""

import re
from collections.abc import Iterator
from typing import Any

from lemmaflow.formats.documents.package import open_package, parse_xml
from lemmaflow.formats.documents.passages import Passage, numbered
from lemmaflow.formats.input_file import InputFile

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_UNREAD = (
    f"{_TEXT}tracked-changes",
    f"{_TEXT}ruby-text",
    "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}annotation",
)
_CHARACTERS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_SPACES = re.compile(r"[ \t\r\n]+")


def passages(file: InputFile) -> Iterator[Passage]:
    with open_package(file, "OpenDocument text") as package:
        root = parse_xml(package.read("content.xml"))
    hidden = root.xpath("//*[*/@*[local-name()='display']='none']/@*[local-name()='name']")  # the names of styles
    for element in list(root.iter(*_UNREAD, *_PARAGRAPHS, f"{_TEXT}span", f"{_TEXT}section")):
        is_hidden = element.get(f"{_TEXT}display") == "none" or element.get(f"{_TEXT}style-name") in hidden
        if is_hidden or element.tag in _UNREAD:
            element.clear(keep_tail=True)
    notes: list[Passage] = []
    for note in list(root.iter(f"{_TEXT}note")):
        place = f"{note.get(f'{_TEXT}note-class')} {note.findtext(f'{_TEXT}note-citation')}"
        notes += (Passage(text, place) for text in map(_text_of, note.iter(*_PARAGRAPHS)))
        note.clear(keep_tail=True)
    yield from numbered(map(_text_of, root.iter(*_PARAGRAPHS)))
    yield from notes


def _text_of(element: Any) -> str:
    """Joins a paragraph's own text. A frame within it has paragraphs of its own."""
    text = _CHARACTERS.get(element.tag, "") + _SPACES.sub(" ", element.text or "")
    for child in element:
        text += (_text_of(child) if str(child.tag).startswith(_TEXT) else "") + _SPACES.sub(" ", child.tail or "")
    return text.replace("\u00ad", "")

"""Word documents: the body with its tables and text boxes, and then the footnotes and endnotes."""

import posixpath
from collections.abc import Iterator
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.documents.package import Package, linked_part, open_package, parse_xml
from lemmaflow.formats.documents.passages import Passage, as_raised, numbered
from lemmaflow.formats.input_file import InputFile

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"  # Strict OOXML has the same elements in this namespace
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # it repeats a text box
_UNREAD = (f"{_W}del", f"{_W}moveFrom", f"{_W}rt", _FALLBACK)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_CODE_STYLES = ("Code", "SourceCode")


def passages(file: InputFile) -> Iterator[Passage]:
    with open_package(file, "Word document") as package:
        main = _links(package, "")["officeDocument"]
        body, links = _parse(package, main), _links(package, main)
        notes = {kind: _parse(package, links[f"{kind}s"]) for kind in ("footnote", "endnote") if f"{kind}s" in links}
    if body.find(f".//{_W}altChunk") is not None:
        raise LemmaflowError(f"{file.name} has text in an embedded file. Open it in Word, and save it again.")
    paragraphs = list(numbered(_paragraphs(body)))
    if not paragraphs and body.find(f".//{_W}drawing") is not None:
        raise LemmaflowError(f"{file.name} has pictures, but no text. If they are scans, run OCR on them first.")
    yield from paragraphs
    for kind, part in notes.items():
        written = (note for note in part if note.get(f"{_W}type", "normal") == "normal")  # others are separators
        for number, note in enumerate(written, 1):
            yield from (Passage(text, f"{kind} {number}") for text in _paragraphs(note) if text)


def _links(package: Package, part: str) -> dict[str, str]:
    """Maps each type of a part's relationships to the part that it leads to."""
    listing = linked_part(part, f"_rels/{posixpath.basename(part)}.rels")
    links = parse_xml(package.read(listing)) if listing in package.archive.namelist() else ()
    return {link.get("Type").rpartition("/")[2]: linked_part(part, link.get("Target")) for link in links}


def _parse(package: Package, part: str) -> Any:
    return parse_xml(package.read(part).replace(_STRICT, _W.strip("{}").encode()))


def _paragraphs(root: Any) -> Iterator[str]:
    """Yields the text of each paragraph, but not of code. A text box follows the paragraph that anchors it."""
    for prompt in list(root.iter(f"{_W}showingPlcHdr")):  # of a form field that nobody has filled in
        for content in prompt.iterfind(f"../../{_W}sdtContent"):
            content.clear()
    marks = root.iter(f"{_W}t", f"{_W}del", f"{_W}moveFrom")  # so that empty paragraphs cost nothing
    filled = dict.fromkeys(outer for mark in marks for outer in reversed(list(mark.iterancestors(f"{_W}p"))))
    text = ""
    for paragraph in filled:
        is_code = _setting(paragraph, "pPr", "pStyle") in _CODE_STYLES
        if not is_code and next(paragraph.iterancestors(*_UNREAD), None) is None:
            text += _text_of(paragraph)
        lost_its_end = any(mark.tag in _UNREAD for mark in paragraph.iterfind(f"{_W}pPr/{_W}rPr/*"))
        if not (lost_its_end and paragraph.getnext() in filled):
            yield text
            text = ""


def _text_of(paragraph: Any) -> str:
    text = ""
    for run in paragraph.iter(f"{_W}r"):
        is_own = next(run.iterancestors(f"{_W}p", *_UNREAD)) is paragraph
        if is_own and _setting(run, "rPr", "vanish") in (None, "0", "false", "off"):
            parts = ((str(part.tag).removeprefix(_W), part.text or "") for part in run)
            own = "".join(letters if name == "t" else _CHARACTERS.get(name, "") for name, letters in parts)
            is_raised = _setting(run, "rPr", "vertAlign") == "superscript"
            text += as_raised(own, text) if is_raised else own
    return text


def _setting(element: Any, group: str, name: str) -> str | None:
    found = element.find(f"{_W}{group}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "")

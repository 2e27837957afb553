"""Word documents: the body with its tables and text boxes, and then the footnotes and endnotes.

python-docx opens the package. Its own `text` would leave out tracked insertions, text boxes and content controls.
"""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from lemmaflow.errors import LemmaflowError, import_extra
from lemmaflow.files import check_unpacked_size
from lemmaflow.formats.documents.passages import Passage, as_raised, numbered, too_large
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import read_bytes
from lemmaflow.limits import MAX_DOCUMENT_XML_BYTES, MAX_UNPACKED_BYTES

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # it repeats a text box
_UNREAD = (f"{_W}del", f"{_W}moveFrom", f"{_W}rt", _FALLBACK)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_CODE_STYLES = ("Code", "SourceCode")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def passages(file: InputFile) -> Iterator[Passage]:
    body, notes = _open(file)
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


def _open(file: InputFile) -> tuple[Any, dict[str, Any]]:
    """Parses the XML of the body, and that of each kind of note."""
    docx = import_extra("docx", "documents")
    content = read_bytes(file.path, MAX_UNPACKED_BYTES)
    if content.startswith(_OLE_SIGNATURE):
        raise LemmaflowError(f"{file.name} is encrypted, or is an old .doc file. Save it as .docx, without a password.")
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(content)), file.name)
        main = docx.Document(io.BytesIO(content)).part
        links = {link.reltype.rpartition("/")[2]: link for link in main.rels.values()}
        kinds = [kind for kind in ("footnote", "endnote") if f"{kind}s" in links]
        return main.element, {kind: docx.oxml.parse_xml(links[f"{kind}s"].target_part.blob) for kind in kinds}
    except (LemmaflowError, MemoryError):
        raise
    except Exception as error:  # python-docx lets the errors of zipfile and of lxml through
        cause = f"{file.name} is not a readable Word document ({str(error)[:150]})."
        raise LemmaflowError(f"{cause} Save it again as .docx.") from None


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    check_unpacked_size(archive, name)
    parts = (part for part in archive.infolist() if not part.filename.startswith(("word/media/", "word/embeddings/")))
    if sum(part.file_size for part in parts) > MAX_DOCUMENT_XML_BYTES:
        raise too_large(name, MAX_DOCUMENT_XML_BYTES, "bytes, not counting its pictures")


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
            own = "".join(map(_characters, run))
            is_raised = _setting(run, "rPr", "vertAlign") == "superscript"
            text += as_raised(own, text) if is_raised else own
    return text


def _characters(element: Any) -> str:
    name = str(element.tag).removeprefix(_W)
    return element.text or "" if name == "t" else _CHARACTERS.get(name, "")


def _setting(element: Any, group: str, name: str) -> str | None:
    found = element.find(f"{_W}{group}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "")

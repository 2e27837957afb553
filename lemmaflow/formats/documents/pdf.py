"""PDF: the words of each page, with their positions. PDFium reads them, and `pdf_layout` makes paragraphs of them."""

import ctypes
import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from lemmaflow.errors import LemmaflowError, import_extra
from lemmaflow.formats.documents import pdf_layout
from lemmaflow.formats.documents.passages import Passage, too_large
from lemmaflow.formats.documents.pdf_accents import attach_accents
from lemmaflow.formats.documents.pdf_layout import Line
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import read_bytes
from lemmaflow.limits import MAX_PDF_STREAM_BYTES, MAX_UNPACKED_BYTES, MAX_UNPACKED_PDF_BYTES

log = logging.getLogger(__name__)

_BREAKING_HYPHEN = "\x02"  # PDFium gives it for a hyphen that ends a line
# Digits are pieces of their own, since they may be a footnote's raised number.
_PIECE = re.compile(rf"(?:\d+|[^\s\d{_BREAKING_HYPHEN}]+){_BREAKING_HYPHEN}?|{_BREAKING_HYPHEN}")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_NO_CHARACTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_CHARS_SAMPLED = 20
_MOST_UNREADABLE = 0.2  # of all characters


def passages(file: InputFile) -> Iterator[Passage]:
    pdfium = import_extra("pypdfium2", "documents")
    content = read_bytes(file.path, MAX_UNPACKED_BYTES)
    _check_unpacked_size(content, file.name)
    try:
        with closing(pdfium.PdfDocument(content)) as document:
            pages, scans = _read_pages(pdfium.raw, document)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise LemmaflowError(f"{file.name} is encrypted. Save a copy without a password.") from None
        raise LemmaflowError(f"{file.name} is not a readable PDF. Fetch or export it again.") from None
    found = list(pdf_layout.passages(pages))
    _check_text("".join(passage.text for passage in found), scans, file.name)
    return (passage._replace(text=_NO_CHARACTER.sub("", passage.text)) for passage in found)


def _check_unpacked_size(content: bytes, name: str) -> None:
    """Refuses a PDF that unpacks to too many bytes.

    PDFium sets no useful limit, so pypdf first unpacks all streams but the pictures, within its own limit.
    """
    pypdf = import_extra("pypdf", "documents")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it passes over
    size = 0
    with suppress(Exception):  # whether a damaged or encrypted file can be read is for PDFium to say
        reader = pypdf.PdfReader(io.BytesIO(content))
        references = [(number, generation) for generation, numbers in reader.xref.items() for number in numbers]
        for reference in references:
            size += _unpacked_size(pypdf, pypdf.generic.IndirectObject(*reference, reader))
            if size > MAX_UNPACKED_PDF_BYTES:
                break
    if size > MAX_UNPACKED_PDF_BYTES:
        raise too_large(name, MAX_UNPACKED_PDF_BYTES, f"bytes, or of {MAX_PDF_STREAM_BYTES:,} in one stream")


def _unpacked_size(pypdf: Any, reference: Any) -> int:
    try:
        stream = reference.get_object()
        if not isinstance(stream, pypdf.generic.StreamObject):
            return 0
        if stream.get("/Subtype") == "/Image" or stream.get("/Type") == "/EmbeddedFile":
            return 0
        return len(pypdf.filters.decode_stream_data(stream))
    except pypdf.errors.LimitReachedError:
        return MAX_UNPACKED_PDF_BYTES + 1
    except pypdf.errors.PyPdfError:
        return 0


def _read_pages(raw: Any, document: Any) -> tuple[list[list[Line]], list[int]]:
    """Gives each page's lines, and the numbers of the pages that have a picture and no text."""
    pages, scans = [], []
    for number, page in enumerate(document, 1):
        with closing(page), closing(_upright_text(raw, page)) as text:
            pages.append(pdf_layout.lines_of(_pieces(raw, text)))
            if not pages[-1] and next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None):
                scans.append(number)
    return pages, scans


def _upright_text(raw: Any, page: Any) -> Any:
    """Gives a page's text. A page whose text runs sideways is turned first, or PDFium would put words out of order."""
    text, matrix = page.get_textpage(), raw.FS_MATRIX()
    count, rotations = text.count_chars(), Counter[int]()
    for place in range(0, count, count // _CHARS_SAMPLED + 1):
        if not raw.FPDFText_IsGenerated(text, place) and raw.FPDFText_GetMatrix(text, place, matrix):
            rotations[round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4 * 90] += 1
    rotation = max(rotations, key=rotations.__getitem__, default=page.get_rotation())
    if rotation == page.get_rotation():
        return text
    text.close()
    page.set_rotation(rotation)
    return page.get_textpage()


def _pieces(raw: Any, page: Any) -> Iterator[Line]:
    """Gives each word as a line of its own, measured along the way that it runs, so that a turned page reads alike."""
    characters = [chr(min(raw.FPDFText_GetUnicode(page, n), 0x10FFFF)) for n in range(page.count_chars())]
    attach_accents(characters, page)
    text, indexes = "".join(characters), [index for index, own in enumerate(characters) for _ in own]
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for piece in _PIECE.finditer(text):
        first, last = indexes[piece.start()], indexes[piece.end() - 1]
        raw.FPDFText_GetMatrix(page, first, matrix)
        raw.FPDFText_GetCharOrigin(page, first, x, y)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        boxes = (page.get_charbox(first), page.get_charbox(last))
        edges = [box[n] * cos + box[n + 1] * sin for box in boxes for n in (0, 2)]
        size = abs(raw.FPDFText_GetFontSize(page, first)) * math.hypot(matrix.c, matrix.d)
        space = "" if piece.start() and not text[piece.start() - 1].isspace() else " "
        yield Line(space + _plain(piece[0]), min(edges), max(edges), y.value * cos - x.value * sin, size)


def _plain(word: str) -> str:
    whole = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # PDFium may give surrogate pairs
    return unicodedata.normalize("NFC", whole.replace(_BREAKING_HYPHEN, "-").translate(_LIGATURES))


def _check_text(text: str, scans: list[int], name: str) -> None:
    if len(_NO_CHARACTER.findall(text)) > _MOST_UNREADABLE * len(text):
        raise LemmaflowError(f"{name}: its fonts do not say which letters they show. Run OCR on it first.")
    if not any(map(str.isalpha, text)):
        raise LemmaflowError(f"{name} has no text. If it is a scan, run OCR on it first, as with ocrmypdf.")
    if scans:
        pages = ", ".join(map(str, scans[:10])) + " and more" * (len(scans) > 10)
        log.warning("%s: these pages have a picture and no text, so they may be scans: %s.", name, pages)

"""HTML: the text that a browser would show, without the blocks that it marks as code."""

import re
from collections.abc import Iterator, Mapping

import webencodings

from lemmaflow.formats.documents.passages import Passage, as_raised, numbered, whole_text
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import TextFile, open_binary, unpacking

_STARTS_AS_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype\s+html|html)\b", re.IGNORECASE)
_DECLARED_ENCODING = re.compile(rb"""(?:<meta[^<>]*charset|<\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DECLARATION_BYTES = 4096
# XHTML may close these at once, and an HTML parser would then take the rest of the page for their content.
_CLOSED_AT_ONCE = re.compile(r"<(?:iframe|script|style|textarea|title)\b[^<>]*/>", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")

_UNREAD = frozenset("audio canvas iframe math noscript rp rt script style svg template textarea title video".split())
_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary table td "
    "th tr ul".split()
)
_OFTEN_LEFT_OPEN = _BLOCKS | set("b br col font head html i img input nobr span tbody thead u wbr".split())
_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[a-zA-Z][^\s<>/]*+)(?P<rest>[^<>]*+)>")
_SPACERS = frozenset(["img", "input", "label"])
_NOTE_LINK = re.compile(r"footnote-?(?:back|ref)|(?:foot|end)note(?:anc|sym)")  # a footnote link's class
_HIDDEN = re.compile(r"display:\s*none")


def recognises(file: InputFile) -> bool:
    return file.extension != ".tsv" and bool(_STARTS_AS_PAGE.match("".join(file.text.head[:50])[:5000]))


def passages(file: InputFile) -> Iterator[Passage]:
    declared = None
    if not file.is_text and file.options.encoding == "utf-8" and file.path.is_file():  # a pipe can be read only once
        with open_binary(file.path) as source, unpacking(file.name):
            declared = _declared_encoding(source.read(_DECLARATION_BYTES))
    return passages_of(whole_text(TextFile(file.path, declared) if declared else file.text))


def decoded(page: bytes) -> str:
    return webencodings.decode(page, _declared_encoding(page[:_DECLARATION_BYTES]) or "utf-8", "strict")[0]


def _declared_encoding(start: bytes) -> str | None:
    found = _DECLARED_ENCODING.search(start)
    encoding = webencodings.lookup(found[1].decode()) if found else None
    if encoding is None or encoding.name.startswith(("utf-16", "replacement", "x-user")):
        return None
    return encoding.codec_info.name


def _with_false_tags_escaped(html: str) -> str:
    """Makes text of what only looks like a tag, as `<your name>`, and of an open `<style>`, which hides the rest."""
    last_closed = {tag["name"].lower(): tag.start() for tag in _TAG.finditer(html) if tag["slash"]}

    def escaped(tag: re.Match[str]) -> str:
        name, rest = tag["name"].lower(), tag["rest"]
        is_closed = tag["slash"] or rest.endswith("/") or last_closed.get(name, 0) > tag.start()
        may_stay_open = name not in _UNREAD and ("=" in rest or (name in _OFTEN_LEFT_OPEN and rest.count(" ") < 2))
        return tag[0] if is_closed or may_stay_open else f"&lt;{tag[0][1:]}"

    return _TAG.sub(escaped, html)


def passages_of(html: str) -> Iterator[Passage]:
    """Extracts each paragraph, heading, list item and table cell."""
    from lxml import etree  # it would slow every start

    collector = _Paragraphs()
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    if html.strip():
        etree.fromstring(_with_false_tags_escaped(_CLOSED_AT_ONCE.sub("", html)).encode(), parser)
    return numbered(collector.paragraphs)


class _Paragraphs:
    """Collects paragraphs from the parser's events. It builds no tree, so elements may be nested to any depth."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._pieces: list[str] = []  # of the paragraph at hand
        self._unread = 0  # open elements, counted from the one that is not read
        self._preformatted = 0
        self._raised_from: int | None = None  # the first piece within <sup>
        self._last_event = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unread or self._is_unread(tag, attributes):
            self._unread += 1
        elif tag in _BLOCKS or (tag == "br" and self._last_event == "/br"):
            self._end_paragraph()
            self._preformatted += tag == "pre"
        elif tag == "br":  # after a hyphen, a line break would join two words
            self._pieces.append(" " if self._text_before().endswith("-") else "\n")
        elif tag in _SPACERS or (tag == "a" and self._last_event == "/a"):
            self._pieces.append(" ")
        elif tag == "sup":
            self._raised_from = len(self._pieces)
        self._last_event = tag

    def _is_unread(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in _UNREAD or (tag == "code" and self._preformatted):
            return True
        if tag in ("html", "body"):  # scripts hide these only while a page loads
            return False
        is_hidden = "hidden" in attributes or _HIDDEN.search(attributes.get("style", ""))
        return bool(is_hidden or (tag in ("a", "sup") and _NOTE_LINK.search(attributes.get("class", ""))))

    def end(self, tag: str) -> None:
        if self._unread:
            self._unread -= 1
        elif tag in _BLOCKS:
            self._end_paragraph()
            self._preformatted -= tag == "pre"
        elif tag == "sup" and (first := self._raised_from) is not None:
            self._pieces[first:] = [as_raised("".join(self._pieces[first:]), self._text_before(first))]
            self._raised_from = None
        self._last_event = f"/{tag}"

    def data(self, text: str) -> None:
        if self._unread:
            return
        if self._last_event and text[:1].isupper() and self._text_before()[-1:].islower():
            self._pieces.append(" ")  # as in <span>Price</span><span>Quality</span>
        self._pieces.append(text if self._preformatted else _SPACES.sub(" ", text))
        if not text.isspace():
            self._last_event = ""

    def close(self) -> None:
        self._end_paragraph()

    def _text_before(self, piece: int | None = None) -> str:
        end = len(self._pieces) if piece is None else piece
        return "".join(text[-3:] for text in self._pieces[max(end - 3, 0) : end])

    def _end_paragraph(self) -> None:
        text, self._pieces, self._raised_from = "".join(self._pieces).strip(), [], None
        if text:
            self.paragraphs.append(text)

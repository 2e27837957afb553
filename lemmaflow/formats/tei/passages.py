"""Finding the running text of an edition: which characters are read, in which order, and where each came from."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.tei import elements
from lemmaflow.formats.tei.chunks import Content, MarkedWord
from lemmaflow.formats.tei.languages import inherited_language, language_in, languages_to_read
from lemmaflow.formats.tei.parsing import ROOTS, local_name
from lemmaflow.text.words import tags_of

log = logging.getLogger(__name__)

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_AROUND_NO_TEXT = ("{*}text", "{*}teiHeader")  # a <text> within these is none of the edition's outermost ones
_HYPHEN_AT_END = re.compile(r"[-\u00ad\u2010¬=⸗]$")
_LONGEST_PASSAGE = 200_000


@dataclass(slots=True)
class Piece:
    """A stretch of `node.text`, or of `node.tail`, from `offset` on."""

    node: Any
    is_tail: bool
    offset: int
    start: int  # in the passage's text
    text: str

    @property
    def parent(self) -> Any:
        return self.node.getparent() if self.is_tail else self.node


@dataclass
class TeiPassage:
    order: int
    namespace: str  # of the elements to add, in braces; an old edition has none
    content: Content = field(default_factory=Content)
    pieces: list[Piece] = field(default_factory=list)
    spans: dict[Any, tuple[int, int]] = field(default_factory=dict)  # of each element within it, in its text
    elements: dict[int, list[Any]] = field(default_factory=dict)  # the <w> or <pc> that starts there, or its parts
    may_wrap: bool = True
    length: int = 0
    joins_next: bool = False  # after break="no"


class _Reader:
    def __init__(self, languages: set[str], namespace: str) -> None:
        self.passages: list[TeiPassage] = []
        self._languages, self._count, self._in_word = languages, 0, False
        self._namespace, self._line = namespace, 0
        self.unread_languages: set[str] = set()
        self.current = self._new()

    def _new(self) -> TeiPassage:
        self._count += 1
        return TeiPassage(self._count, self._namespace)

    def finish(self) -> None:
        passage, index = self.current, 0
        parts: list[str] = []
        for piece in passage.pieces:
            parts += [" " * (piece.start - index), piece.text]
            index = piece.start + len(piece.text)
        text = "".join(parts)
        if text.strip():
            passage.content.text = _without_blank_lines(text)
            self.passages.append(passage)
        self.current = self._new()

    def _add(self, node: Any, is_tail: bool, language: str) -> None:
        passage, text = self.current, (node.tail if is_tail else node.text) or ""
        # lxml knows only the lines of start tags.
        self._line = max(self._line, node.sourceline or 0) + text.count("\n")
        if language not in self._languages:
            self.unread_languages.update([language or "no named language"] if text.strip() else [])
            self._space()
            return
        kept = text.lstrip() if passage.joins_next else text
        if kept:
            passage.pieces.append(Piece(node, is_tail, len(text) - len(kept), passage.length, kept))
            if not kept.isspace():
                starts = [0, *(found.end() for found in re.finditer("\n", kept))]
                passage.content.line_starts += [passage.length + start for start in starts]
                passage.content.lines += range(self._line + 1 - len(starts), self._line + 1)
            passage.length += len(kept)
            passage.joins_next = False

    def _space(self) -> None:
        """Adds a space that the file does not have, unless the word goes on after a break."""
        if not self.current.joins_next:
            self.current.length += 1

    def _join(self) -> None:
        """Lets the last word go on after a break, so the spaces and the hyphen before the break are not read."""
        passage = self.current
        while passage.pieces:
            last = passage.pieces[-1]
            last.text = _HYPHEN_AT_END.sub("", last.text.rstrip())
            passage.length = last.start + len(last.text)
            if last.text:
                break
            passage.pieces.pop()
        words = passage.content.words
        start = next(reversed(words), None)
        if start is not None and start >= passage.length:  # the hyphen was a <pc>
            del words[start], passage.elements[start]
        elif start is not None:
            words[start] = words[start]._replace(end=min(words[start].end, passage.length))
        passage.joins_next = True

    def read(self, element: Any, language: str) -> None:
        name = local_name(element)
        language = language_in(element, language) if name else language
        if name in elements.BLOCKS and not self._in_word and not self.current.content.is_sentence:
            self.finish()
            self.current.content.is_sentence = name == "s"
            self._read_within(element, language)
            self.finish()
            return
        passage, start = self.current, self.current.length
        if name in elements.ASIDES:
            self._read_apart(element, language)
        elif name in elements.BREAKS and (element.get("break") == "no" or self._in_word):
            self._join()
        elif name in elements.BREAKS:
            self._space()
        elif name in elements.ALTERNATIVES:
            self._read_alternatives(element, language)
        elif name == "subst":  # it may stand within a word, and the spaces between its children are mere layout
            for child in element:
                self.read(child, language)
        elif name in elements.WORDS and not any(local_name(inner) == "w" for inner in element.iterdescendants()):
            self._read_word(element, language)
        elif name in elements.DATA and not self._in_word:
            self._space()
        elif name in elements.UNREAD:
            self._read_marked_words_apart(element, language)
        elif (name in elements.BETWEEN_WORDS or name in elements.BLOCKS) and not self._in_word:
            self._space()
            self._read_within(element, language)
            self._space()
        elif name:
            self._read_within(element, language)
        if passage is self.current:
            passage.spans[element] = min(start, passage.length), passage.length
        if name == "l" and passage.length > _LONGEST_PASSAGE and not self._in_word:
            self.finish()

    def _read_within(self, element: Any, language: str) -> None:
        self._add(element, False, language)
        phrase_end = None
        for child in element:
            # Neighbours such as <forename> and <surname> are two words, unless one is markup within a word.
            is_phrase = local_name(child) not in elements.MAY_HOLD["w"] and not self._in_word and _has_text(child)
            if is_phrase and phrase_end == self.current.length:
                self._space()
            self.read(child, language)
            phrase_end = self.current.length if is_phrase else phrase_end
            self._add(child, True, language)

    def _read_apart(self, element: Any, language: str) -> None:
        outer, was_in_word = self.current, self._in_word
        self.current, self._in_word = self._new(), False
        self._read_within(element, language)
        self.finish()
        self.current, self._in_word = outer, was_in_word

    def _read_marked_words_apart(self, element: Any, language: str) -> None:
        """Reads the words that the edition has marked in an unread element, as a passage of their own.

        A rejected variant is no context for the text around it, but its marked words still get their lemmas.
        """
        if local_name(element) != "teiHeader" and any(local_name(inner) == "w" for inner in element.iter()):
            outer, first = self.current, len(self.passages)
            self.current = self._new()
            read = self._read_word if local_name(element) == "w" else self._read_within
            read(element, language)
            self.finish()
            self.current = outer
            for passage in self.passages[first:]:
                passage.may_wrap = False

    def _read_alternatives(self, element: Any, language: str) -> None:
        children = [child for child in element if local_name(child) not in ("", *elements.ASIDES, *elements.UNREAD)]
        preferred = elements.ALTERNATIVES[local_name(element)]
        chosen = next((child for child in children if local_name(child) in preferred), next(iter(children), None))
        for child in element:
            if child is chosen or local_name(child) in elements.ASIDES:
                self.read(child, language)
            elif local_name(child):
                self._read_marked_words_apart(child, language)

    def _read_word(self, element: Any, language: str) -> None:
        passage = self.current
        if self._in_word or language not in self._languages:
            self._read_within(element, language)
            return
        start = next(reversed(passage.elements), -1)
        is_open = start >= 0 and passage.elements[start][-1].get("part") in ("I", "M")
        goes_on = is_open and element.get("part") in ("M", "F")
        if goes_on:
            self._join()
        if not goes_on or start not in passage.elements:
            goes_on = passage.joins_next = False
            self._space()
            start = passage.length
        self._in_word, pieces = True, len(passage.pieces)
        self._read_within(element, language)
        self._in_word = False
        if any(piece.text.strip() for piece in passage.pieces[pieces - goes_on :]):
            first = passage.elements.setdefault(start, [])
            first.append(element)
            tags = tags_of(first[0].get("pos", ""), "", first[0].get("msd", ""))
            passage.content.words[start] = MarkedWord(passage.length, first[0].get("lemma", "").strip(), tags)
        self._space()


def _has_text(element: Any) -> bool:
    name = local_name(element)
    return (
        bool(name)
        and name not in elements.ASIDES
        and name not in elements.UNREAD
        and bool(element.text or len(element))
    )


def _without_blank_lines(text: str) -> str:
    """Turns blank lines into spaces. In XML they are no more than that, but a segmenter would end a sentence there."""
    return re.sub(r"\s{2,}", lambda gap: "\n".ljust(len(gap[0])) if "\n" in gap[0] else " " * len(gap[0]), text)


def find_passages(root: Any, file: InputFile) -> list[TeiPassage]:
    texts = [root]  # a part of an edition
    if local_name(root) in ROOTS:
        texts = [text for text in root.iter("{*}text") if not any(True for _ in text.iterancestors(*_AROUND_NO_TEXT))]
    if not texts:
        raise LemmaflowError(f"{file.name} has no <text> element, so there is nothing to read.")
    if next(root.iter(_INCLUDE), None) is not None:
        log.warning("%s includes other files, which are not read. Give each of them as an input.", file.name)
    reader = _Reader(languages_to_read(texts, file), root.tag.removesuffix(local_name(root)))
    for text in texts:
        reader.read(text, inherited_language(text))
        reader.finish()
    if others := ", ".join(sorted(reader.unread_languages)):
        if file.options.language and not reader.passages:
            cause = f"{file.name} has no text in {file.options.language!r}, only in {others}."
            raise LemmaflowError(f"{cause} Name one of those with --language (data.language).")
        log.info("%s: passages in %s are left as they are. --language picks the one to read.", file.name, others)
    marked = [passage for passage in reader.passages if passage.content.words]
    # Where lemmas are to be learnt, a heading or a note without any would only add sentences that teach nothing.
    return marked if marked and file.spec.reads_lemmas else reader.passages

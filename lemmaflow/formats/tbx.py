"""Termbases in TBX. TBX-Basic of ISO 30042:2019 is written; that edition and the one of 2008 (<martif>) are read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lxml import etree

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.text_file import read_bytes, xml_safe
from lemmaflow.limits import MAX_UNPACKED_XML_BYTES
from lemmaflow.text.records import tidy

EXTENSIONS = (".tbx", ".xml")
_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PARTS_OF_SPEECH = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "VERB": "verb", "ADV": "adverb"}


@dataclass(frozen=True)
class Concept:
    """An entry of a termbase that was read."""

    terms: dict[str, list[str]]  # by language
    definitions: dict[str, str]  # by language; that of the whole entry has the key ""
    statuses: dict[tuple[str, str], str]  # by language and term, such as deprecatedTerm-admn-sts


@dataclass(frozen=True)
class NewConcept:
    """An entry to write."""

    term: str
    upos: str
    acronym: str | None
    context: str
    source: str  # of the context
    note: str
    language: str  # its xml:lang


def read_concepts(path: Path) -> list[Concept]:
    """Reads a termbase. Nothing outside the file is opened, not even its DTD."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, collect_ids=False, remove_comments=True)
    try:
        root = etree.fromstring(read_bytes(path, MAX_UNPACKED_XML_BYTES).lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).partition(", line")[0].strip()
        raise error_at(path, error.lineno or 1, f"this is not well-formed XML ({cause}). Export it again.") from None
    if (name := etree.QName(root).localname).lower() not in ("tbx", "martif"):
        raise LemmaflowError(f"{path} is XML with the root <{name}>, and no TBX. Export the termbase as TBX or CSV.")
    return [_concept(entry) for entry in root.iter("{*}conceptEntry", "{*}termEntry")]


def _concept(entry: Any) -> Concept:
    concept = Concept(defaultdict(list), {}, {})
    for element in entry.iter("{*}term", "{*}descrip", "{*}definition"):
        section = next(element.iterancestors("{*}langSec", "{*}langSet"), None)
        language = "" if section is None else section.get(_LANGUAGE) or section.get("lang", "")
        kind = element.get("type") or etree.QName(element).localname
        if kind == "definition":
            concept.definitions.setdefault(language, _text(element))
        elif etree.QName(element).localname == "term" and (term := _text(element)):
            concept.terms[language].append(term)
            for note in element.getparent().iter("{*}termNote", "{*}administrativeStatus"):
                if note.get("type", "administrativeStatus") in ("administrativeStatus", "normativeAuthorization"):
                    concept.statuses[language, term] = _text(note)
    return concept


def _text(element: Any) -> str:
    return tidy("".join(element.itertext()))


def write_termbase(file: IO[bytes], concepts: Iterable[NewConcept]) -> None:
    """Writes TBX-Basic, which needs at least one concept."""
    attributes = {"type": "TBX-Basic", "style": "dca", _LANGUAGE: "en"}
    namespaces: Any = {None: _NAMESPACE}
    root = etree.Element(f"{{{_NAMESPACE}}}tbx", attributes, nsmap=namespaces)
    source = _add(_add(_add(root, "tbxHeader"), "fileDesc"), "sourceDesc")
    _add(source, "p", "Terms that lemmaflow discovered in a collection of documents")
    body = _add(_add(root, "text"), "body")
    for number, concept in enumerate(concepts, 1):
        section = _add(_add(body, "conceptEntry", id=f"c{number}"), "langSec")
        section.set(_LANGUAGE, concept.language)
        _add_terms(section, concept)
    etree.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add_terms(section: Any, concept: NewConcept) -> None:
    part_of_speech = _PARTS_OF_SPEECH.get(concept.upos, "other")
    full_form = _add(section, "termSec")
    _add(full_form, "term", concept.term)
    _add(full_form, "termNote", part_of_speech, type="partOfSpeech")
    if concept.acronym:
        _add(full_form, "termNote", "fullForm", type="termType")
        acronym = _add(section, "termSec")
        _add(acronym, "term", concept.acronym)
        _add(acronym, "termNote", part_of_speech, type="partOfSpeech")
        _add(acronym, "termNote", "acronym", type="termType")
    context = _add(full_form, "descripGrp")
    _add(context, "descrip", concept.context, type="context")
    _add(context, "admin", concept.source, type="source")
    _add(full_form, "note", concept.note)


def _add(parent: Any, name: str, text: str = "", **attributes: str) -> Any:
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", attributes)
    element.text = xml_safe(text) or None
    return element

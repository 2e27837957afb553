"""Lemmas as a dictionary would list them, without the marks that a treebank's annotators added.

The rule for each treebank is data, in `lemma_marks.toml`.
"""

import fnmatch
import functools
import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import Record, nfc
from lemmaflow.text.words import Tags

# No language spells a word with these. In a lemma whose form lacks them, they are annotation in any treebank.
_MARKS = "#+=_|/\\()[]{}<>*@~^`"


@dataclass(frozen=True)
class Morphemes:
    """How to read a lemma that lists a word's morphemes, joined by `+`, with a tag for each in XPOS."""

    ending: str  # the tags of endings and particles
    verb: str  # the tags of the stems whose dictionary form takes `verb_ending`
    verb_ending: str
    plural: str


@dataclass(frozen=True)
class Rule:
    """What turns one treebank's lemmas into plain ones. Patterns are regular expressions."""

    treebanks: Sequence[str] = ()  # without UD_, and with * for any letters
    placeholder: str = ""  # a whole lemma that stands for none
    as_form: str = ""  # a whole lemma that gives way to its form
    diacritics: str = ""  # combining marks that texts do not write
    replace: Sequence[Sequence[str]] = ()  # patterns with their replacements; one that the form has too is spelling
    morphemes: Morphemes | None = None
    joins: str = ""  # characters that stand between the parts of a word
    gap: str = ""  # what stands between parts that the form does not show side by side
    links_from_form: bool = False  # the parts lack their linking letters
    unlinked_tags: str = ""  # the UPOS, XPOS or FEATS of words that have no linking letters
    no_link: str = ""  # letters between two parts that inflect the second
    unexplained: str = ""  # further characters that leave a word unlabelled where its form lacks them


def with_plain_lemmas(records: Sequence[Record], treebank: str | None) -> list[Record]:
    """Returns the records with plain lemmas. A word whose lemma is a placeholder is left unlabelled."""
    rule = rule_for(treebank)
    plain = functools.cache(functools.partial(plain_lemma, rule))

    def rewritten(record: Record) -> Record:
        tags = record.gold_tags or [Tags()] * len(record.words)
        words = zip(record.words, record.lemmas, tags, strict=True)
        return replace(record, lemmas=tuple(lemma and plain(form, lemma, tag) for form, lemma, tag in words))

    return [rewritten(record) if record.lemmas and not record.corrected else record for record in records]


def rule_for(treebank: str | None) -> Rule:
    """Finds a treebank's rule. One that has none only loses the lemmas that have a mark."""
    name = (treebank or "").removeprefix("UD_")
    matching = (rule for rule in rules() if any(fnmatch.fnmatchcase(name, pattern) for pattern in rule.treebanks))
    return next(matching, Rule())


@functools.cache
def rules() -> list[Rule]:
    """Reads the rules of all treebanks."""
    tables = tomllib.loads(Path(__file__).with_name("lemma_marks.toml").read_text("utf-8"))["rule"]
    for table in tables:
        if "morphemes" in table:
            table["morphemes"] = Morphemes(**table["morphemes"])
    return [Rule(**table) for table in tables]


def plain_lemma(rule: Rule, form: str, lemma: str, tags: Tags) -> str | None:
    """Returns one word's plain lemma, or None where the treebank gives none."""
    if lemma != form and re.fullmatch(rule.placeholder, lemma):
        return None
    if lemma != form and re.fullmatch(rule.as_form, lemma):
        return form.lower()
    if rule.diacritics:
        lemma = nfc(re.sub(rule.diacritics, "", unicodedata.normalize("NFD", lemma)))
    for pattern, replacement in rule.replace:
        if not re.search(pattern, form):
            lemma = re.sub(pattern, replacement, lemma)
    if rule.morphemes:
        lemma = _dictionary_form(rule.morphemes, form, lemma, tags.xpos)
    if rule.joins and lemma != form:
        lemma = _joined(rule, form, lemma, tags)
    keeps_mark = any(mark in lemma and mark not in form for mark in _MARKS + rule.unexplained)
    return sys.intern(lemma) if lemma and not keeps_mark else None


def _dictionary_form(rule: Morphemes, form: str, lemma: str, xpos: str) -> str:
    """Joins the morphemes before the first ending into a lemma, which is empty where the tags do not fit them."""
    morphemes, tags = lemma.split("+"), xpos.split("+")
    if "+" in form or len(morphemes) not in (1, len(tags)):  # an auxiliary's lemma is its stem alone
        return lemma if lemma == form else ""
    endings = (index for index in range(1, len(morphemes)) if re.fullmatch(rule.ending, tags[index]))
    stem = morphemes[: next(endings, None)]
    if len(stem) > 1 and stem[-1] == rule.plural and not re.fullmatch(rule.verb, tags[len(stem) - 1]):
        stem.pop()
    is_verb = re.fullmatch(rule.verb, tags[len(stem) - 1])
    return "".join(stem) + (rule.verb_ending if is_verb else "")


def _joined(rule: Rule, form: str, lemma: str, tags: Tags) -> str:
    """Writes a lemma's parts as one word, with what the form has between them."""
    marks = "".join(mark for mark in rule.joins if mark not in form or mark == "-")
    parts = re.split(f"(?<=.)[{re.escape(marks)}](?=.)", lemma) if marks else [lemma]
    if len(parts) == 1:
        return lemma
    is_unlinked = any(tag and re.fullmatch(rule.unlinked_tags, tag) for tag in tags)
    start = _start_as_in_form(form, parts) if rule.links_from_form and not is_unlinked else None
    if start and not (rule.no_link and start.endswith(parts[-2] + rule.no_link)):
        return start + parts[-1]
    word = parts[0]
    for part in parts[1:]:
        word += _link(form, word, part, rule.gap) + part
    return word


def _link(form: str, before: str, after: str, gap: str) -> str:
    """Finds the hyphen or space that the form has between two parts."""
    for link in ("-", " ", ""):
        if (before[-2:] + link + after[:1]).lower() in form.lower():
            return link
    return gap


def _start_as_in_form(form: str, parts: Sequence[str]) -> str | None:
    """Returns what the form has before the last part, with the lemma's capitals. None if it lacks that part."""
    *first_parts, last = parts
    length = sum(map(len, first_parts))
    folded, wanted = without_accents(form.lower()), without_accents(last.lower())

    def shared(index: int) -> int:
        return len(os.path.commonprefix([folded[index:], wanted]))

    # A part may be a letter shorter in a compound, as boom is in bomen.
    indexes = range(max(length - len(first_parts), 1), len(folded))
    index = max(indexes, key=lambda index: (shared(index), -abs(index - length), index), default=None)
    if index is None or not shared(index) or folded[0] != without_accents(parts[0].lower())[0]:
        return None
    start = form[:index].lower()
    for part in first_parts:
        start = start.replace(part.lower(), part, 1)
    return start[0].upper() + start[1:] if parts[0][0].isupper() else start

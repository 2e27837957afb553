"""Lemmas as a dictionary would list them, without the marks and habits of a treebank's annotators.

The rule for each treebank is data, in `lemma_marks.toml`.
"""

import fnmatch
import functools
import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import regex

from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import Record, nfc
from lemmaflow.text.words import Tags, tags_of

# No language spells a word with these. In a lemma whose form lacks them, they are annotation in any treebank.
_MARKS = "#+=_|/\\()[]{}<>*@~^`"


@dataclass(frozen=True)
class Morphemes:
    """How to read a lemma that lists a word's morphemes, joined by `+`, with a tag for each in XPOS."""

    ending: str  # the tags of endings and particles
    verb: str  # the tags of the stems whose dictionary form takes `verb_ending`
    verb_ending: str
    plural: str
    classes: Mapping[str, str]  # for each UPOS, the tags of the stems that have it; the treebank tags the whole phrase


@dataclass(frozen=True)
class Mend:
    """Another lemma for the words that match all of the patterns."""

    to: str  # it may name {form}, {lemma}, and the groups of the form's pattern, as in {1}
    form: str = ".*"  # in lower case
    lemma: str = ".*"
    tags: str = ".*"  # UPOS and FEATS, with a space between them


@dataclass(frozen=True)
class Rule:
    """What turns one treebank's lemmas into plain ones. Patterns are regular expressions."""

    in_misc: tuple[str, int] | None = None  # a key of MISC, and which of its fields has the lemma, counted from 0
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
    mend: Sequence[Mend] = ()  # the first that matches applies
    unexplained: str = ""  # further characters that leave a word unlabelled where its form lacks them
    joins_particles: bool = False  # a verb's lemma lacks its distant particle, which dictionaries join to it


def with_plain_lemmas(
    records: Sequence[Record], treebank: str | None, usual_spellings: Mapping[str, str] | None = None
) -> list[Record]:
    """Returns the records with plain lemmas. A word whose lemma is a placeholder is left unlabelled."""
    rule, spellings = rule_for(treebank), usual_spellings or {}

    @functools.cache
    def plain(form: str, lemma: str | None, tags: Tags) -> str | None:
        found = lemma and plain_lemma(rule, form, lemma, tags)
        return found and spellings.get(found, found)

    def rewritten(record: Record) -> Record:
        tags = record.gold_tags or [Tags()] * len(record.words)
        changed = replace(record, lemmas=tuple(map(plain, record.words, record.lemmas, tags)))
        if morphemes := rule.morphemes:
            changed = replace(changed, gold_tags=tuple(_with_class_of_stem(morphemes, own) for own in record.gold_tags))
        return _with_particles(changed) if rule.joins_particles else changed

    return [rewritten(record) if record.lemmas and not record.corrected else record for record in records]


@functools.cache
def rule_for(treebank: str | None) -> Rule:
    """Builds a treebank's rule. One that has none only loses the lemmas that have a mark."""
    name = (treebank or "").removeprefix("UD_")
    keys: dict[str, Any] = {}
    for table in rule_tables():
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in table.pop("treebanks")):
            keys |= table
    if "morphemes" in keys:
        keys["morphemes"] = Morphemes(**keys["morphemes"])
    keys["mend"] = [Mend(**table) for table in keys.get("mend", ())]
    return Rule(**keys)


def rule_tables() -> list[dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("lemma_marks.toml").read_text("utf-8"))["rule"]


def distant_particles(record: Record) -> Iterator[tuple[int, int]]:
    """Yields the index of each labelled verb that has a particle in the record's tree, and that particle's."""
    if tree := record.dependencies:
        for index, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
            if relation == "compound:prt" and 0 < head <= len(record.words) and record.lemmas[head - 1]:
                yield head - 1, index


def has_particle(record: Record, verb: int, particle: int) -> bool:
    """Says whether the verb's lemma begins with the particle, although its form does not."""
    start = record.words[particle].lower()
    return str(record.lemmas[verb])[:-1].startswith(start) and not record.words[verb].lower().startswith(start)


def _with_particles(record: Record) -> Record:
    lemmas = list(record.lemmas)
    for verb, particle in distant_particles(record):
        if not has_particle(record, verb, particle):
            lemmas[verb] = f"{record.words[particle].lower()}{record.lemmas[verb]}"
    return replace(record, lemmas=tuple(lemmas))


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
    lemma = next(_mended(rule.mend, form, lemma, tags), lemma)
    keeps_mark = any(mark in lemma and mark not in form for mark in _MARKS + rule.unexplained)
    return sys.intern(lemma) if lemma and not keeps_mark else None


def _mended(mends: Sequence[Mend], form: str, lemma: str, tags: Tags) -> Iterator[str]:
    for mend in mends:
        match = regex.fullmatch(mend.form, form.lower())
        if match and regex.fullmatch(mend.lemma, lemma) and regex.fullmatch(mend.tags, f"{tags.upos} {tags.feats}"):
            yield mend.to.format(match[0], *match.groups(), form=form, lemma=lemma)


def _stem_length(rule: Morphemes, tags: list[str]) -> int:
    """Counts the morphemes before the first ending."""
    return next((index for index in range(1, len(tags)) if re.fullmatch(rule.ending, tags[index])), len(tags))


def _with_class_of_stem(rule: Morphemes, tags: Tags) -> Tags:
    morphemes = tags.xpos.split("+")
    stem = morphemes[: _stem_length(rule, morphemes)]
    classes = (upos for tag in reversed(stem) for upos, pattern in rule.classes.items() if re.fullmatch(pattern, tag))
    return tags_of(next(classes, tags.upos), tags.xpos, tags.feats)


def _dictionary_form(rule: Morphemes, form: str, lemma: str, xpos: str) -> str:
    """Joins the morphemes before the first ending into a lemma, which is empty where the tags do not fit them."""
    morphemes, tags = lemma.split("+"), xpos.split("+")
    if "+" in form or len(morphemes) not in (1, len(tags)):  # an auxiliary's lemma is its stem alone
        return lemma if lemma == form else ""
    stem = morphemes[: _stem_length(rule, tags)]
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

"""The plural base form of a term that the documents have only in other cases, such as Polish `Sił Zbrojnych`.

Of the forms that the model knows for a word, it takes the one that is made from the lemma as the treebank's
plurals are.
"""

import os.path
from collections import Counter
from collections.abc import Sequence

from lemmaflow.terms.agreement import feature
from lemmaflow.terms.base_forms.usage import PART, Usage
from lemmaflow.terms.collection import Written, spell
from lemmaflow.terms.keys import derivation
from lemmaflow.terms.term import TermModel
from lemmaflow.text.words import Tags

_OWN_FEATURES = ("Gender", "Animacy", "NounClass")  # a noun keeps them, and its adjectives take them
_LONGEST_ENDING = 4
_SMOOTHING = 2

_Kind = tuple[str, ...]  # the values of `_OWN_FEATURES`


def is_plural(tags: Tags) -> bool:
    return feature(tags.feats, "Number") == "Plur"


def is_cited_case(tags: Tags) -> bool:
    """Says whether these tags have the case in which dictionaries list nouns."""
    return feature(tags.feats, "Case") in ("", "Nom", "Abs")


def changed_words(usage: Usage, base_form: str) -> list[int]:
    """Lists the indexes of the words that the base form spells otherwise."""
    kept = set(PART.findall(base_form.lower()))
    return [index for index, word in enumerate(usage.words) if not kept.issuperset(PART.findall(word.form.lower()))]


class _PluralRules:
    """How the treebank makes plurals in the cited case, for one part of speech and kind of noun."""

    def __init__(self, model: TermModel, tagged: list[tuple[str, Tags]], upos: str, kind: _Kind) -> None:
        wanted = {tags for _, tags in tagged if tags.upos == upos}
        wanted = {tags for tags in wanted if is_plural(tags) and is_cited_case(tags) and _kind(tags) == kind}
        forms = list(dict.fromkeys(form for form, tags in tagged if tags in wanted))
        lemmas = (best.lemmas[0].lower() for best in model.best([[form] for form in forms], tags=False))
        pairs = zip(lemmas, forms, strict=True)
        self._edits = Counter((ending, _edit(lemma, form)) for lemma, form in pairs for ending in _endings(lemma))
        self._totals = Counter(ending for ending, _ in self._edits.elements())

    def share(self, lemma: str, form: str) -> float:
        """Estimates how many of the lemmas that end like this one make their plural so."""
        share, edit = 0.0, _edit(lemma, form)
        for ending in _endings(lemma):
            share = (self._edits[ending, edit] + _SMOOTHING * share) / (self._totals[ending] + _SMOOTHING)
        return share


def _edit(lemma: str, form: str) -> tuple[str, str]:
    shared = len(os.path.commonprefix([lemma, form]))
    return lemma[shared:], form[shared:]


def _endings(lemma: str) -> list[str]:
    """Lists a lemma's endings, the shortest first, and last the whole lemma."""
    return [*(lemma[len(lemma) - size :] for size in range(min(_LONGEST_ENDING, len(lemma)) + 1)), f" {lemma}"]


def _kind(tags: Tags) -> _Kind:
    return tuple(feature(tags.feats, name) for name in _OWN_FEATURES)


def cited_plurals(requests: Sequence[tuple[Usage, int, str]], model: TermModel) -> list[str | None]:
    """Finds a plural for each usage, index of its noun and singular base form, or None if no form fits."""
    if not requests:
        return []
    lemmas = list({word.lemma.lower() for usage, _, _ in requests for word in usage.words})
    forms_of = dict(zip(lemmas, model.known_forms(lemmas), strict=True))
    tagged, tables = model.tagged_forms(), dict[tuple[str, _Kind], _PluralRules]()

    def plural_of(word: Written, kind: _Kind) -> str | None:
        upos = "ADJ" if word.tags.upos in ("ADJ", "VERB") else "NOUN"
        if (upos, kind) not in tables:
            tables[upos, kind] = _PluralRules(model, tagged, upos, kind)
        lemma = word.lemma.lower()
        forms = forms_of[lemma]
        if upos == "ADJ" or derivation(word.tags.feats):  # its lemma also has comparatives, or all of a verb's forms
            forms = [form for form in forms if _differ_in_ending(form, word.form.lower())]
        share, best = max(((tables[upos, kind].share(lemma, form), form) for form in forms), default=(0, None))
        return best if share else None

    plurals: list[str | None] = []
    for usage, head, singular in requests:
        kind, words = _kind(usage.words[head].tags), list(usage.words)
        inflected = {index: plural_of(words[index], kind) for index in changed_words(usage, singular)}
        for index, form in inflected.items():
            words[index] = words[index]._replace(form=form or "")
        plurals.append(spell(words) if all(inflected.values()) else None)
    return plurals


def _differ_in_ending(first: str, second: str) -> bool:
    return first.startswith(second[:-_LONGEST_ENDING]) and second.startswith(first[:-_LONGEST_ENDING])

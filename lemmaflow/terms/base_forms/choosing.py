"""Choosing each term's base form among those that the model proposes."""

from collections import Counter
from collections.abc import Sequence

from lemmaflow.terms.agreement import NOUNS, agree, feature
from lemmaflow.terms.base_forms.usage import PART, Usage, cased_like, own_capitals, spellings
from lemmaflow.terms.keys import derivation
from lemmaflow.terms.term import TermModel
from lemmaflow.text.records import nfc
from lemmaflow.text.words import Tags

_SPELLINGS_ASKED, _CHOICES = 3, 4
_ATTESTED_ODDS = 20.0
_DISAGREEING_ODDS = 0.05
# A few plurals may be chance, more so for one word than for a phrase. For a name, one is enough.
_FEWEST_PLURALS, _FEWEST_PLURALS_OF_WORD = 2, 5


def base_forms(terms: Sequence[Sequence[Usage]], model: TermModel) -> list[str]:
    """Chooses a base form for each term, from its usages, of which the commonest comes first."""
    capitals = [own_capitals(usages) for usages in terms]
    proposed = _proposals(terms, capitals, model)
    forms = []
    for usages, votes, like in zip(terms, proposed, capitals, strict=True):
        form = _best(votes, usages[0]) if votes else _without_proposals(usages)
        head = _plural_head(form, usages, like)
        plural = None if head is None else _attested_plural(usages, head)
        forms.append(nfc(cased_like(plural or form, like)))
    return forms


def _is_plural(tags: Tags) -> bool:
    return feature(tags.feats, "Number") == "Plur"


def _is_cited_case(tags: Tags) -> bool:
    """Says whether these tags have the case in which dictionaries list nouns."""
    return feature(tags.feats, "Case") in ("", "Nom", "Abs")


def _changed_words(usage: Usage, base_form: str) -> list[int]:
    """Lists the indexes of the words that the base form spells otherwise."""
    kept = set(PART.findall(base_form.lower()))
    return [index for index, word in enumerate(usage.words) if not kept.issuperset(PART.findall(word.form.lower()))]


def _is_plain_word(usage: Usage) -> bool:
    """Says whether the usage is one word whose lemma in context is its base form.

    The lemma of a participle or a verbal noun may be a verb, and so is no base form.
    """
    first, *others = usage.words
    return not others and (not derivation(first.tags.feats) or feature(first.tags.feats, "VerbForm") in ("Fin", "Inf"))


def _is_noun_phrase(usage: Usage) -> bool:
    """Says whether it is what the model has learnt to lemmatize as a whole."""
    has_verb = any(feature(word.tags.feats, "VerbForm") in ("Fin", "Inf") for word in usage.words)
    return not has_verb and not _is_plain_word(usage)


def _proposals(terms: Sequence[Sequence[Usage]], capitals: list[str], model: TermModel) -> list[dict[str, float]]:
    """Collects each term's proposed base forms with their votes, which come from a phrase's commonest spellings.

    A lemma that the documents have in the case of a base form gains much.
    """
    asked = [
        spellings(usages, like).most_common(_SPELLINGS_ASKED)
        if model.knows_expressions and _is_noun_phrase(usages[0])
        else []
        for usages, like in zip(terms, capitals, strict=True)
    ]
    ranked = iter(model.rank_expressions([text for own in asked for text, _ in own], _CHOICES))
    proposals = []
    for usages, own in zip(terms, asked, strict=True):
        nouns = ((usage, word) for usage in usages for word in usage.words if word.tags.upos in NOUNS)
        attested = {usage.text.lower() for usage, noun in nouns if _is_cited_case(noun.tags)}
        votes: dict[str, float] = {}
        for text, count in own:
            for lemma, share in next(ranked):
                lemma = cased_like(lemma, text)
                odds = _ATTESTED_ODDS if lemma != text and lemma.lower() in attested else 1
                votes[lemma] = votes.get(lemma, 0) + count**0.5 * share * odds
        proposals.append(votes)
    return proposals


def _best(votes: dict[str, float], usage: Usage) -> str:
    """Chooses among the proposals, with the help of the tags that the words had in their sentence."""
    return max(votes, key=lambda form: votes[form] * _DISAGREEING_ODDS ** _disagreements(form, usage))


def _disagreements(form: str, usage: Usage) -> int:
    """Counts the words that a proposal changes, or leaves, against their tags."""
    changed, tags = _changed_words(usage, form), [word.tags for word in usage.words]
    nouns = [index for index, own in enumerate(tags) if own.upos in NOUNS]
    if (head := next((index for index in nouns if index in changed), None)) is None:
        return _disagreements_without_head(usage, nouns, changed)
    case, count = feature(tags[head].feats, "Case"), 0
    for index, own in enumerate(tags):
        if index in changed and index in nouns and index != head:  # only the parts of a name inflect together
            count += tags[head].upos == "NOUN" or feature(own.feats, "Case") not in (case, "")
        elif index not in changed and own.upos == "ADJ" and feature(own.feats, "Number"):
            count += [noun for noun in nouns if agree(own, tags[noun])] == [head]
    return count


def _disagreements_without_head(usage: Usage, nouns: list[int], changed: list[int]) -> int:
    """Counts the disagreements of a proposal that changes no noun.

    One noun must then be in the case of a base form already, and words that are so too must stay.
    """
    words = usage.words
    if nouns and not any(
        _is_cited_case(words[n].tags) or words[n].lemma.lower() == words[n].form.lower() for n in nouns
    ):
        return 1
    is_cited = [_is_cited_case(word.tags) and not _is_plural(word.tags) for word in words]
    return len(changed) if nouns and all(is_cited) else 0


def _without_proposals(usages: Sequence[Usage]) -> str:
    """Takes a word's commonest lemma. A phrase gets the spelling with the most words in the form of their lemmas."""
    if not _is_plain_word(usages[0]):
        return min(usages, key=lambda usage: sum(word.form.lower() != word.lemma.lower() for word in usage.words)).text
    attested, votes = {usage.text.lower() for usage in usages}, Counter[str]()
    for usage in filter(_is_plain_word, usages):
        lemma = usage.words[0].lemma
        if len(PART.findall(lemma)) <= len(PART.findall(usage.text)):  # some treebanks mark the parts of compounds
            votes[lemma] += usage.count * (int(_ATTESTED_ODDS) if lemma.lower() in attested else 1)
    return max(votes, key=votes.__getitem__) if votes else usages[0].text


def _plural_head(form: str, usages: Sequence[Usage], capitals: str) -> int | None:
    """Finds the index of the noun that this base form inflects, if the documents have the term only in the plural."""
    is_name = " " in capitals and capitals.istitle()
    fewest = _FEWEST_PLURALS if " " in capitals else _FEWEST_PLURALS_OF_WORD
    if sum(usage.count for usage in usages) < fewest and not is_name:
        return None
    if any(usage.text.lower() == form.lower() for usage in usages):
        return None
    words = usages[0].words
    head = next((index for index in _changed_words(usages[0], form) if words[index].tags.upos in NOUNS), None)
    if head is None:
        return None
    uses = (word for usage in usages for word in usage.words if word.lemma.lower() == words[head].lemma.lower())
    return head if all(_is_plural(word.tags) for word in uses) else None


def _attested_plural(usages: Sequence[Usage], head: int) -> str | None:
    """Finds the commonest usage in the case of a base form. Swedish `resurser` goes before `resurserna`."""
    cited = [
        usage for usage in usages if len(usage.words) == len(usages[0].words) and _is_cited_case(usage.words[head].tags)
    ]
    indefinite = [usage for usage in cited if feature(usage.words[head].tags.feats, "Definite") != "Def"]
    return (indefinite or cited)[0].text if cited else None

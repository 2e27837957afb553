"""All real lemmas of a word without context. The corpus and the dictionaries list them, and the network ranks them."""

from collections.abc import Iterator, Sequence

from lemmaflow.heads.ranked import Choices, Ranked, summed
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.word_classes import class_named
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.text.words import Reading

RANKED_LEMMAS = 12
_LIKELY = 0.02  # a headword that no dictionary lists for the word needs this probability
_FAR_RARER = 2.0  # on the Zipf scale; an unlikely lemma that is so much rarer than the word is a dictionary's curiosity


def readings_of(preprocessor: Preprocessor, words: Sequence[str], ranked: Ranked) -> Iterator[list[Reading]]:
    """Yields each word's readings. `ranked` has the lemmas of each word on its own, with its tags."""
    knowledge = preprocessor.knowledge
    for index, (form, usual) in enumerate(zip(words, preprocessor.usual_forms(list(words)), strict=True)):
        listed = knowledge.readings(preprocessor.spelling.read(usual))
        if usual != form:
            listed = [knowledge.casing.lower(preprocessor.whole_lemma(lemma, form)) for lemma in listed]
        best, *others = _real_lemmas(knowledge, form, listed, ranked.choices(index))
        tagged = None if ranked.tags is None else ranked.tags[index].upos or None
        own = knowledge.classes(best)
        upos = tagged if not own or class_named(tagged or "") & own else knowledge.usual_class(best)
        yield [Reading(best, upos), *(Reading(lemma, knowledge.usual_class(lemma, besides=upos)) for lemma in others)]


def _real_lemmas(knowledge: Knowledge, form: str, listed: list[str], choices: Choices) -> list[str]:
    if len(choices) == 1:  # it is a number or a mark, or a user's dictionary has it
        return [choices[0][0]]
    lower = knowledge.casing.lower
    shares = dict(summed([(lower(lemma), share) for lemma, share in choices] + [(lemma, 0) for lemma in listed]))
    spelled = {lower(lemma): lemma for lemma, _ in reversed(choices)}

    def is_real(lemma: str) -> bool:
        if shares[lemma] >= _LIKELY:
            return lemma in listed or bool(knowledge.are_headwords([lemma])[0])
        if lemma == lower(form):  # dictionaries also list inflected forms as headwords, without forms of their own
            return lemma in listed and knowledge.inflects(lemma)
        return lemma in listed and knowledge.frequency(lemma) > knowledge.frequency(form) - _FAR_RARER

    return [spelled.get(lemma, lemma) for lemma in filter(is_real, shares)] or [choices[0][0]]

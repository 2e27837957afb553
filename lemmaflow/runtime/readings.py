"""All real lemmas of a word without context. The corpus and the dictionaries list them, and the network ranks them."""

from collections.abc import Iterator, Sequence

from lemmaflow.heads.ranked import Choices, Ranked, summed
from lemmaflow.knowledge.model_knowledge import Knowledge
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
        readings: list[Reading] = []
        for lemma in _real_lemmas(knowledge, form, listed, ranked.choices(index)):
            tagged = ranked.tags[index].upos if ranked.tags is not None and lemma == ranked.lemmas[index, 0] else ""
            possible = preprocessor.tag_set.classes_of(form, lemma) if preprocessor.tag_set else []
            possible = possible or [str(word_class.name) for word_class in knowledge.classes(lemma)]
            # A further lemma mostly has another part of speech.
            unused = [upos for upos in possible if all(upos != reading.upos for reading in readings)]
            upos = tagged if tagged in possible or not possible else (unused or possible)[0]
            is_lowered = readings and upos in ("VERB", "ADJ", "ADV")  # the capital was the best reading's
            readings.append(Reading(knowledge.casing.lower(lemma) if is_lowered else lemma, upos or None))
        yield readings


def _real_lemmas(knowledge: Knowledge, form: str, listed: list[str], choices: Choices) -> list[str]:
    if len(choices) == 1:  # it is a number or a mark, or a user's dictionary has it
        return [choices[0][0]]
    lower = knowledge.casing.lower
    shares = dict(summed([(lower(lemma), share) for lemma, share in choices] + [(lemma, 0) for lemma in listed]))
    spelled = {lower(lemma): lemma for lemma, _ in reversed(choices)}

    def is_real(lemma: str) -> bool:
        if lemma == lower(form) != lower(choices[0][0]):  # dictionaries also have inflected forms as bare headwords
            has_own_class = knowledge.classes(lemma) & ~knowledge.classes(choices[0][0])
            return lemma in listed and (bool(has_own_class) or knowledge.inflects(lemma))
        if shares[lemma] >= _LIKELY:
            return lemma in listed or bool(knowledge.are_headwords([lemma])[0])
        return lemma in listed and knowledge.frequency(lemma) > knowledge.frequency(form) - _FAR_RARER

    return [spelled.get(lemma, lemma) for lemma in filter(is_real, shares)] or [choices[0][0]]

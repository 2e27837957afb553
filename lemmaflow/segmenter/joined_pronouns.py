"""Pronouns that are joined to a verb, as in Spanish `llámame`. The word lists tell whether the rest is a verb."""

import os.path
import unicodedata

import regex

from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.text.records import nfc
from lemmaflow.text.writing import Writing

_ACUTE = "\u0301"
_LONGEST_REFLEXIVE_ENDING = 3


class JoinedPronouns:
    def __init__(self, writing: Writing, knowledge: Knowledge) -> None:
        self._knowledge, self._probes = knowledge, ["", *writing.verb_probes]
        self.endings = tuple(writing.pronouns)
        pronoun = f"(?:{'|'.join(writing.pronouns)})"
        self._rules = [(regex.compile(token.replace("PRONOUN", pronoun)), words) for token, words in writing.joined]
        self._is_infinitive = regex.compile(writing.infinitive).fullmatch

    def words(self, token: str) -> list[str]:
        """Cuts a plain token into its verb and its pronouns. The list is empty if it is one word."""
        cuts = [match.expand(words).split() for rule, words in self._rules if (match := rule.fullmatch(token))]
        own_lemmas = self._knowledge.readings(token) if cuts else []
        is_bare_headword = own_lemmas == [token] and not self._knowledge.inflects(token)
        if not is_bare_headword and not all(lemma.endswith(self.endings) for lemma in own_lemmas):
            return []  # it is a form of an ordinary word
        for rest, *pronouns in cuts:
            for verb in [rest] if "-" in token else [_without_acute(rest), rest]:  # llámame has llama
                # A lookup table has some such tokens as headwords. A doubled letter or a new accent shows the join.
                is_evident = is_bare_headword and "".join([verb, *pronouns]) != token
                infinitives = self._infinitives(verb)
                if infinitives and (is_evident or all(_is_reflexive(lemma, infinitives) for lemma in own_lemmas)):
                    return [verb, *pronouns]
        return []

    def _infinitives(self, form: str) -> list[str]:
        """Finds the verbs that have this form. A lookup table has `llama` only as a noun, but `llaman` as a verb."""
        lemmas = (lemma for ending in self._probes for lemma in self._knowledge.readings(form + ending))
        return list(filter(self._is_infinitive, lemmas))


def _without_acute(word: str) -> str:
    return nfc(unicodedata.normalize("NFD", word).replace(_ACUTE, ""))


def _is_reflexive(lemma: str, infinitives: list[str]) -> bool:
    """Says whether a lemma is one of the infinitives with a pronoun, as `levantarse` is. `tomate` is none."""
    shared = max(len(os.path.commonprefix([lemma, infinitive])) for infinitive in infinitives)
    return lemma[:shared].endswith("r") and 0 < len(lemma) - shared <= _LONGEST_REFLEXIVE_ENDING

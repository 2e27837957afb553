"""From the lemmas of an expression's words to the lemma of the whole."""

from lemmaflow.heads.ranked import Choices, Ranked, distinct_choices
from lemmaflow.text.records import Record, join_words


class Assembler:
    """Joins the words' lemmas in their order. The ranker has a subclass that can also move and drop words."""

    def choices_for_word(self, n_best: int) -> int:
        """Says how many lemmas `assemble` wants for each word."""
        return n_best

    def peel(self, word: str) -> tuple[str, str, str]:
        """Splits a word into what stands before it, what is to be lemmatized, and what follows."""
        return "", word, ""

    def assemble(self, record: Record, words: Ranked, n_best: int) -> Choices:
        beam: list[tuple[tuple[str, ...], float]] = [((), 1.0)]
        for word in range(len(record.words)):
            beam = [
                ((*lemmas, lemma), before * share) for lemmas, before in beam for lemma, share in words.choices(word)
            ]
            beam = sorted(beam, key=lambda choice: -choice[1])[:n_best]
        return distinct_choices([(join_words(lemmas, record.separators), share) for lemmas, share in beam])

"""The public way to run a trained model."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from lemmaflow.runtime import arguments
from lemmaflow.runtime.answers import tokens_of, words_of
from lemmaflow.runtime.documents import analyzed, kept_lemmas, map_texts
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import Keep
from lemmaflow.stored import Json
from lemmaflow.terms.glossary import Glossary
from lemmaflow.terms.term import Term
from lemmaflow.text.words import CutSentence, Reading, ScoredLemma, TermMatch, Token, Word

FilePath = str | os.PathLike[str]


class Lemmatizer:
    """A trained model, as `Lemmatizer.load` makes it. Threads may share one, and it can be pickled."""

    def __init__(self, model: LoadedModel) -> None:
        self._model = model
        self._glossary: Glossary | None = None  # the last one, since calls in a loop bring the same terms

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._model,)

    @classmethod
    def load(
        cls,
        path: FilePath,
        threads: int | None = None,
        dictionary: Mapping[str, str] | FilePath | None = None,
        convention: str | None = None,
    ) -> "Lemmatizer":
        """Loads a model from a file, a run's folder, or a name that `lemmaflow get` has stored. It never downloads.

        `threads=None` uses all cores. `dictionary`, a mapping or a file of forms and lemmas, overrules the model.
        Of a model that has learnt from several corpora, `convention` names the one whose lemmas are wanted.
        """
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        if not isinstance(dictionary, str | os.PathLike | Mapping | None):
            raise TypeError('Expected a file or a mapping, as in dictionary={"Galliae": "Gallia"}.')
        if isinstance(dictionary, str | os.PathLike):
            dictionary = _dictionary_in(Path(dictionary).expanduser())
        return cls(LoadedModel.load(Path(path).expanduser(), threads, dictionary, convention))

    @property
    def info(self) -> Json:
        """Describes the model's training data, scores and lemmaflow version."""
        return self._model.info

    @property
    def knows_sentences(self) -> bool:
        """Says whether the model learned from sentences. One that learned from expressions alone reads no context."""
        return self._model.knows_sentences

    @property
    def knows_expressions(self) -> bool:
        """Says whether the model learned from expressions. If not, it warns when it is given one."""
        return self._model.knows_expressions

    @property
    def has_tags(self) -> bool:
        """Says whether the model has learnt parts of speech or features."""
        return self._model.has_tags

    def lemmatize(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """Returns a lemma for each word of each sentence."""
        return list(self.stream(sentences))

    def stream(self, sentences: Iterable[Sequence[str]]) -> Iterator[list[str]]:
        """Yields each sentence's lemmas, as `lemmatize` returns them. Memory stays flat however many sentences come."""
        return self._model.lemmas(arguments.sentences(sentences))

    def rank(self, sentences: Iterable[Sequence[str]], n_best: int = 5) -> list[list[list[ScoredLemma]]]:
        """Returns for each word up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        return [choices for choices, _ in self._model.rank(arguments.sentences(sentences), arguments.n_best(n_best))]

    def analyze(self, sentences: Iterable[Sequence[str]]) -> list[list[Word]]:
        """Returns each word with its lemma, part of speech and features."""
        checked = list(arguments.sentences(sentences, "analyze"))
        return list(map(words_of, checked, self._model.best(checked, tags=True)))

    def lemmatize_expressions(
        self, expressions: Iterable[str], word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[str]:
        """Returns a lemma for each expression. Only an attention model trained with word tags reads `word_tags`."""
        return [choices[0].lemma for choices in self.rank_expressions(expressions, 1, word_tags)]

    def rank_expressions(
        self, expressions: Iterable[str], n_best: int = 5, word_tags: Iterable[Sequence[str]] | None = None
    ) -> list[list[ScoredLemma]]:
        """Returns for each expression up to `n_best` distinct lemmas with calibrated probabilities, the best first."""
        records = arguments.expressions(expressions, word_tags)
        self._model.warn_of_expressions(record.text for record in records)
        return self._model.rank_entries(records, arguments.n_best(n_best))

    def readings(self, words: Iterable[str]) -> list[list[Reading]]:
        """Returns all real lemmas of each word without context, the likeliest first, or else the model's best guess."""
        return self._model.readings(arguments.strings(words, 'a list of words, as in readings(["portes"])'))

    def segment(self, text: str, markup: bool = True) -> list[CutSentence]:
        """Cuts raw text into sentences and words, with their offsets. `markup=False` takes all of it for text."""
        return self._model.segment(arguments.text(text, "segment"), markup)

    def lemmatize_text(self, text: str) -> list[list[Token]]:
        """Cuts raw text into sentences and words, and lemmatizes them. French `du` is one token: `de le`."""
        cuts = self._model.segment(arguments.text(text, "lemmatize_text"))
        return list(map(tokens_of, cuts, self._model.best([cut.words for cut in cuts], tags=False)))

    def analyze_text(self, text: str) -> list[list[Word]]:
        """Cuts raw text into sentences and words, and returns what `analyze` does for them.

        French `du` is the two words `de` and `le`, which share a span.
        """
        return analyzed(self._model, self._model.segment(arguments.text(text, "analyze_text")))

    def lemmatize_documents(
        self,
        texts: Iterable[str | None],
        keep: Keep | None = None,
        lower: bool = False,
        stop_words: Iterable[str] = (),
    ) -> list[list[str] | None]:
        """Returns the lemmas of each text's words. A missing value (None, NaN or pandas.NA) gives None.

        `keep` names the parts of speech to keep, or is "content". A word is dropped if its form or its lemma is among
        the `stop_words`, in any case. `lower` gives the lemmas in lower case.
        """
        lemmas_of = partial(kept_lemmas, self._model, self._model.word_filter(keep, lower, stop_words))
        return map_texts(self._model, arguments.texts(texts, arguments.DOCUMENTS_CALL), lemmas_of)

    def analyze_documents(self, texts: Iterable[str | None]) -> list[list[list[Word]] | None]:
        """Returns what `analyze_text` does for each text, in batches across the texts. A missing value gives None."""
        checked = arguments.texts(texts, arguments.DOCUMENTS_CALL.replace("lemmatize", "analyze"))
        return map_texts(self._model, checked, lambda cuts: ([words] for words in analyzed(self._model, cuts)))

    def find_terms(
        self, texts: Iterable[str | None], terms: Iterable[str], overlapping: bool = False
    ) -> list[list[TermMatch]]:
        """Finds where each text has one of the terms, in any inflected form. A missing value has none.

        Of matches that overlap the longest wins, unless `overlapping` asks for all.
        """
        wanted, glossary = list(dict.fromkeys(arguments.strings(terms, arguments.FIND_CALL))), self._glossary
        if glossary is None or glossary.terms != wanted:
            glossary = self._glossary = Glossary(wanted, self._model)
        find = partial(glossary.find, overlapping=overlapping)
        return [found or [] for found in map_texts(self._model, arguments.texts(texts, arguments.FIND_CALL), find)]

    def extract_terms(
        self,
        texts: Iterable[str | None],
        top: int | None = None,
        all_candidates: bool = False,
        known: Iterable[str] = (),
        reference: Iterable[str | None] | None = None,
    ) -> list[Term]:
        """Discovers the terms and names of a collection of texts, the best first. The model must have learnt tags.

        `top` or `all_candidates` moves the end of the list. The `known` terms refit the scores to their field, and
        `reference` texts stand for the general language.
        """
        from lemmaflow.terms.discovery import TermOptions, terms_of_texts  # imported here to keep the start quick

        options = TermOptions(top, all_candidates, list(arguments.present_texts(known)))
        general = None if reference is None else arguments.present_texts(reference)
        return terms_of_texts(self._model, arguments.present_texts(texts), options, general)

    def frequency(self, word: str) -> float:
        """Says how common a word is in the language, on the Zipf scale. It is 0 if the model's word lists lack it."""
        return self._model.frequencies([word])[0]

    def known_forms(self, lemmas: Iterable[str]) -> list[list[str]]:
        """Lists, in lower case, the forms that the model's corpus and word lists have for each lemma."""
        return self._model.known_forms(arguments.strings(lemmas, 'a list of lemmas, as in known_forms(["cheval"])'))


def _dictionary_in(path: Path) -> dict[str, str]:
    from lemmaflow.corpus.reading import read_dictionary  # imported here: it would be a fifth of every start-up
    from lemmaflow.formats.input_file import ReadOptions

    return read_dictionary(path, ReadOptions())

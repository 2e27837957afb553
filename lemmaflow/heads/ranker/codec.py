"""The ranker's tables, and how its scores become lemmas."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lemmaflow.heads.codec import Codec, CodecData, CodecOptions, PreparedForms, Ranked, RunStage, WordBatch
from lemmaflow.heads.ranker.candidates.features import FeatureSet
from lemmaflow.heads.ranker.candidates.generator import CandidateGenerator
from lemmaflow.heads.ranker.candidates.recipes import V1, Recipe
from lemmaflow.heads.ranker.expressions.search import BEAM, ExpressionSearch, ExpressionTables
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.known_forms import known_forms
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.heads.ranker.lexicon.word_lists import WordLists
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, Arrays, ids_of, objects
from lemmaflow.text.casing import CASINGS, Casing
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.records import Record, nfc

BLOCKED = -1e4  # the score of what cannot be; it fits half precision
# A form with several lemmas needs that much better odds to be settled. Word lists serve other kinds of text than the
# corpus's, where its rare readings may be the usual ones.
_AMBIGUITY_FACTOR, _AMBIGUITY_FACTOR_WITH_WORD_LISTS = 4, 50
_EXCEPTION_BONUS = 2.0  # in log odds; a corpus has too few words like `loaves` to teach the network to trust them
_CORRECTED_ODDS = 100  # how much likelier a person's correction makes its lemma, against one that is only guessed


@dataclass(frozen=True)
class RankerOptions(CodecOptions):
    candidates: int = 14
    finalists: int = 6
    name_buckets: int = 16_384  # for the hashed ids
    recipe: str | None = None  # None is the newest, or in fine-tuning the checkpoint's
    without: Sequence[str] = ()  # sources, features and hashed ids to leave out of that recipe
    jackknife: bool = True
    settles_at: float | None = None  # a lemma this likely by the form alone holds in every sentence
    settling_cost: float = 0.0  # points of accuracy; after training, `settles_at` is lowered as far as this allows
    stores_guessed_forms: bool = False  # in the model file, for speed; a model with word lists always does


@dataclass
class RankerData(CodecData):
    options: RankerOptions
    casing: Casing
    lexicon: Lexicon
    evidence: Evidence
    expressions: ExpressionTables
    tag_labels: list[str]  # what the network also learns to predict in training, as a side task
    recipe: Recipe = V1
    word_lists: WordLists | None = None
    word_classes: list[str] = field(default_factory=list)  # that the network chooses together with the lemma
    corrected_lemmas: list[str] = field(default_factory=list)  # folded; those of review sheets that the lexicon lacks


class RankerCodec(Codec[RankerData]):
    name = "ranker"
    options_class = RankerOptions
    data_class = RankerData
    settles_words = True

    def __init__(self, data: RankerData) -> None:
        super().__init__(data)
        data.recipe.check()
        self.casing, self.lexicon = data.casing, data.lexicon
        self.features = FeatureSet(data.recipe.features, data.recipe.hashed_ids, data.options.name_buckets)
        self.generator = CandidateGenerator(
            data.lexicon,
            data.evidence,
            data.recipe,
            self.features,
            data.casing,
            self.alphabet,
            LooseKeys(data.same_letters),
            data.options.candidates,
            data.word_lists,
        )
        self.expressions = ExpressionSearch(data.expressions)
        self.actions = self.expressions.actions
        self._ambiguity_factor = _AMBIGUITY_FACTOR_WITH_WORD_LISTS if data.word_lists else _AMBIGUITY_FACTOR

    def following(self, convention: int) -> "RankerCodec":
        other = copy.copy(self)
        other.generator = replace(self.generator, convention=convention)
        return other

    @property
    def has_word_lists(self) -> bool:
        return self.data.word_lists is not None

    @property
    def word_classes(self) -> Sequence[str]:
        return self.data.word_classes

    @property
    def settling_cost(self) -> float:
        return self.options.settling_cost if self.options.settles_at else 0.0

    @property
    def stores_further_forms(self) -> bool:
        return self.has_word_lists or self.options.stores_guessed_forms

    def words(self) -> Sequence[str]:
        return [*self.lexicon.strings, self.data.alphabet]

    def knows(self, word: str) -> bool:
        folded = self.casing.fold(word)
        return folded in self.lexicon.ids or folded in self.data.evidence.ids

    def is_listed(self, word: str) -> bool:
        lists = self.data.word_lists
        return bool(lists and lists.forms.first(lists.hashes([self.casing.fold(word)]))[0])

    def frequency(self, word: str) -> float:
        lists = self.data.word_lists
        return float(lists.frequency(lists.hashes([self.casing.fold(word)]))[0]) if lists else 0.0

    def known_forms(self, lemmas: Sequence[str]) -> list[list[str]]:
        found = known_forms(self.casing.fold_all(lemmas), self.lexicon, self.data.evidence, self.data.word_lists)
        return [sorted(map(nfc, forms)) for forms in found]

    def describe(self) -> dict[str, str]:
        return {"recipe": self.data.recipe.name}

    def prepare(self, forms: Sequence[str]) -> PreparedForms:
        batch = self.generator.build(forms)
        is_new_mark = batch.is_new & np.array([literals.is_mark(form) for form in forms])
        return PreparedForms(
            batch.inputs(),
            {
                "form": objects(forms),
                "lemmas": batch.lemmas,
                "is_new_mark": is_new_mark,
                "is_ambiguous": batch.is_ambiguous,
                "is_listed_exception": batch.is_listed_exception,
            },
        )

    def columns_to_cache(self, prepared: PreparedForms, encoded: Arrays) -> Arrays:
        columns = prepared.for_decoding | encoded
        finalists = columns.pop("finalists")
        columns["lemmas"] = np.take_along_axis(columns["lemmas"], finalists, axis=1)
        is_exception = np.take_along_axis(columns.pop("is_listed_exception"), finalists, axis=1)
        columns["priors"] = columns["priors"] + np.float32(_EXCEPTION_BONUS) * is_exception[:, :, None]
        if self.data.corrected_lemmas:
            columns["priors"] = self._favouring_corrections(columns["lemmas"], columns["priors"])
        scores, is_mark = columns["priors"].reshape(len(columns["form"]), -1), columns["is_new_mark"]
        columns["forced"] = forced = scores.argmax(axis=1)  # the best finalist and casing, as one number
        lemmas = self._spell(columns, np.arange(len(forced)), *np.divmod(forced, len(CASINGS)))
        columns["settled"] = np.where(is_mark, columns["form"], lemmas)
        columns["certainty"] = _certainty(scores, np.where(columns.pop("is_ambiguous"), self._ambiguity_factor, 1))
        columns["is_settled"] = (columns["certainty"] >= (self.options.settles_at or np.inf)) | is_mark
        return columns

    def _favouring_corrections(self, finalists: Array, priors: Array) -> Array:
        """Returns the priors, raised for corrected lemmas where a form's best finalist is no known lemma.

        So the relatives of a corrected form gain, and a form that has a known lemma keeps it.
        """
        best = finalists[np.arange(len(finalists)), priors.max(axis=2).argmax(axis=1)].tolist()
        evidence = self.data.evidence
        is_known = self.lexicon.is_lemma[ids_of(best, self.lexicon.ids)] | evidence.is_headword[evidence.find(best)]
        if self.data.word_lists:
            is_known |= self.data.word_lists.are_headwords(best)
        corrected = set(self.data.corrected_lemmas)
        is_corrected = np.array([[lemma in corrected for lemma in row] for row in finalists.tolist()])
        is_favoured = is_corrected & ~is_known[:, None]
        return np.where(is_favoured[:, :, None], priors + math.log(_CORRECTED_ODDS), priors)

    def decode(self, run: RunStage, words: WordBatch, n_best: int) -> Ranked:
        stage = "score_in_expression" if words.in_expressions else "score"
        output = run(stage, words.inputs | words.gather("vector", "keys", "priors"))
        shares = output.pop("probabilities")[:, :-1]  # the last is that of "none of these"
        if self.options.settles_at and not words.in_expressions:
            _put_first(shares, **words.gather("forced", "is_settled"))
        best = shares.argmax(axis=1)[:, None] if n_best == 1 else np.argsort(-shares, axis=1, kind="stable")[:, :n_best]
        finalists, ways = np.divmod(best, len(CASINGS))

        ranked = Ranked.empty(len(shares), n_best)
        if "word_classes" in output:
            ranked.word_classes = output.pop("word_classes")[np.arange(len(shares)), finalists[:, 0]]
        ranked.probabilities[:, : best.shape[1]] = np.take_along_axis(shares, best, axis=1)
        possible = words.table["priors"][words.rows[:, None], finalists, ways] > BLOCKED / 2
        possible[:, 0] = True
        items, places = np.nonzero(possible)
        ranked.lemmas[items, places] = self._spell(words.table, words.rows[items], finalists[possible], ways[possible])
        for name, scores in output.items():
            if name != "actions":  # these are by word; the others are by finalist, and must follow the ranking
                padded = np.pad(finalists, [(0, 0), (0, n_best - best.shape[1])])
                scores = np.take_along_axis(scores, padded[:, :, None], axis=1)
            ranked.expression_scores[name] = scores
        # A corpus without punctuation teaches nothing about it, and the network would only guess.
        marks = np.flatnonzero(words.table["is_new_mark"][words.rows])
        ranked.settle(marks, words.table["form"][words.rows[marks]])
        return ranked

    def best_lemmas(self, run: RunStage, words: WordBatch) -> Array:
        shares = run("score", words.inputs | words.gather("vector", "keys", "priors"))["probabilities"]
        return self._spell(words.table, words.rows, *np.divmod(shares[:, :-1].argmax(axis=1), len(CASINGS)))

    def _spell(self, table: Arrays, rows: Array, finalists: Array, ways: Array) -> Array:
        lemmas = table["lemmas"][rows, finalists].tolist()
        for n in np.flatnonzero(ways).tolist():  # most are in lower case, as they are stored
            lemmas[n] = self.generator.spell(table["form"][rows[n]], lemmas[n], ways[n])
        return objects(lemmas if "".join(lemmas).isascii() else list(map(nfc, lemmas)))

    def choices_for_word(self, n_best: int) -> int:
        return BEAM

    def peel(self, word: str) -> tuple[str, str, str]:
        if word.isalpha() or self.casing.fold(word) in self.lexicon.ids:
            return "", word, ""
        return literals.peel_punctuation(word)

    def assemble(self, record: Record, words: Ranked, n_best: int) -> list[tuple[str, float]]:
        for place, word in enumerate(record.words):
            is_acronym = word.isupper() and len(word) > 1 and not record.text.isupper()
            if is_acronym and self.casing.fold(self.peel(word)[1]) not in self.lexicon.ids:
                words.settle(place, word)
        return self.expressions.search(record, words, lambda word: not self.alphabet.unknown_in(self.casing.fold(word)))

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        distinct = sorted(set(forms))
        found = dict(zip(distinct, self.generator.build(distinct).lemmas.tolist(), strict=True))
        return np.array([self.casing.fold(lemma) in found[form] for form, lemma in zip(forms, lemmas, strict=True)])


def _certainty(scores: Array, factors: Array) -> Array:
    """Gives the probability of each form's best choice, with the odds against it multiplied by its factor."""
    odds_against = np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1) - 1
    return 1 / (1 + odds_against * factors)


def _put_first(shares: Array, forced: Array, is_settled: Array) -> None:
    """Makes each settled word's forced choice its likeliest, in place.

    Where the context would choose otherwise, which is rare, the forced choice trades places with the best.
    """
    best = shares.argmax(axis=1)
    words = np.flatnonzero(is_settled & (forced != best))
    forced, best = forced[words], best[words]
    shares[words, forced], shares[words, best] = shares[words, best] + 1e-6, shares[words, forced]

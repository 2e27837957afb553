"""The ranker's tables, and how its scores become lemmas."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lemmaflow.heads.codec import Codec, CodecData, CodecOptions, PreparedForms, Ranked, RunStage, WordBatch
from lemmaflow.heads.ranker.candidates.features import FeatureSet
from lemmaflow.heads.ranker.candidates.generator import CandidateGenerator
from lemmaflow.heads.ranker.candidates.recipes import V1, Recipe
from lemmaflow.heads.ranker.expressions.search import BEAM, ExpressionSearch, ExpressionTables
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, Arrays, objects
from lemmaflow.text.casing import CASINGS, Casing
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.records import Record, nfc

BLOCKED = -1e4  # the score of what cannot be; it fits half precision
_AMBIGUITY_FACTOR = 4  # a form that training had with several lemmas needs that much better odds to be settled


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


@dataclass
class RankerData(CodecData):
    options: RankerOptions
    casing: Casing
    lexicon: Lexicon
    evidence: Evidence
    expressions: ExpressionTables
    tag_labels: list[str]  # of the side task
    recipe: Recipe = V1


class RankerCodec(Codec[RankerData]):
    name = "ranker"
    options_class = RankerOptions
    data_class = RankerData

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
        )
        self.expressions = ExpressionSearch(data.expressions)
        self.actions = self.expressions.actions

    def following(self, convention: int) -> "RankerCodec":
        other = copy.copy(self)
        other.generator = replace(self.generator, convention=convention)
        return other

    def words(self) -> Sequence[str]:
        return [*self.lexicon.strings, self.data.alphabet]

    def knows(self, word: str) -> bool:
        folded = self.casing.fold(word)
        return folded in self.lexicon.ids or folded in self.data.evidence.ids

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
            },
        )

    def columns_to_cache(self, prepared: PreparedForms, encoded: Arrays) -> Arrays:
        columns = prepared.for_decoding | encoded
        columns["lemmas"] = np.take_along_axis(columns["lemmas"], columns.pop("finalists"), axis=1)
        scores, is_mark = columns["priors"].reshape(len(columns["form"]), -1), columns["is_new_mark"]
        columns["forced"] = forced = scores.argmax(axis=1)  # its finalist and casing as one number
        lemmas = self._spell(columns, np.arange(len(forced)), *np.divmod(forced, len(CASINGS)))
        columns["settled"] = np.where(is_mark, columns["form"], lemmas)
        columns["certainty"] = _certainty(scores, columns.pop("is_ambiguous"))
        columns["is_settled"] = (columns["certainty"] >= (self.options.settles_at or np.inf)) | is_mark
        return columns

    def decode(self, run: RunStage, words: WordBatch, n_best: int) -> Ranked:
        stage = "score_in_expression" if words.in_expressions else "score"
        output = run(stage, words.inputs | words.gather("vector", "keys", "priors"))
        shares = output.pop("probabilities")[:, :-1]  # the last is that of "none of these"
        if self.options.settles_at and not words.in_expressions:
            _put_first(shares, **words.gather("forced", "is_settled"))
        best = shares.argmax(axis=1)[:, None] if n_best == 1 else np.argsort(-shares, axis=1, kind="stable")[:, :n_best]
        finalists, ways = np.divmod(best, len(CASINGS))

        ranked = Ranked.empty(len(shares), n_best)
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


def _certainty(scores: Array, is_ambiguous: Array) -> Array:
    """The probability of each form's best choice, lowered for an ambiguous form."""
    odds_against = np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1) - 1
    return 1 / (1 + odds_against * np.where(is_ambiguous, _AMBIGUITY_FACTOR, 1))


def _put_first(shares: Array, forced: Array, is_settled: Array) -> None:
    """Where the context would choose otherwise, which is rare, the forced choice trades places with the best."""
    best = shares.argmax(axis=1)
    words = np.flatnonzero(is_settled & (forced != best))
    forced, best = forced[words], best[words]
    shares[words, forced], shares[words, best] = shares[words, best] + 1e-6, shares[words, forced]

"""The ranker's tables, and how its scores become lemmas."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lemmaflow.heads.codec import CodecData, PreparedForms, RunStage, WordBatch
from lemmaflow.heads.ranked import Ranked
from lemmaflow.heads.ranker.candidates.features import FeatureSet
from lemmaflow.heads.ranker.candidates.generator import CandidateBatch, CandidateGenerator
from lemmaflow.heads.ranker.candidates.recipes import Recipe
from lemmaflow.heads.ranker.expressions.search import ExpressionSearch, ExpressionTables
from lemmaflow.heads.ranker.legacy import recipes  # noqa: F401  (stored models name them)
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.heads.ranker.lexicon.word_lists import WordLists
from lemmaflow.heads.settling import SettlingCodec, SettlingOptions, SettlingRows
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, Arrays, objects
from lemmaflow.text.casing import CASINGS, Casing
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.records import nfc

BLOCKED = -1e4  # the score of what cannot be; it fits half precision
_EXCEPTION_BONUS = 2.0  # in log odds; a corpus has too few words like `loaves` to teach the network to trust them
_CORRECTED_ODDS = 100  # how much likelier a person's correction makes its lemma, against one that is only guessed


@dataclass(frozen=True)
class RankerOptions(SettlingOptions):
    """conf/model/head/ranker.yaml explains these. The defaults are for files that were stored without them."""

    candidates: int = 14
    finalists: int = 6
    name_buckets: int = 16_384
    recipe: str | None = None
    without: Sequence[str] = ()
    jackknife: bool = True
    ambiguity_factor: int = 4
    listed_ambiguity_factor: int = 50
    joint_classes: bool = True
    homographs: bool = True
    forgetting: float = 0.2


@dataclass
class RankerData(CodecData):
    options: RankerOptions
    casing: Casing
    lexicon: Lexicon
    evidence: Evidence
    expressions: ExpressionTables
    tag_labels: list[str]  # what the network also learns to predict in training, as a side task
    recipe: Recipe
    word_lists: WordLists | None = None
    word_classes: list[str] = field(default_factory=list)  # that the network chooses together with the lemma
    corrected_lemmas: list[str] = field(default_factory=list)  # folded; those of review sheets that the lexicon lacks


@dataclass
class RankerForms(PreparedForms):
    candidates: CandidateBatch


@dataclass
class RankerRows(SettlingRows):
    finalists: Array  # [forms, finalists], folded
    keys: Array  # [forms, finalists, width]
    priors: Array  # [forms, finalists, CASINGS]
    choice: Array  # the best finalist and casing by the form alone, as one number
    is_verbatim: Array  # its own lemma: punctuation or an acronym that training never had


class RankerCodec(SettlingCodec[RankerData, RankerRows]):
    name = "ranker"
    options_class = RankerOptions
    data_class = RankerData
    options: RankerOptions
    knowledge: RankerKnowledge
    expressions: ExpressionSearch

    def __init__(self, data: RankerData) -> None:
        super().__init__(data)
        data.recipe.check()
        self.knowledge = RankerKnowledge(data.casing, data.lexicon, data.evidence, data.word_lists)
        self.features = FeatureSet(data.recipe.features, data.recipe.hashed_ids, data.options.name_buckets)
        loose_keys, limit = LooseKeys(data.same_letters), data.options.candidates
        self.generator = CandidateGenerator(
            self.knowledge, data.recipe, self.features, self.alphabet, loose_keys, limit
        )
        self.expressions = ExpressionSearch(data.expressions, data.lexicon, data.casing, self.alphabet)

    def following(self, convention: int) -> Self:
        other = copy.copy(self)
        other.generator = replace(self.generator, convention=convention)
        return other

    def describe(self) -> dict[str, str]:
        return {"recipe": self.data.recipe.name}

    def prepare(self, forms: Sequence[str]) -> RankerForms:
        candidates = self.generator.build(forms)
        return RankerForms(objects(forms), candidates.inputs(), candidates)

    def cache_rows(self, prepared: RankerForms, encoded: Arrays) -> RankerRows:
        forms, candidates = prepared.forms, prepared.candidates
        finalists = np.take_along_axis(candidates.lemmas, encoded["finalists"], axis=1)
        is_exception = np.take_along_axis(candidates.is_listed_exception, encoded["finalists"], axis=1)
        priors = encoded["priors"] + np.float32(_EXCEPTION_BONUS) * is_exception[:, :, None]
        if self.data.corrected_lemmas:
            priors = self._favouring_corrections(finalists, priors)

        scores = priors.reshape(len(forms), -1)
        choice = scores.argmax(axis=1)
        lemmas = self._spell(forms, finalists, np.arange(len(forms)), choice)
        factor = self.options.listed_ambiguity_factor if self.data.word_lists else self.options.ambiguity_factor
        certainty = _certainty(scores, np.where(candidates.is_ambiguous, factor, 1))
        is_verbatim = candidates.is_new & (np.array(list(map(literals.is_mark, forms))) | candidates.is_acronym)
        return RankerRows(
            form=forms,
            vector=encoded["vector"],
            lemma=np.where(is_verbatim, forms, lemmas),
            certainty=certainty,
            is_settled=(certainty >= (self.options.settles_at or np.inf)) | is_verbatim,
            finalists=finalists,
            keys=encoded["keys"],
            priors=priors,
            choice=choice,
            is_verbatim=is_verbatim,
        )

    def _favouring_corrections(self, finalists: Array, priors: Array) -> Array:
        """Returns the priors, raised for corrected lemmas where a form's best finalist is no known lemma.

        So the relatives of a corrected form gain, and a form that has a known lemma keeps it.
        """
        best = finalists[np.arange(len(finalists)), priors.max(axis=2).argmax(axis=1)].tolist()
        corrected = set(self.data.corrected_lemmas)
        is_corrected = np.array([[lemma in corrected for lemma in row] for row in finalists.tolist()])
        is_favoured = is_corrected & ~self.knowledge.are_headwords(best)[:, None]
        return np.where(is_favoured[:, :, None], priors + math.log(_CORRECTED_ODDS), priors)

    def decode(self, run: RunStage, words: WordBatch[RankerRows], n_best: int) -> Ranked:
        table, rows = words.table, words.rows
        output = run("score_in_expression" if words.in_expressions else "score", _scoring_inputs(words))
        shares = output.pop("probabilities")[:, :-1]  # the last is that of "none of these"
        shares[shares < np.finfo(np.float32).tiny] = 0  # a process that has trained flushes these, so all must
        if self.options.settles_at and not words.in_expressions:
            _put_first(shares, table.choice[rows], table.is_settled[rows])
        best = shares.argmax(axis=1)[:, None] if n_best == 1 else np.argsort(-shares, axis=1, kind="stable")[:, :n_best]
        finalists, casings = np.divmod(best, len(CASINGS))

        ranked = Ranked.empty(len(shares), n_best)
        ranked.probabilities[:, : best.shape[1]] = np.take_along_axis(shares, best, axis=1)
        is_possible = table.priors[rows[:, None], finalists, casings] > BLOCKED / 2
        is_possible[:, 0] = True
        items, ranks = np.nonzero(is_possible)
        ranked.lemmas[items, ranks] = self._spell(table.form, table.finalists, rows[items], best[is_possible])
        if "word_classes" in output:
            of_best = output.pop("word_classes")[np.arange(len(shares)), finalists[:, 0]]
            ranked.class_scores = dict(zip(self.data.word_classes, of_best.T, strict=True))
        for name, scores in output.items():
            if name != "actions":  # these are by word; the others are by finalist, and must follow the ranking
                padded = np.pad(finalists, [(0, 0), (0, n_best - best.shape[1])])
                scores = np.take_along_axis(scores, padded[:, :, None], axis=1)
            ranked.expression_scores[name] = scores
        verbatim = np.flatnonzero(table.is_verbatim[rows])  # the network would only guess at these
        ranked.overrule(verbatim, table.form[rows[verbatim]])
        return ranked

    def _spell(self, forms: Array, finalists: Array, rows: Array, choices: Array) -> Array:
        """Spells a lemma for each of the rows. A choice is a finalist and a casing, as one number."""
        chosen, casings = np.divmod(choices, len(CASINGS))
        lemmas = finalists[rows, chosen].tolist()
        for n in np.flatnonzero(casings).tolist():  # most are in lower case, as they are stored
            lemmas[n] = self.generator.spell(forms[rows[n]], lemmas[n], casings[n])
        return objects(lemmas if "".join(lemmas).isascii() else list(map(nfc, lemmas)))

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        distinct = sorted(set(forms))
        found = dict(zip(distinct, self.generator.build(distinct).lemmas.tolist(), strict=True))
        return np.array(
            [self.data.casing.fold(lemma) in found[form] for form, lemma in zip(forms, lemmas, strict=True)]
        )


def _scoring_inputs(words: WordBatch[RankerRows]) -> Arrays:
    columns = {"vector": words.table.vector, "keys": words.table.keys, "priors": words.table.priors}
    return words.inputs | {name: column.take(words.rows, axis=0) for name, column in columns.items()}


def _certainty(scores: Array, factors: Array) -> Array:
    """Computes the probability of each form's best choice, with the odds against it multiplied by its factor."""
    odds_against = np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1) - 1
    return 1 / (1 + odds_against * factors)


def _put_first(shares: Array, choice: Array, is_settled: Array) -> None:
    """Makes each settled word's choice by form its likeliest, in place.

    Where the context would choose otherwise, which is rare, the two swap their probabilities.
    """
    best = shares.argmax(axis=1)
    words = np.flatnonzero(is_settled & (choice != best))
    choice, best = choice[words], best[words]
    shares[words, choice], shares[words, best] = shares[words, best] + 1e-6, shares[words, choice]

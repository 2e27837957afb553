"""Edit trees as classes (Chakrabarty, Pandit & Garain 2017)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lemmaflow.heads.codec import Codec, CodecData, CodecOptions, FormRows, PreparedForms, RunStage, WordBatch
from lemmaflow.heads.ranked import Ranked, summed
from lemmaflow.text.arrays import Array, Arrays, objects
from lemmaflow.text.edit_trees import Tree, TreeIndex, apply_tree, tree_from_lists

_TREES_SUMMED = 12
_WORDS_AT_ONCE = 512


@dataclass(frozen=True)
class EditTreeOptions(CodecOptions):
    restrict: bool = True
    max_characters: int = 25


@dataclass
class EditTreeData(CodecData):
    options: EditTreeOptions
    trees: list[Tree]


@dataclass
class EditTreeForms(PreparedForms):
    applicable: Array  # a bit for each tree


@dataclass
class EditTreeRows(FormRows):
    applicable: Array


class EditTreeCodec(Codec[EditTreeData, EditTreeRows]):
    name = "edit_tree"
    options_class = EditTreeOptions
    data_class = EditTreeData

    def __init__(self, data: EditTreeData) -> None:
        super().__init__(data)
        self.trees = [tree_from_lists(tree) for tree in data.trees]
        self.index = TreeIndex(self.trees)

    def characters(self, forms: Sequence[str]) -> Arrays:
        characters, lengths = self.alphabet.encode([form[: self.options.max_characters] for form in forms])
        return {"characters": characters, "lengths": lengths}

    def decodings(self) -> dict[str, Self]:
        ways = {"restricted_": True, "unrestricted_": False}
        return {
            prefix: self if restrict == self.options.restrict else self.with_options(restrict=restrict)
            for prefix, restrict in ways.items()
        }

    def prepare(self, forms: Sequence[str]) -> EditTreeForms:
        return EditTreeForms(objects(forms), self.characters(forms), self.index.bits(forms))

    def cache_rows(self, prepared: EditTreeForms, encoded: Arrays) -> EditTreeRows:
        return EditTreeRows(prepared.forms, encoded["vector"], prepared.applicable)

    def decode(self, run: RunStage, words: WordBatch[EditTreeRows], n_best: int) -> Ranked:
        choices = []
        for start in range(0, len(words.rows), _WORDS_AT_ONCE):
            span = slice(start, start + _WORDS_AT_ONCE)
            rows = words.rows[span]
            applicable = self.index.unpack(words.table.applicable[rows])
            scores = run("score", {"context": words.inputs["context"][span], "applicable": applicable})["scores"]
            if self.options.restrict:
                scores = np.where(applicable, scores, -np.inf)
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
            shares /= shares.sum(axis=1, keepdims=True)
            for form, row in zip(words.table.form[rows], shares, strict=True):
                choices.append(self._spell(form, row, n_best))
        return Ranked.from_lists(choices, n_best)

    def _spell(self, form: str, shares: Array, n_best: int) -> list[tuple[str, float]]:
        """Ranks a form's `n_best` lemmas by the probabilities of the trees.

        The best tree decides, as in the paper. A tree that does not fit leaves the form as it is.
        """
        likely = np.flatnonzero(shares > shares.max() * 1e-7)
        likely = likely[np.argsort(-shares[likely], kind="stable")[:_TREES_SUMMED]].tolist()
        spelled = [(apply_tree(self.trees[tree], form) or form, float(shares[tree])) for tree in likely]
        totals = dict(summed(spelled))
        best = totals.pop(spelled[0][0])
        return [(spelled[0][0], best), *((lemma, min(share, best)) for lemma, share in totals.items())][:n_best]

    def reaches(self, forms: Sequence[str], lemmas: Sequence[str]) -> Array:
        distinct = list(set(forms))
        fitting = zip(*(numbers.tolist() for numbers in self.index.applicable(distinct)), strict=True)
        reached = {(distinct[row], apply_tree(self.trees[tree], distinct[row])) for row, tree in fitting}
        return np.array([pair in reached for pair in zip(forms, lemmas, strict=True)], bool)

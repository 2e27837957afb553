"""Each distinct edit tree of the training pairs is a class."""

from collections.abc import Sequence

import numpy as np

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.edit_tree.codec import EditTreeCodec, EditTreeData, EditTreeOptions
from lemmaflow.heads.targets import HeadBatch, TargetBuilder, WarmStart, distinct, extended
from lemmaflow.layers.head import IGNORED
from lemmaflow.text.edit_trees import IDENTITY, build_tree


class EditTreeTargets(TargetBuilder):
    def fit(self, options: EditTreeOptions, resources: Resources, start: WarmStart | None) -> EditTreeCodec:
        # The identity fits every form, so the restriction always leaves a class.
        old = start.codec if start else EditTreeCodec(EditTreeData(options, "", [IDENTITY]))
        by_pair = {pair: build_tree(*pair) for pair in dict.fromkeys(self.pairs())}
        trees = extended(old.trees, by_pair.values())
        alphabet = old.alphabet.grown(self.forms()).characters
        self._codec = EditTreeCodec(EditTreeData(options, alphabet, trees, same_letters=resources.same_letters))
        numbers = {tree: number for number, tree in enumerate(trees)}
        self._targets: dict[tuple[str, str | None], int] = {pair: numbers[tree] for pair, tree in by_pair.items()}
        forms = list(self.forms())
        self._applicable = dict(zip(forms, self._codec.index.bits(forms), strict=True))
        return self._codec

    def batch(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> HeadBatch:
        pairs = [pair for n in numbers for pair in zip(self.examples[n].words, self.examples[n].lemmas, strict=True)]
        forms, rows = distinct([word for word, _ in pairs])
        words = {
            "applicable": self._codec.index.unpack(np.stack([self._applicable[word] for word, _ in pairs])),
            "tree": np.array([self._targets.get(pair, IGNORED) for pair in pairs]),
        }
        return HeadBatch(forms, self._codec.characters(forms), rows, words)

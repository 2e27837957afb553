"""Each distinct edit tree of the training pairs is a class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.morphology.alphabet import Alphabet
from lemmaflow.morphology.edit_trees import IDENTITY, build_tree, tree_from_lists
from lemmaflow.nn.head import IGNORED
from lemmaflow.runtime.codecs import EditTreeCodec
from lemmaflow.training.resources import Resources
from lemmaflow.training.supervision.base import Inheritance, Lesson, Supervisor, distinct, extended


class EditTreeSupervisor(Supervisor):
    def fit(self, options: dict[str, Any], resources: Resources, before: Inheritance) -> dict[str, Any]:
        by_pair = {pair: build_tree(*pair) for pair in dict.fromkeys(self.pairs())}
        # The identity fits every form, so the restriction always leaves a class.
        trees = extended([tree_from_lists(tree) for tree in before.codec.get("trees", [IDENTITY])], by_pair.values())
        alphabet = Alphabet(before.codec.get("alphabet", "")).grown(self.forms())
        self._codec = EditTreeCodec({"options": options, "alphabet": alphabet.characters, "trees": trees})
        numbers = {tree: number for number, tree in enumerate(trees)}
        self._targets: dict[tuple[str, str | None], int] = {pair: numbers[tree] for pair, tree in by_pair.items()}
        forms = list(self.forms())
        self._applicable = dict(zip(forms, self._codec.index.bits(forms), strict=True))
        return self._codec.assets

    def lesson(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> Lesson:
        pairs = [pair for n in numbers for pair in zip(self.examples[n].words, self.examples[n].lemmas, strict=True)]
        forms, rows = distinct([word for word, _ in pairs])
        words = {
            "applicable": self._codec.index.unpack(np.stack([self._applicable[word] for word, _ in pairs])),
            "tree": np.array([self._targets.get(pair, IGNORED) for pair in pairs]),
        }
        return Lesson(forms, self._codec.characters(forms), rows, words)

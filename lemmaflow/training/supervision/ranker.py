"""The ranker's lexicon, layouts and tags, and its targets."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from lemmaflow.corpus.records import Record, plain_separator
from lemmaflow.morphology import alignment
from lemmaflow.morphology.alignment import KEEP, Layout
from lemmaflow.morphology.alphabet import Alphabet
from lemmaflow.morphology.arrays import lengths_of
from lemmaflow.morphology.casing import Casing
from lemmaflow.morphology.lexicon import LexiconBuilder
from lemmaflow.nn.head import IGNORED
from lemmaflow.runtime.codecs import RankerCodec
from lemmaflow.training.resources import Resources
from lemmaflow.training.supervision.base import Inheritance, Lesson, Supervisor, extended
from lemmaflow.training.supervision.jackknife import Jackknife, observe
from lemmaflow.training.supervision.outside_evidence import gather_evidence

_MAX_TAGS = 200
_MAX_LAYOUTS = 300


class RankerSupervisor(Supervisor):
    def align(self, record: Record) -> tuple[tuple[str | None, ...], Layout] | None:
        return alignment.align(record)

    def fit(self, options: dict[str, Any], resources: Resources, before: Inheritance) -> dict[str, Any]:
        forms, old = self.forms(), before.codec
        casing = Casing(old["dotless"]) if old else Casing.learn(forms)
        builder = LexiconBuilder(casing)
        observations = observe(self.examples)
        for *observation, count in before.kept.get("observations", []):
            observations[tuple(observation)] += count
        self.kept = {"observations": [(*observation, count) for observation, count in observations.items()]}
        lexicon = builder.build(observations)

        common = [
            layout for layout, _ in Counter(e.layout for e in self.examples if e.layout).most_common(_MAX_LAYOUTS)
        ]
        layouts = extended([tuple(map(tuple, layout)) for layout in old.get("layouts", [])], common)
        changing = [layout for layout in layouts if set(layout) != {KEEP}]
        layouts = extended([(KEEP,) * len(layout) for layout in changing], changing)
        actions = [tuple(action) for action in old.get("actions", [KEEP])]
        expressions = [example.record for example in self.examples if example.record.kind == "expression"]
        tag_sets = Counter(tags for example in self.examples for tags in _gold_tags(example.record))
        tag_counts = Counter(tag for tags in tag_sets.elements() for tag in tags.split())
        self._codec = RankerCodec(
            {
                "options": options,
                "alphabet": Alphabet(old.get("alphabet", "")).grown(map(casing.fold, forms)).characters,
                "dotless": casing.dotless,
                "lexicon": lexicon.assets,
                "evidence": gather_evidence(resources, casing, lexicon, old.get("evidence")).assets,
                "actions": extended(actions, (action for layout in layouts for action in layout)),
                "layouts": layouts,
                "expressions": list({**dict(old.get("expressions", [])), **_commonest_lemmas(expressions)}.items()),
                "attested": extended(
                    old.get("attested", []), (str(r.lemma).lower() for r in expressions if r.attested)
                ),
                "tags": extended(old.get("tags", []), (tag for tag, _ in tag_counts.most_common(_MAX_TAGS))),
            }
        )
        tags = self._codec.assets["tags"]
        self._tag_rows = {names: row for row, names in enumerate(tag_sets)}
        self._tag_table = np.array([np.isin(tags, names.split()) for names in tag_sets], bool)
        self._jackknife = Jackknife(self.examples, observations, builder, self._codec, self.seed)
        return self._codec.assets

    def lesson(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> Lesson:
        examples = [self.examples[number] for number in numbers]
        lesson = self._jackknife.view(epoch).lesson(numbers, lengths_of([example.words for example in examples]))
        known: dict[Any, int] = self._codec.actions
        actions = [known.get(action, IGNORED) for e in examples for action in e.layout or [None] * len(e.words)]
        tags = [self._tag_rows[names] for example in examples for names in _gold_tags(example.record)]
        position = [0 if e.record.is_sentence else place for e in examples for place in range(len(e.words))]
        lesson.words |= {"action": np.array(actions), "tags": self._tag_table[tags], "position": np.array(position)}
        return lesson


def _commonest_lemmas(expressions: Sequence[Record]) -> dict[str, str]:
    pairs = Counter((plain_separator(record.text), plain_separator(str(record.lemma))) for record in expressions)
    return dict(pair for pair, _ in reversed(pairs.most_common()))


def _gold_tags(record: Record) -> Sequence[str]:
    return record.gold_tags or [f"whole:{record.pos}" if record.pos else ""] * len(record.words)

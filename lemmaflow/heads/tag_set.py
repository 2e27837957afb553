"""The parts of speech and features that a model can give. A tag is always a pair of them that the corpus had."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.word_classes import class_named
from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, Arrays, lengths_of, objects
from lemmaflow.text.records import Record
from lemmaflow.text.words import CONTENT_CLASSES, Tags, labels_of

_MOST_TAGS = 2000
# Added to a tag's log probability if training had it for this form, if it had its part of speech for this lemma, and
# if a dictionary has that. The network is kept from learning rare words by heart, so these know what it does not.
_FORM_BONUS, _LEMMA_BONUS, _LISTED_BONUS = 1.5, 1.0, 2.0
_SURE = -math.log1p(math.exp(-_FORM_BONUS - _LEMMA_BONUS - _LISTED_BONUS))  # no bonuses can overturn such a tag
_LEAST_AGREEMENT, _LEAST_SCORE = -20.0, -80.0


@dataclass
class TagSet:
    tags: list[tuple[str, str]]  # UPOS and FEATS, in the order of the tagger's output
    labels: list[str]  # each part of speech and each single feature, which the tags share weights through
    of_forms: str  # a line for each lower-cased form, with the numbers of its tags; this loads faster than a mapping
    of_lemmas: str

    @classmethod
    def learn(cls, records: Sequence[Record], older: "TagSet | None") -> "TagSet | None":
        """Learns the tags of a corpus. If it has none, the result is `older`, which may be None.

        New tags go last, so that fine-tuning keeps the older ones' weights.
        """
        tagged = [record for record in records if record.is_sentence and record.gold_tags]
        words = Counter(word for r in tagged for word in zip(r.words, r.lemmas, r.gold_tags, strict=True))
        counts: Counter[tuple[str, str]] = Counter()
        for (_, _, tags), count in words.items():
            counts[tags.upos, tags.feats] += count * bool(tags.upos or tags.feats)
        found = [tag for tag, count in counts.most_common(_MOST_TAGS) if count]
        if not found:
            return older
        older = older or cls([], [], "", "")
        known = list(dict.fromkeys([*((upos, feats) for upos, feats in older.tags), *found]))
        labels = [label for upos, feats in known for label in labels_of(Tags(upos, "", feats))]
        numbers = {tag: number for number, tag in enumerate(known)}
        of_forms, of_lemmas = _parsed(older.of_forms), _parsed(older.of_lemmas)
        for form, lemma, tags in words:
            if (number := numbers.get((tags.upos, tags.feats))) is not None:
                of_forms[form.lower()].append(number)
                of_lemmas[lemma or ""].append(number)
        return cls(known, list(dict.fromkeys([*older.labels, *labels])), _as_lines(of_forms), _as_lines(of_lemmas))

    def label_matrix(self) -> Array:
        """Gives a matrix [tags, labels], with 1 where the tag has the label."""
        columns = {label: column for column, label in enumerate(self.labels)}
        matrix = np.zeros((len(self.tags), len(self.labels)), np.float32)
        for row, tags in enumerate(self._objects):
            matrix[row, [columns[label] for label in labels_of(tags)]] = 1
        return matrix

    def numbers(self, records: Iterable[Record], missing: int) -> list[int]:
        """Numbers each word's gold tag. A word that has none of this set gets `missing`."""
        found: list[int] = []
        for record in records:
            numbers = [self._numbers.get((tag.upos, tag.feats), missing) for tag in record.gold_tags]
            found += numbers if numbers and record.is_sentence else [missing] * len(record.words)
        return found

    def classes_of(self, form: str, lemma: str) -> list[str]:
        """Lists the parts of speech that training had for both the form and the lemma, or else for the lemma."""
        of_lemma = self._of_lemmas.get(lemma, [])
        of_both = [number for number in of_lemma if number in self._of_forms.get(form.lower(), ())]
        return [self.tags[number][0] for number in of_both or of_lemma]

    def agreement(self, class_scores: Arrays) -> Array:
        """Computes what to add to each word's score for each tag, from `Ranked.class_scores`."""
        columns = {name: column for column, name in enumerate(class_scores)}
        of_tags = [columns.get(upos, len(columns)) for upos, _ in self.tags]
        scores = np.stack(list(class_scores.values()), axis=1)
        return np.pad(scores, [(0, 0), (0, 1)]).clip(_LEAST_AGREEMENT)[:, of_tags]

    def decode(self, scores: Array, forms: Array, lemmas: Array, knowledge: Knowledge) -> Array:
        """Picks each word's tag by its log probabilities. Only the doubtful ones need a look at the tables."""
        best = scores.argmax(axis=1)
        is_odd = self._is_content[best] & ~np.fromiter(map(str.isalpha, forms), bool, len(forms))
        doubtful = np.flatnonzero((scores[np.arange(len(best)), best] < _SURE) | is_odd)
        best[doubtful] = self._weigh(scores[doubtful], forms[doubtful].tolist(), lemmas[doubtful].tolist(), knowledge)
        return self._objects[best]

    def _weigh(self, scores: Array, forms: list[str], lemmas: list[str], knowledge: Knowledge) -> Array:
        """Adds the bonuses, picks the likeliest part of speech over all of its tags, and then the best tag with it."""
        scores[_cells([self._of_forms.get(form.lower(), ()) for form in forms])] += _FORM_BONUS
        shares = np.exp(scores.clip(_LEAST_SCORE))
        by_class = shares @ self._in_class
        words, tags = _cells([self._of_lemmas.get(lemma, ()) for lemma in lemmas])
        by_class[words, self._classes[tags]] *= math.exp(_LEMMA_BONUS)
        listed = knowledge.listed_classes(lemmas) * np.array(list(map(str.islower, lemmas)), bool)
        by_class[listed[:, None] & self._class_bits > 0] *= math.exp(_LISTED_BONUS)
        for word, form in enumerate(forms):
            if not form.isalpha() and self._is_no_content_word(form):
                by_class[word, self._classes[self._is_content]] = 0
        return (shares * (self._classes == by_class.argmax(axis=1)[:, None])).argmax(axis=1)

    def _is_no_content_word(self, form: str) -> bool:
        """Says whether the form cannot be a content word, as an address, a handle, an emoji or a new mark cannot.

        A mark that training had keeps its tags, since some treebanks take % for a noun.
        """
        return literals.is_no_word(form) or (literals.is_mark(form) and form not in self._of_forms)

    @cached_property
    def _objects(self) -> Array:
        return objects([Tags(upos, "", feats) for upos, feats in self.tags])

    @cached_property
    def _is_content(self) -> Array:
        """Says of each tag whether it is a content word's. In a corpus that has no others, none counts as one."""
        is_content = np.array([upos in CONTENT_CLASSES for upos, _ in self.tags])
        return is_content & ~is_content.all()

    @cached_property
    def _numbers(self) -> dict[tuple[str, str], int]:
        return {(upos, feats): number for number, (upos, feats) in enumerate(self.tags)}

    @cached_property
    def _classes(self) -> Array:
        """Numbers each tag's part of speech."""
        return np.unique([labels_of(tags)[:1] or ("",) for tags in self._objects], return_inverse=True)[1].ravel()

    @cached_property
    def _in_class(self) -> Array:
        return np.eye(self._classes.max() + 1, dtype=np.float32)[self._classes]

    @cached_property
    def _class_bits(self) -> Array:
        return np.array([class_named(self.tags[tag][0]) for tag in self._in_class.argmax(axis=0)])

    @cached_property
    def _of_forms(self) -> dict[str, list[int]]:
        return _parsed(self.of_forms)

    @cached_property
    def _of_lemmas(self) -> dict[str, list[int]]:
        return _parsed(self.of_lemmas)


def _cells(columns: Sequence[Sequence[int]]) -> tuple[Array, Array]:
    """Builds the index of a table's cells, from the columns of each row."""
    return np.repeat(np.arange(len(columns)), lengths_of(columns)), np.fromiter(itertools.chain(*columns), np.int64)


def _as_lines(table: dict[str, list[int]]) -> str:
    lines = (f"{word}\t{' '.join(map(str, sorted(set(numbers))))}" for word, numbers in table.items())
    return "\n".join(line for line in lines if "\n" not in line)


def _parsed(lines: str) -> dict[str, list[int]]:
    rows = (line.rpartition("\t") for line in lines.split("\n") if line)
    return defaultdict(list, {word: list(map(int, numbers.split())) for word, _, numbers in rows})

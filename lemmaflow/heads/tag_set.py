"""The parts of speech and features that a model can give. A tag is always a pair of them that the corpus had."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lemmaflow.text import literals
from lemmaflow.text.arrays import Array, Arrays
from lemmaflow.text.records import Record
from lemmaflow.text.words import Tags, labels_of

CONTENT_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
_MOST_TAGS = 2000
# Added to a tag's log probability if training had it for this form, and if it had its part of speech for this lemma.
# The network is kept from learning rare words by heart, so these tables know what it does not.
_FORM_BONUS, _LEMMA_BONUS = 1.5, 1.0
_LEAST_AGREEMENT = -20.0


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
        """Gives the number of each word's gold tag, or `missing` for a word that has none of this set."""
        found: list[int] = []
        for record in records:
            tags = record.gold_tags if record.is_sentence else ()
            found += [self._numbers.get((tag.upos, tag.feats), missing) for tag in tags] or [missing] * len(
                record.words
            )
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

    def decode(self, log_probabilities: Array, forms: Array, lemmas: Array) -> list[Tags]:
        """Picks each word's tag: first the likeliest part of speech over all its tags, then the best tag with it."""
        lemma_classes = np.zeros((len(forms), self._classes.max() + 1), np.float32)
        scores = log_probabilities.copy()
        for word, (form, lemma) in enumerate(zip(forms, lemmas, strict=True)):
            scores[word, self._of_forms.get(form.lower(), [])] += _FORM_BONUS
            lemma_classes[word, self._classes[self._of_lemmas.get(lemma, [])]] = _LEMMA_BONUS
            if not form.isalpha() and self._is_no_content_word(form):
                lemma_classes[word, self._classes[self._is_content]] = -np.inf
        shares = np.exp(scores.astype(float) + lemma_classes[:, self._classes])
        by_class = np.stack([shares[:, self._classes == n].sum(axis=1) for n in range(lemma_classes.shape[1])], axis=1)
        best = (shares * (self._classes == by_class.argmax(axis=1)[:, None])).argmax(axis=1)
        return [self._objects[number] for number in best.tolist()]

    def _is_no_content_word(self, form: str) -> bool:
        """Says whether the form cannot be a content word, as an address, a handle, an emoji or a new mark cannot.

        A mark that training had keeps its tags, since some treebanks take % for a noun.
        """
        return literals.is_no_word(form) or (literals.is_mark(form) and form not in self._of_forms)

    @cached_property
    def _objects(self) -> list[Tags]:
        return [Tags(upos, "", feats) for upos, feats in self.tags]

    @cached_property
    def _is_content(self) -> Array:
        """Says of each tag whether it is a content word's.

        A handle or an emoji gets none of those, unless the corpus has no others.
        """
        is_content = np.array([upos in CONTENT_CLASSES for upos, _ in self.tags])
        return is_content & ~is_content.all()

    @cached_property
    def _numbers(self) -> dict[tuple[str, str], int]:
        return {(upos, feats): number for number, (upos, feats) in enumerate(self.tags)}

    @cached_property
    def _classes(self) -> Array:
        """Gives each tag's part of speech, as a number."""
        return np.unique([labels_of(tags)[:1] or ("",) for tags in self._objects], return_inverse=True)[1].ravel()

    @cached_property
    def _of_forms(self) -> dict[str, list[int]]:
        return _parsed(self.of_forms)

    @cached_property
    def _of_lemmas(self) -> dict[str, list[int]]:
        return _parsed(self.of_lemmas)


def _as_lines(table: dict[str, list[int]]) -> str:
    lines = (f"{word}\t{' '.join(map(str, sorted(set(numbers))))}" for word, numbers in table.items())
    return "\n".join(line for line in lines if "\n" not in line)


def _parsed(lines: str) -> dict[str, list[int]]:
    rows = (line.rpartition("\t") for line in lines.split("\n") if line)
    return defaultdict(list, {word: list(map(int, numbers.split())) for word, _, numbers in rows})

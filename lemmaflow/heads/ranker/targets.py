"""Learning the ranker's lexicon, layouts and tags from a corpus, and its targets."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lemmaflow.corpus.derivation.pairs import lemmas_as_forms
from lemmaflow.corpus.resources import Resources
from lemmaflow.errors import LemmaflowError
from lemmaflow.heads.ranker.candidates import recipes
from lemmaflow.heads.ranker.candidates.recipes import Recipe
from lemmaflow.heads.ranker.codec import RankerCodec, RankerData, RankerOptions
from lemmaflow.heads.ranker.expressions import layouts
from lemmaflow.heads.ranker.expressions.layouts import KEEP
from lemmaflow.heads.ranker.expressions.search import ExpressionTables
from lemmaflow.heads.ranker.learning.audit import audited
from lemmaflow.heads.ranker.learning.jackknife import Jackknife, observe
from lemmaflow.heads.ranker.learning.outside_evidence import gather_evidence, gather_word_lists, lemmas_are_words
from lemmaflow.heads.ranker.lexicon.builder import LexiconBuilder, Observation
from lemmaflow.heads.ranker.lexicon.tables import Lexicon
from lemmaflow.heads.targets import Example, HeadBatch, TargetBuilder, Team, WarmStart, extended
from lemmaflow.layers.head import IGNORED
from lemmaflow.stored import Json
from lemmaflow.text.alphabet import Alphabet
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Record, plain_separator
from lemmaflow.text.words import labels_of

_MAX_TAG_LABELS = 200
_MAX_WORD_CLASSES = 24
_MAX_LAYOUTS = 300


class RankerTargets(TargetBuilder):
    def align(self, record: Record) -> Example | None:
        aligned = layouts.align(record)
        return Example(record, record.words, *aligned) if aligned else None

    @classmethod
    def further_records(cls, records: Sequence[Record]) -> list[Record]:
        return lemmas_as_forms(records)

    @classmethod
    def options_for_run(cls, options: RankerOptions, config: Json, resumed: RankerCodec | None) -> RankerOptions:
        """Gives the options with the recipe of the resumed run, or else that of the config.

        The recipe is the one option that fine-tuning takes from the config, and not from the checkpoint.
        """
        return replace(options, recipe=resumed.data.recipe.name if resumed else config.get("recipe"))

    def fit(self, options: RankerOptions, resources: Resources, start: WarmStart | None) -> RankerCodec:
        old: RankerData | None = start.codec.data if start else None
        forms = self.forms() | {word for example in self.unsampled for word in example.words}
        casing = old.casing if old else Casing.learn(forms)
        self._number_conventions(resources.conventions)
        word_lists = gather_word_lists(resources, casing, old.word_lists if old else None)
        if word_lists and resources.audits_lemmas:
            self.examples = audited(self.examples, casing, word_lists)
            self.unsampled = audited(self.unsampled, casing, word_lists)
        # Review sheets hold only errors. Counted on their own, they would skew the lexicon and spoil right lemmas.
        only_corrects = old is not None and all(example.record.corrected for example in self.examples)
        observations = _counted([] if only_corrects else [*self.examples, *self.unsampled], start)
        self.pair_counts = [(*word, count) for word, count in observations.items()]

        builder = LexiconBuilder(casing, len(resources.conventions))
        recipe = _chosen_recipe(options, old, bool(word_lists), bool(resources.conventions))
        if not (old and recipe.name == old.recipe.name) and not builder.stacks_suffixes(observations):
            recipe = recipe.without(recipes.FOR_STACKED_SUFFIXES)
        if word_lists and not (old and old.recipe.filters) and not lemmas_are_words(observations, casing, word_lists):
            recipe = recipe.without(["only_real_words"])
        builder.counts_boundaries = "suffix_boundary" in recipe.features
        lexicon = old.lexicon if old and only_corrects else builder.build(observations)
        evidence = gather_evidence(resources, casing, lexicon)
        joint_classes = bool(word_lists) and options.joint_classes

        self._codec = RankerCodec(
            RankerData(
                options=options,
                alphabet=Alphabet(old.alphabet if old else "").grown(map(casing.fold, forms)).characters,
                casing=casing,
                lexicon=lexicon,
                evidence=old.evidence.updated(evidence) if old else evidence,
                expressions=self._expression_tables(old.expressions if old else ExpressionTables()),
                tag_labels=self._fit_tags(old.tag_labels if old else []),
                recipe=recipe,
                word_lists=word_lists,
                word_classes=self._fit_word_classes(old.word_classes if old else [], joint_classes),
                same_letters=resources.same_letters,
                corrected_lemmas=self._corrected_lemmas(old.corrected_lemmas if old else [], casing, lexicon),
            )
        )
        self.jackknife = Jackknife(self.examples, observations, builder, self._codec, self.seed)
        self._word_targets = self._targets_by_word()
        return self._codec

    def _number_conventions(self, names: Sequence[str]) -> None:
        if numbers := {name: number for number, name in enumerate(names)}:
            for examples in (self.examples, self.unsampled):
                examples[:] = (replace(one, convention=numbers.get(one.record.convention, 0)) for one in examples)

    def _corrected_lemmas(self, old: list[str], casing: Casing, lexicon: Lexicon) -> list[str]:
        """Returns the lemmas of this and earlier review sheets that the lexicon lacks."""
        corrections = (example for example in self.examples if example.record.corrected)
        found = (casing.fold(lemma) for example in corrections for lemma in example.lemmas if lemma)
        return [lemma for lemma in extended(old, found) if not lexicon.is_lemma[lexicon.ids.get(lemma, 0)]]

    def _expression_tables(self, old: ExpressionTables) -> ExpressionTables:
        counts = Counter(example.layout for example in self.examples if example.layout)
        old_layouts = [tuple(map(tuple, layout)) for layout in old.layouts]
        known = extended(old_layouts, (layout for layout, _ in counts.most_common(_MAX_LAYOUTS)))
        changing = [layout for layout in known if set(layout) != {KEEP}]
        known = extended([(KEEP,) * len(layout) for layout in changing], changing)

        expressions = [example.record for example in self.examples if example.record.kind == "expression"]
        expressions = [record for record in expressions if not record.derived]
        pairs = Counter((plain_separator(record.text), plain_separator(str(record.lemma))) for record in expressions)
        commonest_lemmas = dict(pair for pair, _ in reversed(pairs.most_common()))
        return ExpressionTables(
            actions=extended(list(map(tuple, old.actions)), (action for layout in known for action in layout)),
            layouts=known,
            remembered=list((dict(old.remembered) | commonest_lemmas).items()),
            attested=extended(old.attested, (str(record.lemma).lower() for record in expressions if record.attested)),
            has_derived=old.has_derived or any(example.record.derived for example in self.examples),
        )

    def _fit_tags(self, old_labels: list[str]) -> list[str]:
        """Gives the labels of the side task, and notes in a table which ones each distinct tag has."""
        tag_counts = Counter(labels for example in self.examples for labels in _tag_labels(example.record))
        label_counts = Counter(label for labels in tag_counts.elements() for label in labels)
        known = extended(old_labels, (label for label, _ in label_counts.most_common(_MAX_TAG_LABELS)))
        self._tag_rows = {labels: row for row, labels in enumerate(tag_counts)}
        self._tag_table = np.array([[label in labels for label in known] for labels in tag_counts], bool)
        return known

    def _fit_word_classes(self, old_classes: list[str], wanted: bool) -> list[str]:
        """Gives the classes that are chosen together with a lemma, and notes which one each distinct tag has."""
        sentences = (example.record for example in self.examples if example.record.is_sentence and wanted)
        counts = Counter(labels[0] for record in sentences for labels in _tag_labels(record) if labels)
        known = extended(old_classes, (name for name, _ in counts.most_common(_MAX_WORD_CLASSES)))
        numbers: dict[tuple[str, ...], int] = {(name,): number for number, name in enumerate(known)}
        self._class_of_tag = np.array([numbers.get(labels[:1], IGNORED) for labels in self._tag_rows])
        return known

    def prepare(self, epochs: range, team: Team) -> None:
        self.jackknife.describe(epochs, team)

    def release(self) -> None:
        self.jackknife.forget()

    def batch(self, numbers: Sequence[int], epoch: int, rng: np.random.Generator) -> HeadBatch:
        batch = self.jackknife.corpus(epoch).batch(numbers, self._word_targets)
        tags = batch.words["tags"]
        batch.words |= {"tags": self._tag_table[tags], "word_class": self._class_of_tag[tags]}
        return batch

    def _targets_by_word(self) -> Arrays:
        """Gives the targets that are the same in every epoch, for all words. `tags` are rows of the table of tags."""
        known_actions: dict[Any, int] = self._codec.expressions.actions
        columns: dict[str, list[int]] = defaultdict(list)
        for example in self.examples:
            size, is_sentence = len(example.words), example.record.is_sentence
            columns["labelled"] += map(bool, example.lemmas)
            columns["action"] += [known_actions.get(action, IGNORED) for action in example.layout] or [IGNORED] * size
            columns["tags"] += [self._tag_rows[labels] for labels in _tag_labels(example.record)]
            columns["position"] += [0] * size if is_sentence else range(size)
            columns["in_expression"] += [not is_sentence] * size
        return {name: np.array(values) for name, values in columns.items()}


def _chosen_recipe(options: RankerOptions, old: RankerData | None, has_lists: bool, has_conventions: bool) -> Recipe:
    """Chooses the recipe that the options name, or else the checkpoint's or the newest, and fits it to the data."""
    if old and options.recipe in (None, old.recipe.name):
        recipe = old.recipe.with_word_lists() if has_lists and not old.word_lists else old.recipe
    else:
        recipe = recipes.recipe_named(options.recipe or recipes.NEWEST.name)
        recipe = _ablated(recipe.with_word_lists() if has_lists else recipe, options.without)
    return recipe.plus(recipes.FOR_CONVENTIONS) if has_conventions else recipe


def _ablated(recipe: Recipe, without: Sequence[str]) -> Recipe:
    names = [without] if isinstance(without, str) else without
    if unknown := set(names) - set(recipe.names):
        raise LemmaflowError(f"model.head.without names {min(unknown)!r}. Choose from: {', '.join(recipe.names)}.")
    return recipe.without(names)


def _counted(examples: Sequence[Example], start: WarmStart | None) -> Counter[Observation]:
    """Counts the examples' words, with those of the checkpoint that fine-tuning starts from.

    An example with no new pair may be one that the checkpoint has learnt. Counted twice, it would stay in the lexicon
    that the jackknife holds it out of. Every word would look known, and the network would unlearn unseen ones.
    """
    if start is None:
        return observe(examples)
    old = Counter({Observation(*word): count for *word, count in start.pair_counts})
    known: list[Example] = []
    new: list[Example] = []
    for example in examples:
        (known if observe([example]).keys() <= old.keys() else new).append(example)
    return (old | observe(known)) + observe(new)


def _tag_labels(record: Record) -> list[tuple[str, ...]]:
    """Gives each word's tag labels. In an expression without word tags, each word gets the expression's own."""
    if record.gold_tags:
        return [labels_of(tags) for tags in record.gold_tags]
    return [tuple(f"whole:{record.pos}".split()) if record.pos else ()] * len(record.words)

"""Discovering the terms of a collection: its candidates are scored, and the best get their base forms."""

import itertools
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lemmaflow.errors import LemmaflowError
from lemmaflow.terms.base_forms.choosing import base_forms
from lemmaflow.terms.candidates import Candidates
from lemmaflow.terms.collection import Collection, CollectionBuilder, tag_batch
from lemmaflow.terms.entries import Entries
from lemmaflow.terms.keys import folded
from lemmaflow.terms.scoring.features import Features
from lemmaflow.terms.scoring.known_terms import evidence
from lemmaflow.terms.scoring.scorer import Scorer, probability, weighted_sum
from lemmaflow.terms.spellings import spellings
from lemmaflow.terms.term import Entry, Place, Term, TermModel
from lemmaflow.text.arrays import Array
from lemmaflow.text.words import CutSentence

log = logging.getLogger(__name__)

_SENTENCES_IN_BATCH = 2000
_UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
_REMEDY = "Use a model from `lemmaflow get`, or train model=ranker on a treebank that has the column UPOS."


@dataclass(frozen=True)
class TermOptions:
    top: int | None = None  # how many terms to give; by default the scores decide
    all_candidates: bool = False
    known: Sequence[str] = ()  # the user's own terms
    min_count: int = 0

    def __post_init__(self) -> None:
        if self.top is not None and (self.top < 1 or self.all_candidates):
            raise ValueError("top must be at least 1, and cannot be given along with all_candidates")


def require_tags(model: TermModel) -> None:
    if not model.has_tags:
        raise LemmaflowError(f"This model has learnt no tags, so it cannot discover terms. {_REMEDY}")


def terms_of_texts(
    model: TermModel, texts: Iterable[str], options: TermOptions, reference: Iterable[str] | None
) -> list[Term]:
    """Discovers the terms of raw texts, each of which is a document."""
    require_tags(model)
    general = None
    if reference is not None:
        general = Counter(word for text in reference for cut in model.segment(text) for word in cut.words)
    return [entry.term for entry in discover(model, collect_texts(model, texts), options, general)]


def collect_texts(model: TermModel, texts: Iterable[str]) -> Collection:
    builder = CollectionBuilder()
    sentences = ((cut, Place(text=number)) for number, text in enumerate(texts) for cut in model.segment(text))
    while some := list(itertools.islice(sentences, _SENTENCES_IN_BATCH)):
        builder.add(tag_batch(model, [cut for cut, _ in some], [place for _, place in some]))
    return Collection(builder)


def discover(
    model: TermModel, collection: Collection, options: TermOptions, reference: Counter[str] | None = None
) -> list[Entry]:
    """Finds the entries of a termbase, the best first. `reference` counts the words of the general language."""
    if reference is not None and not reference:
        raise LemmaflowError("The reference corpus has no words. Give general texts in the documents' language.")
    classes = {word.tags.upos for word in collection.vocabulary}
    if classes and classes.isdisjoint(_UNIVERSAL_TAGS):
        cause = "This model's tags are not those of Universal Dependencies, so it cannot discover terms."
        raise LemmaflowError(f"{cause} {_REMEDY}")
    if not len(collection) or not len(candidates := Candidates(collection)):
        return []
    scorer = Scorer.fitted()
    scores = scorer.score(Features(candidates, model, reference))
    known_terms = [term for entry in options.known for term in spellings(entry)]
    is_known = known_candidates(model, candidates, known_terms)
    log_odds = scores.log_odds
    if is_known.any():
        log_odds = weighted_sum(evidence(candidates, scores, is_known), scorer.with_known_terms)
    elif options.known:
        log.warning("None of the known terms is in these documents, so the scores are not refitted.")
    entries = Entries(candidates, log_odds, (probability(log_odds) >= scorer.threshold) | is_known, is_known)
    chosen = entries.chosen(options.top, options.all_candidates, options.min_count)
    forms = base_forms([entries.usages(candidate) for candidate in chosen], model)
    variants: dict[str, list[int]] = defaultdict(list)  # a slip in a lemma gives one term several keys
    base_form_of: dict[str, str] = {}
    for candidate, form in zip(chosen, forms, strict=True):
        key = form if form.isupper() else folded(form)
        variants[key].append(candidate)
        base_form_of.setdefault(key, form)
    known = set(map(folded, known_terms))
    listed = (entries.entry(form, variants[key], folded(form) in known) for key, form in base_form_of.items())
    return list(itertools.islice((entry for entry in listed if entry.term.count >= options.min_count), options.top))


def known_candidates(model: TermModel, candidates: Candidates, known: Sequence[str]) -> Array:
    """Says for each candidate whether it is one of the known terms, in any form."""
    is_known = np.zeros(len(candidates), bool)
    cuts = [CutSentence.joined(term, 0, parts) for term in known if (parts := model.segment(term))]
    glossary = Collection(CollectionBuilder([tag_batch(model, cuts, [Place()] * len(cuts))]))
    for start, stop in itertools.pairwise(glossary.sentence_edges.tolist()):
        words = glossary.span(start, stop)
        candidate = candidates.like(words)
        if candidate is None:  # without a sentence around it, a noun may have got the features of a verb
            candidate = candidates.like([word._replace(tags=word.tags._replace(feats="")) for word in words])
        if candidate is not None:
            is_known[candidate] = True
    return is_known

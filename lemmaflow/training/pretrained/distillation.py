"""A slow, accurate teacher labels raw text, and a quick model learns from those labels as from its own corpus."""

import hashlib
import json
import logging
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from lemmaflow.corpus.datasets import Splits, without_scored_sentences
from lemmaflow.corpus.resources import Resources
from lemmaflow.errors import LemmaflowError
from lemmaflow.files import cache_folder
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.limits import WINDOW_WORDS
from lemmaflow.text.records import Record, cut_long_sentences, nfc
from lemmaflow.text.words import Tags, tags_of
from lemmaflow.training.pretrained.cache import cached_file

log = logging.getLogger(__name__)

_MOST_WORDS = 500_000
_SURE_ENOUGH = 0.5  # a word with a less likely lemma stays unlabelled
_SENTENCES_AT_ONCE = 200

Sentences = Sequence[tuple[str, ...]]
Label = tuple[str | None, str, str]  # a word's lemma, UPOS and FEATS


def taught_sentences(teacher: Path, resources: Resources, splits: Splits) -> list[Record]:
    """Labels the raw text with the teacher's lemmas and tags.

    The sentences that the run learns or is scored on are left out.
    """
    own = {record.words for record in splits.train}
    raw = [record for record in _first_sentences(resources) if record.words not in own]
    raw = without_scored_sentences(raw, [*splits.dev, *splits.tests], "data.raw_text")
    sentences = [record.words for record in raw]
    if not sentences:
        raise LemmaflowError("data.raw_text has no sentence that the corpus lacks. Give the teacher other text.")
    with_xpos = _tags_by_prediction(splits.train)
    taught = []
    for words, labels in zip(sentences, _cached_labels(teacher, sentences), strict=True):
        lemmas = tuple(lemma and sys.intern(lemma) for lemma, _, _ in labels)
        tags = tuple(with_xpos.get((upos, feats), Tags()) for _, upos, feats in labels) if with_xpos else ()
        taught.append(Record(words, lemmas=lemmas, gold_tags=tags))
    return taught


def _first_sentences(resources: Resources) -> Iterator[Record]:
    records = (Record(tuple(map(nfc, words))) for words in resources.raw_sentences() if words)
    words = 0
    for record in cut_long_sentences(records, WINDOW_WORDS):
        if (words := words + len(record.words)) > _MOST_WORDS:
            log.warning("The teacher labels only the first %s words of data.raw_text.", f"{_MOST_WORDS:,}")
            return
        yield record


def _tags_by_prediction(train: Sequence[Record]) -> dict[tuple[str, str], Tags]:
    """Finds the corpus's commonest whole tags for each pair of UPOS and FEATS.

    A teacher gives no XPOS, which the network's tagger also learns.
    """
    counts = Counter(tags for record in train if record.is_sentence for tags in record.gold_tags)
    return {(tags.upos, tags.feats): tags for tags, _ in reversed(counts.most_common()) if tags.upos or tags.feats}


def _cached_labels(teacher: Path, sentences: Sentences) -> list[list[Label]]:
    """Has the teacher label each sentence, and caches the labels.

    Labelling is slow, so other seeds, the processes of DDP and a resumed run all take it from the cache.
    """
    with teacher.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(json.dumps(sentences).encode())
    path = cache_folder("teachers") / f"{digest.hexdigest()[:32]}.json"
    return json.loads(cached_file(path, lambda: json.dumps(list(_labels(teacher, sentences))).encode()).read_bytes())


def _labels(teacher: Path, sentences: Sentences) -> Iterator[list[Label]]:
    lemmatizer = Lemmatizer.load(teacher, threads=torch.get_num_threads())
    if not lemmatizer.knows_sentences:
        raise LemmaflowError(f"{teacher} has learnt only expressions. data.teacher needs a model of running text.")
    log.info("The teacher labels %s words. This is done once.", f"{sum(map(len, sentences)):,}")
    for start in tqdm(range(0, len(sentences), _SENTENCES_AT_ONCE), "Labelling", leave=False, disable=None):
        for words in lemmatizer.analyze(sentences[start : start + _SENTENCES_AT_ONCE]):
            tags = [tags_of(word.upos or "_", "_", word.feats or "_") for word in words]
            lemmas = [word.lemma if word.confidence > _SURE_ENOUGH else None for word in words]
            yield [(lemma, tag.upos, tag.feats) for lemma, tag in zip(lemmas, tags, strict=True)]

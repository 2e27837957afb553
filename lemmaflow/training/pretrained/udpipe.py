"""What the 2019 paper uses UDPipe for: predicted word tags, and a baseline trained on expressions with IOB tags."""

import hashlib
import logging
import os
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lemmaflow.errors import LemmaflowError, import_extra
from lemmaflow.files import cache_folder, require_file
from lemmaflow.text.records import Record, join_words, word_by_word
from lemmaflow.training.pretrained.cache import cached_file

log = logging.getLogger(__name__)

# UDPipe trains slowly, so the baseline gets a sample and few passes.
_BASELINE_EXPRESSIONS = 20_000
_BASELINE_OPTIONS = "iterations=3;use_xpostag=0;use_feats=0"


class Tagger:
    def __init__(self, path: Path, with_features: bool = False) -> None:
        self._udpipe, self._with_features = import_extra("ufal.udpipe", "udpipe"), with_features
        self._model = self._udpipe.Model.load(str(require_file(path)))
        if self._model is None:
            raise LemmaflowError(f"{path} is not a UDPipe 1 model.")

    def _analyse(self, record: Record) -> list[tuple[str, str]]:
        """Predicts each word's lemma and tag."""
        sentence = self._udpipe.Sentence()
        for word in record.words:
            sentence.addWord(word)
        self._model.tag(sentence, self._udpipe.Model.DEFAULT)
        words = (sentence.words[number + 1] for number in range(len(record.words)))
        return [(word.lemma, f"{word.upostag}|{word.feats}" if self._with_features else word.upostag) for word in words]

    def tag(self, records: Sequence[Record]) -> list[Record]:
        return [
            r if r.is_sentence else replace(r, word_tags=tuple(tag for _, tag in self._analyse(r))) for r in records
        ]

    def lemmatize(self, record: Record) -> str:
        return join_words([lemma for lemma, _ in self._analyse(record)], record.separators)


@contextmanager
def _silenced() -> Iterator[None]:
    """Discards the process's standard error for a while, since UDPipe's trainer writes its progress straight to it."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def train_iob_baseline(expressions: Sequence[Record], words: Sequence[Record]) -> Tagger:
    """Trains UDPipe on expressions with IOB tags, or takes that model from the cache.

    `cartes bleues` is learned as cartes/carte/B-N bleues/bleue/I-N, and a simple word with the tag O.
    """
    udpipe = import_extra("ufal.udpipe", "udpipe")
    rng = random.Random(0)
    records = rng.sample(expressions, min(len(expressions), _BASELINE_EXPRESSIONS))
    records += rng.sample(words, min(len(words), len(records)))
    sentences, digest = udpipe.Sentences(), hashlib.sha256(_BASELINE_OPTIONS.encode())
    for record in records:
        if lemmas := word_by_word(record):
            sentence = udpipe.Sentence()
            for index, (form, lemma) in enumerate(zip(record.words, lemmas, strict=True)):
                word: Any = sentence.addWord(form[:60])
                prefix = "O" if record.kind == "word" else "I" if index else "B"
                tag = record.word_tags[index] if record.word_tags else record.pos
                word.lemma, word.upostag = lemma[:60], f"{prefix}-{tag}"
                digest.update(f"{form}\t{lemma}\t{word.upostag}\n".encode())
            sentences.append(sentence)

    def train() -> bytes:
        log.info("Training the UDPipe baseline")
        error = udpipe.ProcessingError()
        with _silenced():
            model = udpipe.Trainer.train(
                "morphodita_parsito", sentences, udpipe.Sentences(), "none", _BASELINE_OPTIONS, "none", error
            )
        if error.occurred():
            raise LemmaflowError(f"UDPipe could not train: {error.message}")
        return model

    return Tagger(cached_file(cache_folder("udpipe") / f"{digest.hexdigest()[:32]}.udpipe", train))

"""Training UDPipe 1 on the sentences that lemmaflow trains on."""

from collections.abc import Sequence
from pathlib import Path

from lemmaflow.text.records import Record
from lemmaflow.text.words import Tags

UDPIPE_WORDS_READ, UDPIPE_FEWEST_PASSES, UDPIPE_MOST_PASSES = 400_000, 3, 10


def train_udpipe(train: Sequence[Record], dev: Sequence[Record], path: Path, options: str = "") -> None:
    """Trains UDPipe's tagger. It learns the tags too, since its lemmas depend on them."""
    from ufal import udpipe

    def sentences(records: Sequence[Record]) -> "udpipe.Sentences":
        found = udpipe.Sentences()
        for record in records:
            sentence, all_tags = udpipe.Sentence(), record.gold_tags or [Tags()] * len(record.words)
            for form, lemma, tags in zip(record.words, record.lemmas, all_tags, strict=True):
                word = sentence.addWord(form)
                word.lemma, word.upostag, word.xpostag, word.feats = lemma or form, *tags
            found.append(sentence)
        return found

    words = sum(len(record.words) for record in train)
    passes = min(max(UDPIPE_WORDS_READ // words, UDPIPE_FEWEST_PASSES), UDPIPE_MOST_PASSES)
    error = udpipe.ProcessingError()
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences(train), sentences(dev), "none", options or f"iterations={passes}", "none", error
    )
    if error.occurred():
        raise SystemExit(f"UDPipe could not train: {error.message}")
    path.write_bytes(model)

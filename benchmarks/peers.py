"""Training spaCy's `trainable_lemmatizer` and UDPipe 1 on the sentences that lemmaflow trains on."""

import random
from collections.abc import Sequence
from pathlib import Path

from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import Record
from lemmaflow.text.words import Tags

SPACY_MAX_STEPS = 4000
SPACY_STEPS_BETWEEN_CHECKS = 500
SPACY_SENTENCES_IN_BATCH = 32
UDPIPE_WORDS_READ, UDPIPE_FEWEST_PASSES, UDPIPE_MOST_PASSES = 400_000, 3, 10


def train_spacy(train: list[Record], dev: list[Record], folder: Path) -> float:
    """Trains spaCy's default CNN with `top_k=5`. It keeps the step with the best dev score, and gives that score."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("trainable_lemmatizer", config={"top_k": 5})

    def example(sentence: Record) -> Example:
        words, lemmas = list(sentence.words), [lemma or "" for lemma in sentence.lemmas]
        return Example(Doc(nlp.vocab, words=words), Doc(nlp.vocab, words=words, lemmas=lemmas))

    examples = [example(sentence) for sentence in train]
    optimizer = nlp.initialize(lambda: examples)
    best, step = -1.0, 0
    while step < SPACY_MAX_STEPS:
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, SPACY_SENTENCES_IN_BATCH):
            nlp.update(batch, sgd=optimizer, drop=0.1)
            step += 1
            if step % SPACY_STEPS_BETWEEN_CHECKS == 0:
                score = nlp.evaluate([example(sentence) for sentence in dev])["lemma_acc"]
                if score > best:
                    best, weights = score, nlp.to_bytes()
            if step == SPACY_MAX_STEPS:
                break
    folder.mkdir(parents=True, exist_ok=True)
    nlp.from_bytes(weights).to_disk(folder)
    return best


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


def main() -> None:
    parser = parser_for("Trains spaCy's lemmatizer on a corpus.")
    parser.add_argument("corpus", type=Path, help="a folder with train and dev, as .conllu.gz")
    parser.add_argument("output", type=Path, help="a folder for the pipeline")
    arguments = parser.parse_args()
    train, dev = (read_labelled(arguments.corpus / f"{part}.conllu.gz", ReadOptions()) for part in ("train", "dev"))
    report({"dev_accuracy": 100 * train_spacy(train, dev, arguments.output)}, arguments.metrics)


if __name__ == "__main__":
    main()

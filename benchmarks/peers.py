"""Train spaCy's `trainable_lemmatizer` and UDPipe 1 on the sentences that lemmaflow trains on."""

import random
from collections.abc import Sequence
from pathlib import Path

Sentence = tuple[Sequence[str], Sequence[str | None]]

SPACY_MAX_STEPS = 4000
SPACY_STEPS_BETWEEN_CHECKS = 200
SPACY_SENTENCES_IN_BATCH = 32


def train_spacy(train: list[Sentence], dev: list[Sentence], folder: Path) -> None:
    """spaCy's default CNN with `top_k=5`; the step with the best dev score is kept."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("trainable_lemmatizer", config={"top_k": 5})

    def example(sentence: Sentence) -> Example:
        words, lemmas = list(sentence[0]), [lemma or "" for lemma in sentence[1]]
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
    nlp.from_bytes(weights).to_disk(folder)


def train_udpipe(train_conllu: str, dev_conllu: str, path: Path, options: str = "", tokenizer: str = "none") -> None:
    """UDPipe's tagger. It learns the tags too, since its lemmas depend on them."""
    from ufal import udpipe

    def sentences(text: str) -> "udpipe.Sentences":
        reader, found = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText(text)
        while reader.nextSentence(sentence := udpipe.Sentence()):
            found.append(sentence)
        return found

    error = udpipe.ProcessingError()
    model = udpipe.Trainer.train(
        "morphodita_parsito", sentences(train_conllu), sentences(dev_conllu), tokenizer, options, "none", error
    )
    if error.occurred():
        raise SystemExit(f"UDPipe could not train: {error.message}")
    path.write_bytes(model)

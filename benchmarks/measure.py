"""One measurement, in a process of its own: python measure.py SYSTEM MODEL TASK [SENTENCES.json]

The tasks: `start` lemmatizes one sentence; `speed` times two passes over the sentences, and then calls with one
short sentence each; `lemmas` prints their lemmas.
For lemmaflow alone, `text` times them as one raw text, and `stream` passes ten million words, half of them distinct.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

Lemmatize = Callable[[list[list[str]]], list[list[str]]]
STREAMED_WORDS = 10_000_000


def load_lemmaflow(path: str) -> Lemmatize:
    from lemmaflow import Lemmatizer

    return Lemmatizer.load(path, threads=1).lemmatize


def load_spacy(path: str) -> Lemmatize:
    # thinc imports torch wherever it is installed, which a user of spaCy alone would not pay for.
    sys.modules["torch"] = None  # type: ignore[assignment]
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(path)

    def lemmatize(sentences: list[list[str]]) -> list[list[str]]:
        docs = nlp.pipe((Doc(nlp.vocab, words=words) for words in sentences), batch_size=256)
        return [[token.lemma_ for token in doc] for doc in docs]

    return lemmatize


def load_udpipe(path: str) -> Lemmatize:
    from ufal import udpipe

    model = udpipe.Model.load(path)

    def one(words: list[str]) -> list[str]:
        sentence = udpipe.Sentence()
        for word in words:
            sentence.addWord(word)
        model.tag(sentence, udpipe.Model.DEFAULT)
        return [sentence.words[number + 1].lemma for number in range(len(words))]

    return lambda sentences: [one(words) for words in sentences]


def load_simplemma(language: str) -> Lemmatize:
    import simplemma

    lemmatize = simplemma.Lemmatizer().lemmatize
    lemmatize("est", language)  # this loads its dictionary
    return lambda sentences: [[lemmatize(word, language) for word in words] for words in sentences]


def seconds_for_raw_text(path: str, sentences: list[list[str]]) -> float:
    """Scaled to the number of ready-cut words, since raw text also has marks and enclitics."""
    from lemmaflow import Lemmatizer

    lemmatizer, text = Lemmatizer.load(path, threads=1), " ".join(" ".join(words) + "." for words in sentences)
    started = time.perf_counter()
    (lemmas,) = lemmatizer.lemmatize_documents([text])
    return (time.perf_counter() - started) * sum(map(len, sentences)) / len(lemmas or ())


def stream(path: str, sentences: list[list[str]]) -> int:
    import itertools

    from lemmaflow import Lemmatizer

    numbers, letters = itertools.count(), str.maketrans("0123456789", "aeioulmnrs")
    varied = (
        [str(n).translate(letters) + word if (n := next(numbers)) % 2 else word for word in words]
        for words in itertools.cycle(sentences)
    )
    counts = itertools.accumulate(map(len, Lemmatizer.load(path, threads=1).stream(varied)))
    return next(count for count in counts if count >= STREAMED_WORDS)


def peak_megabytes() -> float:
    """From /proc: getrusage would count what the parent process held when it started this one."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000


def main(system: str, model: str, task: str, text: str = "") -> None:
    load = {"lemmaflow": load_lemmaflow, "spacy": load_spacy, "udpipe": load_udpipe, "simplemma": load_simplemma}[
        system
    ]
    result: dict[str, Any] = {}
    if task == "start":
        load(model)([["Gallia", "est", "omnis", "divisa"]])
        print(json.dumps({"finished": time.time(), "megabytes": peak_megabytes()}))
        return
    with open(text, encoding="utf-8") as file:
        sentences = json.load(file)
    if task == "stream":
        result["words"] = stream(model, sentences)
    elif task == "text":
        result["seconds"] = seconds_for_raw_text(model, sentences)
    elif task == "lemmas":
        result["lemmas"] = load(model)(sentences)
    else:
        lemmatize = load(model)
        for key in ("seconds", "seconds_again"):
            started = time.perf_counter()
            lemmatize(sentences)
            result[key] = time.perf_counter() - started
        short = [words for words in sentences if 5 <= len(words) <= 10][:500]
        started = time.perf_counter()
        for words in short:
            lemmatize([words])
        result["seconds_for_call"] = (time.perf_counter() - started) / len(short)
    print(json.dumps(result | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""One measurement, in a process of its own: python measure.py SYSTEM MODEL TASK [INPUT [OUTPUT]]

The task `start` lemmatizes one sentence. `speed` times two passes over a JSON file of sentences, and then calls with
one short sentence each. For a peer, `file` goes from a file of raw text to a file of forms and lemmas.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator

Lemmatize = Callable[[list[list[str]]], list[list[str]]]


def load_lemmaflow(path: str) -> Lemmatize:
    from lemmaflow import Lemmatizer

    return Lemmatizer.load(path, threads=1).lemmatize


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


def load_spacy(path: str) -> Lemmatize:
    import spacy
    from spacy.tokens import Doc

    # The words are ready-cut, and some languages' tokenizers need further packages.
    config = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}
    nlp = spacy.load(path, exclude=["parser", "ner", "tokenizer"], config=config)
    return lambda sentences: [[t.lemma_ for t in doc] for doc in nlp.pipe(Doc(nlp.vocab, words) for words in sentences)]


def simplemma_pairs(language: str, lines: Iterable[str]) -> Iterator[list[tuple[str, str]]]:
    import simplemma

    lemmatize = simplemma.Lemmatizer().lemmatize
    return ([(word, lemmatize(word, language)) for word in simplemma.simple_tokenizer(line)] for line in lines)


def spacy_pairs(path: str, lines: Iterable[str]) -> Iterator[list[tuple[str, str]]]:
    # thinc imports torch wherever it is installed, which a user of spaCy alone would not pay for.
    sys.modules["torch"] = None  # type: ignore[assignment]
    import spacy

    docs = spacy.load(path, exclude=["parser", "ner"]).pipe(filter(None, map(str.strip, lines)), batch_size=256)
    return ([(token.text, token.lemma_) for token in doc] for doc in docs)


def lemmatize_file(system: str, model: str, source: str, target: str) -> None:
    pairs_of = {"simplemma": simplemma_pairs, "spacy": spacy_pairs}[system]
    with open(source, encoding="utf-8") as lines, open(target, "w", encoding="utf-8") as output:
        for pairs in pairs_of(model, lines):
            output.write("".join([f"{form}\t{lemma}\n" for form, lemma in pairs]))


def timed_passes(lemmatize: Lemmatize, sentences: list[list[str]]) -> dict[str, float]:
    seconds = {}
    for key in ("seconds", "seconds_again"):
        started = time.perf_counter()
        lemmatize(sentences)
        seconds[key] = time.perf_counter() - started
    short = [words for words in sentences if 5 <= len(words) <= 10][:500]
    started = time.perf_counter()
    for words in short:
        lemmatize([words])
    return seconds | {"seconds_for_call": (time.perf_counter() - started) / len(short)}


def peak_megabytes() -> float:
    """From /proc: getrusage would count what the parent process held when it started this one."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def main(system: str, model: str, task: str, *files: str) -> None:
    if task == "file":
        lemmatize_file(system, model, *files)
        return
    lemmatize = {"lemmaflow": load_lemmaflow, "simplemma": load_simplemma}[system](model)
    if task == "start":
        lemmatize([["Gallia", "est", "omnis", "divisa"]])
        figures = {"finished": time.time()}
    else:
        with open(files[0], encoding="utf-8") as file:
            figures = timed_passes(lemmatize, json.load(file))
    print(json.dumps(figures | {"megabytes": peak_megabytes()}))


if __name__ == "__main__":
    main(*sys.argv[1:])

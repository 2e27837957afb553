"""Scores text without a sentence, cut from a treebank's file: python benchmarks/fragments.py TREEBANK FILE MODEL

Noun phrases are put in lower case and lemmatized alone. Each distinct noun, verb and adjective is lemmatized as a line
and as a table's cell, and its `readings` are listed. Only such words are scored, and case is ignored.
"""

from collections import Counter
from pathlib import Path
from statistics import mean

from headwords import SCORED, read_gold
from reporting import parser_for, report

from lemmaflow import Lemmatizer
from lemmaflow.corpus.derivation.phrases import ParsedSentence
from lemmaflow.text.records import Record
from lemmaflow.training.particles import without_particles


def noun_phrases(lemmatizer: Lemmatizer, gold: list[Record]) -> dict[str, float]:
    """Scores the words of each noun's longest phrase, alone and in their sentence."""
    alone, in_sentence = [], []
    for record, lemmas in zip(gold, lemmatizer.lemmatize([record.words for record in gold]), strict=True):
        if not record.dependencies:
            continue
        parsed, wanted = ParsedSentence(record), [(lemma or "").lower() for lemma in record.lemmas]
        for head in (n for n, tags in enumerate(record.gold_tags) if tags.upos == "NOUN"):
            spans = [span for span in parsed.spans(head) if record.gold_tags[span[0]].upos != "ADP"]
            span = max(spans, key=len, default=range(0))
            (own,) = lemmatizer.lemmatize([[record.words[index].lower() for index in span]])
            for index, lemma in zip(span, own, strict=True):
                if record.lemmas[index] and record.gold_tags[index].upos in SCORED:
                    alone.append(lemma.lower() == wanted[index])
                    in_sentence.append(lemmas[index].lower() == wanted[index])
    return {"phrases_alone": 100 * mean(alone), "phrases_in_sentence": 100 * mean(in_sentence)} if alone else {}


def single_words(lemmatizer: Lemmatizer, gold: list[Record]) -> dict[str, float]:
    """Scores each distinct word against its commonest lemma, and its readings against all of its lemmas."""
    pairs = Counter(
        (word, lemma.lower())
        for record in gold
        for word, lemma, tags in zip(record.words, record.lemmas, record.gold_tags, strict=True)
        if lemma and tags.upos in SCORED and word.isalpha()
    )
    commonest = dict(pair for pair, _ in reversed(pairs.most_common()))
    words = list(commonest)
    lines = [" ".join(lemmas or ()).lower() for lemmas in lemmatizer.lemmatize_documents(words)]
    cells = [lemma.lower() for lemma in lemmatizer.lemmatize_expressions(words)]
    readings = {
        word: {own.lemma.lower() for own in found}
        for word, found in zip(words, lemmatizer.readings(words), strict=True)
    }
    return {
        "line": 100 * mean(lemma == commonest[word] for word, lemma in zip(words, lines, strict=True)),
        "cell": 100 * mean(lemma == commonest[word] for word, lemma in zip(words, cells, strict=True)),
        "agreement": 100 * mean(line == cell for line, cell in zip(lines, cells, strict=True)),
        "readings_have_gold": 100 * mean(lemma in readings[word] for word, lemma in pairs),
        "lemmas_in_readings": mean(map(len, readings.values())),
    }


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("treebank")
    parser.add_argument("file", type=Path)
    parser.add_argument("model")
    arguments = parser.parse_args()
    lemmatizer = Lemmatizer.load(arguments.model, threads=1)
    gold = list(map(without_particles, read_gold(arguments.file, arguments.treebank)))
    report(noun_phrases(lemmatizer, gold) | single_words(lemmatizer, gold), arguments.metrics)


if __name__ == "__main__":
    main()

"""What it costs to lemmatize a treebank's raw sentences instead of its words: python raw_text.py MODEL TEST.conllu

A gold word is right if a token covers exactly its characters and has its lemma, so the parts of `du` never are.
"""

import sys
from pathlib import Path

import conllu

from lemmaflow import Lemmatizer
from lemmaflow.formats.text_file import TextFile
from lemmaflow.text.records import nfc


def gold_spans(sentence: conllu.TokenList, text: str) -> dict[int, tuple[int, int]]:
    """By ID, the characters of each word that is a token of its own."""
    spans, end, covered = {}, 0, 0
    for token in sentence:
        number = token["id"]
        if isinstance(number, tuple) and number[1] == "." or isinstance(number, int) and number <= covered:
            continue
        start = text.index(token["form"], end)
        end = start + len(token["form"])
        if isinstance(number, int):
            spans[number] = start, end
        else:
            covered = number[2]
    return spans


def main(model: str, treebank: str) -> None:
    lemmatizer = Lemmatizer.load(model, threads=1)
    count = from_words = from_text = same_token = 0
    for sentence in conllu.parse("".join(TextFile(Path(treebank)))):
        text, words = sentence.metadata["text"], [token for token in sentence if isinstance(token["id"], int)]
        spans = gold_spans(sentence, text)
        found = {(token.start, token.end): token.lemma for part in lemmatizer.lemmatize_text(text) for token in part}
        for word, lemma in zip(words, lemmatizer.lemmatize([[word["form"] for word in words]])[0], strict=True):
            if word["lemma"] != "_":
                span = spans.get(word["id"], (0, 0))
                count += 1
                same_token += span in found
                from_words += lemma == nfc(word["lemma"])
                from_text += found.get(span) == nfc(word["lemma"])
    for name, right in {"from words": from_words, "same token": same_token, "from raw text": from_text}.items():
        print(f"{name}: {100 * right / count:.1f}%")


if __name__ == "__main__":
    main(*sys.argv[1:])

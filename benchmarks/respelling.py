"""What other spellings cost: python respelling.py MODEL DEV.conllu

It respells the words of a dev set in one way at a time, and scores their lemmas ignoring case.
"""

import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.scores import same
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.loose_keys import without_accents
from lemmaflow.text.records import nfc

rng = random.Random(0)


def replaced(*pairs: tuple[str, str]) -> Callable[[str], str]:
    def respell(word: str) -> str:
        for old, new in pairs:
            word = re.sub(old, new, word)
        return word

    return respell


RESPELLINGS: dict[str, Callable[[str], str]] = {
    "as it is": str,
    "typographic apostrophes": replaced(("'", "’")),
    "soft hyphens": lambda word: f"{word[:3]}\u00ad{word[3:]}" if len(word) > 5 and word.isalpha() else word,
    "macrons on 30% of vowels": lambda word: nfc(
        re.sub("[aeiou]", lambda v: v[0] + "\u0304" * (rng.random() < 0.3), word)
    ),
    "long s": replaced((r"s(?=[^\W\d])", "ſ")),
    "ligatures fi and fl": replaced(("fi", "ﬁ"), ("fl", "ﬂ")),
    "ligatures æ and œ": replaced(("ae", "æ"), ("oe", "œ")),
    "j for consonantal i": replaced((r"(^|(?<=[aeo])|(?<=[^q]u))i(?=[aeou])", "j"), (r"^I(?=[aeou])", "J")),
    "u for v": replaced(("v", "u"), ("V", "U")),
    "e for ae and oe": replaced(("[ao]e", "e"), ("[AO]e", "E")),
    "no accents": without_accents,
}


def main(model: str, dev: str) -> None:
    lemmatizer, records = Lemmatizer.load(model, threads=1), read_labelled(Path(dev), ReadOptions())
    golds = [lemma for record in records for lemma in record.lemmas]
    for name, respell in RESPELLINGS.items():
        found = [
            lemma for lemmas in lemmatizer.stream(list(map(respell, r.words)) for r in records) for lemma in lemmas
        ]
        right = [same(lemma, gold, ignore_case=True) for lemma, gold in zip(found, golds, strict=True) if gold]
        print(f"{name}: {100 * sum(right) / len(right):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

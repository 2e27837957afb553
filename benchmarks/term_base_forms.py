"""How often `extract_terms` gives an inflected expression its gold base form.

Each inflected form of a set of expressions is placed in a treebank sentence, and all candidates are listed.
"""

import argparse
import random
from pathlib import Path

from term_search import read

from lemmaflow import Lemmatizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("expressions", type=Path, help="a table of forms and lemmas")
    parser.add_argument("--errors", action="store_true", help="print them")
    arguments = parser.parse_args()
    rng, lemmatizer = random.Random(0), Lemmatizer.load(arguments.model, threads=1)
    sentences = [record.shown.text for record in read(arguments.treebank)]
    pairs = [(record.text, str(record.lemma)) for record in read(arguments.expressions)]
    inflected = [(form, lemma) for form, lemma in pairs if form.lower() != lemma.lower()]
    texts = []
    for host, (form, _) in zip(rng.choices(sentences, k=len(inflected)), inflected, strict=True):
        start = rng.choice([0, *(place + 1 for place, letter in enumerate(host) if letter == " ")])
        texts.append(f"{host[:start]}{form} {host[start:]}")
    for name, all_candidates in (("the default list", False), ("all candidates", True)):
        terms = lemmatizer.extract_terms(texts, all_candidates=all_candidates)
        base_form_of = {form: term.term for term in reversed(terms) for form in term.forms}
        found = [(form, base_form_of[form], lemma) for form, lemma in inflected if form in base_form_of]
        wrong = [(form, given, lemma) for form, given, lemma in found if given.lower() != lemma.lower()]
        print(f"{name}: {len(found)} of {len(inflected)} extracted, {100 - 100 * len(wrong) / len(found):.1f}% right")
    if arguments.errors:
        print("\n".join(f"{form}: {given}, not {lemma}" for form, given, lemma in wrong))


if __name__ == "__main__":
    main()

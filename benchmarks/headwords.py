"""Scores the nouns, verbs and adjectives of a treebank's file, ready-cut and ignoring case.

    python benchmarks/headwords.py UD_German-GSD test.conllu SYSTEM...

A SYSTEM is a lemmaflow model, `simplemma`, or `spacy:PIPELINE`. The gold lemmas are the treebank's, made plain by the
catalogue's rules. The same rules are applied to each system's output, and a system that gives the treebank's own lemma
is right too. Distant particles are scored apart, as the F1 of the verbs that get theirs.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import measure
from reporting import parser_for, report

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.evaluation.scores import percentage
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.languages import catalogue
from lemmaflow.languages.plain_lemmas import distant_particles, has_particle, rule_for, with_plain_lemmas
from lemmaflow.languages.word_lists.sources import sources_for, usual_spellings
from lemmaflow.text.records import Record

SCORED = ("NOUN", "VERB", "ADJ")


def plain(records: Sequence[Record], treebank: str) -> list[Record]:
    return with_plain_lemmas(records, treebank, usual_spellings(sources_for(treebank)))


def read_gold(path: Path, treebank: str) -> list[Record]:
    return plain(read_labelled(path, ReadOptions(lemma_in_misc=rule_for(treebank).in_misc)), treebank)


def load(system: str, language: str) -> measure.Lemmatize:
    if system.startswith("spacy:"):
        return measure.load_spacy(system.removeprefix("spacy:"))
    return measure.load_simplemma(language) if system == "simplemma" else measure.load_lemmaflow(system)


def errors(own: Sequence[Record], gold: Sequence[Record], found: Sequence[Record], treebank: str) -> list[str]:
    """Lists the wrong words, each as its form, our lemma and the gold one. `own` has the treebank's own lemmas."""
    wrong = []
    for unmended, wanted, given, mended in zip(own, gold, found, plain(found, treebank), strict=True):
        particles = {verb: wanted.words[particle].lower() for verb, particle in distant_particles(wanted)}
        for index, lemma in enumerate(wanted.lemmas):
            if lemma and wanted.gold_tags[index].upos in SCORED:
                right = {lemma.lower(), str(unmended.lemmas[index]).lower()}
                right.add(lemma.lower().removeprefix(particles.get(index, "")))
                if right.isdisjoint(str(record.lemmas[index]).lower() for record in (given, mended)):
                    wrong.append(f"{wanted.words[index]} {given.lemmas[index]} {lemma}")
    return wrong


def particle_f1(gold: Sequence[Record], found: Sequence[Record]) -> float | None:
    wanted, given = set(), set()
    for number, (right, own) in enumerate(zip(gold, found, strict=True)):
        links = [link for link in distant_particles(right) if has_particle(right, *link)]
        wanted |= {(number, verb, right.words[particle].lower()) for verb, particle in links}
        for verb in range(len(own.words)):
            starts = [word.lower() for n, word in enumerate(own.words) if len(word) > 1 and has_particle(own, verb, n)]
            if starts and right.gold_tags[verb].upos in ("VERB", "AUX"):
                is_joined = len(str(own.lemmas[verb])) - len(max(starts, key=len)) > 2
                if is_joined and (own.lemmas[verb] != right.lemmas[verb] or verb in dict(links)):
                    given.add((number, verb, max(starts, key=len)))
    return percentage(2 * len(wanted & given), len(wanted) + len(given)) if wanted else None


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("treebank")
    parser.add_argument("file", type=Path)
    parser.add_argument("systems", nargs="+")
    parser.add_argument("--errors", action="store_true", help="list them too")
    arguments = parser.parse_args()

    treebank = arguments.treebank
    own, gold = read_labelled(arguments.file, ReadOptions()), read_gold(arguments.file, treebank)
    words = sum(
        bool(lemma) and tags.upos in SCORED for r in gold for lemma, tags in zip(r.lemmas, r.gold_tags, strict=True)
    )
    figures: dict[str, dict[str, object]] = {}
    for system in arguments.systems:
        lemmas = load(system, catalogue.named(treebank)[0].code)([list(record.words) for record in gold])
        found = [replace(record, lemmas=tuple(given)) for record, given in zip(gold, lemmas, strict=True)]
        wrong = errors(own, gold, found, treebank)
        figures[system] = {"accuracy": percentage(words - len(wrong), words), "particles": particle_f1(gold, found)}
        if arguments.errors:
            figures[system]["errors"] = "; ".join(wrong)
    report({"words": words, "systems": figures}, arguments.metrics)


if __name__ == "__main__":
    main()

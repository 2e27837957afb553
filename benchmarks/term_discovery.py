"""Scores `extract_terms` on a domain of ACTER, beside YAKE (pip install yake).

All forms of the listed terms are compared with the annotated terms and names. YAKE gives as many strings as we do.
"""

import argparse
import random

import yake  # type: ignore  # it has no annotations, and may not be installed
from acter import KNOWN_TERMS, TEST, Domain, add_arguments, read_domains

from lemmaflow.terms.discovery import Wishes, discover
from lemmaflow.terms.term import Term

GLOSSARIES = 3


def terms_of(domain: Domain, known: frozenset[str] = frozenset()) -> list[Term]:
    return [entry.term for entry in discover(domain.lemmatizer, domain.collection, Wishes(known=sorted(known)))]


def forms_of(terms: list[Term]) -> set[str]:
    return {form.lower() for term in terms for form in term.forms}


def report(domain: Domain) -> None:
    terms = terms_of(domain)
    forms = forms_of(terms)
    right = sum(not domain.gold.isdisjoint(forms_of([term])) for term in terms[:100])
    print(f"{domain}: {len(terms):,} entries; {right} of the first 100 are terms")
    print("  lemmaflow: precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(*domain.scores(forms)))
    keywords = yake.KeywordExtractor(lan=domain.language, n=3, top=len(forms), dedup_lim=1)
    found = [keyword for keyword, _ in keywords.extract_keywords("\n\n".join(domain.texts))]
    print("  YAKE: precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(*domain.scores(found)))
    for seed in range(GLOSSARIES):
        known = frozenset(random.Random(seed).sample(sorted(domain.gold), KNOWN_TERMS))
        before, after = (domain.scores(own, known)[2] for own in (forms, forms_of(terms_of(domain, known))))
        print(f"  {KNOWN_TERMS} known terms take F1 on the others from {before:.1f} to {after:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--domain", default=TEST)
    arguments = parser.parse_args()
    for domain in read_domains(arguments, [arguments.domain]):
        report(domain)


if __name__ == "__main__":
    main()

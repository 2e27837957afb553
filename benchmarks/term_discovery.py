"""Scores `extract_terms` on a domain of ACTER, beside YAKE (pip install yake).

All forms of the listed terms are compared with the annotated terms and names. YAKE gives as many strings as we do.
"""

import random
import statistics

import yake  # type: ignore  # it has no annotations, and may not be installed
from acter import KNOWN_TERMS, TEST, Domain, add_arguments, read_domains
from reporting import parser_for, report

from lemmaflow.terms.discovery import TermOptions, discover
from lemmaflow.terms.term import Term

GLOSSARIES = 3


def terms_of(domain: Domain, known: frozenset[str] = frozenset()) -> list[Term]:
    return [entry.term for entry in discover(domain.model, domain.collection, TermOptions(known=sorted(known)))]


def forms_of(terms: list[Term]) -> set[str]:
    return {form.lower() for term in terms for form in term.forms}


def figures_of(domain: Domain) -> dict[str, float]:
    terms = terms_of(domain)
    forms = forms_of(terms)
    figures = dict(zip(("precision", "recall", "f1"), domain.scores(forms), strict=True))
    figures["terms_in_first_100"] = sum(not domain.gold.isdisjoint(forms_of([term])) for term in terms[:100])

    keywords = yake.KeywordExtractor(lan=domain.language, n=3, top=len(forms), dedup_lim=1)
    found = [keyword for keyword, _ in keywords.extract_keywords("\n\n".join(domain.texts))]
    figures["yake_f1"] = domain.scores(found)[2]

    gains = []
    for seed in range(GLOSSARIES):
        known = frozenset(random.Random(seed).sample(sorted(domain.gold), KNOWN_TERMS))
        before, after = (domain.scores(own, known)[2] for own in (forms, forms_of(terms_of(domain, known))))
        gains.append(after - before)
    return figures | {"gain_from_known_terms": statistics.fmean(gains)}


def main() -> None:
    parser = parser_for(__doc__)
    add_arguments(parser)
    parser.add_argument("--domain", default=TEST)
    arguments = parser.parse_args()
    domains = read_domains(arguments, [arguments.domain])
    report({domain.language: figures_of(domain) for domain in domains}, arguments.metrics)


if __name__ == "__main__":
    main()

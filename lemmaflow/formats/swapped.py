"""Whether two columns are forms and their lemmas, or lemmas and their forms."""

from collections.abc import Callable, Sequence

Pairs = Sequence[tuple[str, str]]
_PAIRS_SAMPLED = 200


def look_swapped(pairs: Pairs) -> bool:
    """A lemma has many forms and a form few lemmas; where neither repeats, forms tend to be the longer."""
    distinct = {(form.casefold(), lemma.casefold()) for form, lemma in pairs}
    extra_forms = len(distinct) - len({lemma for _, lemma in distinct})
    extra_lemmas = len(distinct) - len({form for form, _ in distinct})
    if extra_lemmas >= 3 and extra_lemmas > 2 * extra_forms:
        return True
    longer = sum(len(lemma) > len(form) for form, lemma in distinct)
    shorter = sum(len(lemma) < len(form) for form, lemma in distinct)
    return extra_lemmas >= extra_forms and longer >= 4 and longer > 2 * shorter


def lemmas_are_longer(pairs: Pairs) -> bool:
    """A weak sign, for a handful of pairs."""
    return sum(len(lemma) > len(form) for form, lemma in pairs) > sum(len(lemma) < len(form) for form, lemma in pairs)


def model_direction(pairs: Pairs, lemmas_of: Callable[[list[str]], list[str]]) -> int:
    """1 if a model more often takes the first to the second than back, -1 if clearly the other way, else 0."""
    differing = [(a.casefold(), b.casefold()) for a, b in pairs[:_PAIRS_SAMPLED] if a.casefold() != b.casefold()]
    firsts, seconds = [first for first, _ in differing], [second for _, second in differing]
    forwards = sum(found.casefold() == second for found, second in zip(lemmas_of(firsts), seconds, strict=True))
    backwards = sum(found.casefold() == first for found, first in zip(lemmas_of(seconds), firsts, strict=True))
    if backwards > 2 * forwards and 3 * backwards >= len(differing):
        return -1
    return int(forwards > backwards)

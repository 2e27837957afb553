"""Numbers, URLs and addresses: they stay whole, unless the training corpus consistently rewrites their kind."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

Rewriting = list[str]  # ["same"], ["lower"], ["constant", lemma] or ["separators", ...]

_NUMBER = re.compile(r"[+\-−]?\d+(?:[.,:/\-–'’\s]\d+)*")
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.\-]{0,20}://|www\.|mailto:)\S+|[^\s@]+@[^\s@.]+(?:\.[^\s@.]+)+"
    r"|[\w\-]+(?:\.[\w\-]+)*\.(?:[a-z]{2,}/\S*|com|org|net|edu|gov|info|(?<=\w{3}\.)[a-z]{2})",
    re.IGNORECASE,
)
DIGITS = re.compile(r"\d+")
# A full stop after up to three letters is more likely an abbreviation's.
_PUNCTUATED = re.compile(r"""([(\["«»„“‚‘¿¡]*)([^\W_][^\s.,;:!?…()\[\]"«»“”]*)((?:(?<=\S{4})\.|[,;:!?…)\]"«»“”])*)""")
_MIN_FORMS = 3
_MIN_AGREEMENT = 0.8


def literal_kind(form: str) -> str | None:
    """`address`, or a number's pattern (`0.000` for both 1.300 and 25.000), or None for any other word."""
    if form.isalpha():
        return None
    if _NUMBER.fullmatch(form):
        return DIGITS.sub("0", DIGITS.sub(lambda run: "0" * min(len(run[0]), 4), form), count=1)
    return "address" if "." in form and _ADDRESS.fullmatch(form) or "://" in form else None


def is_mark(form: str) -> bool:
    """Punctuation or a symbol. A longer mix of symbols may be a word, as in Braille."""
    return not form.isalpha() and len(set(form)) <= 2 and all(unicodedata.category(c)[0] in "PS" for c in form)


def peel_punctuation(word: str) -> tuple[str, str, str]:
    match = _PUNCTUATED.fullmatch(word)
    return (match[1], match[2], match[3]) if match else ("", word, "")


def _rewriting(form: str, lemma: str) -> tuple[str, ...]:
    if lemma == form:
        return ("same",)
    if lemma == form.lower():
        return ("lower",)
    if _NUMBER.fullmatch(form) and (match := re.fullmatch(r"(\D*)".join(["", *DIGITS.findall(form), ""]), lemma)):
        return ("separators", *match.groups())
    return ("constant", lemma)


def learn_rewritings(pairs: Iterable[tuple[str, str]]) -> dict[str, Rewriting]:
    votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for form, lemma in pairs:
        if kind := literal_kind(form):
            votes[kind][_rewriting(form, lemma)] += 1
    winners = {kind: counts.most_common(1)[0] for kind, counts in votes.items()}
    return {
        kind: list(rewriting)
        for kind, (rewriting, count) in winners.items()
        if count >= max(_MIN_FORMS, _MIN_AGREEMENT * votes[kind].total())
    }


def rewrite(form: str, rewriting: Rewriting | None) -> str:
    match rewriting:
        case ["lower"]:
            return form.lower()
        case ["constant", lemma]:
            return lemma
        case ["separators", *separators]:
            return "".join(map("".join, zip(separators, [*DIGITS.findall(form), ""], strict=False)))
    return form

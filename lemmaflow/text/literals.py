"""Forms that no language inflects: numbers, measures, addresses, handles, hashtags, emoji and emoticons.

Each is its own lemma. Only numbers and addresses may be rewritten, where the corpus consistently does so.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

Rewriting = list[str]  # ["same"], ["lower"], ["constant", lemma] or ["separators", ...]

_NUMBER = re.compile(r"[+\-−]?\d+(?:[.,:/\-–'’\s]\d+)*")
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.\-]{0,20}://|www\.|mailto:)\S+|[^\s@]+@[^\s@.]+(?:\.[^\s@.]+)+"
    r"|[\w\-]+(?:\.[\w\-]+)*\.(?:[a-z]{2,}/\S*|com|org|net|edu|gov|info|(?<=\w{3}\.)[a-z]{2})",
    re.IGNORECASE,
)
# International symbols of units and currencies. Other letters after a number may be an ending, as in Basque 1990ean.
_UNIT = (
    r"(?i:[kcdmµμn]?m[²³23]?|[kmµμ]?g|[hdcm]?l|[kmg]?(?:hz|wh?|pa|bps)|[kmgt][bo]|m?ah|[km]?v|k?cal|db|px|dpi|fps|rpm"
    r"|ms|sec|min|h|t|k|ha|ft|lbs?|oz|mph|eur|usd|gbp|chf|pln|zł|kč|kr|[ксм]?м[²³23]?|[км]?г|м?л)|°[CF]|(?<!0)s"
)
_MEASURE = re.compile(rf"[+\-−]?\d+(?:[.,\-–x×]\d+)*(?:{_UNIT})(?:/(?:{_UNIT}|s))?")
# These two patterns also find their forms within raw text.
HANDLE = r"(?<![\w@#&/])(?:@\w+(?:[.\-]\p{Ll}\w*)*|#\d*[^\W\d]\w*)"
SMILEY = (
    r"(?:\p{Regional_Indicator}{2}|[#*\d]\ufe0f?\u20e3|(?=[^\0-\u218f]|.\ufe0f)(?=\p{Extended_Pictographic})\X"
    r"|(?<![:;=])[:;=]['’]?-?(?:\)+|\(+(?![\w\p{Sc}\"'+\-]))"
    r"|(?<![\p{Lu}\d:;=/])[:;]-?(?:[DPpOo]|[/*](?![/*.]))(?!\w)"
    r"|(?<![\w^])(?:\^_*\^|-_+-|[oO]_[oO]|T_T)(?![\w^]))"
)
_HANDLE, _SMILEYS = regex.compile(HANDLE), regex.compile(rf"(?:{SMILEY}|</?3+)+")
_LONGEST_SMILEYS = 100
_NEVER_REWRITTEN = ("handle", "smiley", "measure")
DIGITS = re.compile(r"\d+")
# A full stop after up to three letters is more likely an abbreviation's.
_PUNCTUATED = re.compile(r"""([(\["«»„“‚‘¿¡]*)([^\W_][^\s.,;:!?…()\[\]"«»“”]*)((?:(?<=\S{4})\.|[,;:!?…)\]"«»“”])*)""")
_MIN_FORMS = 3
_MIN_AGREEMENT = 0.8


def literal_kind(form: str) -> str | None:
    """Gives `address`, `handle`, `smiley`, `measure`, a number's pattern, or None for any other word.

    A hashtag counts as a handle, and emoji and emoticons are smileys. 1.300 and 25.000 both have the pattern `0.000`.
    A smiley for which `is_mark` holds has no kind, since the ranker already leaves marks as they are.
    """
    if form.isalpha():
        return None
    if _NUMBER.fullmatch(form):
        return DIGITS.sub("0", DIGITS.sub(lambda run: "0" * min(len(run[0]), 4), form), count=1)
    if form[:1] in "@#" and _HANDLE.fullmatch(form):
        return "handle"
    if "." in form and _ADDRESS.fullmatch(form) or "://" in form:
        return "address"
    if _MEASURE.fullmatch(form):
        return "measure"
    return "smiley" if _is_smiley(form) and not is_mark(form) else None


def _is_smiley(form: str) -> bool:
    return len(form) <= _LONGEST_SMILEYS and bool(_SMILEYS.fullmatch(form))


def is_no_word(form: str) -> bool:
    """Says whether the form is an address, a handle, a hashtag, an emoji or an emoticon. None is a content word."""
    return not form.isalpha() and (_is_smiley(form) or literal_kind(form) in ("address", "handle"))


def is_mark(form: str) -> bool:
    """Says whether the form is punctuation or a symbol. A longer mix of symbols may be a word, as in Braille."""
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
        if (kind := literal_kind(form)) and kind not in _NEVER_REWRITTEN:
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

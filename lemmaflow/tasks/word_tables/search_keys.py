"""A key for each form, under which a search engine indexes it and looks it up.

A query has no context, so lemmas in context would not do: `commande` is a noun in one review and a verb in the next.
Here a form has one key everywhere, which is the lemma that it most often has in the user's documents.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import regex

from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.word_filter import is_word
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, Job, ParsedChunk
from lemmaflow.text.records import Surface

_LETTERS = r"\p{L}\p{M}\p{N}\u200c\u200d"
# What engines take for one token. It has no character that means something in any of their files.
_TOKEN = regex.compile(rf"[{_LETTERS}]+(?:[-'’.·][{_LETTERS}]+)*")
_AROUND_TOKEN = "-'’."  # a model's words may have these at their ends, as l', -tu and M. do


def search_keys(driver: Driver) -> dict[str, str]:
    """Finds the keys of the documents' forms, and of the other known forms of their lemmas, all in lower case."""
    found: Counter[tuple[str, str, str]] = Counter()
    driver.run(_PairsJob(), EachFile(found.update))
    languages = driver.router.languages
    lower_in = {name: language.word_filter.casing.lower for name, language in languages.items()}
    pairs: Counter[tuple[str, str]] = Counter()
    lemmas: Counter[str] = Counter()
    lemmas_in: dict[str, set[str]] = {name: set() for name in languages}
    for (name, form, lemma), count in found.items():
        if token := _token(lower_in[name](form)):
            lemma = lower_in[name](lemma)
            pairs[token, lemma] += count
            lemmas[lemma] += count
            lemmas_in[name].add(lemma)
    commonest_first = [lemma for lemma, _ in lemmas.most_common()]
    known: list[tuple[str, str]] = []
    for name, own in lemmas_in.items():
        asked = [lemma for lemma in commonest_first if lemma in own]
        for lemma, forms in zip(asked, languages[name].model.known_forms(asked), strict=True):
            known += ((form, lemma) for form in forms)
    dictionary, lower = driver.router.first.dictionary, lower_in[driver.router.first.name]

    # The first lemma that a form gets is kept.
    lemma_of: dict[str, str] = {}
    for form, lemma in (
        *sorted(pairs, key=lambda pair: (-pairs[pair], -lemmas[pair[1]], pair)),
        *((lower(form), lower(lemma)) for form, lemma in dictionary.items()),
        *zip(commonest_first, commonest_first, strict=True),
        *known,
        *(part for pair in pairs for part in _hyphenated_parts(*pair)),
    ):
        if token := _token(form):
            key = "_".join(_TOKEN.findall(lemma)) or token
            for typed in (token, token.replace("œ", "oe")):  # few keyboards have the ligature
                lemma_of.setdefault(typed, key.replace("œ", "oe"))
    return {form: _key(form, lemma_of) for form in sorted(lemma_of)}


class _PairsJob(Job[Counter[tuple[str, str, str]]]):
    """Counts each language's pairs of a form and its lemma."""

    def run(self, parsed: ParsedChunk) -> Counter[tuple[str, str, str]]:
        counts: Counter[tuple[str, str, str]] = Counter()
        for language, sentences in parsed.by_language:
            pairs: Counter[tuple[str, str]] = Counter()
            for sentence, lemmas in zip(sentences, language.model.lemmas(one.words for one in sentences), strict=True):
                pairs.update(zip(sentence.words, lemmas, strict=True))
                pairs.update(_joined_words(parsed.chunk.surface(sentence), sentence.words, lemmas))
            particles = language.model.preprocessor.particles  # an engine sees `kommt` without its `an`
            for (form, lemma), count in pairs.items():
                counts[language.name, form, particles.base_verb(form, lemma) if particles else lemma] += count
        return counts


def _joined_words(surface: Surface, forms: Sequence[str], lemmas: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields what an engine leaves whole and the model cuts, as `armaque` or `l'eau`, with its longest word's lemma."""
    text, first, end = "", 0, 0
    following = [*surface.tokens[1:], ""]
    for token, size, space, after in zip(surface.tokens, surface.sizes, surface.spaces, following, strict=True):
        text, end = text + token, end + size
        if space or not (_is_within_word(token[-1:]) and _is_within_word(after[:1]) and _TOKEN.match(token)):
            if end - first > 1:
                yield text, lemmas[max(range(first, end), key=lambda word: len(forms[word].strip(_AROUND_TOKEN)))]
            text, first = "", end


def _is_within_word(character: str) -> bool:
    return character.isalpha() or character in ("'", "’")


def _token(form: str) -> str | None:
    """Strips the form as an engine would. Numbers, addresses and the like need no key."""
    token = form.strip(_AROUND_TOKEN)
    return token if len(token) <= MAX_WORD_CHARS and _TOKEN.fullmatch(token) and is_word(token) else None


def _hyphenated_parts(form: str, lemma: str) -> list[tuple[str, str]]:
    """Pairs the parts of a hyphenated form and its lemma, since engines also index each part of `arcs-en-ciel`."""
    if "-" not in form or form.count("-") != lemma.count("-"):
        return []
    return list(zip(form.split("-"), lemma.split("-"), strict=True))


def _key(form: str, lemma_of: Mapping[str, str]) -> str:
    """Follows a form to its lemma, and on to that word's lemma, so that a query for a lemma finds all of its forms."""
    path = [form]
    while (lemma := lemma_of.get(path[-1], path[-1])) not in path:
        path.append(lemma)
    return min(path[path.index(lemma) :])

"""A vocabulary list: each lemma with its part of speech, its counts, its forms and an example."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.formats.listings import Cells, Listing, by_language
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.runtime.word_filter import is_word
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, Job, ParsedChunk
from lemmaflow.tasks.places import place_of
from lemmaflow.tasks.routing import Language
from lemmaflow.tasks.word_tables.headwords import Analysis, Use, headwords, unjoined
from lemmaflow.terms.agreement import feature
from lemmaflow.text.records import Surface, nfc
from lemmaflow.text.words import Tags

_CONTEXT_CHARS = 80  # on each side of an example's word
_FEWEST_WORDS_IN_EXAMPLE = 5  # a heading shows little of a word's use
_HEADER = ("lemma", "upos", "count", "documents", "forms", "example", "frequency", "first", "gender")


@dataclass
class _Counts:
    """The counts and examples of a chunk, a file or the corpus. Flat tables pickle and add up faster than objects."""

    uses: Counter[Use] = field(default_factory=Counter)
    # By the analyses of one family that a document has, since they may become one row. In a chunk, only a table's rows.
    documents: Counter[frozenset[Analysis]] = field(default_factory=Counter)
    places: dict[Analysis, str] = field(default_factory=dict)
    examples: dict[Use, str] = field(default_factory=dict)
    short_examples: dict[Use, str] = field(default_factory=dict)

    def update(self, later: "_Counts") -> None:
        self.uses.update(later.uses)
        self.documents.update(later.documents)
        for name in ("places", "examples", "short_examples"):
            own, others = getattr(self, name), getattr(later, name)
            own.update({key: text for key, text in others.items() if key not in own})

    def add_document(self, uses: Iterable[Use]) -> None:
        families = defaultdict(set)
        for use in uses:
            families[use.analysis.family].add(use.analysis)
        self.documents.update(map(frozenset, families.values()))

    def add_file(self, file: "_Counts") -> None:
        """A document is a row of a table of texts, or else the whole file."""
        if not file.documents:
            file.add_document(file.uses)
        self.update(file)


def vocabulary(driver: Driver) -> Listing:
    """Builds the list, with the commonest lemmas of each language first."""
    total = _Counts()
    driver.run(_CountJob(), EachFile(total.add_file))
    return by_language(_HEADER, {name: _rows(total, language) for name, language in driver.router.languages.items()})


def _rows(total: _Counts, language: Language) -> list[Cells]:
    families: dict[str, Counter[Use]] = defaultdict(Counter)
    for use, count in total.uses.items():
        if use.analysis.language == language.name:
            families[use.analysis.family][use] = count
    row_of: dict[Analysis, tuple[str, str]] = {}
    uses_in: dict[tuple[str, str], Counter[Use]] = defaultdict(Counter)
    for uses in families.values():
        for analysis, (lemma, upos) in headwords(uses).items():
            row_of[analysis] = language.word_filter.spell(lemma), upos
        for use, count in uses.items():
            uses_in[row_of[use.analysis]][use] = count
    documents: Counter[tuple[str, str] | None] = Counter()
    for analyses, count in total.documents.items():
        documents.update(dict.fromkeys(map(row_of.get, analyses), count))

    rows: list[Cells] = []
    for lemma, upos in sorted(uses_in, key=lambda row: (-uses_in[row].total(), row[0].casefold(), row)):
        uses = uses_in[lemma, upos]
        forms = _commonest(uses, "form")
        if language.word_filter.kept(forms[:1], [lemma], [Tags(upos)]):
            gender = next(filter(None, _commonest(uses, "gender")), None) if upos == "NOUN" else None
            frequency = round(language.model.frequency(lemma), 2) or None
            cells = [lemma, upos or None, uses.total(), documents[lemma, upos], forms, _example(total, uses)]
            rows.append([*cells, frequency, total.places[next(iter(uses)).analysis], gender])
    return rows


def _commonest(uses: Counter[Use], attribute: str) -> list[str]:
    counts: Counter[str] = Counter()
    for use, count in uses.items():
        counts[getattr(use, attribute)] += count
    return [value for value, _ in counts.most_common()]


def _example(total: _Counts, uses: Counter[Use]) -> str:
    """Shows the commonest use. The first may be one that the model has misread, as the noun `pas` for the negation."""
    use = max(uses, key=lambda use: (use in total.examples, uses[use]))
    return total.examples.get(use) or total.short_examples[use]


class _CountJob(Job[_Counts]):
    def run(self, parsed: ParsedChunk) -> _Counts:
        counts = _Counts()
        for language, sentences in parsed.by_language:
            _count(counts, parsed, language, sentences)
        return counts


def _count(counts: _Counts, parsed: ParsedChunk, language: Language, sentences: list[Sentence]) -> None:
    in_rows: dict[int, list[Use]] = defaultdict(list)
    use_of = functools.cache(functools.partial(_use, language))
    for sentence, (lemmas, tags) in zip(sentences, _lemmas_and_tags(language.model, sentences), strict=True):
        found = list(map(use_of, sentence.words, lemmas, tags, _tags_before(sentence, tags)))
        counts.uses.update(filter(None, found))
        examples = counts.examples if len(lemmas) >= _FEWEST_WORDS_IN_EXAMPLE else counts.short_examples
        if new := {use: found.index(use) for use in found if use and use not in examples}:
            text = _Text(parsed.chunk.surface(sentence))
            for use, word in new.items():
                examples[use] = text.around(word)
                if use.analysis not in counts.places:
                    counts.places[use.analysis] = str(place_of(parsed, sentence, word))
        if parsed.shape is Shape.TEXTS:
            in_rows[sentence.positions[0]] += filter(None, found)
    for uses in in_rows.values():
        counts.add_document(uses)


def _lemmas_and_tags(model: LoadedModel, sentences: list[Sentence]) -> Iterator[tuple[list[str], list[Tags]]]:
    words = [sentence.words for sentence in sentences]
    if model.has_tags:
        return ((best.lemmas, best.tags or []) for best in model.best(words, tags=True))
    return ((lemmas, [Tags()] * len(lemmas)) for lemmas in model.lemmas(words))


def _tags_before(sentence: Sentence, tags: list[Tags]) -> Iterator[Tags | None]:
    """Yields for each word the tags of the one before it, or None after a mark or a line break."""
    yield None
    cut = sentence.cut
    for word, form in enumerate(sentence.words[:-1]):
        ends_line = cut and "\n" in cut.text[cut.ends[word] : cut.starts[word + 1]]
        yield tags[word] if form[:1].isalpha() and not ends_line else None


def _use(language: Language, form: str, lemma: str, tags: Tags, before: Tags | None) -> Use | None:
    """Describes a word that may be listed. Marks and numbers are so only if their class is asked for."""
    is_listed = len(form) <= MAX_WORD_CHARS and (is_word(form) or tags.upos in language.word_filter.classes)
    if not is_listed or language.word_filter.is_stop_word(form, lemma):
        return None
    analysis = Analysis(language.name, unjoined(lemma).lower(), lemma, tags.upos, form[0].isupper())
    gender = feature(tags.feats, "Gender")
    # The gender of a new noun is a guess, unless its article or adjective shows it.
    is_sure = gender and ((before and feature(before.feats, "Gender") == gender) or language.model.knows(lemma))
    return Use(analysis, nfc(form), gender if is_sure else "", before.upos if before else None)


class _Text:
    """A sentence on one line, and where its words are."""

    def __init__(self, surface: Surface) -> None:
        self._text = surface.text
        lengths = [len(token) + space for token, space in zip(surface.tokens, surface.spaces, strict=True)]
        spans = itertools.pairwise(itertools.accumulate(lengths, initial=0))
        self._spans = [span for span, size in zip(spans, surface.sizes, strict=True) for _ in range(size)]

    def around(self, word: int) -> str:
        """Returns the sentence, or of a long one the whole words near this one."""
        text, (start, end) = self._text, self._spans[word]
        if len(text) <= 2 * _CONTEXT_CHARS:
            return text
        before, after = text[max(start - _CONTEXT_CHARS, 0) : start], text[end : end + _CONTEXT_CHARS]
        if start > _CONTEXT_CHARS:
            before = "… " + before.split(" ", 1)[-1]
        if end + _CONTEXT_CHARS < len(text):
            after = after.rsplit(" ", 1)[0] + " …"
        return before + text[start:end] + after

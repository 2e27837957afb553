"""A vocabulary list: each lemma with its part of speech, its counts, its forms and an example."""

import bisect
import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lemmaflow.formats.base import Sentence, Shape
from lemmaflow.formats.listings import Cells, Listing, by_language
from lemmaflow.limits import MAX_WORD_CHARS
from lemmaflow.runtime.word_filter import is_word
from lemmaflow.tasks.driver import Driver
from lemmaflow.tasks.jobs import EachFile, Job, ParsedChunk
from lemmaflow.tasks.routing import Language
from lemmaflow.tasks.word_tables.headwords import Analysis, Use, headwords, unjoined
from lemmaflow.terms.agreement import feature
from lemmaflow.text.records import Surface, nfc
from lemmaflow.text.words import Tags

_CONTEXT_TOKENS = 20  # on each side of an example's word
_FEWEST_WORDS_IN_EXAMPLE = 5  # a heading shows little of a word's use
_HEADER = ("lemma", "upos", "count", "documents", "forms", "example", "frequency", "first", "gender")


@dataclass
class _Counts:
    """The counts and examples of a chunk, a file or the corpus. Flat tables pickle and add up faster than objects."""

    uses: Counter[Use] = field(default_factory=Counter)
    # By the analyses of one family that a document has, since they may become one row. In a chunk, only a table's rows.
    documents: Counter[frozenset[Analysis]] = field(default_factory=Counter)
    places: dict[Analysis, str] = field(default_factory=dict)
    examples: dict[tuple[Use, bool], str] = field(default_factory=dict)  # by whether the sentence is long enough

    def update(self, later: "_Counts") -> None:
        self.uses.update(later.uses)
        self.documents.update(later.documents)
        self.places.update({key: place for key, place in later.places.items() if key not in self.places})
        self.examples.update({key: text for key, text in later.examples.items() if key not in self.examples})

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
    frequencies = dict(zip(uses_in, language.model.frequencies([lemma for lemma, _ in uses_in]), strict=True))
    for lemma, upos in sorted(uses_in, key=lambda row: (-uses_in[row].total(), row[0].casefold(), row)):
        uses = uses_in[lemma, upos]
        forms = _commonest(uses, "form")
        if language.word_filter.kept(forms[:1], [lemma], [Tags(upos)]):
            uninflected = Counter({use: count for use, count in uses.items() if use.form == lemma and use.gender})
            gender = next(filter(None, _commonest(uninflected or uses, "gender")), None) if upos == "NOUN" else None
            frequency = round(frequencies[lemma, upos], 2) or None
            # The commonest use is shown. The first may be misread, as the noun `pas` for the negation.
            shown = max(uses, key=lambda use: ((use, True) in total.examples, uses[use]))
            example = total.examples.get((shown, True)) or total.examples[shown, False]
            cells = [lemma, upos or None, uses.total(), documents[lemma, upos], forms, example]
            rows.append([*cells, frequency, total.places[next(iter(uses)).analysis], gender])
    return rows


def _commonest(uses: Counter[Use], attribute: str) -> list[str]:
    counts: Counter[str] = Counter()
    for use, count in uses.items():
        counts[getattr(use, attribute)] += count
    return [value for value, _ in counts.most_common()]


class _CountJob(Job[_Counts]):
    """Only a use's first example is kept, so each worker remembers which ones it has sent for the current file."""

    def __init__(self) -> None:
        self._file_name = ""
        self._sent: set[tuple[Use, bool]] = set()

    def run(self, parsed: ParsedChunk) -> _Counts:
        if parsed.file_name != self._file_name:  # the last file may have failed, and its examples be lost
            self._file_name, self._sent = parsed.file_name, set()
        counts = _Counts()
        for language, sentences in parsed.by_language:
            self._count(counts, parsed, language, sentences)
        return counts

    def _count(self, counts: _Counts, parsed: ParsedChunk, language: Language, sentences: list[Sentence]) -> None:
        in_rows: dict[int, list[Use]] = defaultdict(list)
        use_of = functools.cache(functools.partial(_use, language))
        tagged = language.model.tagged(sentence.words for sentence in sentences)
        for sentence, (lemmas, tags) in zip(sentences, tagged, strict=True):
            tags = tags or [Tags()] * len(lemmas)
            found = list(map(use_of, sentence.words, lemmas, tags, _tags_before(sentence, tags)))
            counts.uses.update(filter(None, found))
            is_long, spelled = len(lemmas) >= _FEWEST_WORDS_IN_EXAMPLE, None
            for word, use in enumerate(found):
                if use and (use, is_long) not in self._sent:
                    self._sent.add((use, is_long))
                    spelled = spelled or _Spelled(parsed.chunk.surface(sentence))
                    counts.examples[use, is_long] = spelled.around(word)
                    if use.analysis not in counts.places:
                        counts.places[use.analysis] = str(parsed.place(sentence, word))
            if parsed.shape is Shape.TEXTS:
                in_rows[sentence.positions[0]] += filter(None, found)
        for uses in in_rows.values():
            counts.add_document(uses)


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


class _Spelled:
    """A sentence's text, with the offsets of its tokens."""

    def __init__(self, surface: Surface) -> None:
        tokens = [token + " " * space for token, space in zip(surface.tokens, surface.spaces, strict=True)]
        self._text, self._offsets = "".join(tokens), [0, *itertools.accumulate(map(len, tokens))]
        self._word_ends = list(itertools.accumulate(surface.sizes))

    def around(self, word: int) -> str:
        """Spells the sentence, or of a long one the tokens near this word."""
        token, count = bisect.bisect_right(self._word_ends, word), len(self._word_ends)
        start, end = max(token - _CONTEXT_TOKENS, 0), min(token + _CONTEXT_TOKENS + 1, count)
        text = self._text[self._offsets[start] : self._offsets[end]].rstrip(" ")
        return "… " * (start > 0) + text + " …" * (end < count)

"""Counting the texts of each language, and those that look like none of the models' languages."""

import logging
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from lemmaflow.formats.tables.texts import TextsChunk
from lemmaflow.tasks.jobs import ParsedChunk
from lemmaflow.tasks.routing import Router

log = logging.getLogger(__name__)

_WORDS_JUDGED = 500  # of each text


@dataclass
class LanguageCounts:
    by_language: Counter[str] = field(default_factory=Counter)
    foreign: int = 0
    first_foreign: str = ""  # its file and row

    @classmethod
    def of(cls, parsed: ParsedChunk, by_row: bool) -> "LanguageCounts":
        """Counts the chunk as one text, or else each of its rows or lines."""
        counts = cls()
        for language, sentences in parsed.by_language:
            texts: dict[int, list[str]] = defaultdict(list)
            for sentence in sentences:
                words = texts[sentence.positions[0] if by_row else 0]
                if len(words) < _WORDS_JUDGED:
                    words += filter(str.isalpha, sentence.forms)
            counts.by_language[language.name] = len(texts)

            judge = language.model.familiarity
            is_list = all(len(sentence.forms) == 1 for sentence in sentences)  # no model knows most words of a list
            if judge and not is_list:
                for row, is_foreign in zip(texts, judge.look_foreign(list(texts.values())), strict=True):
                    if is_foreign:
                        counts.foreign += 1
                        where = f", row {parsed.chunk.lines[row]}" if isinstance(parsed.chunk, TextsChunk) else ""
                        counts.first_foreign = counts.first_foreign or parsed.file_name + where
        return counts

    def update(self, later: "LanguageCounts") -> None:
        self.by_language += later.by_language
        self.foreign += later.foreign
        self.first_foreign = self.first_foreign or later.first_foreign

    def report(self, router: Router) -> None:
        if router.has_several:
            log.info(
                "Texts by language: %s.", ", ".join(f"{name} {self.by_language[name]:,}" for name in router.languages)
            )
        if self.foreign:
            verb = "looks" if self.foreign == 1 else "look"
            found = f"{self.foreign:,} of {self.by_language.total():,} texts {verb} like another language"
            log.warning("%s, first in %s. Give a model for each language, as in fr,nl,en.", found, self.first_foreign)

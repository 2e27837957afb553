"""What `get` means to learn from, by the catalogue alone."""

from dataclasses import dataclass

from lemmaflow.errors import LemmaflowError
from lemmaflow.languages import catalogue
from lemmaflow.languages.catalogue import Treebank
from lemmaflow.languages.word_lists.sources import possible_sources, sources_for


@dataclass(frozen=True)
class Plan:
    default: Treebank  # whose conventions the model follows, and on which it is scored
    further: list[Treebank]
    is_language: bool  # a language was asked for, and not one treebank
    commercial: bool

    @classmethod
    def for_name(cls, name: str, commercial: bool) -> "Plan":
        default, is_language = catalogue.choose(name, commercial), catalogue.is_language(name)
        further = catalogue.further_treebanks(default, commercial) if is_language else []
        return cls(default, further, is_language, commercial)

    @property
    def name(self) -> str:
        """Gives the name that its model is stored under, unless the user gives one."""
        if not self.further:
            return self.default.name
        return f"{self.default.name.partition('-')[0]}-{'commercial' if self.commercial else 'all'}"

    @property
    def word_lists(self) -> str | None:
        """Gives the value for data.word_lists: a language's code, or None where no list covers it."""
        code = self.default.word_list_code
        return code if code and sources_for(code, self.commercial) else None

    @property
    def leaves_out_word_lists(self) -> bool:
        """Says whether some of the language's word lists are left out for their licence."""
        code = self.default.word_list_code
        sources = possible_sources(code) if self.commercial and code else []
        return not all(source.allows_commercial_use for source in sources)

    def check_licence(self, treebank: str, licence: str) -> None:
        """Refuses a treebank whose own files state a licence that does not suit --commercial."""
        if self.commercial and not catalogue.allows_commercial_use(licence):
            raise LemmaflowError(
                f"{treebank} states the licence {licence}, which is not known to allow commercial use. "
                f"Name another treebank from: lemmaflow languages {self.default.code} --commercial"
            )

"""The bodies of requests and answers, from which FastAPI makes the OpenAPI schema."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from lemmaflow.limits import MAX_LINE_CHARS, MAX_WORD_CHARS
from lemmaflow.text.words import Reading, TermMatch, Word

# Where it checks a length, pydantic also refuses half a surrogate pair.
Text = Annotated[str, Field(max_length=MAX_LINE_CHARS)]
Term = Annotated[str, Field(max_length=MAX_WORD_CHARS)]


class ModelRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)  # or a misspelt option would do nothing

    model: Text | None = Field(None, description="One of the names in /health. A service of one model needs none.")


class TextsRequest(ModelRequest):
    texts: list[Text | None] = Field(examples=[["Les chats mangeaient."]])


class LemmatizeRequest(TextsRequest):
    keep: Term | list[Term] | None = Field(None, description="Parts of speech, or `content`.", examples=["content"])
    lower: bool = Field(False, description="Give the lemmas in lower case.")
    stop_words: list[Term] = Field(default_factory=list, description="Forms or lemmas to drop, in any case.")


class TermsRequest(ModelRequest):
    terms: list[Term] = Field(examples=[["cartes bleues"]])


class WordsRequest(ModelRequest):
    words: list[Term] = Field(examples=[["portes"]])


class FindRequest(TextsRequest, TermsRequest):
    overlapping: bool = Field(False, description="Give all matches. By default the longest wins.")


class Lemmas(BaseModel):
    lemmas: list[list[str] | None] = Field(description="For each text, the lemmas of its words.")


class Analyses(BaseModel):
    documents: list[list[list[Word]] | None] = Field(description="For each text, its sentences of words.")


class TermLemmas(BaseModel):
    lemmas: list[str] = Field(description="For each term, its lemma.")


class Readings(BaseModel):
    readings: list[list[Reading]] = Field(description="For each word, its lemmas with their parts of speech.")


class Matches(BaseModel):
    matches: list[list[TermMatch]] = Field(description="For each text, where it has a form of one of the terms.")


class Health(BaseModel):
    status: str
    models: list[str]


class Failure(BaseModel):
    detail: str = Field(description="The cause and the remedy.")

"""The spaCy pipe `lemmaflow`. spaCy finds it through an entry point."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, MorphAnalysis, Span, Token
from spacy.util import minibatch

from lemmaflow.errors import LemmaflowError
from lemmaflow.lemmatizer import Lemmatizer
from lemmaflow.model.model_file import read_model_bytes
from lemmaflow.model.stored_models import MODEL_FILE_NAME
from lemmaflow.runtime.loaded_model import LoadedModel
from lemmaflow.text.words import Word

_MARKUP = frozenset("<>&*_~.`")


def _words_of_tokens(span: Span, lemmatizer: Lemmatizer) -> list[tuple[Token, list[str]]]:
    """Finds each token's words as the model knows them. A token that is mere markup, as the `b` of `<b>` is, has none.

    spaCy keeps French `aux` as one token, which is the words `à les`, and leaves markup on words, as in `prices</b`.
    """
    contractions, words, covered = {}, defaultdict(list), set[int]()
    for cut in lemmatizer.segment(span.text):
        for first, size, form in cut.contractions:
            contractions[span.start_char + cut.starts[first], form] = cut.words[first : first + size]
        for word, start, end in zip(cut.words, cut.starts, cut.ends, strict=True):
            words[span.start_char + start].append((word, span.start_char + end))
            covered.update(range(span.start_char + start, span.start_char + end))

    def words_of(token: Token) -> list[str]:
        indexes = range(token.idx, token.idx + len(token))
        if covered.isdisjoint(indexes):
            return []
        within = [word for index in indexes for word, end in words.get(index, ()) if end <= indexes.stop]
        if not _MARKUP.isdisjoint(token.text) and any(map(str.isalpha, "".join(within))):
            return within
        return contractions.get((token.idx, token.text), [token.text])

    return [(token, words_of(token)) for token in span if not token.is_space]


class LemmaflowPipe:
    """A spaCy pipe that sets each token's lemma, and its tags if they are asked for.

    The model is read on first use: after `spacy.load` it comes from the pipeline's folder, not from `model`.
    """

    def __init__(self, model: str, threads: int, overwrite: bool, tags: bool = False) -> None:
        self._model, self._threads, self._overwrite, self._tags = model, threads, overwrite, tags
        self._content: bytes | None = None
        self._lemmatizer: Lemmatizer | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        if self._lemmatizer is None:
            self._lemmatizer = Lemmatizer(LoadedModel.from_bytes(self.to_bytes(), self._model, self._threads))
        if self._tags and not self._lemmatizer.has_tags:
            raise LemmaflowError(
                f"{self._model} has learnt no tags. Set tags to false, or train on a corpus with UPOS."
            )
        for batch in minibatch(docs, batch_size):
            spans = [span for doc in batch for span in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])]
            sentences = [_words_of_tokens(span, self._lemmatizer) for span in spans]
            forms = [[form for _, own in sentence for form in own] for sentence in sentences]
            if self._tags:
                words = list(itertools.chain.from_iterable(self._lemmatizer.analyze(forms)))
                lemmas = [word.lemma for word in words]
            else:
                lemmas = list(itertools.chain.from_iterable(self._lemmatizer.stream(forms)))
            first = 0
            for token, own in itertools.chain.from_iterable(sentences):
                if self._overwrite or not token.lemma:
                    token.lemma_ = " ".join(lemmas[first : first + len(own)]) or token.text
                if self._tags and own:
                    self._set_tags(token, words[first])
                first += len(own)
            for token in (token for span in spans for token in span if token.is_space):
                token.lemma_ = token.text
            yield from batch

    def _set_tags(self, token: Token, word: Word) -> None:
        if word.upos and (self._overwrite or not token.pos):
            if word.upos in IDS:
                token.pos_ = word.upos
            else:  # spaCy keeps `pos` for the universal ones
                token.tag_ = word.upos
        if word.feats and (self._overwrite or not token.has_morph()):
            token.morph = MorphAnalysis(token.vocab, word.feats if "=" in word.feats else "")

    def to_bytes(self, **_: Any) -> bytes:
        self._content = self._content or read_model_bytes(Path(self._model).expanduser())
        return self._content

    def from_bytes(self, content: bytes, **_: Any) -> "LemmaflowPipe":
        self._content, self._lemmatizer = content, None
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, MODEL_FILE_NAME).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> "LemmaflowPipe":
        return self.from_bytes(read_model_bytes(Path(path)))


@Language.factory("lemmaflow", assigns=["token.lemma"], default_config={"threads": 1, "overwrite": True, "tags": False})
def make_pipe(nlp: Language, name: str, model: str, threads: int, overwrite: bool, tags: bool) -> LemmaflowPipe:
    return LemmaflowPipe(model, threads, overwrite, tags)

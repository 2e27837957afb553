"""The spaCy pipe `lemmaflow`. spaCy finds it through an entry point."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from lemmaflow.runtime.lemmatizer import Lemmatizer
from lemmaflow.runtime.model_file import MODEL_FILE_NAME, read_model_bytes


class LemmaflowPipe:
    """The model is read on first use: after `spacy.load` it comes from the pipeline's folder, not from `model`."""

    def __init__(self, model: str, threads: int, overwrite: bool) -> None:
        self._model, self._threads, self._overwrite = model, threads, overwrite
        self._content: bytes | None = None
        self._lemmatizer: Lemmatizer | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        if self._lemmatizer is None:
            self._lemmatizer = Lemmatizer(self.to_bytes(), self._model, self._threads, {})
        for batch in minibatch(docs, batch_size):
            spans = [span for doc in batch for span in (doc.sents if doc.has_annotation("SENT_START") else [doc[:]])]
            sentences = [[token for token in span if not token.is_space] for span in spans]
            lemmas = self._lemmatizer.lemmatize([token.text for token in sentence] for sentence in sentences)
            for sentence, found in zip(sentences, lemmas, strict=True):
                for token, lemma in zip(sentence, found, strict=True):
                    if self._overwrite or not token.lemma:
                        token.lemma_ = lemma
            for token in (token for span in spans for token in span if token.is_space):
                token.lemma_ = token.text
            yield from batch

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


@Language.factory("lemmaflow", assigns=["token.lemma"], default_config={"threads": 1, "overwrite": True})
def make_pipe(nlp: Language, name: str, model: str, threads: int, overwrite: bool) -> LemmaflowPipe:
    return LemmaflowPipe(model, threads, overwrite)

"""Training or reading word vectors, and cutting them down to what a checkpoint should carry."""

import hashlib
import io
import itertools
import json
import logging
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.files import cache_folder
from lemmaflow.formats.text_file import TextFile, extension, open_binary
from lemmaflow.model.archive import Archive, write_archive
from lemmaflow.stored import to_stored
from lemmaflow.text.arrays import Array
from lemmaflow.text.records import nfc
from lemmaflow.text.vectors import WordVectors, character_ngrams
from lemmaflow.training.pretrained.cache import cached_file

log = logging.getLogger(__name__)

_WORDS_READ = 500_000  # five passes over a small corpus leave fastText's vectors all but random
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_HEADER = re.compile(r"(\d+) +(\d+)\s*")


def train_fasttext(
    sentences: Iterable[Sequence[str]], forms: set[str], *, max_words: int, max_ngrams: int, **settings: Any
) -> WordVectors:
    """Trains fastText vectors. `settings` are fastText's own. The result is cached by them and by the text."""
    import fasttext

    with tempfile.TemporaryDirectory() as scratch:
        digest = hashlib.sha256(json.dumps([settings, max_words, max_ngrams, sorted(forms)], sort_keys=True).encode())
        with (text := Path(scratch, "text")).open("wb") as file:
            words = 0
            for sentence in sentences:
                words += len(sentence)
                digest.update(line := (" ".join(sentence) + "\n").encode())
                file.write(line)
        settings["epoch"] = settings["epoch"] or min(max(_WORDS_READ // words, 5), 40)

        def train() -> bytes:
            log.info("Training fastText vectors")
            try:
                model = fasttext.train_unsupervised(str(text), verbose=0, **settings)
            except (TypeError, ValueError, RuntimeError) as error:
                raise LemmaflowError(f"fastText could not train: {error}. Check embeddings.vectors.") from None
            vectors = _from_fasttext(model, forms, max_words, max_ngrams, None)
            write_archive(archive := io.BytesIO(), {"vectors": to_stored(vectors)})
            return archive.getvalue()

        cached = cached_file(cache_folder("fasttext") / f"{digest.hexdigest()[:32]}.zip", train)
    return WordVectors(**Archive(cached.read_bytes(), cached).read("vectors"))


def read_pretrained(
    forms: set[str], *, path: str, encoding: str, max_words: int, max_ngrams: int, max_size: int
) -> WordVectors:
    """Reads the vectors of the training forms and of the file's first `max_words` words, its most frequent."""
    file = Path(path).expanduser()
    with open_binary(file) as stream:
        start = stream.read(4096)
    if start.startswith(_FASTTEXT_MAGIC):
        return _from_fasttext(_load_fasttext(file), forms, max_words, max_ngrams, max_size)
    wanted = forms | {form.lower() for form in forms}
    rows = _word2vec_rows(file, encoding) if extension(file) == ".bin" else _text_rows(file, encoding)
    kept: dict[str, Array] = {}
    for rank, (word, line, values) in enumerate(rows):
        if (word := nfc(word)) not in kept and (rank < max_words or word in wanted):
            try:
                kept[word] = np.array(values, np.float32)
                if not np.isfinite(kept[word]).all():
                    raise ValueError("a value is not finite")
            except ValueError as error:
                raise error_at(file, line, f"{error}. Mend or remove the row.") from None
    if not kept:
        raise LemmaflowError(f"{file} holds no vectors.")
    return _reduced(list(kept), [], [1, 0], np.stack(list(kept.values())), max_size)


def _load_fasttext(path: Path) -> Any:
    import fasttext

    if path.suffix.lower() == ".gz":
        raise LemmaflowError(f"{path}: fastText reads only unpacked models. Run gunzip on it first.")
    try:
        return fasttext.load_model(str(path))
    except (ValueError, RuntimeError, MemoryError) as error:
        raise LemmaflowError(f"{path} is a damaged fastText model ({error}). Fetch it again.") from None


def _text_rows(path: Path, encoding: str) -> Iterator[tuple[str, int, Any]]:
    width = None
    for number, line in enumerate(TextFile(path, encoding), 1):
        if number == 1 and (header := _HEADER.fullmatch(line)):
            width = int(header[2])
        elif not line.isspace():
            word, *values = filter(None, line.rstrip("\r\n").replace("\t", " ").split(" "))
            width = width or len(values)
            if len(values) != width or not width:
                raise error_at(
                    path, number, f"{len(values)} values where {width or 'some'} are expected. Mend or remove the row."
                )
            yield word, number, values


def _word2vec_rows(path: Path, encoding: str) -> Iterator[tuple[str, int, Any]]:
    with open_binary(path) as file:
        header = _HEADER.fullmatch(file.readline(100).decode("latin-1"))
        if not header or not 0 < int(header[2]) < 100_000:
            raise LemmaflowError(f"{path} is neither a fastText model nor a word2vec binary. Name a text file .vec.")
        size = 4 * int(header[2])
        for number in range(2, int(header[1]) + 2):
            word = b"".join(itertools.takewhile(lambda byte: byte not in (b" ", b""), iter(lambda: file.read(1), None)))
            if len(values := file.read(size)) < size:
                raise error_at(path, number, "the file ends in the middle of a vector. Fetch it again.")
            # word2vec cuts long words at a byte count, even inside a character.
            yield word.decode(encoding, "replace").strip(), number, np.frombuffer(values, "<f4")


def _from_fasttext(model: Any, forms: set[str], max_words: int, max_ngrams: int, max_size: int | None) -> WordVectors:
    listed = model.get_words(on_unicode_error="replace")
    words = [word for rank, word in enumerate(listed) if rank < max_words or nfc(word) in forms]
    settings = model.f.getArgs()
    sizes = [settings.minn, settings.maxn if settings.bucket else 0]
    counts = Counter(ngram for word in words for ngram in character_ngrams(word, *sizes))
    ngrams = [ngram for ngram, count in counts.most_common(max_ngrams) if count > 1]
    # From the raw rows: fastText's builds disagree on whether get_word_vector normalises.
    rows = np.array(model.f.getInputMatrix(), copy=False)
    matrix = [rows[model.get_subwords(word)[1].astype(int)].mean(axis=0) for word in words]
    matrix += [rows[model.get_subword_id(ngram)] for ngram in ngrams]
    return _reduced([nfc(word) for word in words], ngrams, sizes, np.stack(matrix), max_size)


def _reduced(words: list[str], ngrams: list[str], sizes: list[int], matrix: Array, max_size: int | None) -> WordVectors:
    """Centres the vectors, projects them on `max_size` principal directions, and rounds to half precision."""
    matrix = matrix - matrix[: len(words)].mean(axis=0)
    if max_size and matrix.shape[1] > max_size:
        _, directions = np.linalg.eigh(matrix[: len(words)].T @ matrix[: len(words)])
        matrix = matrix @ directions[:, -max_size:]
    matrix *= 100 / max(np.abs(matrix).max(), 1e-12)
    return WordVectors(words, ngrams, sizes, matrix.astype(np.float16))

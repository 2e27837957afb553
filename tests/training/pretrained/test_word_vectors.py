import fasttext
import numpy as np
import pytest
from helpers import SAMPLES, write

from lemmaflow import LemmaflowError
from lemmaflow.training.pretrained.word_vectors import read_pretrained


def vectors(path, forms=(), **changes):
    settings = {"encoding": "utf-8", "max_words": 1000, "max_ngrams": 100_000, "max_size": 100} | changes
    return read_pretrained(set(forms), path=str(path), **settings)


def test_text_and_word2vec_files_give_the_same_vectors(tmp_path):
    rows = {"été": [1, 0, 2], "cat": [0, 3, 1], "dog": [2, 2, 0]}
    text = "".join(f"{word} {' '.join(map(str, row))} \r\n" for word, row in rows.items())
    (tmp_path / "w.bin").write_bytes(
        b"3 3\n" + b"".join(f"{w} ".encode() + np.float32(row).tobytes() + b"\n" for w, row in rows.items())
    )
    paths = [
        write(tmp_path / "a.vec", text, "utf-8-sig"),
        write(tmp_path / "b.vec", "3 3\n" + text),
        tmp_path / "w.bin",
    ]
    centred = np.array([0, -5 / 3, 1])
    for path in paths:
        np.testing.assert_allclose(
            vectors(path).lookup(["Été", "absent"]), [5 * centred / np.linalg.norm(centred), [0] * 3], atol=0.01
        )
    assert vectors(paths[0], ["dog"], max_words=1, max_size=2).matrix.shape == (2, 2)
    with pytest.raises(LemmaflowError, match="line 4: 2 values where 3"):
        vectors(write(tmp_path / "c.vec", text + "hen 1 2\n"))


def test_a_fasttext_model_gives_unseen_words_a_vector(tmp_path):
    model = fasttext.train_unsupervised(
        str(SAMPLES / "english/train.tsv"), dim=16, bucket=50_000, minCount=1, thread=1, verbose=0
    )
    model.save_model(str(tmp_path / "f.bin"))
    found = vectors(tmp_path / "f.bin")
    unseen, related, unrelated = found.lookup(["neighbourz", "neighbour", "cats"])
    assert found.width == 16
    assert unseen @ related > max(unseen @ unrelated, 15)

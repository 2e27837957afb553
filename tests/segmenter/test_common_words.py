"""In a script without spaces, a list of common words shows where the words end that the corpus lacks."""

import random

from lemmaflow.text.records import Record, Surface
from lemmaflow.training.segmenter import learn_segmenter


def test_listed_words_are_cut_whole():
    rng, letters = random.Random(0), [chr(0x4E00 + number) for number in range(300)]
    words = ["".join(rng.choices(letters, k=rng.choice([2, 3]))) for _ in range(2000)]
    corpus = [tuple(words[start : start + 6]) for start in range(0, 1800, 6)]
    records = [Record(own, surface=Surface(own, [1] * 6, [0] * 6)) for own in corpus]
    new = words[1900:1920]
    assert learn_segmenter(records, words).segment("".join(new))[0].words == new
    assert learn_segmenter(records).segment("".join(new))[0].words != new

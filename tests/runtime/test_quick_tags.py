"""Tags by the quick path, which scores only the words that their form leaves open."""

import pytest
from helpers import SAMPLES, STORED

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions

RECORDS = read_labelled(SAMPLES / "english_treebank/train.conllu", ReadOptions())
SENTENCES = [*(list(record.words) for record in RECORDS), [], ["", "x" * 300, "cats"], "he left a saw".split() * 80]


@pytest.mark.parametrize("name", ["treebank", "ranker_word_lists", "ranker_small"])
def test_the_quick_path_gives_the_lemmas_and_tags_of_the_full_one(name):
    model = Lemmatizer.load(STORED / f"4/{name}.lemmaflow")._model
    expected = [(best.lemmas, best.tags) for best in model.best(SENTENCES, tags=True)]
    assert list(model.tagged(SENTENCES)) == expected


def test_a_model_without_a_tagger_gives_no_tags(english_model):
    assert list(Lemmatizer.load(english_model)._model.tagged([["cats"]])) == [(["cat"], None)]

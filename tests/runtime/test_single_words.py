"""A word without a sentence: its one lemma by every route, all of its readings, and the fragments that teach them."""

import csv
import json

import pytest
import treebanks
from helpers import fail, succeed, write

from lemmaflow import Lemmatizer, Reading
from lemmaflow.corpus.datasets import deriving_expressions, load_corpus
from lemmaflow.corpus.derivation.fragments import with_fragments
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.heads.ranker.learning.jackknife import observe
from lemmaflow.heads.targets import Example

WORDS = ["Frauen", "kommt", "Häuser", "macht", "Kino-Autos", "wohnt", "Xylos"]


def test_a_word_has_one_lemma_by_every_route(german_model, tmp_path):
    german = Lemmatizer.load(german_model)
    alone = german.rank([[word] for word in WORDS], 3)
    lemmas = [choices[0].lemma for (choices,) in alone]
    assert german.rank_expressions(WORDS, 3) == [choices for (choices,) in alone]
    assert german.lemmatize_documents(WORDS) == [[lemma] for lemma in lemmas]
    succeed("lemmatize", german_model, write(tmp_path / "a.csv", "word\n" + "\n".join(WORDS)), "-o", tmp_path / "b.csv")
    assert [row["lemma"] for row in csv.DictReader((tmp_path / "b.csv").open(encoding="utf-8-sig"))] == lemmas


def test_readings_are_real_lemmas_or_else_one_guess(german_model):
    women, rules, unknown, empty = Lemmatizer.load(german_model).readings(["Frauen", "Reisen", "Qqq", ""])
    assert women == [Reading("Frau", "NOUN")]
    assert {(reading.lemma.lower(), reading.upos) for reading in rules} == {("reise", "NOUN"), ("reisen", "VERB")}
    assert len(unknown) == 1
    assert [reading.lemma for reading in empty] == [""]


def test_a_users_dictionary_gives_the_only_reading(german_model):
    (found,) = Lemmatizer.load(german_model, dictionary={"Reisen": "Fahrt"}).readings(["Reisen"])
    assert [reading.lemma for reading in found] == ["Fahrt"]


def test_readings_in_a_table_and_in_json(german_model, tmp_path):
    table = write(tmp_path / "a.csv", "word\nFrauen\n")
    assert succeed("lemmatize", german_model, table, "--readings").split() == [
        "word,lemma,readings",
        "Frauen,Frau,Frau/NOUN",
    ]
    line = succeed("lemmatize", german_model, "--text", "Frauen", "--readings", "--to", "jsonl")
    assert json.loads(line)["tokens"][0]["readings"] == [{"lemma": "Frau", "upos": "NOUN"}]
    assert "no place for readings" in fail(
        "lemmatize", german_model, "--text", "Frauen", "--readings", "--to", "conllu"
    )


def test_a_text_in_place_of_a_file(german_model, tmp_path):
    assert succeed("lemmatize", german_model, "--text", "Die Hunde").split() == ["Die", "der", "Hunde", "Hund"]
    assert "--text 'Die Hunde kommen.'" in fail("lemmatize", german_model, "Die Hunde kommen.")
    assert "--text" not in fail("lemmatize", german_model, tmp_path / "missing.txt")
    assert "place of files" in fail("lemmatize", german_model, write(tmp_path / "a.txt", "a"), "--text", "b")


@pytest.mark.parametrize("has_trees", [True, False])
def test_fragments_are_short_and_stay_out_of_the_lexicon(tmp_path, has_trees):
    corpus = load_corpus("a", {"train": [write(tmp_path / "a.conllu", treebanks.german())]}, ReadOptions())
    records = (deriving_expressions(corpus) if has_trees else corpus).parts["train"]
    fragments = [record for record in with_fragments(records, seed=0) if record.derived]
    assert bool(fragments) == has_trees
    assert [record for record in fragments if "." in record.words or len(record.lemmas) != len(record.words)] == []
    assert not observe(Example(record, record.words, record.lemmas) for record in fragments)

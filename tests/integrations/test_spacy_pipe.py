import shutil

import pytest
import spacy
from helpers import STORED

from lemmaflow import LemmaflowError
from lemmaflow.model.stored_models import folder_for


@pytest.mark.slow
def test_the_spacy_pipe_survives_saving_and_processes(english_model, tmp_path):
    (model := tmp_path / "model").write_bytes((english_model).read_bytes())
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmaflow", config={"model": str(model)})
    nlp.to_disk(tmp_path / "pipeline")
    model.unlink()
    docs = spacy.load(tmp_path / "pipeline").pipe(["The cats  ran", "", "two mice"], n_process=2, batch_size=1)
    assert [[token.lemma_ for token in doc] for doc in docs] == [["the", "cat", " ", "run"], [], ["two", "mouse"]]


def test_a_stored_name_and_tags(treebank_model, tmp_path, monkeypatch):
    monkeypatch.setenv("LEMMAFLOW_CACHE", str(tmp_path))
    nlp = spacy.blank("xx")
    nlp.add_pipe("lemmaflow", config={"model": "fr", "tags": True})
    with pytest.raises(LemmaflowError, match="lemmaflow get fr"):
        nlp("Les chats")
    folder_for("UD_French-GSD").mkdir(parents=True)
    shutil.copy(treebank_model, folder_for("UD_French-GSD") / "model.lemmaflow")
    cats = nlp("Les chats étaient arrivés .")[1]
    assert (cats.lemma_, cats.pos_, str(cats.morph)) == ("chat", "NOUN", "Number=Plur")
    nlp.add_pipe("sentencizer", first=True)
    contraction, film, _ = nlp("Le chat parle.  Le voisin parle du film.")[-3:]
    assert (contraction.lemma_, contraction.pos_, film.lemma_) == ("de le", "ADP", "film")
    assert nlp("").text == ""
    nlp.replace_pipe("lemmaflow", "lemmaflow", config={"model": str(STORED / "1/ranker.lemmaflow"), "tags": True})
    with pytest.raises(LemmaflowError, match="no tags"):
        nlp("cats")


def test_markup_that_spacy_leaves_on_a_word(english_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmaflow", config={"model": str(english_model)})
    assert [token.lemma_ for token in nlp("The <b>cats</b> ran")] == ["the", "<", "b", ">", "cat", ">", "run"]

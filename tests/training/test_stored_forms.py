"""The forms that a model file holds ready."""

from dataclasses import replace

import pytest

from lemmaflow.evaluation.memory import TrainingMemory
from lemmaflow.model.model_file import ModelFile, read_model_bytes
from lemmaflow.training.checkpoints import ModelInfo
from lemmaflow.training.export import stored_forms
from lemmaflow.training.export.likely_forms import likely_forms

STEMS = ["port", "mut", "cant"]
MEMORY = TrainingMemory(
    [*((stem + ending, stem + "o", 2) for stem in STEMS for ending in ("at", "ant")), ("optat", "opto", 9)]
)


def test_without_frequencies_the_forms_of_a_lemma_are_guessed_from_others():
    forms = likely_forms(MEMORY, {}, str.isalpha, 100)
    assert forms[0] == "optat"
    assert set(forms) - {*MEMORY.form_counts, *map(str.capitalize, MEMORY.form_counts)} == {"optant"}
    assert "optant" not in likely_forms(MEMORY, {}, lambda form: False, 100)


def test_the_commonest_words_of_the_language_come_before_rarer_ones():
    forms = likely_forms(MEMORY, {"rare": 0.001, "et": 0.1}, str.isalpha, 100)
    assert forms[-4:] == ["Et", "Rare", "et", "rare"]
    assert likely_forms(MEMORY, {"et": 0.1}, str.isalpha, 3) == forms[:3]


@pytest.mark.slow
def test_a_model_with_word_lists_stores_common_words_that_its_corpus_lacks(english, monkeypatch):
    monkeypatch.setattr(stored_forms, "_FEWEST_TRAINING_FORMS", 1)
    model = ModelFile.parse(read_model_bytes(english), "")
    preprocessor = replace(model.preprocessor, codec=model.preprocessor.codec.with_options(stores_guessed_forms=True))
    memory = TrainingMemory((form, form, 1) for form in model.settled.forms)
    info = ModelInfo("", "", "", "", [], 0, 0, word_lists=[{"name": "wordfreq"}], word_list_language="en")
    further = set(stored_forms.settled_forms(preprocessor, model.graphs, memory, info).forms) - set(model.settled.forms)
    assert {"government", "important", "information"} & further

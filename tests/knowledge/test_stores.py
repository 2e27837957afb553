"""The lexicon, the evidence and the word lists answer the same questions alike, and a new dictionary is one file."""

import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaflow.corpus.resources import Resources
from lemmaflow.heads.ranker.codec import RankerOptions
from lemmaflow.heads.ranker.learning.word_list_builder import WordListBuilder
from lemmaflow.heads.ranker.lexicon.builder import LexiconBuilder, Observation
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.word_lists import Listed
from lemmaflow.heads.ranker.targets import RankerTargets
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.knowledge.store import Lookup
from lemmaflow.knowledge.word_classes import WordClass
from lemmaflow.languages import word_lists
from lemmaflow.languages.word_lists import sources
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Record

WORDS = st.text("abc", min_size=1, max_size=2)
ENTRIES = st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["NOUN", "VERB", "own_tag", ""])), min_size=1, max_size=25)


def lexicon_of(entries, counts=None):
    observations = [Observation(form, lemma, 0, tag) for form, lemma, tag in entries]
    return LexiconBuilder(Casing()).build({word: (counts or {}).get(word.form, 1) for word in observations})


def evidence_of(entries, counts=None):
    return Evidence.build(entries, raw_counts=counts)


def word_lists_of(entries, counts=None):
    builder = WordListBuilder(Casing(), ())
    builder.add_entries(entries, Listed.BY_USER)
    if counts:
        builder.set_frequencies({word: count / counts.total() for word, count in counts.items()})
    return builder.build()


each_store = pytest.mark.parametrize("store_of", [lexicon_of, evidence_of, word_lists_of])


@each_store
@settings(max_examples=40)
@given(entries=ENTRIES)
def test_a_store_has_all_readings_and_all_classes(store_of, entries):
    knowledge = Knowledge(Casing(), store_of(entries))
    for word in ("a", "b", "ab", "unknown"):
        assert set(knowledge.readings(word)) == {lemma for form, lemma, _ in entries if form == word}
        tags = {tag for _, lemma, tag in entries if lemma == word}
        assert knowledge.are_headwords([word]).tolist() == [bool(tags)]
        assert {word_class.name for word_class in knowledge.classes(word)} == tags & {"NOUN", "VERB"}


@each_store
def test_a_form_with_many_readings_keeps_them_all(store_of):
    lemmas = [f"lemma{letter}" for letter in "abcdefghij"]
    assert Knowledge(Casing(), store_of([("form", lemma, "") for lemma in lemmas])).readings("Form") == lemmas


@each_store
def test_frequencies_are_on_the_zipf_scale(store_of):
    store = store_of([("the", "the", ""), ("cats", "cat", "")], Counter(the=99_000, cats=1000))
    assert Lookup(store, ["cats", "unknown"]).frequencies.tolist() == pytest.approx([7, 0], abs=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_adds_to_the_classes_of_the_word_that_it_is_spelled_like(order):
    entries = [("marches", "march", "VERB"), ("march", "march", "NOUN"), ("March", "March", "PROPN")][::order]
    classes = Knowledge(Casing(), word_lists=word_lists_of(entries)).classes("march")
    assert classes == WordClass.VERB | WordClass.NOUN | WordClass.PROPN


def test_newer_evidence_replaces_only_the_forms_that_it_has():
    older = evidence_of([("saw", "see", "VERB"), ("saw", "saw", "NOUN"), ("left", "leave", "VERB")])
    knowledge = Knowledge(Casing(), older.updated(evidence_of([("left", "left", "ADJ"), ("ate", "eat", "VERB")])))
    assert list(map(knowledge.readings, ["saw", "left", "ate"])) == [["see", "saw"], ["left"], ["eat"]]
    assert knowledge.classes("leave") == WordClass.VERB


def test_a_dictionary_is_one_file_and_one_row(tmp_path, monkeypatch, request):
    """The row names a file of an installed package. Any will do, since this module has its one entry itself."""
    row = (
        '[tiny]\npackage = "pytest"\ndata_file = "METADATA"\nlicence = "MIT"\nlanguages = ["fo"]\nall_readings = true\n'
    )
    (tmp_path / "lists.toml").write_text(sources.LISTS.read_text("utf-8") + row, "utf-8")
    (tmp_path / "tiny.py").write_text('def entries(code, path):\n    yield "menn", "madur", "NOUN"\n')
    monkeypatch.setattr(sources, "LISTS", tmp_path / "lists.toml")
    monkeypatch.setattr(word_lists, "__path__", [*word_lists.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop(f"{word_lists.__name__}.tiny", None))

    found = sources.required_sources("Faroese", commercial=True)
    assert [(source.name, source.licence) for source in found] == [("pytest", "MIT")]
    targets = RankerTargets([Record(("hundar",), lemmas=("hundur",))], seed=0)
    codec = targets.fit(RankerOptions(), Resources(word_lists=found), None)
    batch = codec.generator.build(["menn"])
    column = codec.features.column_names.index("listed_pair.by_full_dictionary")
    assert batch.lemmas[0][np.flatnonzero(batch.features[0, :, column])].tolist() == ["madur"]
    assert codec.knowledge.classes("madur") == WordClass.NOUN

"""Content words, lower case and stop words, and the tags of many texts."""

import pytest
from helpers import STORED

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.runtime.word_filter import WordFilter
from lemmaflow.text.casing import Casing
from lemmaflow.text.words import Tags

TEXT = "M. Durand parle à Martin. Les chats étaient arrivés."


@pytest.fixture(scope="module")
def tagging(treebank_model):
    return Lemmatizer.load(treebank_model, threads=1)


def test_content_words_in_lower_case(tagging):
    content = ["monsieur", "durand", "parler", "martin", "chat", "arriver"]
    assert tagging.lemmatize_documents([TEXT, None, ""], keep="content", lower=True) == [content, None, []]


@pytest.mark.parametrize("keep", [["PROPN", "VERB"], "propn, verb", ("PROPN,VERB", "INTJ")])
def test_parts_of_speech_as_users_name_them(tagging, keep):
    assert tagging.lemmatize_documents([TEXT], keep) == [["Durand", "parler", "Martin", "arriver"]]


def test_a_stop_word_is_a_form_or_a_lemma_in_any_case(tagging):
    stop_words = {"LE", "étaient", "m.", ".", "a\u0300", "durand"}
    assert tagging.lemmatize_documents([TEXT], stop_words=stop_words) == [["parler", "Martin", "chat", "arriver"]]


def test_no_symbol_or_address_is_content_whatever_its_tag():
    forms = ["%", "€", "👍", ":D", "@marie", "#promo", "www.example.org", "a@example.org", "2007", "5km", "arc-en-ciel"]
    nouns = [Tags("NOUN")] * len(forms)
    assert WordFilter(keeps_content=True).apply(forms, forms, nouns) == ["5km", "arc-en-ciel"]


def test_lower_case_follows_the_language():
    assert WordFilter(lower=True, casing=Casing(dotless=True)).apply([], ["İzmir", "Irak"], None) == ["izmir", "ırak"]


def test_a_filter_that_could_keep_nothing_is_refused(tagging):
    for keep in ("nouns", [], ""):
        with pytest.raises(LemmaflowError, match="Choose from: content, ADJ"):
            tagging.lemmatize_documents([TEXT], keep)
    with pytest.raises(LemmaflowError, match="has learnt no parts of speech"):
        Lemmatizer.load(STORED / "1/ranker.lemmaflow").lemmatize_documents([], keep="content")
    with pytest.raises(LemmaflowError, match="Choose from: n, v"):
        WordFilter.build("content", False, (), ["n", "v"], Casing())
    for wrong in ({"keep": True}, {"stop_words": "french"}):
        with pytest.raises(TypeError, match="as in"):
            tagging.lemmatize_documents([TEXT], **wrong)


def test_many_texts_are_analyzed_as_each_one_is(tagging, monkeypatch):
    monkeypatch.setattr("lemmaflow.runtime.documents._SENTENCES_IN_BATCH", 3)

    def facts(sentences):
        return [[(word.form, word.lemma, word.upos, word.start, word.end) for word in words] for words in sentences]

    first, missing, empty, last = tagging.analyze_documents(iter([TEXT, float("nan"), "", f"Il parle du film. {TEXT}"]))
    assert (missing, empty) == (None, [])
    assert facts(first) == facts(tagging.analyze_text(TEXT))
    assert facts(last) == facts(tagging.analyze_text(f"Il parle du film. {TEXT}"))

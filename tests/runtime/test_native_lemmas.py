"""What a model with plain lemmas makes of German as people write it. treebanks.py has all that it has learnt."""

from dataclasses import replace

import pytest
from helpers import succeed, write

from lemmaflow import Lemmatizer
from lemmaflow.knowledge.usual_forms import UsualForms
from lemmaflow.languages import catalogue
from lemmaflow.runtime.familiarity import Familiarity
from lemmaflow.runtime.loaded_model import LoadedModel


@pytest.fixture(scope="module")
def german(german_model):
    return Lemmatizer.load(german_model, threads=1)


@pytest.mark.parametrize(
    "text, lemma",
    [
        ("Die Frauen kommen heute an.", "ankommen"),
        ("Die Frauen kommen heute an der Tür.", "kommen"),
        ("Die Hunde machen dann mit.", "mitmachen"),  # only the dictionary has this verb
        ("Die Hunde wohnen dann mit.", "wohnen"),  # and no dictionary has mitwohnen
    ],
)
def test_a_verb_gets_its_distant_particle_on_both_paths(german, text, lemma):
    assert german.lemmatize_documents([text])[0][2] == lemma
    assert german.analyze_text(text)[0][2].lemma == lemma


def test_a_particle_is_no_content_word(german):
    assert german.lemmatize_documents(["Die Frauen machen weiter."], keep="content") == [["Frau", "weitermachen"]]


@pytest.mark.parametrize(
    "word, lemma",
    [
        ("Gartenhausdächer", "Gartenhausdach"),
        ("Kinokinokinokinogartenhausdächer", "Kinokinokinokinogartenhausdach"),
        ("Kino-Autos", "Kino-Auto"),
        ("Kino-Gartenhausdächer", "Kino-Gartenhausdach"),
        ("E-Briefe", "E-Brief"),
        ("Lehrer*innen", "Lehrerin"),
        ("Lehrer:innen", "Lehrerin"),
        ("LehrerInnen", "Lehrerin"),
        ("Baeume", "Baum"),
        ("Huuuunde", "Hund"),
    ],
)
def test_compounds_and_other_spellings(german, word, lemma):
    text = f"Die {word} wohnen heute an der Tür."
    assert german.lemmatize_documents([text])[0][1] == lemma
    assert german.lemmatize_text(text)[0][1][:2] == (word, lemma)


@pytest.mark.parametrize(
    "text, sentences",
    [
        ("Die Frauen kommen am 3. Mai an.", 1),
        ("Die Frauen, z. B. Lehrerinnen, kommen.", 1),
        ("Die Hunde sind 3. Dann kommen Frauen.", 2),
    ],
)
def test_an_ordinal_or_a_spaced_abbreviation_ends_no_sentence(german, text, sentences):
    assert len(german.segment(text)) == sentences


@pytest.mark.parametrize(
    "language, typed, usual",
    [
        ("ru", "кни́гу", "книгу"),
        ("fi", "YK:ssa", "YK"),
        ("ja", "ｶﾞｲﾄﾞ", "ガイド"),
        ("ko", "좋아요ㅎㅎ", "좋아요"),
        ("en", "xiii", "xiii"),
        ("en", "Baeume", "Baeume"),
    ],
)
def test_the_usual_spelling_in_other_languages(german_model, language, typed, usual):
    knowledge = LoadedModel.load(german_model).preprocessor.knowledge
    assert UsualForms(catalogue.choose(language).writing, knowledge).of([typed]) == [usual]


def test_a_listed_word_gets_no_candidate_with_other_accents(german_model):
    generator = LoadedModel.load(german_model).preprocessor.codec.generator
    listed, unlisted = generator.build(["schon", "Tur"]).lemmas.tolist()
    assert "scho\u0308n" not in listed
    assert "tu\u0308r" in unlisted


def test_unknown_words_in_the_models_own_script_do_not_look_foreign(german_model):
    knowledge, text = LoadedModel.load(german_model).preprocessor.knowledge, ["배송이", "빨라요", "좋아요"]
    assert Familiarity(knowledge, "".join(text)).look_foreign([text, ["the", "cat", "sleeps"]]) == [False, True]
    assert Familiarity(knowledge, "abc").look_foreign([text]) == [True]


def test_a_search_key_has_no_distant_particle(german_model, tmp_path):
    text = write(tmp_path / "a.txt", "Die Frauen kommen heute an. Die Hunde kommt dann an.")
    keys = succeed("search-dictionary", german_model, text, "--for", "solr")
    assert "kommt\tkommen" in keys
    assert "ankommen" not in keys


def test_a_term_is_found_with_its_distant_particle(german):
    texts = ["Die Frauen kommen heute an.", "Die Frauen kommen heute an der Tür."]
    assert [[match.term for match in found] for found in german.find_terms(texts, ["ankommen"])] == [["ankommen"], []]


@pytest.mark.parametrize(
    "text, words",
    [
        ("z.B. gut, d. h. schön", "z.B. gut , d. h. schön"),
        ("Jede*r kam 2005.", "Jede*r kam 2005 ."),
        ("a--b", "a -- b"),
    ],
)
def test_what_is_always_one_token(german_model, text, words):
    preprocessor = replace(LoadedModel.load(german_model).preprocessor, writing=catalogue.choose("de").writing)
    assert " ".join(word for sentence in preprocessor.segment(text) for word in sentence.words) == words

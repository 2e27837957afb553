"""`lemmaflow search-dictionary`, also in a real PostgreSQL."""

import re

import pytest
import search_quality
import treebanks
from helpers import ROOT, STORED, fail, succeed, write

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.heads.ranker.learning.word_list_builder import WordListBuilder
from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.word_lists import Listed
from lemmaflow.model.model_file import ModelFile

LINES = {
    "postgresql": r"([^\s*]+) ([^\s*]+)",
    "elasticsearch": r"([^\s#,=]+) => ([^\s,=]+)",
    "opensearch": r"([^\s#,=]+) => ([^\s,=]+)",
    "solr": r"([^\s#]+)\t(\S+)",
}


def keys_of(model, text, *options, engine="solr"):
    lines = succeed("search-dictionary", model, "--for", engine, *options, stdin=text.encode()).splitlines()
    pairs = [re.fullmatch(LINES[engine], line).groups() for line in lines]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def test_the_forms_of_the_documents_and_the_other_known_forms(treebank_model):
    keys = keys_of(treebank_model, "L'enfant parle du film. Les chats étaient arrivés. Parlera-t-elle ?")
    assert {form for form, key in keys.items() if key == "parler"} >= {"parle", "parlé", "parlés", "parlera", "parler"}
    assert [keys[form] for form in ("chat", "chats", "films", "l", "l'enfant")] == [
        *["chat"] * 2,
        "film",
        "le",
        "enfant",
    ]
    assert "chien" not in keys
    assert "." not in keys


@pytest.mark.parametrize("text", ["猫 が 魚 を 食べ まし た", "我们 喜欢 Python", "แมว กิน ปลา"])
def test_a_script_without_spaces_is_refused(treebank_model, text):
    assert "own analyzer" in fail("search-dictionary", treebank_model, "--for", "opensearch", stdin=text.encode())


def test_an_enclitic_that_the_engine_leaves_on_its_word(latin_model):
    assert keys_of(latin_model, "pueri puellaeque venerunt", "--format", "text")["puellaeque"] == "puella"


def test_a_lemma_finds_its_forms_even_if_it_is_a_form_of_another(treebank_model, tmp_path):
    pairs = "marches\tmarche\nmarche\tmarcher\nva\tvais\nvais\tva\narcs-en-ciel\tarc-en-ciel\nzoos\tzoo\n"
    text = "Les marches. Il marche. Il va. Je vais. Les arcs-en-ciel."
    keys = keys_of(treebank_model, text, "--dictionary", write(tmp_path / "own.tsv", "form\tlemma\n" + pairs))
    assert keys["marches"] == keys["marche"] == keys["marcher"]
    assert keys["va"] == keys["vais"]
    assert (keys["arcs"], keys["zoos"]) == ("arc", "zoo")


def test_no_text_or_lemma_becomes_syntax(treebank_model, tmp_path):
    own = write(tmp_path / "own.tsv", "form\tlemma\nchats\tchat*\nfilms\t#a, b => c\nlivres\t***\n")
    text = 'Les chats, films, livres: #promo a=>b 1,5 c* "x\\y" www.example.org/?q=a,b 👍 ' + "z" * 3000
    keys = keys_of(treebank_model, text, "--dictionary", own)
    assert (keys["chats"], keys["films"], keys["livres"]) == ("chat", "a_b_c", "livres")
    for engine in LINES:
        assert keys_of(treebank_model, text, "--dictionary", own, engine=engine) == keys


def test_forms_are_found_among_the_hashes_of_word_lists(treebank_model):
    codec = ModelFile.parse(treebank_model.read_bytes(), "model").preprocessor.codec
    builder = WordListBuilder(codec.data.casing, ())
    entries = [("danse", "danser"), ("dansera", "danser"), ("dans", "dans"), ("danses", "danse"), ("dansers", "other")]
    builder.add_entries([(*entry, "") for entry in entries], Listed.BY_USER)
    knowledge = RankerKnowledge(codec.data.casing, codec.data.lexicon, codec.data.evidence, builder.build())
    assert knowledge.known_forms(["danser", "dan", "danse", ""]) == [["danse", "dansera"], [], ["danses"], []]
    assert Lemmatizer.load(treebank_model, threads=1).known_forms(["Chat", "unknown"]) == [["chat", "chats"], []]
    assert Lemmatizer.load(STORED / "2/bgru_bgru.lemmaflow", threads=1).known_forms(["cat"]) == [[]]


@pytest.fixture(scope="module")
def database():
    if not (programs := search_quality.postgresql_programs()):
        pytest.skip("needs PostgreSQL")
    with search_quality.running_postgresql(programs) as running:
        (running.dictionaries / "fr.syn").touch()
        running.sql(re.findall(r"(?s)```sql\n(.*?)```", (ROOT / "docs/search.md").read_text("utf-8"))[0])
        search_quality.add_snowball(running, "french")
        yield running


def indexed(database, model, treebank):
    """Loads the dictionary of a treebank's text, checks that each word finds its sentence, and gives the records."""
    records = read_labelled(treebank, ReadOptions())
    texts = [record.shown.text for record in records]
    options = "--format", "text", "--for", "postgresql", "-o", database.dictionaries / "fr.syn"
    succeed("search-dictionary", model, *options, stdin="\n\n".join(texts).encode())
    words = [(word, number) for number, text in enumerate(texts) for word in text.split()]
    words = [(word, number) for word, number in words if any(map(str.isalpha, word))]
    found = database.search("lemmas", texts, {word for word, _ in words})
    assert words
    assert [word for word, number in words if number not in found[word]] == []
    return records, texts


@pytest.mark.slow
def test_postgresql_finds_a_word_in_any_form(database, treebank_model, tmp_path):
    records, texts = indexed(database, treebank_model, write(tmp_path / "test.conllu", treebanks.french(40, seed=1)))
    with_etre = {number for number, record in enumerate(records) if "être" in record.lemmas}
    assert with_etre
    assert database.search("lemmas", texts, ["ÉTAIENT"])["ÉTAIENT"] == with_etre
    queries = search_quality.queries_of(records)
    f1 = {
        name: search_quality.mean_scores(records, queries, database.search(name, texts, dict(queries)))[2]
        for name in ("snowball", "lemmas")
    }
    assert f1["lemmas"] > f1["snowball"]


@pytest.mark.slow
def test_each_word_of_real_french_finds_its_sentence(shared, database, treebank_model):
    indexed(database, treebank_model, shared / "corpora/french/test.conllu.gz")

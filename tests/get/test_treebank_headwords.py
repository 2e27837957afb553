"""A treebank's habits give way to the headwords that dictionaries have, by the catalogue's rules and by the audit."""

import pytest
from helpers import write

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.heads.ranker.learning.audit import suspect_pairs
from lemmaflow.heads.ranker.learning.word_list_builder import WordListBuilder
from lemmaflow.heads.ranker.lexicon.word_lists import Listed
from lemmaflow.languages.plain_lemmas import rule_for, with_plain_lemmas
from lemmaflow.languages.word_lists import simplemma
from lemmaflow.languages.word_lists.sources import sources_for, usual_spellings
from lemmaflow.text.casing import Casing
from lemmaflow.text.records import Dependencies, Record
from lemmaflow.text.words import Tags
from lemmaflow.training.particles import without_particles


@pytest.mark.parametrize(
    "treebank, form, own, tags, headword",
    [
        ("Chinese-GSD", "不能", "能", "AUX ", "不能"),
        ("Czech-PDTC", "nemožného", "možný", "ADJ Polarity=Neg", "nemožný"),
        ("Czech-PDTC", "nevím", "vědět", "VERB Polarity=Neg", "vědět"),
        ("Czech-PDTC", "nejlepší", "dobrý", "ADJ Polarity=Pos", "dobrý"),
        ("French-GSD", "Ils", "eux", "PRON ", "il"),
        ("French-GSD", "j'", "moi", "PRON ", "je"),
        ("French-GSD", "mes", "son", "DET ", "mon"),
        ("French-GSD", "son", "son", "NOUN ", "son"),
        ("French-GSD", "Mme", "monsieur", "NOUN ", "madame"),
        ("Indonesian-GSD", "penulis", "pentulis", "NOUN ", "penulis"),
        ("Indonesian-GSD", "buku-buku", "buku", "NOUN ", "buku"),
        ("Persian-PerDT", "رفتند", "رفت", "VERB ", "رفتن"),
        ("Russian-GSD", "реки́", "река́", "NOUN ", "река"),
        ("Russian-GSD", "мой", "мой", "DET ", "мой"),
        ("Spanish-AnCora", "nos", "yo", "PRON ", "nos"),
        ("Turkish-BOUN", "okudum", "oku", "VERB Polarity=Pos", "okumak"),
        ("Turkish-BOUN", "gördük", "gör", "VERB Polarity=Pos", "görmek"),
        ("Turkish-BOUN", "insan", "insan", "VERB ", "insan"),
    ],
)
def test_a_rule_gives_the_headword(treebank, form, own, tags, headword):
    upos, _, feats = tags.partition(" ")
    record = Record((form,), lemmas=(own,), gold_tags=(Tags(upos, "", feats),))
    assert with_plain_lemmas([record], f"UD_{treebank}")[0].lemmas == (headword,)


def test_a_japanese_lemma_is_the_base_form_as_it_is_written(tmp_path):
    rows = [
        ("し", "為る", "UnidicInfo=スル,為る,し,する,シ"),
        ("1,000", "千", 'UnidicInfo=セン,千,"1,000","1,000",セン'),
        ("猫", "猫", "_"),
    ]
    text = "".join(f"{n}\t{form}\t{lemma}" + "\t_" * 6 + f"\t{misc}\n" for n, (form, lemma, misc) in enumerate(rows, 1))
    options = ReadOptions(lemma_in_misc=rule_for("UD_Japanese-GSD").in_misc)
    assert read_labelled(write(tmp_path / "a.conllu", text), options)[0].lemmas == ("する", "1,000", "猫")


@pytest.mark.parametrize(
    "form, lemma, xpos, upos",
    [
        ("집에서", "집+에서", "ncn+jca", "NOUN"),
        ("먹고", "먹+고", "pvg+ecc", "VERB"),
        ("그들과", "그+들+과", "npp+xsn+jct", "PRON"),
    ],
)
def test_a_korean_word_has_the_class_of_its_lemma(form, lemma, xpos, upos):
    record = Record((form,), lemmas=(lemma,), gold_tags=(Tags("ADV", xpos),))
    assert with_plain_lemmas([record], "UD_Korean-Kaist")[0].gold_tags[0].upos == upos


@pytest.mark.parametrize(
    "treebank, own, whole",
    [("German-GSD", "rufen", "anrufen"), ("Dutch-Alpino", "an_rufen", "anrufen"), ("English-EWT", "rufen", "rufen")],
)
def test_gold_lemmas_have_their_particle_and_the_network_learns_them_without(treebank, own, whole):
    tree = Dependencies([0, 1, 1], ["root", "obj", "compound:prt"])
    record = Record(("ruft", "ihn", "an"), lemmas=(own, "er", "an"), dependencies=tree)
    (plain,) = with_plain_lemmas([record], f"UD_{treebank}")
    assert plain.lemmas == (whole, "er", "an")
    assert without_particles(plain).lemmas == ("rufen", "er", "an")


def test_the_audit_finds_lemmas_that_nobody_writes():
    builder = WordListBuilder(Casing(), ())
    entries = [("must", "mustow"), ("een", "een"), *((f"seem{end}", "seemow") for end in ("", "ed", "ing", "ow"))]
    builder.add_entries([(form, lemma, "") for form, lemma in entries], Listed.BY_LOOKUP_TABLE)
    common = dict.fromkeys(["must", "seems", "ruler", "een", "e\u0301e\u0301n", "cats", "cat"], 1e-4)
    builder.set_frequencies(common | {"rares": 1e-7})
    right = {("must", "mustow"), ("seems", "seemow"), ("cats", "cat"), ("rares", "rare")}
    wrong = {("ruler", "errule"), ("een", "e\u0301e\u0301n")}
    assert suspect_pairs(right | wrong, builder.build()) == wrong


def test_only_an_outdated_sharp_s_is_respelled(monkeypatch):
    pairs = "Schloß:Schloß Schlösser:Schloß Füße:Fuß Füsse:Fuß Küsse:Kuss mässige:mäßig Grosse:Groß große:groß"
    monkeypatch.setattr(simplemma, "entries", lambda *_: [(*pair.split(":"), "") for pair in pairs.split()])
    assert simplemma.usual_spellings.__wrapped__("de", None) == {"Schloß": "Schloss", "Kuß": "Kuss"}


@pytest.mark.slow
def test_listed_lemmas_lose_their_marks():
    lemmas = {form: lemma for form, lemma, _ in sources_for("nl")[0].entries({})}
    assert lemmas["afgeschaft"] == "afschaffen"
    assert [lemma for form, lemma in lemmas.items() if "_" in lemma and "_" not in form] == []


@pytest.mark.slow
def test_both_russian_spellings_have_one_headword():
    sources = sources_for("ru")
    spellings = usual_spellings(sources)
    found = {
        lemma for source in sources for form, lemma, _ in source.entries(spellings) if form in ("зелёные", "зеленые")
    }
    assert found == {"зелёный"}
    assert "небо" not in spellings


@pytest.mark.slow
def test_german_has_all_readings_unless_the_use_is_commercial():
    full = next(source for source in sources_for("de") if source.has_all_readings)
    assert {("Fragen", "Frage", "NOUN"), ("fragen", "fragen", "VERB")} <= set(full.entries({}))
    assert full not in sources_for("de", commercial=True)

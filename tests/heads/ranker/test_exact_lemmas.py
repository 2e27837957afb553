"""The lemmas that the default model must get, each from a small corpus written for the purpose."""

import pytest
from helpers import SAMPLES, train, word_lines, write

from lemmaflow import Lemmatizer


def model_of(folder, text, *overrides):
    path = write(folder / "train.tsv", text)
    return Lemmatizer.load(train(folder / "run", "data=files", f"data.train={path}", *overrides), threads=1)


def lemmas(model, sentence):
    return " ".join(model.lemmatize([sentence.split()])[0])


@pytest.fixture(scope="module")
def default(english_model):
    return Lemmatizer.load(english_model, threads=1)


def test_ambiguity(default):
    assert lemmas(default, "I saw a saw") == "I see a saw"
    assert {choice.lemma for choice in default.rank([["saw"]], 2)[0][0]} == {"see", "saw"}


def test_numbers_and_addresses_stay_whole(default):
    literals = "3.140 https://a.example/Cats?id=10s ola@firma.example www.Cats.example/dogs cats.es 2020-01-10"
    assert lemmas(default, literals) == literals
    assert lemmas(default, "the 1990s") in ("the 1990s", "the 1990")


def test_a_long_word_is_edited_whole(default):
    assert lemmas(default, f"the {'bala' * 14}cats") == f"the {'bala' * 14}cat"


def test_upper_case_costs_little(default):
    texts = [(SAMPLES / f"english/{part}.tsv").read_text().strip() for part in ("dev", "test")]  # one alone is too few
    sentences = [sentence.split("\n") for text in texts for sentence in text.split("\n\n")]

    def accuracy(change):
        found = default.lemmatize([[change(line.split("\t")[0]) for line in lines] for lines in sentences])
        right = [
            x.lower() == line.split("\t")[1].lower()
            for pair in zip(found, sentences, strict=True)
            for x, line in zip(*pair, strict=True)
        ]
        return 100 * sum(right) / len(right)

    assert accuracy(str) - accuracy(str.upper) < 2


@pytest.mark.slow
def test_capitals_numbers_and_noise_in_italian(tmp_path):
    stems = "parl cant lavor arriv torn gioc studi abit pens ball cammin guard aspett entr trov port".split()
    cities, sentences = ["Roma", "Milano", "Napoli", "Torino"], ["Ola/ola@firma.example parla/parlare"]
    for n, stem in enumerate(stems):
        for m, ending in enumerate(["avano", "ava", "iamo", "ano"]):
            sentences.append(f"{stem.title()}{ending}/{stem}are a {cities[(n + m) % 4]}")
        sentences.append(f"poi {stem}avano/{stem}are con {n + 1}.300/{n + 1}300 amici/amico")
    model = model_of(tmp_path, word_lines(*sentences))
    assert lemmas(model, "Mangiavano a Roma") == lemmas(model, "MANGIAVANO A ROMA") == "mangiare a Roma"
    assert lemmas(model, "con 47.500 amici") == "con 47500 amico"
    assert not any("@" in choice.lemma for word in model.rank([["Ala", "Viola"]], 20)[0] for choice in word)


@pytest.mark.slow
def test_turkish_capitals_and_suffixes_after_digits(tmp_path):
    nouns = "insan ışık kitap kapı yol ırmak balık kadın ilaç okul kız çocuk ağaç masa sınıf oda".split()
    sentences = [f"{noun}lar/{noun} {1950 + n}-ben/{1950 + n} {noun}da/{noun} var" for n, noun in enumerate(nouns)]
    titled = [f"{'İ' if noun[0] == 'i' else noun[0].upper()}{noun[1:]}lar/{noun} var" for noun in nouns]
    model = model_of(tmp_path, word_lines(*sentences, *titled))
    assert lemmas(model, "İnsanlar 1987-ben var") == "insan 1987 var"
    assert lemmas(model, "IŞIKLAR VAR") == "ışık var"


@pytest.mark.slow
def test_capitals_never_seen_and_both_unicode_forms(tmp_path):
    stems = "serv domin amic popul fili lup equ mur hort camp vent anim loc ann nav soci".split()
    sentences = [
        f"{stem}um/{stem}us videt/video et {stem}o/{stem}us étés/été \u09af\u09bc\u09be/\u09df" for stem in stems
    ]
    model = model_of(tmp_path, word_lines(*sentences))
    assert lemmas(model, "Marcum videt") in ("marcus video", "Marcus video")
    assert (
        lemmas(model, "e\u0301te\u0301s \u09df\u09be") == lemmas(model, "étés \u09af\u09bc\u09be") == "été \u09af\u09bc"
    )


@pytest.mark.slow
def test_french_expressions(french):
    cases = {
        "cartes bleues": "carte bleue",
        "voitures bleues": "voiture bleue",
        "maîtres d'hôtel": "maître d'hôtel",
        "maîtres d’hôtel": "maître d’hôtel",
        "maîtres d’école": "maître d’école",
        "chats": "chat",
        " cartes  bleues ": "carte bleue",
        "cartes\u00a0bleues": "carte bleue",
        "chiens-loups": "chien-loup",
        "Cartes bleues": "carte bleue",
        "Voitures Bleues": "voiture bleue",
        "CARTES BLEUES": "carte bleue",
        "cartes DNS": "carte DNS",
        "cartes (GPS)": "carte (GPS)",
        "cartes bleues.": "carte bleue.",
        "(voitures bleues)": "(voiture bleue)",
        "«cartes bleues»": "«carte bleue»",
    }
    model = Lemmatizer.load(french, threads=1)
    assert model.lemmatize_expressions(list(cases)) == list(cases.values())
    assert model.lemmatize([["cartes", "chiens"]]) == [["carte", "chien"]]


@pytest.mark.slow
def test_a_dictionary_that_keeps_capitals_teaches_that(tmp_path):
    nouns = "carte table porte route ligne plage ville place lampe école salle rive".split()
    rows = [(f"{noun}s {word}s", f"{noun} {word}") for noun in nouns for word in "verte noire ronde haute".split()]
    rows += [(f"{noun.title()}s rouges", f"{noun.title()} rouge") for noun in nouns[:8]]
    model = model_of(tmp_path, "form\tlemma\n" + "".join(f"{form}\t{lemma}\n" for form, lemma in rows))
    assert model.lemmatize_expressions(["Salles vertes", "salles rouges"]) == ["Salle verte", "salle rouge"]


@pytest.mark.slow
def test_agreement_frozen_words_merges_and_word_order(tmp_path):
    nouns = "kart ksiąg map lamp ścian gazet szaf ryb traw szos tub wod".split()
    colours = "czerwon zielon czarn biał żółt".split()
    rows = [(f"{a}ej {n}y", f"{a}a {n}a") for a in colours for n in nouns]
    rows += [
        (f"{n}a spraw {a}ych", f"{n} spraw {a}ych")
        for a in colours
        for n in "szef doktor rektor prezes minister".split()
    ]
    rows += [(f"néo-{n}iques", f"néo{n}ique") for n in "class goth celt roman lith typ phys log".split()]
    rows += [
        (f"{a}skie {n}y", f"{n} {a}ski") for a in "pru pol wło duń".split() for n in "błękit karmin granat ton".split()
    ]
    held_out = [rows.pop(place) for place in (len(rows) - 1, 88, 70, 7)]
    model = model_of(tmp_path, "form\tlemma\n" + "".join(f"{form}\t{lemma}\n" for form, lemma in rows))
    assert model.lemmatize_expressions([form for form, _ in held_out]) == [lemma for _, lemma in held_out]


def test_unseen_punctuation_is_its_own_lemma_beyond_doubt(default):
    marks = ["†", "፡", "?!", "…", "§§"]
    for mark, (best, *others) in zip(marks, default.rank([marks])[0], strict=True):
        assert (best.lemma, others) == (mark, [])
        assert best.probability > 0.9  # it is calibrated too


@pytest.mark.slow
def test_unseen_marks_handles_and_emoji_are_no_content_words(treebank_run):
    words = Lemmatizer.load(treebank_run).analyze([["Le", form, "parle"] for form in ("(", "§", "👍", "@chats")])
    assert {sentence[1].upos for sentence in words}.isdisjoint(["NOUN", "PROPN", "VERB", "ADJ", "ADV"])

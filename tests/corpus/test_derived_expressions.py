"""A model wrote these Polish and French words and their labels."""

import itertools
from dataclasses import replace

import pytest
from helpers import fail, metrics, train, write

from lemmaflow import Lemmatizer
from lemmaflow.corpus.derivation import pairs
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.text.records import expression

# By case and number, the endings of a feminine noun and its adjective, and of a masculine one and its adjective.
ENDINGS = {
    ("Nom", "Sing"): ("a", "a", "", "y"),
    ("Gen", "Sing"): ("y", "ej", "u", "ego"),
    ("Ins", "Sing"): ("ą", "ą", "em", "ym"),
    ("Ins", "Plur"): ("ami", "ymi", "ami", "ymi"),
}
NOUNS = {"Fem": "kart map szkoł lamp szyb rur ścian firm".split(), "Masc": "dom most plan zakład sklep bilet".split()}
ADJECTIVES = "czerwon now star biał zielon cenn".split()


def conllu(*words):
    """Each word is: form lemma UPOS FEATS HEAD DEPREL. An item of two parts is a range line."""
    lines, number = [], 0
    for word in map(str.split, words):
        if len(word) == 2:
            lines.append("\t".join(word) + "\t_" * 8)
            continue
        form, lemma, upos, feats, head, relation = word
        lines.append(f"{(number := number + 1)}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_")
    return "\n".join(lines) + "\n\n"


def polish(rare_nouns=False):
    """With `rare_nouns`, half of the nouns occur only once, as in real text."""
    prefixes = map("".join, itertools.product("bcdgkmprstwz", "aeiou", "lnr"))
    sentences, adjectives = [], itertools.cycle(ADJECTIVES * 2 + ADJECTIVES[:1])
    for (case, number), (*feminine, masculine, of_masculine) in [*ENDINGS.items()] * 4:
        for gender, (ending, agreeing) in {"Fem": feminine, "Masc": (masculine, of_masculine)}.items():
            for stem, adjective in zip(NOUNS[gender], adjectives, strict=False):
                stem = next(prefixes) + stem if rare_nouns and len(sentences) % 2 else stem
                feats, lemma = f"Case={case}|Gender={gender}|Number={number}", stem + "a" * (gender == "Fem")
                words = (
                    f"{adjective}{agreeing} {adjective}y ADJ {feats} 2 amod",
                    f"{stem}{ending} {lemma} NOUN {feats} 0 root",
                )
                sentences.append(conllu(*words))
    return "".join(sentences)


@pytest.fixture
def derived(tmp_path, monkeypatch):
    """All pairs of a treebank, by form."""
    monkeypatch.setattr(pairs, "_WORDS_PER_TEXT_WORD", 1000)

    def derive(treebank, *annotated):
        records = read_labelled(write(tmp_path / "a.conllu", treebank), ReadOptions())
        mixed = pairs.with_derived_pairs([*(replace(r, yields_expressions=True) for r in records), *annotated], 0)
        return {record.text: record.lemma for record in mixed if record.derived}

    return derive


def test_an_adjective_follows_its_noun_and_a_governed_phrase_stays(derived):
    plural, genitive = "Case=Ins|Gender=Fem|Number=Plur", "Case=Gen|Gender=Masc|Number=Sing"
    found = derived(
        polish()
        + conllu(
            f"Pięknymi piękny ADJ {plural} 2 amod",
            f"mapami mapa NOUN {plural} 0 root",
            f"nowego nowy ADJ {genitive} 4 amod",
            f"mostu most NOUN {genitive} 2 nmod",
        )
    )
    assert found["pięknymi mapami nowego mostu"] == found["piękna mapa nowego mostu"] == "piękna mapa nowego mostu"
    assert found["nowego mostu"] == "nowy most"


def test_names_keep_their_capitals_and_plural_only_heads_their_number(derived):
    genitive, plural = "Case=Gen|Gender=Fem|Number=Sing", "Gender=Fem|Number=Plur"
    found = derived(
        polish()
        + conllu("do do ADP _ 3 case", f"Nowej nowy ADJ {genitive} 3 amod", f"Szkoły szkoła NOUN {genitive} 0 root")
        + conllu(f"Anny Anna PROPN {genitive} 0 root", f"Mazury Mazura PROPN {genitive} 1 flat")
        + conllu(f"białe biały ADJ Case=Nom|{plural} 2 amod", f"drzwi drzwi NOUN Case=Nom|{plural} 0 root")
        + conllu(f"białymi biały ADJ Case=Ins|{plural} 2 amod", f"drzwiami drzwi NOUN Case=Ins|{plural} 0 root")
    )
    assert (found["Nowej Szkoły"], found["Anny Mazury"]) == ("Nowa Szkoła", "Anna Mazura")
    assert (found["białymi drzwiami"], found["do Nowej Szkoły"]) == ("białe drzwi", "do Nowej Szkoły")


def test_a_contraction_stays_as_typed_and_a_numeral_keeps_the_plural(derived):
    found = derived(
        conllu("chef chef NOUN Number=Sing 0 root")
        + conllu(
            "trois trois NUM _ 2 nummod",
            "chefs chef NOUN Number=Plur 0 root",
            "3-4 du",
            "de de ADP _ 5 case",
            "le le DET _ 5 det",
            "projet projet NOUN Number=Sing 2 nmod",
        )
    )
    assert (found["chefs du projet"], found["trois chefs"]) == ("chef du projet", "trois chefs")


def test_an_annotated_form_gets_no_derived_pair(derived):
    form = next(form for form in derived(polish()) if " " in form)
    assert form not in derived(polish(), expression(form.upper(), "another"))


def test_an_annotated_lemma_is_also_its_own_form():
    records = [expression("Nowej Szkoły", "nowa szkoła"), expression("nowych szkół", "nowa szkoła")]
    assert [(pair.text, pair.lemma) for pair in pairs.lemmas_as_forms(records)] == [("Nowa Szkoła", "nowa szkoła")]


@pytest.mark.slow
def test_a_treebank_alone_teaches_agreement_and_adds_nothing_to_dev(tmp_path):
    treebank = write(tmp_path / "a.conllu", polish(rare_nouns=True))
    source = f"{{name:treebank,train:{treebank},derive_expressions:true}}"
    plain = conllu("dom dom NOUN _ 0 root", ". . PUNCT _ 1 punct") * 2
    files = [f"data.{part}={write(tmp_path / f'{part}.conllu', plain)}" for part in ("train", "dev")]
    run = train(tmp_path / "run", "data=files", *files, f"data.extra_sources=[{source}]", "trainer.max_epochs=12")
    terms = {"ważną umową": "ważna umowa", "ważnym układem": "ważny układ", "nowa mapa": "nowa mapa"}
    assert Lemmatizer.load(run).lemmatize_expressions(terms) == list(terms.values())
    assert not any("word_count" in scores and scores["word_count"] for scores in metrics(run)["devs"].values())


def test_a_source_without_dependencies_is_refused(tmp_path):
    assert "HEAD and DEPREL" in fail("train", "data.derive_expressions=true", f"output_dir={tmp_path}/run")


def test_only_annotated_lemmas_become_pairs_with_themselves():
    records = [expression("nowej mapy", "nowa mapa"), replace(expression("starej karty", "stara karta"), derived=True)]
    assert [record.text for record in pairs.lemmas_as_forms(records)] == ["nowa mapa"]

"""Text as people type it, and what a small corpus hardly shows. A model wrote these words and their labels."""

from types import SimpleNamespace

import pytest
import treebanks
from helpers import write

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.knowledge.model_knowledge import Knowledge
from lemmaflow.segmenter.segmenter import DEFAULT_SEGMENT
from lemmaflow.text.casing import Casing
from lemmaflow.text.literals import is_no_word
from lemmaflow.text.loose_keys import LooseKeys
from lemmaflow.text.records import Record
from lemmaflow.text.writing import Writing
from lemmaflow.training.segmenter import learn_segmenter


def of_words(text):
    return learn_segmenter([Record(tuple(text.split()))] * 2)


@pytest.fixture
def of_sentences(tmp_path):
    def learn(*sentences):
        path = write(tmp_path / "train.conllu", "".join(map(treebanks.conllu, map(tagged, sentences))))
        return learn_segmenter(read_labelled(path, ReadOptions()))

    return learn


def tagged(sentence):
    """Gives a lemma and a tag to each word that is written without them."""
    items = [(item.rstrip("~"), "~" * item.endswith("~")) for item in sentence.split()]
    return " ".join((word if "/" in word else f"{word}/{word}/X") + joint for word, joint in items)


@pytest.fixture(scope="module")
def fr(treebank_model):
    return Lemmatizer.load(treebank_model, threads=1)


def words(segmenter, text):
    return " | ".join(" ".join(cut.words) for cut in segmenter.segment(text))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("It leaks.Avoid it", "It leaks . | Avoid it"),
        ("good shoes.would buy", "good shoes . | would buy"),
        ("Since 2019.It leaks!Avoid it...I would", "Since 2019 . | It leaks ! | Avoid it ... | I would"),
        ("shop.com shop.it Shop.NET vue.js U.S.A. Ph.D", "shop.com shop.it Shop.NET vue.js U.S.A. Ph.D"),
        ("https://shop.example/a.Good ann.Good@shop.example", "https://shop.example/a.Good ann.Good@shop.example"),
        ("See ann@shop.com.It leaks", "See ann@shop.com . | It leaks"),
        ("zorp.blick good.buy()", "zorp.blick good.buy ( )"),
        ("@ann_lee, @ann.lee #newshoes! C# #1", "@ann_lee , @ann.lee #newshoes ! | C # # 1"),
        ("good:) ;-) :D ^_^ good👍🏽👍 🇵🇱", "good :) ;-) :D ^_^ good 👍🏽 👍 🇵🇱"),
        ("it:(a) 10:30 :Do", "it : ( a ) 10 : 30 : Do"),
        ("1. Buy\n2. Wear it\r\n3) Avoid", "1 . Buy | 2 . Wear it | 3 ) Avoid"),
        ("1. Buy\n\n2. Wear", "1 . Buy | 2 . Wear"),
        ("Buy:\n- shoes\n- it\n\n* good\n* shoes", "Buy : | - shoes | - it | good | shoes"),
        ("It leaks on day\n12. Avoid it\n- or not", "It leaks on day 12 . | Avoid it - or not"),
        ("Mr. Lee *** 1/2 on 3/4/2020 at 5°C", "Mr. Lee *** 1/2 on 3/4/2020 at 5 °C"),
    ],
)
def test_typing(text, expected):
    assert words(of_words("it leaks good shoes would buy shop I see"), text) == expected


def test_a_segmenter_uses_the_words_that_its_model_knows():
    segmenter = of_words("a")
    informed = segmenter.within_model(SimpleNamespace(knows={"tanie", "buty"}.__contains__), LooseKeys(), Writing())
    assert (words(segmenter, "buty.tanie"), words(informed, "buty.tanie")) == ("buty.tanie", "buty . | tanie")


def test_what_is_no_word_is_its_own_lemma(fr):
    forms = ["@chats", "#Jardins", ":-)", "👍🏽", "❤️", "12kg", "100m"]
    assert list(map(is_no_word, forms)) == [True] * 5 + [False] * 2
    assert fr.lemmatize_documents([" ".join(forms)]) == [forms]


def test_a_unit_is_no_clitic(of_sentences):
    stems = ["była", "miała", "dała", "szła", "znała", "piła"]
    segmenter = of_sentences(*(f"{stem}m={stem}/{stem}/VERB+m/być/AUX tu~ ." for stem in stems))
    assert words(segmenter, "spałam 15km 300m") == "spała m 15km 300m"


def test_clitics_from_the_config_and_elisions_like_the_corpus_has(of_sentences):
    segmenter = of_sentences(*["l'~ ami d'~ Anne a un rendez-vous~ ."] * 2).with_language_data(
        ["-toi", "-le", "-vous"], []
    )
    assert (
        words(segmenter, "Lève-toi, garde-le-toi, il m'écoute au rendez-vous, p'tit drôle")
        == "Lève -toi , garde -le -toi , il m' écoute au rendez-vous , p'tit drôle"
    )


def test_an_ending_that_the_corpus_always_cuts_off_is_cut_in_any_case(of_sentences):
    segmenter = of_sentences(
        *(f"{noun}'s={noun}/{noun}/NOUN+'s/'s/PART hat~ ." for noun in ("cat", "dog", "man", "boy"))
    )
    assert words(segmenter, "Countess’s BORIS'S") == "Countess ’s BORIS 'S"


@pytest.mark.parametrize(
    "text, expected",
    [
        ("quocum legisne plusve plusue", "quo cum legis ne plus ve plus ue"),
        ("SENATVSQVE ATQVE", "SENATVS QVE ATQVE"),
        ("bene pane focum regione", "bene pane focum regione"),
    ],
)
def test_enclitics_that_also_end_ordinary_words(text, expected):
    corpus = "que ne ve cum quo legis plus atque quoque itaque bene be locum loco regio ratio ratione oratio oratione"
    segmenter = of_words(corpus).with_language_data(["que", "ne", "ve", "cum"], [])
    assert words(segmenter.within_model(Knowledge(Casing()), LooseKeys([["u", "v"]]), Writing()), text) == expected


def test_an_acronym_keeps_its_last_stop(of_sentences):
    segmenter = of_sentences(*(f"in the {name}~ ." for name in ("U.S.A", "U.A.E", "D.R.C", "U.S.S.R")))
    assert words(segmenter, "in the U.S.A.") == "in the U.S.A."


def test_titles_end_no_sentence(of_sentences):
    learnt = of_sentences("to prof~ . Lis~ .", *["ma 5 mm~ ."] * 2)
    assert words(learnt, "To prof. Kot. Prof. Lis") == "To prof . Kot . | Prof . Lis"
    told = learnt.with_language_data([], ["inż.", "MM."])
    assert words(told, "Inż. Kot ma 5 mm. To MM. Kot") == "Inż. Kot ma 5 mm . | To MM. Kot"


def test_fine_tuning_keeps_the_language_data():
    older = of_words("a etc.").with_language_data(["-moi"], ["Sgt."])
    newer = of_words("b").with_language_data_of(older)
    assert (newer.titles, words(newer, "dis-moi etc.")) == (older.titles, "dis -moi etc.")


def test_a_rare_contraction_is_judged_by_what_stands_before_its_words(of_sentences):
    des = "des=de/de/ADP+les/le/DET"
    sentences = [f"prix {des} vins~ .", "boit des/un/DET vins~ .", "vend des/un/DET vins~ .", f"cave {des} vins~ ."]
    sentences += [f"{noun} de/de/ADP Paris~ ." for noun in ("maire", "rue", "nom")]
    sentences += [f"{verb} un/un/DET vin~ ." for verb in ("prend", "veut", "sert")]
    assert words(of_sentences(*sentences), "nom des vins\n\nveut des vins") == "nom de les vins | veut des vins"


def test_one_word_teaches_no_rule(of_sentences):
    segmenter = of_sentences("dudit=de/de/ADP+ledit/ledit/DET vin~ .", "aux=à/à/ADP+les/le/DET vins~ .")
    assert words(segmenter, "durée dudit") == "durée de ledit"


def test_many_contractions_in_one_sentence(fr):
    (cut,) = fr.segment("du film " * 3000)
    assert cut.words == ["de", "le", "film"] * 3000
    assert cut.contractions[-1] == (8997, 2, "du")
    assert cut.starts[-3:] == [23992, 23992, 23995]


def test_text_that_no_model_reads_is_tidied_too():
    assert [cut.words for cut in DEFAULT_SEGMENT("<p>One.Two</p>")] == [["One", "."], ["Two"]]

"""HTML and Markdown within raw text."""

import itertools
import json

import pytest
from helpers import STORED, succeed, write
from hypothesis import given
from hypothesis import strategies as st

from lemmaflow import Lemmatizer
from lemmaflow.evaluation.raw_text import text_scores
from lemmaflow.text.records import Record, Surface
from lemmaflow.training.segmenter import learn_segmenter

WORDS = "the owls sing and hunt band mice word at night militia urbe sub ur su e , .".split()
segment = learn_segmenter([Record(tuple(WORDS))] * 2).segment


@pytest.fixture(scope="module")
def fr(treebank_model):
    return Lemmatizer.load(treebank_model, threads=1)


def words(text, **options):
    return " | ".join(" ".join(cut.words) for cut in segment(text, **options))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("owls<br>and mice<BR/>sing", "owls and mice sing"),
        ("owls <br>and mice", "owls and mice"),
        ("owls<br>\nsing<br><br>mice-<br>hunt", "owls sing | mice - hunt"),
        ("The <b>owls</b>, <a href='a>b' class=x>mice</a>.", "The owls , mice ."),
        ("<ul><li>owls<li>mice</ul><p>night", "owls | mice | night"),
        ("<td>owls</td><td>mice</td>", "owls | mice"),
        ("<span>owls</span><span>mice</span>", "owls mice"),
        ("<b>W</b>ord and ow<wbr>ls", "Word and owls"),
        ("<b>owls sing", "owls sing"),
        ("owls<img src=a.png>mice<!-- a <b> -->hunt", "owls mice hunt"),
        ("<style>p {a: b}</style>owls<script>if (a<b) c()</script>", "owls"),
        ('<o:p>owls</o:p><my-tag a=\\"b\\">mice', "owls mice"),
        ("<p></p><br>", ""),
        ("a < b, x<b and y>z <3", "a < b , x < b and y > z < 3"),
        ("Dear <name>, <ann@example.org>", "Dear < name > , < ann@example.org >"),
        ("c<o>nsul mil<i>tia uerb<a> <i>owls</i>", "c<o>nsul mil<i>tia uerb<a> owls"),
        ("the <b>owls, ur<b>e su<b> night", "the owls , ur<b>e su<b> night"),
        ("owls&nbsp;&amp; caf&eacute;s &#x41;&#66; R&D &nosuch;", "owls & cafés AB R & D & nosuch ;"),
        ("owls&lt;br&gt;mice &amp;lt;", "owls < br > mice & lt ;"),
        ("_owls_ *and* __mice__ ***hunt*** ~~at~~ `night`", "owls and mice hunt at night"),
        ("**the _owls_ sing.** **Note:**mice", "the owls sing . | Note : mice"),
        ("snake_case 2*3*4 _owls `__init__`", "snake_case 2 * 3 * 4 _owls __init__"),
        ("*owls\n\nmice*", "* owls | mice *"),
        ('[the owls](https://example.org/a_(b) "c") ![mice](m.png) [a] (b)', "the owls mice [ a ] ( b )"),
        ("## The owls\nsing\n> at\n> night\n```text\nmice\n```", "The owls | sing at night | mice"),
        ("> 5 mice", "> 5 mice"),
    ],
)
def test_markup_is_no_word_and_joins_none(text, expected):
    assert words(text) == expected


def test_decoded_text_is_not_decoded_again():
    assert words("<b>owls</b> &amp; mice", markup=False) == "< b > owls < / b > & amp ; mice"


@pytest.mark.parametrize("name", ["1/ranker", "1/bgru_bgru", "2/ranker_evidence", "2/mwe_attention"])
def test_stored_models_read_markup(name):
    lemmatizer = Lemmatizer.load(STORED / f"{name}.lemmaflow", threads=1)
    marked, plain = "<p>The <b>cats</b><br>saw&nbsp;_dogs_.They ran :)</p>", "The cats saw dogs. They ran :)"
    assert lemmatizer.lemmatize_documents([marked]) == lemmatizer.lemmatize_documents([plain])
    forms = [token.form for sentence in lemmatizer.lemmatize_text(marked) for token in sentence]
    assert forms == ["The", "cats", "saw", "dogs", ".", "They", "ran", ":)"]


def test_offsets_point_into_the_text_as_given(fr):
    text = "<p>L&#39;<b>enfant</b> parle d&#117; m&eacute;decin.</p>"
    assert [(token.form, token.lemma) for token in fr.lemmatize_text(text)[0]] == [
        ("L&#39;", "le"),
        ("enfant", "enfant"),
        ("parle", "parler"),
        ("d&#117;", "de le"),
        ("m&eacute;decin", "médecin"),
        (".", "."),
    ]
    ((match,),) = fr.find_terms([text], ["médecin"])
    assert text[match.start : match.end] == "m&eacute;decin"


pieces = st.sampled_from(
    "<b> </b> <br> <p> <i> < > &amp; &#39; &nbsp; &lt; &#10; * ** _ ` [ ](a.b) # > 1. 2. - . owls Mice du :) @a".split()
    + [" ", " ", "\n", "\r\n", "\n\n"]
)


@given(st.lists(pieces, max_size=14).map("".join))
def test_spans_are_ordered_in_any_mix_of_markup(fr, text):
    tokens = list(itertools.chain(*fr.lemmatize_text(text)))
    assert all(token.form == text[token.start : token.end] == token.form.strip() != "" for token in tokens)
    assert all(left.end <= right.start for left, right in itertools.pairwise(tokens))
    assert "".join(token.form for token in tokens).count("owls") == text.count("owls")


def test_conllu_shows_the_text_that_a_reader_sees(treebank_model, tmp_path):
    from udtools.validator import Validator

    text = "<p>L&#39;<b>enfant</b><br>parle <i>du</i> _film_.Le chat&nbsp;parle.</p>"
    succeed("lemmatize", treebank_model, "--tags", "-o", tmp_path / "a.conllu", stdin=text.encode())
    lines = (tmp_path / "a.conllu").read_text().splitlines()
    assert [line for line in lines if "# text" in line] == [
        "# text = L'enfant parle du film.",
        "# text = Le chat parle.",
    ]
    assert Validator(lang="fr", level=1, output=None).validate_files([str(tmp_path / "a.conllu")]).passed()


def test_markup_in_a_column_of_texts(treebank_model, tmp_path):
    path = write(tmp_path / "a.jsonl", json.dumps({"body": "Les <b>chats</b><br>du&nbsp;jardin"}) + "\n")
    row = json.loads(succeed("lemmatize", treebank_model, path, "--text-column", "body"))
    assert row["lemmas"] == ["le", "chat", "de", "le", "jardin"]


def test_scores_stay_in_step_after_marks_that_were_left_out():
    gold = ("*", "owls", "*", "sing", "at", "night")
    cuts = segment("*owls* sing at night")
    system = [Record(tuple(cut.words), surface=Surface.of(cut)) for cut in cuts]
    assert text_scores([Record(gold)], system, cuts=cuts)["text_word_f1"] == 80

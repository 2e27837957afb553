"""Raw text and odd spellings, with models of tiny treebanks."""

import io
import itertools
import json
import subprocess
import unicodedata

import pytest
import spacy
import treebanks
from helpers import COMMAND, STORED, fail, metrics, succeed, write
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaflow import Lemmatizer, Word
from lemmaflow.text.records import Record, Surface
from lemmaflow.text.spelling import INVISIBLE
from lemmaflow.training.segmenter import learn_segmenter


@pytest.fixture(scope="module")
def fr(treebank_model):
    return Lemmatizer.load(treebank_model, threads=1)


@pytest.fixture(scope="module")
def la(latin_model):
    return Lemmatizer.load(latin_model, threads=1)


def lemmas(lemmatizer, text):
    return " | ".join(" ".join(token.lemma for token in sentence) for sentence in lemmatizer.lemmatize_text(text))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("L'enfant n'a pas parlé du film", "le enfant ne avoir pas parler de le film"),
        ("L’enfant n’a pas parlé. Du film.", "le enfant ne avoir pas parler . | de le film ."),
        ("Lʼenfant parle", "le enfant parler"),
        ("Parlera-t-elle ? C'est l'heure, peut-être.", "parler lui ? | ce être le heure , peut-être ."),
        ("Il dansou-o.", "il danser lui ."),
        ("M. Durand parle.", "monsieur Durand parler ."),
        ("Le dr. Martin parle le 77. film de 93%-ra.", "le docteur Martin parler le 77. film de 93% ."),
        ("Les gouverne-\nments", "le gouvernement"),
        ("l'arc-\r\n  en-ciel", "le arc-en-ciel"),
        ("Le chat\rparle\fdu film\r\rLe chien", "le chat parler de le film | le chien"),
        ("Les medecins etaient arrives", "le médecin être arriver"),
        (unicodedata.normalize("NFD", "Les médecins étaient arrivés"), "le médecin être arriver"),
        ("Les ch\u00adats\u200b, les ﬁlms", "le chat , le film"),
        ("M. Dvořák parle à Łódź.", "monsieur Dvořák parler à Łódź ."),
    ],
)
def test_french(fr, text, expected):
    assert lemmas(fr, text) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "text, expected",
    [
        ("Pueri puellaeque, atque quoque itaque", "puer puella que , atque quoque itaque"),
        ("Consul L. Valerius venit. Cn. Valerius venit.", "consul l. valerius venio . | cn. valerius venio ."),
        ("mil[ites] mi[s]it", "miles mitto"),
        ("Rēx mīlitēs mīsit", "rex miles mitto"),
        ("Miſit ſuos: hæc prœlia", "mitto suus : hic proelium"),
        ("ejus judices", "is iudex"),
        ("aues uolauerunt", "avis volo"),
        ("POPVLVS ecclesie", "populus ecclesia"),
    ],
)
def test_latin(la, text, expected):
    assert lemmas(la, text).lower() == expected


def test_forms_come_back_as_typed(fr, la):
    assert [token.form for token in la.lemmatize_text("mil[ites] Rēx")[0]] == ["mil[ites]", "Rēx"]
    assert fr.lemmatize_text("gouverne-\nments")[0][0][:4] == ("gouverne-\nments", "gouvernement", 0, 15)
    assert fr.lemmatize([["C’", "est", "l’", "heure"]]) == [["ce", "être", "le", "heure"]]


def test_stored_models_fold_spellings_too():
    old = Lemmatizer.load(STORED / "1/ranker.lemmaflow")
    assert old.rank([["wol\u00adves", "mice\u200b", "ﬂies", "cāts"]]) == old.rank([["wolves", "mice", "flies", "cats"]])


def test_a_dictionary_matches_through_the_same_folding(latin_model):
    lemmatizer = Lemmatizer.load(latin_model, dictionary={"mīsit": "A", "Jovis": "B"})
    assert lemmatizer.lemmatize([["misit", "miſit", "Iouis"]]) == [["A", "A", "B"]]


def test_a_contraction_is_one_token_and_two_words(fr):
    ((token,),) = fr.lemmatize_text("du")
    assert token[:4] == ("du", "de le", 0, 2)
    assert [(w.form, w.upos, w.start, w.end) for w in fr.analyze_text("Le chat parle du film.")[0][3:5]] == [
        ("de", "ADP", 14, 16),
        ("le", "DET", 14, 16),
    ]
    assert [token[::2] for token in fr.lemmatize_text("Elle don't parle.")[0][1:3]] == [
        ("do", 5, pytest.approx(1, abs=0.5)),
        ("n't", 7, pytest.approx(1, abs=0.5)),
    ]


pieces = st.sampled_from(
    ["du", "l'", "don't", "M.", "-t-elle", " ", " ", "\n", "-\n", "\n\n", "\u00ad", "e\u0301", ".", "a", "[s]"]
)


@pytest.mark.slow
@settings(max_examples=120)
@given(
    st.lists(pieces | st.text(st.characters(codec="utf-8", exclude_characters="<>*+_`#"), max_size=3), max_size=12).map(
        "".join
    )
)
def test_spans_are_ordered_and_cover_every_visible_character_of_text_without_markup(fr, la, text):
    for lemmatizer in (fr, la):
        tokens = list(itertools.chain(*lemmatizer.lemmatize_text(text)))
        assert all(token.form == text[token.start : token.end] != "" and token.lemma for token in tokens)
        assert all(left.end <= right.start for left, right in itertools.pairwise(tokens))
        covered = {place for token in tokens for place in range(token.start, token.end)}
        assert all(place in covered or c.isspace() or c in INVISIBLE for place, c in enumerate(text))
        spans = [(word.start, word.end) for sentence in lemmatizer.analyze_text(text) for word in sentence]
        assert list(dict.fromkeys(spans)) == [(token.start, token.end) for token in tokens]


def test_a_script_without_spaces_is_learnt():
    words = ["山川", "草", "花鳥風", "月", "雪原", "海", "空色", "星"]
    sentences = [(*order, "。") for order in itertools.islice(itertools.permutations(words, 4), 0, None, 7)]
    records = [Record(found, surface=Surface(found, [1] * 5, [0] * 5)) for found in sentences]
    cuts = learn_segmenter(records).segment("星星花鳥風海山川。月草。")
    assert [cut.words for cut in cuts] == [["星", "星", "花鳥風", "海", "山川", "。"], ["月", "草", "。"]]


def test_tags_are_valid_and_leave_the_lemmas_alone(fr):
    sentences = [["Les", "jardins", "étaient", "regardés", "."], ["Żorbs", "🙂", ""]]
    analyzed = fr.analyze(sentences)
    assert analyzed[0][1] == Word("jardins", "jardin", "NOUN", "Number=Plur", None, None, analyzed[0][1].confidence)
    assert [[word.lemma for word in words] for words in analyzed] == fr.lemmatize(sentences)
    valid = {tuple(line.split("\t")[3:6:2]) for line in treebanks.french().splitlines()}
    assert {(word.upos, word.feats) for word in itertools.chain(*analyzed)} <= valid


def test_a_model_without_tags_says_so(la, latin_model):
    assert [(word.upos, word.feats) for word in la.analyze([["rex"]])[0]] == [(None, None)]
    assert "UPOS" in fail("lemmatize", latin_model, "--tags", stdin=b"rex")


@pytest.mark.slow
def test_tags_in_each_output(treebank_model):
    def run(text, *options):
        return succeed("lemmatize", treebank_model, "--tags", *options, stdin=text.encode())

    assert run("Les chats.", "--to", "tsv").splitlines()[1] == "chats\tchat\tNOUN\tNumber=Plur"
    assert json.loads(run("Les chats.", "--to", "jsonl"))["tokens"][1]["upos"] == "NOUN"
    assert run("1\tLes" + "\t_" * 8 + "\n2\tchats\t_\t_\tx" + "\t_" * 5).endswith(
        "chat\tNOUN\tx\tNumber=Plur\t_\t_\t_\t_"
    )
    nlp = spacy.blank("fr")
    nlp.add_pipe("lemmaflow", config={"model": str(treebank_model), "tags": True})
    assert [(t.lemma_, t.pos_, str(t.morph)) for t in nlp("C’est l’heure")][2:] == [
        ("le", "DET", ""),
        ("heure", "NOUN", "Number=Sing"),
    ]


def test_each_line_is_a_sentence_on_request(treebank_model):
    out = succeed("lemmatize", treebank_model, "--lines", stdin=b"Le chat\nIl parle. Le chien parle du film\n")
    assert [line for line in out.splitlines() if "text" in line] == [
        "# text = Le chat",
        "# text = Il parle. Le chien parle du film",
    ]


def test_one_long_line_is_cut_as_many_lines_are(treebank_model):
    line = "Le médecin parle du gouvernement. "
    one, many = (
        succeed("lemmatize", treebank_model, "--threads", "1", stdin=(line + end).encode() * 7000)
        for end in ("", "\n\n")
    )
    assert one == many
    assert one.count("4-5\tdu") == 7000


def scored_by_udtools(gold, ours):
    from udtools import udeval

    rows = [line.split("\t") for line in ours.splitlines()]
    for row in (row for row in rows if row[0].isdecimal()):  # its scorer needs a tree
        row[6] = str(int(row[0]) - 1)
    system = "".join("\t".join(row) + "\n" for row in rows)
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "text", {}) for text in (gold, system)))


@pytest.mark.slow
def test_scores_from_raw_text_agree_with_udtools(treebank_run, tmp_path):
    """The gold text is cut in ways that the model has not learnt, so that every kind of mismatch occurs."""
    odd = [
        "Le/le/DET chat/chat/NOUN du/du/DET film/film/NOUN",
        "Au=À/à/ADP+le/le/DET jardin/jardin/NOUN~ ././PUNCT il/il/PRON parle/_/VERB~ ././PUNCT",
        "L'enfant/enfant/NOUN don't/don't/AUX peut/pouvoir/VERB~ -/-/PUNCT~ être/être/AUX "
        "du=d/de/ADP+u/le/DET~ ././PUNCT",
    ]
    gold = treebanks.french(10, seed=2) + "".join(map(treebanks.conllu, odd))
    succeed(
        "evaluate",
        f"ckpt={treebank_run}",
        f"data.test={write(tmp_path / 'gold.conllu', gold)}",
        f"output_dir={tmp_path}/out",
    )
    text = " ".join(line[9:] for line in gold.splitlines() if line.startswith("# text"))
    theirs = scored_by_udtools(gold, succeed("lemmatize", treebank_run, "--tags", stdin=text.encode()))
    ours = metrics(tmp_path / "out")["test"]
    for key, name in {
        "sentence": "Sentences",
        "word": "Words",
        "lemma": "Lemmas",
        "upos": "UPOS",
        "feats": "UFeats",
    }.items():
        assert ours[f"text_{key}_f1"] == pytest.approx(100 * theirs[name].f1)
        assert theirs[name].f1 < 1
    assert "from raw text, F1: lemmas" in (tmp_path / "out/report.html").read_text()


def test_our_conllu_passes_the_validators_first_level(treebank_model, tmp_path):
    from udtools.validator import Validator

    text = "L’enfant  parle du gouverne-\nment.\n\nElle don't parle\u00a0(du) film"
    succeed("lemmatize", treebank_model, "--tags", "-o", tmp_path / "a.conllu", stdin=text.encode())
    written = (tmp_path / "a.conllu").read_text()
    assert "# sent_id = 2\n# text = Elle don't parle (du) film\n" in written
    assert "\tdu" + "\t_" * 7 + "\tSpaceAfter=No" in written
    assert Validator(lang="fr", level=1, output=None).validate_files([str(tmp_path / "a.conllu")]).passed()


@pytest.mark.parametrize("options, end", [([], "\n\n"), (["--lines"], "\n")])
def test_standard_input_is_answered_as_it_comes(treebank_model, options, end):
    arguments = [*COMMAND, "lemmatize", treebank_model, "--to", "jsonl", *options]
    with subprocess.Popen(
        ["timeout", "60", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        for noun in treebanks.NOUNS[:5]:
            process.stdin.write(f"Les {noun}s.{end}")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["tokens"][1]["lemma"] == noun


def test_a_clitic_that_the_corpus_had_once_is_cut_off_with_its_linking_letter():
    from lemmaflow.text.records import Record
    from lemmaflow.text.spelling import Spelling
    from lemmaflow.training.segmenter import learn_segmenter

    words = ("Dort", "-on", "au", "rendez-on")
    segment = learn_segmenter([Record(words)]).segment
    assert segment("Va-t-on parle-on rendez-on")[0].words == ["Va", "-t-on", "parle", "-on", "rendez-on"]
    assert Spelling(lambda: words, words.__contains__, []).read("-t-on") == "-on"


@pytest.mark.parametrize(("corpus", "read"), [("consul", "consul"), ("consul ( )", "co(n)s(ul)")])
def test_round_brackets_are_an_editors_only_where_the_corpus_has_none(corpus, read):
    from lemmaflow.text.spelling import Spelling

    spelling = Spelling(corpus.split, corpus.split().__contains__, [])
    assert (spelling.read("co(n)s(ul)"), spelling.read("con[sul]")) == (read, "consul")

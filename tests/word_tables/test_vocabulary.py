"""`lemmaflow vocabulary`."""

import csv
import io
import json
import re
import shlex
from collections import Counter

import openpyxl
import pytest
import treebanks
from helpers import ROOT, STORED, command, fail, save_sheet, succeed, write
from tagged_model import TaggedModel

from lemmaflow import Lemmatizer
from lemmaflow.formats.tables.review_sheet import COLUMNS
from lemmaflow.runtime.loaded_model import LoadedModel

POEM = "1 Le chat parle du film.\nLes chats étaient arrivés.\n\nM. Durand parle à Martin.\n"


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def listed(*arguments, **options):
    """The rows by their lemmas."""
    rows = map(json.loads, succeed("vocabulary", *arguments, "--to", "jsonl", **options).splitlines())
    return {row["lemma"]: row for row in rows}


def test_the_docs_go_from_a_poem_to_a_list(treebank_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = re.findall(r"(?m)^lemmaflow vocabulary .*", (ROOT / "docs/vocabulary.md").read_text("utf-8"))[0]
    _, name, _, poem, *options = shlex.split(line)
    succeed(name, treebank_model, write(tmp_path / poem, POEM.removeprefix("1 ")), *options)
    rows = table((tmp_path / options[-1]).read_text("utf-8"))
    assert [row["lemma"] for row in rows] == ["chat", "parler", "arriver", "Durand", "film", "Martin", "monsieur"]
    assert rows[0] == {
        "lemma": "chat",
        "upos": "NOUN",
        "count": "2",
        "documents": "1",
        "forms": "chat | chats",
        "example": "Le chat parle du film.",
        "frequency": "",
        "first": f"{tmp_path / poem}, line 1",
        "gender": "",
    }


@pytest.fixture
def misreading(monkeypatch):
    """Gives the model the lemmas and tags of a few words, whatever their sentence. A model wrote them."""
    given = TaggedModel(
        """le/le/DET/Masc la/le/DET/Fem des/un/DET un/un/DET/Masc avec/avec/ADP ne/ne/ADV pas/pas/ADV
        forestier/forestier/ADJ œuf/œuf/NOUN/Masc oeufs/oeuf/NOUN/Masc chat/chat/NOUN/Masc pins/pin/NOUN/Fem
        mme/madame/NOUN/Fem chatte/chat/NOUN/Fem Haus/Haus/NOUN rose/rose/NOUN/Fem"""
    )
    monkeypatch.setattr(LoadedModel, "tagged", lambda _, sentences: given.tagged(sentences))


def test_a_word_that_always_has_a_capital_is_a_name(treebank_model, misreading):
    text = "Forestier dort. Il parle avec Forestier et avec Mme Haus,\nRose qui dort."
    rows = listed(treebank_model, "--keep", "PROPN", "--threads=1", stdin=text.encode())
    assert {lemma: (row["count"], row["documents"]) for lemma, row in rows.items()} == {"Forestier": (2, 1)}


def test_a_ligature_makes_no_second_row(treebank_model, misreading, tmp_path):
    texts = save_sheet(tmp_path / "a.csv", [["body"], ["Un œuf, des oeufs."], ["Un œuf."]])
    rows = listed(treebank_model, texts, "--text-column=body", "--keep=NOUN", "--threads=1")
    assert {lemma: (row["count"], row["documents"]) for lemma, row in rows.items()} == {"œuf": (3, 2)}


def test_the_example_shows_the_usual_use(treebank_model, misreading):
    text = "Il va avec un pas lourd.\n\nIl ne dort pas ici.\n\nIl ne parle pas ici."
    row = listed(treebank_model, "--threads=1", stdin=text.encode())["pas"]
    assert row["example"] == "Il ne dort pas ici."
    assert row["first"].endswith("line 1")


def test_a_gender_is_given_unless_it_is_a_guess(treebank_model, misreading):
    rows = listed(treebank_model, "--keep=NOUN", "--threads=1", stdin=b"La chatte, la chatte, chat, la rose, des pins.")
    assert {lemma: row["gender"] for lemma, row in rows.items()} == {"chat": "Masc", "rose": "Fem", "pin": None}


def test_the_frequency_is_that_of_the_word_lists(treebank_model, monkeypatch):
    monkeypatch.setattr(LoadedModel, "frequencies", lambda _, words: [4.6199 * (word == "chat") for word in words])
    rows = listed(treebank_model, stdin=POEM.encode())
    assert (rows["chat"]["frequency"], rows["film"]["frequency"]) == (4.62, None)
    assert rows["Durand"]["first"].endswith("line 4")


def test_marks_and_numbers_are_listed_only_if_asked_for(treebank_model):
    assert {"le", "de", "être"} <= set(rows := listed(treebank_model, stdin=POEM.encode()))
    assert not {".", "1"} & set(rows)
    assert listed(treebank_model, "--keep", "punct", stdin=POEM.encode())["."]["count"] == 3


def test_a_document_is_a_file_or_a_row(treebank_model, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    for number, text in enumerate([POEM, "Les chats. Les chats.", "Il parle du film."]):
        write(texts / f"{number}.txt", text)
    reviews = save_sheet(tmp_path / "reviews.csv", [["body"], [POEM], ["Les chats. Les chats."], ["Il parle du film."]])
    for arguments in ([texts, "--threads", 1], [texts, "--threads", 2], [reviews, "--text-column", "body"]):
        row = listed(treebank_model, *arguments)["chat"]
        assert (row["count"], row["documents"], row["forms"]) == (4, 2, ["chats", "chat"])
    assert "--text-column" in fail("vocabulary", treebank_model, write(tmp_path / "a.csv", "id,body\n1,Les chats.\n"))


def test_many_chunks_in_workers_count_as_the_api_does(treebank_model, tmp_path, monkeypatch):
    monkeypatch.setattr("lemmaflow.formats.documents.raw_text.CHUNK_CHARS", 500)
    text = "\n\n".join(re.findall("# text = (.*)", treebanks.french(200)))
    rows = table(succeed("vocabulary", treebank_model, write(tmp_path / "a.txt", text), "--keep=VERB", "--threads=2"))
    (verbs,) = Lemmatizer.load(treebank_model, threads=1).lemmatize_documents([text], keep="VERB")
    assert {row["lemma"]: int(row["count"]) for row in rows} == Counter(verbs)
    assert {row["documents"] for row in rows} == {"1"}
    assert all(any(form in row["example"] for form in row["forms"].split(" | ")) for row in rows)


def test_stop_words_lower_case_and_a_corrected_sheet(treebank_model, tmp_path):
    poem = write(tmp_path / "poem.txt", POEM)
    stop_words = write(
        tmp_path / "stop.txt", "# not: chat\r\nLE | not: chat\r\nde, à\r\nétaient\r\nm.\r\n", "utf-8-sig"
    )
    corrected = dict.fromkeys(COLUMNS, "") | {"form": "film", "correction": "Pellicule"}
    sheet = save_sheet(tmp_path / "review.csv", [COLUMNS, corrected.values()])
    rows = listed(treebank_model, tmp_path, "--stop-words", stop_words, "--dictionary", sheet, "--lower")
    assert set(rows) == {"chat", "parler", "arriver", "durand", "martin", "pellicule"}
    assert "also an input" in fail("vocabulary", treebank_model, poem, "--dictionary", sheet, "-o", sheet)


def test_an_example_is_short_and_stays_text(treebank_model, tmp_path):
    filler = "le chat parle " * 30
    text = f"Chiens\n\n=1+ le voisin parle du train.\n\n{filler}du <b>film</b> et des chiens {filler}"
    succeed("vocabulary", treebank_model, write(tmp_path / "a.txt", text), "-o", tmp_path / "words.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "words.xlsx").active)
    examples = {row[0].value: row[5] for row in rows}
    assert examples["voisin"].value.startswith("=1+")
    assert examples["voisin"].data_type == "s"
    for lemma in ("film", "chien"):
        assert re.fullmatch(r"… [a-z ]{50,120} du film et des chiens [a-z ]{50,120} …", examples[lemma].value)


def test_a_treebank_and_a_model_without_tags(treebank_model, tmp_path):
    treebank = write(tmp_path / "a.conllu", treebanks.conllu(treebanks.FRENCH[4]))
    assert listed(treebank_model, treebank)["heure"]["example"] == "C'est l'heure, peut-être."
    untagged = STORED / "1/ranker.lemmaflow"
    assert listed(untagged, stdin=b"the cats saw the cat")["cat"]["upos"] is None
    assert "no parts of speech" in fail("vocabulary", untagged, "--keep", "content", stdin=b"the cats")


def test_a_word_has_its_example_although_a_file_that_failed_had_it_first(treebank_model, tmp_path, monkeypatch):
    monkeypatch.setattr("lemmaflow.formats.documents.raw_text.CHUNK_CHARS", 500)
    bad = tmp_path / "a.txt"
    bad.write_bytes(b"Les chats parlent du film.\n\n" * 10_000 + b"\xff")
    result = command(
        "vocabulary",
        treebank_model,
        bad,
        write(tmp_path / "b.txt", "Des chats parlent du film."),
        "--encoding=utf-8",
        "--threads=1",
    )
    assert "Skipped 1 of 2" in result.err
    assert {row["example"] for row in table(result.out)} == {"Des chats parlent du film."}


@pytest.mark.parametrize("name", ["vocabulary", "search-dictionary --for solr"])
def test_a_bad_file_adds_nothing_and_no_output_is_lost(treebank_model, tmp_path, name):
    start, output = [*name.split(), treebank_model], write(tmp_path / "out.csv", "mine")
    bad = write(tmp_path / "bad.conllu", treebanks.conllu("voisins/voisin/NOUN") + "1\ttorn\n")
    assert "no words" in fail(*start, write(tmp_path / "marks.txt", "... !"), "-o", output)
    assert "also an input" in fail(*start, output, "-o", output)
    assert "line 4" in fail(*start, bad, "-o", output)
    assert output.read_text() == "mine"
    result = command(*start, bad, write(tmp_path / "poem.txt", POEM))
    assert result.code == 1
    assert "Skipped 1 of 2" in result.err
    assert "chats" in result.out
    assert "voisin" not in result.out
    result = command(*start, bad, "--skip-malformed")
    assert result.code == 0
    assert "skipped 1 malformed" in result.err
    assert "voisins" in result.out


def test_a_folder_of_web_pages_notes_and_subtitles(treebank_model, tmp_path):
    write(tmp_path / "a.html", "<html><body><p>Le <i>chat</i> parle du film.</p><script>voisins</script></body></html>")
    write(tmp_path / "b.md", "# Les chats\n\nLes **chats** étaient arrivés.\n")
    write(tmp_path / "c.srt", "1\n00:00:01,000 --> 00:00:02,000\nLes chats.\n")
    rows = listed(treebank_model, tmp_path, "--keep", "NOUN")
    assert {lemma: (row["count"], row["documents"]) for lemma, row in rows.items()} == {"chat": (4, 3), "film": (1, 1)}
    assert rows["film"]["example"] == "Le chat parle du film."

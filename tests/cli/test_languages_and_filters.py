"""`lemmatize` with several models, with a filter for words, and in conversation on a pipe."""

import csv
import io
import json
import subprocess

import pyarrow.parquet
import pytest
from helpers import COMMAND, STORED, command, fail, succeed, write

MODEL = STORED / "1/ranker.lemmaflow"
FRENCH, ENGLISH = "Les chats étaient à Paris. Il a parlé du film.", "The cats were in the house and the dogs ran."
REVIEWS = f"id,body\n1,{FRENCH}\n2,{ENGLISH}\n3,\n4,{FRENCH}\n"


@pytest.fixture
def both(tmp_path, treebank_model, english_model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "french").symlink_to(treebank_model)
    (tmp_path / "english.lemmaflow").symlink_to(english_model)
    return "french,english.lemmaflow"


def table(*arguments, **options):
    return list(csv.DictReader(io.StringIO(succeed("lemmatize", *arguments, **options))))


def objects(*arguments, **options):
    return list(map(json.loads, succeed("lemmatize", *arguments, "--to", "jsonl", **options).splitlines()))


@pytest.mark.slow
def test_each_row_goes_to_the_model_of_its_language(both, tmp_path):
    reading = [write(tmp_path / "a.csv", REVIEWS), "--text-column", "body"]
    rows, alone = table(both, *reading), [table(model, *reading) for model in both.split(",")]
    assert [row["language"] for row in rows] == ["french", "english", "", "french"]
    assert [row["lemmas"] for row in rows] == [alone[model][row]["lemmas"] for row, model in enumerate([0, 1, 0, 0])]
    result = command("lemmatize", both, *reading, "-o", "out.parquet")
    assert result.err == "Texts by language: french 2, english 1.\n"
    assert pyarrow.parquet.read_table("out.parquet")["language"].to_pylist() == ["french", "english", None, "french"]


def test_each_file_and_each_line_has_its_language(both, tmp_path):
    files = [write(tmp_path / "a.txt", ENGLISH), write(tmp_path / "b.md", FRENCH)]
    assert [line["language"] for line in objects(both, *files)] == ["english", "french", "french"]
    assert "# language = english\n" in succeed("lemmatize", both, files[0])
    lines = objects(both, write(tmp_path / "c.txt", f"{ENGLISH}\n\n{FRENCH}\n{ENGLISH}\n"), "--lines")
    assert [line["language"] for line in lines] == ["english", "french", "english"]
    assert lines[1]["tokens"][0]["start"] == len(ENGLISH) + 2


def test_the_users_column_of_languages_is_kept(both, tmp_path):
    (row,) = table(both, write(tmp_path / "a.csv", f"language,body\nmine,{ENGLISH}\n"), "--text-column", "body")
    assert (row["language"], row["language_2"]) == ("mine", "english")


def test_one_model_counts_the_texts_of_other_languages(treebank_model, tmp_path):
    result = command("lemmatize", treebank_model, write(tmp_path / "a.csv", REVIEWS), "--text-column", "body")
    assert "1 of 3 texts looks like another language" in result.err
    assert "a.csv, row 3" in result.err
    assert result.out.startswith("id,body,lemmas\n")
    assert command("lemmatize", treebank_model, write(tmp_path / "a.txt", FRENCH)).err == ""


def test_a_model_that_keeps_no_words_cannot_be_one_of_several():
    assert "keeps no words" in fail("lemmatize", f"{MODEL},{STORED / '1/bgru_bgru.lemmaflow'}", stdin=b"Cats ran.")


def test_a_filter_keeps_the_columns_of_a_text_in_line(treebank_model, tmp_path):
    source = write(tmp_path / "a.csv", "body\nM. Durand parle du film.\n")
    options = ["--text-column", "body", "--keep", "PROPN,NOUN", "--lower"]
    stop_words = write(tmp_path / "stop.txt", "Monsieur\n")
    (row,) = table(treebank_model, source, *options, "--stop-words", stop_words, "--tags", "--confidence")
    assert (row["lemmas"], row["upos"], len(row["confidences"].split())) == ("durand film", "PROPN NOUN", 2)
    assert table(treebank_model, source, *options) == [{"body": row["body"], "lemmas": "monsieur durand film"}]


def test_a_filter_drops_rows_of_raw_text_but_never_of_a_file_that_is_written_back(treebank_model, tmp_path):
    source, keep = write(tmp_path / "a.txt", "Les chats étaient à Paris.\n"), ["--keep", "NOUN"]
    assert succeed("lemmatize", treebank_model, source, *keep) == "chats\tchat\n\n"
    assert succeed("lemmatize", treebank_model, "--text", "à.\n\nLes chats.", *keep) == "\nchats\tchat\n\n"
    ((token,),) = (line["tokens"] for line in objects(treebank_model, source, *keep))
    assert (token["lemma"], token["start"]) == ("chat", 4)
    assert "upos" not in token
    assert "--to csv" in fail("lemmatize", treebank_model, source, *keep, "--to", "conllu")
    words = write(tmp_path / "b.txt", "Les\nchats\n\nLes\nfilms\n")
    assert "--to csv" in fail("lemmatize", treebank_model, words, *keep)
    assert "also an input" in fail("lemmatize", treebank_model, source, "--stop-words", words, "-o", words)


def test_each_line_of_standard_input_is_answered_with_offsets_of_its_own():
    lines = objects(MODEL, "--lines", stdin=b"\nTwo cats.\r\n  \n<br>\n A dog.")
    assert [[token["start"] for token in line["tokens"]] for line in lines] == [[], [0, 4, 8], [], [], [1, 3, 6]]


@pytest.mark.parametrize(
    "options, end, blank",
    [
        (["--to", "jsonl", "--lines"], "\n", '{"tokens": []}\n'),
        (["--to", "jsonl"], "\n\n", '{"tokens": []}\n'),
        (["--to", "tsv", "--lines"], "\n", "\n"),
    ],
)
def test_a_conversation_gets_an_answer_to_each_request(options, end, blank):
    arguments = ["timeout", "30", *COMMAND, "lemmatize", MODEL, "--format", "text", *options]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def answer(request, lines=1):
            print(request, end="", file=process.stdin, flush=True)
            return "".join(process.stdout.readline() for _ in range(lines))

        lines = 1 if "jsonl" in options else 2
        assert answer("\n") == blank
        first = answer(f"cats{end}", lines)
        assert "cats" in first
        assert answer("\n") == blank
        assert answer(f"cats{end}", lines) == first

"""Every command that reads texts sends each to the model of its language."""

import csv
import io
import multiprocessing
from unittest import mock

import pytest
from helpers import command, sheet_rows, succeed, write
from lxml import etree

FRENCH, ENGLISH = "Les chats étaient à Paris. Il a parlé du film.", "The cats were in the house and the dogs ran."


@pytest.fixture(autouse=True)
def mixed_folder(tmp_path, treebank_model, english_model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fr").symlink_to(treebank_model)
    (tmp_path / "en").symlink_to(english_model)
    (tmp_path / "docs").mkdir()
    for name, text in {"a.txt": FRENCH, "b.txt": ENGLISH, "c.md": FRENCH}.items():
        write(tmp_path / "docs" / name, text)


def table(*arguments):
    return list(csv.DictReader(io.StringIO(succeed(*arguments))))


def of_language(rows, language):
    return [
        {name: text for name, text in row.items() if name != "language"} for row in rows if row["language"] == language
    ]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_vocabulary_has_the_list_of_each_language(threads):
    rows = table("vocabulary", "fr,en", "docs", "--threads", threads)
    assert of_language(rows, "fr") == table("vocabulary", "fr", "docs/a.txt", "docs/c.md")
    assert of_language(rows, "en") == table("vocabulary", "en", "docs/b.txt")
    assert [(row["language"], row["count"]) for row in rows if row["lemma"] in ("chat", "cat")] == [
        ("fr", "2"),
        ("en", "1"),
    ]


def test_the_rows_of_a_table_go_to_their_models_and_hits_keep_their_order(tmp_path):
    reviews = write(tmp_path / "a.csv", f"body\n{ENGLISH}\n{FRENCH}\n{ENGLISH}\n")
    finding = ["find", "fr,en", write(tmp_path / "terms.txt", "chat\ncat\n"), reviews, "--text-column", "body"]
    hits = [(hit["text"], hit["line"], hit["language"]) for hit in table(*finding)]
    assert hits == [("cats", "2", "en"), ("chats", "3", "fr"), ("cats", "4", "en")]
    assert [list(row.values()) for row in table(*finding, "--count") if row["count"] != "0"] == [
        ["chat", "1", "fr"],
        ["cat", "2", "en"],
    ]


def test_a_search_dictionary_has_the_words_of_both():
    lines = succeed("search-dictionary", "fr,en", "docs", "--for", "postgresql").splitlines()
    assert {"chats chat", "cats cat"} <= set(lines)


def test_a_review_sheet_has_the_lemmas_of_both(tmp_path):
    succeed("review", "fr,en", "docs", "-o", "sheet.csv")
    assert {("chats", "chat"), ("cats", "cat")} <= {tuple(row[:2]) for row in sheet_rows(tmp_path / "sheet.csv")}


def test_terms_are_discovered_in_each_language_apart(tmp_path, treebank_model):
    assert "no tags" in command("terms", "fr,en", "docs").err
    (tmp_path / "other").symlink_to(treebank_model)
    french = ["docs/a.txt", "docs/c.md", "--all"]
    assert of_language(table("terms", "fr,other", *french), "fr") == table("terms", "fr", *french)
    succeed("terms", "fr,other", *french, "-o", "terms.tbx")
    assert "chat" in [term.text for term in etree.parse("terms.tbx").iter("{*}term")]


def test_variants_are_grouped_by_the_model_of_their_file(tmp_path):
    files = [write(tmp_path / "a.txt", "les chats\nle chat\n"), write(tmp_path / "b.txt", "the cats\nthe cat\n")]
    groups = [(row["lemma"], row["count"], row["language"]) for row in table("lemmatize", "fr,en", *files, "--group")]
    assert groups == [("le chat", "2", "fr"), ("the cat", "2", "en")]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lemmatize", "vocabulary", "find", "review"])
def test_spawned_workers_give_what_one_process_gives(name, tmp_path, monkeypatch):
    """macOS and Windows do not fork, so there the models and the job must pickle."""
    monkeypatch.setattr("lemmaflow.tasks.driver._BATCH_BYTES", 1)  # or one process would take all of these files
    glossary = [write(tmp_path / "terms.txt", "chat\ncat\n")] if name == "find" else []

    def output(threads):
        target = tmp_path / f"{threads}.{'vrt' if name == 'lemmatize' else 'csv'}"
        succeed(name, "fr,en", *glossary, "docs", "--threads", threads, "-o", target)
        return target.read_bytes()

    with mock.patch("multiprocessing.get_context", return_value=multiprocessing.get_context("spawn")) as context:
        assert output(2) == output(1)
    assert context.called

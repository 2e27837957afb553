"""Glossaries as people keep them."""

import csv
import io

import openpyxl
import pytest
from helpers import command, write

TEXT = "Les chats parlent du musée. Le gouvernement Martin arrive. Le GM cherche des APIs et une phrase."


@pytest.fixture
def search(treebank_model, tmp_path):
    return lambda glossary, *options: command(
        "find", treebank_model, glossary, write(tmp_path / "text.txt", TEXT), "--count", *options
    )


def counts(result):
    assert result.code == 0, result.err
    return {term: int(count) for term, count in list(csv.reader(io.StringIO(result.out)))[1:]}


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.remove(book.worksheets[0])
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["g.txt", "g.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "• chat\n• musée\n• phrase\n",
        "- chat\r\n- musée\r\n- phrase\r\n",
        "1. chat\n2. musée\n3. phrase\n",
        "a) chat\nb) musée\nc) phrase\n",
        "chat,\nmusée,\nphrase\n",
        "chat ;\nmusée ;\nphrase\n",
        "phrase\nchat\nmusée\n",
    ],
)
def test_every_entry_of_a_list_is_searched(search, tmp_path, name, text):
    assert counts(search(write(tmp_path / name, text))) == {"chat": 1, "musée": 1, "phrase": 1}


@pytest.mark.parametrize(
    "text", ["chat; musée; phrase", "chat;musée;phrase;\n", "chat, musée, phrase", "phrase;chat;musée"]
)
def test_a_list_on_one_line(search, tmp_path, text):
    assert counts(search(write(tmp_path / "g.txt", text))) == {"chat": 1, "musée": 1, "phrase": 1}


@pytest.mark.parametrize(
    "expected",
    [
        {"CHAT": 1, "MUSEE": 1, "GOUVERNEMENT MARTIN": 1},
        {"GOUVERNEMENT": 1, "chat": 1, "film": 0},
        {"gouvernement Martin (GM)": 2, "chat (musée)": 1},
        {"GM (gouvernement Martin)": 2},
        {"API": 1, "<b>chat</b>": 1},
        {"2. Weltkrieg": 0, "chien": 0, "Dupont, Jean": 0},
    ],
)
def test_entries_are_found_under_their_own_spelling(search, tmp_path, expected):
    assert counts(search(write(tmp_path / "g.txt", "\n".join(expected)))) == expected


def test_every_sheet_is_read(search, tmp_path):
    sheets = [["id", "term"], [1, "chat"]], [[2, "musée"], [3, "film"]], [["term"], ["phrase"]], [], [["Notes"]]
    result = search(workbook(tmp_path / "g.xlsx", *sheets))
    assert counts(result) == {"chat": 1, "musée": 1, "phrase": 1, "film": 0}
    assert "Read 4 entries" in result.err
    assert "'Sheet5' is left out" in result.err


def test_a_named_sheet_is_read_alone(search, tmp_path):
    glossary = workbook(tmp_path / "g.xlsx", [["phrase"], ["chat"]], [["musée"]])
    assert counts(search(glossary, "--glossary-sheet", "Sheet1")) == {"phrase": 1, "chat": 1}

"""A whole text in each row."""

import datetime
import decimal
import json

import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
from helpers import STORED, command, fail, save_sheet, sheet_rows, succeed, write

from lemmaflow import Lemmatizer

MODEL = STORED / "1/ranker.lemmaflow"
TEXTS = ["The cats ran.\n\nDogs, too", "", None, "=cats"]


@pytest.fixture(scope="module")
def lemmatizer():
    return Lemmatizer.load(MODEL, threads=1)


@pytest.fixture(scope="module")
def expected(lemmatizer):
    return [text if text is None else [t.lemma for s in lemmatizer.lemmatize_text(text) for t in s] for text in TEXTS]


@pytest.mark.parametrize(
    "kind", [list, iter, pandas.Series, lambda texts: pandas.Series(texts, dtype="string"), polars.Series]
)
def test_documents_from_any_iterable(lemmatizer, expected, kind):
    assert lemmatizer.lemmatize_documents(kind(TEXTS)) == expected
    assert expected[0][:2] == ["the", "cat"]


@pytest.mark.parametrize("wrong", ["one text", [1], [["a", "sentence"]]])
def test_what_is_no_text_is_refused(lemmatizer, wrong):
    with pytest.raises(TypeError, match="lemmatize_documents"):
        lemmatizer.lemmatize_documents(wrong)


@pytest.mark.slow
def test_parquet_keeps_its_types_and_order(tmp_path, expected):
    count = 8000
    columns = {
        "id": pyarrow.array(range(count), pyarrow.int16()),
        "body": pyarrow.array(TEXTS * (count // 4)).dictionary_encode(),
        "price": [decimal.Decimal("1.10")] * count,
        "day": [datetime.date(2020, 1, 2)] * count,
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), source := tmp_path / "IN.PARQUET")
    succeed("lemmatize", MODEL, source, "--text-column", "body", "-o", tmp_path / "out.parquet", "--threads", "1")
    before, after = (pyarrow.parquet.read_table(path) for path in (source, tmp_path / "out.parquet"))
    assert after.schema.remove(4) == before.schema
    assert after.drop_columns("lemmas").to_pylist() == before.to_pylist()
    assert after["lemmas"].to_pylist() == expected * (count // 4)
    assert (
        json.loads(succeed("lemmatize", MODEL, source, "--text-column", "body", "--to", "jsonl").split("\n")[1])[
            "lemmas"
        ]
        == []
    )
    assert "holds int16, not text" in fail("lemmatize", MODEL, source, "--text-column", "id")
    assert "'id', 'body'" in fail("lemmatize", MODEL, source)


def test_json_lines_stay_as_they_were_typed(tmp_path, expected):
    lines = [f'{{"n":1.10,"body":{json.dumps(text)}}}' for text in TEXTS] + ["{}"]
    out = succeed(
        "lemmatize", MODEL, write(tmp_path / "a.jsonl", "\r\n".join(lines), "utf-16"), "--text-column", "body"
    )
    assert [json.loads(line)["lemmas"] for line in out.splitlines()] == [*expected, None]
    assert all(new.startswith(old[:-1]) for old, new in zip(lines, out.splitlines(), strict=True))
    assert succeed("lemmatize", MODEL, "--text-column", "body", "--lemma-column", "lemmas", stdin=out.encode()) == out


@pytest.mark.parametrize(
    "source, target", [("a.csv", "b.csv"), ("a.xlsx", "b.xlsx"), ("a.csv", "b.xlsx"), ("a.xlsx", "b.csv")]
)
def test_a_spreadsheet_gains_a_column(tmp_path, expected, source, target):
    rows = [["form", "Body"], *([f"00{n}", text or ""] for n, text in enumerate(TEXTS))]
    succeed("lemmatize", MODEL, save_sheet(tmp_path / source, rows), "--text-column", "body", "-o", tmp_path / target)
    if (source, target) == ("a.csv", "b.xlsx"):  # the quote that guards a cell may be the user's own, so it stays
        rows = [[text.replace("=", "'=") for text in row] for row in rows]
    new = ["lemmas", *(" ".join(lemmas or ()) for lemmas in expected)]
    assert sheet_rows(tmp_path / target) == [[*row, cell] for row, cell in zip(rows, new, strict=True)]


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.csv", "id,text\n1,cats\n", "no column is named 'body'; the columns found are 'id', 'text'"),
        ("a.csv", "id,body\n1,3.5\n", "holds no text"),
        ("a.jsonl", '{"text": "cats"}\n', "the columns found are 'text'"),
        ("a.jsonl", '{"body": "cats"}\n{"body": 7}\n', "line 2: 'body' holds 7, not text"),
        ("a.jsonl", '{"body": "cats"}\n{"body": "do\n', "line 2: this is not one whole JSON object"),
        ("a.parquet", "cats", "not a readable Parquet file"),
    ],
)
def test_one_message_and_nothing_half_written(tmp_path, name, text, message):
    source = write(tmp_path / name, text)
    assert message in fail("lemmatize", MODEL, source, "--text-column", "body", "-o", tmp_path / "out.jsonl")
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", "body,lemmas\ncats,mine\ndogs,\n"),
        ("a.jsonl", '{"body": "cats", "lemmas": ["mine"]}\n{"body": "dogs"}'),
    ],
)
def test_only_empty_keeps_the_lemmas_of_a_row(tmp_path, name, text):
    out = succeed(
        "lemmatize", MODEL, write(tmp_path / name, text), "--text-column", "body", "--only-empty", "--to", "jsonl"
    )
    assert [json.loads(line)["lemmas"] for line in out.splitlines()] == [["mine"], ["dog"]]


def test_half_an_emoji_and_an_empty_file(tmp_path):
    def arguments(text, target):
        return "lemmatize", MODEL, write(tmp_path / "a.jsonl", text), "--text-column", "body", "-o", tmp_path / target

    cut_off = '{"body": "cats \\ud83d"}\n'
    for target in ("b.jsonl", "b.csv", "b.xlsx"):
        succeed(*arguments(cut_off, target))
    assert json.loads((tmp_path / "b.jsonl").read_text())["body"] == "cats \ud83d"
    assert "broken character" in fail(*arguments(cut_off, "b.parquet"))
    succeed(*arguments("", "b.parquet"))
    assert pyarrow.parquet.read_table(tmp_path / "b.parquet").column_names == ["body", "lemmas"]


def test_long_texts_as_expressions_get_a_warning(tmp_path):
    source = write(tmp_path / "a.csv", "text\nThe cats ran all the way to the barn and back.\n")
    assert "--text-column" in command("lemmatize", MODEL, source, "--column", "text").err


def test_two_columns_of_the_name_are_refused_until_one_is_numbered(tmp_path):
    table = write(tmp_path / "a.csv", "id,body,body\n1,The cats.,The dogs.\n")
    assert "two columns are named 'body'" in fail("lemmatize", MODEL, table, "--text-column", "body")
    assert "the dog ." in succeed("lemmatize", MODEL, table, "--text-column", "3")

"""Taking our columns away from an output gives back the input's values. A conversion keeps each, or names the cell."""

import csv
import datetime
import decimal
import io
import json
from unittest import mock

import openpyxl
import pandas
import pyarrow
import pyarrow.parquet
import pytest
from helpers import STORED, command, fail, save_sheet, succeed, write
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from lemmaflow import Lemmatizer

MODEL = STORED / "1/ranker.lemmaflow"
quick = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
pieces = [*"\t\n,;\"' é-@#\u2028", "\r\n", "cats", "body", "lemmas", "form", "007", "NA"]
cells = st.lists(st.sampled_from(pieces), max_size=4).map("".join)
texts = cells.filter(lambda text: not any(map(str.isdigit, text)))


@pytest.fixture
def model_loaded_once():
    """Loading it anew would take most of a property test's time."""
    with mock.patch.object(Lemmatizer, "load", mock.Mock(return_value=Lemmatizer.load(MODEL, threads=1))):
        yield


def arguments(source, target, *options, model=MODEL):
    return "lemmatize", model, source, "--text-column", "body", "-o", source.with_name(target), *options


def lemmatized(source, target, *options):
    succeed(*arguments(source, target, *options))
    return source.with_name(target)


def read_csv(path, delimiter=","):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), delimiter=delimiter))


def by_csv(path, rows, delimiter, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter, **dialect).writerows(rows)


WRITERS = {
    "csv": by_csv,
    "csv, all quoted": lambda *given: by_csv(*given, quoting=csv.QUOTE_ALL),
    "pandas": lambda path, rows, sep: pandas.DataFrame(rows[1:], columns=rows[0]).to_csv(path, sep=sep, index=False),
    "excel": lambda path, rows, delimiter: by_csv(
        path, rows, delimiter, "utf-16" if delimiter == "\t" else "utf-8-sig"
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name, delimiter", [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.usefixtures("model_loaded_once")
@quick
@given(
    st.lists(st.tuples(cells, texts, cells), min_size=1, max_size=4), st.sampled_from([(0, 3), (1, 3), (0, 2), (1, 2)])
)
def test_delimited_text(tmp_path, writer, name, delimiter, rows, kept):
    assume(kept != (1, 2) or delimiter != ";")  # one column does not show its delimiter
    rows = [list(row[slice(*kept)]) for row in [("id", "body", "lemmas"), *rows]]
    WRITERS[writer](tmp_path / name, rows, delimiter)
    result = command(*arguments(tmp_path / name, f"out{name}"))
    assume("Say which with --quoting" not in result.err)
    assert result.code == 0, result.err
    assert [row[:-1] for row in read_csv(tmp_path / f"out{name}", delimiter)] == rows


@pytest.mark.slow
@pytest.mark.parametrize("through_pipe", [False, True])
def test_the_first_quoted_cell_may_come_late(tmp_path, through_pipe):
    frame = pandas.DataFrame({"body": ["cats " * 40] * 6000 + ["dogs\n", 'a "b"\tc']})
    frame.to_csv(source := tmp_path / "a.tsv", sep="\t")
    given = {"stdin": source.read_bytes()} if through_pipe else {}
    out = succeed("lemmatize", MODEL, *[source][through_pipe:], "--text-column", "body", "--threads", "1", **given)
    found = pandas.read_csv(io.StringIO(out), sep="\t", index_col=0)
    assert found.drop(columns="lemmas").equals(frame)
    assert found["lemmas"][6000] == "dog"


@pytest.mark.slow
def test_a_cell_that_comes_late_in_an_empty_column_is_kept(tmp_path):
    words = "cats\t_\n\n" * 200_000 + "dogs\tmine\n"
    assert succeed("lemmatize", MODEL, write(tmp_path / "a.tsv", words), "--threads", "1").endswith("dogs\tmine\tdog\n")
    assert "line 400001" in fail("lemmatize", MODEL, "--threads", "1", stdin=words.encode())


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**20), 10**20)
    | st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False)  # training switches those off
    | cells,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "lemmas"]), inner, max_size=2),
    max_leaves=4,
)
objects = st.fixed_dictionaries({"body": st.none() | texts}, optional={"n": json_values, "lemmas": json_values})


def json_lines(path, rows):
    return write(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))


def read_json_lines(path, **options):
    return [json.loads(line, **options) for line in path.read_bytes().splitlines()]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else (value, isinstance(value, bool))


@pytest.mark.slow
@pytest.mark.usefixtures("model_loaded_once")
@quick
@given(st.lists(objects, min_size=1, max_size=3))
def test_json_lines_and_their_conversion_to_parquet(tmp_path, rows):
    source = json_lines(tmp_path / "a.jsonl", rows)
    assert [dict(list(row.items())[:-1]) for row in read_json_lines(lemmatized(source, "b.jsonl"))] == rows
    if (result := command(*arguments(source, "b.parquet"))).code:
        assert ", row " in result.err
        assert ", column " in result.err
    else:
        table = pyarrow.parquet.read_table(tmp_path / "b.parquet")
        assert without_nulls(table.drop_columns(table.column_names[-1]).to_pylist()) == without_nulls(rows)


@pytest.mark.slow
@pytest.mark.usefixtures("model_loaded_once")
@quick
@given(
    st.lists(
        st.tuples(texts, st.integers(-(2**63), 2**63 - 1), st.binary(), st.datetimes(), st.lists(cells)), min_size=1
    )
)
def test_parquet(tmp_path, rows):
    table = pyarrow.table(dict(zip(["body", "id", "raw", "time", "lemmas"], zip(*rows, strict=True), strict=True)))
    pyarrow.parquet.write_table(table, source := tmp_path / "a.parquet")
    assert pyarrow.parquet.read_table(lemmatized(source, "b.parquet")).drop_columns("lemmas_2").equals(table)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_columns_of_our_names_are_kept(treebank_model, tmp_path, suffix):
    own = {"body": "Le film", "lemmas": "a", "UPOS": "b", "feats": "c", "confidences": "d"}
    source, target, frame = tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}", pandas.DataFrame([own], dtype="string")
    kind = {"xlsx": "excel", "jsonl": "json"}.get(suffix, suffix)
    options = {"orient": "records", "lines": True} if suffix == "jsonl" else {}
    getattr(frame, f"to_{kind}")(source, index=False, **options)

    def run(*more):
        said = command(*arguments(source, target.name, "--tags", "--n-best", "2", *more, model=treebank_model)).err
        return said, getattr(pandas, f"read_{kind}")(target, **options).iloc[0].to_dict()

    said, row = run()
    assert list(row) == [*own, "lemmas_2", "upos_2", "feats_2", "confidences_2", "alternatives"]
    assert own.items() <= row.items()
    assert "'lemmas_2'" in said
    replaced = run("--lemma-column", "lemmas")[1]
    assert list(replaced["lemmas"]) == list(row["lemmas_2"])
    assert "lemmas_2" not in replaced
    assert "would not fit new tags" in run("--only-empty")[0]


def test_a_replaced_member_leaves_the_rest_of_its_line_as_typed(tmp_path):
    line = '{"n": 12345678901234567.89, "note": "\\"lemmas\\"", "lemmas" : %s, "body": "cats"}\n'
    source = write(tmp_path / "a.jsonl", line % "null")
    assert lemmatized(source, "b.jsonl", "--lemma-column", "lemmas").read_text() == line % '["cat"]'
    assert read_csv(lemmatized(source, "b.csv"))[1][0] == "12345678901234567.89"
    stored = pyarrow.parquet.read_table(lemmatized(source, "b.parquet"))["n"].to_pylist()
    assert stored == [decimal.Decimal("12345678901234567.89")]


def test_a_long_first_line_of_json(tmp_path):
    source = json_lines(tmp_path / "a.jsonl", [{"blob": "x" * 1_300_000, "body": "cats"}])
    assert read_json_lines(lemmatized(source, "b.jsonl"))[0]["lemmas"] == ["cat"]
    assert succeed("lemmatize", MODEL, "--text-column", "body", stdin=source.read_bytes()).endswith('["cat"]}\n')


@pytest.mark.slow
def test_keys_and_types_that_come_late(tmp_path):
    rows = [{"body": "a", "n": 1, "m": {"a": 1}, "k": None}] * 6000 + [
        {"n": 1.5, "m": {"b": "x"}, "k": [1], "new": "y"}
    ]
    source = json_lines(tmp_path / "a.jsonl", rows)
    last = pyarrow.parquet.read_table(lemmatized(source, "b.parquet")).to_pylist()[-1]
    assert without_nulls(last) == without_nulls(rows[-1])
    assert read_csv(lemmatized(source, "b.csv"))[-1] == ["", "1.5", '{"b": "x"}', "[1]", "y", ""]


@pytest.mark.parametrize(
    "values, source, target",
    [
        ([None, {}], "a.jsonl", "b.parquet"),
        ([1, "x"], "a.jsonl", "b.parquet"),
        ([1.5, True], "a.jsonl", "b.parquet"),
        ([1, 10**25], "a.jsonl", "b.parquet"),
        (["", "a\x01"], "a.jsonl", "b.xlsx"),
        (["", "x" * 40_000], "a.jsonl", "b.xlsx"),
        ([None, b"\xff"], "a.parquet", "b.jsonl"),
        ([None, b"\xff"], "a.parquet", "b.csv"),
        ([1.0, float("nan")], "a.parquet", "b.jsonl"),
    ],
)
def test_a_value_that_cannot_be_kept_is_named(tmp_path, values, source, target):
    rows = [{"body": "cats", "x": value} for value in values]
    if source == "a.jsonl":
        json_lines(tmp_path / source, rows)
    else:
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / source)
    assert "row 2, column 'x'" in fail(*arguments(tmp_path / source, target))
    assert list(tmp_path.iterdir()) == [tmp_path / source]


def test_values_that_conversions_keep(tmp_path):
    row = {"id": 1234567890123456789, "share": 0.1 + 0.2, "n": 7, "ok": True, "body": "cats\r\nand\tdogs"}
    source = json_lines(tmp_path / "a.jsonl", [row])
    book = lemmatized(source, "b.xlsx")
    kept = row | {"id": str(row["id"])}
    assert list(openpyxl.load_workbook(book).active.values)[1][:-1] == tuple(kept.values())
    (back,) = read_json_lines(lemmatized(book, "b.jsonl", "--lemma-column", "lemmas"))
    assert json.dumps(back) == json.dumps(kept | {"lemmas": ["cat", "and", "dog"]})
    assert read_csv(lemmatized(source, "b.tsv"), "\t")[1][4] == row["body"]


SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


@pytest.mark.parametrize("time", [datetime.datetime(9999, 12, 31), pandas.Timestamp("2020-01-02 03:04:05.123456789")])
def test_parquet_from_spark(tmp_path, time):
    kind = pyarrow.timestamp("us" if time.year == 9999 else "ns")
    table = pyarrow.table({"body": ["cats"], "until": pyarrow.array([time], kind)})
    table = table.append_column("all", pyarrow.array([[{"t": time}]], pyarrow.list_(pyarrow.struct({"t": kind}))))
    with pyarrow.parquet.ParquetWriter(
        source := tmp_path / "a.parquet", table.schema, use_deprecated_int96_timestamps=True, store_schema=False
    ) as file:
        file.write_table(table)
        file.add_key_value_metadata({SPARK_SCHEMA: json.dumps({"type": "struct", "fields": [{"name": "body"}]})})
    out = lemmatized(source, "b.parquet")
    assert pyarrow.parquet.read_table(out).drop_columns("lemmas").equals(table)
    assert list(pandas.read_parquet(out)["lemmas"][0]) == ["cat"]
    fields = json.loads(pyarrow.parquet.read_metadata(out).metadata[SPARK_SCHEMA])["fields"]
    assert [field["name"] for field in fields] == ["body", "lemmas"]
    assert fields[1]["type"]["elementType"] == "string"


def test_a_lemma_with_a_space_lines_up_with_its_tag(treebank_model, tmp_path):
    source = save_sheet(tmp_path / "a.csv", [["body"], ["Le film"]])
    dictionary = write(tmp_path / "d.csv", "form,lemma\nfilm,10 000\n")
    succeed(*arguments(source, "b.csv", "--tags", "--dictionary", dictionary, model=treebank_model))
    assert read_csv(tmp_path / "b.csv")[1][1:3] == ["le 10_000", "DET NOUN"]


@pytest.mark.parametrize("text", ["Le\nfilm\n\nLe\nchat\n", "<s>\nLe\nfilm\n</s>\n"])
def test_tags_are_not_added_twice_to_a_file_of_words(treebank_model, text):
    once = succeed("lemmatize", treebank_model, "--tags", stdin=text.encode())
    assert "tags already" in fail("lemmatize", treebank_model, "--tags", stdin=once.encode())


def test_the_tags_of_a_table_of_words_are_kept(treebank_model):
    out = succeed("lemmatize", treebank_model, "--tags", "--layout", "text", stdin=b"form,lemma,upos\nLe,,x\nfilm,,y\n")
    assert out.splitlines()[::2] == ["form,lemma,upos,upos_2,feats", "film,film,y,NOUN,Number=Sing"]


def test_alternatives_in_new_conllu():
    assert "|Alternatives=" in succeed("lemmatize", MODEL, "--n-best", "3", stdin=b"The geese ran.")

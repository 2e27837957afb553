"""`lemmatize` changes nothing that it only passes on, and says when it could not do all of its work."""

import csv
import io
import os
import resource
import subprocess

import pytest
from helpers import COMMAND, STORED, command, fail, run_program, save_sheet, succeed, write

from lemmaflow.formats.tables.review_sheet import COLUMNS

MODEL = STORED / "1/ranker.lemmaflow"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.mark.slow
def test_a_full_disk_is_an_error_also_without_buffering(tmp_path):
    source = write(tmp_path / "in.tsv", "cats\n\n" * 2000)
    with (tmp_path / "out").open("wb") as out:
        result = subprocess.run(
            [*COMMAND, "lemmatize", MODEL, source],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        )
    assert (result.returncode, result.stderr) == (1, b"error: File too large. Free some space, or write elsewhere.\n")


@pytest.mark.parametrize("name, encoding", [("r.csv", "utf-8-sig"), ("r.csv", "cp1252"), ("r.xlsx", None)])
def test_a_sheet_with_corrections_is_not_replaced(tmp_path, name, encoding):
    sheet = save_sheet(tmp_path / name, [COLUMNS, ["cafés", "cafés", "", "", "café", 1, 1]])
    before = (write(sheet, sheet.read_text(), encoding) if encoding else sheet).read_bytes()
    assert "holds corrections" in fail("lemmatize", MODEL, "-o", sheet, stdin=b"cats\n")
    assert sheet.read_bytes() == before


def test_a_file_on_standard_input_is_not_replaced(tmp_path):
    with (source := write(tmp_path / "s.txt", "The cats ran.")).open() as file:
        result = subprocess.run([*COMMAND, "lemmatize", MODEL, "-o", source], stdin=file, capture_output=True)
    assert b"also an input" in result.stderr
    assert source.read_text() == "The cats ran."


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_passed_cell_is_guarded_only_if_it_could_run_and_ours_always(tmp_path, delimiter):
    harmless = ["-5%", "--", "+1 (555) 010-9999", "'-5", "'@a", "@marie", "-5°C", "- bien", "- bien (très)", "-2+3"]
    formulas = ["=1+1", "@SUM(A1)", "+sum(A1)", "-LOG10(1)", "-5%+cmd|' /c x'!A0", "\t=1"]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([["form", "note"], *(["@1", note] for note in harmless + formulas)])
    written = succeed("lemmatize", MODEL, write(tmp_path / "t.txt", out.getvalue()))
    rows = list(csv.DictReader(io.StringIO(written), delimiter=delimiter))
    assert [row["note"] for row in rows] == harmless + [f"'{text}" for text in formulas]
    assert {(row["form"], row["lemma"]) for row in rows} == {("@1", "'@1")}


def test_joined_files_have_one_header(tmp_path):
    table, text = write(tmp_path / "a.csv", "form\ncats\n"), write(tmp_path / "a.txt", "The cats ran.")
    assert succeed("lemmatize", MODEL, table, table).split() == ["form,lemma", "cats,cat", "cats,cat"]
    assert succeed("lemmatize", MODEL, text, text, "--to", "csv").count("form,lemma") == 1


def test_a_bad_file_does_not_stop_its_folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.png").write_bytes(PNG)
    write(folder / "c.tsv", "cats\n")
    result = command("lemmatize", MODEL, folder, "-o", tmp_path / "out")
    assert result.code == 0
    assert "a.png is no text" in result.err
    write(folder / "b.txt", "Les cafés ferment.", "cp1252")
    for arguments in (["lemmatize", "-o", tmp_path / "again"], ["review", "-o", tmp_path / "r.csv"]):
        result = command(arguments[0], MODEL, folder, *arguments[1:])
        assert result.code == 1
        assert "b.txt, line 1: not valid utf-8" in result.err
        assert "Skipped 1 of 3" in result.err
    assert [path.name for path in (tmp_path / "again").iterdir()] == ["c.tsv"]
    assert "cats" in (tmp_path / "r.csv").read_text()


def test_a_linked_folder_is_read_once(tmp_path):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    write(tmp_path / "elsewhere/a.tsv", "cats\n")
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "in")
    assert succeed("lemmatize", MODEL, tmp_path / "in") == "cats\tcat\n"


@pytest.mark.parametrize(
    "arguments", ["lemmatize -o old.vrt", "lemmatize --group -o old.csv", "find g.txt -o old.csv", "review -o old.csv"]
)
def test_the_old_output_stays_if_every_input_fails(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("in/a.txt", "in/b.txt"):
        write(tmp_path / name, "Les cafés ferment.", "cp1252")
    write(tmp_path / "g.txt", "cat\n")
    name, *rest = arguments.split()
    before = write(tmp_path / rest[-1], ",".join(COLUMNS) + "\ncats,cat\n").read_bytes()
    assert "Skipped 2 of 2" in fail(name, MODEL, *rest, "in")
    assert (tmp_path / rest[-1]).read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("source, rows", [("a.csv", 3), ("a.csv", 3000), ("a.xlsx", 3000)])
def test_a_full_disk_while_writing_a_workbook_gives_one_line(tmp_path, source, rows):
    source = save_sheet(tmp_path / source, [["form"], *([f"cats{n % 9}"] for n in range(rows))])
    arguments = ["lemmatize", MODEL, source, "-o", tmp_path / "out.xlsx"]
    result = run_program(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "Free some space" in result.stderr
    assert list(tmp_path.iterdir()) == [source]


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("lemmaflow.formats.tables.xlsx.writing.MAX_SHEET_ROWS", 1000)
    source = write(tmp_path / "in.tsv", "a\n" * 1000)
    assert "1,000 rows" in fail("lemmatize", MODEL, source, "-o", tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == [source]


def test_the_columns_beside_a_text_go_into_conllu_and_vertical_files(tmp_path):
    source = write(tmp_path / "a.csv", 'id,body,my note\n7,The cats ran. Dogs ran.,"a\n<b>"\n8,,x\n')
    reading = ["lemmatize", MODEL, source, "--text-column", "body", "--to"]
    conllu = succeed(*reading, "conllu")
    assert "# newdoc id = a.csv:2\n# meta::id = 7\n# meta::my_note = a\\n<b>\n# text = The cats ran.\n" in conllu
    assert conllu.count("meta::id") == 1
    vertical = succeed(*reading, "vrt")
    assert vertical.startswith('<doc id="a.csv:2" id_2="7" my_note="a&#10;&lt;b&gt;">\n<s>\nThe\t')
    assert vertical.endswith('<doc id="a.csv:4" id_2="8" my_note="x">\n</doc>\n')


def test_the_columns_beside_a_word_go_into_conllu_and_vertical_files(tmp_path):
    source = write(tmp_path / "a.csv", "word,gloss\ncats,chat|s noirs\nran,\n")
    reading = ["lemmatize", MODEL, source, "--layout", "sentences", "--to"]
    assert [line.split("\t")[-1] for line in succeed(*reading, "conllu").splitlines()] == [
        r"gloss=chat\ps\snoirs",
        "_",
        "",
    ]
    assert "cats\t_\tcat\tchat|s noirs\nran\t_\trun\t_\n" in succeed(*reading, "vrt")


def test_a_faulty_line_stops_only_its_file_in_a_batch_of_small_ones(tmp_path):
    sources = [write(tmp_path / name, "cats\n") for name in ("a.txt", "b.conllu", "c.txt")]
    result = command("lemmatize", MODEL, *sources)
    assert result.out.split() == ["cats", "cat"] * 2
    assert "b.conllu, line 1" in result.err

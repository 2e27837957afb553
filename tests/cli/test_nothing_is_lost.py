"""`lemmatize` changes nothing that it only passes on, and says when it could not do all of its work."""

import csv
import io
import os
import resource
import signal
import subprocess

import pytest
from helpers import COMMAND, STORED, command, fail, killed, save_sheet, succeed, write

from lemmaflow.formats.tables.review_sheet import COLUMNS

MODEL = STORED / "1/ranker.lemmaflow"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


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
    assert b"also an input" in result.stderr and source.read_text() == "The cats ran."


def test_a_terminated_command_leaves_no_partial_file(tmp_path):
    source = write(tmp_path / "in.tsv", "".join(f"word{n}s\n\n" for n in range(200_000)))
    arguments = ["lemmatize", MODEL, source, "-o", tmp_path / "out.tsv"]
    stopped = killed(arguments, lambda _: any(p.stat().st_size for p in tmp_path.glob(".*.partial")), signal.SIGTERM)
    assert stopped == ("Terminated.\n", 143) and list(tmp_path.iterdir()) == [source]


def test_numbers_phone_numbers_and_dashes_pass_through_and_formulas_are_guarded(tmp_path):
    harmless = ["-5%", "-1.5e-3", "-", "--", "+44 20 7946 0000", "+1 (555) 010-9999", "-1 234,50", "-.5", "'-5"]
    formulas = ["=1+1", "-2+3", "+A1", "@SUM(A1)", "-5%+cmd|' /c x'!A0", "+44 20 7946 0000*A1", "\t=1"]
    out = io.StringIO()
    csv.writer(out).writerows([["form", "note"], *(["cats", note] for note in harmless + formulas)])
    rows = csv.DictReader(io.StringIO(succeed("lemmatize", MODEL, write(tmp_path / "t.csv", out.getvalue()))))
    assert [row["note"] for row in rows] == harmless + [f"'{text}" for text in formulas]


def test_our_own_columns_are_filled_again_and_the_users_are_kept(tmp_path):
    once = succeed("lemmatize", MODEL, write(tmp_path / "a.csv", "form,n\ncats,1\n"), "--n-best", "2")
    assert succeed("lemmatize", MODEL, write(tmp_path / "b.csv", once), "--n-best", "2") == once
    theirs = succeed("lemmatize", MODEL, write(tmp_path / "c.csv", "form,confidence\ncats,high\n"), "--confidence")
    assert theirs.startswith("form,confidence,lemma,lemma_confidence\r\ncats,high,cat,0.")
    assert succeed("lemmatize", MODEL, write(tmp_path / "d.csv", theirs), "--confidence") == theirs


def test_joined_files_have_one_header(tmp_path):
    table, text = write(tmp_path / "a.csv", "form\ncats\n"), write(tmp_path / "a.txt", "The cats ran.")
    assert succeed("lemmatize", MODEL, table, table).split() == ["form,lemma", "cats,cat", "cats,cat"]
    assert succeed("lemmatize", MODEL, text, text, "--to", "csv").count("form,lemma") == 1


def test_a_bad_file_does_not_stop_its_folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.png").write_bytes(PNG)
    write(folder / "c.tsv", "cats\n")
    result = command("lemmatize", MODEL, folder, "-o", tmp_path / "out")
    assert result.code == 0 and "a.png is no text" in result.err
    write(folder / "b.txt", "Les cafés ferment.", "cp1252")
    for arguments in (["lemmatize", "-o", tmp_path / "again"], ["review", "-o", tmp_path / "r.csv"]):
        result = command(arguments[0], MODEL, folder, *arguments[1:])
        assert result.code == 1 and "b.txt, line 1: not valid utf-8" in result.err and "Skipped 1 of 3" in result.err
    assert [path.name for path in (tmp_path / "again").iterdir()] == ["c.tsv"]
    assert "cats" in (tmp_path / "r.csv").read_text()


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path):
    source = write(tmp_path / "in.tsv", "a\n" * 1_048_576)
    assert "1,048,576" in fail("lemmatize", MODEL, source, "-o", tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == [source]

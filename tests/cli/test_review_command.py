"""`lemmaflow review`, and what becomes of its corrections."""

import pytest
from helpers import command, fail, metrics, save_sheet, sheet_rows, succeed, train, write

from lemmaflow import Lemmatizer


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_the_review_loop(english, tmp_path, suffix):

    corpus, sheet = write(tmp_path / "c.txt", "The oxen ran to the barn. " * 30 + "\n"), tmp_path / f"review.{suffix}"

    def review():
        succeed("review", english, corpus, "-o", sheet)
        return sheet_rows(sheet)

    rows = review()
    assert rows[0][:5] == ["form", "lemma", "alternatives", "context", "correction"]
    assert (rows[1][0], rows[1][4], rows[1][5]) == ("oxen", "", "30")
    assert "The [oxen] ran" in rows[1][3]
    assert "nothing in its column" in command("lemmatize", english, corpus, "--dictionary", sheet).err
    rows[1][4], rows[2][1] = "ox", "a mere proposal"
    save_sheet(sheet, rows)
    edited = sheet.read_bytes()
    assert [row[4] for row in review() if row[0] == "oxen"] == ["ox"]
    assert (tmp_path / f"review.old1.{suffix}").read_bytes() == edited
    assert succeed("lemmatize", english, corpus, "--dictionary", sheet, "--to", "tsv").startswith(
        "The\tthe\noxen\tox\nran\trun\n"
    )
    meant_for_the_corpus = ["data.form_column=2", "data.lemma_column=1", "data.format=words"]
    run = train(tmp_path / "run", f"init={english}", "data=files", f"data.train={sheet}", *meant_for_the_corpus)
    assert Lemmatizer.load(run).lemmatize([["The", "oxen", "ran"], ["I", "saw", "a", "saw"]]) == [
        ["the", "ox", "run"],
        ["I", "see", "a", "saw"],
    ]
    assert metrics(run)["dev"]["accuracy"] >= metrics(english)["dev"]["accuracy"] - 0.5


def test_a_form_that_is_corrected_everywhere_is_not_proposed_again(english_model, tmp_path):
    corpus, sheet = write(tmp_path / "c.txt", "The oxen ran. " * 30), tmp_path / "review.csv"
    succeed("review", english_model, corpus, "-o", sheet)
    save_sheet(sheet, [sheet_rows(sheet)[0], ["oxen", "", "", "A [oxen] ran .", "ox", "", "", "no"]])
    succeed("review", english_model, corpus, "-o", sheet)
    assert [row[4] for row in sheet_rows(sheet) if row[0] == "oxen"] == ["ox"]


def test_review_does_not_replace_another_file(english_model, tmp_path):
    other = write(tmp_path / "terms.csv", "form,lemma\na,a\n")
    assert "no review sheet" in fail("review", english_model, write(tmp_path / "c.txt", "Some text."), "-o", other)


@pytest.mark.slow
def test_one_occurrence_is_corrected_in_the_output_and_by_fine_tuning(english, tmp_path):
    corpus, sheet = write(tmp_path / "c.txt", "I saw a saw. We saw it. Saw saw saw."), tmp_path / "review.csv"
    succeed("review", english, corpus, "-o", sheet)
    header, *rows = sheet_rows(sheet)
    assert any(row[0] == "saw" and row[header.index("only_here")] == "yes" for row in rows)
    save_sheet(sheet, [header, ["saw", "", "", "We [saw] it .", "SAW", "", "", "x"]])
    run = train(tmp_path / "run", f"init={english}", "data=files", f"data.train={sheet}")
    for arguments in ([english, "--dictionary", sheet], [run]):
        lines = succeed("lemmatize", *arguments, corpus, "--to", "tsv").splitlines()
        assert [line for line in lines if line.startswith("saw")][:3] == ["saw\tsee", "saw\tsaw", "saw\tSAW"]
    save_sheet(sheet, [header, ["saw", "", "", "We saw it", "SAW", "", "", "x"]])
    assert "line 2" in fail("lemmatize", english, corpus, "--dictionary", sheet)

"""Rows of just a form and a lemma, which are written in bulk."""

import pytest
from helpers import succeed, write


@pytest.mark.parametrize("to", ["csv", "tsv"])
def test_they_are_what_rows_with_further_columns_begin_with(english_model, tmp_path, to):
    text = write(tmp_path / "text.txt", 'He said "no", -5 = @home.\n\nThe cats left.\n')
    plain, wider = (succeed("lemmatize", english_model, text, "--to", to, *more) for more in ([], ["--confidence"]))
    delimiter = "," if to == "csv" else "\t"
    assert plain.splitlines() == [line.rpartition(delimiter)[0] for line in wider.splitlines()]
    assert ("'=,'=" if to == "csv" else "=\t=") in plain.splitlines()


def test_a_cell_that_comes_late_in_a_pipe_is_kept(english_model):
    words = b"the\ncats\n\n" * 10_000 + b"dogs\tmy note\n"
    assert "dogs,dog,my note" in succeed("lemmatize", english_model, "--to", "csv", stdin=words)

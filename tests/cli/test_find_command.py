"""`lemmaflow find` reads all of a glossary and of its documents, or says which flag it needs."""

import csv
import io

import pytest
from helpers import STORED, fail, succeed, write

MODEL = STORED / "1/ranker.lemmaflow"


def counts(*arguments):
    return dict(list(csv.reader(io.StringIO(succeed("find", MODEL, *arguments, "--count"))))[1:])


@pytest.mark.parametrize(
    "name, text, options, terms",
    [
        ("g.csv", "Domaine;Terme\nzoo;cat\n", [], None),
        ("g.csv", "Domaine;Terme\nzoo;cat\n", ["--term-column", "Terme"], ["cat"]),
        ("g.csv", "Domaine;Terme\nzoo;cat\n", ["--term-column", "2", "--glossary-header-row", "1"], ["cat"]),
        ("g.csv", "Domaine;Terme\nzoo;cat\n", ["--term-column", "2"], None),
        ("g.csv", "fr,en\nchat,cat\n", [], None),
        ("g.txt", "fr,en\nchat,cat\n", [], None),
        ("g.txt", "fr,en\nchat,cat\n", ["--term-column", "en"], ["cat"]),
        ("g.tsv", "fr\ten\nchat\tcat\n", [], None),
        ("g.txt", "cat\n" * 40 + "chien\tdog\n", [], None),
        ("g.csv", "cat\nDupont, Jean\n", [], ["cat", "Dupont, Jean"]),
        ("g.csv", "term\ncat\nDupont, Jean\n", [], ["cat", "Dupont, Jean"]),
        ("g.csv", "Martin, Paul\nDupont, Jean\n", [], None),
        ("g.txt", "Martin, Paul\nDupont, Jean\n", [], ["Martin, Paul", "Dupont, Jean"]),
    ],
)
def test_the_columns_of_a_glossary(tmp_path, name, text, options, terms):
    arguments = [write(tmp_path / name, text), write(tmp_path / "a.txt", "The cats ran."), *options]
    if terms:
        assert list(counts(*arguments)) == terms
    else:
        assert "--term-column" in fail("find", MODEL, *arguments)


@pytest.mark.parametrize(
    "name, text, column",
    [
        ("a.txt", "Marie\tThe cats ran.\nPaul\tSo did we.\n", "2"),
        ("a.tsv", "Marie Petit\tThe cats ran.\n", "2"),
        ("a.csv", "id,term,body\n1,zoo,cats\n", "body"),
        ("a.csv", "id,term,body\n1,zoo,The cats ran.\n", "body"),
    ],
)
def test_documents_in_columns(tmp_path, name, text, column):
    arguments = [write(tmp_path / "g.txt", "cat\n"), write(tmp_path / name, text)]
    assert "--text-column" in fail("find", MODEL, *arguments)
    assert counts(*arguments, "--text-column", column) == {"cat": "1"}


@pytest.mark.parametrize("name", ["Marie", "Marie Curie"])
def test_single_words_in_a_second_column_are_not_passed_over(tmp_path, name):
    glossary, source = write(tmp_path / "g.txt", "cat\n"), write(tmp_path / "a.tsv", f"{name}\tcats\nPaul\tdogs\n")
    assert "--text-column" in fail("find", MODEL, glossary, source)


def test_lemmas_and_tags_beside_the_words_are_no_text(tmp_path):
    source = write(tmp_path / "a.tsv", "The\tthe\tDET\tx:y\ncats\tcat\tNOUN\tNumber=Plur\nwent\tgo\tVERB\t_\n")
    assert counts(write(tmp_path / "g.txt", "cat\n"), source) == {"cat": "1"}

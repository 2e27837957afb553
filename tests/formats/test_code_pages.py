"""Text in the Windows code page of the model's language, as Excel saves it."""

import os
import subprocess

import pytest
from helpers import COMMAND, STORED, command, fail, succeed, write

from lemmaflow.languages.code_pages import usual_code_page

MODEL = STORED / "4/treebank.lemmaflow"
TABLES = {
    "UD_French-Sequoia": ("cp1252", ["Les cafés ferment à Noël.", "Un cœur, 5 €"]),
    "UD_Polish-PDB": ("cp1250", ["Żółte łodzie płyną.", "Gęś śpi"]),
    "UD_Russian-GSD": ("cp1251", ["Кошки спят.", "Её ёлки"]),
}


@pytest.fixture
def learnt_from(monkeypatch):
    """Makes the tiny models pass for those of these treebanks."""

    def name(*treebanks):
        names = list(treebanks) * 10
        monkeypatch.setattr("lemmaflow.cli.inputs.read_info", lambda path: {"treebank": names.pop()})

    return name


@pytest.mark.parametrize("treebank", TABLES)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_a_table_gives_the_lemmas_of_its_utf8_twin(tmp_path, learnt_from, treebank, plain_rows):
    learnt_from(treebank)
    code_page, rows = TABLES[treebank]
    (folder := tmp_path / "in").mkdir()
    text = "id;body\r\n" + f"{'1' * 1000};\r\n" * plain_rows + "".join(f"1;{row}\r\n" for row in rows)
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16"):
        write(folder / f"{encoding}.csv", text, encoding)
    result = command("lemmatize", MODEL, folder, "--text-column", "body", "-o", tmp_path / "out")
    assert [line for line in result.err.splitlines() if " is read as " in line] == [
        f"{folder / code_page}.csv is read as {code_page}."
    ]
    assert len({path.read_text("utf-8-sig") for path in (tmp_path / "out").iterdir()}) == 1


def test_dictionaries_and_glossaries_may_be_in_the_code_page(tmp_path, learnt_from):
    learnt_from("UD_French-Sequoia")
    table = write(tmp_path / "d.csv", "form;lemma\ncafés;Café\n", "cp1252")
    assert succeed("lemmatize", MODEL, "--dictionary", table, stdin="cafés\n".encode()) == "cafés\tCafé\n"
    assert "\ncafés,cafés," in succeed("find", MODEL, table, stdin="Les cafés ferment.".encode())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["à", "thé", "«…»", "ÉTÉ"])
def test_one_short_word_is_enough(tmp_path, learnt_from, word, encoding):
    learnt_from("UD_French-Sequoia")
    assert succeed("lemmatize", MODEL, write(tmp_path / "a.txt", word, encoding)).startswith(f"{word}\t")


def test_a_stray_byte_in_utf8_is_an_error(tmp_path, learnt_from):
    learnt_from("UD_French-Sequoia")
    (source := tmp_path / "a.txt").write_bytes("Les cafés ferment.\n".encode() + "Il est tôt.\n".encode("cp1252"))
    assert "line 2: not valid utf-8" in fail("lemmatize", MODEL, source)


def test_no_code_page_is_guessed_or_advised_where_the_models_have_several(tmp_path, learnt_from):
    learnt_from("UD_French-Sequoia", "UD_Polish-PDB")
    source = write(tmp_path / "a.txt", "Les cafés ferment.", "cp1252")
    error = fail("lemmatize", f"{MODEL},{STORED / '4/english.lemmaflow'}", source)
    assert "--encoding" in error
    assert "cp125" not in error


def test_a_pipe_is_utf8_unless_its_encoding_is_named(learnt_from):
    learnt_from("UD_French-Sequoia")
    typed = "cafés\n".encode("cp850")
    assert "--encoding" in fail("lemmatize", MODEL, stdin=typed)
    assert succeed("lemmatize", MODEL, "--encoding", "cp850", stdin=typed).startswith("cafés\t")


@pytest.mark.slow
def test_the_code_page_of_the_console_changes_no_pipe():
    environment = os.environ | {"PYTHONIOENCODING": "cp850"}
    result = subprocess.run(
        [*COMMAND, "lemmatize", MODEL], input="cœurs\n".encode(), capture_output=True, env=environment
    )
    assert result.stdout.decode().startswith("cœurs\t")


@pytest.mark.parametrize(
    "info, expected",
    [
        ({"treebank": "UD_Chinese-GSD"}, "cp950"),
        ({"treebank": "UD_Chinese-GSDSimp"}, "cp936"),
        ({"data": "files", "word_list_language": "cs"}, "cp1250"),
        ({"data": "files"}, None),
    ],
)
def test_the_code_page_follows_the_training_data(info, expected):
    assert usual_code_page(info) == expected

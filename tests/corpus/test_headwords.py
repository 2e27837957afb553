import pytest
from helpers import command, write

from lemmaflow import LemmaflowError
from lemmaflow.corpus.headwords import read_headwords
from lemmaflow.formats.input_file import ReadOptions


@pytest.mark.parametrize(
    ("encoding", "declared"), [("utf-8-sig", "UTF-8"), ("iso8859-2", "ISO8859-2"), ("cp1250", "microsoft-cp1250")]
)
def test_a_hunspell_dictionary_is_read_as_it_is(tmp_path, encoding, declared):
    entries = "5\r\nkő/AB\t12\r\n\ta remark\r\nkő/C po:noun\r\nkm\\/h\r\nNew York/M\r\nés po:conj\r\nvagy"
    write(tmp_path / "hu.aff", f"# remark\nSET {declared}\n")
    found = read_headwords(write(tmp_path / "hu.dic", entries, encoding), ReadOptions())
    assert found == {"kő": "/AB/C", "km/h": "/", "New York": "/M", "és": "/", "vagy": "/"}


@pytest.mark.parametrize(
    ("entries", "has_affixes"),
    [
        ("# a licence\n\n2\nox/A\ncart\n", False),
        ("\n2\nox/A # irregular\ncart # a note\n", False),
        ("ox/A\ncart\n", True),
    ],
)
def test_a_dictionary_that_was_edited_by_hand_gives_the_same_words(tmp_path, entries, has_affixes):
    if has_affixes:
        write(tmp_path / "en.aff", "SET UTF-8\n")
    assert read_headwords(write(tmp_path / "en.dic", entries), ReadOptions()) == {"ox": "/A", "cart": "/"}


@pytest.mark.parametrize(
    ("settings", "allowed", "forbidden"),
    [
        ("FORBIDDENWORD !", "A", "A!"),
        ("FLAG long\nFORBIDDENWORD bc", "abcd", "aabc"),
        ("FLAG num\nFORBIDDENWORD 1", "11,21", "11,1"),
        ("FLAG UTF-8\nFORBIDDENWORD é", "á", "áé"),
        ("FORBIDDENWORD w\nAF 2\nAF AB # 1\nAF Aw # 2", "1", "2"),
    ],
)
def test_a_forbidden_word_is_no_headword(tmp_path, settings, allowed, forbidden):
    write(tmp_path / "en.aff", f"SET UTF-8\n{settings}\n")
    path = write(tmp_path / "en.dic", f"2\nox/{allowed}\noxes/{forbidden}\n")
    assert list(read_headwords(path, ReadOptions())) == ["ox"]


def test_the_affix_file_is_refused_and_is_named_where_its_encoding_is_wrong(tmp_path):
    with pytest.raises(LemmaflowError, match="Name the file with its words: hu.dic"):
        read_headwords(write(tmp_path / "hu.aff", "SET UTF-8\n"), ReadOptions())
    with pytest.raises(LemmaflowError, match=r"line 2: not valid UTF-8.*SET line of .*hu\.aff"):
        read_headwords(write(tmp_path / "hu.dic", "1\nkő\n", "iso8859-2"), ReadOptions(encoding="iso8859-2"))


@pytest.mark.slow
def test_an_empty_list_is_not_passed_over_in_silence(tmp_path):
    empty = write(tmp_path / "empty.dic", "")
    settings = [f"data.headwords={empty}", "trainer.max_epochs=1", "logger=none", f"output_dir={tmp_path}/run"]
    assert "empty.dic has no words" in command("train", *settings).err

"""Vertical files, CoNLL-U Plus, tables of words, and what must never be taken for prose."""

import openpyxl
import pytest
from helpers import STORED, command, fail, save_sheet, succeed, write

from lemmaflow import LemmaflowError, Lemmatizer
from lemmaflow.corpus.reading import read_labelled, read_records
from lemmaflow.formats.input_file import ReadOptions

MODEL = STORED / "1/ranker.lemmaflow"
VERTICAL = '<doc id="a">\n<s>\ncats\tNOM\t{}\n<g/>\n&amp;\tKON\t&amp;\n</s>\n<s>\ndogs\tNOM\t{}\n</s>\n</doc>\n'
NAMED = "<!-- #vrt positional-attributes: ref word lemma pos -->\n"
PLUS = "# global.columns = FORM LEMMA UPOS\ncats\t{}\tNOUN\n#\t#\tSYM\n\n# text = dogs\ndogs\t{}\tNOUN\n"


def sentences(path, **options):
    return [record.text for record in read_records(path, ReadOptions(**options)).records]


@pytest.mark.parametrize("encoding, end", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize(
    "name, text",
    [("A.VRT", VERTICAL), ("a.txt", VERTICAL), ("a.xml", VERTICAL), ("A.CONLLUP", PLUS), ("a.conllu", PLUS)],
)
def test_read_and_written_back(tmp_path, name, text, encoding, end):
    text = text.replace("\n", end)
    out = succeed("lemmatize", MODEL, write(tmp_path / name, text.format("_", "_"), encoding))
    assert out.lstrip("\ufeff") == text.format("cat", "dog")
    records = read_labelled(write(tmp_path / name, text.format("cat", "dog"), encoding), ReadOptions())
    assert [record.pairs()[0] for record in records] == [("cats", "cat"), ("dogs", "dog")]
    assert len(records[0].words) == 2


@pytest.mark.parametrize(
    "text, expected",
    [
        ("<s>\ncats\n</s>\n", "<s>\ncats\t_\tcat\n</s>\n"),
        ("<s>\ncats\tcats-n\tNNS\n</s>\n", "<s>\ncats\tcats-n\tNNS\tcat\n</s>\n"),
        ("word\tlempos\n<s>\ncats\tcats-n\n</s>\n", "word\tlempos\n<s>\ncats\tcat-n\n</s>\n"),
        ("<s>\ncats\tNNS\tkats\ndogs\n</s>\n", "<s>\ncats\tNNS\tkats\tcat\ndogs\t_\t_\tdog\n</s>\n"),
        ("<s>\ncats\tNNS\t12\n</s>\n", "<s>\ncats\tNNS\t12\tcat\n</s>\n"),
        ("<s>\nCats\tcats\tNNS\t_\n</s>\n", "<s>\nCats\tcats\tNNS\tcat\n</s>\n"),
        ("word\tlemma\n<s>\ncats\tx\n</s>\n", "word\tlemma\n<s>\ncats\tcat\n</s>\n"),
        (f"{NAMED}<s>\n1\tcats\t_\tN\n</s>\n", f"{NAMED}<s>\n1\tcats\tcat\tN\n</s>\n"),
        ('<doc\tt="a<b">\n<p><s>\ncats\n</s></p>\n', '<doc\tt="a<b">\n<p><s>\ncats\t_\tcat\n</s></p>\n'),
        ("The\tDT\tthe\ncats\tNNS\tcats\n", "The\tDT\tthe\tthe\ncats\tNNS\tcats\tcat\n"),
    ],
)
def test_the_column_of_lemmas_in_a_vertical_file(text, expected):
    assert succeed("lemmatize", MODEL, stdin=text.encode()) == expected


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.vrt", "<s>\n1\tcats\tcat\n2\tran\trun\n</s>\n", "first column holds numbers"),
        ("a.vrt", "<s>\ncats NNS cat\n</s>\n", "several words and no tabs"),
        ("a.vrt", '{"text": "The cats ran."}\n', "no vertical file"),
        ("a.conllup", "# global.columns = FORM X X\ncats\ta\tb\n", "two columns are named X"),
        ("a.conllup", "# global.columns = FORM ID\ncats\t1\ndogs\tx\n", "line 3: 'x' is not a word ID"),
    ],
)
def test_columns_that_would_be_misread(tmp_path, name, text, message):
    assert message in fail("lemmatize", MODEL, write(tmp_path / name, text))


def test_conllu_plus_as_other_tools_write_it(tmp_path):
    path = write(tmp_path / "a.txt", "# newdoc\n# global.columns = FORM ID\ncats\t1\nran\t2 \ndogs\t1\n")
    assert sentences(path) == ["cats ran", "dogs"]
    cupt = write(tmp_path / "a.cupt", "1\tcats" + "\t_" * 8 + "\t1:N\n")
    declaration, word = succeed("lemmatize", MODEL, cupt, "--to", "conllup").splitlines()
    assert declaration.endswith("PARSEME:MWE")
    assert word.endswith("\t1:N")


def test_a_folder_becomes_one_vertical_corpus(tmp_path):
    (tmp_path / "in").mkdir()
    write(tmp_path / "in/a&b.txt", "The cats < dogs")
    write(tmp_path / "in/c.tsv", "dogs\n")
    succeed("lemmatize", MODEL, tmp_path / "in", "-o", tmp_path / "all.vrt")
    assert (tmp_path / "all.vrt").read_text() == (
        '<doc id="a&amp;b.txt">\n<s>\nThe\t_\tthe\ncats\t_\tcat\n&lt;\t_\t&lt;\ndogs\t_\tdog\n</s>\n</doc>\n'
        '<doc id="c.tsv">\n<s>\ndogs\t_\tdog\n</s>\n</doc>\n'
    )


def test_other_columns_become_standard_conllu(tmp_path):
    cupt = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
    cupt += "1-2\tx" + "\t_" * 8 + "\t*\n1\tcats" + "\t_" * 8 + "\t1:N\n"
    succeed("lemmatize", MODEL, write(tmp_path / "a.cupt", cupt), "-o", tmp_path / "a.conllu")
    assert (
        tmp_path / "a.conllu"
    ).read_text() == "1-2\tx" + "\t_" * 8 + "\n1\tcats\tcat" + "\t_" * 6 + "\tPARSEME:MWE=1:N\n"
    assert succeed("lemmatize", MODEL, "--to", "conllu", stdin=PLUS.encode()).startswith("1\tcats\tcat\tNOUN\t_\t")
    assert (
        succeed("lemmatize", MODEL, stdin=b"# global.columns = ID FORM\n1\tcats\n")
        == "# global.columns = ID FORM LEMMA\n1\tcats\tcat\n"
    )


def test_running_text_is_told_from_a_list(tmp_path):
    rows = "".join(f"{form}\t{form}\tX\n" for form in "I saw it . ) We left !".split())
    table, words = (
        write(tmp_path / "t.tsv", "form\tlemma\tPOS\n" + rows),
        write(tmp_path / "w.txt", "kértem\nvártam\nadtam\n\n"),
    )
    assert sentences(table) == ["I saw it . )", "We left !"]
    assert len(sentences(table, layout="list")) == 8
    assert len(sentences(words)) == 3
    assert sentences(words, layout="text") == ["kértem vártam adtam"]
    assert "as running text" in succeed("check", table)
    assert "list of separate words" in command("check", words).out
    assert sentences(write(tmp_path / "u.txt", "I\nsaw\na\nsaw\n")) == ["I saw a saw"]


def test_a_column_of_forms_is_never_overwritten():
    assert succeed("lemmatize", MODEL, stdin=b"cat\tcats\n") == "cat\tcats\tcat\n"
    swapped = "cat\tcats\ndog\tdogs\nhouse\thouses\nwalk\twalked\n"
    assert "--form-column 2" in fail("lemmatize", MODEL, stdin=swapped.encode())
    assert succeed("lemmatize", MODEL, "--form-column", "2", stdin=swapped.encode()).startswith("cat\tcats\tcat\n")
    vertical = "<s>\n" + swapped.replace("\t", "\tX\t") + "</s>\n"
    assert "--form-column 3" in fail("lemmatize", MODEL, stdin=vertical.encode())
    assert succeed("lemmatize", MODEL, "--form-column", "3", "--lemma-column", "1", stdin=vertical.encode()) == vertical


def test_no_remedy_would_overwrite_an_id_column(tmp_path):
    table = write(tmp_path / "t.csv", "id,terme\n1,cats\n")
    assert "--lemma-column" not in fail("lemmatize", MODEL, table)
    result = command("lemmatize", MODEL, write(tmp_path / "u.csv", "1,cats\n2,dogs\n"), "--column", "2")
    assert "--lemma-column" not in result.err
    assert result.out.startswith("1,cats,cat")


@pytest.mark.parametrize("name", ["d.csv", "d.xlsx", "d.tsv"])
def test_a_dictionary_needs_no_header(tmp_path, name):
    def load(*rows):
        path = (
            write(tmp_path / name, "".join("\t".join(row) + "\n" for row in rows))
            if name == "d.tsv"
            else save_sheet(tmp_path / name, rows)
        )
        return Lemmatizer.load(MODEL, dictionary=path)

    assert load(["geese", "goose"]).lemmatize([["geese"]]) == [["goose"]]
    assert "1 labelled" in succeed("check", tmp_path / name)
    assert load(["went", "GO"], ["oxen", "ox"]).lemmatize([["went", "oxen"]]) == [["GO", "ox"]]
    with pytest.raises(LemmaflowError, match="first column looks like lemmas"):
        load(["go", "went"], ["go", "goes"], ["go", "gone"], ["go", "going"])


def test_a_dictionary_may_stand_anywhere_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Some notes"
    sheet = book.create_sheet()
    sheet["B3"], sheet["C3"] = "geese", "GOOSE"
    book.save(tmp_path / "d.xlsx")
    assert Lemmatizer.load(MODEL, dictionary=tmp_path / "d.xlsx").lemmatize([["geese"]]) == [["GOOSE"]]


def test_a_table_of_words_as_conllu(tmp_path):
    table = save_sheet(tmp_path / "a.csv", [["form"], ["cats\tand\ndogs"], ["ran"]])
    assert "--layout text" in fail("lemmatize", MODEL, table, "--to", "conllu")
    out = succeed("lemmatize", MODEL, table, "--to", "conllu", "--layout", "text")
    assert [line.count("\t") for line in out.splitlines()] == [9, 9, 0]


def test_a_swapped_dictionary_with_a_header_gets_a_warning(tmp_path):
    assert (
        "swapped"
        in command(
            "lemmatize",
            MODEL,
            "--dictionary",
            write(tmp_path / "d.csv", "form,lemma\ngo,went\ngo,goes\ngo,gone\ngo,going\n"),
            stdin=b"a",
        ).err
    )


@pytest.mark.parametrize(
    "content, message",
    [
        (b'{"text": "The cats ran."}\n', "--text-column"),
        (b'[\n  {"text": "The cats ran."}\n]', "JSON"),
        (b"<?xml version='1.0'?>\n<rss>\n<item>The cats ran.</item>\n</rss>", "<rss>"),
        (b"{\\rtf1\\ansi The cats ran.}", "RTF"),
        (b"%PDF-1.4\n1 0 obj\n", "PDF"),
        (b"PAR1\x15\x04\x00\xff", "Parquet"),
        (b"GIF89a\x01\x00\x01\x00\x80", "GIF"),
    ],
)
def test_what_is_no_prose_is_named(tmp_path, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    assert message in fail("lemmatize", MODEL, tmp_path / "a.txt")


@pytest.mark.parametrize(
    "text",
    [
        "<3 the cats ran.",
        "[The cats] ran.",
        "{Laughter} The cats ran.",
        "<Arma> virumque cano, cats.",
        "I <b>love</b> cats",
        "A title\n<p>The <b>cats</b> ran.</p>",
        "<li>two cats</li><li>a&nbsp;dog</li>",
        "<b>cats</b>",
    ],
)
def test_prose_may_begin_with_a_bracket(text):
    assert "\tcat\t" in succeed("lemmatize", MODEL, stdin=text.encode())


@pytest.mark.parametrize(
    "name, options",
    [
        ("x.xml", []),
        ("x.parquet", []),
        ("x.cupt", []),
        ("x.html", []),
        ("x.csv", ["--to", "conllu"]),
        ("x.vrt", ["--to", "same"]),
    ],
)
def test_an_extension_never_holds_another_format(tmp_path, name, options):
    assert "error" in fail("lemmatize", MODEL, "-o", tmp_path / name, *options, stdin=b"The cats ran.")
    assert not list(tmp_path.iterdir())

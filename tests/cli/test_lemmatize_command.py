"""`lemmaflow lemmatize`."""

import csv
import gzip
import io
import json
import shutil

import openpyxl
import pytest
from helpers import command, fail, metrics, run_program, succeed, train, write

REST = "\tX\t_\tA=b\t0\troot\t_\tGloss=a=b"


def conllu(cats, ran):
    rows = ["1-2\tcatsran\t_", f"1\tcats\t{cats}", f"2\tran\t{ran}", "2.1\tdogs\t_", "\r\n\r\n1\t#\t#"]
    return "# free\r\n" + "\r\n".join(row + REST for row in rows)


def test_in_conllu_only_the_lemma_changes(english_model, tmp_path):
    source = write(tmp_path / "in.conllu", conllu("_", "OLD"), "utf-8-sig")
    succeed("lemmatize", english_model, source, "-o", tmp_path / "out.conllu.gz")
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()) == conllu("cat", "run").encode("utf-8-sig")
    assert succeed("lemmatize", english_model, "--only-empty", stdin=conllu("_", "OLD").encode()) == conllu(
        "cat", "OLD"
    )
    assert (
        succeed("lemmatize", english_model, "--to", "tsv", "--only-empty", source) == "cats\tcat\nran\tOLD\n\n#\t#\n\n"
    )


def test_a_malformed_line_stops_it_or_is_passed_on(english_model, tmp_path):
    source = write(tmp_path / "in.conllu", conllu("_", "_") + "\n2\tbroken\n")
    assert "line 9" in fail("lemmatize", english_model, source, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    result = command("lemmatize", english_model, source, "--skip-malformed")
    assert result.out == conllu("cat", "run") + "\n2\tbroken\n"
    assert "skipped 1 malformed" in result.err


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", ""),
        ("\n\n", "\n\n"),
        ('cats\n"\n\nmice', 'cats\tcat\n"\t"\n\nmice\tmouse\n'),
        ("cats\t_\tN\n", "cats\tcat\tN\n"),
    ],
)
def test_a_word_on_each_line(english_model, text, expected):
    assert succeed("lemmatize", english_model, stdin=text.encode()).strip("\n") == expected.strip("\n")


def test_raw_text(english_model):
    text = b"The cats ran.\n\nTwo mice slept."
    lines = succeed("lemmatize", english_model, stdin=text).splitlines()
    assert lines[:2] == ["# sent_id = 1", "# text = The cats ran."]
    assert lines[4] == "3\tran\trun" + "\t_" * 6 + "\tSpaceAfter=No"
    sentences = [
        json.loads(line)
        for line in succeed("lemmatize", english_model, "--to", "jsonl", "--n-best", "3", stdin=text).splitlines()
    ]
    mice = sentences[1]["tokens"][1]
    assert (mice["lemma"], text[mice["start"] : mice["end"]], len(mice["alternatives"])) == ("mouse", b"mice", 2)


def test_a_folder_and_several_processes(english_model, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    write(tmp_path / "in/deep/a.tsv", "".join(f"the\nthing{n % 997}s\n\n" for n in range(15_000)))
    write(tmp_path / "in/b.conllu", conllu("_", "_"))
    assert (
        run_program("lemmatize", english_model, tmp_path / "in", "-o", tmp_path / "out", "--threads", "2").returncode
        == 0
    )
    for name in ("deep/a.tsv", "b.conllu"):
        assert (tmp_path / "out" / name).read_bytes().decode() == succeed(
            "lemmatize", english_model, tmp_path / "in" / name, "--threads", "1"
        )


def test_a_table_keeps_its_rows_and_columns(terms_model, tmp_path):
    text = 'Terms;\nid;Begriff\n007;cartes bleues\n;\n=1+1;cartes bleues\n"a;b";=chats\n'
    source = write(tmp_path / "t.csv", text, "cp1252")
    assert "'id', 'Begriff'" in fail("lemmatize", terms_model, source)
    rows = list(
        csv.reader(io.StringIO(succeed("lemmatize", terms_model, source, "--column", "Begriff")), delimiter=";")
    )
    assert rows[:5] == [
        ["Terms", ""],
        ["id", "Begriff", "lemma"],
        ["007", "cartes bleues", "carte bleue"],
        ["", ""],
        ["'=1+1", "cartes bleues", "carte bleue"],
    ]
    assert rows[5][0] == "a;b"
    assert rows[5][2].startswith("'=chat")


@pytest.mark.parametrize(
    "name, text, options, expected",
    [
        ("counts.tsv", "cats\t12\nmice\t3\n", [], "cats\t12\tcat\nmice\t3\tmouse\n"),
        ("tags.txt", "cats\tNOUN\tx\n", [], "cats\tNOUN\tx\tcat\n"),
        ("tags.txt", "cats\tNOUN\tx\n", ["--lemma-column", "2"], "cats\tcat\tx\n"),
        ("gold.tsv", "cats\tcats\n", [], "cats\tcats\tcat\n"),
        ("gold.tsv", "cats\tx\n", ["--lemma-column", "base"], "cats\tx\tcat\n"),
        ("plural.csv", "form,lemmas\ncats,x\n,y\n", [], "form,lemmas,lemma\ncats,x,cat\n,y,\n"),
        ("texts.csv", "id,body\n1,cats\n", ["--text-column", "2"], "id,body,lemmas\n1,cats,cat\n"),
        ("texts.csv", ",kind,text\n0,text,cats\n", ["--text-column", "text"], ",kind,text,lemmas\n0,text,cats,cat\n"),
        ("gaps.tsv", "cats\tcats\ndogs\t_\n", ["--only-empty"], "cats\tcats\ndogs\tdog\n"),
        ("terms.tsv", "two cats\ttwo kats\n", [], "two cats\ttwo kats\ttwo cat\n"),
        ("counts.tsv", "cats\t12\n", ["--to", "csv"], "form,lemma,column_2\ncats,cat,12\n"),
        ("ids.csv", "1,cats\n2,dogs\n", ["--column", "2"], "1,cats,cat\n2,dogs,dog\n"),
        ("list.csv", "cats\nterm\ndogs\n", ["--column", "1"], "cats,cat\nterm,term\ndogs,dog\n"),
        ("title.csv", "Term;\nNr;Term\n1;cats\n", [], "Term;\nNr;Term;lemma\n1;cats;cat\n"),
        ("named.csv", "headword,form\nPET,cats\n", ["--lemma-column", "base"], "headword,form,base\nPET,cats,cat\n"),
        ("kept.csv", "form,lemma\ncats,X\n", ["--only-empty", "--confidence"], "form,lemma,confidence\ncats,X,1.0\n"),
        ("quotes.tsv", 'form\n"\ncats\n"\n', [], 'form\tlemma\n"\t"\ncats\tcat\n"\t"\n'),
        ("prose.txt", "\tThe cats ran.\n", ["--to", "tsv"], "The\tthe\ncats\tcat\nran\trun\n.\t.\n\n"),
    ],
)
def test_lemmas_never_take_the_place_of_other_data(english_model, tmp_path, name, text, options, expected):
    assert succeed("lemmatize", english_model, write(tmp_path / name, text), *options).replace("\r", "") == expected


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("1\tThe cats ran.\n2\tSo did we.\n", [], "holds numbers"),
        ("cats\n", ["--column", "7"], "does not exist"),
        ("cats\tcat\n", ["--column", "2", "--lemma-column", "2"], "holds the lemmas too"),
        ("# global.columns = ID UPOS LEMMA\n1\tNOUN\t_\n", [], "have no FORM"),
    ],
)
def test_columns_that_cannot_be_meant(english_model, text, options, message):
    assert message in fail("lemmatize", english_model, *options, stdin=text.encode())


def test_json_of_words_keeps_the_other_columns(english_model):
    found = json.loads(succeed("lemmatize", english_model, "--to", "jsonl", stdin=b"id,form\n007,cats\n"))
    assert (found["lemma"], found["columns"]) == ("cat", {"id": "007"})


def test_a_table_of_sentences_is_read_in_context(english_model, tmp_path):
    source = write(tmp_path / "t.csv", "form,n\n" + "I,1\nsaw,2\na,3\nsaw,4\n,\n" * 3)
    assert succeed("lemmatize", english_model, source).split()[1:5] == ["I,1,I", "saw,2,see", "a,3,a", "saw,4,saw"]
    assert succeed("lemmatize", english_model, source, "--to", "conllu").count("2\tsaw\tsee\t") == 3


def test_where_the_output_goes(english_model, tmp_path):
    first = write(tmp_path / "a.conllu", conllu("_", "_"))
    assert succeed("lemmatize", english_model, first, first) == "\n\n".join([conllu("cat", "run")] * 2)
    assert "also an input" in fail("lemmatize", english_model, first, "-o", english_model)
    assert "need a folder" in fail("lemmatize", english_model, tmp_path, "-o", tmp_path / "all.conllu")
    write(tmp_path / "Thumbs.db", "\0")
    for source in (first, tmp_path):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        succeed("lemmatize", english_model, source, "-o", f"{tmp_path}/out/")
        assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["a.conllu"]


def test_a_dictionary_has_its_own_encoding(english_model, tmp_path):
    dictionary = write(tmp_path / "d.csv", "form;lemma\ncafés;Café\n", "cp1252")
    arguments = ["lemmatize", english_model, write(tmp_path / "a.txt", "cafés\n"), "--dictionary", dictionary]
    assert "--dictionary-encoding" in fail(*arguments)
    assert succeed(*arguments, "--dictionary-encoding", "cp1252") == "cafés\tCafé\n"


def test_a_workbook_keeps_its_formulas_and_sheets(terms_model, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Form", "n", "lemma"], ["cartes bleues", "=1+1"], [], ["@chats", 5]]:
        book.active.append(row)
    book.active.merge_cells("B4:C4")
    book.create_sheet("notes").append(["kept"])
    book.save(tmp_path / "t.xlsx")
    succeed("lemmatize", terms_model, tmp_path / "t.xlsx", "-o", tmp_path / "out.xlsx", "--confidence")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    rows = list(book.active.values)
    assert rows[0] == ("Form", "n", "lemma", "confidence")
    assert rows[1][:3] == ("cartes bleues", "=1+1", "carte bleue")
    assert 0.5 < rows[1][3] <= 1
    assert book.active["C4"].data_type == "s"
    assert book["notes"]["A1"].value == "kept"


def test_expressions_from_lines_dela_and_cupt(terms_model, tmp_path):
    assert succeed("lemmatize", terms_model, stdin=b"cartes bleues\n") == "cartes bleues\tcarte bleue\n"
    assert "cartes bleues\tcarte bleue\tN" in succeed(
        "lemmatize", terms_model, write(tmp_path / "a.dic", "cartes bleues,.N\n")
    )
    cupt = write(tmp_path / "a.cupt", f"1\tcartes\t_{REST}\t1:N\n2\ttrès\t_{REST}\t*\n3\tbleues\t_{REST}\t1\n")
    assert (
        json.loads(succeed("lemmatize", terms_model, cupt, "--expressions", "--to", "jsonl"))["lemma"] == "carte bleue"
    )
    assert succeed("lemmatize", terms_model, cupt).startswith(f"1\tcartes\tcarte{REST}\t1:N\n")


@pytest.mark.parametrize("label", ["{}", "1.{}", "Gen 1:{}"])
def test_numbered_lines_of_prose_are_not_taken_for_words(english_model, tmp_path, label):
    source = write(tmp_path / "verses.txt", "".join(f"{label.format(n)}\tThe mice ran off.\n" for n in (1, 2, 3)))
    assert "--format text" in fail("lemmatize", english_model, source)
    assert succeed("lemmatize", english_model, source, "--format", "text", "--to", "tsv").count("mice\tmouse") == 3


@pytest.mark.parametrize("text, word", [("ሰላም፡ለኪ፡ማርያም።\n", "ለኪ"), ("我们喜欢猫。他们喜欢狗。\n", "喜欢")])
def test_text_without_spaces_is_running_text(english_model, text, word):
    assert f"\n{word}\t" in succeed("lemmatize", english_model, "--to", "tsv", stdin=text.encode())


@pytest.mark.parametrize("delimiter", ",;")
def test_a_table_on_standard_input(terms_model, delimiter):
    output = succeed("lemmatize", terms_model, stdin="id,form\n1,cartes bleues\n".replace(",", delimiter).encode())
    assert output.splitlines()[1].split(delimiter) == ["1", "cartes bleues", "carte bleue"]


def test_a_value_is_not_taken_for_the_header(terms_model, tmp_path):
    source = write(tmp_path / "terms.csv", "id;terme;note\n1;cartes bleues;term\n2;chats noirs;phrase\n")
    assert "'id', 'terme', 'note'" in fail("lemmatize", terms_model, source)


def test_what_is_passed_over_is_named(terms_model, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write(folder / "a.ods", "PK")
    write(folder / "b.csv", "Term,Form\ncartes bleues,full form\n")
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Verbs")):
        sheet.append(["term"])
        sheet.append(["cartes bleues"])
    book.save(folder / "c.xlsx")
    result = command("lemmatize", terms_model, folder, "-o", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["b.csv", "c.xlsx"]
    assert all(text in result.err for text in ("a.ods is left out", "'Form', not 'Term'", "not 'Verbs'"))


def test_a_glossary_may_have_notes_headed_correction(terms_model, tmp_path):
    glossary = write(tmp_path / "terms.csv", "term,lemma,Correction\ncartes bleues,CB,checked in May\n")
    assert (
        succeed("lemmatize", terms_model, "--dictionary", glossary, stdin=b"cartes bleues\n") == "cartes bleues\tCB\n"
    )


@pytest.mark.slow
def test_own_training_data_is_not_scored_on_the_sample(english, tmp_path):
    source = write(tmp_path / "own.tsv", "".join(f"wulfos{n}\twulfs{n}\n\n" for n in range(20)))
    run = train(tmp_path / "run", f"data.train={source}", "trainer.max_epochs=1")
    assert [file["path"] for file in metrics(run)["files"]] == [source.name]
    assert f"{run} is left out" in command("compare", run, english).err

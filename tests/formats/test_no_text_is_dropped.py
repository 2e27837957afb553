"""Text that a reader could drop or misread. pdfLaTeX made documents/articles.pdf from the file beside it."""

import csv
import io
import json
import re
import tempfile
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from helpers import STORED, fail, save_sheet, sheet_rows, succeed, write
from hypothesis import given, settings
from hypothesis import strategies as st

MODEL = STORED / "4/english.lemmaflow"
DOCUMENTS = Path(__file__).parent / "documents"
HEADINGS = "Contents One Two Three Four Five Six Seven Eight".replace(" ", "\n") + "\n"


def texts(*arguments, model=MODEL):
    lines = succeed("lemmatize", model, *arguments, "--to", "conllu").splitlines()
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def forms(*arguments, model=MODEL):
    lines = succeed("lemmatize", model, *arguments, "--to", "conllu").splitlines()
    return [line.split("\t")[1] for line in lines if line.partition("\t")[0].isdecimal()]


def word_file(path, body):
    document = docx.Document()
    document.element.body[:0] = docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{body}</w:body>")
    document.save(path)
    return path


def run(text, setting=""):
    return f'<w:r><w:rPr>{setting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def cues(paragraphs, mark):
    times = (f"00:{number:02}:00{mark}000 --> 00:{number:02}:01{mark}000" for number in range(60))
    return "".join(
        f"{n + 1}\n{time}\n{text}\n\n" for n, (text, time) in enumerate(zip(paragraphs, times, strict=False))
    )


def each(pattern):
    return lambda path, paragraphs: write(path, "".join(map(pattern.format, paragraphs)))


def table(path, paragraphs):
    return save_sheet(path, [["body"], *([text] for text in paragraphs)])


def edited_copy(path, part, change):
    with zipfile.ZipFile(DOCUMENTS / f"report{path.suffix}") as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(source.read(name).decode()) if part in name else source.read(name))
    return path


def odt_file(path, body):
    return edited_copy(
        path, "content.xml", lambda xml: re.sub("(?s)(<office:body>).*(</office:body>)", rf"\1{body}\2", xml)
    )


def book(path, paragraphs):
    chapters = iter([paragraphs[:3], paragraphs[3:]])
    return edited_copy(path, "text/ch", lambda xml: f"<p>{'</p><p>'.join(next(chapters))}</p>")


# For each name, what writes paragraphs into such a file. Those named `table` have them in the column `body`.
WRITERS = {
    "a.txt": each("{}\n\n"),
    "contents.txt": lambda path, paragraphs: write(path, "\n".join(paragraphs)),
    "a.html": each("<p>{}</p>"),
    "pre.html": each("<pre>{} = _</pre>"),
    "a.md": each("{}\n\n"),
    "indented.md": each("\t{}\n\n"),
    "a.srt": lambda path, paragraphs: write(path, cues(paragraphs, ",")),
    "a.vtt": lambda path, paragraphs: write(path, "WEBVTT\n\n" + cues(paragraphs, ".")),
    "a.xml": lambda path, paragraphs: write(path, f"<text><p>{'</p><p>'.join(paragraphs)}</p></text>"),
    "a.docx": lambda path, paragraphs: word_file(path, "".join(f"<w:p>{run(text)}</w:p>" for text in paragraphs)),
    "chat.txt": each("12/03/24, 14:02 - Ann Lee: {}\n"),
    "a.odt": lambda path, paragraphs: odt_file(path, "".join(f"<text:p>{text}</text:p>" for text in paragraphs)),
    "a.epub": book,
    "table.csv": table,
    "table.xlsx": table,
    "table.json": lambda path, paragraphs: write(path, json.dumps([{"body": text} for text in paragraphs], indent=1)),
    "table.jsonl": each('{{"body": "{}"}}\n'),
}
words = st.sampled_from(["cats", "Dogs", "été", "кошки", "1984", "7", "style", "Article", "NOTE", "form", "et"])
paragraphs = st.lists(st.lists(words, min_size=1, max_size=6).map(" ".join), max_size=12)


@pytest.mark.slow
@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=15)
@given(paragraphs)
def test_every_word_of_a_generated_document_comes_out(name, paragraphs):
    paragraphs = [*paragraphs, "The cats ran home"]
    with tempfile.TemporaryDirectory() as folder:
        options = ["--text-column", "body"] if name.startswith("table") else []
        found = forms(WRITERS[name](Path(folder, name), paragraphs), *options)
    assert list(filter(str.isalnum, found)) == " ".join(paragraphs).split()


@pytest.mark.parametrize("prose", ["The cats ran home", "Cats ran.", "Yes, cats"])
@pytest.mark.parametrize("above", [HEADINGS, HEADINGS * 600, "<b>\n" + HEADINGS], ids=["short", "long", "markup"])
def test_a_line_of_prose_makes_a_file_text(tmp_path, above, prose):
    assert "cats" in map(str.lower, forms(write(tmp_path / "a.txt", f"{above}{prose}\n")))


def test_a_list_may_have_a_short_expression(tmp_path):
    assert "\nNew York\t" in succeed("lemmatize", MODEL, write(tmp_path / "a.txt", f"{HEADINGS}New York\n"))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_list_becomes_a_table_without_empty_rows(tmp_path, name):
    succeed("lemmatize", MODEL, write(tmp_path / "words.txt", "cats\ndogs\n"), "-o", tmp_path / name)
    assert sheet_rows(tmp_path / name) == [["form", "lemma"], ["cats", "cat"], ["dogs", "dog"]]


@pytest.mark.parametrize("option", ["--text-column", "--form-column"])
@pytest.mark.parametrize("above", ["", "#separator:tab\n#html:true\n#tags column:8\n"])
def test_flash_cards_are_a_table(tmp_path, above, option):
    cards = ["1\tcats\tchats\ta\tb\tc\td\tpets", "2\tdogs\tchiens\ta\tb\tc\td\tpets"]
    source = write(tmp_path / "cards.txt", above + "\n".join(cards) + "\n")
    assert succeed("lemmatize", MODEL, source, option, "2") == f"{above}{cards[0]}\tcat\n{cards[1]}\tdog\n"


@pytest.mark.parametrize("header", ["'body','class'", "body,class"])
def test_single_quotes_in_csv_are_named_as_the_cause(tmp_path, header):
    source = write(tmp_path / "a.csv", f"{header}\n'Cats, dogs',pets\n")
    assert "quoted with '" in fail("lemmatize", MODEL, source, "--text-column", "body")


@pytest.mark.parametrize("name, advice", [("a.ods", ".xlsx"), ("a.doc", ".docx"), ("a.zip", "Unpack")])
def test_the_advice_fits_the_file(tmp_path, name, advice):
    assert advice in fail("lemmatize", MODEL, write(tmp_path / name, "x"))


def test_a_pdf_keeps_its_accents_headings_and_rows_and_loses_its_running_heads():
    assert texts(DOCUMENTS / "articles.pdf") == [
        *("Article 1", "Les élèves français ont dîné à l’École.", "Ça coûte cher."),
        *("Article 2", "Schöne Übungen sind naïv.", "Český člověk spí."),
        *("Total", "12", "Poids", "30", "Prix", "45", "Total", "14", "Poids", "31", "Prix", "46"),
    ]


ROLLING = [
    ("00.000", "02.000", " \nthe<00:00:00.500><c> cats</c>"),
    ("02.000", "02.010", "the cats\n "),
    ("02.010", "04.000", "the cats\nwere<00:00:02.500><c> sleeping</c>"),
    ("04.000", "04.010", "were sleeping\n "),
    ("04.010", "06.000", "were sleeping\n[Music]"),
]


@pytest.mark.parametrize(
    "shown, expected",
    [
        (ROLLING, ["the cats were sleeping"]),
        ([("00.000", "01.000", "No."), ("01.000", "02.000", "No.")], ["No.", "No."]),
        ([("00.000", "01.000", " "), ("01.000", "02.000", "Cats\n \nran")], ["Cats ran"]),
        ([("00.000", "01.000", "<ruby>Cats<rt>kats</rt></ruby> ran")], ["Cats ran"]),
        ([("00.000", "01.000", "In\n1984"), ("05.000", "06.000", "Or\n2001")], ["In 1984", "Or 2001"]),
        ([("00.000", "01.000", "[door slams] Ask <your name> {now}")], ["Ask <your name> {now}"]),
    ],
)
@pytest.mark.parametrize("name", ["a.vtt", "a.srt"])
def test_subtitles_give_what_is_spoken_once(tmp_path, name, shown, expected):
    blocks = [f"00:00:{start} --> 00:00:{end}\n{text}\n\n" for start, end, text in shown]
    content = ["WEBVTT\n\n", *blocks] if name == "a.vtt" else (f"{n}\n{block}" for n, block in enumerate(blocks, 1))
    found = texts(write(tmp_path / name, "".join(content)))
    assert [text.replace("< ", "<") for text in found] == expected


@pytest.mark.parametrize(
    "stamp", ["12/03/24, 14:02 -", "3/12/24, 2:02\u202fPM -", "12/03/2024 à 14:02 -", "[12.03.24, 14:02:11]"]
)
def test_a_chat_export_gives_the_messages_alone(tmp_path, stamp):
    lines = ["Ann joined", "Ann: Cats ran\r\nhome", "+33 6 12 34 56 78: <Media omitted>", "Bob: Note: dogs"]
    source = write(tmp_path / "chat.txt", "".join(f"{stamp} {line}\r\n" for line in lines))
    assert texts(source) == ["Cats ran home", "Note: dogs"]


def test_a_diary_with_times_is_no_chat(tmp_path):
    assert "Cats" in forms(write(tmp_path / "a.txt", "12/03/24, 14:02 - Cats ran\n13/03/24, 09:00 - Dogs ran\n"))


DELETED_MARK = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
PROMPT = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here')}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    "body, expected",
    [
        (f"<w:p>{DELETED_MARK}{run('The ca')}</w:p><w:p>{DELETED_MARK}</w:p><w:p>{run('ts')}</w:p>", ["The cats"]),
        (f"<w:p>{DELETED_MARK}{run('Cats')}</w:p><w:p/><w:p>{run('Dogs')}</w:p>", ["Cats", "Dogs"]),
        (f"<w:p>{run('Name')}{PROMPT}</w:p>", ["Name"]),
        ("<w:p>" + run("Cats", '<w:vanish w:val="off"/>') + "</w:p>", ["Cats"]),
    ],
)
def test_a_word_file_gives_what_word_shows(tmp_path, body, expected):
    assert texts(word_file(tmp_path / "a.docx", body)) == expected


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.md", "Dear <name of client>, cats"),
        ("a.md", "<Dear>\n\nname <table of client> cats"),
        ("a.md", "| Dear | name |\n|--|--|\n| of <style> client | cats |"),
        ("a.html", "<style>p {}</style><table><tr><td>Dear <style> name of<td>client</table><p>cats"),
        ("a.html", '<center>Dear <name of client><hr noshade><img src="a"><td nowrap>cats'),
    ],
)
def test_what_only_looks_like_a_tag_hides_no_word(tmp_path, name, content):
    found = [form for form in forms(write(tmp_path / name, content)) if form.isalpha()]
    assert [form for form in found if form not in ("style", "table")] == ["Dear", "name", "of", "client", "cats"]


def test_an_open_style_in_a_cell_hides_no_word(tmp_path):
    source = save_sheet(tmp_path / "a.csv", [["body"], ["Dogs <style> ran"], ["cats </style>"]])
    assert {"Dogs", "ran", "cats"} <= set(forms(source, "--text-column", "body"))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Le pré-\net post-natal dort.", "et"),
        ("Le chat a 10\u00a0000,50 euros.", "10\u00a0000,50"),
        ("Le chat a 1\u202f234\u202f567 euros.", "1\u202f234\u202f567"),
    ],
)
def test_typesetting_neither_joins_nor_parts_words(tmp_path, treebank_model, text, expected):
    assert expected in forms(write(tmp_path / "a.txt", text), model=treebank_model)


def test_a_quote_of_the_user_stays_and_a_blank_line_is_no_record(tmp_path):
    source = write(tmp_path / "a.csv", "body,note\ncats,'=1+1\n\n")
    lines = succeed("lemmatize", MODEL, source, "--text-column", "body", "--to", "jsonl").splitlines()
    assert list(map(json.loads, lines)) == [{"body": "cats", "note": "'=1+1", "lemmas": ["cat"]}]


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_a_formula_in_a_word_list_stays_text(tmp_path, name):
    lines = succeed("lemmatize", MODEL, write(tmp_path / name, "=1+1\n-ing\n"), "--to", "tsv").splitlines()
    assert [line.partition("\t")[0] for line in lines] == ["'=1+1", "-ing"]
    succeed("lemmatize", MODEL, tmp_path / name, "-o", tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text().startswith("'=1+1\t'=")


@pytest.mark.parametrize("note, guard", [("+A1+B1", "'"), ("-2*Sheet1!$B$2", "'"), ("- A4 paper", ""), ("@bob12", "")])
def test_a_passed_cell_with_references_stays_text(tmp_path, note, guard):
    written = succeed("lemmatize", MODEL, write(tmp_path / "a.csv", f"form,note\ncats,{note}\n"))
    assert next(csv.DictReader(io.StringIO(written)))["note"] == guard + note


@pytest.mark.parametrize("stray", ["XFD1", "A1048576"])
def test_a_value_far_from_its_table_is_refused(tmp_path, stray):
    book = openpyxl.Workbook()
    for word in ["form", *["cats"] * 50]:
        book.active.append([word])
    book.active[stray] = "x"
    book.save(tmp_path / "a.xlsx")
    assert "Delete the stray" in fail("lemmatize", MODEL, tmp_path / "a.xlsx")


def test_a_json_array_is_read_like_json_lines_and_stays_an_array(tmp_path):
    source = write(tmp_path / "a.json", '[\r\n {"body": "cats",\r\n  "n": 1.10},\r\n {"body": null, "m": [1]}\r\n]')
    rows = ['{"body": "cats", "n": 1.10, "lemmas": ["cat"]}', '{"body": null, "m": [1], "lemmas": null}']
    reading = ["lemmatize", MODEL, source, "--text-column", "body"]
    assert succeed(*reading) == f"[\n{rows[0]},\n{rows[1]}\n]\n"
    assert succeed(*reading, "--to", "jsonl").splitlines() == rows


@pytest.mark.parametrize("content, line", [('[{"body": "a"},\n\n7]', 3), ('[{"body": "a"},\n{"body"', 2)])
def test_a_fault_in_a_json_array_is_named_by_its_line(tmp_path, content, line):
    assert f"line {line}" in fail("lemmatize", MODEL, write(tmp_path / "a.json", content), "--text-column", "body")


def test_strict_ooxml_is_read(tmp_path):
    usual, strict = "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
    source = edited_copy(tmp_path / "a.docx", ".xml", lambda xml: xml.replace(usual, strict))
    assert texts(source) == texts(DOCUMENTS / "report.docx")


def test_an_odt_file_gives_what_libreoffice_shows(tmp_path):
    deleted = "<text:tracked-changes><text:p>Mice</text:p></text:tracked-changes>"
    comment = "<office:annotation><text:p>Rats</text:p></office:annotation>"
    box = "<draw:frame><draw:text-box><text:p>Boxes</text:p></draw:text-box></draw:frame>"
    body = f"{deleted}<text:p>The<text:s/>ca<text:span>ts</text:span>{comment}{box}<text:tab/>ran</text:p>"
    assert texts(odt_file(tmp_path / "a.odt", body)) == ["The cats ran", "Boxes"]

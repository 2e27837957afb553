"""Office files, books, PDFs, web pages, Markdown and subtitles. LibreOffice and pandoc made those in documents/."""

import csv
import gzip
import io
import json
import sys
import zipfile
import zlib
from pathlib import Path

import docx
import pypdf
import pytest
from helpers import STORED, command, fail, succeed, write
from PIL import Image

from lemmaflow.corpus.resources import Resources
from lemmaflow.formats.documents import pdf_layout
from lemmaflow.formats.documents.pdf_layout import Line
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.registry import open_document
from lemmaflow.limits import MAX_DOCUMENT_CHARS, MAX_DOCUMENT_XML_BYTES, MAX_PDF_STREAM_BYTES

MODEL = STORED / "2/ranker_suffixes.lemmaflow"
REPORT = Path(__file__).parent / "documents" / "report"
SUBTITLES = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The cats</i>
were

2
00:00:02,100 --> 00:00:03,000
sleeping &amp; <font color="red">purring</font>

3
00:00:09,000 --> 00:00:10,000
- Two dogs
- 1984
"""


def sentences(*arguments, **options):
    lines = succeed("lemmatize", MODEL, *arguments, "--to", "jsonl", **options).splitlines()
    return list(map(json.loads, lines))


def texts(*arguments, **options):
    return [" ".join(token["form"] for token in line["tokens"]) for line in sentences(*arguments, **options)]


def places(path):
    rows = csv.DictReader(io.StringIO(succeed("lemmatize", MODEL, path, "--to", "csv")))
    return {row["form"]: row["place"] for row in rows}


@pytest.mark.parametrize("suffix", [".docx", ".odt", ".epub", ".pdf", ".html", ".md"])
def test_each_format_gives_the_sentences_and_lemmas_of_the_plain_text(suffix):
    def words(path):
        return [[(token["form"], token["lemma"]) for token in line["tokens"]] for line in sentences(path)]

    assert words(REPORT.with_suffix(suffix)) == words(REPORT.with_suffix(".txt"))


@pytest.mark.parametrize(
    "suffix, expected",
    [
        (".docx", ["paragraph 2", "paragraph 4", "paragraph 4", "paragraph 9", "footnote 1"]),
        (".odt", ["paragraph 2", "paragraph 4", "paragraph 4", "paragraph 9", "footnote 1"]),
        (
            ".epub",
            [f"section 2, paragraph {number}" for number in (2, 4, 4)]
            + ["section 3, paragraph 5", "section 3, paragraph 7"],
        ),
        (".html", ["paragraph 2", "paragraph 4", "paragraph 4", "paragraph 9", "paragraph 11"]),
        (".pdf", ["page 1", "page 1", "page 2", "page 2", "page 2"]),
    ],
)
def test_each_row_says_where_it_stands(suffix, expected):
    found = places(REPORT.with_suffix(suffix))
    assert [found[form] for form in ("cats", "birds", "London", "cubs", "Shepherds")] == expected


def test_other_outputs_and_commands_name_the_place(tmp_path):
    source = REPORT.with_suffix(".pdf")
    assert "# place = page 2\n# text = Three cubs\n" in succeed("lemmatize", MODEL, source)
    assert '<s place="page 2">\nThree\t' in succeed("lemmatize", MODEL, source, "--to", "vrt")
    (hit,) = csv.DictReader(io.StringIO(succeed("find", MODEL, write(tmp_path / "terms.txt", "London\n"), source)))
    assert (hit["text"], hit["place"]) == ("London", "page 2")
    succeed("review", MODEL, source, "-o", tmp_path / "sheet.csv")
    assert "[Shepherds] counted" in (tmp_path / "sheet.csv").read_text()
    assert "read as pdf" in command("check", source).out


def test_training_reads_a_document_as_raw_text():
    sentences = list(Resources(raw_text=[REPORT.with_suffix(".docx")]).raw_sentences())
    assert sentences[0] == ("Animals", "of", "the", "villages")
    assert sentences[-1][0] == "Shepherds"


def test_a_folder_of_documents_gets_files_that_hold_what_their_names_say(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name in ("a.docx", "a.pdf", "b.md"):
        (folder / name).write_bytes(REPORT.with_suffix(Path(name).suffix).read_bytes())
    succeed("lemmatize", MODEL, folder, "-o", tmp_path / "out")
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"a.docx.conllu", "a.pdf.conllu", "b.conllu"}
    assert "does not make .docx" in fail("lemmatize", MODEL, folder / "a.docx", "-o", tmp_path / "b.docx")
    assert "no list of terms" in fail("find", MODEL, folder / "a.docx", folder / "a.pdf")


@pytest.mark.parametrize("name, line_end", [("a.srt", "\n"), ("a.srt", "\r\n"), ("a.txt", "\n")])
def test_subtitles_give_the_spoken_text(tmp_path, name, line_end):
    source = write(tmp_path / name, SUBTITLES.replace("\n", line_end), "utf-8-sig")
    assert texts(source) == ["The cats were sleeping & purring", "- Two dogs", "- 1984"]
    assert [places(source)[form] for form in ("were", "sleeping", "dogs")] == ["cue 1", "cue 2", "cue 3"]


def test_webvtt_has_names_and_notes_that_are_not_spoken(tmp_path):
    cues = "intro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Two <00:01.500>cats\n\nNOTE unread\n\nend\n"
    source = write(tmp_path / "a.vtt", f"WEBVTT\n\n{cues}00:05.000 --> 00:06.000\nDogs\n")
    assert texts(source) == ["Two cats", "Dogs"]


@pytest.mark.parametrize(
    "content, message", [(SUBTITLES.replace("00:00:09,000", "00:09"), "after cue 2"), ("The cats.", "--format text")]
)
def test_broken_subtitles_are_refused(tmp_path, content, message):
    assert message in fail("lemmatize", MODEL, write(tmp_path / "a.srt", content))


@pytest.mark.parametrize(
    "body, expected",
    [
        ("<a>home</a><a>shop</a> <span>Price</span><span>Quality</span>", ["home shop Price Quality"]),
        ("cats<br><br>dogs<div hidden>mice</div><p style='display: none'>rats", ["cats", "dogs"]),
        ("&amp;lt; stays, H<sub>2</sub>O", ["& lt ; stays , H2O"]),
        ("<pre>The cats\nwere sleeping</pre><pre>x = f(cats)</pre>", ["The cats were sleeping", "x = f(cats)"]),
        ("<script src='a.js'/><p>cats</p></body></html><p>dogs", ["cats", "dogs"]),
        pytest.param("<div>" * 5000 + "cats" + "</div>" * 5000 + "dogs", ["cats", "dogs"], id="deep"),
    ],
)
def test_a_web_page_gives_what_a_browser_shows(body, expected):
    assert texts(stdin=f"<!doctype html><html><body>{body}".encode()) == expected


@pytest.mark.parametrize("head, encoding", [('<meta charset="iso-8859-1">', "cp1252"), ("", "utf-8"), ("", "utf-16")])
def test_a_web_page_may_declare_its_encoding(tmp_path, head, encoding):
    assert texts(write(tmp_path / "a.html", f"{head}<p>cœur", encoding)) == ["cœur"]


def test_a_word_file_is_read_with_its_changes_accepted(tmp_path):
    def run(text, setting=""):
        return f'<w:r><w:rPr>{setting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run('Boxes')}</w:p></w:txbxContent>"
    parts = [
        f"{run('The ca')}<w:ins>{run('ts')}</w:ins><w:del>{run('rs')}</w:del>{run('hidden', '<w:vanish/>')}",
        f"<w:r><w:tab/><w:instrText>PAGE</w:instrText></w:r><w:sdt><w:sdtContent>{run('ran')}</w:sdtContent></w:sdt>",
        f"<w:r><m:AlternateContent><m:Choice>{box}</m:Choice><m:Fallback>{box}</m:Fallback></m:AlternateContent></w:r>",
    ]
    spaces = f'{docx.oxml.ns.nsdecls("w")} xmlns:m="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    document = docx.Document()
    document.element.body.insert(0, docx.oxml.parse_xml(f"<w:p {spaces}>{''.join(parts)}</w:p>"))
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["The cats ran", "Boxes"]


def test_a_footnote_does_not_part_a_word_that_runs_over_the_page():
    first = [Line("The children were slee-", 0, 200, 100, 10), Line("A note.", 0, 40, 50, 8)]
    second = [Line("ping in the big gardens.", 0, 200, 700, 10), Line("Dogs ran.", 0, 60, 680, 10)]
    text = "".join(passage.before + passage.text for passage in pdf_layout.passages([first, second]))
    assert text == "\n\nThe children were slee-\nping in the big gardens.\n\nA note.\n\nDogs ran."


def test_the_wide_gaps_of_justified_text_part_no_cells():
    full = [Line(" The children were counting", 0, 100, height, 10) for height in (90, 80)]
    stretched = [Line(" the", 0, 20, 70, 10), Line(" COVID-", 60, 100, 70, 10), Line(" 19 cases.", 0, 40, 60, 10)]
    cells = [Line(" cats", 0, 20, 50, 10), Line(" dogs", 50, 70, 50, 10)]
    found = pdf_layout.passages([pdf_layout.lines_of([*full, *stretched, *cells])])
    assert "".join(one.before + one.text for one in found).endswith("counting\nthe COVID-19 cases.\n\ncats\n\ndogs")


def test_a_turned_page_reads_alike(tmp_path):
    writer = pypdf.PdfWriter(REPORT.with_suffix(".pdf"))
    for page in writer.pages:
        page.rotate(90).transfer_rotation_to_content()
    writer.write(tmp_path / "a.pdf")
    assert texts(tmp_path / "a.pdf") == texts(REPORT.with_suffix(".txt"))


def scan(path):
    Image.new("L", (50, 50)).save(path)


def encrypted(path):
    writer = pypdf.PdfWriter(REPORT.with_suffix(".pdf"))
    writer.encrypt("secret")
    writer.write(path)


def swollen_pdf(path):
    writer, stream = pypdf.PdfWriter(), pypdf.generic.StreamObject()
    stream.set_data(zlib.compress(b" " * (MAX_PDF_STREAM_BYTES + 100), 1))
    stream[pypdf.generic.NameObject("/Filter")] = pypdf.generic.NameObject("/FlateDecode")
    writer.add_blank_page(100, 100)[pypdf.generic.NameObject("/Contents")] = writer._add_object(stream)
    writer.write(path)


def book_with_drm(path):
    path.write_bytes(REPORT.with_suffix(".epub").read_bytes())
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("META-INF/encryption.xml", '<e><CipherReference URI="EPUB/text/ch001.xhtml"/></e>')


def swollen_word_file(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", '<r><l Type="a/officeDocument" Target="word/document.xml"/></r>')
        archive.writestr("word/document.xml", b" " * (MAX_DOCUMENT_XML_BYTES + 1))


@pytest.mark.parametrize(
    "name, make, message",
    [
        ("a.pdf", scan, "run OCR"),
        ("a.pdf", encrypted, "is encrypted"),
        ("a.pdf", swollen_pdf, "more than the limit"),
        ("a.pdf", lambda path: path.write_bytes(b"%PDF-1.4 cats"), "not a readable PDF"),
        ("a.docx", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "is encrypted"),
        ("a.docx", lambda path: path.write_bytes(b"PK"), "not a readable Word document"),
        ("a.docx", swollen_word_file, "more than the limit"),
        ("a.odt", lambda path: path.write_bytes(b"PK"), "not a readable OpenDocument text"),
        ("a.epub", book_with_drm, "without DRM"),
        ("a.md", lambda path: write(path, ">" * 50 + " cats"), "too deeply"),
        ("a.md.gz", lambda path: path.write_bytes(gzip.compress(b" " * (MAX_DOCUMENT_CHARS + 1), 1)), "the limit"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, name, make, message):
    make(tmp_path / name)
    error = fail("lemmatize", MODEL, tmp_path / name)
    assert name in error
    assert message in error


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "pip install '.[documents]'" in fail("lemmatize", MODEL, REPORT.with_suffix(".pdf"))


@pytest.mark.parametrize(
    "name, content, expected",
    [
        ("a.md", "Set the <title> tag first.\n\nCats ran.", ["Set the <title> tag first.", "Cats ran."]),
        ("a.md", "Pass <name> to <b>cats</b><br>now.", ["Pass <name> to cats\nnow."]),
        (
            "a.md",
            "---\nNote: dogs bark.\n\nCats ran.\n\n---\n\nIt flew.",
            ["Note: dogs bark.", "Cats ran.", "It flew."],
        ),
        ("a.md", "---\ntitle: A\ntags:\n  - b\n- c\n---\nCats ran.", ["Cats ran."]),
        ("a.html", "<pre>Price: $5 for dogs</pre><pre>$ ls</pre>", ["Price: $5 for dogs", "$ ls"]),
        ("a.html", "<p>10<sup>6</sup> cats<sup>1</sup> ran", ["10⁶ cats  ran"]),
    ],
)
def test_prose_is_not_taken_for_markup(tmp_path, name, content, expected):
    document = open_document(write(tmp_path / name, content), ReadOptions())
    assert [text.strip() for chunk in document.chunks for text in chunk.texts] == expected


def test_tags_that_a_page_shows_are_text(tmp_path):
    page = write(tmp_path / "a.html", "<p>Write &lt;script&gt;cats ran&lt;/script&gt; here.</p>")
    forms = [line.split("\t")[1] for line in succeed("lemmatize", MODEL, page).splitlines() if "\t" in line]
    assert forms[:6] == ["Write", "<", "script", ">", "cats", "ran"]

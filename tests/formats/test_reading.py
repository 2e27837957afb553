import gzip
import re
import zipfile

import conllu as reference
import openpyxl
import pytest
from helpers import save_sheet, sheet_rows, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lemmaflow import LemmaflowError
from lemmaflow.corpus.reading import read_labelled, read_records
from lemmaflow.formats.base import Lemmatized
from lemmaflow.formats.conll import conllu
from lemmaflow.formats.input_file import Malformed, ReadOptions
from lemmaflow.formats.registry import FORMATS

REST = "\t_" * 7
CONLLU = (
    f"# a free comment\n1-2\tdu\t_{REST}\n1\tde\tde{REST}\n2\tle\tle{REST}\n2.1\tx\t_{REST}\n3\tétés\tété{REST}\n\n"
)
CONLLU += f"1\t#\t#{REST}\n2\t1 000\t1 000{REST}\n3\ta\u2028b\tab{REST}\n4\tcats\t_{REST}\n5\t_\t_{REST}\n\n"
CONLLU_PAIRS = [
    ("de", "de"),
    ("le", "le"),
    ("étés", "été"),
    ("#", "#"),
    ("1 000", "1 000"),
    ("a\u2028b", "ab"),
    ("_", "_"),
]
ENTRIES = [("cartes bleues", "carte bleue"), ("NA", "NA"), ("null", "null"), ("007", "007"), ("a, b", "a, b")]
reusing_tmp_path = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def pairs(path, as_entries=False, **options):
    return [pair for record in read_labelled(path, ReadOptions(**options), as_entries) for pair in record.pairs()]


SAVED_AS = {
    "clean": lambda text: text.encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "more blank lines": lambda text: ("\n" + text.replace("\n\n", "\n\n \n") + "\n\n").encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a b=é.CONLLU", CONLLU, CONLLU_PAIRS),
        ("no_extension", CONLLU, CONLLU_PAIRS),
        ("w.txt", 'étés\tété\tNOUN\n"\t"\tPUNCT\n\n#\t#\tSYM\n', [("étés", "été"), ('"', '"'), ("#", "#")]),
        ("t.csv", "form,lemma\nétés chauds,été chaud\n", [("étés chauds", "été chaud")]),
        (
            "d.dic",
            "/ remark\nétés,été.N:mp\nmot\\-clé,.N\na\\, b,.ADV\n",
            [("étés", "été"), ("mot-clé",) * 2, ("a, b",) * 2],
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, saved_as, name, text, expected):
    (tmp_path / name).write_bytes(content := SAVED_AS[saved_as](text))
    (tmp_path / f"{name}.GZ").write_bytes(gzip.compress(content))
    assert pairs(tmp_path / name) == pairs(tmp_path / f"{name}.GZ") == expected


def test_a_windows_encoding_needs_the_option_and_says_so(tmp_path):
    path = write(tmp_path / "pl.tsv", "kot\tkot\nżółwie\tżółw\n", "cp1250")
    assert pairs(path, encoding="cp1250")[1] == ("żółwie", "żółw")
    with pytest.raises(LemmaflowError, match=r"pl.tsv, line 2: .*data.encoding="):
        pairs(path)
    with pytest.raises(LemmaflowError, match="encoding"):
        pairs(write(path, "kot\tkot\n", "utf-16-le"))
    with pytest.raises(LemmaflowError, match="Unknown encoding"):
        pairs(path, encoding="base64")


def test_a_malformed_line_is_named_or_skipped_and_counted(tmp_path):
    path = write(tmp_path / "a.conllu", CONLLU + "1\tne\tPART\n")
    with pytest.raises(LemmaflowError, match=r"a.conllu, line 14: 3 tab-separated columns.*skip_malformed"):
        pairs(path)
    assert [line for line, _ in read_records(path, ReadOptions(skip_malformed=True)).skipped] == [14]


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.csv", 'form,lemma\ncartes bleues,carte bleue\nNA,NA\nnull,null\n007,007\n"a, b","a, b"\n'),
        (
            "t.csv",
            "Terms;;\n\nLEMMA;note; Form \ncarte bleue;;cartes bleues\n;;\nNA;x;NA\nnull;;null\n007;;007\na, b;;a, b\n",
        ),
        ("t.tsv", "form\tlemma\n" + "".join(f"{form}\t{lemma}\n" for form, lemma in ENTRIES)),
        ("t.txt", '"form"\t"lemma"\n' + "".join(f'"{form}"\t"{lemma}"\n' for form, lemma in ENTRIES)),
        ("t.tsv", "".join(f"{form}\t{lemma}\n" for form, lemma in ENTRIES)),
    ],
)
def test_tables_in_their_many_shapes(tmp_path, name, text):
    assert pairs(write(tmp_path / name, text)) == ENTRIES


@pytest.mark.parametrize("text", ['"cats"\t"cat"\n"ran"\t"run"\n', "cats;cat\nran;run\n"])
def test_words_that_a_spreadsheet_has_saved(tmp_path, text):
    assert pairs(write(tmp_path / "a.tsv", text)) == [("cats", "cat"), ("ran", "run")]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in [["Terms"], [], ["Lemma", "Form"], *(pair[::-1] for pair in ENTRIES)]:
        sheet.append(row)
    sheet["A7"], sheet["A7"].number_format = 7, "000"
    book.save(tmp_path / "t.XLSX")
    assert pairs(tmp_path / "t.XLSX") == ENTRIES


def test_unknown_column_names_are_listed_and_can_be_named(tmp_path):
    path = write(tmp_path / "t.csv", "Begriff;Grundform\nrote Karten;rote Karte\n")
    with pytest.raises(LemmaflowError, match="'Begriff', 'Grundform'"):
        pairs(path)
    assert pairs(path, form_column="begriff", lemma_column="Grundform") == [("rote Karten", "rote Karte")]
    with pytest.raises(LemmaflowError, match="'Begriff', 'Grundform'"):
        pairs(path, form_column="Begriff")


def test_a_quote_is_an_ordinary_character_in_plain_tsv(tmp_path):
    path = write(tmp_path / "t.tsv", 'form\tlemma\n" pans tadeusz\t" pan tadeusz\nab "c"\tab "c"\n')
    assert pairs(path) == [('" pans tadeusz', '" pan tadeusz'), ('ab "c"', 'ab "c"')]


def test_lemma_first_tables_are_never_silently_swapped(tmp_path):
    forms = ["amo", "amas", "amat", "amamus", "amatis"]
    assert pairs(write(tmp_path / "um.tsv", "".join(f"amo\t{f}\tV;PRS\n" for f in forms))) == [
        (f, "amo") for f in forms
    ]
    path = write(tmp_path / "plain.tsv", "".join(f"amo\t{form}\n" for form in forms))
    with pytest.raises(LemmaflowError, match="first column looks like lemmas"):
        pairs(path)
    assert pairs(path, form_column="2", lemma_column="1") == [(form, "amo") for form in forms]


def test_cupt_expressions_leave_out_their_gaps(tmp_path):
    rows = [("a", "*"), ("pris", "1:LVC.full"), ("deux", "*"), ("décisions", "1 ")]
    text = "".join(f"{n}\t{form}\t_{REST}\t{mark}\n" for n, (form, mark) in enumerate(rows, 1))
    (record,) = read_records(write(tmp_path / "a.cupt", text), ReadOptions(), as_entries=True).records
    assert (record.text, record.pos) == ("pris décisions", "LVC.full")


@pytest.mark.slow
def test_limits_give_a_refusal(tmp_path):
    with pytest.raises(LemmaflowError, match="line 2: longer than the limit"):
        pairs(write(tmp_path / "a.txt", "a\ta\n" + "x" * 17_000_000))
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "x")
        archive.filelist[0].file_size = 3_000_000_000
    with pytest.raises(LemmaflowError, match="unpacks to"):
        pairs(tmp_path / "big.xlsx")


fragments = st.sampled_from(
    [*'\t\t\n\n\r,;."\\/#_ -=é1a', "form", "lemma", "correction", "2.1", REST, "\ufeff", "V;SG"]
)


WORD = f"1\tcats\tcat{REST}"
# A smallest file of each format that holds text, with the word `cats`.
EXAMPLES = {
    "html": "<html><body><p>cats</p></body></html>",
    "markdown": "*cats*\n",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\ncats\n",
    "chat": "12/03/24, 14:02 - Ann: cats\n",
    "jsonl": '{"body": "cats"}\n',
    "conllup": "# global.columns = ID FORM LEMMA\n1\tcats\tcat\n\n",
    "cupt": f"{WORD}\t*\n\n",
    "conllu": f"{WORD}\n\n",
    "vertical": "<s>\ncats\tNOUN\tcat\n</s>\n",
    "tei": '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p><w lemma="cat">cats</w></p></body></text></TEI>',
    "table": "form,lemma\ncats,cat\n",
    "unimorph": "cat\tcats\tN;PL\n",
    "pairs": "cats\tcat\n",
    "dela": "cats,cat.N:p\n",
    "words": "cats\tcat\n",
    "text": "cats\n",
}


def records_in(path, format, as_entries=False):
    options = ReadOptions(format=format, text_column="body" if format == "jsonl" else None)
    return read_records(path, options, as_entries).records


def test_each_format_of_text_reads_its_smallest_file(tmp_path):
    assert FORMATS.keys() - EXAMPLES.keys() == {"docx", "odt", "epub", "pdf", "xlsx", "parquet"}
    for format, text in EXAMPLES.items():
        assert [record.words for record in records_in(write(tmp_path / "a.txt", text), format)] == [("cats",)], format


@settings(reusing_tmp_path, max_examples=60)
@given(
    st.binary(max_size=40) | st.lists(fragments, max_size=40).map(lambda parts: "".join(parts).encode()),
    st.none() | st.integers(0, 60),
    st.sampled_from(["a.txt", "a.csv", "a.tsv", "a.conllu", "a.tsv.gz"]),
    st.booleans(),
)
@pytest.mark.parametrize("format", [None, *FORMATS])
def test_any_input_gives_records_or_our_own_error(tmp_path, format, noise, offset, name, as_entries):
    """The noise stands alone, or at that offset in a valid file."""
    valid = b"" if offset is None else EXAMPLES.get(format, "").encode()
    (tmp_path / name).write_bytes(valid[:offset] + noise + valid[offset:])
    try:
        records = records_in(tmp_path / name, format, as_entries)
    except LemmaflowError as error:
        assert name in str(error)
    else:
        assert all(record.words and all(record.words) for record in records)


cells = st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n\0"), min_size=1, max_size=5)


@pytest.mark.slow
@given(st.lists(st.lists(cells, min_size=9, max_size=9), min_size=1, max_size=5), st.sampled_from(["\n", "\r\n"]))
def test_conllu_survives_outside_the_lemma_column(rows, end):
    lines = [f"# {rows[0][0]}{end}", *("\t".join([str(n), *row]) + end for n, row in enumerate(rows, 1)), end]
    chunk = conllu.ConlluChunk(1, list(lines), conllu.STANDARD_COLUMNS)
    (sentence,) = chunk.sentences(Malformed("test", skip=False), None)
    assert sentence.forms == [row[0] for row in rows]
    written = conllu.ConlluWriter(chunk.columns, chunk.columns).render(chunk, [Lemmatized(sentence, ["L"] * len(rows))])
    filled = ["\t".join([str(n), row[0], "L", *row[2:]]) + end for n, row in enumerate(rows, 1)]
    assert written == "".join([lines[0], *filled, end])


@pytest.mark.slow
@reusing_tmp_path
@given(
    st.lists(st.text("=+-@'\",; 1a\n", min_size=1, max_size=5), min_size=1, max_size=5),
    st.sampled_from(["csv", "xlsx"]),
)
def test_written_cells_stay_text_and_read_back_unchanged(tmp_path, texts, suffix):
    rows, path = [["form", "lemma"], *([text, "x"] for text in texts)], tmp_path / f"t.{suffix}"
    save_sheet(path, rows)
    if suffix == "csv":
        assert not re.search(r'\r\n"?([=@]|[+-][^\r]*[a=+@])', path.read_bytes().decode())
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    assert sheet_rows(path) == rows


def documented_counts(readme, folder):
    """The first numbers in the README's table row for a folder."""
    row = re.search(rf"(?m)^\| `?{folder}`? \|((?: [\d,]+ / [\d, /]+\|)+)", readme.read_text())[1]
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", row)]


@pytest.mark.slow
def test_every_shared_corpus_loads_with_its_documented_counts(shared):
    def counts(*paths, **options):
        found = [read_labelled(path, ReadOptions(**options)) for path in paths]
        return [n for records in found for n in (len(records), sum(len(record.words) for record in records))]

    parts = ("train", "dev", "test")
    for folder in [*(shared / "corpora").iterdir(), *(shared / "sigmorphon2019").iterdir()]:
        expected = documented_counts(shared / "README-corpora.md", folder.name)
        assert counts(*(folder / f"{part}.conllu.gz" for part in parts)) == expected
    assert counts(shared / "corpora/bengali/original.txt.gz") == [1702, 20257]
    evalatin = [
        shared / f"evalatin2020/{p}.conllu.gz"
        for p in ("train", "test-classical", "test-cross-genre", "test-cross-time")
    ]
    assert counts(*evalatin, skip_malformed=True) == [14399, 259643, 2950, 56927, 597, 13290, 883, 11556]
    for folder in (shared / "mwe").glob("*_*"):
        expected = documented_counts(shared / "mwe/README.md", folder.name)[:3]
        assert counts(*(folder / f"{part}.tsv.gz" for part in parts))[::2] == expected
    assert counts(shared / "mwe/it_dict/words.tsv.gz")[0] == 98832


@pytest.mark.slow
def test_the_shared_excerpts_load(shared):
    folder = shared / "mwe/formats"
    assert len(dela := pairs(folder / "unitex_fr_dela.dic")) == 190
    assert ("mot-clé", "mot-clé") in dela
    assert ("comme", "comme") in pairs(folder / "unitex_fr_motsGramf.dic")
    assert len(polish := pairs(folder / "unitex_pl_sample-dlcf.dic")) == 200
    assert ("Adama i Ewy", "Adam i Ewa") in polish
    assert ("aus, der Traum",) * 2 in pairs(folder / "unitex_de_komplex.dlf")
    assert ("grúpaí stiúrtha", "grúpa stiúrtha") in pairs(folder / "unimorph_gle.tsv")
    assert len(read_labelled(folder / "parseme_fr.cupt", ReadOptions())) == 8
    marked = read_records(folder / "parseme_fr.cupt", ReadOptions(), as_entries=True).records
    assert {"donné résultats", "faire l'objet surveillance"} <= {record.text for record in marked}
    for name, pair in {
        "kpwr_keywords.txt": ("Sankt Petersburgu", "sankt petersburg"),
        "kpwr_names.tsv": ("kanadyjskim", "kanadyjski"),
    }.items():
        for as_entries in (False, True):
            with pytest.raises(LemmaflowError, match="looks like lemmas"):
                pairs(folder / name, as_entries)
        assert len(found := pairs(folder / name, True, form_column="2", lemma_column="1")) == 200
        assert pair in found


@pytest.mark.slow
def test_our_reader_agrees_with_the_conllu_library(shared):
    path = shared / "corpora/french/dev.conllu.gz"
    theirs = reference.parse(gzip.decompress(path.read_bytes()).decode())
    expected = [tuple(word["form"] for word in sentence if isinstance(word["id"], int)) for sentence in theirs]
    assert [record.words for record in read_labelled(path, ReadOptions())] == expected

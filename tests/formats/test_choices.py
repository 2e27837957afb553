"""Tables of cases for the rules that choose a header, a quoting and a writer."""

from pathlib import Path

import pytest
from helpers import SAMPLES, save_sheet, write

from lemmaflow import LemmaflowError
from lemmaflow.formats.base import WriteOptions
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.formats.outputs import choose_writer
from lemmaflow.formats.registry import open_document

TEXT, SECOND = {"text_column": "text"}, {"text_column": "2"}


# `/` ends a row. The header is given by its row, 0 for none, or else by what the refusal must name.
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "rows, options, header",
    [
        ("id,text/1,Un.", TEXT, 1),
        (",type,text/0,photo,Un./1,text,Deux.", TEXT, 1),
        (",text/0,text", TEXT, 1),
        (",,text/0,a,text", TEXT, 1),
        ("id,text,/1,text,x", TEXT, 1),
        ("text/text/Un.", TEXT, 1),
        ("Reviews/text/Un.", TEXT, 2),
        ("Text,/id,text/1,Un.", TEXT, 2),
        ("Source,shop/,/id,text/1,Un.", TEXT, 3),
        ("Text,all of it/,/id,text,day/1,Un.,3", TEXT, 3),
        ("Who,,What/id,name,text/1,Marie,Un.", TEXT, 2),
        ("id,kind,body/1,text,Un.", TEXT, "no column is named 'text'"),
        (",kind,body/0,text,Un.", TEXT, "no column is named 'text'"),
        ("Source,shop/id,text/1,Un.", TEXT, "--header-row"),
        ("Source,shop/id,text/1,Un.", TEXT | {"header_row": 2}, 2),
        ("id,body/a,Un.", SECOND, 1),
        ("nr,avis/1,Un.", SECOND, 1),
        ("Avis,/nr,avis/1,Un.", SECOND, 2),
        ("1,Super/2,Un.", SECOND, 0),
        ("Marie,Très bien./Paul,Un.", SECOND, 0),
        ("qui,avis/Marie,Un.", SECOND, "--header-row 0"),
        ("Marie,Super/Paul,Un.", SECOND | {"header_row": 0}, 0),
        ("form,n/form,1/lemma,2", {}, 1),
        ("form,note/form,lemma", {}, 1),
        ("Term,/Nr,Term/1,cats", {}, 2),
        ("Terms of May/ /term/cats", {}, 3),
        ("Source,shop/form,lemma/cats,cat", {}, 2),
        ("cats/expression/dogs", {}, "--header-row"),
        ("id,terme,note/1,cats,term", {}, "--form-column"),
        ("nr,mot/1,cats", {"form_column": "2"}, 1),
        ("id,mot/a,cats", {"form_column": "2"}, 1),
        ("zoo,cats/zoo,dogs", {"form_column": "2"}, 0),
        ("Domaine,Terme/zoo,cats", {"form_column": "2"}, "--header-row 0"),
        ("1,cats/2,dogs", {"form_column": "2"}, 0),
        ("cats/term/dogs", {"form_column": "1"}, 0),
    ],
)
def test_the_header(tmp_path, name, rows, options, header):
    path = save_sheet(tmp_path / name, [row.split(",") for row in rows.split("/")])
    if isinstance(header, str):
        with pytest.raises(LemmaflowError, match=header):
            open_document(path, ReadOptions(**options))
    else:
        assert len(open_document(path, ReadOptions(**options)).table.above) == header


@pytest.mark.parametrize(
    "rows, options, texts",
    [
        ('1\t"Un.\n"\n2\tDeux.\n', {}, ["Un.\n", "Deux."]),
        ('1\t"a ""b"""\n', {}, ['a "b"']),
        ('1\t"a\tb"\n', {}, ["a\tb"]),
        ('1\t"Un" et deux\n2\t"trois"\n', {}, ['"Un" et deux', '"trois"']),
        ('1\t"Un\n2\tDeux\n', {}, ['"Un', "Deux"]),
        ('1\t"Un\n2\tDeux"\n', {}, "--quoting"),
        ('1\t"Un\n2\tDeux"\n', {"quoting": "none"}, ['"Un', 'Deux"']),
        ('1\t"Un\n2\tDeux"\n', {"quoting": "csv"}, ["Un\n2\tDeux"]),
        ("1\tUn\net deux\n", {}, "line 3: .* this row 1"),
        ("1\tUn\tdeux\n", {}, "line 2: .* this row 3"),
        ('1\t"Un\ndeux"\n2\t5" disk\n', {}, "--quoting csv"),
    ],
)
def test_the_quoting_of_tab_separated_texts(tmp_path, rows, options, texts):
    def read():
        document = open_document(write(tmp_path / "a.tsv", f"id\ttext\n{rows}"), ReadOptions(**TEXT, **options))
        return [text for chunk in document.chunks for text in chunk.texts]

    if isinstance(texts, str):
        with pytest.raises(LemmaflowError, match=texts):
            read()
    else:
        assert read() == texts


INPUTS = {
    "prose.txt": "The cats ran.",
    "prose.csv": "The cats ran.",
    "words.txt": "cats\n",
    "terms.csv": "form\ncats\n",
    "texts.csv": "text\ncats\n",
    "texts.json": '{"text": "cats"}\n',
    "a.cupt": "1\tcats" + "\t_" * 9 + "\n",
    "a.vrt": "<s>\ncats\n</s>\n",
    "a.xml": (SAMPLES / "latin/edition.xml").read_text(),
}


@pytest.mark.parametrize(
    "source, target, asked, expected",
    [
        ("prose.txt", None, None, "NewConlluWriter"),
        ("prose.txt", "b.txt", "same", "NewConlluWriter"),
        ("prose.txt", "b.conllu", "same", "NewConlluWriter"),
        ("prose.txt", "b.conllup.gz", None, "NewConlluPlusWriter"),
        ("prose.txt", "b.json", "jsonl", "TokenWriter"),
        ("prose.txt", "b.txt", "vert", "NewVerticalWriter"),
        ("prose.txt", "b.XLSX", None, "NewWorkbookWriter"),
        ("prose.csv", "b.csv", None, "DelimitedWriter"),
        ("prose.txt", "b.csv", "same", "would not hold"),
        ("prose.txt", "b.csv", "tsv", "would hold tsv"),
        ("prose.txt", "b.xml", None, "does not make .xml"),
        ("prose.txt", "b.docx", "csv", "does not make .docx"),
        ("prose.txt", "b.parquet", None, "does not write as parquet"),
        ("prose.txt", None, "yaml", "unknown"),
        ("words.txt", "b.txt", None, "WordWriter"),
        ("words.txt", "b.txt", "csv", "DelimitedWriter"),
        ("terms.csv", "b.jsonl", None, "TokenWriter"),
        ("terms.csv", "b.conllu", None, "--layout text"),
        ("texts.csv", "b.jsonl", None, "ObjectWriter"),
        ("texts.csv", "b.parquet", None, "NewParquetWriter"),
        ("texts.json", "b.ndjson", "same", "CopyingWriter"),
        ("a.cupt", "b.cupt", None, "ConlluWriter"),
        ("a.cupt", "b.conllu", None, "ConlluWriter"),
        ("a.cupt", "b.cupt", "conllu", "would hold conllu"),
        ("a.vrt", "b.vert", None, "VerticalWriter"),
        ("a.xml", "b.tei", None, "TeiWriter"),
        ("a.xml", "b.xml", "csv", "would hold csv"),
        ("terms.xlsx", None, None, "DelimitedWriter"),
        ("terms.xlsx", "b.xlsx", None, "CopyingWriter"),
        ("terms.xlsx", "b.xlsm", None, "end in .xlsx"),
    ],
)
def test_the_writer(tmp_path, source, target, asked, expected):
    path = write(tmp_path / source, INPUTS[source]) if source in INPUTS else save_sheet(tmp_path / source, [["form"]])
    options = TEXT if source.startswith("texts") else {"format": "text"} if source.startswith("prose") else {}
    arguments = open_document(path, ReadOptions(**options)), target and Path(target), WriteOptions(asked)
    if expected.endswith("Writer"):
        assert type(choose_writer(*arguments)).__name__.lstrip("_") == expected
    else:
        with pytest.raises(LemmaflowError, match=expected):
            choose_writer(*arguments)

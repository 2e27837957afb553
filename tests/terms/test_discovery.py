"""`lemmaflow terms` and `extract_terms`, and termbases in TBX."""

import csv
import gzip
import io
import json
import re
import shlex

import pytest
from helpers import ROOT, command, fail, save_sheet, sheet_rows, succeed, write
from lxml import etree

from lemmaflow import LemmaflowError, Lemmatizer, Term

TEXTS = [
    "Le chat parle du village.\n\nLes chats étaient cherchés.\n\n" * 6,
    "Il a trouvé l'arc-en-ciel.\n\nLes chats.\n\n" * 3,
]
OLD_TBX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry><descrip type="definition">A félin.</descrip>
<langSet xml:lang="en"><tig><term>pussycat</term></tig><tig><term>feline</term></tig></langSet>
<langSet xml:lang="fr-FR"><ntig><termGrp><term>ch<hi>at</hi></term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig></langSet>
</termEntry></body></text></martif>"""


@pytest.fixture(scope="module")
def fr(treebank_model):
    return Lemmatizer.load(treebank_model)


@pytest.fixture
def reports(tmp_path):
    (tmp_path / "reports").mkdir()
    for name, text in zip("ab", TEXTS, strict=True):
        write(tmp_path / f"reports/{name}.txt", text)
    return tmp_path / "reports"


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_extract_terms(fr):
    terms = fr.extract_terms([*TEXTS, None, ""], all_candidates=True)
    (cat,) = (term for term in terms if term.term == "chat")
    assert cat == Term("chat", cat.score, 15, 2, ("chats", "chat"))
    assert [term.score for term in terms] == sorted((term.score for term in terms), reverse=True)
    assert fr.extract_terms(TEXTS, top=2) == terms[:2]
    assert len(fr.extract_terms(TEXTS)) < len(terms)
    assert fr.extract_terms([]) == fr.extract_terms(["..."]) == []
    with pytest.raises(TypeError, match="extract_terms"):
        fr.extract_terms("one text")
    with pytest.raises(ValueError, match="at least 1"):
        fr.extract_terms(TEXTS, top=0)


def test_what_a_reference_corpus_has_often_scores_lower(treebank_model, reports, tmp_path):
    def scores(common):
        reference = write(tmp_path / "general.txt", f"Il a trouvé le {common}.\n\n" * 300)
        found = rows(succeed("terms", treebank_model, reports, "--all", "--reference", reference))
        return {row["term"]: float(row["score"]) for row in found}

    of_cats, of_villages = scores("chat"), scores("village")
    assert of_cats["chat"] < of_villages["chat"]
    assert of_villages["village"] < of_cats["village"]


def test_the_command_gives_what_python_gives(fr, treebank_model, reports, tmp_path):
    found = [
        json.loads(line) for line in succeed("terms", treebank_model, reports, "--all", "--to", "jsonl").splitlines()
    ]
    terms = [Term(row["term"], row["score"], row["count"], row["documents"], tuple(row["forms"])) for row in found]
    assert terms == fr.extract_terms(TEXTS, all_candidates=True)
    (rainbow,) = (row for row in found if row["term"] == "arc-en-ciel")
    assert (rainbow["context"], rainbow["file"], rainbow["line"]) == (
        "Il a trouvé l'arc-en-ciel.",
        str(reports / "b.txt"),
        1,
    )
    table = save_sheet(tmp_path / "texts.csv", [["body"], *([text] for text in TEXTS * 2)])
    of_rows = rows(succeed("terms", treebank_model, table, "--text-column", "body", "--all"))
    assert [row["documents"] for row in of_rows if row["term"] == "chat"] == ["4"]


@pytest.mark.parametrize("end", [["--all"], ["--top", 2]])
def test_min_count_leaves_out_the_rarer_terms(treebank_model, reports, end):
    common = [row for row in rows(succeed("terms", treebank_model, reports, "--all")) if int(row["count"]) >= 4]
    listed = rows(succeed("terms", treebank_model, reports, *end, "--min-count", 4))
    assert listed == common[: None if end == ["--all"] else 2]


def test_the_head_s_class_and_names_are_marked(treebank_model):
    text = "M. Durand parle à Martin.\n\nLe chat parle du village.".encode()
    marks = {row["term"]: list(row.items())[-2:] for row in rows(succeed("terms", treebank_model, "--all", stdin=text))}
    assert marks["Martin"] == [("upos", "PROPN"), ("is_name", "yes")]
    assert marks["village"] == [("upos", "NOUN"), ("is_name", "no")]


def test_known_terms_are_listed_and_the_others_are_new(treebank_model, reports):
    known = write(reports / "known.txt", "Villages\nmusée\n")
    found = rows(succeed("terms", treebank_model, reports, "--known", known))
    assert [(row["term"], row["count"]) for row in found if row["new"] == "no"] == [("village", "6")]
    assert "None of the known" in command("terms", treebank_model, reports, "--known", write(known, "musée\n")).err


def test_mistakes_are_named_and_lose_nothing(treebank_model, latin_model, reports, tmp_path):
    assert "lemmaflow get" in fail("terms", latin_model, reports)
    with pytest.raises(LemmaflowError, match="no tags"):
        Lemmatizer.load(latin_model).extract_terms(["rex"])
    known = write(tmp_path / "known.csv", "term\nchat\n")
    assert "also an input" in fail("terms", treebank_model, reports, "--known", known, "-o", known)
    assert "jsonl, tbx" in fail("terms", treebank_model, reports, "-o", tmp_path / "terms.pdf")
    assert "only one" in fail("terms", treebank_model, reports, "--all", "--top", 3)
    assert "no words" in fail("terms", treebank_model, reports, "--reference", write(tmp_path / "empty.txt", ""))
    assert "No terms" in fail("terms", treebank_model, write(tmp_path / "dots.txt", "..."), "-o", tmp_path / "a.tbx")
    assert "line 1" in fail("find", treebank_model, write(tmp_path / "cut.tbx", "<tbx><text>"), reports)
    assert "no TBX" in fail("find", treebank_model, write(tmp_path / "other.xml", "<html/>"), reports)
    assert known.read_text() == "term\nchat\n"
    assert not (tmp_path / "a.tbx").exists()


@pytest.mark.slow
def test_the_termbase_is_valid(treebank_model, reports, shared, tmp_path):
    write(reports / "c.txt", "Le gouvernement Martin (GM) parle du film.\n\nLe train parle \x01 <de> & du film.")
    succeed("terms", treebank_model, reports, "--all", "--language", "fr", "-o", tmp_path / "terms.tbx")
    termbase = etree.parse(tmp_path / "terms.tbx")
    with gzip.open(shared / "schemas/TBXcoreStructV03.rng.gz") as file:
        etree.RelaxNG(etree.parse(file)).assertValid(termbase)
    assert "acronym" in [note.text for note in termbase.iter("{*}termNote")]
    with gzip.open(shared / "schemas/TBX-Basic_DCA.sch.gz") as file:
        rules = etree.parse(file)
    prefixes = {"tbx": termbase.getroot().nsmap[None]}
    for rule in rules.iter("{*}rule"):  # lxml has no XSLT 2, so this applies the rules itself
        context, of_type, _ = rule.get("context").partition("/@type")
        for element in termbase.xpath(f"//{context}", namespaces=prefixes):
            for test in (one.get("test").replace("./local-name()", "local-name()") for one in rule.iter("{*}assert")):
                assert element.xpath(f"boolean(@type[{test}])" if of_type else f"boolean({test})", namespaces=prefixes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_find_reads_the_older_tbx_and_carries_translations(treebank_model, reports, tmp_path, encoding):
    termbase = write(tmp_path / "old.tbx", OLD_TBX.format(encoding), encoding)
    hit = rows(succeed("find", treebank_model, termbase, reports))[0]
    assert [hit[name] for name in ("term", "en", "definition", "status")] == [
        "chat",
        "pussycat | feline",
        "A félin.",
        "preferredTerm-admn-sts",
    ]
    assert "en, fr-FR" in fail("find", treebank_model, termbase, reports, "--glossary-language", "de")


def test_find_carries_a_tables_other_columns(treebank_model, reports, tmp_path):
    table = [["English", "term", "context"], ["cat", "chat", ""], ["=chat", "chat", "web"], ["village", "village", ""]]
    first, second, *_ = rows(succeed("find", treebank_model, save_sheet(tmp_path / "terms.csv", table), reports))
    assert (first["English"], first["glossary_context"], second["English"]) == ("cat | =chat", "web", "village")
    assert first["context"] == "Le chat parle du village."


def test_the_manual_leads_from_a_folder_to_a_termbase(treebank_model, reports, monkeypatch):
    monkeypatch.chdir(reports.parent)
    section = (ROOT / "docs/terms.md").read_text("utf-8").partition("\n## Discover a")[2].partition("\n## ")[0]
    for line in "".join(re.findall(r"(?s)```sh\n(.*?)```", section)).splitlines():
        _, name, _, *arguments = shlex.split(line)
        succeed(name, treebank_model, *arguments)
    listed = [row[0] for row in sheet_rows(reports.parent / "candidates.xlsx")[1:]]
    in_termbase = [term.text for term in etree.parse("terms.tbx").iter("{*}term")]
    with open("hits.csv", encoding="utf-8-sig", newline="") as file:
        hits = {row["term"] for row in csv.DictReader(file)}
    assert "chat" in listed
    assert "chat" in in_termbase
    assert "chat" in hits


@pytest.mark.parametrize(
    ("name", "place", "start"), [("report.pdf", "page 2", "page 1"), ("report.docx", "paragraph 4", "paragraph 4")]
)
def test_a_hit_has_its_place_and_a_context_that_of_its_start(treebank_model, tmp_path, name, place, start):
    document = ROOT / "tests/formats/documents" / name
    hit = rows(succeed("find", treebank_model, write(tmp_path / "terms.txt", "London\n"), document))[0]
    assert (hit["place"], hit["line"]) == (place, "")
    found = rows(succeed("terms", treebank_model, document, "--all"))
    assert start in {row["place"] for row in found if "London" in row["context"]}

"""Lemmas without a treebank's annotation marks."""

import re
import unicodedata

import pytest

from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions
from lemmaflow.languages.plain_lemmas import with_plain_lemmas
from lemmaflow.text.records import Record, expression
from lemmaflow.text.words import Tags


@pytest.mark.parametrize(
    ("treebank", "form", "marked", "tag", "plain"),
    [
        ("Finnish-TDT", "viikonloppuna", "viikon#loppu", "NOUN", "viikonloppu"),
        ("Finnish-TDT", "Kuorma-autoon", "kuorma#auto", "NOUN", "kuorma-auto"),
        ("Finnish-TDT", "vaaleanpunaisen", "vaalea#punainen", "ADJ", "vaaleanpunainen"),
        ("Finnish-TDT", "kahdenkymmenen", "kaksi#kymmentä", "NUM", "kaksikymmentä"),
        ("Finnish-TDT", "#kesä", "#kesä", "SYM", "#kesä"),
        ("Dutch-Alpino", "paardensport", "paard_sport", "NOUN", "paardensport"),
        ("Dutch-Alpino", "PERSONEELSLEDEN", "personeel_lid", "NOUN", "personeelslid"),
        ("Dutch-Alpino", "scheepsjongens", "schip_jongen", "NOUN", "scheepsjongen"),
        ("Dutch-Alpino", "Vvd-stempels", "VVD_stempel", "NOUN", "VVD-stempel"),
        ("Dutch-Alpino", "afgelopen", "af_lopen", "VERB", "aflopen"),
        ("Dutch-Alpino", "samengeperst", "samen_persen", "ADJ", "samenpersen"),
        ("Dutch-LassySmall", "kwam", "terug_komen", "VERB", "terugkomen"),
        ("Dutch-LassySmall", "my_files", "my_files", "X", "my_files"),
        ("Estonian-EDT", "poolitamist", "poolita=mine", "NOUN", "poolitamine"),
        ("Hungarian-Szeged", "bejelentette", "be+jelent", "VERB", "bejelent"),
        ("Hungarian-Szeged", "+", "+", "SYM", "+"),
        ("Korean-Kaist", "학교에서", "학교+에서", "ncn+jca", "학교"),
        ("Korean-Kaist", "새로운", "새롭+ㄴ", "paa+etm", "새롭다"),
        ("Korean-Kaist", "않았으나", "않", "px+ep+ecs", "않다"),
        ("Korean-Kaist", "솔직히", "솔직+히", "ncps+xsa", "솔직히"),
        ("Korean-GSD", "행복했다", "행복+하+았+다", "NNG+XSA+EP+EF", "행복하다"),
        ("Korean-GSD", "사람들이다", "사람+들+이+다", "NNG+XSN+VCP+EF", "사람"),
        ("Korean-GSD", "때의", "때+의", "NNG", None),
        ("Arabic-PADT", "التي", "اَلَّذِي", "DET", "الذي"),
        ("Arabic-PUD", "تنقرض", "ٱِنقَرَض", "VERB", "انقرض"),
        ("Arabic-PADT", "يمكن", "أَمكَن", "VERB", "أمكن"),
        ("Bulgarian-BTB", "вижда", "виждам-(се)", "VERB", "виждам"),
        ("Middle_French-PROFITEROLE", "roy", "roi1", "NOUN", "roi"),
        ("Middle_French-PROFITEROLE", "Du", "de.le", "ADP", "du"),
        ("Middle_French-PROFITEROLE", "1461", "1461", "NUM", "1461"),
        ("Sanskrit-UFAL", "अनुचित", "अन्-उचित", "ADJ", "अनुचित"),
        ("Polish-PDB", "np", "na_przykład", "ADV", "na przykład"),
        ("Romanian-RRT", "niciun", "nici_un", "DET", "niciun"),
        ("Latin-PROIEL", "exurget", "ex(s)urgo", "VERB", "exsurgo"),
        ("Latin-PROIEL", "hiemem", "hiem(p)s", "NOUN", "hiems"),
        ("Latin-PROIEL", "Kalendis", "calendar", "ADV", None),
        ("Latin-PROIEL", "δέ", "greek.expression", "X", None),
        ("Czech-CAC", "#", "&camount;", "NUM", None),
        ("German-HDT", "Webseiten", "unknown", "NOUN", None),
        ("German-HDT", "unknown", "unknown", "X", "unknown"),
        ("English-EWT", "calendars", "calendar", "NOUN", "calendar"),
        ("Newer-Treebank", "sich", "er|es|sie", "PRON", None),
    ],
)
def test_a_lemma_becomes_what_a_dictionary_lists(treebank, form, marked, tag, plain):
    tags = Tags(xpos=tag) if treebank.startswith("Korean") else Tags(upos=tag)
    record = Record((form,), lemmas=(marked,), gold_tags=(tags,))
    assert with_plain_lemmas([record], f"UD_{treebank}")[0].lemmas == (plain,)


def test_expressions_corrections_and_unlabelled_words_stay():
    corrected = Record(("yliopiston",), lemmas=("yli#opisto",), corrected=True)
    records = [expression("isot talot", "iso talo"), corrected, Record(("talot",), lemmas=(None,))]
    assert with_plain_lemmas(records, "UD_Finnish-TDT") == records


# Beside the signs that no word has. Hittite's dictionaries write its hyphens and long vowels.
_OWN_MARKS = {
    "Abkhaz": "[\u0301·]|^а-", "Arabic": "[\u064b-\u0652]", "Bambara": "[\u0300-\u0302\u030c]|\\w\\.\\w",
    "Bulgarian": "-", "Cappadocian": "[-?]", "Chintang": "-", "Georgian": "\\w-\\w", "Gothic": "[-\u0301\u0304]",
    "Hausa": "-$", "Kiche": "[\u0308¹²]", "Middle_French": "\\d|\\w\\.\\w", "Nenets": "-", "Pesh": "-",
    "Old_English": "\u0304", "Phrygian": "[\\d?]", "Sanskrit": "-", "Sindhi": "[\u064b-\u0652]",
    "South_Levantine_Arabic": "[\u064b-\u0652]",
}  # fmt: skip


@pytest.mark.slow
def test_no_lemma_of_the_samples_keeps_a_mark(shared):
    for path in sorted((shared / "marks").iterdir()):
        treebank = path.name.partition(".")[0]
        own = _OWN_MARKS.get(treebank.removeprefix("UD_").partition("-")[0])
        marks = re.compile(r"[#+=_|/()\[\]>*`]" + (f"|{own}" if own else ""))
        records = read_labelled(path, ReadOptions())
        pairs = [pair for record in with_plain_lemmas(records, treebank) for pair in record.pairs()]
        decomposed = [[unicodedata.normalize("NFD", text) for text in pair] for pair in pairs]
        assert [lemma for form, lemma in decomposed if marks.search(lemma) and not marks.search(form)] == [], treebank
        if "Arabizi" not in treebank:  # its lemmas are French translations
            assert len(pairs) > 0.9 * sum(len(record.pairs()) for record in records), treebank

"""Finding a glossary's terms, and grouping variants."""

import csv
import io
import json

import pytest
from helpers import command, fail, save_sheet, sheet_rows, succeed, word_lines, write

from lemmaflow import Lemmatizer, TermMatch


@pytest.fixture(scope="module")
def fr(treebank_model):
    return Lemmatizer.load(treebank_model)


def found(lemmatizer, text, *terms, **options):
    return [(match.term, text[match.start : match.end]) for match in lemmatizer.find_terms([text], terms, **options)[0]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("Les CHATS du village arrivent.", "chat du village", "CHATS du village"),
        ("Le chat du village parle.", "chats du village", "chat du village"),
        ("Les médecins de l’enfant parlent.", "médecin de l'enfant", "médecins de l’enfant"),
        ("Les bateaux-théâtres et les trains-musées.", "train-musée", "trains-musées"),
        ("Les trains\nmusées.", "train-musée", "trains\nmusées"),
        ("Il a trouvé l'arc-en-ciel.", "arc en ciel", "arc-en-ciel"),
        ("Les trains M2 parlent.", "train M2", "trains M2"),
        ("Il a trouvé l'enfant.", "enfant", "enfant"),
        ("Il a trouvé l'oeuf.", "œuf", "oeuf"),
        ("Le train 3.5 parle.", "train 3.5", "train 3.5"),
    ],
)
def test_a_term_is_found_in_any_form(fr, text, term, expected):
    assert found(fr, text, term) == [(term, expected)]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Il a trouvé le chat. Jardin parle.", "chat jardin"),
        ("Le chat, jardin.", "chat jardin"),
        ("Les trains M1 parlent.", "train M2"),
        ("Il a trouvé l'arc-en-ciel.", "ciel"),
        ("Le chat parle.", "LE"),
        ("Le train 3-5 parle.", "3.5"),
        ("Le chat parle.", "..."),
    ],
)
def test_what_is_no_match(fr, text, term):
    assert found(fr, text, term) == []


def test_an_acronym_among_other_terms_is_found_only_in_capitals(fr):
    assert found(fr, "Le chat parle du CHAT.", "CHAT", "village") == [("CHAT", "CHAT")]


@pytest.mark.parametrize("term", ["<b>chats</b>", "**chats**", "ch&#97;ts", '<span class="term">chats</span>'])
def test_markup_is_no_part_of_a_term(fr, term):
    assert fr.lemmatize_expressions([term]) == ["chat"]


def test_the_longest_wins_unless_all_are_asked_for(fr):
    text, terms = "Les chats du jardin parlent.", ["jardin", "chat du jardin", "chat"]
    assert [term for term, _ in found(fr, text, *terms)] == ["chat du jardin"]
    assert [term for term, _ in found(fr, text, *terms, overlapping=True)] == ["chat", "chat du jardin", "jardin"]


def test_a_single_word_is_judged_in_its_sentence(english_model):
    text = "I saw a saw."
    assert Lemmatizer.load(english_model).find_terms([text, None, ""], ["see"]) == [[TermMatch("see", 2, 5)], [], []]


@pytest.mark.parametrize(("texts", "terms"), [("a text", ["a"]), (["a text"], "a"), (["a text"], [None])])
def test_a_wrong_shape_shows_the_call(fr, texts, terms):
    with pytest.raises(TypeError, match="find_terms"):
        fr.find_terms(texts, terms)


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv", "terms.xlsx"])
def test_the_command_on_a_folder(treebank_model, tmp_path, name):
    terms = [["chat du village"], ["=film"], ["musée"]]
    glossary = tmp_path / name
    write(glossary, "chat du village\n=film\nmusée\n") if name == "terms.txt" else save_sheet(
        glossary, [["term"], *terms]
    )
    text = "Le train parle.\r\nLes chats du\r\nvillage parlent. =films"
    write(tmp_path / "a.txt", text)
    succeed("find", treebank_model, glossary, tmp_path, "-o", tmp_path / "hits.xlsx")
    header, *hits = sheet_rows(tmp_path / "hits.xlsx")
    first, second = (dict(zip(header, hit, strict=True)) for hit in hits)
    assert (first["term"], first["file"], first["line"]) == ("chat du village", str(tmp_path / "a.txt"), "2")
    assert text[int(first["start"]) : int(first["end"])] == "chats du\r\nvillage"
    assert first["context"] == "Les chats du village parlent."
    assert (second["term"], second["text"], second["line"]) == ("=film", "=films", "3")
    counted = rows(succeed("find", treebank_model, glossary, tmp_path / "a.txt", "--count"))
    assert [list(row.values()) for row in counted] == [["chat du village", "1"], ["'=film", "1"], ["musée", "0"]]


def test_a_text_column_and_ready_cut_words(treebank_model, tmp_path):
    glossary = write(tmp_path / "terms.txt", "chat\n")
    table = write(tmp_path / "a.csv", "id,body\n1,Le train parle.\n2,Les chats parlent.\n")
    hit = json.loads(succeed("find", treebank_model, glossary, table, "--text-column", "body", "--to", "jsonl"))
    assert (hit["text"], hit["line"], hit["start"], hit["end"]) == ("chats", 3, 4, 9)
    words = write(tmp_path / "a.tsv", "Les\tle\nchats\tchat\n\nLe\tle\ntrain\ttrain\n\n")
    assert [
        (row["text"], row["line"], row["start"]) for row in rows(succeed("find", treebank_model, glossary, words))
    ] == [("chats", "2", "")]


@pytest.mark.slow
def test_workers_find_what_one_process_finds(treebank_model, tmp_path):
    text = write(tmp_path / "a.txt", "Les chats du village parlent.\n\n" * 14_000)
    glossary = write(tmp_path / "terms.txt", "chat du village\n")
    one, two = (succeed("find", treebank_model, glossary, text, "--threads", count) for count in (1, 2))
    assert one == two
    assert len(rows(one)) == 14_000


def test_mistakes_lose_nothing(treebank_model, tmp_path):
    glossary, text = write(tmp_path / "terms.csv", "term\nchat\n"), write(tmp_path / "a.txt", "Le chat parle.")
    assert "also an input" in fail("find", treebank_model, glossary, text, "-o", glossary)
    assert "csv, tsv, xlsx, jsonl" in fail("find", treebank_model, glossary, text, "-o", tmp_path / "hits.conllu")
    assert "no terms" in fail("find", treebank_model, write(tmp_path / "empty.txt", ""), text)
    assert "'nom'" in fail("find", treebank_model, glossary, text, "--term-column", "nom")
    assert glossary.read_text() == "term\nchat\n"


def test_variants_are_grouped_by_lemma(terms_model, tmp_path):
    table = write(tmp_path / "a.csv", "id,form\n1,porte verte\n2,cartes bleues\n3,Cartes bleues\n4,\n5,cartes bleues\n")
    assert [list(row.values()) for row in rows(succeed("lemmatize", terms_model, table, "--group"))] == [
        ["carte bleue", "cartes bleues | Cartes bleues", "3"],
        ["porte verte", "porte verte", "1"],
    ]


def test_a_model_without_expressions_says_so_once(english_model, terms_model, tmp_path, caplog):
    table = write(tmp_path / "a.csv", "form\n" + "credit cards\n" * 3)
    assert command("lemmatize", english_model, table).err.count("data.derive_expressions=true") == 1
    assert "derive" not in command("lemmatize", terms_model, table).err
    assert "derive" not in command("lemmatize", english_model, write(table, "form\ncards\n")).err


@pytest.mark.slow
def test_an_ending_after_a_hyphen_belongs_to_its_word(trained, tmp_path):
    names = ["EU", "NATO", "GDP", "MTV", "OTP", "BKV", "ENSZ", "MTA"]
    sentences = [f"az {name}-{ending}/{name} van" for name in names for ending in ("ban", "nak", "hoz")]
    corpus = write(tmp_path / "hu.tsv", word_lines(*sentences * 3, "az adás-vétel van"))
    hu = Lemmatizer.load(trained("data=files", f"data.train={corpus}", "trainer.max_epochs=4"))
    assert found(hu, "az EU-ban van", "EU") == [("EU", "EU-ban")]
    assert found(hu, "az EU-ban van", "az EU") == [("az EU", "az EU-ban")]
    assert found(hu, "az adás-vétel van", "adás") == []


@pytest.mark.parametrize(
    ("rows", "terms"),
    [
        ([["chat"], ["expression"], ["jardin"]], ["chat", "expression", "jardin"]),
        ([["chat"], ["lemma"], ["jardin"]], ["chat", "lemma", "jardin"]),
        ([["Terms"], ["chat"]], ["chat"]),
        ([["form", "term"], ["noun", "chat"]], ["chat"]),
        ([["lemma", "variants", "count"], ["chat", "chats", "1"]], ["chat"]),
    ],
)
@pytest.mark.parametrize("name", ["g.csv", "g.xlsx"])
def test_no_term_is_taken_for_a_header_and_no_header_for_a_term(treebank_model, tmp_path, rows, terms, name):
    words = write(tmp_path / "words.csv", "id,tok\n1,chats\n")
    out = succeed("find", treebank_model, save_sheet(tmp_path / name, rows), words, "--form-column", "tok", "--count")
    assert list(csv.reader(io.StringIO(out)))[1:] == [[term, str(int(term == "chat"))] for term in terms]


def test_rows_above_a_doubtful_header_are_not_dropped_in_silence(terms_model, tmp_path):
    variants = write(tmp_path / "v.csv", "cartes bleues\nexpression\nportes vertes\n")
    assert "--header-row" in fail("lemmatize", terms_model, variants, "--group")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_hit_has_its_line_whatever_ends_the_lines(treebank_model, tmp_path, end):
    text = write(tmp_path / "a.txt", end.join(["Il parle.", "", "Il a trouvé", "les chats."]))
    (hit,) = csv.DictReader(io.StringIO(succeed("find", treebank_model, write(tmp_path / "g.txt", "chat"), text)))
    assert hit["line"] == "4"

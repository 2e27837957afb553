"""TEI editions."""

import gzip
import random
import re

import pytest
from helpers import STORED, command, fail, succeed, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from lemmaflow.corpus.reading import read_labelled, read_records
from lemmaflow.formats.input_file import ReadOptions

MODEL = STORED / "1/ranker.lemmaflow"


def tei(body, declaration='<?xml version="1.0" encoding="UTF-8"?>\n'):
    header = "<teiHeader><title>Cats &amp; mice</title></teiHeader>"
    text = f'<text xml:lang="en"><body>{body}</body></text>'
    return f'{declaration}<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>\n'


def lemmatized(body, *options, model=MODEL):
    out = succeed("lemmatize", model, *options, stdin=tei(body).encode())
    assert out.startswith(tei("|").partition("|")[0])
    return re.search(r"(?s)<body>(.*)</body>", out)[1]


@pytest.mark.slow
def test_marked_words_get_their_lemmas_and_nothing_else_changes():
    body = '<s><w n="1">Cats</w> <!-- c --><w{}>wal-\n <lb break="no"/>ked</w><pc>.</pc></s><s><w{}>houses</w></s>'
    assert lemmatized(body.format("", "")) == body.replace('n="1"', 'n="1" lemma="cat"').format(
        ' lemma="walk"', ' lemma="house"'
    )
    assert '<w lemma="X">wal-' in lemmatized(body.format(' lemma="X"', ""), "--only-empty")


def test_all_words_of_a_partly_marked_edition_get_lemmas():
    out = lemmatized("<p><w>The</w> <w>houses</w> <w>and</w> cats</p><p>dogs</p>")
    assert re.findall('lemma="(.*?)"', out) == ["the", "house", "and", "cat", "dog"]


@pytest.mark.parametrize(
    "body, expected",
    [
        ("<p>cats <hi>ran</hi>.</p>", '<p><w lemma="cat">cats</w> <hi><w lemma="run">ran</w></hi><pc>.</pc></p>'),
        ("<p><hi>c</hi>at<ex>s</ex></p>", '<p><w lemma="cat"><hi>c</hi>at<ex>s</ex></w></p>'),
        ('<p>ca\n<lb break="no"/>ts</p>', '<p><w lemma="cat">ca\n<lb break="no"/>ts</w></p>'),
        ("<p><ex>and</ex> <g>a</g></p>", '<p><w lemma="and"><ex>and</ex></w> <w lemma="a"><g>a</g></w></p>'),
        ("<p>do<am>~</am><ex>gs</ex></p>", '<p><w lemma="dog">do<am>~</am><ex>gs</ex></w></p>'),
        (
            "<p>c<subst> <del>o</del> <add>a</add> </subst>ts</p>",
            '<p><w lemma="cat">c<subst> <del>o</del> <add>a</add> </subst>ts</w></p>',
        ),
        ('<p>ca<pc>-</pc><lb break="no"/>ts</p>', '<p><w lemma="cat">ca<pc>-</pc><lb break="no"/>ts</w></p>'),
        (
            '<p><x:b xmlns:x="urn:x">cats</x:b><math xmlns="urn:m">xs</math></p>',
            '<p><x:b xmlns:x="urn:x"><w lemma="cat">cats</w></x:b><math xmlns="urn:m">xs</math></p>',
        ),
        ('<p xml:id="a">cats</p><p xml:id="a"/>', '<p xml:id="a"><w lemma="cat">cats</w></p><p xml:id="a"/>'),
        ("<p>cats<idno>12</idno></p>", '<p><w lemma="cat">cats</w><idno>12</idno></p>'),
        (
            "<p><name>cat</name>s</p>",
            '<p><name><w part="I" lemma="cat">cat</w></name><w part="F" lemma="cat">s</w></p>',
        ),
        (
            "<p><forename>cats</forename><!-- c --><surname>dogs</surname></p>",
            '<p><forename><w lemma="cat">cats</w></forename><!-- c --><surname><w lemma="dog">dogs</w></surname></p>',
        ),
        (
            "<addrLine>cats</addrLine><addrLine>dogs</addrLine>",
            '<addrLine><w lemma="cat">cats</w></addrLine><addrLine><w lemma="dog">dogs</w></addrLine>',
        ),
        ("<p>cats<lb/>dogs</p>", '<p><w lemma="cat">cats</w><lb/><w lemma="dog">dogs</w></p>'),
        (
            "<p>ca<supplied>ts dogs</supplied></p>",
            '<p><w part="I" lemma="cat">ca</w><supplied><w part="F" lemma="cat">ts</w> '
            '<w lemma="dog">dogs</w></supplied></p>',
        ),
        (
            "<p><choice><sic>kats</sic><corr>cats</corr></choice></p>",
            '<p><choice><sic>kats</sic><corr><w lemma="cat">cats</w></corr></choice></p>',
        ),
        (
            '<p>dogs and cats <foreign xml:lang="la">canes</foreign></p>',
            '<p><w lemma="dog">dogs</w> <w lemma="and">and</w> <w lemma="cat">cats</w> '
            '<foreign xml:lang="la">canes</foreign></p>',
        ),
    ],
)
def test_running_text_is_wrapped(body, expected):
    assert lemmatized(body) == expected
    assert lemmatized(expected) == expected


def test_the_context_is_the_edited_reading(tmp_path):
    body = (
        "<lg><l>The king<note>A note. Another.</note> took</l>\n\n<l>the <app><rdg>town</rdg><lem>city</lem></app>"
        "<del>fort</del>. He left.</l></lg><p><s>One. Two</s><s>Three</s></p>"
    )
    found = [record.text for record in read_records(write(tmp_path / "a.xml", tei(body)), ReadOptions()).records]
    assert found == ["A note .", "Another .", "The king took the city .", "He left .", "One . Two", "Three"]


def test_an_edition_is_training_data(tmp_path):
    body = '<s><w lemma="cat" pos="NOUN" msd="Number=Plur">cats</w> '
    body += '<w part="I" lemma="run">r</w><w part="F">an</w><pc>.</pc></s>'
    (record,) = read_labelled(write(tmp_path / "a.xml", tei(body)), ReadOptions())
    assert record.pairs() == [("cats", "cat"), ("ran", "run"), (".", ".")]
    assert record.gold_tags[0] == ("NOUN", "", "Number=Plur")


@pytest.mark.parametrize("subject", ["chat", "<w>chat</w>"])
def test_tags_and_contractions(treebank_model, subject):
    out = lemmatized(f"<p>Le {subject} parle du film.</p>", "--tags", model=treebank_model)
    assert '<w lemma="de le" pos="ADP DET">du</w> <w lemma="film" pos="NOUN" msd="Number=Sing">' in out


def test_the_tags_of_an_edition_are_kept(treebank_model):
    edition = tei('<p><w>Le</w> <w pos="Nc">film</w></p>').encode()
    result = command("lemmatize", treebank_model, "--tags", stdin=edition)
    assert '<w pos="Nc" lemma="film" msd="UPosTag=NOUN|Number=Sing">' in result.out
    assert "'msd'" in result.err
    assert "no free attribute" in fail(
        "lemmatize", treebank_model, "--tags", stdin=result.out.replace("pos=", "n=").encode()
    )


@pytest.mark.parametrize("around", ["en", ""])
def test_the_language_of_the_model_is_read(treebank_model, around):
    english = f'<p xml:lang="{around}">' + "The cats were sleeping near the house. " * 9 + "</p>"
    out = lemmatized(english + '<p xml:lang="fr">Les chats parlent du film.</p>', model=treebank_model)
    assert out.startswith(english)
    assert '<w lemma="chat">chats</w>' in out


def test_an_entity_is_decoded_only_once():
    assert '<w lemma="amp">amp</w>' in lemmatized("<p>cats &amp;amp; dogs</p>")


def test_a_part_of_an_edition_and_the_older_tei():
    assert '<s><w lemma="cat">cats</w></s>' in succeed("lemmatize", MODEL, stdin=b"<s><w>cats</w></s>")
    old = b'<TEI.2><text lang="en"><p>The cats <foreign lang="greek">logos</foreign></p></text></TEI.2>'
    assert '<w lemma="cat">cats</w> <foreign lang="greek">logos<' in succeed("lemmatize", MODEL, stdin=old)


def test_what_is_left_unread_is_named(tmp_path):
    include = '<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="b.xml"/>'
    body = f'<s><w lemma="cat">cats</w> <w>dogs</w></s>\n<p>ran<note xml:lang="de">So</note></p>{include}'
    path = write(tmp_path / "a.xml", tei(body))
    said = command("check", path).err
    assert said.count("passages in de") == 1
    assert "includes other files" in said
    assert "no text in 'fr', only in de, en" in fail("lemmatize", MODEL, path, "--language", "fr")
    write(path, tei("", '<?xml version="1.0" encoding="utf-16"?>'))
    assert "declares UTF-16" in fail("lemmatize", MODEL, path)


def test_each_word_has_its_own_line(tmp_path):
    path = write(tmp_path / "a.xml", tei("<p>one\n\ntwo <hi>three\nfour</hi> five\nsix</p>"))
    (record,) = read_records(path, ReadOptions()).records
    assert list(record.word_lines) == [2, 4, 4, 5, 5, 6]


texts = st.sampled_from(
    ["cats", "a", " ", " ", "\n", ". ", "-", "&amp;", "é", "<lb/>", '<lb break="no"/>', "<!--c-->", "<?p i?>", "<gap/>"]
)
PATTERNS = ["<hi>{}</hi>", "<note>{}</note>", "<l>{}</l>", "<s>{}</s>", "<del>{}</del>", '<q xml:lang="de">{}</q>']
PATTERNS += ["<choice><sic>x</sic> <corr>{}</corr></choice>", "<app><lem>{}</lem><rdg>y</rdg></app>", "<p>{}</p>"]
PATTERNS += ["<ex>{}</ex>", "<subst> <del>x</del> <add>{}</add></subst>", '<hi xmlns:a="urn:a" a:n="1">{}</hi>']
markup = st.recursive(
    texts,
    lambda inner: st.lists(inner, max_size=5).map("".join) | st.builds(str.format, st.sampled_from(PATTERNS), inner),
    max_leaves=14,
)


@pytest.mark.slow
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(markup, max_size=5).map("".join))
def test_removing_what_was_added_gives_the_original(body):
    original = tei(f"<p>Some words come first {body}</p>", "<?style x?><!-- before -->")
    root = etree.fromstring(succeed("lemmatize", MODEL, "--format", "tei", stdin=original.encode()).encode())
    assert all("".join(word.itertext()).strip() and word.get("lemma") for word in root.iter("{*}w"))
    etree.strip_tags(root, "{*}w", "{*}pc")
    trees = (root.getroottree(), etree.fromstring(original).getroottree())
    assert len({etree.tostring(tree, method="c14n") for tree in trees}) == 1


HEADER = "<teiHeader><fileDesc><titleStmt><title/></titleStmt><publicationStmt><p/></publicationStmt>"
HEADER += "<sourceDesc><p/></sourceDesc></fileDesc></teiHeader>"
LEAVES = ["cats", "s", "rd", " ", " ", ".", "..", "-", "<lb/>", '<lb break="no"/>', "<!--c-->", "<gap/>", "<anchor/>"]
LEAVES += ['<ptr target="#a"/>', "<idno>12</idno>", "<ex>et cetera</ex>", "<ex>us</ex>", "<g>a</g>", "<c>b</c>"]
LEAVES += ["<m>un</m>", "<c>a<g>.</g></c>", "<choice><ex>a</ex><am>b</am></choice>", "<num>3</num>", "<w>a</w>"]
LEAVES += ["<bibl><respStmt><resp>edited by</resp><name>Smith</name></respStmt></bibl>", "<height>3 cm</height>"]
LEAVES += ["<subst><add>a</add><del>x</del><add>b c</add></subst>", "<locus>f. 2</locus>", "<pc>,</pc>"]
AROUND = [f"<{name}>{{}}</{name}>" for name in "hi persName seg supplied note q ref date stage unclear del".split()]
AROUND += ["<choice><sic>x</sic><corr>{}</corr></choice>", "<app><lem>{}</lem><rdg>y</rdg></app>"]
AROUND += ["<address><addrLine>{}</addrLine><postCode>75</postCode></address>", "<cit><quote>{}</quote></cit>"]


@pytest.mark.slow
def test_a_valid_edition_stays_valid(shared):
    schema = etree.RelaxNG(etree.fromstring(gzip.decompress((shared / "schemas/tei_all.rng.gz").read_bytes())))
    choose = random.Random(0)

    def phrase(depth):
        nested = (depth and choose.random() < 0.35 for _ in range(choose.randint(1, 5)))
        return "".join(choose.choice(AROUND).format(phrase(depth - 1)) if n else choose.choice(LEAVES) for n in nested)

    def edition(body):
        return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'

    paragraphs = (f"<p>{phrase(2)}</p>\n" for _ in range(600))
    valid = [text for text in paragraphs if schema.validate(etree.fromstring(edition(text)))]
    root = etree.fromstring(succeed("lemmatize", MODEL, stdin=edition("".join(valid)).encode()).encode())
    assert len(valid) > 400
    assert len(root.findall(".//{*}w[@part]")) > 100
    assert schema.validate(root), valid[schema.error_log[0].line - 2]
    assert "".join(root.itertext()) == "".join(etree.fromstring(edition("".join(valid))).itertext())


def test_packed_xml_has_a_limit(tmp_path):
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(b"<TEI>") + gzip.compress(b"<p>cats</p>" * 1_000_000) * 120)
    assert "limit of 250,000,000" in fail("lemmatize", MODEL, tmp_path / "a.xml.gz")


@pytest.mark.parametrize(
    "name, encoding, declared",
    [
        ("A.XML", "utf-8-sig", "UTF-8"),
        ("a.xml", "utf-16", "UTF-16"),
        ("a.tei", "cp1252", "windows-1252"),
        ("a.xml.gz", "utf-8", "UTF-8"),
        ("a", "utf-16", "UTF-16"),
    ],
)
def test_editions_as_people_save_them(tmp_path, name, encoding, declared):
    content = tei("<p>The cafés\r\nclosed.</p>", f'<?xml version="1.0" encoding="{declared}"?>\r\n').encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert succeed("lemmatize", MODEL, tmp_path / name) == succeed(
        "lemmatize", MODEL, stdin=tei("<p>The cafés\nclosed.</p>").encode()
    )


@pytest.mark.slow
def test_nothing_outside_the_file_is_read_and_bombs_are_refused(tmp_path):
    def with_entities(entities):
        return write(tmp_path / "a.xml", tei("<p>&x;</p>", f"<!DOCTYPE TEI [{entities}]>"))

    assert '<w lemma="cat">cats</w>' in succeed("lemmatize", MODEL, with_entities('<!ENTITY x "cats">'))
    outside = write(tmp_path / "outside.txt", "private")
    assert "other files are not read" in fail(
        "lemmatize", MODEL, with_entities(f'<!ENTITY x SYSTEM "{outside.as_uri()}">')
    )
    bomb = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9)) + '<!ENTITY e9 "ha"><!ENTITY x "&e0;">'
    assert "limit" in fail("lemmatize", MODEL, with_entities(bomb))
    assert "limit of 256" in fail("lemmatize", MODEL, write(tmp_path / "b.xml", tei("<hi>" * 5000 + "</hi>" * 5000)))
    for name in ("c.xml", "c.txt"):  # no tag closes in the part that the format is told from
        assert "limit of 256" in fail("lemmatize", MODEL, write(tmp_path / name, "<TEI>" + "<hi>" * 400_000))
    assert '<w lemma="cat">' in lemmatized("<note>" * 250 + "cats" + "</note>" * 250)

"""A form is read as the corpus would have spelled it."""

import pytest

from lemmaflow.text.casing import Casing
from lemmaflow.text.records import nfc
from lemmaflow.text.spelling import Spelling

TURKISH = "turizm giremiyorum ışık istanbul"
GREEK = "το καλός άνθρωπος είναι ζωή ώρα η ή"


def spelling_of(text):
    casing = Casing.learn(text.split())
    words = set(casing.fold_all(text.split()))
    return Spelling(lambda: words, lambda word: casing.fold(word) in words, [])


@pytest.mark.parametrize(
    "corpus, typed, read",
    [
        (TURKISH, "TURİZMİ", "TURİZMİ"),
        (TURKISH, "GİREMİYORUZ", "GİREMİYORUZ"),
        (TURKISH, "İstanbullu", "İstanbullu"),
        (GREEK, "καλὸς", "καλός"),
        (GREEK, "ἄνθρωπος", "άνθρωπος"),
        (GREEK, "εἶναι", "είναι"),
        (GREEK, "τὸ", "το"),
        (GREEK, "ἡ", "η"),
        (GREEK, "ἢ", "ή"),
        (GREEK, "καλῶς", "καλώς"),
        ("țară și oraș sat", "oraşe", "orașe"),
        ("erdő tűz bor", "erdõk", "erdők"),
        ("tu toi -il", "-tu", "tu"),
        (TURKISH, "", ""),
        ("tu toi -il il", "-il", "-il"),
    ],
)
def test_a_form_is_read_in_the_letters_of_the_corpus(corpus, typed, read):
    assert spelling_of(corpus).read(nfc(typed)) == read


def test_only_a_foreign_word_gets_its_own_accents_back():
    assert not spelling_of(GREEK).has_own_letters("καλῶς")
    assert spelling_of("dixit et militibus λογος").has_own_letters("λόγος")
    assert spelling_of("ciudad está").with_own_letters("Cittá", "Città") == "Città"

"""Pronouns are cut off a verb, and off nothing else."""

import pytest

from lemmaflow.heads.ranker.learning.word_list_builder import WordListBuilder
from lemmaflow.heads.ranker.lexicon.builder import LexiconBuilder
from lemmaflow.heads.ranker.lexicon.evidence import Evidence
from lemmaflow.heads.ranker.lexicon.knowledge import RankerKnowledge
from lemmaflow.heads.ranker.lexicon.word_lists import Listed
from lemmaflow.languages import catalogue
from lemmaflow.segmenter.segmenter import Segmenter
from lemmaflow.segmenter.vocabulary import Vocabulary
from lemmaflow.text.casing import Casing
from lemmaflow.text.loose_keys import LooseKeys

LISTED = {
    "es": "compra compran:comprar comprar oír dando:dar vamos:ir toma:tomar tomate tomates:tomate peta:petar pétalo "
    "pétalos:pétalo sentad:sentar lávate:lavarse lava:lavar",
    "it": "porta portano:portare portare dire di dimmi portale portali:portale",
    "pt": "falarei:falar comprar comprará:comprar compra:comprar comprá:comprar",
    "gl": "dixo:dicir falar díxome",
}


def cut(language, text):
    builder = WordListBuilder(Casing(), ())
    pairs = (entry.partition(":") for entry in LISTED[language].split())
    builder.add_entries([(form, lemma or form, "") for form, _, lemma in pairs], Listed.BY_LOOKUP_TABLE)
    knowledge = RankerKnowledge(Casing(), LexiconBuilder(Casing()).build({}), Evidence.build(), builder.build())
    segmenter = Segmenter(Vocabulary("", "", "")).within_model(
        knowledge, LooseKeys(), catalogue.choose(language).writing
    )
    return " ".join(word for sentence in segmenter.segment(text) for word in sentence.words)


@pytest.mark.parametrize(
    "language, text, words",
    [
        ("es", "Cómpralo", "Compra lo"),
        ("es", "comprárselas dándonos oírte", "comprar se las dando nos oír te"),
        ("es", "vámonos sentaos lávate", "vamos nos sentad os lava te"),
        ("es", "tomate pétalo caramelo Marcelo", "tomate pétalo caramelo Marcelo"),
        ("it", "portami portarglielo Dimmi dimmelo", "porta mi portar glie lo Di mi di me lo"),
        ("it", "portale portali", "portale portali"),
        ("pt", "falar-lhe-ei comprá-lo-á", "falarei lhe comprará lo"),
        ("pt", "comprá-lo", "comprá lo"),
        ("gl", "díxome falarlle falalo", "dixo me falar lle falar lo"),
    ],
)
def test_joined_pronouns(language, text, words):
    assert cut(language, text) == words


def test_a_long_text_is_cut_as_a_short_one():
    assert cut("es", "Cómpralo ya. " * 100).count("Compra lo") == 100

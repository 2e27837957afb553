"""The German words that HanTa's corpus has often, with all of their readings. Its guesses at others would be slow."""

from collections.abc import Iterator
from pathlib import Path

from HanTa.HanoverTagger import HanoverTagger

from lemmaflow.languages.word_lists.sources import Entry

_UPOS = {"NN": "NOUN", "NNA": "NOUN", "NNI": "NOUN", "NE": "PROPN", "VV": "VERB", "VA": "AUX", "VM": "AUX"}
_UPOS |= {"ADJ": "ADJ", "ADV": "ADV", "APPR": "ADP", "PTKANT": "PART", "ITJ": "INTJ"}


def entries(code: str, path: Path) -> Iterator[Entry]:
    tagger = HanoverTagger(str(path))
    for word in list(tagger.cache):
        for tag, _ in tagger.tag_word(word, casesensitive=False):
            if upos := _UPOS.get(tag.partition("(")[0]):
                lemma = tagger.analyze(word, pos=tag)[0]
                yield (word.capitalize() if lemma[:1].isupper() else word), lemma, upos

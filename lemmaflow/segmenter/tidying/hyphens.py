"""A suspended hyphen at a line's end, as in `pre-` before `and post-war`, breaks no word."""

import re
from collections.abc import Iterator

from lemmaflow.segmenter.runs import BREAK_IN_WORD
from lemmaflow.segmenter.tidying.edits import Edit, KnownWords, text_around, touching_words

_CONJUNCTION = re.compile(r"(?:and|or|et|ou|und|oder|bzw\.|sowie|en|of|och|og|eller|és|tai|[eioyи])(?=\s|/)")


def suspended_hyphen_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    for found in BREAK_IN_WORD.finditer(text):
        if found[0][0] != "\u00ad" and _CONJUNCTION.match(text, found.end()):
            if not known.is_word("".join(touching_words(*text_around(text, *found.span())))):
                yield Edit(*found.span(1), " ")

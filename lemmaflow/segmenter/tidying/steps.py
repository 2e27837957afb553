"""The steps of tidying in their order, around any function that cuts plain text."""

from collections.abc import Callable

from lemmaflow.segmenter.tidying import full_stops, html_marks, hyphens, lists, markdown_marks
from lemmaflow.segmenter.tidying.edits import EditedText, KnownWords
from lemmaflow.text.words import CutSentence

# Each reads what the one before has left. Entities follow the marks, so that `&lt;b&gt;` and `&#42;` stay text.
_FOR_MARKUP = (
    html_marks.tag_edits,
    markdown_marks.link_edits,
    markdown_marks.line_edits,
    markdown_marks.emphasis_edits,
    html_marks.entity_edits,
)
_FOR_VISIBLE_TEXT = (html_marks.visible_tag_edits,)
_FOR_TYPING = (lists.item_edits, full_stops.missing_space_edits, hyphens.suspended_hyphen_edits)


def cut_tidied(
    text: str, cut: Callable[[str], list[CutSentence]], known: KnownWords, markup: bool
) -> list[CutSentence]:
    """Tidies the text and cuts it. The sentences point into the text as it was given."""
    versions = []
    for step in (*(_FOR_MARKUP if markup else _FOR_VISIBLE_TEXT), *_FOR_TYPING):
        if edits := list(step(text, known)):
            versions.append(EditedText(text, edits))
            text = versions[-1].text
    sentences = lists.with_numbers_joined(cut(text))
    for version in reversed(versions):
        for sentence in sentences:
            version.restore(sentence)
    return sentences


def without_markup(term: str, is_word: Callable[[str], bool]) -> str:
    for step in (html_marks.tag_edits, markdown_marks.emphasis_edits, html_marks.entity_edits):
        term = EditedText(term, list(step(term, KnownWords(is_word)))).text
    return term

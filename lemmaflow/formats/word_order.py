"""Words on lines of their own, with no empty line between them: running text, or a list of separate words?"""

import itertools
from collections.abc import Sequence

import regex

from lemmaflow.errors import LemmaflowError
from lemmaflow.formats.base import Sentence
from lemmaflow.formats.input_file import InputFile

# With empty lines between sentences; running text without them; separate words.
SENTENCES, TEXT, LIST = LAYOUTS = ("sentences", "text", "list")

_FINAL = regex.compile(r"[\p{Sentence_Terminal}…\u037e]+")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}]+")
_MARK = regex.compile(r"[\p{Sentence_Terminal},;:…·]+")
_FEWEST_MARKS = 0.02
_FEWEST_REPEATS = 0.15


def is_final_mark(form: str) -> bool:
    return not form[:1].isalnum() and bool(_FINAL.fullmatch(form))


def asked_layout(file: InputFile) -> str | None:
    if file.options.layout not in (None, *LAYOUTS):
        raise LemmaflowError(f"The layout {file.options.layout!r} is unknown. Choose from: {', '.join(LAYOUTS)}.")
    return file.options.layout


def has_punctuation(forms: Sequence[str]) -> bool:
    """Says whether punctuation stands among the words, and is not gathered in one place as in a sorted list."""
    after_words = sum(
        bool(_MARK.fullmatch(form)) and before[-1:].isalnum() for before, form in itertools.pairwise(forms)
    )
    spaced = sum(" " in form for form in forms)
    return after_words >= max(_FEWEST_MARKS * len(forms), 1) and spaced < 0.05 * len(forms)


def repeats_words(forms: Sequence[str]) -> bool:
    """Says whether the forms repeat as a text's do. A dictionary repeats few, and in neighbouring lines."""
    apart = [form for form, _ in itertools.groupby(forms)]
    commonest = max(map(apart.count, apart[:200]), default=0)
    return len(apart) - len(set(apart)) >= _FEWEST_REPEATS * len(apart) > 0 and commonest >= 0.01 * len(apart)


def split_at_final_marks(text: Sentence) -> list[Sentence]:
    """Splits words into sentences at final marks. Closing brackets and quotes stay with the sentence before them."""
    forms, ends = text.forms, [0]
    for index in range(1, len(forms)):
        has_ended = is_final_mark(forms[index - 1]) or (
            index > 1 and _CLOSING.fullmatch(forms[index - 1]) and is_final_mark(forms[index - 2])
        )
        if has_ended and not is_final_mark(forms[index]) and not _CLOSING.fullmatch(forms[index]):
            ends.append(index)
    return [
        Sentence(forms[start:end], text.positions[start:end]) for start, end in itertools.pairwise([*ends, len(forms)])
    ]


def arranged(run: Sentence, layout: str) -> list[Sentence]:
    """Splits a stretch between empty lines into sentences. In a list, each form is one."""
    if not run.forms:
        return []
    if layout == LIST:
        return [Sentence([form], [index]) for form, index in zip(run.forms, run.positions, strict=True)]
    return split_at_final_marks(run) if layout == TEXT else [run]

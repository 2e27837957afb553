"""Files that decode as text and fit no format, and that would be nonsense if they were read as prose."""

import re

from lemmaflow.errors import LemmaflowError, NotText
from lemmaflow.formats.input_file import InputFile

_SIGNATURES = {"%PDF-": "PDF", "%!PS": "PostScript", "{\\rtf": "RTF"}
_TAG = re.compile(r"</?[A-Za-z][\w:\-]*+(?:\s+[\w:\-]+=[^<>]*+)?\s*/?>")
# Prose may mention a tag or two, and editors write supplied words as <est>.
_FEWEST_CLOSING_TAGS, _LEAST_SHARE_OF_TAGS = 2, 0.05
_CHARS_SAMPLED = 100_000


def refuse_what_is_no_prose(file: InputFile) -> None:
    start = "".join(file.text.head)[:_CHARS_SAMPLED]
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise NotText(f"{file.name} is no plain text, but {kind}. Give the text that it holds.")
    tags = _TAG.findall(start)
    closing = [tag for tag in tags if tag.startswith("</")]
    is_page = file.extension in (".html", ".htm", ".xhtml") and bool(closing)
    if is_page or (len(closing) >= _FEWEST_CLOSING_TAGS and sum(map(len, tags)) > _LEAST_SHARE_OF_TAGS * len(start)):
        remedy = "Give the text without it; or, to read its tags as words, add --format text."
        raise LemmaflowError(f"{file.name} holds markup such as {closing[0][:40]}, and is no TEI. {remedy}")

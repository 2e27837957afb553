"""Files that decode as text and fit no format, and that would be nonsense if they were read as prose."""

from lemmaflow.errors import LemmaflowError, NotText
from lemmaflow.formats.input_file import InputFile

_SIGNATURES = {"%PDF-": "PDF", "%!PS": "PostScript", "{\\rtf": "RTF"}


def refuse_what_is_no_prose(file: InputFile) -> None:
    start = "".join(file.text.head)
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise NotText(f"{file.name} is no plain text, but {kind}. Give the text that it holds.")
    if file.extension in (".html", ".htm", ".xhtml") and "</" in start:
        raise LemmaflowError(f"{file.name} is a web page. Give the text that it holds, or add --format text.")

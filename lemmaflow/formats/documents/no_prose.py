"""Files that decode as text and fit no format, and that would be nonsense if they were read as prose."""

from lemmaflow.errors import NotText
from lemmaflow.formats.input_file import InputFile

_SIGNATURES = {
    "%PDF-": "PDF. Give it as a file whose name ends in .pdf",
    "%!PS": "PostScript. Convert it to PDF",
    "{\\rtf": "RTF. Save it as .docx",
}


def refuse_what_is_no_prose(file: InputFile) -> None:
    start = "".join(file.text.head)
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise NotText(f"{file.name} is no plain text, but {kind}.")

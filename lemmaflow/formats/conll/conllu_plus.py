"""CoNLL-U Plus: its first line names its columns, which may be any, in any order."""

from collections.abc import Iterable

from lemmaflow.errors import error_at
from lemmaflow.formats.base import Document, Output
from lemmaflow.formats.conll import conllu
from lemmaflow.formats.conll.conllu import DECLARATION, STANDARD_COLUMNS, declared_columns
from lemmaflow.formats.conll.output import NewConlluWriter
from lemmaflow.formats.input_file import InputFile


def recognises(file: InputFile) -> bool:
    return declared_columns(file) not in ((), STANDARD_COLUMNS, conllu.CUPT_COLUMNS)


def read(file: InputFile) -> Document:
    columns = declared_columns(file)
    if "FORM" not in columns:
        cause = "its columns have no FORM" if columns else "it does not name its columns"
        raise error_at(file.name, 1, f"{cause}. Begin the file with a line like: {DECLARATION} = ID FORM LEMMA")
    if repeated := [name for name in columns if columns.count(name) > 1]:
        raise error_at(file.name, 1, f"two columns are named {repeated[0]}. Give each a name of its own.")
    return conllu.read_columns(file, columns)


class NewConlluPlusWriter(NewConlluWriter):
    """Writes new CoNLL-U Plus, which is standard CoNLL-U below a line that names its columns."""

    def save(self, output: Output, document: Document, parts: Iterable[list[str]]) -> None:
        if output.is_empty:
            output.write(f"{DECLARATION} = {' '.join(STANDARD_COLUMNS)}\n")
        super().save(output, document, parts)

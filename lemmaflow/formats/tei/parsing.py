"""XML in and out, with lxml. Nothing outside the file is ever read."""

from typing import Any

from lxml import etree

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import STANDARD_INPUT, open_binary, unpacking
from lemmaflow.limits import MAX_XML_DEPTH

_ROOTS = ("TEI", "TEI.2", "teiCorpus", "text")
# What libxml2 says, and what a user can do about it.
_EXPLANATIONS = {
    "depth": f"its elements are nested deeper than the limit of {MAX_XML_DEPTH}",
    "amplification": "its entities expand to more than the limit of five times the file's size",
    "loop": "its entities expand without end",
    "not defined": "{}. Entities from other files are not read: write the character, or declare the entity in this file",
    "ncoding": "{}. Name the file's encoding in its XML declaration, or with --encoding",
}


def local_name(element: Any) -> str:
    """Empty for a comment or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parse(file: InputFile) -> Any:
    # The bytes go to the parser, which follows the XML declaration, unless they have been read or named otherwise.
    is_decoded = file.path == STANDARD_INPUT or file.options.encoding != "utf-8"
    parser = etree.XMLParser(
        encoding="utf-8" if is_decoded else None, resolve_entities="internal", no_network=True, strip_cdata=False
    )
    if is_decoded:
        content = "".join(file.text.pieces()).encode()
    else:
        with open_binary(file.path) as stream, unpacking(file.name):
            content = stream.read()
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).partition(", line")[0].strip()
        default = "this is not well-formed XML ({}). Mend it; or, if it is plain text, add --format text"
        explanation = next((text for key, text in _EXPLANATIONS.items() if key in cause), default)
        raise error_at(file.name, error.lineno or 1, explanation.format(cause) + ".") from None
    if local_name(root) not in _ROOTS:
        kind = "HTML" if local_name(root).lower() == "html" else f"XML with the root <{local_name(root)}>"
        raise LemmaflowError(f"{file.name} is {kind}, and lemmaflow reads only TEI. Give the text that it holds.")
    return root.getroottree()


def serialize(tree: Any) -> str:
    standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
    declaration = f'<?xml version="{tree.docinfo.xml_version}" encoding="UTF-8"{standalone}?>'
    return f"{declaration}\n{etree.tostring(tree, encoding='unicode')}\n"

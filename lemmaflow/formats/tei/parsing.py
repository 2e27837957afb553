"""XML in and out, with lxml. Nothing outside the file is ever read."""

import re
from typing import Any

from lxml import etree

from lemmaflow.errors import LemmaflowError, error_at
from lemmaflow.formats.input_file import InputFile
from lemmaflow.formats.text_file import STANDARD_INPUT, read_bytes
from lemmaflow.limits import MAX_UNPACKED_XML_BYTES, MAX_XML_DEPTH

_TEI_NAMESPACE = "{http://www.tei-c.org/ns/1.0}"
ROOTS = ("TEI", "TEI.2", "teiCorpus", "text")
# A part of an edition may be a file of its own. Without a namespace, only elements that HTML lacks show it to be TEI.
_PARTS = ("ab", "body", "div", "l", "lg", "p", "s", "sp")
_ONLY_IN_TEI = ("app", "choice", "hi", "l", "lb", "note", "pb", "w")
# What libxml2 says, and what a user can do about it.
_EXPLANATIONS = {
    "entity nesting": "its entities are nested too deeply. Write their text in their place",
    "depth": f"its elements are nested deeper than the limit of {MAX_XML_DEPTH}",
    "amplification": "its entities expand to more than the limit of five times the file's size",
    "is empty": "the file is empty. Save it again",
    "loop": "its entities expand without end",
    "not defined": "{}. Entities from other files are not read: write the character, or declare the entity here",
    "Text node too long": "a stretch of text without markup is longer than the limit of 10 MB. Divide it with <p>",
    "ncoding": "{}. Name the file's encoding in its XML declaration, or with --encoding",
}


def local_name(element: Any) -> str:
    """Strips the namespace from an element's name. A comment or a processing instruction has an empty name."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def parse(file: InputFile) -> Any:
    # The bytes go to the parser, which follows the XML declaration, unless they have been read or named otherwise.
    is_pipe = file.path == STANDARD_INPUT or (file.is_text and not file.path.is_file())
    is_decoded = is_pipe or file.options.encoding != "utf-8"
    parser = etree.XMLParser(
        encoding="utf-8" if is_decoded else None,
        resolve_entities="internal",
        no_network=True,
        strip_cdata=False,
        collect_ids=False,  # editions that were joined often repeat an xml:id
    )
    content = b"" if is_pipe else read_bytes(file.path, MAX_UNPACKED_XML_BYTES)
    if is_decoded:
        content = "".join(file.text.pieces()).encode()
    try:
        root: Any = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).partition(", line")[0].strip()
        if not is_decoded and re.match(rb"<\?xml [^>]*utf-16", content[:100], re.IGNORECASE):
            cause = "It declares UTF-16, but is saved in another encoding"
        default = "this is not well-formed XML ({}). Mend it; or, if it is plain text, add --format text"
        explanation = next((text for key, text in _EXPLANATIONS.items() if key in cause), default)
        raise error_at(file.name, error.lineno or 1, explanation.format(cause) + ".") from None
    is_tei = root.tag.startswith(_TEI_NAMESPACE) or (root.tag in _PARTS and any(True for _ in root.iter(*_ONLY_IN_TEI)))
    if local_name(root) not in ROOTS and not (is_tei and local_name(root) in _PARTS):
        kind = "HTML" if local_name(root).lower() == "html" else f"XML with the root <{local_name(root)}>"
        raise LemmaflowError(f"{file.name} is {kind}, and lemmaflow reads only TEI. Give the text that it holds.")
    return root.getroottree()


def serialize(tree: Any) -> str:
    standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
    declaration = f'<?xml version="{tree.docinfo.xml_version}" encoding="UTF-8"{standalone}?>'
    return f"{declaration}\n{etree.tostring(tree, encoding='unicode')}\n"

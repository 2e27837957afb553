"""HTML tags and entities within text.

An HTML parser would not do, since most text is no HTML: it would take `a<b` and Latin `c<o>nsul` for tags too.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5

from lemmaflow.segmenter.tidying.edits import PARAGRAPH_END, Edit, KnownWords, text_around, touching_words, without_mark

_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section summary table tbody td tfoot th thead "
    "title tr ul".split()
)
_EMPTY = frozenset("area base br col embed iframe img input link meta source track wbr".split())
_INLINE = frozenset(
    "a abbr b big button cite code del em font i ins kbd label mark q s small span strike strong sub sup tt u".split()
)
_ELEMENTS = _BLOCKS | _EMPTY | _INLINE
# Editors of ancient texts often supply just these letters.
_ALSO_SUPPLIED = frozenset("a em i ins q s sub u".split())

# Each alternative gives up at the next offset where it could begin, which keeps the time linear.
_TAG = re.compile(
    r"<(?:!--(?:(?!<!--).)*?-->"
    r"|(?P<code>script|style)\b(?:(?!<(?P=code)\b).)*?</(?P=code)\s*>"
    r"|(?:!doctype|\?xml|!\[(?:end)?if)[^<>]*+>"
    r"|(?P<slash>/?)(?P<name>[a-z][a-z0-9]*+(?>(?:[:-][a-z0-9]++)*))"
    r"""(?P<rest>/?|\s(?>(?:="[^"<]*+"|='[^'<]*+'|[^<>])*))>)""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_QUOTED_ATTRIBUTE = re.compile(r"""(?>(?:\s++[\w:.@-]++(?>(?:=[^\s"'\\]++)?)){1,20})\s*+=\s*+\\?["']""")
_UNQUOTED_ATTRIBUTES = re.compile(r"(?>(?:\s++[\w:-]++=\S++)+)\s*+/?")
_REST_OF_LINE = re.compile(r"(?:[ \t]*+(?:\r\n?|\n))?")
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|(?P<name>[a-zA-Z][a-zA-Z\d]{1,31};)|nbsp)", re.ASCII)
_AFTER_ESCAPED_BRACKET = re.compile(r"([a-zA-Z]{1,10})&gt;")


def tag_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Removes tags, comments and scripts. A block ends a paragraph, and `<br>` is a line break."""
    if "<" not in text:
        return
    start = end = 0
    names: list[str] = []  # of tags that follow each other directly
    for tag in _tags(text, known):
        if names and tag.start() > end:
            yield _without_tags(text, start, end, names, known)
            names = []
        if not names:
            start = tag.start()
        names.append((tag["name"] or tag["code"] or "").lower())
        end = tag.end()
        if names[-1] == "br" and (line_end := _REST_OF_LINE.match(text, end)):
            end = line_end.end()
    if names:
        yield _without_tags(text, start, end, names, known)


def visible_tag_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Parts a tag that is text from the words beside it, or its name would be read as supplied letters."""
    for tag in _tags(text, known) if "<" in text else ():
        yield Edit(tag.start(), tag.start() + 1, "< ")


def _tags(text: str, known: KnownWords) -> list[re.Match[str]]:
    """Finds what is meant as a tag. It goes backwards, to know of each element whether it is closed."""
    tags, closing = [], Counter[str]()
    for found in reversed(list(_TAG.finditer(text))):
        name = (found["name"] or "").lower()
        if found["slash"]:
            closing[name] += 1
        elif closing[name]:
            closing[name] -= 1
        elif name and not _is_unclosed_tag(found, name, known):
            continue
        tags.append(found)
    return tags[::-1]


def _is_unclosed_tag(found: re.Match[str], name: str, known: KnownWords) -> bool:
    rest = found["rest"]
    if rest.strip() == "/" or _QUOTED_ATTRIBUTE.match(rest):
        return True
    if name not in _ELEMENTS or (len(name) > 1 and found["name"].istitle()):  # as in <Ol>earos
        return False
    if rest.strip():
        return bool(_UNQUOTED_ATTRIBUTES.fullmatch(rest))
    return not _is_supplied(name, *touching_words(*text_around(found.string, *found.span())), known)


def _is_supplied(letters: str, before: str, after: str, known: KnownWords) -> bool:
    """Says whether an element's name in angle brackets is rather letters that an editor put in, as in `mil<i>tes`."""
    if letters in _ALSO_SUPPLIED and not after:  # no element begins at the end of a word
        return bool(before) or letters in ("a", "sub")
    if before and len(letters) == 1 and known.is_word(before + letters + after):  # as in ur<b>e
        return True
    if not before + after or (after[:1].isupper() and not after.isupper()):
        return False
    are_words = all(known.is_word(part) for part in (before, after) if part)
    if known.is_word(before + letters + after):
        return letters in _ALSO_SUPPLIED or not are_words
    return letters in _ALSO_SUPPLIED and not are_words


def _without_tags(text: str, start: int, end: int, names: list[str], known: KnownWords) -> Edit:
    if not _BLOCKS.isdisjoint(names) or names.count("br") > 1:
        return Edit(start, end, PARAGRAPH_END)
    if "br" in names:
        # After a line break it would make a blank line, and after a hyphen it would join two words.
        return Edit(start, end, " " if text[start - 1 : start] in "\r\n-" else "\n")
    if names == ["wbr"]:
        return Edit(start, end, "")
    return without_mark(text, start, end, known) if _EMPTY.isdisjoint(names) else Edit(start, end, " ")


def entity_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Replaces each entity by its character."""
    if "&" not in text:
        return
    for found in _ENTITY.finditer(text):
        if found[0] == "&lt;" and _begins_escaped_tag(found, known):
            yield Edit(*found.span(), "< ")  # or its name would be read as supplied letters, and join two words
        elif not found["name"] or found["name"] in html5:
            yield Edit(*found.span(), html.unescape(found[0]))


def _begins_escaped_tag(bracket: re.Match[str], known: KnownWords) -> bool:
    tag = _AFTER_ESCAPED_BRACKET.match(bracket.string, bracket.end())
    if not tag or (name := tag[1].lower()) not in _ELEMENTS:
        return False
    return not _is_supplied(name, *touching_words(*text_around(bracket.string, bracket.start(), tag.end())), known)

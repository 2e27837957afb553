"""The space that a typist left out after a full stop. The model's words tell `broke.Never` from `node.js`."""

import re
from collections.abc import Iterator

from lemmaflow.segmenter import unicode_rules
from lemmaflow.segmenter.tidying.edits import PARAGRAPH_END, Edit, KnownWords

_GLUED_MARK = re.compile(r"[.!?…](?<=\S.)(?:[„“«(¿¡]?[^\W\d_]\S*|[-–—](?!\S))")
_JOINT = re.compile(
    r"(?<!\w)(?P<left>\w++)(?P<closing>[)\]\"'»”’%]*+)(?P<marks>[.!?…]++)"
    r"(?=(?P<opening>[„“«(¿¡]?)(?P<right>[^\W\d_]\w*+|[-–—]$)(?P<after>.?))"
)
_DOTTED_NAME = re.compile(r"[@#]?\w++(?:\.\w++)+")
_LONGEST_RUN = 200
# How the names of sites and files end. `e` stands for gender-inclusive endings, as in `client.e`.
_SUFFIXES = frozenset(
    "com org net edu gov mil int info biz io ai app dev tv co eu uk us ca au nz de at ch fr be nl it es pt br mx ar pl "
    "cz sk hu ro bg gr tr ru ua se dk fi ie in cn jp kr za "
    "txt md rtf pdf doc docx odt xls xlsx ppt pptx csv tsv json xml yaml yml htm html css php asp aspx js ts py rb sh "
    "c h cpp java sql exe dll bat bin ini cfg log dat tmp zip gz tar rar jpg jpeg png gif bmp svg wav mov avi e".split()
)


def missing_space_edits(text: str, known: KnownWords) -> Iterator[Edit]:
    """Puts a space after each final mark that joins two words."""
    previous_end = 0
    for found in _GLUED_MARK.finditer(text):
        start = found.start() - len(text[previous_end : found.start()].rsplit(maxsplit=1)[-1])
        previous_end = found.end()
        if found.end() - start <= _LONGEST_RUN:
            for offset, space in _missing_spaces(text[start : found.end()], known):
                yield Edit(start + offset, start + offset, space)


def _missing_spaces(run: str, known: KnownWords) -> Iterator[tuple[int, str]]:
    whole = unicode_rules.addresses(run)
    whole += [name.span() for name in _DOTTED_NAME.finditer(run) if _is_one_name(name[0], known)]
    for joint in _JOINT.finditer(run):
        if any(start < joint.end() < end for start, end in whole):
            if _is_edge_of_address(joint, known):
                yield joint.end(), " "
        elif _lacks_space(joint, known):
            # Before a small letter, a segmenter would take the word for an abbreviation.
            is_end = joint["right"].islower() and len(joint["left"]) > 3 and not known.is_abbreviation(joint["left"])
            yield joint.end(), PARAGRAPH_END if is_end else " "


def _is_one_name(name: str, known: KnownWords) -> bool:
    """Says whether words with full stops between them name a site, a file or a person, or are one abbreviation."""
    *_, last = parts = name.split(".")
    if name[0] in "@#":
        return last.islower()
    if known.is_abbreviation(name) or (max(map(len, parts)) <= 2 and known.is_word(name)):
        return True
    if last.lower() in _SUFFIXES:
        is_shouted = name.isupper() and len(last) < 3
        return not ((last.istitle() or is_shouted) and known.is_word(last))
    return len(parts) > 2 and name.islower() and not all(len(part) > 3 and known.is_word(part) for part in parts)


def _is_edge_of_address(joint: re.Match[str], known: KnownWords) -> bool:
    """Says whether an address only seems to go on over this mark, as in `here.https://` and `@example.com.Thanks`."""
    left, right = joint["left"], joint["right"]
    if right in ("http", "https"):
        return joint["after"] == ":"
    return left in _SUFFIXES and right.istitle() and joint["after"] not in (".", "/", "@") and known.is_word(right)


def _lacks_space(joint: re.Match[str], known: KnownWords) -> bool:
    left, right, after = joint["left"], joint["right"], joint["after"]
    if right in "-–—":  # it opens a line of dialogue
        return left.isalpha() and len(left) > 3
    if joint["marks"] != "." or joint["closing"] or joint["opening"]:
        return right[0].isupper()
    if after == "(" or not right.isalpha():  # as in program code
        return False
    if after in ("'", "’") or (right.istitle() and len(right) > 2):
        return True
    if left.isdecimal():
        return len(right) > 1 and right.istitle()
    if len(left) == 1 or (len(right) == 1 and (after == "." or (len(left) == 2 and left.istitle()))):  # U.S.A., Ph.D
        return len(right) > 1 and right.istitle() and known.is_word(right)
    if right[0].isupper() and left.islower():
        return right.istitle() or right.isupper() or known.is_word(right)
    words = known.is_word(left) + known.is_word(right)
    return words == 2 or (words == 1 and (right.istitle() or min(len(left), len(right)) > 3))

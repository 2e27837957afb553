"""Regular expressions must mean the same on every Python that lemmaflow supports."""

import re

from helpers import ROOT


def test_no_group_has_a_possessive_quantifier():
    """Before 3.11.5, as in Debian 12, `re` matches those wrongly. Write an atomic group, as in `(?>(?:ab)*)`."""
    possessive_group = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert possessive_group.search("(?:ab)*+")
    assert not [
        path.name for path in ROOT.glob("lemmaflow/**/*.py") if possessive_group.search(path.read_text("utf-8"))
    ]

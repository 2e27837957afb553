"""Keeping the cells of CSV and TSV tables from running as formulas: such a cell gets a `'` in front."""

import re

_FORMULA_START = re.compile(r"'*[\t\r]*[=+\-@]")
_NUMBER = r"[+-] ?[$€£]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:[eE][+-]?\d+)? ?[%$€£]?"
_PHONE_NUMBER = r"\+(?:[ ().\-/]{0,3}\d){7,15}"
_HARMLESS = re.compile(rf"'*(?:{_NUMBER}|{_PHONE_NUMBER}|-+ *)")
_FUNCTION = r".*(?:[^\W\d]\d{0,4}|[A-Z]{2} {1,9})\("  # as in @SUM(A1)
_PROGRAM = r"[^|]*+\|.*!"  # as in -cmd|'/c calc'!A0
_REFERENCES = r"(?<!@)(?=.*[A-Za-z])(?>(?:[\d\s.,:()+\-*/^&%]|(?:\w{1,31}!)?\$?[A-Za-z]{1,3}\$?\d)+)$"  # +A1+B1
_RUNS_CODE = re.compile(rf"[\t\r]*(?:=(?=.*\w)|[+\-@](?:{_FUNCTION}|{_PROGRAM}|{_REFERENCES}))", re.DOTALL)


def guarded(text: str) -> str:
    """Guards a cell that we make if it starts as a formula may, unless it is a number or the like."""
    return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and guarded(text) != text else text


def runs_code(text: str) -> bool:
    """Says whether a spreadsheet would run the cell as code. A cell that we only pass on is guarded only then."""
    return bool(_RUNS_CODE.match(text))


def guarded_word(text: str) -> str:
    """Guards a cell of a word list, which programs read too. So `-ment` and `@name` stay as they are."""
    return f"'{text}" if runs_code(text) else text

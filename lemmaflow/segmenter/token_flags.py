"""A byte of flags for each token. The few tokens that need a closer look are found without a Python call for each."""

import functools
import re

STARTS_SMALL = 1
STARTS_OTHERWISE = 2
ENDS_IN_MARK = 4
IS_FINAL_OR_CLOSING = 8
IS_MOSTLY_INSIDE = 16  # it mostly stands inside a sentence, as a comma does
MAY_EXPAND = 32  # into several words
MAY_BE_JOINED = 64  # to the next token, as in 1 000
MUST_BE_CUT = 128  # it is a run that is not simply one token


def indexes_with(flags: bytes | bytearray, flag: int) -> list[int]:
    """Gives the indexes of the tokens that have that flag."""
    return [found.start() for found in _any_byte_with(flag).finditer(flags)]


@functools.cache
def _any_byte_with(flag: int) -> re.Pattern[bytes]:
    return re.compile(b"[" + re.escape(bytes(flags for flags in range(256) if flags & flag)) + b"]")

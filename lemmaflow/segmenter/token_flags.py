"""A byte of flags for each token. The few tokens that need a closer look are found without a Python call for each."""

import functools
import itertools

STARTS_SMALL = 1
STARTS_OTHERWISE = 2
ENDS_IN_MARK = 4
IS_FINAL_OR_CLOSING = 8
IS_MOSTLY_INSIDE = 16  # of a sentence, as a comma is
MAY_EXPAND = 32  # into several words
MAY_BE_JOINED = 64  # to the next token, as in 1 000
MUST_BE_CUT = 128  # it is a run that is not simply one token


def places_with(flags: bytes | bytearray, flag: int) -> list[int]:
    """Gives the places of the tokens that have that flag."""
    has_flag = flags.translate(_masked(flag))
    return list(itertools.compress(itertools.count(), has_flag)) if 1 in has_flag else []


@functools.cache
def _masked(flag: int) -> bytes:
    return bytes(bool(flags & flag) for flags in range(256))

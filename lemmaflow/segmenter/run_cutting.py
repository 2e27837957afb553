"""Cutting one run as it was typed: it is cleaned, and its handles and smileys are kept from the tokenizer."""

import itertools
from collections.abc import Iterator

from lemmaflow.segmenter import runs, unicode_rules
from lemmaflow.segmenter.tokens import Tokenizer
from lemmaflow.segmenter.vocabulary import Vocabulary, plain

LONGEST_RUN = 2000  # a longer one is cut in stretches, which keeps the time linear


def cut_run(
    run: str, following: str, tokenizer: Tokenizer, vocabulary: Vocabulary
) -> Iterator[tuple[str, str, int, int]]:
    """Gives each token's form, clean form, start and end. `following` is the kind of the next run's first character."""
    text, typed_offsets = runs.clean(run, vocabulary)
    cuts = [0]
    for start in range(0, len(text), LONGEST_RUN):
        stretch = text[start : start + LONGEST_RUN]
        cuts += [start + cut for cut in _token_ends(stretch, following, tokenizer, vocabulary)]
    for start, end in itertools.pairwise(cuts):
        first, last, clean = typed_offsets[start], typed_offsets[end], text[start:end]
        form = run[first:last]
        if len(form.split()) != 1 or form[-1:].isspace():  # it is broken over two lines
            form, last = clean, first + len(form.rstrip())
        yield form, clean, first, last


def _token_ends(run: str, following: str, tokenizer: Tokenizer, vocabulary: Vocabulary) -> list[int]:
    """Handles and smileys are tokens in every language. The tokenizer cuts what stands around them."""
    if not (spans := unicode_rules.handles_and_smileys(run)):
        return tokenizer.cuts(run, following)
    ends, done = [], 0
    for start, end in [*spans, (len(run), len(run))]:
        if start > done > 0 and plain(run[done:start]) in vocabulary:  # as in @anna's
            ends.append(start)
        elif start > done:
            ends += [done + cut for cut in tokenizer.cuts(run[done:start], following)]
        if end > start:
            ends.append(done := end)
    return ends

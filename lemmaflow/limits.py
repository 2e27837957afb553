"""Limits on input, all set above what real files hold. docs/formats.md explains them."""

MAX_LINE_CHARS = 16_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
# A longer token is its own lemma, and a longer pair is context only.
MAX_WORD_CHARS = 256
# A file without blank lines is cut into sentences of this many lines.
MAX_SENTENCE_LINES = 10_000
# The network reads a longer sentence in windows.
WINDOW_WORDS = 200

"""Limits on input, all set above what real files hold. docs/formats.md explains them."""

MAX_LINE_CHARS = 16_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
# XML is held whole, as a tree of several times its size.
MAX_UNPACKED_XML_BYTES = 250_000_000
# Documents are held whole too: HTML, Markdown or subtitles; a Word file's XML; a PDF's streams, without its pictures.
MAX_DOCUMENT_CHARS = 50_000_000
MAX_DOCUMENT_XML_BYTES = 100_000_000
MAX_UNPACKED_PDF_BYTES = 500_000_000
MAX_PDF_STREAM_BYTES = 75_000_000  # this is pypdf's own limit
# A longer token is its own lemma, and a longer pair is context only.
MAX_WORD_CHARS = 256
# A chunk that has not met a sentence's end takes at most this many more lines.
MAX_SENTENCE_LINES = 10_000
# The network reads a longer sentence in windows.
WINDOW_WORDS = 200
# What an XLSX sheet holds.
MAX_CELL_CHARS = 32_767
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
# Every cell up to a sheet's last row and column costs time, also an empty one.
MAX_EMPTY_CELLS, MAX_CELLS_FOR_EACH_VALUE = 200_000, 100
# Elements within elements. This is libxml2's own limit.
MAX_XML_DEPTH = 256

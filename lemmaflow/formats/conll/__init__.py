"""CoNLL-U and the formats that extend it."""

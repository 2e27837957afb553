"""String algorithms: edit trees, casing, the lexicon and its candidates. Nothing here imports torch."""

"""Scores and reports, on lemma strings. Nothing here imports torch."""

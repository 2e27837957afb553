"""Joining the lemmas of an expression's words into its lemma."""

"""The ranker: it lists candidate lemmas for a form, and learns to choose among them."""

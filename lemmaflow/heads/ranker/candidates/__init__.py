"""Proposing a form's candidate lemmas, and describing each for the network."""

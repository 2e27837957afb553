"""Hydra's configs: their schema, their composition, and what makes two runs the same."""

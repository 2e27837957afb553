"""Pairs of expressions and their lemmas, made from a treebank's dependencies and features."""

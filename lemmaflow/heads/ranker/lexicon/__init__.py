"""The ranker's tables: what training and outside sources say about words."""

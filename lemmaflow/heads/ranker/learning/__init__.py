"""The ranker's training examples. Running a model needs nothing from here."""

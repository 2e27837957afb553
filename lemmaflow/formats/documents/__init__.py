"""Documents that are read as raw text, and whose lemmas go into a file of another format."""

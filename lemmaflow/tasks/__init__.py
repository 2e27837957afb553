"""Each command's work on files."""

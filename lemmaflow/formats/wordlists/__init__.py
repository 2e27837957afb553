"""Files with a word or an entry on each line, and no header."""

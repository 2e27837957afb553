"""Raw text into sentences, tokens and words."""

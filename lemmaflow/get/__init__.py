"""From a language's name to a stored model."""

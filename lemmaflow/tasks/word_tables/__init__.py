"""Tables of a whole corpus's words: vocabulary lists, and dictionaries for search engines."""

"""Records and words; Unicode, casing, spelling and literals."""

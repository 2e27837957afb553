"""Before text is cut, it is tidied into what its reader would see: without markup, and with missing spaces put in."""

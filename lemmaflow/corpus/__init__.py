"""Records, and the files that they come from. Nothing here imports torch."""

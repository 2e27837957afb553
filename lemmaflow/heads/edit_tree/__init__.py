"""The edit-tree classifier of Chakrabarty, Pandit & Garain (2017)."""

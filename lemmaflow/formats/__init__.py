"""A module for each file format, with the same three jobs: recognise, read, write. See `base.Format`."""

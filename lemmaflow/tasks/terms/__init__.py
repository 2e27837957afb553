"""The work on files of `find` and `terms`."""

"""The commands' arguments, in a module for each family. These import nothing heavy."""

"""What a model knows of words, and the one protocol through which its tables answer."""

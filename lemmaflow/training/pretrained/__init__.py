"""Other models that training draws on: transformers, word vectors, a teacher and UDPipe."""

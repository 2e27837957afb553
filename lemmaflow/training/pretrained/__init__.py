"""Other models that training draws on: transformers, word vectors and UDPipe."""

"""What is stored of a model, and under which names."""

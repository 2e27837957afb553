"""Training and evaluation jobs, and what they leave in their folders."""

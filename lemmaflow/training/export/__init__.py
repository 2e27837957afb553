"""From a trained network to what a model file holds."""

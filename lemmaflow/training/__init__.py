"""Training, scoring and export, with Lightning."""

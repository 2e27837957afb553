"""Named data, splits, mixing and checks."""

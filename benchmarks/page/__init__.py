"""What docs/results.md measures, and how its tables are written."""

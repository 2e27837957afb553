"""What only stored rankers need. They must answer as they did when they were made, so nothing here may change."""

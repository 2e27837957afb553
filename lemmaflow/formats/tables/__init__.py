"""What the formats that are tables have in common."""

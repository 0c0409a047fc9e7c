"""Turns whatever the user has into named numeric columns. Knows nothing of statistics."""

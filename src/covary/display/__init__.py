"""Draws a neutral document in a terminal, on a page or as a figure. Knows no statistics."""

"""Read a scatter plot as a statistician would, and say what matters."""

from covary.stats.verdict.finding import Finding

__all__ = ["Finding"]

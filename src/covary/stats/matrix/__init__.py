"""The correlations of many columns: every pair, or each against a target."""

from covary.stats.matrix.api import matrix
from covary.stats.matrix.result import Matrix

__all__ = ["Matrix", "matrix"]

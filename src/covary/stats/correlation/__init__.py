"""Correlation coefficients, with their tests and intervals."""

from covary.stats.correlation.api import correlate, correlation_of
from covary.stats.correlation.critical import StatedR, critical_r
from covary.stats.correlation.pearson import Correlation

__all__ = ["Correlation", "StatedR", "correlate", "correlation_of", "critical_r"]

"""Lines and curves, all solved from the same power sums."""

from covary.stats.fitting.api import fit, fit_of
from covary.stats.fitting.comparison import Comparison, compare, comparison_of
from covary.stats.fitting.fitted import Fit
from covary.stats.fitting.models import Model, model_named
from covary.stats.fitting.prediction import Inverse, Prediction

__all__ = [
    "Comparison",
    "Fit",
    "Inverse",
    "Model",
    "Prediction",
    "compare",
    "comparison_of",
    "fit",
    "fit_of",
    "model_named",
]

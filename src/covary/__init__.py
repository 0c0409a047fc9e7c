"""How are these two columns related, and can I trust the number?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from covary.errors import DataError, OptionError
from covary.inputs import forks as _forks  # noqa: F401 - It must be there before any fork.

if TYPE_CHECKING:
    from covary.inputs.files import read
    from covary.stats.analysis import Analysis, analyze
    from covary.stats.correlation import Correlation, correlate, critical_r
    from covary.stats.fitting import Comparison, Fit, Inverse, Prediction, compare, fit
    from covary.stats.groups import Groups, groups
    from covary.stats.matrix import Matrix, matrix
    from covary.stats.steps import Exercise, Steps, exercise, steps
    from covary.stats.verdict import Finding

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "Comparison",
    "Correlation",
    "DataError",
    "Exercise",
    "Finding",
    "Fit",
    "Groups",
    "Inverse",
    "Matrix",
    "OptionError",
    "Prediction",
    "Steps",
    "analyze",
    "compare",
    "correlate",
    "critical_r",
    "exercise",
    "fit",
    "groups",
    "matrix",
    "read",
    "steps",
]

# Each name is imported on first use, so a call pays only for the libraries that it needs.
_HOMES = {
    "inputs.files": ("read",),
    "stats.analysis": ("Analysis", "analyze"),
    "stats.verdict": ("Finding",),
    "stats.groups": ("Groups", "groups"),
    "stats.matrix": ("Matrix", "matrix"),
    "stats.steps": ("Exercise", "Steps", "exercise", "steps"),
    "stats.correlation": ("Correlation", "correlate", "critical_r"),
    "stats.fitting": ("Comparison", "Fit", "Inverse", "Prediction", "compare", "fit"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"covary.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'covary' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

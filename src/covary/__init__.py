"""How are these two columns related, and can I trust the number?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from covary.errors import DataError, OptionError

if TYPE_CHECKING:
    from covary.stats.analysis import Analysis, analyze
    from covary.stats.correlation import Correlation, correlate, critical_r
    from covary.stats.fitting import Comparison, Fit, Inverse, Prediction, compare, fit

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "Comparison",
    "Correlation",
    "DataError",
    "Fit",
    "Inverse",
    "OptionError",
    "Prediction",
    "analyze",
    "compare",
    "correlate",
    "critical_r",
    "fit",
]

# Each name is imported on first use, so a call pays only for the libraries that it needs.
_HOMES = {
    "stats.analysis": ("Analysis", "analyze"),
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

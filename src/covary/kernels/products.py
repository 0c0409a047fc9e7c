"""Sums of products that, unlike those of BLAS, have the same bits on any number of threads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def inner(a: NDArray[Any], b: NDArray[Any]) -> float:
    """Return Σ a·b."""
    return float(np.einsum("i,i", a, b))

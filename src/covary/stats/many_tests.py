"""The two-sided tests of many coefficients at once. NaN marks a test that cannot be made."""

from typing import Any

import numpy as np
from scipy import special

from covary.inputs.column import Floats


@np.errstate(all="ignore")
def r_pvalues(r: Floats, unexplained: Floats, n: Any) -> Floats:
    """Test each r by t = r·√(df/(1 - r²)) on df = n - 2. `unexplained` is 1 - r²."""
    df = np.where(n > 2, n - 2.0, np.nan)
    return np.asarray(2 * special.stdtr(df, -np.abs(r) * np.sqrt(df / unexplained)))


def z_pvalues(z: Floats) -> Floats:
    """Test each z against the normal curve."""
    return np.asarray(2 * special.ndtr(-np.abs(z)))

import numpy as np
import pytest
from pytest import approx

import covary


@pytest.mark.parametrize(("n", "share"), [(20, 0.3), (200, 0.4), (30_000, 0.3)])
@pytest.mark.parametrize("far", [20, 1e9])
def test_leverage_points_cannot_capture_the_line(n, share, far):
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 10, n)
    y = 1 + 2 * x + rng.normal(0, 0.3, n)
    bad = int(share * n)
    x[:bad], y[:bad] = far + rng.normal(size=bad), rng.normal(size=bad)
    line = covary.fit(x, y, model="robust")
    assert line.slope == approx(2, abs=0.1)
    assert covary.fit(x[::-1], y[::-1], model="robust").slope == approx(line.slope, rel=1e-3)


def test_most_points_exactly_on_a_line():
    line = covary.fit(range(9), [1, 3, 5, 7, 9, 40, 13, 15, -8], model="robust")
    assert line.coefficients == approx((1, 2))


def test_intervals_hold_on_clean_data():
    rng = np.random.default_rng(0)
    ends = []
    for _ in range(150):
        x = rng.normal(size=50)
        ends.append(covary.fit(x, x + rng.normal(size=50), model="robust").intervals[1])
    assert 0.89 <= np.mean([low < 1 < high for low, high in ends]) < 1


@pytest.mark.parametrize("offset", [0, 1000.1])
def test_a_majority_exactly_on_the_line_claims_no_certainty(offset):
    y = [offset + 0.1 * v for v in (1, 2, 3, 4, 5, 1, 2, 4, 3, 2)]
    line = covary.fit([1, 2, 3, 4, 5] * 2, y, model="robust")
    assert line.slope == approx(0.1)
    assert (line.pvalues, line.r_squared, line.predict(3).prediction) == ((None, None), None, None)
    assert "7 of the 10 rows lie exactly on this line" in str(line)
    assert line.inverse(offset + 0.3).interval is None
    assert "exactly on this line" in line.to_html()

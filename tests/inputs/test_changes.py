import math
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import covary

TENTHS = [1, 2, 3, 5, 7, 8, 10]
Y = [1, 3, 2, 7, 4, 9, 3]


@pytest.mark.parametrize(
    "x",
    [
        [t / 10 for t in TENTHS],
        [(123_450 + t) / 100 for t in TENTHS],
        np.array(TENTHS, np.float32) / np.float32(10),
        [Decimal(t) / 10 for t in TENTHS],
    ],
)
def test_equal_decimal_steps_tie(x):
    expected = stats.spearmanr(np.diff(TENTHS), np.diff(Y)).statistic
    assert covary.correlate(x, Y, changes=True, method="spearman").estimate == approx(expected)


def test_equal_ratios_tie():
    x, ratios = [0.1, 0.3, 0.9, 1.8, 3.6, 10.8, 5.4], [3, 3, 2, 2, 3, 0.5]
    for method, peer in (("spearman", stats.spearmanr), ("pearson", stats.pearsonr)):
        result = covary.correlate(x, Y, changes=True, log="x", method=method)
        assert result.estimate == approx(peer(np.log(ratios), np.diff(Y)).statistic, rel=1e-14)


@pytest.mark.parametrize(
    ("x", "log"),
    [
        ([k / 10 for k in range(7)], None),
        (np.linspace(0, math.pi, 7), None),
        ([2**k for k in range(7)], "x"),
        (np.geomspace(1, math.pi, 7), "x"),
    ],
)
def test_even_steps_are_constant(x, log):
    with pytest.raises(covary.DataError, match="is constant"):
        covary.fit(x, Y, changes=True, log=log)


def test_steps_as_small_as_a_float_can_hold_are_kept():
    x = [2.0**52 + t for t in TENTHS]
    expected = stats.pearsonr(np.diff(TENTHS), np.diff(Y)).statistic
    assert covary.correlate(x, Y, changes=True).estimate == approx(expected)


def test_repeats_that_differ_only_by_rounding_get_no_lack_of_fit_test():
    line = covary.fit([1, 3, 8, 12, 20, 25], [2.1, 3.9, 6.2, 7.8, 10.1, 12.4], changes=True)
    assert line.lack_of_fit is None

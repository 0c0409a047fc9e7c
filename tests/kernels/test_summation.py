from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from covary.kernels import compiler
from covary.kernels.summation import InfiniteValueError, power_sums


def everything(sums):
    return sums.n, sums.powers, sums.cross, sums.squares, sums.x.low, sums.x.high, sums.y.width


@pytest.mark.parametrize("n", [1025, 65_537, 1_200_011])
@pytest.mark.parametrize("options", [{}, {"wide": True}, {"degree": 3, "weights": True}])
def test_same_bits_from_both_drivers_on_any_number_of_threads(monkeypatch, n, options):
    rng = np.random.default_rng(n)
    x, y, w = rng.normal(5, 2, n), rng.lognormal(size=n), rng.integers(0, 5, n) / 3
    x[rng.random(n) < 0.01] = y[rng.random(n) < 0.01] = np.nan
    options = options | {"weights": w if "weights" in options else None}
    answers = []
    for patience, threads in ((float("inf"), 2), (0, 1), (0, 5)):
        monkeypatch.setattr(compiler, "PATIENCE", patience)
        monkeypatch.setenv("COVARY_THREADS", str(threads))
        answers.append(everything(power_sums(x, y, **options)))
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize(("wide", "tolerance"), [(False, 1e-14), (True, 1e-29)])
def test_sums_match_exact_arithmetic(wide, tolerance):
    rng = np.random.default_rng(1)
    x = 1e9 + rng.normal(size=3000)
    y = (x - 1e9) * 1e-170 + rng.normal(size=3000) * 1e-170
    xs, ys = list(map(Fraction, x)), list(map(Fraction, y))
    sxy = sum(a * b for a, b in zip(xs, ys, strict=True)) - sum(xs) * sum(ys) / 3000
    assert abs(power_sums(x, y, wide=wide).sxy / sxy - 1) < tolerance


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=2), st.data())
def test_merged_halves_equal_the_whole(rows, data):
    x, y = np.array(rows, dtype=float).T
    cut = data.draw(st.integers(0, len(rows)))
    whole = power_sums(x, y, degree=2)
    merged = power_sums(x[:cut], y[:cut], degree=2) + power_sums(x[cut:], y[cut:], degree=2)
    assert everything(merged.about(whole.x.centre, whole.y.centre)) == everything(whole)


@pytest.mark.usefixtures("driver")
def test_a_value_that_the_sample_misses_sets_the_scale():
    x = np.zeros(5000)
    x[1234] = 2.0**600
    assert power_sums(x, x).sxx == Fraction(2**1200 * 4999, 5000)


@pytest.mark.usefixtures("driver")
def test_infinity_is_found_anywhere():
    y = np.arange(5000.0)
    y[4321] = -np.inf
    with pytest.raises(InfiniteValueError):
        power_sums(np.arange(5000.0), y)


def test_the_only_complete_rows_may_lie_between_the_sampled_ones():
    x = np.full(1000, np.nan)
    x[[1, 2]] = 3, 5
    assert power_sums(x, x).sxx == 2

import pickle

import numpy as np
import pytest

import covary


def columns(n):
    x, noise = np.random.default_rng(0).normal(size=(2, n))
    return x, x + noise


@pytest.mark.parametrize("call", [covary.correlate, covary.fit, covary.compare, covary.analyze])
@pytest.mark.parametrize("n", [12, 120_000])
def test_results_pickle_without_large_arrays(call, n):
    result = call(*columns(n))
    stored = pickle.dumps(result)
    copy = pickle.loads(stored)
    assert len(stored) < 200_000
    assert copy.to_dict() == result.to_dict()
    assert f"{n:,} pairs" in str(copy)


def test_small_data_is_copied():
    x, y = columns(50)
    line = covary.fit(x, y)
    before = line.residuals
    y[:] = 0
    np.testing.assert_array_equal(line.residuals, before)


def test_large_data_is_not_copied_and_a_change_is_noticed():
    x, y = columns(500_000)
    line = covary.fit(x, y)
    assert len(line.residuals) == 500_000
    y[7] += 0.01
    with pytest.raises(covary.DataError, match="has changed"):
        line.residuals  # noqa: B018


def test_the_callers_data_is_never_modified():
    x, y = columns(3000)
    x[5] = np.nan
    x.flags.writeable = y.flags.writeable = False
    assert covary.analyze(x, y).dropped == covary.correlate(x, y, method="kendall").dropped == 1


def test_a_misspelt_option_is_a_type_error():
    with pytest.raises(TypeError, match="'metod'"):
        covary.correlate([1, 2], [1, 2], metod="spearman")

import datetime

import numpy as np
import pytest
import statsmodels.api as sm

import covary


def test_the_table_agrees_with_statsmodels():
    x, y = np.random.default_rng(5).standard_t(2, size=(2, 300))
    table = covary.fit(x, y).to_frame()

    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    leverage = theirs.get_influence().hat_matrix_diag
    assert table.columns == ["x", "y", "fitted", "residual", "leverage", "flags"]
    expected = np.column_stack([x, y, theirs.fittedvalues, theirs.resid, leverage])
    assert table.drop("flags").to_numpy() == pytest.approx(expected)
    flags = table["flags"].fill_null("").str
    large = theirs.outlier_test()[:, 1] < 0.001
    assert large.any()
    assert flags.contains("large residual").to_list() == large.tolist()
    assert flags.contains("high leverage").to_list() == (leverage > 6 / 300).tolist()


def test_flags_go_by_position_in_the_input():
    fit = covary.fit([1, None, 3, 4, 5], [2, 9, 5, 4, 8])
    assert fit.to_frame({3: "odd", 1: "dropped"})["flags"].to_list() == [None, None, "odd", None]
    assert fit.to_frame({})["flags"].to_list() == [None] * 4


@pytest.mark.parametrize(
    "x",
    [
        [datetime.date(2024, 2, day) for day in (1, 5, 29)],
        [datetime.datetime(2024, 2, 1, 10, 0, 0, tick) for tick in (1, 5, 999_999)],
        [2**60 + step for step in (1, 2, 7)],
    ],
)
def test_x_comes_back_as_it_was_given(x):
    assert covary.fit(x, [1, 3, 2]).to_frame()["x"].to_list() == x


def test_a_column_named_like_an_added_one_is_kept():
    table = covary.fit(data={"fitted": [1, 2, 4], "residual": [1, 3, 2]}).to_frame()
    assert table.columns[:4] == ["fitted (2)", "residual (2)", "fitted", "residual"]
    assert table["residual (2)"].to_list() == [1, 3, 2]

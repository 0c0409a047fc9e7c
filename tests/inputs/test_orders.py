"""The orders that a user states for columns of words."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import covary

LEVELS = ["low", "mid", "high"]
X = ["low", "high", "mid", "low", "high"]
Y = ["no", "yes", "yes", "no", "no"]
RHO = spearmanr([1, 3, 2, 1, 3], [1, 2, 2, 1, 1]).statistic  # With no below yes.


def rho(y, order):
    return covary.correlate(X, y, method="spearman", order=order).estimate


def test_an_ordered_column_keeps_its_order_unless_it_is_given_one():
    y = pd.Categorical(Y, ["no", "yes"], ordered=True)

    assert rho(y, LEVELS) == pytest.approx(RHO)
    assert rho(y, [LEVELS, ["yes", "no"]]) == pytest.approx(-RHO)


def test_each_order_may_be_an_array():
    assert rho(Y, [np.array(LEVELS), pd.Index(["no", "yes"])]) == pytest.approx(RHO)


@pytest.mark.parametrize("order", [set(LEVELS), [LEVELS, {"no", "yes"}]])
def test_a_set_is_refused_since_its_order_changes_from_run_to_run(order):
    with pytest.raises(covary.OptionError, match="A set has no order"):
        rho(Y, order)

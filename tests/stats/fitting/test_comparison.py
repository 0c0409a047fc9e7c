import numpy as np
import pytest

import covary
from benchmarks.calibration import FAMILIES, share_chosen


@pytest.mark.parametrize("family", FAMILIES)
def test_the_generating_family_comes_first(family):
    assert share_chosen(family, replicates=20) >= 0.85


def test_ranking_does_not_depend_on_the_units_of_y():
    x, y = FAMILIES["exponential"](np.random.default_rng(0), 40)
    orders = [[fit.model for fit in covary.compare(x, y * size)] for size in (1e-6, 1, 1e6)]
    assert orders[0] == orders[1] == orders[2]


def test_an_exact_line_beats_the_curves_that_contain_it():
    x = np.arange(1, 13) / 10
    assert covary.compare(x, 0.3 * x + 0.7).best == "line"


def test_says_why_a_family_was_left_out():
    result = covary.compare([0, 1, 2, 3, 4], [-1, 2, 3, 7, 8])
    assert {fit.model for fit in result} == {"line", "quadratic"}
    assert "logarithm" in result.left_out["exponential"]
    assert "6 pairs" in result.left_out["cubic"]


def test_says_when_the_leaders_cannot_be_told_apart(run):
    x, y = "100 101 102 103 104 105", "50 52 51 54 53 56"
    assert "cannot tell it from" in " ".join(run("compare", "--x", x, "--y", y).out.split())
    assert (
        len(run("compare", "--x", x, "--y", y, "--models", "line,power", "--json").json["fits"])
        == 2
    )

from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import covary

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "x": RNG.lognormal(size=30),
        "y": RNG.lognormal(size=30),
        "the kind": RNG.choice(["a", "b", None], 30),
        "day": [date(2024, 1, day) for day in range(1, 31)],
        "id": 2**60 + np.arange(30),
    }
)
XY = TABLE[["x", "y"]]


@pytest.mark.parametrize(
    ("options", "rows", "stated"),
    [
        (
            {"where": "\"the kind\" = 'a' AND x > 0.5"},
            XY[(TABLE["the kind"] == "a") & (XY.x > 0.5)],
            "where",
        ),
        ({"where": "day >= '2024-01-11'"}, XY[10:], "where"),
        ({"where": f"ID < {2**60 + 7}"}, XY[:7], "where"),
        ({"exclude": [0, 29]}, XY[1:29], "rows 0 and 29"),
        ({"exclude": np.arange(20, 30)}, XY[:20], "5 more"),
        ({"log": "both"}, np.log(XY), "ln(y)"),
        ({"changes": True}, XY.diff()[1:], "change in x"),
        (
            {"changes": True, "log": "y", "exclude": 3},
            XY.assign(y=np.log(XY.y)).drop(3).diff()[1:],
            "row 3",
        ),
    ],
)
def test_rows_are_chosen_and_the_result_says_so(options, rows, stated):
    result = covary.correlate("x", "y", data=TABLE, **options)
    assert result.estimate == approx(rows.x.corr(rows.y), rel=1e-12)
    assert (result.n, result.dropped) == (len(rows), 0)
    assert stated in " ".join(str(result).split())
    assert options.keys() <= result.to_dict().keys()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "x >"}, "cannot be applied"),
        ({"where": "x + 1"}, "true or false"),
        ({"where": "z > 1"}, "no column 'z'"),
        ({"where": "x < 0"}, "30 left out"),
        ({"exclude": [30]}, "past the end"),
        ({"exclude": [-1]}, "whole numbers"),
        ({"order": "a,b"}, "neither column holds text"),
    ],
)
def test_a_bad_selection_names_the_cause(options, cause):
    with pytest.raises(covary.DataError, match=cause):
        covary.correlate("x", "y", data=TABLE, **options)


def test_logs_of_close_values_keep_their_digits():
    steps = np.array([0, 1, 3, 7, 8])
    assert covary.fit(10**15 + steps, steps, log="x").slope == approx(1e15, rel=1e-13)


def test_a_row_that_is_dropped_anyway_needs_no_logarithm():
    assert covary.correlate([1, 2, 0, 4], [1, 3, None, 2], log="x").n == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "1 = 1"}, "names no column"),
        ({"where": np.array([True, False, True])}, "as SQL text"),
        ({"exclude": [True, False]}, "as positions"),
    ],
)
def test_a_choice_of_rows_in_another_form_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        covary.fit([1, 2, 4], [1, 3, 2], **options)

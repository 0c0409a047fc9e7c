import numpy as np
import pytest

import covary
from covary.display.spelling import spell
from covary.inputs.examples import EXAMPLES
from covary.stats.groups import third_variable
from covary.stats.pair import open_pair


def search(data, by=None, **options):
    return third_variable(open_pair("x", "y", data, options), by)


def confounded(slope, n=240, seed=4):
    rng = np.random.default_rng(seed)
    g = np.arange(n) * 3 // n
    x = rng.normal(size=n)
    y = 3 * g + slope * x + rng.normal(size=n)
    return {"x": x + 3 * g, "y": y, "noise": rng.integers(4, size=n), "g": g}


def test_penguins_point_at_species():
    pair = open_pair("bill_length_mm", "bill_depth_mm", EXAMPLES["penguins"].path, {})
    found = third_variable(pair)
    assert found.groups.by == "species"
    assert spell(found.call, "shell").endswith("--by species")


@pytest.mark.parametrize(("slope", "words"), [(-0.6, "reverses"), (0, "vanishes")])
@pytest.mark.parametrize("n", [240, 6000], ids=["short", "only one group in the first rows"])
def test_a_confounder_is_named(slope, words, n):
    data = confounded(slope, n)
    found = search(data, where="noise > 0")
    assert words in found.text
    assert eval(spell(found.call), {"covary": covary, "data": data}).n == found.groups.n


def test_a_relation_that_holds_within_groups_is_left_alone():
    assert search(confounded(0.8)) == (None, None, None)
    asked = search(confounded(0.8), "g")
    assert (asked.groups.by, asked.text, asked.call) == ("g", None, None)


def test_opposite_slopes_do_not_count_as_no_relation():
    data = confounded(0)
    data["y"] += (data["g"] - 1) * (data["x"] - 3 * data["g"])
    assert search(data).text is None


def test_groups_given_as_values_make_a_call_that_runs():
    x, y, _, by = confounded(-0.6).values()
    call = third_variable(open_pair(x, y, None, {}), by).call
    assert eval(spell(call), {"covary": covary, "x": x, "y": y, "by": by}).reversed


def test_bands_of_x_or_y_are_not_a_third_variable():
    rng = np.random.default_rng(0)
    x = rng.integers(20, 80, size=400)
    y = np.tanh((x - 50) / 4) + rng.normal(0, 0.5, size=400)
    data = {"x": x, "y": y, "decade": x // 10, "older": x > 50, "band": np.round(3 * y), "copy": x}
    assert search(data).text is None


def test_many_idle_columns_raise_no_alarms():
    rng = np.random.default_rng(5)
    alarms = 0
    for _ in range(150):
        x = rng.normal(size=30)
        data = {f"g{k}": rng.integers(2 + k % 5, size=30) for k in range(12)}
        alarms += search({"x": x, "y": 0.3 * x + rng.normal(size=30), **data}).text is not None
    assert alarms <= 2


def test_trouble_in_other_columns_stops_nothing():
    odd = {"short": [1, 2], "objects": [{}] * 240, "none": [None] * 240, "scalar": 3}
    assert search(odd | {"infinite": [np.inf, 1] * 120} | confounded(-0.6)).groups.by == "g"


def test_a_total_of_x_and_y_is_not_a_third_variable():
    rng = np.random.default_rng(0)
    x, y = np.clip(rng.normal(size=(2, 400)) + rng.normal(3, 0.7, 400), 1, 5).round()
    grade = np.array(list("EDCBAA"))[((x + y) // 2).astype(int)]
    assert covary.groups(x, y, grade).reversed
    assert search({"x": x, "y": y, "total": x + y, "grade": grade}).text is None


def test_textbook_parallel_lines_are_a_reversal():
    x = np.array([1, 2, 3, 4, 8, 9, 10, 11])
    g = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    assert "reverses" in search({"x": x, "y": 7 + 14 * g - x, "g": g}).text

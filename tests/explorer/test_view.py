import io
import subprocess
import sys
from unittest import mock

import numpy as np
import polars as pl
import pytest
from scipy import stats

from covary.explorer.questions import Fields
from covary.explorer.tables import Start, Tables
from covary.explorer.view import viewed
from covary.inputs.memory import Memory
from covary.kernels import permutations
from covary.stats.fitting.models import FAMILIES


def opened(client, text, **choice):
    table = client.post("api/upload", params={"name": "t.csv"}, content=text).json()
    return client.post("api/open", json=table | choice).json()


def test_a_large_table_is_sampled_but_its_numbers_come_from_all_rows(client):
    rng = np.random.default_rng(5)
    x = rng.normal(size=30_000)
    y = x + rng.normal(size=len(x))
    table = opened(client, pl.DataFrame({"x": x, "y": y}).write_csv())
    assert len(table["points"]["x"]) <= 2000
    assert max(table["points"]["y"]) == y.max()
    y[7] = 60
    question = {"choice": table["choice"], "placed": [{"row": 7, "x": x[7], "y": 60}]}
    view = client.post("api/view", json=question).json()
    assert view["n"] == 30_000
    assert view["r"]["value"] == pytest.approx(stats.pearsonr(x, y).statistic, rel=1e-12)


@pytest.mark.parametrize("model", sorted(FAMILIES.keys() - {"polynomial"}))
def test_every_curve_comes_with_residuals_that_end_on_it(client, model):
    choice = {"table": "anscombe-1", "x": "x", "y": "y"}
    view = client.post(
        "api/view", json={"choice": choice, "model": model, "residuals": True}
    ).json()
    ends = view["residuals"]
    on_curve = np.interp(ends["x"], view["curve"]["x"], view["curve"]["y"])
    assert ends["fitted"] == pytest.approx(on_curve, abs=0.01)


def test_a_curve_that_cannot_be_fitted_leaves_the_verdict(client):
    question = {"choice": {"table": "file", "x": "x", "y": "y"}, "model": "exponential"}
    view = client.post("api/view", json=question).json()
    assert "zero or negative" in view["message"]
    assert view["r"]["text"] == "-0.889"


def test_edited_dates_and_groups_are_downloaded_as_they_were_written(client):
    text = "day,y,kind\n2024-01-01,1,=a+1\n2024-01-02,,b\n2024-01-03,2.5,b\n2024-01-05,4,b\n"
    choice = opened(client, text, group="kind")["choice"]
    added = {"row": 4, "x": 19_732, "y": 7, "like": 0}
    question = {"choice": choice, "placed": [added], "deleted": [2], "leftOut": [3]}
    assert pl.read_csv(io.BytesIO(client.post("api/points", json=question).content)).rows() == [
        ("2024-01-01", 1.0, "'=a+1", False),
        ("2024-01-05", 4.0, "b", True),
        ("2024-01-10", 7.0, "'=a+1", False),
    ]


def test_an_edit_leaves_all_the_digits_of_the_other_rows(client):
    choice = opened(client, "x,y\n" + "".join(f"{2**60 + k},{k * k}\n" for k in range(4)))["choice"]
    question = {"choice": choice, "placed": [{"row": 4, "x": 2.0**60, "y": 1}]}
    lines = client.post("api/points", json=question).text.splitlines()[1:]
    assert [int(line.split(",")[0]) - 2**60 for line in lines] == [0, 1, 2, 3, 0]


def test_a_report_of_edited_points_says_so_and_counts_them(client):
    choice = {"table": "anscombe-3", "x": "x", "y": "y"}
    edits = {"deleted": [0], "leftOut": [2], "model": "quadratic"}
    page = client.post("api/report", json={"choice": choice} | edits).text
    assert "Edited in the explorer" in page
    assert "9 pairs. Excluded line 3." in page
    assert "Quadratic of y on x" in page


def test_the_ssres_of_a_guess_is_that_of_its_residuals(client):
    # y = x misses (3, 1), (5, 6) and (7, 8) by -2, 1 and 1. The least SSres is 3/2.
    guess = {"x": [3, 5, 7], "y": [1, 6, 8], "handles": [0, 0, 9, 9], "reveal": True}
    marks = client.post("api/line-guess", json=guess).json()
    assert marks["ssResidual"]["value"] == 6
    assert marks["best"]["score"] == 25
    assert "4 times" in marks["best"]["sentence"]


def test_the_exact_rank_test_waits_for_the_end_of_a_drag():
    y = [1, 5, 3, 3, 27, 2, 8, 3, 11, 9, 24, 9]  # So skewed that the verdict tests the ranks.
    tables = Tables(Start("t", lambda: Memory({"x": list(range(12)), "y": y})))
    question = {"choice": {"table": "file", "x": "x", "y": "y"}}
    slow = permutations.product_sum_distribution
    with mock.patch.object(permutations, "product_sum_distribution", wraps=slow) as exact_test:
        assert viewed(tables, Fields(question | {"dragging": True}))["n"] == 12
        assert not exact_test.called
        viewed(tables, Fields(question))
        assert exact_test.called


DRAG = """
import sys
import numpy as np
from covary.explorer.questions import Fields
from covary.explorer.tables import Start, Tables
from covary.explorer.view import viewed
from covary.inputs.memory import Memory
from covary.kernels import compiler

compiler.PATIENCE = 0
columns = dict(zip("xy", np.random.default_rng(0).normal(size=(2, 150_000))))
tables = Tables(Start("t", lambda: Memory(columns)))
view = viewed(tables, Fields({"choice": {"table": "file", "x": "x", "y": "y"}, "dragging": True}))
print(view["n"], "numba" in sys.modules)
"""


def test_a_drag_never_loads_the_compiler():
    done = subprocess.run([sys.executable, "-c", DRAG], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["150000", "False"]

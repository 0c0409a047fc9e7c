import numpy as np
import pytest

from covary.display.charts import Axis, Curve, Scatter
from covary.display.text_scatter import draw_scatter


def drawn(x, y, x_axis=None, **more):
    chart = Scatter(x_axis or Axis("x"), Axis("y"), np.array(x, float), np.array(y, float), **more)
    return [line.plain for line in draw_scatter(chart, 40, 5, ascii_only=True)]


def test_points_line_and_marked_points_differ_without_colour():
    line = Curve(np.array([0.0, 4]), np.array([2.0, 2]))
    lines = drawn([0, 2, 4], [0, 2, 4], curve=line, marked=[2])
    assert lines[1].endswith(" X")
    assert lines[3].endswith("." * 17 + "o" + "." * 17)
    assert lines[5] == "0 +o"


def test_dates_and_categories_label_their_axes():
    assert "2021" in drawn([18_262, 19_723], [0, 1], Axis("day", dates=True))[-1]
    assert drawn([1, 3], [0, 1], Axis("x", categories="abc"))[-1].split() == ["a", "b", "c"]


@pytest.mark.parametrize("ends", [(-1e308, 1e308), (1e-170, 2e-170), (1e15, 1e15 + 1), (5, 5)])
def test_any_range_fits_the_width(ends):
    lines = drawn(ends, ends)
    assert max(map(len, lines)) <= 40
    assert "".join(lines[1:6]).count("o") == len(set(ends))


def test_rows_that_pile_up_show_how_many_they_are():
    places = [0] + [2] * 5 + [4] * 9
    lines = drawn(places, places)
    assert [lines[k][-1] for k in (5, 3, 1)] == ["+", "o", "@"]
    assert lines[0].split() == ["y", "+", "few", "rows", "o", "some", "@", "many"]

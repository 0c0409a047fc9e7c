import numpy as np

from covary.display.charts import Heatmap
from covary.display.text_heatmap import draw_heatmap


def lines(chart, width=80):
    return [line.plain for line in draw_heatmap(chart, width, ascii_only=True)]


def test_a_small_map_shows_numbers():
    values = np.array([[1, -0.254, np.nan], [-0.254, 1, 0.7], [np.nan, 0.7, 1]])
    assert lines(Heatmap("r", ["a", "é", "c"], ["a", "é", "c"], values)) == [
        "        1     2     3",
        "1 a     . -0.25     ?",
        "2 e -0.25     .  0.70",
        "3 c     ?  0.70     .",
        "r; ?: none",
    ]


def test_a_wide_map_keeps_its_strongest_columns_and_says_so():
    names, values = [f"a rather long name, number {k}"[::-1] for k in range(300)], np.eye(300)
    values[111, 222] = values[222, 111] = -0.75
    shown = lines(Heatmap("r", names, names, values))

    assert max(map(len, shown)) <= 80
    assert [line.split()[1] for line in shown if " -7" in line] == ["111", "222"]
    assert "of 300 columns" in shown[-1]

import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure

import covary
from covary.display.charts import Axis, Groups, Heatmap, Scatter
from covary.display.figures import plot, write_figure

X, Y = [1, 3, 4, 5, 8], [4, 2, 1, 0, 0]


def new_axes(size=(6.4, 4.4)):
    figure = Figure(size, layout="constrained")
    FigureCanvasAgg(figure)
    return figure.subplots()


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def marks(ax):
    """Return the x, y and area of every mark."""
    found = [c for c in ax.collections if isinstance(c, PathCollection) and len(c.get_offsets())]
    sizes = [np.broadcast_to(c.get_sizes(), len(c.get_offsets())) for c in found]
    return np.column_stack([np.vstack([c.get_offsets() for c in found]), np.hstack(sizes)])


def svg_texts(chart):
    file = io.BytesIO()
    write_figure(chart, file, "svg", "python")
    return [node.text for node in ElementTree.fromstring(file.getvalue()).findall(".//{*}text")]


def key(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_fit_draws_its_points_line_and_bands_on_the_given_axes():
    ax, before = new_axes(), dict(mpl.rcParams)

    assert covary.fit(X, Y, confidence_level=0.9).plot(ax) is ax

    assert marks(ax)[:, :2].tolist() == [list(point) for point in zip(X, Y, strict=True)]
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx((511 - 77 * x) / 134)  # Worked by hand.
    assert ax.texts[0].get_text() == "y = −0.5746·x + 3.813\nR² = 0.790"
    assert key(ax) == ["90% confidence band", "90% prediction band"]
    assert dict(mpl.rcParams) == before


def test_saving_and_the_page_leave_matplotlib_as_it_was():
    with mpl.rc_context({"font.size": 17, "svg.fonttype": "path"}):
        before = dict(mpl.rcParams)
        covary.fit(X, Y).to_html()
        assert dict(mpl.rcParams) == before


def test_without_axes_a_plot_gets_a_new_pyplot_figure_and_is_not_shown():
    code = """
import matplotlib.pyplot as plt, covary
plt.show = lambda: print("shown")
ax = covary.compare(range(1, 9), [2, 4, 8, 17, 31, 65, 127, 255]).plot()
print(plt.get_fignums(), len(ax.figure.axes), ax.get_title("left"))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "[1] 3 1. Exponential (best)\n"


def test_on_one_axes_the_leading_curves_share_the_points():
    ax = covary.compare(range(1, 9), [2, 4, 8, 17, 31, 65, 127, 255]).plot(new_axes())
    assert len(ax.lines) == len(key(ax)) == 3
    assert len(marks(ax)) == 8


@pytest.mark.parametrize("size", [(6.4, 4.4), (3.6, 3.0)])
@pytest.mark.parametrize("shape", ["square", "rising", "falling", "cup", "ring"])
def test_words_are_clear_of_the_points_and_of_each_other(shape, size):
    x, noise = np.random.default_rng(3).uniform(-1, 1, (2, 300))
    ring = np.sign(noise) * np.sqrt(1 - x**2)
    y = {"square": noise, "rising": x, "falling": -x, "cup": x**2, "ring": ring}[shape] + noise / 9
    ax = drawn(covary.fit(x, y).plot(new_axes(size)))

    boxes = [ax.texts[0].get_window_extent(), ax.get_legend().get_window_extent()]
    for box in boxes:
        assert box.padded(2).count_contains(ax.transData.transform(np.column_stack([x, y]))) == 0
        assert ax.bbox.count_contains(box.corners()) == 4
    assert not boxes[0].overlaps(boxes[1])


@pytest.mark.parametrize("size", [(6.4, 4.4), (9, 2.5), (3, 8)])
def test_residual_squares_are_square_on_the_page_after_a_resize(size):
    ax = covary.fit(np.multiply(X, 1000), Y).plot(new_axes(), kind="squares")
    ax.figure.set_size_inches(size)

    (squares,) = (c for c in drawn(ax).collections if isinstance(c, PolyCollection))
    heights = []
    for path in squares.get_paths():
        width, height = np.ptp(ax.transData.transform(path.vertices), axis=0)
        assert width == pytest.approx(height, rel=1e-6)
        heights.append(np.ptp(path.vertices[:, 1]))
    assert np.square(heights).sum() == pytest.approx(315 / 134)  # SSres, by hand.


@pytest.mark.parametrize("copies", [1, 3_000])
def test_the_area_of_a_mark_counts_its_rows(copies):
    x, y = (np.repeat(v, [copies, 3 * copies, 6 * copies]) for v in ([1, 2, 3], [1, 3, 2]))
    ax = covary.fit(x, y).plot(new_axes())

    found = np.array(sorted(marks(ax).tolist()))
    assert found[:, :2].tolist() == [[1, 1], [2, 3], [3, 2]]
    assert found[:, 2] / found[0, 2] == pytest.approx([1, 3, 6])
    assert key(ax)[-1].endswith("rows at one point")


def test_a_crowd_is_a_density_that_keeps_its_strays():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[:503], y[:503] = [9, -8, 0.5, *[7] * 500], [9, 7, -11, *[-7] * 500]
    ax = covary.fit(x, y).plot(new_axes())

    strays = marks(ax)[:, :2].tolist()
    assert len(strays) < 1_000
    assert all(point in strays for point in ([9, 9], [-8, 7], [0.5, -11], [7, -7]))
    assert 199_000 < ax.images[0].get_array().sum() <= 200_000


def test_dates_are_ticked_as_dates():
    days = np.datetime64("2019-06-01") + 30 * np.arange(50)
    ax = drawn(covary.fit(days, np.arange(50) ** 1.1).plot(new_axes()))
    assert {"2020", "2021", "2022", "2023"} <= {text.get_text() for text in ax.get_xticklabels()}


def test_ordered_categories_are_ticked_in_their_order():
    order = ["low", "$mid$", "high"]
    result = covary.correlate(order[::-1] * 2, range(6), order=order, method="spearman")
    assert [text for text in svg_texts(result.chart()) if text in order] == order


@pytest.mark.parametrize(
    ("offset", "scale", "name"),
    [(1e15, 1, "x − 1e15"), (0, 1e-170, "x (×10⁻¹⁷⁰)"), (0, 2e297, "x (×10²⁹⁸)"), (2000, 1, "x")],
)
def test_values_of_any_size_spread_across_the_axes(offset, scale, name):
    ax = drawn(covary.fit(offset + np.multiply(X, float(scale)), Y).plot(new_axes()))
    assert ax.get_xlabel() == name
    assert np.ptp(ax.transData.transform(marks(ax)[:, :2])[:, 0]) > 0.8 * ax.bbox.width


def test_names_stay_text():
    names = ["_first", r"$\bad{$", "a\x00<b>"]
    x = np.arange(6.0)
    groups = Groups("$g$", names, np.arange(6) % 3)
    chart = Scatter(Axis("$x_1$"), Axis("温度 $^$"), x, x, groups=groups, caption=["$x_1$ = 2"])
    wanted = {"$x_1$", "温度 $^$", "$g$", "_first", r"$\bad{$", r"a\x00<b>", "$x_1$ = 2"}
    assert wanted <= set(svg_texts(chart))


def test_of_many_groups_the_largest_are_named():
    codes = np.concatenate([np.arange(500), np.repeat([7, 70, 170, 270, 470], 3)])
    x = np.arange(len(codes), dtype=float)
    groups = Groups("g", [f"g{code}" for code in range(500)], codes)
    ax = plot(Scatter(Axis("x"), Axis("y"), x, x, groups=groups), new_axes())
    assert key(ax) == ["g7", "g70", "g170", "g270", "g470", "495 others"]
    assert len(marks(ax)) == len(x)


def test_an_outlier_is_named():
    y = [0, 1, 2, 3, 4, 5, 6, 7, 8, 30, 10, 11]
    table = {"who": list("abcdefghiJkl"), "x": range(12), "y": y}
    ax = covary.analyze("x", "y", data=table).plot(new_axes())
    assert (ax.texts[-1].get_text(), tuple(ax.texts[-1].xy)) == ("J", (9, 30))


def test_a_heat_map_shows_its_numbers_and_names():
    values = np.array([[1, -0.254, np.nan], [-0.254, 1, 0.7], [np.nan, 0.7, 1]])
    texts = svg_texts(Heatmap("r", ["a", "$b$", "c"], ["a", "$b$", "c"], values))
    assert [texts.count(text) for text in ("$b$", "−0.25", "0.70", "n/a")] == [2, 2, 2, 2]


@pytest.mark.parametrize("kind", [None, "residuals", "squares"])
@pytest.mark.parametrize(("x", "y"), [([1, 2], [3, 5]), ([1, 2, 3], [4, 4, 4]), (X, X)])
def test_exact_fits_can_be_drawn(x, y, kind):
    ax = drawn(covary.fit(x, y).plot(new_axes(), kind=kind))
    assert ax.bbox.count_contains(ax.transData.transform(marks(ax)[:, :2])) == len(x)


def test_a_missing_picture_is_refused_in_words():
    with pytest.raises(covary.OptionError, match="no picture"):
        covary.fit(X, Y).inverse(2).plot()
    with pytest.raises(covary.OptionError, match="no residuals"):
        covary.correlate(X, Y).plot(kind="residuals")
    with pytest.raises(covary.OptionError, match="Choose from"):
        covary.fit(X, Y).plot(kind="pie")
    with pytest.raises(covary.DataError, match="up to 1,000 rows"):
        covary.fit(range(1001), range(1001)).plot(kind="squares")

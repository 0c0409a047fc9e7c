"""Draw and save a figure of many rows, against a plain Matplotlib scatter plot."""

import io

from matplotlib.figure import Figure

import covary
from benchmarks.pairs import related
from benchmarks.timing import Row, best_times


def rows():
    for n, size, target in ((10**4, "10⁴", None), (10**6, "10⁶", None), (10**7, "10⁷", 10)):
        yield figure_row(f"Fit, draw and save a PNG, {size} rows", *related(n), target)


def figure_row(job, x, y, target):
    def ours():
        saved(lambda ax: covary.fit(x, y).plot(ax))

    def theirs():
        saved(lambda ax: ax.scatter(x, y))

    seconds, peer_seconds = best_times([ours, theirs], rounds=3)
    return Row(job, seconds, "Matplotlib `scatter`", peer_seconds, target)


def saved(draw):
    figure = Figure()
    draw(figure.subplots())
    figure.savefig(io.BytesIO(), format="png")

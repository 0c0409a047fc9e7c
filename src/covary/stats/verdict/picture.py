"""What the verdict draws on the scatter plot."""

from typing import NamedTuple

import numpy as np

from covary.display.charts import Scatter
from covary.stats.fitting import Fit
from covary.stats.fitting.pictures import caption_of
from covary.stats.groups import Groups
from covary.stats.pair import Pair
from covary.stats.pair_result import name_rows, scatter_of
from covary.stats.verdict.cloud import Places, sample_places
from covary.stats.verdict.evidence import Evidence

# A terminal has fewer dots than this, so more points would add nothing.
KEPT_POINTS = 8_000
# More names than this would hide the points.
MOST_NAMED = 8


class Picture(NamedTuple):
    """A bounded sample of the points, and any line that is still to be drawn among them."""

    scatter: Scatter
    line: Fit | None = None
    banded: bool = False  # Whether the line's bands can be believed.

    def sketch(self) -> Scatter:
        """Return the plot."""
        return _with_fit(self.scatter, self.line, banded=self.banded) if self.line else self.scatter


def picture_of(evidence: Evidence, line: Fit | None, groups: Groups | None) -> Picture:
    """Return the points, with the outliers marked and the line or the preferred curve."""
    reading, rows = evidence.reading, evidence.rows
    marked = np.sort(reading.outliers)
    named = rows.positions_of(marked).tolist() if len(marked) <= MOST_NAMED else []
    scatter = scatter_of(rows)._replace(
        marked=marked.tolist(), marked_names=[name_rows(evidence.pair, [row]) for row in named]
    )
    if groups:
        # Rows with no group are not in this plot, so the marks hold only if there are none.
        grouped = groups.chart()
        scatter = scatter._replace(groups=grouped.groups) if groups.n == len(scatter.x) else grouped
    scatter = _thinned(scatter)
    if line is None or reading.ring:
        return Picture(scatter)
    if reading.curve is None or reading.cloud.y.binary:
        return Picture(scatter, line, banded=reading.straight_and_even and not reading.drift)
    if evidence.family and evidence.follows:
        # Errors on the scale of logs widen with y, as uneven scatter mostly does.
        even = not reading.spread or evidence.family.scale == "log"
        return Picture(_with_fit(scatter, evidence.family, banded=even and not reading.drift))
    return Picture(scatter._replace(curve=evidence.smooth_curve))


def _with_fit(scatter: Scatter, fit: Fit, *, banded: bool) -> Scatter:
    curve = fit.curve()._replace(name="All rows" if scatter.groups else "")
    curve = curve if banded else curve._replace(confidence=None, prediction=None)
    return scatter._replace(curve=curve, caption=caption_of(fit))


def _thinned(scatter: Scatter) -> Scatter:
    """Return a bounded sample of the points that keeps the extremes and the marked ones."""
    if len(scatter.x) <= KEPT_POINTS:
        return scatter
    marked = np.asarray(scatter.marked[:KEPT_POINTS], dtype=np.intp)
    extremes = [find(v) for v in (scatter.x, scatter.y) for find in (np.argmin, np.argmax)]
    kept: Places = np.union1d(sample_places(len(scatter.x), KEPT_POINTS), [*extremes, *marked])
    groups = scatter.groups and scatter.groups._replace(codes=scatter.groups.codes[kept])
    return scatter._replace(
        x=scatter.x[kept],
        y=scatter.y[kept],
        marked=np.searchsorted(kept, marked).tolist(),
        groups=groups,
    )


def in_full(sketch: Scatter, pair: Pair, outliers: Places, groups: Groups | None) -> Scatter:
    """Return a thinned plot with all its points again. This rereads a large pair."""
    if pair.chosen_count <= KEPT_POINTS:
        return sketch
    whole = groups.chart() if groups else scatter_of(pair.rows())
    marked = np.sort(outliers).tolist() if sketch.marked else []
    return sketch._replace(x=whole.x, y=whole.y, groups=whole.groups, marked=marked)

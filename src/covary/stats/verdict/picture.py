"""What the verdict draws on the scatter plot."""

import numpy as np

from covary.display.charts import Curve, Scatter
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
_CURVE_POINTS = 200


def picture_of(evidence: Evidence, line: Fit | None, groups: Groups | None) -> Scatter:
    """Return all points, with the outliers marked and the line or the preferred curve."""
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
    if line is None or reading.ring:
        return scatter
    if reading.curve and not evidence.follows and not reading.cloud.y.binary:
        known = reading.cloud.x.values[reading.curve.fit.kept]
        (across, up), x = evidence.rulers, np.linspace(known.min(), known.max(), _CURVE_POINTS)
        x = x if across.spread > 0 else x[::-1]
        curve = Curve(across.restore(x), up.restore(reading.curve.at(x)), name="Smooth curve")
        return scatter._replace(curve=curve)
    fit = evidence.family if evidence.family and evidence.follows else line
    caption = caption_of(fit)
    return scatter._replace(
        curve=fit.curve()._replace(name="All rows" if groups else ""), caption=caption
    )


def thinned(scatter: Scatter) -> Scatter:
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

"""Say in words what a chart shows, for a reader who cannot see it."""

import numpy as np

from covary.display import numbers
from covary.display.charts import Axis, Floats, Heatmap, Scatter
from covary.display.spelling import Voice, counted, listing, spell

_NAMED = 6


def describe(chart: Scatter | Heatmap, voice: Voice) -> str:
    """Return a chart's alt text."""
    if isinstance(chart, Heatmap):
        rows, columns = chart.values.shape
        return (
            f"Heat map of {chart.title} in {counted(rows, 'row')} and "
            f"{counted(columns, 'column')}, from blue for −1 to red for 1."
        )
    x, y = chart.x_axis, chart.y_axis
    sentences = [
        f"{chart.title}{': s' if chart.title else 'S'}catter plot of "
        f"{counted(len(chart.x), 'point')}, with {x.name} {_reach(x, chart.x)} across "
        f"and {y.name} {_reach(y, chart.y)} up"
    ]
    if groups := chart.groups:
        more = [f"{len(groups.labels) - _NAMED:,} more"] * (len(groups.labels) > _NAMED)
        sentences.append(f"Colours show {groups.name}: {listing([*groups.labels[:_NAMED], *more])}")
    if chart.curve:
        first, last = chart.curve.y[[0, -1]]
        trend = "higher than" if last > first else "lower than" if last < first else "level with"
        sentences.append(f"A line through them ends {trend} its start")
    sentences += chart.caption
    if names := [spell(rows, voice) for rows in chart.marked_names[:_NAMED]]:
        sentences.append(f"Ringed: {listing(names)}")
    return ". ".join(sentences) + "."


def _reach(axis: Axis, values: Floats) -> str:
    ends = float(values.min()), float(values.max())
    if axis.categories:
        return "from " + " to ".join(axis.categories[round(end) - 1] for end in ends)
    if axis.dates:
        return "from " + " to ".join(str(np.datetime64(int(end // 1), "D")) for end in ends)
    return f"from {numbers.interval(ends)}"

"""Put words where there are no points, making room above or below the data if there is none."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from covary.display.charts import Floats
from covary.display.figures.looks import ALARM, literal

_CORNERS: tuple[Any, ...] = ("upper left", "upper right", "lower right", "lower left")
_EDGE = 0.02  # Between a corner and its words, as a share of the Axes.
_CLEARANCE = 0.04
_DIRECTIONS = ((1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1))


def settle(ax: Axes) -> None:
    """Give the Axes the size at which it will be drawn, so that words can be measured in it."""
    figure = ax.figure.figure
    if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
        engine.execute(figure)


def put_in_corners(ax: Axes, boxes: Sequence[Text | Legend], taken: Floats) -> None:
    """Choose the corners that squeeze the data least. `taken` is an (n, 2) array of points."""
    if not boxes:
        return
    shares = (ax.transData + ax.transAxes.inverted()).transform(taken)
    shares = shares[(np.abs(shares - 0.5) <= 0.5).all(axis=1)]
    sizes = [
        np.divide(box.get_window_extent().size, ax.bbox.size) + _EDGE + _CLEARANCE for box in boxes
    ]
    if ax.get_aspect() != "auto":  # Then making room changes the shape of the Axes.
        sizes = [size * (1.25, 1) for size in sizes]
    options = [
        (corners, _room_needed(corners, sizes, shares))
        for corners in permutations(_CORNERS, len(boxes))
    ]
    corners, (below, above) = min(options, key=lambda option: 1.3 * option[1][0] + option[1][1])
    low, high = ax.get_ylim()
    ax.set_ylim(low - below * (high - low), high + above * (high - low))
    for box, corner in zip(boxes, corners, strict=True):
        upper, left = "upper" in corner, "left" in corner
        if isinstance(box, Legend):
            box.set_loc(corner)
        else:
            box.set_position((_EDGE if left else 1 - _EDGE, 1 - _EDGE if upper else _EDGE))
            box.set(ha="left" if left else "right", va="top" if upper else "bottom")


def _room_needed(corners: Sequence[str], sizes: Sequence[Any], shares: Floats) -> Floats:
    """Return what to add below and above the range of y, in its own lengths."""
    if len(corners) == 2:
        same_edge, same_side = (a == b for a, b in zip(*map(str.split, corners), strict=True))
        width, height = sizes[0] + sizes[1]
        if (same_edge and width > 1.05) or (same_side and height > 1):
            return np.full(2, 1e9)
    room = np.zeros(2)
    for _ in range(8):  # Room at one end squeezes the data towards the other.
        for corner, (width, height) in zip(corners, sizes, strict=True):
            upper = "upper" in corner
            under = (shares[:, 0] if "left" in corner else 1 - shares[:, 0]) < width
            if under.any():
                reach = shares[under, 1].max() if upper else 1 - shares[under, 1].min()
                needed = (reach + room[1 - upper]) / (1 - min(height, 0.45)) - 1 - room[1 - upper]
                room[int(upper)] = max(room[int(upper)], needed)
    return room


def name_points(
    ax: Axes, places: Floats, names: Sequence[str], taken: Floats, boxes: Sequence[Text | Legend]
) -> None:
    """Write each name on the side of its point where it covers least."""
    ax.apply_aspect()
    dots = ax.transData.transform(taken)
    used = [box.get_window_extent() for box in boxes]
    for place, name in zip(places, names, strict=True):
        note = ax.annotate(name, place, (0, 0), textcoords="offset points", **literal())
        note.set(color=ALARM, fontsize="small", zorder=5, in_layout=False)
        costs = {}
        for distance in (8, 20):
            for direction in _DIRECTIONS:
                _point_away(note, direction, distance)
                extent = note.get_window_extent().padded(2)
                costs[direction, distance] = _cost(ax, extent, dots, used) + (distance > 8) * 3
        _point_away(note, *min(costs, key=costs.__getitem__))
        used.append(note.get_window_extent())


def _point_away(note: Any, direction: tuple[int, int], distance: float) -> None:
    across, up = direction
    note.xyann = np.array(direction) * distance / np.hypot(across, up)
    note.set(ha=("center", "left", "right")[across], va=("center", "bottom", "top")[up])


def _cost(ax: Axes, extent: Bbox, dots: Floats, used: Sequence[Bbox]) -> float:
    inside = ax.bbox.count_contains(extent.corners()) == 4
    return extent.count_contains(dots) + 1e3 * extent.count_overlaps(used) + 1e5 * (not inside)

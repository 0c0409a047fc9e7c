"""The pictures that a document can hold, as numbers and names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from covary.display.document import Rows

Floats = NDArray[np.float64]


class Axis(NamedTuple):
    """An axis of numbers, of dates as days since 1970, or of categories at 1, 2, 3 and so on."""

    name: str
    dates: bool = False
    categories: Sequence[str] = ()


class Curve(NamedTuple):
    """A line or curve through many points, with its (low, high) bands if it has them."""

    x: Floats
    y: Floats
    confidence: tuple[Floats, Floats] | None = None
    prediction: tuple[Floats, Floats] | None = None


class Groups(NamedTuple):
    """Each point's group, as a position in `labels`, and a line for each group that has one."""

    name: str
    labels: Sequence[str]
    codes: NDArray[np.intp]
    curves: Sequence[Curve | None] = ()


class Scatter(NamedTuple):
    """Points, none of them missing, and what is drawn among them."""

    x_axis: Axis
    y_axis: Axis
    x: Floats
    y: Floats
    curve: Curve | None = None
    marked: Sequence[int] = ()  # Positions in x and y of the points to single out.
    groups: Groups | None = None
    marked_names: Sequence["Rows"] = ()  # One for each marked point, or none.
    caption: Sequence[str] = ()  # Short lines, such as the equation and R², for a figure.


class Heatmap(NamedTuple):
    """Coefficients from -1 to 1, or NaN, in a grid. `title` says which coefficient."""

    title: str
    row_names: Sequence[str]
    column_names: Sequence[str]
    values: Floats

"""The pictures that a document can hold, as numbers and names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covary.errors import OptionError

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
    level: float = 0.95  # Of the bands.
    name: str = ""  # For the key of a figure.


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
    title: str = ""  # What the plot is, if not the data itself.
    note: str = ""  # How to read it, which a page prints under it.
    squares: bool = False  # Whether each point's gap to the curve is drawn as a square.
    rivals: Sequence[Curve] = ()  # Other curves through the same points, each with a name.


class Panels(NamedTuple):
    """Scatter plots side by side, for a page or a figure."""

    charts: Sequence[Scatter]

    def overlaid(self) -> Scatter:
        """Return one plot with every panel's curve, which needs them to share their points."""
        first, *others = self.charts
        if not others:
            return first
        if any(chart.x is not first.x or chart.y is not first.y for chart in others):
            raise OptionError("This picture has several panels, so it needs a figure of its own.")
        curves = [Curve(*c.curve[:2], name=c.title) for c in self.charts if c.curve]
        return first._replace(curve=curves[0], rivals=curves[1:], title="")


class Heatmap(NamedTuple):
    """Coefficients from -1 to 1, or NaN, in a grid. `title` says which coefficient."""

    title: str
    row_names: Sequence[str]
    column_names: Sequence[str]
    values: Floats

    def strongest(self, most: int) -> "Heatmap":
        """Return at most so many rows and columns: those with the largest values, in order."""
        sizes = np.abs(np.nan_to_num(self.values))
        if list(self.row_names) == list(self.column_names):
            np.fill_diagonal(sizes, 0)
        rows, columns = (
            np.sort(np.argsort(-sizes.max(axis=axis), kind="stable")[:most]) for axis in (1, 0)
        )
        return self._replace(
            row_names=[self.row_names[row] for row in rows],
            column_names=[self.column_names[column] for column in columns],
            values=self.values[np.ix_(rows, columns)],
        )

    def share_of(self, whole: "Heatmap") -> str:
        """Say how much of a larger map this shows, or nothing if it shows all."""
        shown, total = max(self.values.shape), max(whole.values.shape)
        return f"the {shown} of {total:,} columns with the largest values" if shown < total else ""


Chart = Scatter | Panels | Heatmap

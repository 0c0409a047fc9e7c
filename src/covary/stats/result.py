"""What every result can do, given its document."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

import numpy as np

from covary.display.charts import Chart
from covary.display.document import Document
from covary.errors import OptionError, require_choice
from covary.inputs.source import Source

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

    from covary.stats.fitting import Fit

PlotKind = Literal["scatter", "residuals", "quantiles", "squares"]


class Result(ABC):
    """A finished answer. It prints well, pickles and turns into plain data."""

    KEYS: ClassVar[tuple[str, ...]]  # The attributes that `to_dict` gives.

    @abstractmethod
    def document(self) -> Document:
        """Describe the result, once, for every front end to draw."""

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid as strict JSON."""
        return self._plain(self.KEYS)

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """Return the report as one self-contained page, and write it to `path` if that is given.

        Raises:
            OptionError: If `path` is a file that the data was read from, or cannot be written.
        """
        from covary.display.html import page
        from covary.display.saving import save

        text = page(self.document(), "python")
        if path is not None:
            save([(path, lambda file: file.write(text.encode()))], self.input_paths())
        return text

    def to_frame(self) -> "pl.DataFrame":
        """Return the result's table."""
        raise OptionError("This result has no table. A fit has one, with a line for each row.")

    def plot(self, ax: "Axes | None" = None, *, kind: PlotKind | None = None) -> "Axes":
        """Draw the result on `ax`, or on a new figure, and return the Axes.

        Args:
            ax: The Matplotlib Axes to draw on.
            kind: For a result with a fit: "residuals" against x, their normal "quantiles",
                or their "squares". By default, the result's own picture.

        Raises:
            OptionError: If the result has no such picture.
        """
        from covary.display.figures import plot

        return plot(self.picture(kind), ax)

    def picture(self, kind: PlotKind | None = None) -> Chart:
        """Return the chart that `plot` draws."""
        if kind is None or kind == "scatter":
            return self.chart()
        require_choice("kind", kind, get_args(PlotKind))
        from covary.stats.fitting.pictures import chart_of

        return chart_of(self.plotted_fit(), kind)

    def chart(self) -> Chart:
        """Return the result's own picture, as numbers and names."""
        raise OptionError("This result has no picture.")

    def plotted_fit(self) -> "Fit":
        """Return the fit whose residuals `plot` shows."""
        raise OptionError("This result has no fit, and so no residuals to plot. Plot a fit's.")

    def input_paths(self) -> list[str]:
        """Return the files that the result was read from, which no output may replace."""
        return [path for source in _sources(self) for path in source.paths]

    def _repr_html_(self) -> str:
        """Return the result as a notebook shows it."""
        from covary.display.html import notebook_view

        return notebook_view(self.document())

    def _plain(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: plain(getattr(self, key)) for key in keys}

    def __repr__(self) -> str:
        """Return the result as the terminal shows it."""
        from covary.display.terminal import plain_text

        return plain_text(self.document())


def _sources(value: object) -> Iterator[Source]:
    """Find the sources in a result's fields, so that no kind of result can forget to name one."""
    if isinstance(source := getattr(value, "source", value), Source):
        yield source
    elif isinstance(value, Result | dict):
        for item in (vars(value) if isinstance(value, Result) else value).values():
            yield from _sources(item)


def plain(value: Any) -> Any:
    """Return a value as lists, dicts, strings, finite numbers and None."""
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.astype(str).tolist() if value.dtype.kind == "M" else value.tolist())
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

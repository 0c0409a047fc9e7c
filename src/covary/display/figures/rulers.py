"""The ticks and names of axes: numbers of any size, dates and categories."""

import math
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.axis import YAxis
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from covary.display import numbers
from covary.display.charts import Axis, Floats
from covary.display.figures.looks import SLANTED, label, literal, raised, wrapped

_CALENDAR = (-719_162.0, 2_932_896.0)  # The years 1 to 9999, which are all that Matplotlib has.
_LETTER = 0.6  # The width of a letter, in font sizes.


class Ruler(NamedTuple):
    """Where values go on an axis: where they are, unless Matplotlib could not tell them apart."""

    axis: Axis
    origin: float = 0.0
    power: int = 0

    @classmethod
    def for_values(cls, axis: Axis, values: Floats) -> "Ruler":
        """Return the ruler for these values."""
        low, high = float(values.min()), float(values.max())
        size = max(-low, high)
        if axis.dates and _CALENDAR[0] <= low <= high <= _CALENDAR[1]:
            return cls(axis, -float(dates.date2num(np.datetime64(0, "D"))))  # type: ignore[no-untyped-call]
        if axis.dates:
            axis = Axis(f"{axis.name} (days since 1970)")
        if size and not 1e-100 < size < 1e100:
            return cls(axis, power=max(-307, math.floor(math.log10(size))))
        if 0 < high - low < size * 1e-6:
            roundings = (float(numbers.rounded(low, digits)) for digits in range(1, 18))
            return cls(
                axis, next(near for near in roundings if abs(near - low) <= 5 * (high - low))
            )
        return cls(axis)

    def place(self, values: Floats) -> Floats:
        """Return values in the coordinates of the Axes."""
        if not self.origin and not self.power:
            return values
        with np.errstate(over="ignore"):
            return (values - self.origin) / 10.0**self.power

    def within_reach(self, low: float, high: float) -> tuple[float, float]:
        """Return limits that can be ticked."""
        first, last = self.place(np.array(_CALENDAR)) if self.axis.dates else (low, high)
        return max(low, first), min(high, last)

    def label(self, target: MatplotlibAxis, length: float) -> None:
        """Tick and name an axis that is `length` points long."""
        name, size = self.axis.name, float(target.label.get_fontsize())
        letters = int(length / (_LETTER * size))
        if self.axis.categories:
            _tick_categories(target, self.axis, letters)
        elif self.axis.dates:
            most = max(7, letters // 7)
            locator: Any = dates.AutoDateLocator(minticks=3, maxticks=most)  # type: ignore[no-untyped-call]
            target.axis_date()
            target.set_major_locator(locator)
            target.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        else:
            target.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))
            target.set_major_formatter(_Numbers())
        suffix = f" ({_times_ten(self.power)})" if self.power else ""
        if self.origin and not self.axis.dates:
            suffix = f" {'−' if self.origin > 0 else '+'} {_in_full(abs(self.origin))}"
        text = wrapped(name, letters)
        apart = len(text.rpartition("\n")[2] + suffix) > letters
        target.set_label_text(
            text + (suffix.replace(" ", "\n", 1) if apart else suffix), **literal()
        )


class _Numbers(ScalarFormatter):
    """Plain numbers, with any common factor written as in print."""

    def __init__(self) -> None:
        super().__init__(useOffset=False, useMathText=False)
        self.set_powerlimits((-4, 7))

    def get_offset(self) -> str:
        exponent = super().get_offset().replace("−", "-").partition("e")[2]
        return _times_ten(int(exponent)) if exponent else ""


def _times_ten(power: int) -> str:
    return f"×10{raised(str(power))}"


def _in_full(value: float) -> str:
    return numbers.decimal_text(Decimal(repr(value)).normalize())


def _tick_categories(target: MatplotlibAxis, axis: Axis, letters: int) -> None:
    step = math.ceil(len(axis.categories) / max(2, letters // 3))
    places = range(1, len(axis.categories) + 1, step)
    names = axis.categories[::step]
    room = 14 if isinstance(target, YAxis) else letters // len(names)
    longest = max((len(word) for name in names for word in name.split()), default=0)
    if longest <= room and all(len(name) <= 2 * room for name in names):
        target.set_ticks(places, [wrapped(name, room, 3) for name in names], **literal())
    else:
        slant = {} if isinstance(target, YAxis) else SLANTED
        target.set_ticks(places, list(map(label, names)), **slant, **literal())

"""The points of a scatter plot, freed of units, offsets and signs."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from covary.inputs.column import Column, Floats
from covary.kernels.products import inner

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]

# At this many rows every flaw large enough to report is found with near certainty.
SAMPLE_ROWS = 4_000
# A rating scale or a small count has no more values than this, and repeats them.
FEW_VALUES, REPEATING = 12, 0.7
# A floor or a ceiling that holds this share of the rows shapes the whole column.
PILE_SHARE = 0.2
# A column is lopsided if it reaches this many times as far to one side of its median as to the
# other. An exponential one reaches 3.6 times as far.
LOPSIDED = 3.0
# A value this many spreads from the middle is no less wild for being nearer; its powers fit.
_FARTHEST = 1e30


class Ruler(NamedTuple):
    """A column's middle and spread. The spread is signed, so that a flipped column reads alike."""

    centre: Fraction
    spread: Fraction

    @classmethod
    def of(cls, column: Column, sample: Places) -> "Ruler":
        """Return the ruler of a column that varies."""
        values = column.values[sample].astype(np.float64)
        low, high = np.sort(values)[[(len(values) - 1) // 2, len(values) // 2]]
        middle = low / 2 + high / 2
        if not len(halves := values[values != middle] / 2 - middle / 2):
            halves = column.values[column.values != middle] / 2 - middle / 2
        spread = 2 * Fraction(median(np.abs(halves))) * column.unit
        return cls(column.exact(middle), spread if halves[0] > 0 else -spread)

    def measure(self, column: Column) -> Floats:
        """Return a column in spreads from its middle."""
        with np.errstate(over="ignore"):
            values = column.relative(self.centre, self.spread)
        return np.clip(values, -_FARTHEST, _FARTHEST, out=values)

    def restore(self, values: Floats) -> Floats:
        """Return measured values in the column's own units."""
        return float(self.centre) + values * float(self.spread)


@dataclass(frozen=True, eq=False)
class Variable:
    """One coordinate of the points, and what kind of variable it looks like."""

    values: Floats

    @cached_property
    def ordered(self) -> Floats:
        """The values, in order."""
        return np.sort(self.values)

    @cached_property
    def levels(self) -> Floats:
        """The distinct values, in order."""
        return distinct(self.ordered)

    @property
    def discrete(self) -> bool:
        """Whether there are only a few values, often repeated."""
        return len(self.levels) <= min(FEW_VALUES, REPEATING * len(self.values))

    @property
    def binary(self) -> bool:
        """Whether there are two values, and each is repeated."""
        return len(self.levels) == 2 and bool(self.ordered[1] < self.ordered[-2])

    @cached_property
    def step(self) -> float:
        """The unit that the values were rounded to, or 0 if they show none."""
        if not len(gaps := self.levels[1:] - self.levels[:-1]):
            return 0.0
        if len(self.levels) <= REPEATING * len(self.values):
            return float(np.sort(gaps)[len(gaps) // 4])
        multiples = gaps / max(gaps.min(), 1e-30)
        return float(gaps.min()) if np.abs(multiples - multiples.round()).max() < 1e-3 else 0.0

    @cached_property
    def pile(self) -> Mask | None:
        """The rows of a floor or a ceiling, such as the zeros of an amount spent."""
        ends = [self.values == end for end in self.levels[[0, -1]]]
        pile = max(ends, key=np.count_nonzero)
        return pile if not self.discrete and pile.sum() >= max(5, PILE_SHARE * len(pile)) else None

    @cached_property
    def lopsided(self) -> bool:
        """Whether the values crowd at one end and trail far to the other."""
        near, far = sorted(reaches(self.ordered))
        return far >= LOPSIDED * near and not self.discrete

    @cached_property
    def ranks(self) -> Floats:
        """The share of the values below each one, with ties counted as halves."""
        return shares_below(self.values)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Some points in their stored order, and the place of each among all complete rows."""

    x: Variable
    y: Variable
    places: Places
    fits: dict[Any, Any] = field(default_factory=dict)  # Most checks ask for the same few trends.

    @classmethod
    def of(cls, x: Floats, y: Floats, places: Places) -> "Cloud":
        """Return the points at these places."""
        return cls(Variable(x[places]), Variable(y[places]), places)

    def __len__(self) -> int:
        """Return the number of points."""
        return len(self.places)

    def without(self, places: Places) -> Mask:
        """Return which of the points are not at these places."""
        return ~np.isin(self.places, places) if len(places) else np.ones(len(self), dtype=bool)

    @property
    def lopsided(self) -> bool:
        """Whether the points crowd into one corner, as sizes and sums of money do."""
        return self.x.lopsided and self.y.lopsided

    @property
    def flat(self) -> bool:
        """Whether x or y has one value only."""
        return min(len(self.x.levels), len(self.y.levels)) < 2


def sample_places(n: int, size: int = SAMPLE_ROWS) -> Places:
    """Return all places, or a fixed random sample of them, in order."""
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, size, replace=False))


def distinct(ordered: Floats) -> Floats:
    """Return sorted values without their repeats."""
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def quantiles_of(ordered: Floats, *shares: float) -> list[float]:
    """Return the quantiles of sorted values, as `np.quantile` does in ten times as long."""
    places = [share * (len(ordered) - 1) for share in shares]
    ends = [(ordered.item(math.floor(p)), ordered.item(math.ceil(p)), p % 1) for p in places]
    return [low + (high - low) * part for low, high, part in ends]


def median(values: Floats) -> float:
    """Return the middle value, or halfway between the middle two."""
    return quantiles_of(np.sort(values), 0.5)[0]


def reaches(ordered: Floats) -> tuple[float, float]:
    """Return how far sorted values reach below their median and above it, their ends aside."""
    low, middle, high = quantiles_of(ordered, 0.05, 0.5, 0.95)
    return middle - low, high - middle


def shares_below(values: Floats) -> Floats:
    """Return (average rank - ½)/n. Unlike `doubled_ranks`, this never leads to loading Numba."""
    order, shares = values.argsort(), np.empty(len(values))
    ordered = values[order]
    shares[order] = ordered.searchsorted(ordered, "left") + ordered.searchsorted(ordered, "right")
    return shares / (2 * len(values))


def centred(values: Floats) -> Floats:
    """Return the values less their mean."""
    deviations: Floats = values - values.sum() / len(values)
    return deviations


def variance(values: Floats) -> float:
    """Return the mean squared deviation."""
    deviations = centred(values)
    return inner(deviations, deviations) / len(values)


def normal_scores(values: Floats) -> Floats:
    """Return the values that a normal sample in the same order would have."""
    scores: Floats = special.ndtri(shares_below(values))
    return scores


def correlation(a: Floats, b: Floats) -> float:
    """Return Pearson's r of measured values, or 0 if either is constant."""
    a, b = centred(a), centred(b)
    size = math.sqrt(inner(a, a)) * math.sqrt(inner(b, b))
    return inner(a, b) / size if size else 0.0

"""From exact fractions to floats, with one rounding. What no float can hold becomes None."""

import math
import sys
from decimal import Context, Decimal
from fractions import Fraction

_CONTEXT = Context(prec=40, Emin=-999_999_999, Emax=999_999_999)
_LARGEST_POWER = 1000  # Far past the floats, and quick to compute.


def to_float(value: Fraction | None) -> float | None:
    """Return the nearest float."""
    return None if value is None else _quotient(value.numerator, value.denominator)


def square_root(value: Fraction | None) -> float | None:
    """Return the float nearest to the square root."""
    return None if value is None else root_of_ratio(value.numerator, value.denominator)


def root_of_ratio(above: int, below: int) -> float | None:
    """Return the float nearest to √(above/below)."""
    return _quotient(*_root(above, below))


def fraction_root(value: Fraction) -> Fraction:
    """Return the square root to 24 digits, at any size."""
    return Fraction(*_root(value.numerator, value.denominator))


def _root(above: int, below: int) -> tuple[int, int]:
    shift = 80 - (above.bit_length() - below.bit_length()) // 2
    if shift >= 0:
        return math.isqrt((above << 2 * shift) // below), 1 << shift
    return math.isqrt(above // (below << -2 * shift)) << -shift, 1


def exponential(power: Fraction) -> Fraction | None:
    """Return e to a power, to 40 digits, or None if that is far beyond any float."""
    if abs(power) > _LARGEST_POWER:
        return None
    return Fraction(_decimal(power).exp(_CONTEXT))


def logarithm(value: Fraction) -> Fraction:
    """Return the natural logarithm, to 40 digits."""
    return Fraction(_decimal(value).ln(_CONTEXT))


def _decimal(value: Fraction) -> Decimal:
    return _CONTEXT.divide(Decimal(value.numerator), Decimal(value.denominator))


def _quotient(above: int, below: int) -> float | None:
    try:
        value = above / below
    except OverflowError:
        return None
    return None if above and abs(value) < sys.float_info.min else value

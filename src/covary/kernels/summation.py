"""One threaded pass over two arrays, giving their power sums."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from covary.kernels.drivers import Numbers, slot_totals
from covary.kernels.sums import Span, Sums
from covary.kernels.terms import Frame

_SAMPLE_ROWS = 15
# Scaled data within 2^±20 of 1 can take any power in use without overflow or underflow.
_SAFE_EXPONENT = 20


class InfiniteValueError(ArithmeticError):
    """A complete row holds an infinity."""


def power_sums(
    x: Numbers, y: Numbers, weights: Numbers | None = None, *, degree: int = 1, wide: bool = False
) -> Sums:
    """Sum over the rows where neither x nor y is NaN and any weight is positive.

    Curves and weighted sums are always wide. The result has the same bits on any number of
    threads, compiled or not.
    """
    frame = _guess_frame(x, y, weights)
    if frame is None:
        return Sums.empty(degree)
    wide = wide or degree > 1 or weights is not None
    for _attempt in ("with scales from a sample", "with scales from the ranges"):
        slots = slot_totals(x, y, weights, frame, degree if wide else None)
        low_x, high_x, low_y, high_y, count, *totals = slots
        x_scale, y_scale = _scale(low_x, high_x), _scale(low_y, high_y)
        if _near(x_scale, frame.x_scale) and _near(y_scale, frame.y_scale):
            break
        frame = frame._replace(x_scale=x_scale, y_scale=y_scale)

    x_bits, y_bits = _exponent(frame.x_scale), _exponent(frame.y_scale)
    bits = [2 * y_bits, *(k * x_bits for k in range(2 * degree + 1))]
    bits += [k * x_bits + y_bits for k in range(degree + 1)]
    if wide:
        weight_bits = _exponent(frame.weight_scale)
        squares, *sums = (
            _unscaled(high, shift + weight_bits, low)
            for high, low, shift in zip(totals[::2], totals[1::2], bits, strict=True)
        )
    else:
        totals.insert(1, count)
        squares, *sums = map(_unscaled, totals, bits)
    return Sums(
        int(count),
        Span(low_x, frame.x_centre, high_x),
        Span(low_y, frame.y_centre, high_y),
        tuple(sums[: 2 * degree + 1]),
        tuple(sums[2 * degree + 1 :]),
        squares,
        wide,
    )


def _guess_frame(x: Numbers, y: Numbers, weights: Numbers | None) -> Frame | None:
    """Centre on the medians of a few complete rows. Return None if no row is complete."""
    rows: Any = slice(None, None, len(x) // _SAMPLE_ROWS + 1)
    xs, ys = _complete_values(x, y, weights, rows)
    if not xs:
        complete = (x == x) & (y == y) & (True if weights is None else weights > 0)
        xs, ys = _complete_values(x, y, weights, np.flatnonzero(complete)[:_SAMPLE_ROWS])
    if not xs:
        return None
    return Frame(
        float(xs[len(xs) // 2]),
        _scale(xs[0], xs[-1]),
        float(ys[len(ys) // 2]),
        _scale(ys[0], ys[-1]),
        1.0 if weights is None else _scale(0.0, float(np.nanmax(weights))),
    )


def _complete_values(
    x: Numbers, y: Numbers, weights: Numbers | None, rows: Any
) -> tuple[list[float], list[float]]:
    if weights is not None:
        x, y, rows = x[rows], y[rows], weights[rows] > 0
    pairs = zip(x[rows].tolist(), y[rows].tolist(), strict=True)
    complete = [(a, b) for a, b in pairs if a == a and b == b]
    return sorted([a for a, _ in complete]), sorted([b for _, b in complete])


def _scale(low: float, high: float) -> float:
    """Return a power of two that brings the width of a range near 1."""
    if math.isinf(low) or math.isinf(high):
        raise InfiniteValueError
    return math.ldexp(1.0, min(-math.frexp(high / 4 - low / 4 or high - low)[1], 1000))


def _exponent(scale: float) -> int:
    return math.frexp(scale)[1] - 1


def _near(a: float, b: float) -> bool:
    return abs(_exponent(a) - _exponent(b)) <= _SAFE_EXPONENT


def _unscaled(total: float, bits: int, low_part: float = 0.0) -> Fraction:
    """Return (total + low_part) / 2^bits, exactly."""
    above, below = total.as_integer_ratio()
    if low_part:
        low_above, low_below = low_part.as_integer_ratio()
        above, below = above * low_below + low_above * below, below * low_below
    return Fraction(above, below << bits) if bits >= 0 else Fraction(above << -bits, below)

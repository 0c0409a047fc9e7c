"""Arithmetic to about 32 digits on pairs (high, low) of floats, or of float arrays.

The error-free sum is Knuth's and the error-free product is Dekker's (1971).
"""

from typing import Any, TypeAlias

from covary.kernels.compiler import inlined

Value: TypeAlias = Any  # A float in a compiled loop, an array of floats in NumPy.
Wide: TypeAlias = tuple[Value, Value]

_SPLITTER = 2.0**27 + 1


@inlined
def exact_sum(a: Value, b: Value) -> Wide:
    """Return a + b rounded, and what the rounding lost."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def product_error(a: Value, b: Value, product: Value) -> Value:
    """Return a·b - product exactly. Compiled, this is one fused multiply-add."""
    a_high, a_low = _halves(a)
    b_high, b_low = _halves(b)
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _halves(value: Value) -> Wide:
    stretched = _SPLITTER * value
    high = stretched - (stretched - value)
    return high, value - high


@inlined
def times(a: Wide, b: Wide) -> Wide:
    """Return a·b."""
    product = a[0] * b[0]
    return product, product_error(a[0], b[0], product) + (a[0] * b[1] + a[1] * b[0])


@inlined
def plus(total: Wide, term: Wide) -> Wide:
    """Return total + term. The low part only gathers errors, so NumPy can sum it apart."""
    high, error = exact_sum(total[0], term[0])
    return high, total[1] + (error + term[1])

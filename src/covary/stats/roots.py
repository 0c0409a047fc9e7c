"""Find where a function of one number crosses zero. Importing SciPy's would double start-up."""

import math
from collections.abc import Callable

_MOST_STEPS = 200


def find_root(f: Callable[[float], float], a: float, b: float) -> float:
    """Return a root between a and b, where f differs in sign, by Anderson and Björck's method."""
    at_a, at_b = f(a), f(b)
    for step in range(_MOST_STEPS):
        if not at_a or not at_b or abs(b - a) <= 4e-16 * max(abs(a), abs(b), 0.01):
            break
        c = b - at_b * (b - a) / (at_b - at_a)
        if step % 8 == 7 or not min(a, b) <= c <= max(a, b):  # Halving makes progress sure.
            c = (a + b) / 2
        if c in (a, b):
            c = math.nextafter(c, a + b - c)
        at_c = f(c)
        if (at_c > 0) != (at_b > 0):
            a, at_a = b, at_b
        else:
            at_a *= shrink if (shrink := 1 - at_c / at_b) > 0 else 0.5
        b, at_b = c, at_c
    return b if at_a else a


def root_outward(
    f: Callable[[float], float], start: float, step: float, limit: float
) -> float | None:
    """Return the first root met in doubling steps from `start` toward `limit`, or None."""
    near, sign = start, f(start) > 0
    while near != limit:
        far = min(near + step, limit) if limit > start else max(near - step, limit)
        if not (value := f(far)) or (value > 0) != sign:
            return find_root(f, near, far)
        near, step = far, 2 * step
    return None

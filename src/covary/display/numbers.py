"""How numbers are written. Results keep every digit, and are rounded only to be shown."""

import math
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

ABSENT = "n/a"
_ROUNDING_OF_FLOATS = 1e-14


def rounded(value: Fraction | float, digits: int) -> Decimal:
    """Return a value to so many significant digits, however large or small it is."""
    above, below = value.as_integer_ratio()
    context = Context(prec=digits)
    return context.divide(Decimal(above), Decimal(below)).normalize(context)


def decimal_text(value: Decimal) -> str:
    """Write all the digits of a decimal, with an exponent only if it is very large or small."""
    if -5 <= value.adjusted() < max(7, len(value.as_tuple().digits)):
        return f"{value:f}"
    return f"{value:e}".replace("e+", "e")


def number(value: Fraction | float | None, digits: int = 4) -> str:
    """Write a number to so many significant digits, keeping all of a whole part below 10⁷.

    Final zeros are kept, unless the number is exactly that short.

    >>> [number(v) for v in (0.0850213, 65548.2, 2.5, 2.50001, 1.25e-9, None)]
    ['0.08502', '65548', '2.5', '2.500', '1.25e-9', 'n/a']
    """
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ABSENT
    whole_digits = len(str(abs(int(value)))) if -(10**7) < value < 10**7 else 0
    digits = max(digits, whole_digits)
    shown = rounded(value, digits)
    if shown and abs(Fraction(shown) / Fraction(value) - 1) > _ROUNDING_OF_FLOATS:
        shown = shown.quantize(Decimal(1).scaleb(shown.adjusted() + 1 - digits))
    return decimal_text(shown)


def digits_to_resolve(value: Fraction | float | None, spread: Fraction | float | None) -> int:
    """Return the digits that show a value to a hundredth of a spread: 4 at least."""
    if not value or not spread:
        return 4
    return min(17, max(4, rounded(value, 1).adjusted() - rounded(spread, 1).adjusted() + 3))


def coefficient(value: float | None) -> str:
    """Write r or R² to three decimals, or more where three would make it look perfect.

    >>> [coefficient(v) for v in (-0.23505, 0.99996, 1.0, -0.0002)]
    ['-0.235', '0.99996', '1.000', '0.000']
    """
    if value is None or math.isnan(value):
        return ABSENT
    places = 3
    while abs(value) < 1 and abs(round(value, places)) == 1:
        places += 1
    return f"{value:z.{places}f}"


def percent(share: float) -> str:
    """Write a share to a tenth of a percent, never rounding a part to the whole or to nothing."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= share < 1 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def level(share: float) -> str:
    """Write a confidence level as it was given: 95%, 99.9%."""
    return f"{100 * share:.10g}%"


def pvalue(p: float | None, log10: float | None = None) -> str:
    """Write a p-value, from its logarithm if it is too small for a float.

    >>> [pvalue(0.0437153), pvalue(1.1197e-5), pvalue(0.0, -389.4139)]
    ['0.0437', '1.1e-5', '3.9e-390']
    """
    if p is None or math.isnan(p):
        return ABSENT
    if p < 1e-300 and log10 is not None:
        mantissa, carry = f"{10 ** (log10 % 1):.1e}".split("e")
        return f"{mantissa}e{math.floor(log10) + int(carry)}"
    return f"{rounded(p, 2):.1e}" if 0 < p < 1e-4 else number(p, 3)


def interval(
    ends: tuple[float | None, float | None] | None, write: Callable[[float], str] | None = None
) -> str:
    """Write an interval, by default with enough digits to tell its ends apart."""
    if ends is None:
        return ABSENT
    low, high = ends
    if low is None or high is None:
        known = high if low is None else low
        if known is None:
            return "unbounded"
        return f"{(write or number)(known)} or {'less' if low is None else 'more'}"
    digits = digits_to_resolve(max(abs(low), abs(high)), 5 * high - 5 * low)
    return " to ".join(write(end) if write else number(end, digits) for end in (low, high))

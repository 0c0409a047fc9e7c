"""Write a fit's equation so that, evaluated as printed, it reproduces the fit."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from covary.display import numbers
from covary.inputs.column import MICROSECONDS_A_DAY, date_text
from covary.stats.exact import exponential, logarithm

if TYPE_CHECKING:
    from covary.stats.fitting.fitted import Fit

_SHARE_OF_RANGE = Fraction(1, 2000)  # Half of the thousandth that is promised.
_USUAL_DIGITS = 4
_MOST_PLAIN_DIGITS = 6  # Past this, a centre is used if it saves digits.
_LARGEST_PLAIN_LOG = 25  # A factor beyond e^±25 means that x is far from 0.
_SMALLEST_PLAIN_RATE = 1e-5


class _Centre(NamedTuple):
    """A round value of x to write the equation about."""

    value: Fraction  # On the model's own scale: its log if x is logged.
    text: str


_NO_CENTRE = _Centre(Fraction(0), "")


def written(fit: "Fit", *, constant_first: bool = False) -> str:
    """Return the equation, about a centre if that saves digits, and always so for dates."""
    centre = _round_centre(fit)
    values = _rounded_about(fit, centre)
    far_factor = fit.family.log_y and abs(fit.solution.about(Fraction(0))[0]) > _LARGEST_PLAIN_LOG
    if fit.pair.x.kind != "date" and not far_factor:
        plain = _rounded_about(fit, _NO_CENTRE)
        if _digits(plain) <= max(_MOST_PLAIN_DIGITS, _digits(values)):
            centre, values = _NO_CENTRE, plain

    family, x = fit.family, _variable(fit, centre.text)
    texts = [numbers.decimal_text(value) for value in values]
    if family.log_y:
        right = f"{texts[0]}*{x}^{texts[1]}" if family.log_x else f"{texts[0]}*{texts[1]}^{x}"
        if not family.log_x and _written_as_rate(fit.solution.about(centre.value)[1]):
            right = f"{texts[0]}*exp({texts[1]}*{x})"
    elif family.log_x:
        right = _sum_of([(values[0], ""), (values[1], f"*ln{x if centre.text else f'({x})'}")])
    else:
        terms = [(v, f"*{x}^{k}" if k > 1 else f"*{x}" * k) for k, v in enumerate(values)]
        right = _sum_of(terms if constant_first else terms[::-1])
    return f"{fit.y_name} = {right}"


def line_forms(fit: "Fit") -> dict[str, str]:
    """Return a line as ax + b, as a + bx, and by its slope through the centroid."""
    sums, slope = fit.solution.sums, fit.solution.about(Fraction(0))[1]
    tolerance = _tolerance(fit) / 3
    leeway = min(tolerance / abs(slope), sums.x.width) if slope else sums.x.width
    if fit.pair.x.kind == "date":
        mean_x = date_text(_round_moment(sums.mean_x, leeway))
    else:
        mean_x = numbers.decimal_text(_near(sums.mean_x, leeway))
    mean_y = _near(sums.mean_y, tolerance)
    left = f"{fit.y_name} {'+' if mean_y < 0 else '-'} {numbers.decimal_text(abs(mean_y))}"
    steepness = numbers.decimal_text(_near(slope, tolerance / fit.sums.x.width))
    return {
        "ax+b": fit.equation,
        "a+bx": written(fit, constant_first=True),
        "point-slope": f"{left} = {steepness}*{_variable(fit, mean_x)}",
    }


def _written_as_rate(rate: Fraction) -> bool:
    """Say whether b = e^rate is so far from 1, or so near, that exp(rate*x) reads better."""
    return bool(rate) and not _SMALLEST_PLAIN_RATE < abs(rate) < _LARGEST_PLAIN_LOG


def _variable(fit: "Fit", centre: str) -> str:
    x = f"({fit.x_name})" if fit.pair.selection.changes else fit.x_name
    if not centre:
        return x
    if fit.family.log_x:
        return f"({x}/{centre})"
    return f"({x} + {centre[1:]})" if centre.startswith("-") else f"({x} - {centre})"


def _sum_of(terms: Sequence[tuple[Decimal, str]]) -> str:
    signed = "".join(
        f" {'-' if value < 0 else '+'} {numbers.decimal_text(value.copy_abs())}{factor}"
        for value, factor in terms
        if value
    )
    return f"-{signed[3:]}" if signed.startswith(" -") else signed[3:] or "0"


def _round_centre(fit: "Fit") -> _Centre:
    span = fit.sums.x
    if fit.pair.x.kind == "date":
        first = _round_moment(span.low, span.width)
        return _Centre(first, date_text(first))
    low, high = span.low, span.high
    if fit.family.log_x:
        low, high = (exponential(end) or Fraction(1) for end in (low, high))
    middle = _near((low + high) / 2, (high - low) / 4, digits=1)
    if not middle:
        return _NO_CENTRE
    value = logarithm(Fraction(middle)) if fit.family.log_x else Fraction(middle)
    return _Centre(value, numbers.decimal_text(middle))


def _round_moment(days: Fraction, allowed: Fraction) -> Fraction:
    """Return the start of the day, minute, second or microsecond: the first near enough."""
    for ticks in (1, 1440, 86_400, MICROSECONDS_A_DAY):
        moment = Fraction(math.floor(days * ticks), ticks)
        if days - moment <= allowed:
            break
    return moment


def _rounded_about(fit: "Fit", centre: _Centre) -> list[Decimal]:
    """Round each coefficient so that it moves the curve by no more than its share."""
    coefficients = fit.solution.about(centre.value)
    reach = max(abs(end - centre.value) for end in (fit.sums.x.low, fit.sums.x.high))
    share = _tolerance(fit) / len(coefficients)
    values = []
    for power, value in enumerate(coefficients):
        allowed = share / reach**power
        as_rate = power and _written_as_rate(value)
        if fit.family.is_factor(power) and not as_rate and (factor := exponential(value)):
            values.append(_near(factor, factor * min(allowed, Fraction(1, 2000))))
        elif abs(value) < allowed / 10**9:  # Only the rounding of the data itself.
            values.append(Decimal(0))
        else:
            values.append(_near(value, allowed))
    return values


def _tolerance(fit: "Fit") -> Fraction:
    """Return how far the printed curve may stray, on the model's own scale."""
    y = fit.sums.y
    if not fit.family.log_y:
        return _SHARE_OF_RANGE * (y.width or abs(y.low) / 10**9 or 1)
    a, b = fit.solution.about(Fraction(0))
    top = max(a + b * end for end in (fit.sums.x.low, fit.sums.x.high))
    if fit.family.errors_on_log:
        low, high = (exponential(end - top) or Fraction(0) for end in (y.low, y.high))
        return _SHARE_OF_RANGE * min(high - low or 1, 1)
    return _SHARE_OF_RANGE * min(y.width / (exponential(top) or 1) or 1, 1)


def _near(value: Fraction, allowed: Fraction, digits: int = _USUAL_DIGITS) -> Decimal:
    """Return the shortest decimal of at least so many digits within `allowed` of a value."""
    while abs(Fraction(near := numbers.rounded(value, digits)) - value) > allowed and digits < 40:
        digits += 1
    return near


def _digits(values: Sequence[Decimal]) -> int:
    return max(len(value.as_tuple().digits) for value in values)

"""How exact numbers are written in a formula or a table. A number that is cut short ends in …."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction

from covary.display import numbers

Exact = Fraction | int

_LONGEST = 28  # Characters in a number that is still worth reading in full.
_LONGEST_CELL = 11


def exact(value: Exact) -> str:
    """Write a value as a decimal or as a fraction, whichever reads better.

    >>> [exact(Fraction(*v)) for v in ((391, 10), (-77, 134), (1, 1024), (10**40, 3))]
    ['39.1', '-77/134', '1/1024', '3.333333333…e39']
    """
    decimal, fraction = _whole_decimal(value), str(value)
    best = decimal if decimal and len(decimal) <= len(fraction) + 2 else fraction
    return best if len(best) <= _LONGEST else _cut_short(value, 10)


def factor(value: Exact) -> str:
    """Write a value so that it can be multiplied, squared or taken away."""
    text = exact(value)
    return f"({text})" if set(text) & set("-/e") else text


def answer(value: Exact) -> str:
    """Write the end of a calculation: the fraction, then its decimal.

    >>> answer(Fraction(-77, 25)), answer(Fraction(-77, 134)), answer(21)
    ('= -77/25 = -3.08', '= -77/134 ≈ -0.5746269', '= 21')
    """
    decimal, fraction = _whole_decimal(value), str(value)
    if decimal and len(decimal) <= _LONGEST_CELL + 4:
        return f"= {decimal}" if value.denominator == 1 else f"= {fraction} = {decimal}"
    shown = f"= {fraction} " if len(fraction) <= 2 * _LONGEST else ""
    return f"{shown}≈ {rounded(value)}"


def quotient(above: Exact, below: Exact) -> tuple[str, ...]:
    """Write a division and then its answer, or only the answer if the two would read the same.

    >>> quotient(6, 4), quotient(33, 26)
    (('= [6]/[4]', '= 3/2 = 1.5'), ('= 33/26 ≈ 1.2692308',))
    """
    value, parts = Fraction(above) / below, (exact(above), exact(below))
    division = () if str(value) == "/".join(parts) else ("= [{}]/[{}]".format(*parts),)
    return *division, answer(value)


def plus(value: Exact) -> str:
    """Write a value as the last term of a sum."""
    return f"{'-' if value < 0 else '+'} {exact(max(value, -value))}"


def rounded(value: Fraction | float | None, places: int = 7) -> str:
    """Write a value to so many decimals, giving up one for each further digit before the point."""
    if not value or not 0.001 <= max(value, -value) < 10**places:
        return numbers.number(value, places)
    return f"{float(value):.{places + 1 - len(str(abs(int(value))))}f}"


def about(value: Fraction | float | None) -> str:
    """Write a rounded value so that it can be multiplied or taken away."""
    text = rounded(value)
    return f"({text})" if set(text) & set("-e") else text


def terms(*parts: tuple[Exact, str]) -> str:
    """Write a sum of multiples of symbols.

    >>> terms((Fraction(-1, 3), "m"), (1, "b"), (0, "x"), (-4, ""))
    '-(1/3)m + b - 4'
    """
    text = ""
    for multiple, symbol in parts:
        if multiple:
            size = (factor if symbol else exact)(max(multiple, -multiple))
            text += f" {'-' if multiple < 0 else '+'} {'' if symbol and size == '1' else size}"
            text += symbol
    return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def cells(values: Iterable[Exact]) -> list[str]:
    """Write a column in one manner: decimals if they end, else fractions, else cut short."""
    column = list(values)
    manners: Sequence[list[str]] = [list(map(write, column)) for write in (_whole_decimal, str)]
    for texts in manners:
        if all(0 < len(text) <= _LONGEST_CELL for text in texts):
            return texts
    return [text if 0 < len(text) <= _LONGEST_CELL else _cut_short(value, 6)
            for value, text in zip(column, manners[0], strict=True)]  # fmt: skip


def _whole_decimal(value: Exact) -> str:
    """Return all the digits of a value, or nothing if they go on too long."""
    decimal = numbers.rounded(value, _LONGEST)
    return f"{decimal:f}" if decimal == value else ""


def _cut_short(value: Exact, digits: int) -> str:
    context = Context(prec=digits, rounding=ROUND_DOWN)
    decimal = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    ends = decimal == value
    text = numbers.decimal_text(decimal.normalize(context) if ends else decimal)
    figures, mark, power = text.partition("e")
    return f"{figures}{'' if ends else '…'}{mark}{power}"

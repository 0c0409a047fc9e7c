"""Least squares with nothing but parabolas: SSres as a quadratic in m and b."""

from fractions import Fraction

from covary.stats.steps.line import line_on
from covary.stats.steps.sheet import Sheet
from covary.stats.steps.writing import answer, exact, factor, terms


def from_parabolas(sheet: Sheet) -> None:
    """Expand SSres, find its two vertex conditions and solve them."""
    points, n, sums = sheet.points, sheet.points.n, sheet.points.sums
    sum_x, sum_y, sum_xy, sum_xx, sum_yy = points.totals
    xs, ys = points.x, points.y

    sheet.step("Write SSres for any line y = mx + b")
    sheet.say("The line misses each point by y - (mx + b). Square the misses and add them:")
    squares = [
        f"({exact(y)} - ({terms((x, 'm'), (1, 'b'))}))²" for x, y in zip(xs[:3], ys, strict=False)
    ]
    written_out = " + ".join(squares if n <= 3 else [*squares[:2], "…"])
    sheet.show("SS_res = Σ(y - (mx + b))²", f"= {written_out}")

    sheet.step("Expand each square, and collect like terms")
    sheet.show("(y - (mx + b))² = x²m² + b² + 2xmb - 2xym - 2yb + y²")
    sheet.say("Each point gives one row of coefficients:")
    coefficients = {
        "m²": [x * x for x in xs],
        "b²": [Fraction(1)] * n,
        "mb": [2 * x for x in xs],
        "m": [-2 * x * y for x, y in zip(xs, ys, strict=True)],
        "b": [-2 * y for y in ys],
        "": [y * y for y in ys],
    }
    sheet.table({symbol or "constant": column for symbol, column in coefficients.items()})
    sheet.show(f"SS_res = {terms(*((sum(c), symbol) for symbol, c in coefficients.items()))}")

    sheet.step("Hold m fixed, and find the best b")
    sheet.say(
        "SSres is then a parabola in b that opens upward. Like any Ab² + Bb + C, it is least at "
        "its vertex, b = -B/(2A):"
    )
    _vertex(sheet, "b", Fraction(n), terms((2 * sum_x, "m"), (-2 * sum_y, "")))
    sheet.say("Tidied up, this first condition says that the line passes through (x̄, ȳ):")
    first = f"{terms((sums.mean_x, 'm'), (1, 'b'))} = {exact(sums.mean_y)}"
    sheet.show(first)

    sheet.step("Hold b fixed, and find the best m")
    _vertex(sheet, "m", sum_xx, terms((2 * sum_x, "b"), (-2 * sum_xy, "")))
    sheet.say("That gives the second condition:")
    sheet.show(f"{terms((sum_xx, 'm'), (sum_x, 'b'))} = {exact(sum_xy)}")

    sheet.step("Solve the two conditions together")
    b_of_m = terms((sums.mean_y, ""), (-sums.mean_x, "m"))
    m = sums.slope
    b = sums.mean_y - sums.mean_x * m
    sheet.say(f"The first gives b = {b_of_m}. Put that into the second:")
    sheet.show(
        f"{terms((sum_xx, 'm'), (sum_x, f'({b_of_m})'))} = {exact(sum_xy)}",
        f"{terms((sums.sxx, 'm'))} = {exact(sums.sxy)}",
        f"m {answer(m)}",
    )
    sheet.show(f"b = {exact(sums.mean_y)} - {factor(sums.mean_x)}·{factor(m)}", answer(b))
    least = sum_xx * m * m + n * b * b + 2 * (sum_x * m * b - sum_xy * m - sum_y * b) + sum_yy
    sheet.say("With these in the expansion of step 2, the least possible sum of squares is")
    sheet.show(f"SS_res {answer(least)}")
    sheet.conclude(f"The least-squares line is {line_on(sheet).equation}.")
    sheet.record(slope=m, intercept=b, ss_residual=least)


def _vertex(sheet: Sheet, symbol: str, leading: Fraction, middle: str) -> None:
    sheet.show(
        f"SS_res = {terms((leading, symbol + '²'))} + ({middle}){symbol} + …",
        f"{symbol} = -[{middle}]/[2·{factor(leading)}]",
    )

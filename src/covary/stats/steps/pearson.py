"""Pearson's r, from the five sums and from the deviations."""

from fractions import Fraction

from covary.display import numbers
from covary.stats.correlation.pearson import Correlation
from covary.stats.exact import fraction_root
from covary.stats.steps.points import Points
from covary.stats.steps.sheet import Sheet
from covary.stats.steps.writing import about, answer, exact, factor, quotient, rounded


def from_sums(sheet: Sheet) -> None:
    """Work out r from the five sums."""
    five_sums(sheet)
    sheet.step("Put the sums into the formula")
    r_formula(sheet, sheet.points, "r")
    _read_r(sheet, scale=Fraction(sheet.points.n))


def from_deviations(sheet: Sheet) -> None:
    """Work out r as the covariance over the two standard deviations."""
    points, n = sheet.points, sheet.points.n
    sums = points.sums
    mean_x, mean_y = sums.mean_x, sums.mean_y
    sheet.step("Find the means")
    means(sheet)
    sheet.step("Tabulate the deviations from the means")
    across, up = [x - mean_x for x in points.x], [y - mean_y for y in points.y]
    products = [u * v for u, v in zip(across, up, strict=True)]
    sheet.table(
        {"x": points.x, "y": points.y, "x - x̄": across, "y - ȳ": up, "product": products}
        | {"(x - x̄)²": [u * u for u in across], "(y - ȳ)²": [v * v for v in up]}
    )
    sheet.say("Each column of deviations sums to 0, which checks the means.")
    sheet.step("Average the products and the squares")
    covariance, var_x, var_y = sums.sxy / n, sums.sxx / n, sums.syy / n
    for name, summed, total in (
        ("cov(x, y)", "(x - x̄)(y - ȳ)", sums.sxy),
        ("var(x)", "(x - x̄)²", sums.sxx),
        ("var(y)", "(y - ȳ)²", sums.syy),
    ):
        sheet.show(f"{name} = [Σ{summed}]/n", " ".join(quotient(total, n)))
    sheet.say(
        "These divide by n. Dividing all three by n - 1 instead gives the sample covariance, "
        f"{numbers.number(sums.sxy / (n - 1), 7)}, and the same r, because the divisors cancel."
    )
    sheet.step("Divide the covariance by the two standard deviations")
    sd_x, sd_y = about(fraction_root(var_x)), about(fraction_root(var_y))
    sheet.show(
        "r = [cov(x, y)]/[√[var(x)]·√[var(y)]]",
        f"= [{exact(covariance)}]/[√[{exact(var_x)}]·√[{exact(var_y)}]]",
        f"≈ [{numbers.number(covariance, 8)}]/[{sd_x}·{sd_y}]",
        r_answer(points),
    )
    sheet.record(covariance=covariance, variance_x=var_x, variance_y=var_y)
    _read_r(sheet, scale=Fraction(1, n))


def means(sheet: Sheet) -> None:
    """Work out the two means."""
    x, y = (" ".join(quotient(total, sheet.points.n)) for total in sheet.points.totals[:2])
    sheet.show(f"x̄ = [Σx]/n {x}", f"ȳ = [Σy]/n {y}")
    sheet.record(mean_x=sheet.points.sums.mean_x, mean_y=sheet.points.sums.mean_y)


def five_sums(sheet: Sheet) -> None:
    """Tabulate x, y, xy, x² and y², and state their sums."""
    sheet.step("Tabulate the products and squares, and add up each column")
    sums_table(sheet, sheet.points)
    names = ("sum_x", "sum_y", "sum_xy", "sum_xx", "sum_yy")
    sheet.record(**dict(zip(names, sheet.points.totals, strict=True)))


def sums_table(sheet: Sheet, points: Points) -> None:
    """Write the table of the five sums, and the sums under it."""
    x, y = points.x, points.y
    columns = {
        "x": x,
        "y": y,
        "xy": [a * b for a, b in zip(x, y, strict=True)],
        "x²": [a * a for a in x],
        "y²": [b * b for b in y],
    }
    sheet.table(columns)
    totals = zip(columns, points.totals, strict=True)
    sheet.show(f"n = {points.n}", *(f"Σ{title} = {exact(total)}" for title, total in totals))


def r_formula(sheet: Sheet, points: Points, symbol: str) -> None:
    """Write the formula for r, then the same with the five sums put in."""
    n, sums = points.n, points.sums
    x, y, xy, xx, yy = map(factor, points.totals)
    sheet.show(
        f"{symbol} = [n·Σxy - Σx·Σy]/√[(n·Σx² - (Σx)²)(n·Σy² - (Σy)²)]",
        f"= [{n}·{xy} - {x}·{y}]/√[({n}·{xx} - {x}²)({n}·{yy} - {y}²)]",
        f"= [{exact(n * sums.sxy)}]/√[{factor(n * sums.sxx)}·{factor(n * sums.syy)}]",
        r_answer(points),
    )


def r_answer(points: Points) -> str:
    """Write r: as a fraction if it is one, else to ten decimals."""
    r, square = points.coefficient.estimate, points.r_squared
    root = Fraction(r).limit_denominator(10**6)
    return answer(root) if root * root == square else f"≈ {rounded(r, 10)}"


def correlation_on(sheet: Sheet) -> Correlation:
    """Return the usual result for r, made from the exact sums."""
    return Correlation(sheet.pair, sheet.points.sums, sheet.points.coefficient, sheet.question)


def in_words(sheet: Sheet, result: Correlation, symbol: str, kind: str) -> str:
    """Say what a coefficient's sign and size are called."""
    size = "no" if result.direction == "none" else f"a {result.strength} {result.direction}"
    return (
        f"{symbol} = {numbers.coefficient(result.estimate)}: in these {result.n:,} pairs, "
        f"{sheet.pair.x.name} and {sheet.pair.y.name} have {size} {kind} correlation."
    )


def _read_r(sheet: Sheet, scale: Fraction) -> None:
    """Square r and word it. The step before had Sxy, Sxx and Syy times `scale`."""
    points, result = sheet.points, correlation_on(sheet)
    xy, xx, yy = (factor(scale * s) for s in (points.sums.sxy, points.sums.sxx, points.sums.syy))
    sheet.step("Read the result")
    sheet.say("Squaring r removes the root, so r² is an exact fraction:")
    sheet.show(f"r² = [{xy}²]/[{xx}·{yy}]", answer(points.r_squared))
    sheet.conclude(
        f"{in_words(sheet, result, 'r', 'linear')} A straight line accounts for "
        f"{numbers.percent(float(points.r_squared))} of the variation in {result.y_name}."
    )
    sheet.record(r=result.estimate, r_squared=points.r_squared)

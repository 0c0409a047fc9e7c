"""The least-squares line, its residuals and its four properties."""

from fractions import Fraction

from covary.display import numbers
from covary.stats.distributions import critical_t
from covary.stats.exact import fraction_root
from covary.stats.fitting import Fit
from covary.stats.fitting.least_squares import solve
from covary.stats.fitting.models import LINE
from covary.stats.fitting.wording import meanings, r_squared_meaning
from covary.stats.recipe import Recipe
from covary.stats.steps.pearson import five_sums, means, r_answer
from covary.stats.steps.sheet import Sheet
from covary.stats.steps.writing import about, answer, exact, factor, plus, quotient, rounded, terms


def least_squares(sheet: Sheet) -> None:
    """Work out the line two ways, and check it."""
    fit = line_on(sheet)
    b, m = fit.solution.about(Fraction(0))
    five_sums(sheet)
    _slope(sheet)
    _intercept(sheet, m, b)
    sheet.step("Write the line")
    sums = sheet.points.sums
    sheet.show(f"ŷ = {terms((m, 'x'), (b, ''))}")
    sheet.say("Or, in point-slope form through the centroid (x̄, ȳ):")
    run = terms((1, "x"), (-sums.mean_x, ""))
    sheet.show(f"{terms((1, 'ŷ'), (-sums.mean_y, ''))} = {factor(m)}({run})")
    sheet.conclude(fit.equation)
    sheet.say(" ".join(meanings(fit)))
    misses = _residuals(sheet, fit, m, b)
    _properties(sheet, m, b, misses)
    with_errors = sheet.with_errors and fit.df
    if with_errors:
        _standard_errors(sheet, fit)
    if sheet.predict is not None:
        _prediction(sheet, sheet.predict, m, b)
        if with_errors:
            _prediction_intervals(sheet, fit, sheet.predict, m * sheet.predict + b)
    sheet.record(slope=m, intercept=b)


def line_on(sheet: Sheet) -> Fit:
    """Return the usual result for a line, made from the exact sums."""
    sums = sheet.points.sums
    solution = solve(sums, intercept=True, exact=True)
    return Fit(sheet.pair, LINE, Recipe(), sums, solution, sheet.question.confidence_level)


def _slope(sheet: Sheet) -> None:
    points, n, sums = sheet.points, sheet.points.n, sheet.points.sums
    x, y, xy, xx, yy = map(factor, points.totals)
    sheet.step("Find the slope m")
    sheet.say("First turn the sums into sums of squares and products about the means:")
    sheet.show(
        f"S_xy = Σxy - [Σx·Σy]/n = {xy} - [{x}·{y}]/{n} = {exact(sums.sxy)}",
        f"S_xx = Σx² - [(Σx)²]/n = {xx} - [{x}²]/{n} = {exact(sums.sxx)}",
        f"S_yy = Σy² - [(Σy)²]/n = {yy} - [{y}²]/{n} = {exact(sums.syy)}",
    )
    sheet.show("m = S_xy/S_xx", " ".join(quotient(sums.sxy, sums.sxx)))
    if not sums.syy:
        return
    r = points.coefficient.estimate
    sd_x, sd_y = (fraction_root(total / (n - 1)) for total in (sums.sxx, sums.syy))
    sheet.say("The same slope comes from r and the two standard deviations:")
    sheet.show(
        f"r = S_xy/√[S_xx·S_yy] {r_answer(points)}",
        f"s_x = √[S_xx/[n - 1]] ≈ {rounded(sd_x)}",
        f"s_y = √[S_yy/[n - 1]] ≈ {rounded(sd_y)}",
        f"m = r·s_y/s_x ≈ {about(r)}·{about(sd_y)}/{about(sd_x)}",
        f"≈ {rounded(Fraction(r) * sd_y / sd_x)}",
    )


def _intercept(sheet: Sheet, m: Fraction, b: Fraction) -> None:
    n, sums = sheet.points.n, sheet.points.sums
    sum_x, sum_y, sum_xy, sum_xx, _ = sheet.points.totals
    x, y, xy, xx, _yy = map(factor, sheet.points.totals)
    sheet.step("Find the intercept b")
    sheet.say("From the means:")
    means(sheet)
    sheet.show(
        f"b = ȳ - m·x̄ = {exact(sums.mean_y)} - {factor(m)}·{factor(sums.mean_x)}",
        answer(b),
    )
    sheet.say("Or straight from the sums:")
    sheet.show(
        "b = [Σy·Σx² - Σx·Σxy]/[n·Σx² - (Σx)²]",
        f"= [{y}·{xx} - {x}·{xy}]/[{n}·{xx} - {x}²]",
        answer((sum_y * sum_xx - sum_x * sum_xy) / (n * sum_xx - sum_x**2)),
    )


def _residuals(sheet: Sheet, fit: Fit, m: Fraction, b: Fraction) -> list[Fraction]:
    points, total = sheet.points, sheet.points.sums.syy
    fitted = [m * x + b for x in points.x]
    misses = [y - height for y, height in zip(points.y, fitted, strict=True)]
    squares = [miss * miss for miss in misses]
    products = [x * miss for x, miss in zip(points.x, misses, strict=True)]
    ss_residual = sum(squares, Fraction(0))
    sheet.step("Find the residuals e = y - ŷ, and R²")
    sheet.table(
        {"x": points.x, "y": points.y, "ŷ": fitted, "e": misses, "e²": squares, "xe": products}
    )
    sheet.show(f"SS_res = Σe² {answer(ss_residual)}")
    if total:
        r_squared = 1 - ss_residual / total
        sheet.show(
            f"R² = 1 - SS_res/S_yy = 1 - [{exact(ss_residual)}]/[{exact(total)}]", answer(r_squared)
        )
        sheet.record(r_squared=r_squared)
    sheet.say(r_squared_meaning(fit))
    sheet.record(ss_residual=ss_residual)
    return misses


def _properties(sheet: Sheet, m: Fraction, b: Fraction, misses: list[Fraction]) -> None:
    points, sums = sheet.points, sheet.points.sums
    sheet.step("Check the four properties of a least-squares line")
    sheet.say("(a) It passes through the centroid:")
    height = exact(m * sums.mean_x + b)
    sheet.show(f"m·x̄ + b = {factor(m)}·{factor(sums.mean_x)} {plus(b)}", f"= {height} = ȳ")
    sheet.say("(b) Its residuals sum to 0:")
    sheet.show(f"Σe = {exact(sum(misses))}")
    sheet.say("(c) Its residuals are uncorrelated with x, given (b) and that")
    sheet.show(f"Σxe = {exact(sum(x * e for x, e in zip(points.x, misses, strict=True)))}")
    sheet.say(
        "(d) No line has a smaller SSres. Add u to the slope and v to the height at x̄. By (b) "
        "and (c) the cross terms vanish, and what is left is least at u = v = 0:"
    )
    grown = terms((sum(e * e for e in misses), ""), (sums.sxx, "u²"), (points.n, "v²"))
    sheet.show("Σ(e - u(x - x̄) - v)² = SS_res + S_xx·u² + n·v²", f"= {grown}")


def _standard_errors(sheet: Sheet, fit: Fit) -> None:
    n, sums = fit.n, fit.sums
    of_intercept, of_slope = fit.standard_errors
    s, sxx = rounded(fit.residual_sd), exact(sums.sxx)
    sheet.step("Find the standard errors")
    sheet.show(
        f"s = √[SS_res/[n - 2]] = √[[{exact(fit.solution.ss_residual)}]/{fit.df}]",
        f"≈ {s}",
        f"SE_m = s/√[S_xx] ≈ {s}/√[{sxx}]",
        f"≈ {rounded(of_slope)}",
        "SE_b = s·√[1/n + x̄²/S_xx]",
        f"≈ {s}·√[1/{n} + [{factor(sums.mean_x)}²]/[{sxx}]]",
        f"≈ {rounded(of_intercept)}",
    )
    sheet.record(residual_sd=fit.residual_sd, slope_error=of_slope, intercept_error=of_intercept)


def _prediction(sheet: Sheet, x: Fraction, m: Fraction, b: Fraction) -> None:
    span = sheet.points.sums.x
    sheet.step(f"Predict y at x = {exact(x)}")
    sheet.show(f"ŷ = {factor(m)}·{factor(x)} {plus(b)}", answer(m * x + b))
    if not span.low <= x <= span.high:
        sheet.say(
            f"The data run only from x = {numbers.number(span.low, 7)} to "
            f"{numbers.number(span.high, 7)}, so this is an extrapolation: nothing shows that "
            "the line holds here."
        )
    sheet.record(prediction=m * x + b)


def _prediction_intervals(sheet: Sheet, fit: Fit, x: Fraction, height: Fraction) -> None:
    sums, alpha = fit.sums, 1 - fit.confidence_level
    t, s = critical_t(alpha, fit.df), fraction_root(fit.solution.ss_residual / fit.df)
    leverage = Fraction(1, fit.n) + (x - sums.mean_x) ** 2 / sums.sxx
    sheet.step(f"Give {numbers.level(fit.confidence_level)} intervals at x = {exact(x)}")
    sheet.say(f"With the critical t on {fit.df} df, and h to measure how far x is from the data:")
    sheet.show(
        f"t ≈ {rounded(t)}",
        "h = 1/n + [(x - x̄)²]/S_xx",
        f"= 1/{fit.n} + [({exact(x)} {plus(-sums.mean_x)})²]/[{exact(sums.sxx)}]",
        answer(leverage),
    )
    for subject, root, scatter in (("The mean of y", "h", 0), ("A new y", "1 + h", 1)):
        margin = Fraction(t) * s * fraction_root(scatter + leverage)
        low, high = rounded(height - margin), rounded(height + margin)
        sheet.say(f"{subject} plausibly lies between {low} and {high}:")
        sheet.show(f"ŷ ± t·s·√[{root}] ≈ {rounded(height)} ± {rounded(margin)}")

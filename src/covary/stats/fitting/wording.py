"""Put a finished fit into words."""

import math

from covary.display import numbers
from covary.display.document import Detail, Document, Facts, Heading, Node, Paragraph, Table, Text
from covary.display.spelling import counted
from covary.stats.fitting.fitted import Fit
from covary.stats.fitting.prediction import x_range_text
from covary.stats.page_parts import diagnostic_nodes, fit_apa_nodes

_STEEP_POWER = 20  # Past this a doubling of x lies far outside any data.


def describe(fit: Fit) -> Document:
    """Return the document of a fit."""
    nodes: list[Node] = [
        Paragraph(fit.equation, "lead"),
        Detail(lambda: [fit.chart()]),
        Paragraph(" ".join(filter(None, [_how(fit), *meanings(fit), r_squared_meaning(fit)]))),
        _coefficient_table(fit),
        Facts(_facts(fit)),
        fit.small_print(),
        Detail(lambda: _assumptions(fit) + diagnostic_nodes(fit) + fit_apa_nodes(fit)),
    ]
    title = f"{fit.family.noun.capitalize()} of {fit.y_name} on {fit.x_name}"
    return Document(title, nodes)


def r_squared_meaning(fit: Fit) -> str:
    """Say what share of the variation the fit accounts for, and of what."""
    if fit.r_squared is None:
        return f"{fit.y_name} is constant, so there is no R²." if fit.sums.y.constant else ""
    shape = "line" if fit.family.straight else "curve"
    y = f"ln({fit.y_name})" if fit.family.errors_on_log else fit.y_name
    if fit.r_squared < 0:
        return f"The {shape} fits worse than the mean of {y} does."
    weighted = "weighted " if "weighted" in fit.r_squared_scale else ""
    about = "" if fit.family.intercept else " about zero"
    return (
        f"The {shape} accounts for {numbers.percent(fit.r_squared)} of the {weighted}variation "
        f"in {y}{about}, and leaves {numbers.percent(1 - fit.r_squared)} unexplained."
    )


def _assumptions(fit: Fit) -> list[Node]:
    """Return the verdict's checks, which are those of a plain least-squares line."""
    from covary.stats.correlation import correlation_of
    from covary.stats.verdict.judgement import judge

    if fit.model != "line" or fit.weights or not fit.centroid or fit.r_squared is None:
        return []
    with fit.pair.held() as pair:
        verdict = judge(correlation_of(pair), correlation_of(pair, "spearman"), fit, None)
    return [Heading("Assumptions"), verdict.checks]


def _how(fit: Fit) -> str:
    if not fit.df:
        return (
            f"With {counted(fit.n, 'point')} the {fit.family.noun} is exact, "
            "which leaves nothing to estimate its errors from."
        )
    if fit.residual_sd is None and fit.model == "robust":
        return (
            f"{fit.solution.sums.n:,} of the {fit.n:,} rows lie exactly on this line. It ignores "
            "the rest, which leaves nothing to estimate its errors or R² from."
        )
    if fit.model == "robust":
        return "This line follows the bulk of the rows and gives little weight to those far off."
    if fit.family.errors_on_log:
        return f"Fitted to ln({fit.y_name}), as a graphing calculator does."
    return f"Fitted to {fit.y_name} itself, by nonlinear least squares." if fit.family.log_y else ""


def meanings(fit: Fit) -> list[str]:
    """Say what the coefficients mean, as associations and never as effects."""
    x, y, last = fit.x_name, fit.y_name, fit.coefficients[-1]
    if fit.degree > 1 or last is None:
        return []
    in_days = fit.pair.x.kind in ("date", "duration")
    step = f"Each day of {x}" if in_days else f"Each 1 more in {x}"
    if fit.family.log_x:
        steep = fit.family.log_y and abs(last) > _STEEP_POWER
        step, ratio = (f"Each 1% more in {x}", 1.01) if steep else (f"Each doubling of {x}", 2)
        if fit.family.log_y and abs(last) * math.log(ratio) > 700:
            return []
        last = ratio**last if fit.family.log_y else last * math.log(ratio)
    if fit.family.log_y:
        digits = numbers.digits_to_resolve(last, abs(last - 1))
        return [f"{step} goes with {numbers.number(last, digits)} times as much {y}."]
    days = " days" if fit.pair.y.kind in ("date", "duration") else ""
    change = f"{numbers.number(abs(last))}{days} {'more' if last > 0 else 'less'}"
    sentences = [f"{step} goes with {change if last else 'no change'} in {y}, on average."]
    dated = "date" in (fit.pair.x.kind, fit.pair.y.kind)
    if fit.family.straight and fit.family.intercept and not dated:
        inside = fit.sums.x.low <= 0 <= fit.sums.x.high
        caveat = "" if inside else f", though 0 is outside the data ({x_range_text(fit)})"
        sentences.append(
            f"Where {x} is 0, the line puts {y} at {numbers.number(fit.intercept)}{caveat}."
        )
    return sentences


def _term_names(fit: Fit) -> list[str]:
    if fit.family.log_x or fit.family.log_y:
        return ["a", "b"]
    if fit.family.straight:
        names = ["Intercept", "Slope"]
    else:
        names = ["Constant", fit.x_name, *(f"{fit.x_name}^{k}" for k in range(2, fit.degree + 1))]
    return names if fit.family.intercept else names[1:]


def _coefficient_table(fit: Fit) -> Table:
    header = ["", "estimate"]
    errors = fit.standard_errors
    digits = [
        max(6, numbers.digits_to_resolve(*both))
        for both in zip(fit.coefficients, errors, strict=True)
    ]
    columns = [_term_names(fit), list(map(numbers.number, fit.coefficients, digits))]
    if fit.solution.variance is not None:
        error = "robust error" if fit.errors == "robust" else "std. error"
        header += [error, f"{numbers.level(fit.confidence_level)} interval", "p"]
        columns.append([numbers.number(value) for value in errors])
        columns.append([numbers.interval(ends) for ends in fit.intervals])
        columns.append(list(map(numbers.pvalue, fit.pvalues, fit.log10_pvalues)))
    return Table(header, list(zip(*columns, strict=True)))


def _facts(fit: Fit) -> list[tuple[str, Text]]:
    scale = (
        "" if fit.r_squared_scale == "y" and fit.family.straight else f" (on {fit.r_squared_scale})"
    )
    facts: list[tuple[str, Text]] = [("R²", numbers.coefficient(fit.r_squared) + scale)]
    if fit.solution.variance is not None:
        facts.append(("Residual SD", f"{numbers.number(fit.residual_sd)} on {fit.df:,} df"))
    if fit.family.log_x or fit.family.log_y:
        shapes = {"exponential": "a*b^x", "power": "a*x^b", "logarithmic": "a + b*ln(x)"}
        facts.append(("Form", f"y = {shapes[fit.model]}"))
    if forms := fit.forms:
        facts += [("As a + bx", forms["a+bx"]), ("Via centroid", forms["point-slope"])]
    if "date" in (fit.pair.x.kind, fit.pair.y.kind):
        facts.append(("Dates", "counted in days; in the table, from 1970-01-01"))
    if fit.weights:
        facts.append(("Weights", fit.weights))
    if fit.pair.small and (test := fit.lack_of_fit):
        misses = test.pvalue <= 1 - fit.confidence_level
        verdict = "the fit misses the means" if misses else "no sign of it"
        p = f"p = {numbers.pvalue(test.pvalue)}" if test.pvalue else "p < 1e-300"
        ratio = f"F({test.df[0]}, {test.df[1]}) = {numbers.number(test.statistic, 3)}"
        facts.append(("Lack of fit", f"{ratio}, {p}: {verdict}"))
    return facts

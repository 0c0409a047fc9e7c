"""Parts of a report that only a page has room for. Put them in `Detail` nodes."""

import re
from typing import TYPE_CHECKING

from covary.display import numbers
from covary.display.charts import Panels
from covary.display.document import Heading, Node, Quote
from covary.display.spelling import listing

if TYPE_CHECKING:
    from covary.stats.correlation import Correlation
    from covary.stats.fitting import Fit

_SYMBOLS = {"pearson": "*r*", "spearman": "*r*ₛ", "kendall": "τ"}
_KINDS = {
    "pearson": "correlation",
    "spearman": "Spearman correlation",
    "kendall": "Kendall correlation",
}


def diagnostic_nodes(fit: "Fit") -> list[Node]:
    """Return the residual plot and the normal quantile plot, if there are residuals to see."""
    from covary.stats.fitting.pictures import quantile_chart, residual_chart

    if not fit.residual_sd:
        return []
    values = fit.row_values()
    charts = [residual_chart(fit, values), quantile_chart(fit, values)]
    return [Heading("Residuals"), Panels(charts)]


def apa_nodes(result: "Correlation") -> list[Node]:
    """Return a sentence that reports a correlation in APA style, if it has a test."""
    if result.pvalue is None:
        return []
    controls = getattr(result, "control", ())
    kind = f"partial {_KINDS[result.method]}" if controls else _KINDS[result.method]
    between = f"{kind} between {result.x_name} and {result.y_name}"
    between += f", controlling for {listing(controls)}" if controls else ""
    significant = result.pvalue <= result.alpha
    if result.null:
        relation = {"two-sided": "different from", "greater": "above", "less": "below"}
        claim = (
            f"The {between}{',' * bool(controls)} was {'' if significant else 'not '}significantly "
            f"{relation[result.alternative]} {_bare(f'{result.null:g}')}"
        )
    elif significant:
        size = "very weak" if result.strength == "trivial" else result.strength
        claim = f"There was a {size} {result.direction} {between}"
    else:
        side = {"two-sided": "", "greater": "positive ", "less": "negative "}[result.alternative]
        claim = f"There was no significant {side}{between}"

    size = f"(*N* = {result.n:,})" if result.method == "kendall" else f"({result.free_rows - 2})"
    figures = f", {_SYMBOLS[result.method]}{size} = {_two_places(result.estimate)}"
    if result.interval:
        ends = ", ".join(map(_two_places, result.interval))
        figures += f", {numbers.level(result.confidence_level)} CI [{ends}]"
    figures += f", *p* {_pvalue(result.pvalue, result.alpha)}"
    figures += "." if result.alternative == "two-sided" else ", one-tailed."
    return _quoted(claim, figures)


def fit_apa_nodes(fit: "Fit") -> list[Node]:
    """Return a sentence in APA style: a line's slope with its test, or else a curve's R²."""
    if fit.r_squared is None or not fit.df:
        return []
    share = f"*R*² = {_two_places(fit.r_squared)}"
    share += "" if fit.r_squared_scale == "y" else f" ({fit.r_squared_scale})"
    slope, error, ends, p = fit.slope, fit.standard_errors[-1], fit.intervals[-1], fit.pvalues[-1]
    if slope is None or not error or ends is None or p is None:
        claim = f"{fit.y_name} was modelled on {fit.x_name} by the {fit.family.noun} {fit.equation}"
        return _quoted(claim, f", {share}, *N* = {fit.n:,}.")
    alpha = round(1 - fit.confidence_level, 16)
    claim = (
        f"In a {'robust ' * (fit.model == 'robust')}linear regression, {fit.x_name} was "
        f"{'' if p <= alpha else 'not '}a significant predictor of {fit.y_name}"
    )
    digits = numbers.digits_to_resolve(slope, error) - 1
    b, low, high = (numbers.number(value, digits) for value in (slope, *ends))
    figures = (
        f", *b* = {b}, {numbers.level(fit.confidence_level)} CI [{low}, {high}], "
        f"*t*({fit.df}) = {slope / error:.2f}, *p* {_pvalue(p, alpha)}, {share}."
    )
    return _quoted(claim, figures)


def _quoted(claim: str, figures: str) -> list[Node]:
    """Join a claim, which holds the user's words, to figures whose *symbols* go in italics."""
    first, *rest = re.sub(r"-(?=[\d.])", "−", figures).split("*")
    return [Heading("In APA style"), Quote([claim + first, *rest])]


def _two_places(r: float) -> str:
    """Write a coefficient to two decimals, or more where two would make it look perfect."""
    text = f"{r:z.2f}"
    return _bare(numbers.coefficient(r) if abs(r) < abs(float(text)) == 1 else text)


def _pvalue(p: float, alpha: float) -> str:
    """Write p to three decimals, or more where three would put it on the wrong side of alpha."""
    if p < 0.001:
        return "< .001"
    places = 3
    while p > alpha >= round(p, places):
        places += 1
    return "> .999" if p > 0.999 else f"= {_bare(f'{p:.{places}f}')}"


def _bare(number: str) -> str:
    """Drop the zero before the point, as APA does for a number that cannot pass 1."""
    return re.sub(r"^(-?)0\.", r"\1.", number).replace("-", "−")

"""Put a finished correlation into words."""

from covary.display import numbers
from covary.display.document import Detail, Document, Facts, Node, Paragraph, Text
from covary.stats.correlation.critical import signed
from covary.stats.correlation.pearson import Correlation
from covary.stats.page_parts import apa_nodes


def describe(result: Correlation) -> Document:
    """Return the document of a correlation."""
    nodes: list[Node] = [
        Paragraph(_sentence(result), "lead"),
        Detail(lambda: [result.chart()]),
        Facts(_facts(result)),
        result.small_print(),
        Detail(lambda: apa_nodes(result)),
    ]
    return Document(f"{result.title} of {result.x_name} and {result.y_name}", nodes)


def summary(result: Correlation) -> str:
    """Return the coefficient, its interval and its p-value in one line."""
    parts = [numbers.coefficient(result.estimate).rjust(6)]
    if result.interval:
        level = numbers.level(result.confidence_level)
        parts.append(f"{level} CI {numbers.interval(result.interval, numbers.coefficient)}")
    if result.pvalue is not None:
        exact = " (exact)" if result.test.startswith("exact") else ""
        parts.append(f"p = {numbers.pvalue(result.pvalue, result.log10_pvalue)}{exact}")
    return "   ".join(parts)


def caption(result: Correlation) -> list[str]:
    """Return the lines that a figure carries."""
    return [f"{result.title} = {numbers.coefficient(result.estimate)}", f"n = {result.n:,}"]


def _sentence(result: Correlation) -> str:
    kind = "linear" if result.method == "pearson" else "rank"
    size = "no" if result.direction == "none" else f"a {result.strength} {result.direction}"
    found = f"{result.x_name} and {result.y_name} have {size} {kind} correlation"
    if result.pvalue is None:
        return f"{found}, but {result.n} pairs are too few to test it."
    relation = {"two-sided": "different from", "greater": "above", "less": "below"}
    return (
        f"{found}, which is {'' if result.pvalue <= result.alpha else 'not '}significantly "
        f"{relation[result.alternative]} {result.null:g} at α = {result.alpha:g}."
    )


def _facts(result: Correlation) -> list[tuple[str, Text]]:
    facts: list[tuple[str, Text]] = [(result.title, numbers.coefficient(result.estimate))]
    if result.interval:
        robust = " (robust)" if result.errors == "robust" else ""
        ends = numbers.interval(result.interval, numbers.coefficient)
        facts.append((f"{numbers.level(result.confidence_level)} interval", ends + robust))
    if result.pvalue is not None:
        sides = "two-sided" if result.alternative == "two-sided" else "one-sided"
        p = numbers.pvalue(result.pvalue, result.log10_pvalue)
        test = "t-test" if result.test == "t" else result.test
        facts.append(("p", f"{p} ({sides}, {test})"))
    if result.statistic is not None and not result.test.startswith("exact"):
        statistic = numbers.number(result.statistic)
        facts.append(("t", f"{statistic} on {result.df:,} df") if result.df else ("z", statistic))
    if result.critical_value is not None:
        facts.append(("Critical value", signed(result.critical_value, result.alternative)))
    if result.method == "pearson":
        facts.append(("Covariance", f"{numbers.number(result.covariance)} (dividing by n - 1)"))
    return facts

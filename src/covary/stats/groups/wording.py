"""Put finished groups into words."""

import numpy as np

from covary.display import numbers
from covary.display.document import Detail, Document, Node, Paragraph, Table
from covary.display.spelling import counted, listing
from covary.stats.correlation import Correlation
from covary.stats.exact import to_float
from covary.stats.groups.result import ALPHA, Groups
from covary.stats.groups.story import Story, story_of
from covary.stats.many_tests import SYMBOLS, pvalue_text

_ROWS_BESIDE_ANALYSIS, _ROWS_ON_SCREEN = 6, 12
_MOST_GROUPS_PLOTTED = 6  # A terminal can tell no more apart.
_NAMED = 3
_LONGEST_LABEL = 28


def describe(result: Groups) -> Document:
    """Return the document of some groups."""
    plotted = result.pair.small and len(result.sizes) <= _MOST_GROUPS_PLOTTED
    nodes: list[Node] = [
        Paragraph(sentence(result), "lead"),
        result.chart() if plotted else Detail(lambda: [result.chart()]),
        *table_nodes(result, _ROWS_ON_SCREEN),
        result.small_print(),
    ]
    return Document(f"{result.y_name} against {result.x_name}, by {result.by}", nodes)


def sentence(result: Groups) -> str:
    """Return how the groups compare with the whole."""
    if story := story_of(result):
        return story_sentence(result, story)
    pooled = f"{_stated(result.pooled)} over all rows"
    if result.within is None:
        return (
            f"{pooled}, but in no group of {result.by} do both {result.x_name} and "
            f"{result.y_name} vary, so nothing can be said within groups."
        )
    within = f"{_stated(result.within)} within the groups of {result.by}"
    return f"{result.x_name} and {result.y_name} have {pooled}, and {within}."


def story_sentence(result: Groups, story: Story) -> str:
    """Return the reversal or the explanation, with its evidence."""
    pooled, within = result.pooled, result.within
    assert within is not None
    verb = "reverses" if story == "reversed" else "all but vanishes"
    return (
        f"The association {verb} within the groups of {result.by}: {_stated(pooled)} over all "
        f"rows, but {numbers.coefficient(within.estimate)} within groups (p = {_p(within)})."
    )


def table_nodes(result: Groups, most: int = _ROWS_BESIDE_ANALYSIS) -> list[Node]:
    """Return the table of the largest groups, and the remarks on it."""
    count = len(result.sizes)
    shown = np.sort(np.argsort(-result.sizes, kind="stable")[:most]).tolist()
    rows = [_group_row(result, group) for group in shown]
    if count > most:
        rest = int(result.sizes.sum() - result.sizes[shown].sum())
        rows.append([f"{count - most:,} more", f"{rest:,}", "", "", "", ""])
    rows += _summary_rows(result)
    header = [result.by, "n", SYMBOLS[result.method], "p", "Slope", "Intercept"]
    width = len(header) if result.measured else 4
    table = Table(header[:width], [row[:width] for row in rows])
    remarks = " ".join(_remarks(result))
    return [table, Paragraph(remarks, "note")] if remarks else [table]


def _group_row(result: Groups, group: int) -> list[str]:
    estimates, pvalues = result.coefficients[:2]
    cells = [numbers.coefficient(float(estimates[group])), pvalue_text(float(pvalues[group]))]
    cells += [numbers.number(float(values[group])) for values in result.lines]
    return [_label(result, group), f"{result.sizes[group]:,}", *cells]


def _summary_rows(result: Groups) -> list[list[str]]:
    sums = result.pair.sums()
    intercept = sums.mean_y - sums.slope * sums.mean_x
    whole = [numbers.number(to_float(v)) for v in (sums.slope, intercept)]
    common = [numbers.number(float(result.sums.spread.total().slope[0])), ""]
    summaries = (("Within groups", result.within, common), ("All rows", result.pooled, whole))
    return [
        [name, f"{result.n:,}", numbers.coefficient(found.estimate), _p(found), *line]
        for name, found, line in summaries
        if found is not None
    ]


def _remarks(result: Groups) -> list[str]:
    remarks = []
    if test := result.slopes_test:
        verb = "differ" if test.pvalue <= ALPHA else "do not differ significantly"
        p = pvalue_text(test.pvalue)
        remarks.append(f"The slopes {verb} (p {p if p.startswith('<') else '= ' + p}).")
    sizes, (run, rise, scatter) = result.sizes, result.sums.moments.spread
    troubles = {
        "Too few rows to test": sizes < 3,
        f"{result.x_name} is constant": (sizes >= 3) & (run == 0),
        f"{result.y_name} is constant": (sizes >= 3) & (rise == 0) & (scatter == 0),
    }
    for trouble, found in troubles.items():
        if len(places := found.nonzero()[0]):
            named = [_label(result, group) for group in places[:_NAMED].tolist()]
            named += [counted(len(places) - _NAMED, "more group")] if len(places) > _NAMED else []
            remarks.append(f"{trouble} in {listing(named)}.")
    if result.coefficients.approximate:
        remarks.append("With so many groups, the p-values of small ones are approximate.")
    return remarks


def _label(result: Groups, group: int) -> str:
    label = result.label(group)
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _stated(found: Correlation) -> str:
    return f"{SYMBOLS[found.method]} = {numbers.coefficient(found.estimate)}"


def _p(found: Correlation) -> str:
    return numbers.pvalue(found.pvalue, found.log10_pvalue)

"""Put a finished matrix into words."""

from typing import Any

import numpy as np

from covary.display import numbers
from covary.display.document import (
    Advice,
    Call,
    Detail,
    Document,
    Node,
    Paragraph,
    Span,
    Table,
    Text,
)
from covary.display.spelling import counted, listing
from covary.inputs.orders import order_option
from covary.stats.many_tests import SYMBOLS, pvalue_text
from covary.stats.matrix.adjusting import TITLES
from covary.stats.matrix.choosing import UNREADABLE
from covary.stats.matrix.result import Matrix

_ALPHA = 0.05
_PAIRS_SHOWN, _RANKED_SHOWN = 8, 12
_NAMED, _REFUSALS_QUOTED = 6, 3
_FINDINGS = {"unequal_spread": "unequal spread", "non_normal": "non-normal", "serial": "drifting"}


def describe(result: Matrix) -> Document:
    """Return the document of a matrix."""
    columns = result.strongest(_PAIRS_SHOWN if result.target is None else _RANKED_SHOWN)
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    pairs = [dict(zip(columns, row, strict=True)) for row in rows]
    pairs = [
        pair | {"x": result.names[pair["x"]], "y": result.names[pair["y"]]}
        for pair in pairs
        if not np.isnan(pair["estimate"])
    ]
    nodes: list[Node] = [Paragraph(_sentence(result, pairs), "lead")]
    if pairs:
        drawn = result.target is None and result.mapped
        nodes += [result.chart() if drawn else Detail(lambda: [result.chart()])]
        nodes += [_table(result, pairs), *_next_steps(result, pairs)]
    nodes.append(Paragraph([f"{counted(result.rows, 'row')}.", *note(result)], "note"))
    against = f"against {result.target}" if result.target else "of every pair"
    return Document(f"{result.title} {against}", nodes)


def note(result: Matrix) -> list[Span]:
    """Return the small print: the adjustment, and whatever was skipped, missing or assumed."""
    entries, notes = result.survey.entries, []
    tests = np.count_nonzero(entries.pvalues >= 0)
    if TITLES[result.adjust] and tests > 1:
        notes.append(f"Adjusted p allows for {tests:,} tests ({TITLES[result.adjust]}).")
    usable = np.array([name not in result.reasons for name in result.names])
    usable = usable[entries.left] & usable[entries.right]
    if (entries.n[usable] < result.rows).any():
        notes.append("Each pair uses its own complete rows.")
    if lacking := int(np.isnan(entries.estimates[usable]).sum()):
        notes.append(
            f"No coefficient for {counted(lacking, 'pair')}: too few shared rows, or a column "
            "that is constant in them."
        )
    if result.survey.approximate:
        notes.append("With so many pairs, the p-values of small samples are approximate.")
    notes += result.source.notes(result.names)
    return [*(f" {text}" for text in notes), *_skipped(result.reasons)]


def _skipped(reasons: dict[str, Text]) -> list[Span]:
    """List columns that share a reason together, then the first few that were refused."""
    by_reason: dict[str, list[str]] = {}
    refusals: list[list[Span]] = []
    for name, reason in reasons.items():
        if isinstance(reason, list) and len(refusals) < _REFUSALS_QUOTED:
            refusals.append([f" Skipped {name}: ", *reason])
        else:
            by_reason.setdefault(reason if isinstance(reason, str) else UNREADABLE, []).append(name)
    spans: list[Span] = []
    for reason, names in by_reason.items():
        more = [f"{len(names) - _NAMED:,} more"] if len(names) > _NAMED else []
        each = "each" if len(names) > 1 else "it"
        spans.append(f" Skipped {listing([*names[:_NAMED], *more])}: {each} {reason}.")
    return spans + [span for refusal in refusals for span in refusal]


def _sentence(result: Matrix, pairs: list[dict[str, Any]]) -> str:
    if not pairs:
        return "No two columns vary over rows that they share, so there is nothing to correlate."
    top, total = pairs[0], int(np.isfinite(result.survey.entries.estimates).sum())
    size = f"{_symbol(result, top)} = {numbers.coefficient(top['estimate'])}"
    chance = "" if top["adjusted_pvalue"] <= _ALPHA else ", which could be chance"
    if result.target is None:
        found = f"Of {counted(total, 'pair')}, the strongest is {top['x']} and {top['y']}"
    else:
        found = f"Of {counted(total, 'column')}, {top['x']} goes most closely with {top['y']}"
    return f"{found} ({size}){chance}."


def _symbol(result: Matrix, pair: dict[str, Any]) -> str:
    return "η" if {pair["x"], pair["y"]} & set(result.categories) else SYMBOLS[result.method]


def _table(result: Matrix, pairs: list[dict[str, Any]]) -> Table:
    symbols = " or ".join(sorted({_symbol(result, pair) for pair in pairs}, key="η".__eq__))
    tests = {"p": "pvalue"} | ({"Adjusted p": "adjusted_pvalue"} if TITLES[result.adjust] else {})
    rows = [
        [
            pair["x"],
            pair["y"] if result.target is None else _verdict(result, pair),
            numbers.coefficient(pair["estimate"]),
            f"{pair['n']:,}",
            *(pvalue_text(pair[key]) for key in tests.values()),
        ]
        for pair in pairs
    ]
    words = ["x", "y"] if result.target is None else ["Column", "Verdict"]
    return Table([*words, symbols, "n", *tests], rows, text_columns=2)


def _verdict(result: Matrix, pair: dict[str, Any]) -> str:
    if _symbol(result, pair) == "η":
        return "(η of categories)" if pair["x"] in result.categories else ""
    if (leader := result.leaders.get(pair["x"])) is None:
        return ""
    findings = [_FINDINGS.get(kind, kind) for kind in leader.findings]
    return ", ".join(findings) or ("no evidence" if leader.form == "none" else "sound")


def _next_steps(result: Matrix, pairs: list[dict[str, Any]]) -> list[Node]:
    """Point at the first leader with a finding, or else at the strongest pair of numbers."""

    def look_at(x: str, y: str) -> Call:
        orders = list(dict.fromkeys(result.orders[k] for k in (x, y) if k in result.orders))
        options = (order_option(orders),) if orders else ()
        return Call("analyze", *result.source.arguments([x, y]), options)

    for name, leader in result.leaders.items():
        if leader.findings:
            return [Advice(leader.sentence, look_at(name, str(result.target)))]
    for pair in pairs:
        if _symbol(result, pair) != "η":
            text = "A coefficient can hide a curve or rest on one row, so look at a pair."
            return [Advice(text, look_at(pair["x"], pair["y"]))]
    return []

"""What the page draws: the points of a table, and the statistics of the points as they stand."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from covary.display import numbers
from covary.display.spelling import counted, spell
from covary.errors import CovaryError, DataError
from covary.explorer.questions import Fields, refusal
from covary.explorer.scatter import Edited, Rows, Scatter
from covary.explorer.tables import Tables
from covary.inputs.column import Column
from covary.inputs.selection import Selection
from covary.inputs.source import SMALL_ROWS, Source
from covary.kernels import compiler
from covary.stats.analysis import Analysis, analysis_of
from covary.stats.fitting import Fit, fit_of, model_named
from covary.stats.groups import Groups, third_variable
from covary.stats.pair import Pair

Reply = dict[str, Any]

MAX_GROUPS = 12
_MOST_OUTLIERS = 500
_CURVE_POINTS = 80


def opened(tables: Tables, choice: Fields) -> Reply:
    """Return a table's columns, then the points of the chosen two or why they cannot be had."""
    table, source = tables.table(choice), tables.source(choice)
    given = [choice.get(role, str, "") for role in ("x", "y", "group")]
    x, y, group = (name and source.find(name) for name in given)
    numeric = list(dict.fromkeys([*source.numeric_names(), *filter(None, (x, y))]))
    x = x or next((name for name in numeric if name != y), "")
    y = y or next((name for name in numeric if name != x), "")
    group = "" if group in (x, y) else group
    chosen = {"table": choice.get("table", str), "reading": choice.get("reading", dict, {})}
    chosen |= {"x": x, "y": y, "group": group}
    reply = {"choice": chosen, "title": table.title, "names": source.names, "numeric": numeric}
    try:
        if not (x and y):
            # Reading another column gives the reason why it is not numbers.
            other = next((name for name in reversed(source.names) if name != x), None)
            if other:
                Scatter(source, [x or other, other])
            raise DataError(f"{table.title!r} needs two columns of numbers or dates.")
        if x == y:
            raise DataError(f"{x!r} is both x and y. Choose two columns.")
        if choice.get("suggest", bool, False) and not group:
            chosen["group"] = group = _telling_group(source, x, y)
        scatter = tables.scatter(Fields(chosen), source)
        groupable = [name for name in _groupable(source, group) if name not in (x, y)]
        reply |= _points(scatter, scatter.drawn) | {"groupable": groupable}
    except CovaryError as error:
        return reply | {"refusal": refusal(error)}
    notes = [*source.notes(scatter.names), table.credit]
    if dropped := scatter.count - len(scatter.complete):
        notes.insert(0, f"Dropped {counted(dropped, 'row')} with a missing value.")
    return reply | {
        "count": scatter.count,
        "complete": len(scatter.complete),
        "dates": [column.kind == "date" for column in scatter.columns[:2]],
        "note": " ".join(filter(None, notes)),
    }


def viewed(tables: Tables, question: Fields) -> Reply:
    """Return the verdict and the curve, or a message in place of whichever cannot be had."""
    data = Edited(tables.scatter(question.part("choice")), question)
    model = model_named(question.get("model", str, "line"))
    added = np.arange(data.base.count, data.count)
    n = len(data.base.complete) + len(added) - len(set(data.unused))
    reply: Reply = {"n": n}
    if n < 3:
        return reply | {"message": f"A verdict needs three points. Add {3 - n}{' more' * (n > 0)}."}
    dragging = question.get("dragging", bool, False)
    analysis, pair = None, Pair(data, data.names[:2], Selection.checked(exclude=data.unused))
    with _without_compiling() if dragging or n <= SMALL_ROWS else nullcontext(), pair.held():
        try:
            analysis = analysis_of(pair, next(iter(data.names[2:]), None), exact=not dragging)
            reply |= _verdict(analysis, data)
        except DataError as error:
            reply["message"] = refusal(error)["message"]
        try:
            line = analysis.fit if analysis and model.name == "line" else None
            fit = line or fit_of(pair, model)
            reply |= _curve(fit)
            if question.get("residuals", bool, False):
                rows = np.setdiff1d(np.append(data.base.drawn, added), data.unused)
                across, up = (column.take(rows).floats() for column in data.columns[:2])
                reply["residuals"] = {"x": across, "y": up, "fitted": fit.curve(across).y}
        except DataError as error:
            reply.setdefault("message", refusal(error)["message"])
    return reply


@contextmanager
def _without_compiling() -> Iterator[None]:
    """Keep to NumPy, which gives the same bits: loading Numba would freeze a drag."""
    usual, compiler.PATIENCE = compiler.PATIENCE, math.inf
    try:
        yield
    finally:
        compiler.PATIENCE = usual


def _telling_group(source: Source, x: str, y: str) -> str:
    """Return the column that `analyze` would find to change the story, if there is one."""
    try:
        found = third_variable(Pair(source, (x, y)), None).groups
    except DataError:
        return ""
    return found.by if found and len(found.sizes) <= MAX_GROUPS else ""


def _groupable(source: Source, chosen: str) -> list[str]:
    """Return the columns that start with a few values, each of them repeated."""
    names = []
    for column in source.preview():
        values = column.values[~column.missing()]
        if 0 < len(np.unique(values)) <= min(MAX_GROUPS, len(values) / 2):
            names.append(column.name)
    return list(dict.fromkeys([*names, *filter(None, [chosen])]))


def _points(data: Scatter | Edited, rows: Rows) -> Reply:
    x, y, *group = data.columns
    points = {"rows": rows, "x": x.take(rows).floats(), "y": y.take(rows).floats()}
    if not group:
        return {"points": points, "labels": []}
    levels = _levels(group[0])
    codes = np.where(group[0].missing()[rows], -1, levels.searchsorted(group[0].values[rows]))
    return {"points": points | {"groups": codes}, "labels": list(map(group[0].label, levels))}


def _levels(group: Column) -> Any:
    levels = np.unique(group.values[~group.missing()])
    if len(levels) > MAX_GROUPS:
        raise DataError(
            f"{group.name!r} has {len(levels):,} values, and the explorer can tell {MAX_GROUPS} "
            "groups apart. The command covary groups has no limit."
        )
    return levels


def _verdict(analysis: Analysis, data: Edited) -> Reply:
    r, rho = analysis.pearson, analysis.spearman
    assert r  # Only ordered categories have none, and they cannot be chosen.
    flagged = [row for f in analysis.findings if f.kind == "outliers" for row in f.rows]
    ends = numbers.interval(r.interval, numbers.coefficient)
    return {
        "sentence": analysis.sentence,
        "findings": [spell(finding.advice.text, "shell") for finding in analysis.findings],
        "outliers": _points(data, np.array(flagged[:_MOST_OUTLIERS], np.intp))["points"],
        "r": _figure(r.estimate, numbers.coefficient(r.estimate)),
        "rho": _figure(rho.estimate, numbers.coefficient(rho.estimate)),
        "p": _figure(r.pvalue, numbers.pvalue(r.pvalue, r.log10_pvalue)),
        "interval": _figure(r.interval, ends),
        "groups": _groups(analysis.groups) if analysis.groups else [],
    }


def _groups(groups: Groups) -> list[Reply]:
    drawn = groups.chart().groups
    assert drawn
    return [
        {
            "label": label,
            "r": numbers.coefficient(float(r)),
            "curve": curve and {"x": curve.x[[0, -1]], "y": curve.y[[0, -1]]},
        }
        for label, r, curve in zip(drawn.labels, groups.coefficients[0], drawn.curves, strict=True)
    ]


def _curve(fit: Fit) -> Reply:
    ends = float(fit.sums.x.low), float(fit.sums.x.high)
    along = np.linspace(*ends, _CURVE_POINTS)
    on_logs = fit.family.errors_on_log
    ss_residual = fit.solution.ss_residual
    return {
        "curve": fit.curve(np.exp(along) if fit.family.log_x else along),
        "equation": _figure(fit.coefficients, fit.equation),
        "rSquared": _figure(fit.r_squared, numbers.coefficient(fit.r_squared)),
        "ssResidual": _figure(None, numbers.number(ss_residual) + " (in ln y)" * on_logs),
        "scale": fit.r_squared_scale,
        "centroid": fit.centroid if fit.model == "line" else None,
    }


def _figure(value: object, text: str) -> Reply:
    return {"value": value, "text": text}

"""The verdict on the columns that lead against a target."""

from typing import NamedTuple

import numpy as np

from covary.errors import DataError
from covary.inputs.orders import Order
from covary.inputs.source import Source
from covary.stats.matrix.entries import Entries

LEADERS = 5


class Leader(NamedTuple):
    """What `analyze` says of one column against the target."""

    form: str
    findings: tuple[str, ...]  # Their kinds.
    sentence: str


def judged(
    source: Source, names: list[str], numeric: int, entries: Entries, orders: dict[str, Order]
) -> dict[str, Leader]:
    """Analyse the strongest numeric columns. One that cannot be loaded whole gets no verdict."""
    from covary.stats.analysis import analyze

    usable = (np.maximum(entries.left, entries.right) < numeric) & ~np.isnan(entries.estimates)
    order = np.argsort(-np.abs(entries.estimates), kind="stable")
    leaders = {}
    for pair in order[usable[order]][:LEADERS]:
        target, name = names[entries.left[pair]], names[entries.right[pair]]
        try:
            analysis = analyze(
                name, target, data=source, order=[orders[k] for k in (name, target) if k in orders]
            )
        except DataError:
            continue
        kinds = tuple(finding.kind for finding in analysis.findings)
        leaders[name] = Leader(analysis.form, kinds, analysis.sentence)
    return leaders

"""The assumptions behind Pearson's r, each as met, not met or beyond judging."""

from collections.abc import Sequence
from typing import NamedTuple

from covary.display.document import Check, Checks
from covary.stats.verdict import clusters, normality, serial, spread
from covary.stats.verdict.evidence import Evidence
from covary.stats.verdict.finding import Finding, Kind
from covary.stats.verdict.sentence import FEWEST_CHECKED


class _Assumption(NamedTuple):
    name: str
    met: str
    broken: str
    fewest: int  # The pairs that it takes to judge.


_ASSUMPTIONS: dict[Kind, _Assumption] = {
    "curved": _Assumption(
        "A straight line", "No bend large enough to matter.", "The trend bends.", FEWEST_CHECKED
    ),
    "outliers": _Assumption(
        "No outliers", "No row stands apart.", "Not every row fits the rest.", FEWEST_CHECKED
    ),
    "unequal_spread": _Assumption(
        "Even spread",
        "The scatter is about as wide all along.",
        "The scatter is wider in some places.",
        spread.FEWEST_ROWS,
    ),
    "non_normal": _Assumption(
        "Roughly normal",
        "No strong skew or heavy tails.",
        "The scatter is skewed or heavy-tailed.",
        normality.FEWEST_ROWS,
    ),
    "clusters": _Assumption(
        "One population",
        "No clusters that change the story.",
        "The rows fall into groups.",
        clusters.FEWEST_ROWS,
    ),
    "serial": _Assumption(
        "Independent rows",
        "The rows' order casts no doubt on r.",
        "Each row resembles the one before.",
        serial.FEWEST_ROWS,
    ),
}


def checks_of(evidence: Evidence, findings: Sequence[Finding]) -> Checks:
    """Return each assumption with its outcome."""
    found = {"clusters" if finding.kind == "reversal" else finding.kind for finding in findings}
    found |= {"unequal_spread"} if evidence.reading.spread else set()
    checks = []
    for kind, (name, met, broken, fewest) in _ASSUMPTIONS.items():
        if kind in found:
            checks.append(Check(name, False, broken))
        elif evidence.pearson.n < fewest:
            checks.append(Check(name, None, f"It takes {fewest} pairs to judge."))
        elif obstacle := _obstacle(kind, evidence, grouped="clusters" in found):
            checks.append(Check(name, None, obstacle))
        else:
            checks.append(Check(name, True, met))
    return Checks(checks)


def _obstacle(kind: Kind, evidence: Evidence, *, grouped: bool) -> str | None:
    """Say why an assumption with no finding against it has not passed either."""
    reading = evidence.reading
    if evidence.ordinal:
        return "Spearman's ρ does not need it." if kind != "serial" else "Not judged on categories."
    if evidence.without_outliers is None:
        return "The other rows do not vary."
    if grouped or reading.ring:
        return "Judge it within each part."
    if reading.drift and reading.drift.wanders:
        return "A drifting series mimics and hides such flaws."
    if reading.trailing and kind in ("curved", "outliers"):
        return "Judge it once the skew is undone."
    if reading.cloud.y.binary or (kind == "non_normal" and reading.cloud.y.discrete):
        return f"{evidence.pair.y.name} has too few distinct values."
    if kind == "non_normal" and (reading.curve or reading.spread):
        return f"Judge it once the {'curve' if reading.curve else 'spread'} is allowed for."
    return None

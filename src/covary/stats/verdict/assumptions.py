"""The assumptions behind Pearson's r, each as met, not met or beyond judging."""

from collections.abc import Sequence

from covary.display.document import Check, Checks
from covary.stats.verdict import clusters, normality, serial, spread
from covary.stats.verdict.evidence import Evidence
from covary.stats.verdict.finding import Finding, Kind
from covary.stats.verdict.sentence import FEWEST_CHECKED

# For each kind of finding: the assumption, what passing means, and the pairs needed to judge it.
_ASSUMPTIONS: dict[Kind, tuple[str, str, int]] = {
    "curved": ("A straight line", "No bend large enough to matter.", FEWEST_CHECKED),
    "outliers": ("No outliers", "No row stands apart from the rest.", FEWEST_CHECKED),
    "unequal_spread": (
        "Even spread",
        "The scatter is about as wide all along.",
        spread.FEWEST_ROWS,
    ),
    "non_normal": ("Roughly normal", "No strong skew or heavy tails.", normality.FEWEST_ROWS),
    "clusters": ("One population", "No clusters that change the story.", clusters.FEWEST_ROWS),
    "serial": ("Independent rows", "The rows' order casts no doubt on r.", serial.FEWEST_ROWS),
}


def checks_of(evidence: Evidence, findings: Sequence[Finding]) -> Checks:
    """Return each assumption with its outcome."""
    found = {"clusters" if f.kind == "reversal" else f.kind: f.advice.text for f in findings}
    if evidence.reading.spread and "curved" in found:
        found["unequal_spread"] = "The scatter about the curve is uneven."
    checks = []
    for kind, (name, passed, fewest) in _ASSUMPTIONS.items():
        if kind in found:
            checks.append(Check(name, False, found[kind]))
        elif evidence.pearson.n < fewest:
            checks.append(Check(name, None, f"It takes {fewest} pairs to judge."))
        elif obstacle := _obstacle(kind, evidence, findings):
            checks.append(Check(name, None, obstacle))
        else:
            checks.append(Check(name, True, passed))
    return Checks(checks)


def _obstacle(kind: Kind, evidence: Evidence, findings: Sequence[Finding]) -> str | None:
    """Say why an assumption with no finding against it has not passed either."""
    reading, kinds = evidence.reading, {finding.kind for finding in findings}
    if evidence.ordinal:
        return "Spearman's ρ does not need it." if kind != "serial" else "Not judged on categories."
    if evidence.without_outliers is None:
        return "The other rows do not vary."
    if kinds & {"clusters", "reversal"} or reading.ring:
        return "Judge it within each part."
    if reading.drift and reading.drift.wanders:
        return "A drifting series mimics and hides such flaws."
    if len(reading.cloud.y.levels) == 2 or (kind == "non_normal" and reading.cloud.y.discrete):
        return f"{evidence.pair.y.name} has too few distinct values."
    if kind == "non_normal" and (reading.curve or reading.spread):
        return f"Judge it once the {'curve' if reading.curve else 'spread'} is allowed for."
    return None

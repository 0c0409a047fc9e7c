"""From an open pair to its verdict."""

from fractions import Fraction
from typing import NamedTuple

from covary.display.charts import Scatter
from covary.display.document import Advice, Checks
from covary.stats.correlation import Correlation
from covary.stats.correlation.pearson import strength_of
from covary.stats.fitting import Fit
from covary.stats.groups import Groups, ThirdVariable
from covary.stats.verdict.assumptions import checks_of
from covary.stats.verdict.cloud import Places
from covary.stats.verdict.evidence import Evidence, Form
from covary.stats.verdict.finding import Finding
from covary.stats.verdict.picture import picture_of, thinned
from covary.stats.verdict.reading import Reading, read
from covary.stats.verdict.sentence import sentence_of
from covary.stats.verdict.wording import findings_of


class Verdict(NamedTuple):
    """All that is kept of one look at the rows."""

    form: Form
    direction: str
    strength: str
    ranked: bool  # Whether Spearman's ρ is the coefficient to trust.
    sentence: str
    findings: tuple[Finding, ...]
    checks: Checks
    sketch: Scatter  # The plot, with a bounded sample of the points.
    outliers: Places  # Among the complete rows.


def judge(
    pearson: Correlation, spearman: Correlation, line: Fit | None, third: ThirdVariable
) -> Verdict:
    """Read the rows of a pair, whose coefficients and third variable are known."""
    pair, groups = pearson.pair, third.groups
    rows = pair.rows()
    reading = read(*rows.columns[:2])
    findings, reversed_by = [], None
    if groups and third.text and third.call:
        findings, reversed_by = [Finding("reversal", Advice(third.text, third.call))], groups.by
        reading = _beside_groups(reading, groups)
    evidence = Evidence(pair, rows, reading, pearson, spearman)
    findings += findings_of(evidence)
    return Verdict(
        evidence.form,
        evidence.direction,
        strength_of(evidence.size),
        evidence.ranked,
        sentence_of(evidence, reversed_by),
        tuple(findings),
        checks_of(evidence, findings),
        thinned(picture_of(evidence, line, groups)),
        reading.outliers,
    )


def _beside_groups(reading: Reading, groups: Groups) -> Reading:
    """Drop what the groups account for: all but outliers, and a curve that fits better."""
    if (curve := reading.curve) and groups.measured:
        left = Fraction(float(groups.sums.spread.total().scatter[0])) ** 2
        if left / groups.pair.sums().syy > 1 - curve.r_squared:
            return Reading(reading.cloud, reading.outliers, curve)
    return Reading(reading.cloud) if curve else Reading(reading.cloud, reading.outliers)

"""From an open pair to its verdict."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from covary.display.document import Advice, Checks
from covary.errors import DataError
from covary.inputs.column import Batch
from covary.stats.coding import compactly_coded
from covary.stats.correlation import Correlation
from covary.stats.correlation.pearson import strength_of
from covary.stats.fitting import Fit
from covary.stats.groups import Groups, candidate_columns, third_variable
from covary.stats.pair import Pair
from covary.stats.verdict.assumptions import checks_of
from covary.stats.verdict.cloud import Places
from covary.stats.verdict.clusters import find_layers
from covary.stats.verdict.evidence import Evidence, Form
from covary.stats.verdict.finding import Finding
from covary.stats.verdict.outliers import NONE
from covary.stats.verdict.picture import Picture, picture_of
from covary.stats.verdict.reading import Reading, read
from covary.stats.verdict.sentence import sentence_of
from covary.stats.verdict.wording import findings_of

# With more rows than this, the gap between separate layers shows without a column to name them.
MOST_LAYERED_ROWS = 1_000


class Verdict(NamedTuple):
    """All that is kept of one look at the rows."""

    form: Form
    direction: str
    strength: str
    ranked: bool  # Whether Spearman's ρ is the coefficient to trust.
    sentence: str
    findings: tuple[Finding, ...]
    groups: Groups | None
    checks: Checks
    picture: Picture
    outliers: Places  # Among the complete rows.


def judge(pearson: Correlation, spearman: Correlation, line: Fit | None, by: Any) -> Verdict:
    """Read the rows of a pair whose coefficients are known, within the groups of `by` too."""
    pair = pearson.pair
    rows, third = pair.rows(), third_variable(pair, by)
    reading = read(*rows.columns[:2])
    groups, findings = third.groups, []
    outliers = rows.positions_of(reading.outliers)
    if groups and third.text and third.call and not _owed_to(outliers, groups):
        findings.append(Finding("reversal", Advice(third.text, third.call)))
        reading = _beside_groups(reading, groups)
    else:
        groups = None if by is None else groups
        reading = _in_layers(reading, pair, rows)
    story = groups if findings else None
    evidence = Evidence(pair, rows, reading, pearson, spearman)
    findings += findings_of(evidence)
    return Verdict(
        evidence.form,
        evidence.direction,
        strength_of(evidence.size),
        evidence.ranked,
        sentence_of(evidence, story),
        tuple(findings),
        groups,
        checks_of(evidence, findings),
        picture_of(evidence, line, groups),
        reading.outliers,
    )


def _in_layers(reading: Reading, pair: Pair, rows: Batch) -> Reading:
    """Let the table's other columns show clusters that the points are too few to show alone."""
    cloud = reading.cloud
    explained = reading.curve or reading.ring or reading.clusters or len(reading.outliers)
    if explained or len(cloud) > MOST_LAYERED_ROWS or len(pair.source.names) <= 2:
        return reading
    if cloud.y.discrete or "ordinal" in (pair.x.kind, pair.y.kind) or pair.selection.changes:
        return reading
    for column in candidate_columns(pair, rows):
        complete = not column.missing().any()
        if complete and (layers := find_layers(cloud, compactly_coded(column).codes)):
            return Reading(cloud, clusters=layers)
    return reading


def _beside_groups(reading: Reading, groups: Groups) -> Reading:
    """Drop what the groups account for: all but outliers, and a curve that they cannot mimic."""
    if (curve := reading.curve) and groups.measured:
        left = Fraction(float(groups.sums.spread.total().scatter[0])) ** 2
        if reading.cloud.x.lopsided or left / groups.pair.sums().syy > 1 - curve.r_squared:
            return Reading(reading.cloud, reading.outliers, curve)
    return Reading(reading.cloud, NONE if curve else reading.outliers, sloped=True)


def _owed_to(outliers: Places, groups: Groups) -> bool:
    """Say whether the groups change the story only while these rows are in."""
    source, names, selection = groups.pair.source, groups.pair.names, groups.pair.selection
    if not len(outliers) or selection.changes:
        return False
    excluded = tuple(np.union1d(selection.exclude, outliers).astype(np.intp).tolist())
    try:
        rest = Pair(source, names[:2], selection._replace(exclude=excluded))
        return third_variable(rest, groups.by).text is None
    except DataError:
        return True

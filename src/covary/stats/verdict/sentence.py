"""The verdict in one sentence: what the relation is like, and which coefficient to trust."""

from covary.display.numbers import coefficient
from covary.stats.correlation.pearson import strength_of
from covary.stats.groups import Groups
from covary.stats.verdict.evidence import LEAST_R, MODERATE, Evidence

# With fewer pairs than this, the checks would miss most flaws.
FEWEST_CHECKED = 10


def sentence_of(evidence: Evidence, groups: Groups | None = None) -> str:
    """Return the verdict. `groups` are those within which the story changes, if it does."""
    pair, reading, n = evidence.pair, evidence.reading, evidence.pearson.n
    both = f"{pair.x.name} and {pair.y.name}"
    if n == 2:
        return f"Two pairs always lie on a line, so they are too few to tell how {both} relate."
    if groups:
        overall = f"{both} have {_a(evidence.pearson.estimate)} correlation overall, but"
        if groups.reversed:
            return f"{overall} it misleads: trust r within each {groups.by}."
        return f"{overall} next to none within each {groups.by}: trust r only across those groups."
    if reading.ring:
        return f"{both} are related in a ring, which neither r nor ρ can measure."
    if reading.curve and not evidence.monotonic:
        return (
            f"{both} have a {strength_of(evidence.size)} curved relation that changes direction, "
            "so trust neither r nor ρ."
        )
    if reading.clusters:
        inside = "no clear" if evidence.form == "none" else _a(evidence.size)
        if evidence.form != "none" and abs(evidence.size - evidence.pearson.estimate) < LEAST_R:
            return f"{both} have {inside} relation across clusters and inside; trust r within each."
        return f"{both} fall into clusters with {inside} relation inside; do not trust r overall."
    if evidence.without_outliers is None:
        rows = "one row" if len(reading.outliers) == 1 else "a few rows"
        return f"The correlation of {both} comes from {rows} alone, so trust no coefficient."
    if evidence.form == "none":
        return _no_relation(evidence, both)
    shape = "" if evidence.ranked or reading.cloud.y.binary else " linear"
    if reading.curve:
        shape = ", slightly curved" if evidence.slight else " curved"
    return f"{both} have {_a(evidence.size)}{shape} relation{_trust(evidence)}."


def _trust(evidence: Evidence) -> str:
    reading, n = evidence.reading, evidence.pearson.n
    if evidence.ordinal:
        return "; with ordered categories, trust Spearman's ρ"
    if reading.drift:
        symbol = "ρ" if evidence.ranked else "r"
        return f", but the rows are not independent, so trust {symbol} only as a description"
    if evidence.slight and not len(reading.outliers):
        interval = ", with r's robust interval" if reading.spread else ""
        return f"; trust r or Spearman's ρ{interval}"
    if reading.curve and not evidence.slight:
        return "; trust Spearman's ρ, not r"
    if reading.trailing:
        return "; both are heavily skewed, so trust Spearman's ρ"
    if reading.shape:
        return "; the scatter is far from normal, so trust Spearman's ρ"
    if count := len(reading.outliers):
        them = "the outlier" if count == 1 else "the outliers"
        if abs(evidence.size - evidence.pearson.estimate) < 0.02:
            return f"; trust Pearson's r, which hardly depends on {them}"
        return f" apart from {them}; trust r without {them} ({coefficient(evidence.size)})"
    if reading.spread:
        return "; trust Pearson's r, but with its robust interval"
    if not evidence.pearson.coefficient.unexplained:
        return ": every point lies exactly on the line, so trust Pearson's r"
    if reading.cloud.x.binary or reading.cloud.y.binary:
        return "; trust Pearson's r, which here measures the difference between two groups"
    if n < FEWEST_CHECKED:
        return f"; trust Pearson's r with care, as {n} pairs are too few to check it"
    return "; nothing in the plot speaks against Pearson's r"


def _no_relation(evidence: Evidence, both: str) -> str:
    reading, n = evidence.reading, evidence.pearson.n
    if reading.drift and reading.drift.timed:
        x, y = evidence.pair.x.name, evidence.pair.y.name
        return f"{y} wanders over {x}, and its trend may be no more than drift; do not trust r."
    if reading.drift and reading.drift.wanders:
        return f"{both} both drift, and show no relation beyond that; do not trust r."
    trusted = evidence.spearman if evidence.ranked else evidence.without_outliers
    assert trusted is not None
    if len(reading.outliers):
        them = "outlier" if len(reading.outliers) == 1 else "outliers"
        rest = "" if evidence.ranked else " of the rest"
        return (
            f"Apart from the {them}, {both} show no clear relation; "
            f"trust {trusted.title}{rest} ({coefficient(trusted.estimate)})."
        )
    if evidence.significant and abs(evidence.size) < LEAST_R:
        return f"{both} have only a trivial relation, by {trusted.title}, and no sign of a curve."
    # While the interval reaches a moderate size, no evidence is not evidence of none.
    if trusted.interval is None or max(map(abs, trusted.interval)) >= MODERATE:
        return (
            f"{n:,} pairs are too few to tell whether {both} are related: "
            f"{trusted.title} of {coefficient(trusted.estimate)} could be chance."
        )
    return f"{both} show no clear relation, by {trusted.title}, and no sign of a curve."


def _a(size: float) -> str:
    return f"a {strength_of(size)} {'positive' if size > 0 else 'negative'}"

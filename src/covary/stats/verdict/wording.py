"""Put each flaw into one sentence with its evidence, and choose the step that follows."""

from collections.abc import Callable
from contextlib import suppress

from covary.display import numbers
from covary.display.document import Advice, Call, Span
from covary.display.numbers import coefficient
from covary.errors import DataError, Option
from covary.stats.correlation import correlation_of
from covary.stats.fitting import fit_of
from covary.stats.fitting.comparison import fit_options
from covary.stats.pair import Pair
from covary.stats.pair_result import exclude_option, name_rows, next_call
from covary.stats.verdict.conditions import condition_for, shared_code
from covary.stats.verdict.evidence import Evidence
from covary.stats.verdict.finding import Finding

# More rows than this make a command too long to read.
MOST_EXCLUDED = 12


def findings_of(evidence: Evidence) -> list[Finding]:
    """Return the findings, the weightiest first."""
    checks: list[Callable[[Evidence], Finding | None]]
    checks = [_clusters, _curved, _outliers, _serial, _unequal_spread, _non_normal]
    return [finding for check in checks if (finding := check(evidence))]


def _curved(evidence: Evidence) -> Finding | None:
    pair, reading = evidence.pair, evidence.reading
    if reading.ring:
        text = "The points form a ring, which no coefficient and no single curve describes."
        return Finding("curved", Advice(text, _one_side(evidence)))
    if reading.curve is None:
        return None
    if evidence.ordinal or reading.cloud.y.binary:
        text = f"{pair.y.name} changes direction along {pair.x.name}, which ranks miss."
        return Finding("curved", Advice(text, _one_side(evidence)))
    best, explained = evidence.family, evidence.explained
    share = coefficient(explained.family if evidence.follows else explained.smooth)
    whose = "" if evidence.follows else "a smooth curve's "
    text = f"The trend bends ({whose}R² {share}, a line's {coefficient(explained.line)})"
    text += " and the scatter is uneven" if reading.spread else ""
    options = _excluding(evidence)
    call = next_call(pair, "compare", *options)
    if best and evidence.follows:
        text += f": the {best.family.noun} fits best"
        call = next_call(pair, "fit", *options, *fit_options(best))
    elif best:
        text += f": the {best.family.noun} fits best, though not well"
    else:
        text += ": no simple family fits"
    if evidence.monotonic:
        text += f", and Spearman's ρ is {coefficient(evidence.spearman.estimate)}"
        crowded = reading.spread or reading.cloud.x.lopsided or not evidence.follows
        if crowded and _logs_agree(evidence):
            return Finding("curved", _log_advice(evidence, text))
    return Finding("curved", Advice(f"{text}.", call))


def _logs_agree(evidence: Evidence) -> bool:
    """Say whether logs help, and are not at odds with the family that was named."""
    logs, best = evidence.logs, evidence.family
    if logs is None or best is None or not evidence.follows:
        return logs is not None
    if best.degree > 1:
        return logs.cures
    return (best.family.log_x, best.family.log_y) == (logs.which != "y", logs.which != "x")


def _outliers(evidence: Evidence) -> Finding | None:
    pair, places = evidence.pair, evidence.reading.outliers
    if not len(places):
        return None
    positions = sorted(evidence.rows.positions_of(places).tolist())
    rows, one = name_rows(pair, positions), len(positions) == 1
    them = "it" if one else "them"
    if (rest := evidence.without_outliers) is None:
        x, y = evidence.bulk
        flat = x if x.values.min() == x.values.max() else y
        text: list[Span] = ["Everything rests on ", rows, f": without {them} {flat.name} is "]
        text.append("constant, and there is no correlation to measure.")
        return Finding("outliers", Advice(text, _ranks_call(pair)), positions)
    r = _change(evidence.pearson.estimate, rest.estimate, coefficient)
    slope = _change(fit_of(pair).slope, fit_of(rest.pair).slope, _three_digits)
    text = ["Outlier" + ("" if one else "s") + " at ", rows]
    text.append(f": without {them} r {r} and the slope {slope}.")
    if code := shared_code(evidence):
        name, value, condition = code
        text[2:] = [f", all with {name} = {value}, perhaps a code for missing{text[2]}"]
        call = next_call(pair, "analyze", Option("where", condition))
    elif options := _excluding(evidence):
        call = next_call(pair, "analyze", *options)
    elif evidence.reading.cloud.x.discrete or evidence.reading.cloud.x.pile is not None:
        call = _ranks_call(pair)  # A robust line may not exist where most rows share an x.
    else:
        call = next_call(pair, "fit", Option("model", "robust"))
    return Finding("outliers", Advice(text, call), positions)


def _unequal_spread(evidence: Evidence) -> Finding | None:
    pair, spread = evidence.pair, evidence.reading.spread
    if spread is None or evidence.reading.curve:
        return None
    first, middle, last = spread.sd[[len(spread.sd) * k // 10 for k in (1, 5, 9)]]
    if spread.funnel:
        where = "at high" if (last > first) == (evidence.rulers[0].spread > 0) else "at low"
    else:
        where = "in the middle of" if middle > first else "at the ends of"
    times = numbers.number(spread.ratio, 2) if spread.ratio < 20 else "over 20"
    text = f"The scatter is {times} times as wide {where} {pair.x.name}"
    return Finding("unequal_spread", _robust_advice(evidence, text, "fit"))


def _non_normal(evidence: Evidence) -> Finding | None:
    cloud, shape = evidence.reading.cloud, evidence.reading.shape
    if shape is None:
        return None
    if (pile := cloud.y.pile) is not None:
        y = evidence.rows.columns[1]
        value = y.label(y.values[cloud.places[pile.argmax()]])
        text = f"{y.name} is {value} in {pile.mean():.0%} of the rows, far from normal"
    elif shape.skewed:
        skew = shape.skew if evidence.rulers[1].spread > 0 else -shape.skew
        text = f"The scatter has a long {'upper' if skew > 0 else 'lower'} tail (skew {skew:.1f})"
    else:
        text = f"The scatter has heavy tails (excess kurtosis {shape.kurtosis:.1f})"
    return Finding("non_normal", _robust_advice(evidence, text, "correlate"))


def _clusters(evidence: Evidence) -> Finding | None:
    if (clusters := evidence.reading.clusters) is None:
        return None
    text = f"The points form {clusters.total} clusters"
    if name := evidence.cluster_column:
        text += f" that follow {name}"
        call = next_call(evidence.pair, "groups", Option("by", name))
    else:
        call = _one_side(evidence)
    across, within = coefficient(evidence.pearson.estimate), coefficient(evidence.size)
    text += f": r is {across} across them and {within} within them, so look at them one by one."
    return Finding("clusters", Advice(text, call))


def _serial(evidence: Evidence) -> Finding | None:
    pair, drift = evidence.pair, evidence.reading.drift
    if drift is None:
        return None
    memory = f"(lag-1 correlation {drift.lag:.2f})"
    if not drift.timed and not pair.selection.changes:
        with suppress(DataError):
            changes = Pair(pair.source, pair.names, pair.selection._replace(changes=True))
            r = coefficient(correlation_of(changes).estimate)
            text = (
                f"Neighbouring rows are alike {memory}, as in a time series, which can fake a "
                f"relation; the changes from row to row have r = {r}."
            )
            call = next_call(pair, "analyze", Option("changes", True))
            return Finding("serial", Advice(text, call))
    text = (
        f"{pair.y.name} drifts from row to row {memory}, so the rows are worth about "
        f"{drift.worth:,} independent ones: p and the intervals claim far too much."
    )
    return Finding("serial", Advice(text, next_call(pair, "compare")))


def _log_advice(evidence: Evidence, text: str) -> Advice:
    pair, logs = evidence.pair, evidence.logs
    assert logs is not None
    named = {"x": pair.x.name, "y": pair.y.name, "both": "both"}[logs.which]
    result = "give an even band" if logs.cures else "undo the skew"
    text += f"; logs of {named} {result} (r = {coefficient(logs.r)})."
    return Advice(
        text, next_call(pair, "analyze", *_excluding(evidence), Option("log", logs.which))
    )


def _robust_advice(evidence: Evidence, text: str, function: str) -> Advice:
    """Quote the robust interval, and point to logs if they help or else to robust errors."""
    if evidence.reading.trailing:
        text = "Both columns are so skewed that a few large values decide r"
    count = len(evidence.reading.outliers)
    aside = " without the outlier" + "s" * (count > 1) if count else ""
    interval = numbers.interval(evidence.robust.interval, coefficient)
    text += f": r's robust 95% CI{aside} is {interval}"
    if evidence.logs:
        return _log_advice(evidence, text)
    options = (*_excluding(evidence), Option("errors", "robust"))
    return Advice(f"{text}.", next_call(evidence.pair, function, *options))


def _excluding(evidence: Evidence) -> list[Option]:
    """Return the option that leaves the outliers out, where one can."""
    pair, places = evidence.pair, evidence.reading.outliers
    # Leaving out a row would only merge two changes into one.
    if not 0 < len(places) <= MOST_EXCLUDED or pair.selection.changes:
        return []
    return [exclude_option(pair, evidence.rows.positions_of(places).tolist())]


def _one_side(evidence: Evidence) -> Call:
    """Return the call that looks at one cluster, or at half of a ring or a turn."""
    pair, reading = evidence.pair, evidence.reading
    cloud = reading.cloud
    if reading.clusters and reading.clusters.cut:
        side = reading.clusters.cut.beyond(cloud.x.values, cloud.y.values) > 0
    else:
        halved = cloud.y if reading.ring else cloud.x
        side = halved.ranks > 0.5
    if condition := condition_for(evidence, side):
        return next_call(pair, "analyze", Option("where", condition))
    return _ranks_call(pair)


def _ranks_call(pair: Pair) -> Call:
    return next_call(pair, "correlate", Option("method", "spearman"))


def _change(before: float | None, after: float | None, write: Callable[[float], str]) -> str:
    old, new = (numbers.ABSENT if value is None else write(value) for value in (before, after))
    return f"stays {old}" if old == new else f"goes from {old} to {new}"


def _three_digits(value: float) -> str:
    return numbers.number(value, 3)

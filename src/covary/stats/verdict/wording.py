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
from covary.stats.verdict.boundary import condition_for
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
    if evidence.ordinal or len(reading.cloud.y.levels) == 2:
        text = f"{pair.y.name} changes direction along {pair.x.name}, which ranks miss."
        return Finding("curved", Advice(text, _one_side(evidence)))
    best, line = evidence.family, evidence.without_outliers
    straight = coefficient(line and line.estimate**2)
    options = _excluding(evidence)
    if best:
        scale = " on logs" if best.scale == "log" else ""
        fits = f"the {best.family.noun} fits best (R² {coefficient(best.r_squared)}{scale}"
        call = next_call(pair, "fit", *options, *fit_options(best))
    else:
        smooth = coefficient(reading.curve.r_squared)
        fits = f"no simple family follows it (a smooth curve has R² {smooth}"
        call = next_call(pair, "compare", *options)
    text = f"The trend bends{' and the scatter is uneven' * bool(reading.spread)}: {fits}"
    text += f", a line {straight})"
    if evidence.monotonic:
        text += f", and Spearman's ρ is {coefficient(evidence.spearman.estimate)}"
        if (logs := evidence.logs) and (reading.spread or not best or not logs.cures):
            return Finding("curved", _log_advice(evidence, text))
    return Finding("curved", Advice(f"{text}.", call))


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
        call = next_call(pair, "correlate", Option("method", "spearman"))
        return Finding("outliers", Advice(text, call), positions)
    r = _change(evidence.pearson.estimate, rest.estimate, coefficient)
    slope = _change(fit_of(pair).slope, fit_of(rest.pair).slope, _three_digits)
    text = ["Outlier" + ("" if one else "s") + " at ", rows]
    text.append(f": without {them} r {r} and the slope {slope}.")
    if options := _excluding(evidence):
        call = next_call(pair, "analyze", *options)
    else:
        call = next_call(pair, "fit", Option("model", "robust"))
    return Finding("outliers", Advice(text, call), positions)


def _unequal_spread(evidence: Evidence) -> Finding | None:
    pair, spread = evidence.pair, evidence.reading.spread
    if spread is None or evidence.reading.curve:
        return None
    x = pair.x.name
    first, middle, last = spread.sd[[len(spread.sd) * k // 10 for k in (1, 5, 9)]]
    if spread.funnel:
        rising = (last > first) == (evidence.rulers[0].spread > 0)
        where = f"at {'high' if rising else 'low'} {x}"
    else:
        where = f"{'in the middle' if middle > first else 'at the ends'} of {x}"
    times = numbers.number(spread.ratio, 2) if spread.ratio < 20 else "over 20"
    text = f"The scatter is {times} times as wide {where}; {_robust_interval(evidence)}"
    if evidence.logs:
        return Finding("unequal_spread", _log_advice(evidence, text))
    return Finding("unequal_spread", Advice(f"{text}.", _robust_call(pair)))


def _non_normal(evidence: Evidence) -> Finding | None:
    pair, shape = evidence.pair, evidence.reading.shape
    if shape is None:
        return None
    if shape.skewed:
        skew = shape.skew if evidence.rulers[1].spread > 0 else -shape.skew
        text = f"The scatter has a long {'upper' if skew > 0 else 'lower'} tail (skew {skew:.1f})"
    else:
        text = f"The scatter has heavy tails (excess kurtosis {shape.kurtosis:.1f})"
    text += f"; {_robust_interval(evidence)}"
    if evidence.logs:
        return Finding("non_normal", _log_advice(evidence, text))
    call = next_call(pair, "correlate", Option("errors", "robust"))
    return Finding("non_normal", Advice(f"{text}.", call))


def _clusters(evidence: Evidence) -> Finding | None:
    if (clusters := evidence.reading.clusters) is None:
        return None
    text = (
        f"The points form {clusters.total} clusters: r is {coefficient(evidence.pearson.estimate)} "
        f"across them and {coefficient(evidence.size)} within them, so look at one at a time."
    )
    return Finding("clusters", Advice(text, _one_side(evidence)))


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
    n = len(evidence.reading.cloud)
    worth = max(2, round(n * (1 - drift.lag) / (1 + drift.lag)))
    text = (
        f"{pair.y.name} drifts from row to row {memory}, so the rows are worth about "
        f"{numbers.number(worth, 2)} independent ones, and p and the intervals are too small."
    )
    return Finding("serial", Advice(text, next_call(pair, "compare")))


def _log_advice(evidence: Evidence, text: str) -> Advice:
    pair, logs = evidence.pair, evidence.logs
    assert logs is not None
    named = {"x": pair.x.name, "y": pair.y.name, "both": "both"}[logs.which]
    result = "give an even, straight band" if logs.cures else "undo the skew"
    text += f". Logs of {named} {result} (r = {coefficient(logs.r)})."
    return Advice(text, next_call(pair, "analyze", Option("log", logs.which)))


def _robust_interval(evidence: Evidence) -> str:
    return f"r's robust 95% CI is {numbers.interval(evidence.robust.interval, coefficient)}"


def _robust_call(pair: Pair) -> Call:
    return next_call(pair, "fit", Option("errors", "robust"))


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
    if reading.clusters:
        side = reading.clusters.cut.beyond(cloud.x.values, cloud.y.values) > 0
    else:
        halved = cloud.y if reading.ring else cloud.x
        side = halved.ranks > 0.5
    if condition := condition_for(evidence, side):
        return next_call(pair, "analyze", Option("where", condition))
    return next_call(pair, "correlate", Option("method", "spearman"))


def _change(before: float | None, after: float | None, write: Callable[[float], str]) -> str:
    old, new = (numbers.ABSENT if value is None else write(value) for value in (before, after))
    return f"stays {old}" if old == new else f"goes from {old} to {new}"


def _three_digits(value: float) -> str:
    return numbers.number(value, 3)

"""Write the `where` conditions of next steps."""

import numpy as np

from covary.display import numbers
from covary.inputs.column import Floats, date_text
from covary.stats.pair import Pair
from covary.stats.verdict.cloud import Mask
from covary.stats.verdict.evidence import Evidence

# A condition on one column reads more easily, and will do if it puts this few points wrong.
MOST_MISPLACED = 0.03
# A side with fewer rows than this is too small to analyse.
FEWEST_ROWS = 3


def condition_for(evidence: Evidence, side: Mask) -> str | None:
    """Return SQL that holds on one side of a straight boundary, or None if SQL cannot say it."""
    pair, reading = evidence.pair, evidence.reading
    if pair.selection.changes or not FEWEST_ROWS <= side.sum() <= len(side) - FEWEST_ROWS:
        return None
    coordinates = reading.cloud.x.values, reading.cloud.y.values
    if not all(np.ptp(values[part]) for values in coordinates for part in (side, ~side)):
        return None
    columns = [column.take(reading.cloud.places) for column in evidence.rows.columns[:2]]
    names = map(_quoted, pair.names[:2])
    logged = [pair.selection.log in (role, "both") for role in "xy"]
    terms = [f"ln({name})" if log else name for name, log in zip(names, logged, strict=True)]
    condition = None
    for term, column in zip(terms, columns, strict=True):
        if condition is None and (limit := _limit(column.floats(), side)):
            if column.kind == "number":
                condition = f"{term} < {limit}"
            elif column.kind == "date":
                condition = f"{term} < '{date_text(round(float(limit)))}'"
            elif column.kind == "ordinal":
                lower = [k for k in range(len(column.labels)) if k + 1 < float(limit)]
                words = ("'" + column.labels[k].replace("'", "''") + "'" for k in lower)
                condition = f"{term} IN ({', '.join(words)})"
    cut = reading.clusters.cut if reading.clusters else None
    if not condition and cut and all(column.kind == "number" for column in columns):
        across, up = evidence.rulers
        slope = numbers.number(-cut.a / cut.b * float(up.spread / across.spread))
        if limit := _limit(columns[1].floats() - float(slope) * columns[0].floats(), side):
            condition = f"{terms[1]} - {slope} * {terms[0]} < {limit}".replace(" - -", " + ")
    return condition and _also(pair, condition)


def shared_code(evidence: Evidence) -> tuple[str, str, str] | None:
    """Return the column, the value and the SQL that avoids it, if the outliers all have it.

    Measurements seldom agree on an extreme value, and a code such as -999 always does.
    """
    pair, places = evidence.pair, evidence.reading.outliers
    if len(places) < 2 or pair.selection.log or pair.selection.changes:
        return None
    for name, column, rest in zip(pair.names, evidence.rows.columns, evidence.bulk, strict=False):
        value = column.values[places[0]]
        extreme = not rest.values.min() <= value <= rest.values.max()
        if column.kind == "number" and extreme and (column.values[places] == value).all():
            code = column.label(value)
            return name, code, _also(pair, f"{_quoted(name)} <> {code}")
    return None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _also(pair: Pair, condition: str) -> str:
    return f"({pair.selection.where}) AND {condition}" if pair.selection.where else condition


def _limit(values: Floats, side: Mask) -> str | None:
    """Return a short number that parts the two sides, if the values do part them."""
    order = np.argsort(values)
    values, balance = values[order], np.where(side[order], 1, -1).cumsum()[:-1]
    wrong = np.minimum(side.sum() - balance, (~side).sum() + balance)
    wrong[values[1:] == values[:-1]] = len(values)
    if wrong[place := int(wrong.argmin())] > MOST_MISPLACED * len(values):
        return None
    low, high = values[place : place + 2].tolist()
    texts = (numbers.number(low / 2 + high / 2, digits) for digits in range(1, 18))
    return next((text for text in texts if low < float(text) <= high), None)

"""Decide which columns take part, and say why the others do not."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from covary.display.document import Text
from covary.errors import DataError, Option
from covary.inputs.column import Batch, Column
from covary.inputs.memory import Memory
from covary.inputs.opening import open_source
from covary.inputs.orders import AN_ORDER, Order, ordered_by_any
from covary.inputs.source import Source

Reasons = dict[str, Text]  # For each column a few words, or the parts of a refusal.

UNREADABLE = "cannot be read"
LABELS_ROWS = "has nearly as many categories as rows"
_CAUSES_NAMED = 4
MOST_COLUMNS = 2_000  # Two million pairs.
_LEAST_ROWS_A_CATEGORY = 2  # With fewer on average, η is near 1 whatever the data.


class Choice(NamedTuple):
    """The columns that are measured or ranked, those that are categories, and the rest."""

    numeric: list[str]  # A numeric target comes first.
    categories: list[str]  # Used only with a target, which may be the one of them.
    skipped: Reasons
    batch: Batch | None  # All rows of `numeric` then `categories`, unless they are to be streamed.


def open_table(data: Any, **reading: Any) -> Source:
    """Open data as `open_source` does. The columns of a 2-D array are named 1, 2 and so on."""
    if isinstance(data, np.ndarray) and data.ndim == 2:
        columns = np.asanyarray(data, order="F").T if type(data) is not np.matrix else data.A.T
        data = {str(place): column for place, column in enumerate(columns, 1)}
    return open_source(data, **reading)


def choose(
    source: Source,
    columns: Any,
    target: str | None,
    refused: Reasons,
    orders: Sequence[Order],
    *,
    ranked: bool,
) -> Choice:
    """Sort the columns that were asked for by what can be done with them."""
    skipped = dict(refused)
    names = [name for name in _wanted(source, columns, target) if name not in refused]
    seen: list[Column] = []
    if source.streams or not isinstance(source, Memory):  # Do not read text only to skip it.
        previews = {c.name: ordered_by_any(c, orders) for c in source.preview() if c.name in names}
        seen = [previews.get(name) or Column(name, np.empty(0)) for name in names]
        skipped |= _sorted_out(seen, target, ranked, whole=False).skipped
        names = [name for name in names if name not in skipped]
    _require_few(names)
    streamed = source.streams and not ranked
    found = (
        [c for c in seen if c.name not in skipped] if streamed else _read(source, names, skipped)
    )
    choice = _sorted_out(
        [ordered_by_any(c, orders) for c in found], target, ranked, whole=not streamed
    )
    skipped |= choice.skipped
    require_a_pair(len(choice.numeric) + len(choice.categories), target, skipped)
    return choice._replace(skipped=skipped)


def require_a_pair(usable: int, target: str | None, skipped: Reasons) -> None:
    """Refuse a table that has no pair to correlate, or a target that cannot be used."""
    if target in skipped:
        raise DataError("The target cannot be used.", *_stated(target, skipped[target]))
    if usable < 2:
        causes = sorted(skipped.items(), key=lambda item: isinstance(item[1], str))[:_CAUSES_NAMED]
        parts = [part for name, reason in causes for part in _stated(name, reason)]
        if "holds text" in skipped.values():
            parts += [" To rank words, state their order with ", AN_ORDER, "."]
        raise DataError("A matrix needs at least two columns of numbers that vary.", *parts)


def culprit_of(error: DataError, names: Sequence[str]) -> str | None:
    """Return the column that a refusal is about, if it is about one."""
    text = f": {error}"
    return next((name for name in names if f": {name!r} holds " in text), None)


def _stated(name: str, reason: Any) -> list[Any]:
    return [f" {name!r} {reason}."] if isinstance(reason, str) else [" ", *reason]


def _wanted(source: Source, columns: Any, target: str | None) -> list[str]:
    names = source.names if columns is None else [source.find(name) for name in columns]
    return list(dict.fromkeys(names if target is None else [target, *names]))


def _require_few(names: Sequence[str]) -> None:
    if len(names) > MOST_COLUMNS:
        raise DataError(
            f"A matrix takes up to {MOST_COLUMNS:,} columns, and this has {len(names):,}. "
            "Choose some, as in ",
            Option("columns", list(names[:2]), ",".join(names[:2])),
            ".",
        )


def _read(source: Source, names: list[str], skipped: Reasons) -> list[Column]:
    """Load the columns, adding those that cannot be read to `skipped`."""
    try:
        return list(source.load(names).columns) if names else []
    except DataError as whole:
        if source.streams:  # Each try would be a long read.
            raise
        for name in names:
            try:
                source.load([name])
            except DataError as error:
                if len(names) > 1 and error.args == whole.args and repr(name) not in str(error):
                    raise  # The trouble is the table's, such as a broken line.
                skipped[name] = list(error.args)
    rest = [name for name in names if name not in skipped]
    return list(source.load(rest).columns) if rest else []


def _sorted_out(columns: list[Column], target: str | None, ranked: bool, *, whole: bool) -> Choice:
    def is_category(column: Column) -> bool:
        return bool(column.labels) and (column.kind == "text" or not ranked)

    text_target = any(column.name == target and is_category(column) for column in columns[:1])
    numeric, categories = [], []
    skipped: Reasons = {}
    for column in columns:
        if not is_category(column):
            numeric.append(column)
        elif target is None:
            skipped[column.name] = "holds text" if column.kind == "text" else "needs a rank method"
        elif text_target and column.name != target:
            skipped[column.name] = "holds text, as the target does"
        elif _labels_rows(column, whole):
            skipped[column.name] = LABELS_ROWS
        else:
            categories.append(column)
    used = (*numeric, *categories)
    batch = Batch(used, range(len(used[0].values))) if whole and used else None
    return Choice([c.name for c in numeric], [c.name for c in categories], skipped, batch)


def _labels_rows(column: Column, whole: bool) -> bool:
    """The first rows can show only that no value repeats."""
    values = column.values[~column.missing()]
    levels = int(np.count_nonzero(np.bincount(values.astype(np.intp))))
    return too_many_levels(levels, len(values)) if whole else levels == len(values) > 1


def too_many_levels(levels: int, rows: int) -> bool:
    """Say whether categories are so many that η would mean nothing."""
    return levels > 1 and levels * _LEAST_ROWS_A_CATEGORY > rows

"""Tell a row of names from a row of data, and name the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from covary.inputs.files.grid import Row
from covary.inputs.files.table import usable_names
from covary.inputs.files.vocabulary import DATE, STAND_IN, kind_of
from covary.inputs.names import fold

_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|in .*|.*[%°/²³$€£].*|units?|[kcmµμnd]?(?:m|g|s|l|v|a|w|j|n|pa|hz|mol)"
    r"|h|hr|hours?|min|sec|seconds|days?|years?|ft|in|lbs?|deg ?[cf]?|[cfk]|pp[mb]|usd|eur|mph|hpa"
)
_TYPE_CODE = re.compile(r"\d+[sdn]")  # The US Geological Survey puts these under its names.


def words_over(row: Row, numeric: Sequence[int], *, doubtful: bool) -> list[str]:
    """Return the words that a row has where numbers belong. `doubtful` cells may count too."""
    cells = [cell for place in numeric if (cell := row[place])]
    if all(map(_TYPE_CODE.fullmatch, cells)):
        return cells
    if doubtful:
        return [
            cell for cell in cells if kind_of(cell) in ("word", "doubtful") and cell[0] not in "<>"
        ]
    # A letter alone is more likely a unit than a stand-in for a value.
    words = [cell for cell in cells if kind_of(cell) == "word"]
    return [word for word in words if len(word) == 1 or not re.match(STAND_IN, word)]


def names_by_numbers(row: Row, below: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Say whether a row names its columns by years, by dates, or 0, 1, 2 as pandas does."""
    places = [place for place in numeric if kind_of(row[place]) == "value"]
    cells = [str(row[place]) for place in places]
    under = [str(r[place]) for r in below for place in places if kind_of(r[place]) == "value"]
    if len(cells) < 2 or 2 * len(cells) < len(numeric):
        return False
    if cells == [str(place) for place in range(len(cells))]:
        return not any(cell.lstrip("-").isdecimal() for cell in under)
    if all(re.match(DATE, cell) for cell in cells):
        return not any(re.match(DATE, cell) for cell in under)
    if not all(map(_is_year, cells)):
        return False
    steps = [int(later) - int(earlier) for earlier, later in pairwise(cells)]
    in_order = all(0 < step <= 50 for step in steps) or all(-50 <= step < 0 for step in steps)
    repeated = len(cells) > 2 and len(set(cells)) <= len(cells) / 2
    return (in_order or repeated) and sum(map(_is_year, under)) < len(under) / 3


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:1[789]|2[01])\d\d", cell))


def holds_names(row: Row, wanted: Sequence[str]) -> bool:
    """Say whether a row has all the names that were asked for, if any were."""
    return bool(wanted) and {fold(name) for name in wanted} <= {fold(c) for c in row if c}


def names_row(header: Sequence[Row], wanted: Sequence[str], width: int) -> int:
    """Return which row has the names of the first `width` columns: no title, groups or units."""

    def merit(index: int) -> tuple[bool, bool, int, int]:
        cells = [cell for cell in header[index] if cell]
        units = sum(bool(_UNIT.fullmatch(cell) or _TYPE_CODE.fullmatch(cell)) for cell in cells)
        above = [kind_of(cell) for cell in header[index - 1] if cell] if index else []
        under_names = len(above) >= len(cells) and not 0 < above.count("value") < 2
        are_units = under_names and 2 * units > len(cells)
        distinct = len(set(filter(None, header[index][:width])))
        return holds_names(header[index], wanted), not are_units, distinct, index

    return max(range(len(header)), key=merit)


def column_names(header: Sequence[Row], chosen: int, width: int) -> tuple[str, ...]:
    """Name each column. A name that repeats takes the group written above it."""
    names = [" ".join((cell or "").split()) for cell in header[chosen][:width]] if header else []
    names += [""] * (width - len(names))
    if chosen > 0:
        counts, group = Counter(names), ""
        for place, above in enumerate(header[chosen - 1][:width]):
            group = " ".join((above or group).split())
            if names[place] and counts[names[place]] > 1:
                names[place] = f"{group} {names[place]}".strip()
            elif above and not names[place]:
                names[place] = group
    return usable_names([name or f"column {place}" for place, name in enumerate(names, 1)])

"""Find the table among titles, comments and other tables."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from covary.inputs.files.grid import ALIGNED_CELL, Grid, Row
from covary.inputs.files.headings import (
    column_names,
    holds_names,
    names_by_numbers,
    names_row,
    words_over,
)
from covary.inputs.files.vocabulary import RULE, is_comment, kind_of

_ROWS_SEARCHED = 5_000
# Filled cells to look at, and more if the wanted names are not among them. A wide table gets more
# still, until it has shown enough rows of values.
_CELLS_SEARCHED = (1_000, 30_000)
_ENOUGH_ROWS = 30
_ROWS_BELOW = 5
_is_dashes = re.compile(RULE).match


class Layout(NamedTuple):
    """Where a table's data starts, and what its rows should look like."""

    start: int  # The grid's first row below the header.
    names: tuple[str, ...]
    header: tuple[Row, ...]
    numeric: tuple[int, ...]  # The columns that hold numbers or dates.
    fields: int  # How many fields most rows are written with.
    separator: str  # Empty for a sheet.
    skipped: tuple[str, ...]
    values: int  # About how many it has.


@dataclass
class _Stretch:
    """A table that might be the one: its rows in the grid."""

    header: list[int] = field(default_factory=list)
    data: list[int] = field(default_factory=list)
    widest: int = 0  # The most cells filled in one row.
    clear: bool = False  # Whether its header is plainly one.
    settled: bool = False  # Whether it has shown itself to be more than details above a table.


def find_layout(grid: Grid, separator: str, wanted: Sequence[str]) -> Layout | None:
    """Return the table that has the wanted names, else the first one that is not dwarfed."""
    wanted = [name for name in wanted if not _is_position(name, grid)]
    for budget in _CELLS_SEARCHED:
        search = _Search(grid, separator, wanted, budget)
        layouts = [search.layout(stretch) for stretch in search.stretches()]
        named = [layout for layout in layouts if holds_names(layout.names, wanted)]
        if named or (not wanted and any(layout.header for layout in layouts)):
            break
    layouts = named or layouts
    largest = max((layout.values for layout in layouts), default=0)
    return next((layout for layout in layouts if 3 * layout.values >= largest), None)


def _is_position(name: str, grid: Grid) -> bool:
    return name.isdecimal() and len(name) < 6 and int(name) <= grid.frame.width


class _Search:
    """The first rows of a grid, with what each holds."""

    def __init__(self, grid: Grid, separator: str, wanted: Sequence[str], budget: int) -> None:
        self.separator, self.wanted = separator, wanted
        self.rows: list[Row] = []
        self.filled: list[int] = []  # Zero for a comment or a rule.
        self.valued: list[int] = []  # The rows that have a value.
        self.values: list[set[int]] = []
        self.words: list[set[int]] = []
        head = grid.frame.head(_ROWS_SEARCHED)
        numbered = (re.match(r"#\w", cell) for cell in head["0"].to_list() if cell and "#" in cell)
        hashed = sum(map(bool, numbered)) > max(2, head.height / 2)  # As in #1, #2.
        cells = 0
        for row in head.iter_rows(buffer_size=64):
            aside = (not hashed and self._is_comment(row)) or is_rule(row)
            kinds = [] if aside else [(k, kind_of(cell)) for k, cell in enumerate(row) if cell]
            self.values.append({place for place, kind in kinds if kind == "value"})
            self.words.append({place for place, kind in kinds if kind == "word"})
            self.valued += [len(self.rows)] if self.values[-1] else []
            self.filled.append(len(kinds))
            self.rows.append(row)
            if (cells := cells + len(kinds)) > budget and len(self.valued) > _ENOUGH_ROWS:
                break
        self.rows_unseen = grid.frame.height - len(self.rows)
        self.widest = max(self.filled, default=0)
        self.widths: list[int] = grid.widths[: len(self.rows)].tolist()

    def _is_comment(self, row: Row) -> bool:
        is_a_name = row[0] == "#" and self.separator not in ALIGNED_CELL and all(row[:2])
        return is_comment(row[0]) and not is_a_name

    def numeric(self, rows: Sequence[int]) -> list[int]:
        """Return the columns in which these rows have more values than words."""
        values = Counter(place for index in rows for place in self.values[index])
        words = Counter(place for index in rows for place in self.words[index])
        return sorted(place for place, count in values.items() if count > words[place])

    def stretches(self) -> list[_Stretch]:
        """Cut the rows into tables, at each header that follows a gap or mere details."""
        if not self.valued:
            return self._table_of_words()
        found, gap = [_Stretch()], False
        for index, filled in enumerate(self.filled):
            if filled and self._starts_another(found[-1], index, gap):
                found.append(_Stretch())
            if filled:
                self._add(found[-1], index)
            gap = filled < 2 and not self.values[index]
        return [stretch for stretch in found if stretch.data]

    def _table_of_words(self) -> list[_Stretch]:
        rows = [index for index, filled in enumerate(self.filled) if filled]
        if not rows:
            return []
        usual = mode(self.filled[index] for index in rows)
        first = next(k for k, index in enumerate(rows) if self.filled[index] >= usual)
        return [_Stretch([rows[first]], rows[first + 1 :])]

    def _starts_another(self, table: _Stretch, index: int, gap: bool) -> bool:
        wider = self.filled[index] > table.widest
        if not table.data or (table.settled and not gap and not wider):
            return False
        if any(self.rows[index] == self.rows[row] for row in table.header):
            return False
        grade = self._grade(index, headed=False)
        return grade == "clear" or (grade == "likely" and wider and not table.settled)

    def _add(self, table: _Stretch, index: int) -> None:
        """Add a row to a table's header or to its data, unless it is just a title."""
        filled = self.filled[index]
        headed = bool(table.header) and self.filled[table.header[-1]] >= filled
        grade = "data" if table.settled else self._grade(index, headed=headed)
        if not table.data and (grade == "clear" or (grade == "likely" and not headed)):
            table.header.append(index)
            table.clear |= grade == "clear"
        elif self.values[index] or (filled > 1 and table.widest):
            table.data.append(index)
            tidy = grade == "data" and bool(self.values[index])
            table.settled |= tidy and (table.clear or len(table.data) > _ROWS_BELOW)
        else:
            return
        table.widest = max(table.widest, filled)

    def _grade(self, index: int, *, headed: bool) -> str:
        """Say whether a row is clearly a header, likely one, or data, by the rows below it."""
        row, first = self.rows[index], bisect_right(self.valued, index)
        below = self.valued[first : first + _ROWS_BELOW]
        if not (numeric := self.numeric(below)):
            return "data"
        if holds_names(row, self.wanted) and not headed:
            return "clear"
        if names_by_numbers(row, [self.rows[k] for k in below], numeric):
            return "clear"
        words = words_over(row, numeric, doubtful=not headed)
        values = len(self.values[index].intersection(numeric))
        is_title = self.filled[index] == 1 and bool(row[0]) and self.widest > 1
        covered = sum(kind_of(row[place]) not in ("empty", "missing") for place in numeric)
        if not words or is_title or 2 * covered < len(numeric):
            return "data"
        return "likely" if values else "clear"

    def layout(self, stretch: _Stretch) -> Layout:
        """Work out the names and the shape of one table."""
        data = [index for index in stretch.data if self.values[index]] or stretch.data
        fields = mode(self.widths[index] for index in data or stretch.header)
        places = [index for index in stretch.header[-3:-1] if not self._is_detail(index)]
        places += stretch.header[-1:]
        if not places:  # Narrow lines above a table with no header are details of it.
            data = data[next(k for k, i in enumerate(data) if 2 * self.widths[i] > fields) :]
            places = self._commented_header(data[0], fields)
        start = places[-1] + 1 if places else data[0]
        if len(places) == 1 and self._has_groups_above(places[0]):
            places = [places[0] - 1, *places]
        header = [self._fitted(index, fields, data) for index in places]
        reach = max((max(self.values[index], default=fields) for index in data), default=fields)
        chosen = names_row(header, self.wanted, reach + 1) if header else 0
        width = len(header[chosen]) if header else fields
        above = places[chosen] if places else start
        count = sum(any(row) for row in self.rows[:above])
        skipped = [f"{count:,} line{'s' * (count > 1)} above the table"] if count else []
        skipped += ["a row of units"] if chosen < len(header) - 1 else []
        numeric = tuple(place for place in self.numeric(data) if place < width)
        names = column_names(header, chosen, width)
        written = tuple(self.rows[index][: self.widths[index]] for index in places)
        values = sum(len(self.values[index]) for index in data)
        if data and len(self.rows) - data[-1] <= _ROWS_BELOW:  # It goes on past those searched.
            values += values * self.rows_unseen // len(data)
        return Layout(
            start, names, written, numeric, fields, self.separator, tuple(skipped), values
        )

    def _is_detail(self, index: int) -> bool:
        """Say whether a row above a header only looks like one, as `Analyst: | JM` does."""
        row = self.rows[index]
        cells = [cell for cell in row if cell]
        keyed = cells[0].endswith(":") and not cells[-1].endswith(":")
        double_spaced = not any(any(one) and any(other) for one, other in pairwise(self.rows))
        set_apart = not any(self.rows[index + (2 if double_spaced else 1)])
        return (keyed or set_apart) and not holds_names(row, self.wanted)

    def _has_groups_above(self, index: int) -> bool:
        names = [cell for cell in self.rows[index] if cell]
        above = index > 0 and self.filled[index - 1] > 1 and not self.values[index - 1]
        return above and len(set(names)) < len(names)

    def _commented_header(self, start: int, fields: int) -> list[int]:
        for index in reversed(range(start)):
            row = self._uncommented(index)
            if any(row) and not is_rule(row):
                named = len(row) == fields and all(kind_of(cell) != "value" for cell in row)
                return [index] if named and is_comment(self.rows[index][0]) else []
        return []

    def _uncommented(self, index: int) -> list[str | None]:
        row = list(self.rows[index][: self.widths[index]])
        if row and self._is_comment(row):
            row[0] = str(row[0]).lstrip("#/% ")
            return row[1:] if not row[0] and self.separator in ALIGNED_CELL else row
        return row

    def _fitted(self, index: int, fields: int, data: Sequence[int]) -> Row:
        """Return a row of the header, lined up with the data."""
        row = self._uncommented(index)
        if self.separator in ALIGNED_CELL and len(row) < fields:
            words = " ".join(map(str, row)).split()
            row = [*words] if len(words) == fields else row
        # R leaves no field over its row names. But with commas, 1,2,5 may well be 1 and 2,5.
        if len(row) == fields - 1 and self.separator != "," and fields > 2:
            firsts = {self.rows[k][0] for k in data}
            if len(firsts) == len(data) and all(self.rows[k][fields - 1] for k in data):
                return [None, *row]
        return row


def is_rule(row: Row) -> bool:
    """Say whether a row is only a line drawn in dashes."""
    return all(map(_is_dashes, filter(None, row)))

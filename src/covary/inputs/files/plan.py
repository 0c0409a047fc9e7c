"""Decide how to read some columns of a table, and read them so, a block at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import polars as pl

from covary.inputs.files import numbers
from covary.inputs.files.dates import order_of
from covary.inputs.files.nines import Extremes
from covary.inputs.files.options import KEEP, ReadOptions
from covary.inputs.files.spelling import Parsed, Spelling, UnsettledError, spelling_of
from covary.inputs.files.table import Cells, LineError, Remark, Table

_ROWS_WEIGHED = 5_000


class Report(NamedTuple):
    """What reading a block found, apart from its values. Lines count from the block's start."""

    rows: int
    span: int
    remarks: tuple[Remark, ...]
    ends: bool
    words: dict[str, tuple[str, ...]]
    notes: dict[str, tuple[str, ...]]
    extremes: dict[str, Extremes]


class Block(NamedTuple):
    """The values of a block, and the report on it."""

    cells: Cells
    report: Report


class Plan(NamedTuple):
    """The spellings of some columns. It can be pickled, so a worker can follow it."""

    spellings: tuple[Spelling, ...]

    def blocks(self, table: Table, own_names: Sequence[str]) -> Iterator[Callable[[], Block]]:
        """Yield, in order, calls that each read a block. The table has these names for columns."""
        pairs = list(zip(own_names, self.spellings, strict=True))
        renaming = {own: spelling.name for own, spelling in pairs if own != spelling.name}

        def read(parse: Callable[[], Cells]) -> Block:
            cells = parse()
            return self.read(
                cells._replace(frame=cells.frame.rename(renaming)) if renaming else cells
            )

        for parse in table.blocks({own: spelling.plain for own, spelling in pairs}):
            yield partial(read, parse)

    def read(self, cells: Cells) -> Block:
        """Turn the cells of a block into values."""
        try:
            parsed: dict[str, Parsed] = {
                s.name: s.read(cells.frame[s.name]) for s in self.spellings
            }
        except LineError as error:
            raise error.moved(cells.lines.__getitem__) from None
        checked = KEEP not in self.spellings[0].options.missing
        report = Report(
            cells.frame.height,
            cells.span,
            cells.remarks,
            cells.ends,
            {name: column.words for name, column in parsed.items() if column.words},
            {name: column.notes for name, column in parsed.items() if column.notes},
            {
                name: Extremes.of(column.values, cells.lines)
                for name, column in parsed.items()
                if checked and column.values.dtype.is_numeric()
            },
        )
        frame = pl.DataFrame({name: column.values for name, column in parsed.items()})
        return Block(cells._replace(frame=frame), report)


class Planner:
    """Decides each column's spelling when it is first needed."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self._glances: dict[str, Spelling] = {}
        self._spellings: dict[str, Spelling] = {}

    def plan(self, names: Sequence[str]) -> Plan:
        """Return the plan for these columns."""
        for name in names:
            if name not in self._spellings:
                self._spellings[name] = self._decided(name)
        return Plan(tuple(self._spellings[name] for name in dict.fromkeys(names)))

    def glance(self, name: str) -> Spelling:
        """Return a column's kind, without settling its marks."""
        if name not in self._glances:
            cells = self.table.sample.frame[name]
            self._glances[name] = spelling_of(cells, self.options, self.table.separator)
        return self._glances[name]

    def _decided(self, name: str) -> Spelling:
        spelling, cells = self.glance(name), self.table.sample.frame[name]
        if cells.dtype != pl.String or spelling.kind not in ("number", "date"):
            return spelling
        field = "order" if spelling.kind == "date" else "decimal"
        own = self._evidence(name)
        if getattr(spelling, field) is None:
            is_open = not self.table.whole or cells.str.contains(r"[.,/-]\d").any()
            shared = self._shared(spelling.kind) if own is None and is_open else None
            spelling = spelling._replace(**{field: own or shared})  # type: ignore[arg-type]
        if self.table.whole:
            return spelling
        spelling = self._settled_further_down(spelling, cells)
        plain = spelling.kind == "number" and _is_plain(spelling, cells)
        return spelling._replace(plain=(spelling.decimal or "") if plain else None)

    def _evidence(self, name: str) -> str | None:
        """Return the decimal mark or the order of day and month that a column's own cells show."""
        cells = self.table.sample.frame[name]
        for some in (cells.head(50), cells) if len(cells) > _ROWS_WEIGHED else (cells,):
            is_date = self.glance(name).kind == "date"
            if found := order_of(some)[0] if is_date else numbers.marks_of(some).decimal:
                return found
        return None

    def _shared(self, kind: str) -> str | None:
        found = self._conventions[kind]
        return next(iter(found)) if len(found) == 1 else None

    @cached_property
    def _conventions(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {"number": set(), "date": set()}
        for cells in self.table.sample.frame[:, :200]:
            kind = self.glance(cells.name).kind
            if cells.dtype == pl.String and kind in found and (own := self._evidence(cells.name)):
                found[kind].add(own)
            elif cells.dtype == pl.Float64 and self.table.separator:  # Parsed by its points.
                found[kind].add(".")
        return found

    def _settled_further_down(self, spelling: Spelling, sample: pl.Series) -> Spelling:
        """Look past the sample for a cell that settles what it leaves open."""
        try:
            return spelling.settled(sample)
        except UnsettledError:
            for parse in self.table.blocks({spelling.name: None}):
                try:
                    settled = spelling.settled(parse().frame[spelling.name])
                except UnsettledError:
                    continue
                except LineError:
                    break
                if settled != spelling:
                    return settled
        return spelling  # Reading will refuse it, and name the line.


def _is_plain(spelling: Spelling, cells: pl.Series) -> bool:
    text = cells.filter(cells != "NA")
    text = text.str.replace(",", ".", literal=True) if spelling.decimal == "," else text
    floats = text.cast(pl.Float64, strict=False)
    blurred = numbers.may_blur(floats) and text.str.contains(r"^.{17}").any()
    return not floats.has_nulls() and not blurred

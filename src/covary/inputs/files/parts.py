"""The parts of a job on files, and what a worker does with one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl

from covary.errors import CovaryError, DataError
from covary.inputs.column import Batch
from covary.inputs.files.content import Content
from covary.inputs.files.formats import open_table
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.plan import Block, Plan, Report
from covary.inputs.files.table import LineError, Table
from covary.inputs.names import find_name
from covary.inputs.series import from_polars


class Part(NamedTuple):
    """A file that is yet to be opened, or some rows of one that has been."""

    content: Content
    options: ReadOptions
    table: Table | None = None
    continues: bool = False  # Whether the part before is of the same file.

    def opened(self, names: Sequence[str]) -> Table:
        """Return the table."""
        return self.table or open_table(self.content, self.options, names)


def blocks_of(table: Table, plan: Plan) -> Iterator[Callable[[], Block]]:
    """Yield the blocks of a table, which may order and capitalise its names its own way."""
    names = [spelling.name for spelling in plan.spellings]
    try:
        own = [find_name(name, table.names, by_position=False) for name in names]
    except DataError as error:
        raise DataError(f"{table.name!r} differs from the first file. ", *error.args) from None
    return plan.blocks(table, own)


def batch_of(frame: pl.DataFrame, names: Sequence[str], start: int = 0) -> Batch:
    """Return values as the batch whose first row has this position."""
    columns = {values.name: from_polars(values.name, values) for values in frame}
    return Batch(tuple(columns[name] for name in names), range(start, start + frame.height))


class Outcome(NamedTuple):
    """What a worker sends back. An error comes after the blocks that went well."""

    unit: str
    blocks: list[tuple[Report, Any]]
    error: Exception | None = None


class Job(NamedTuple):
    """What to do with each batch."""

    plan: Plan
    names: Sequence[str]
    work: Callable[[Batch], Any] | None  # None just counts the rows.

    def run(self, part: Part, start: int) -> Outcome:
        """Read a part whose first row has this position."""
        outcome = Outcome("line", [])
        try:
            table = part.opened(self.names)
            outcome = Outcome(table.unit, [])
            for read in blocks_of(table, self.plan):
                cells, report = read()
                summary = self.work and self.work(batch_of(cells.frame, self.names, start))
                outcome.blocks.append((report, summary))
                start += report.rows
                if report.ends:
                    break
        except (LineError, CovaryError) as error:
            return outcome._replace(error=error)
        return outcome

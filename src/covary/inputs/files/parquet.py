"""Tables in Parquet files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path

import polars as pl

from covary.errors import DataError
from covary.inputs.files.content import Content, readable
from covary.inputs.files.grid import stripped
from covary.inputs.files.table import (
    Cells,
    Held,
    Table,
    numbered,
    require_few_columns,
    usable_names,
)
from covary.inputs.source import PREVIEW_ROWS

SMALL_CELLS = 2_000_000
BLOCK_CELLS = 2**21
_BLOCK_ROWS = 2**18  # Few enough to be summed while they are still in the cache.
SHARD_ROWS = 2**23


def open_parquet(content: Content) -> Table:
    """Return a small file whole, and a large one to be read in blocks."""
    with readable(content.name):
        scan = _scan(content.origin)
        width = scan.collect_schema().len()
        require_few_columns(content.name, width)
        rows = scan.select(pl.len()).collect().item()
        if not rows or not width:
            raise DataError(f"{content.name!r} has no rows of data.")
        if rows * width <= SMALL_CELLS:
            return Held(content.name, _cells(scan.collect()), "row")
        return LargeParquet(content, rows, _cells(scan.head(PREVIEW_ROWS).collect()))


def _scan(origin: Path | bytes) -> pl.LazyFrame:
    scan = pl.scan_parquet(origin, glob=False, hive_partitioning=False)
    names = scan.collect_schema().names()
    return scan.rename({a: b for a, b in zip(names, usable_names(names), strict=True) if a != b})


def _cells(frame: pl.DataFrame) -> Cells:
    return numbered(stripped(frame) if pl.String in frame.dtypes else frame.rechunk())


class LargeParquet(Table):
    """Some successive rows of a large file."""

    unit = "row"

    def __init__(self, content: Content, rows: int, sample: Cells) -> None:
        self.name, self.rows, self.sample = content.name, rows, sample
        self._origin, self._start = content.origin, 0

    def blocks(self, marks: Mapping[str, str | None]) -> Iterator[Callable[[], Cells]]:
        """Yield calls that each give a block."""
        with readable(self.name):
            scan = _scan(self._origin)
            query = scan.select(pl.selectors.by_name(list(marks))).slice(self._start, self.rows)
            rows = min(_BLOCK_ROWS, BLOCK_CELLS // len(marks) + 1)
            for frame in query.collect_batches(chunk_size=rows):
                yield partial(_cells, frame)

    def shards(self) -> Sequence[Table]:
        """Cut the file into runs of rows."""
        shards = []
        for start in range(0, self.rows, SHARD_ROWS):
            shards.append(shard := copy(self))
            shard._start, shard.rows = start, min(SHARD_ROWS, self.rows - start)
            shard.sample = numbered(self.sample.frame.clear())
        return shards

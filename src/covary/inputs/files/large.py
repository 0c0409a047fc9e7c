"""A large file, or several files, read a block at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import Any

import polars as pl

from covary.errors import DataError
from covary.inputs.cluster import connected, results
from covary.inputs.column import Batch
from covary.inputs.files import text
from covary.inputs.files.content import Content
from covary.inputs.files.ledger import Ledger
from covary.inputs.files.numbers import joined
from covary.inputs.files.options import KEEP, ReadOptions
from covary.inputs.files.parts import Job, Outcome, Part, batch_of, blocks_of
from covary.inputs.files.plan import Plan, Planner
from covary.inputs.files.source import FileSource
from covary.inputs.files.spelling import Spelling
from covary.inputs.files.table import LineError, Lines, Table
from covary.inputs.source import Summary
from covary.inputs.streaming import free_memory, progress, read_ahead, require_room

_LINES_KEPT = 10**6  # Of uneven numbering; past this, lines are found again when asked for.


class LargeFiles(FileSource):
    """Files whose columns are all read by the plan for the first."""

    streams = True

    def __init__(
        self,
        given: str | list[str],
        contents: Sequence[Content],
        table: Table,
        options: ReadOptions,
        client: Any = None,
    ) -> None:
        super().__init__(given, contents, table, options)
        self._parts = [Part(contents[0], options, table)]
        self._parts += [Part(content, options) for content in contents[1:]]
        self._client = client
        self.rough_rows = table.rows * sum(content.size for content in contents) // contents[0].size
        self._known_runs: list[tuple[int, Lines]] | None = None
        if len(contents) > 1:
            self._has_lines = False
            self._assumed = (f"Read {len(contents):,} files.", *self._assumed)

    @property
    def _planner(self) -> Planner:
        assert self._planning is not None
        return self._planning

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns, if they fit in memory."""
        return batch_of(self.frame(names), names)

    def frame(self, names: Sequence[str]) -> pl.DataFrame:
        """Return all rows of these columns as a dataframe."""
        return self._gathered(self._planner.plan(names))

    def as_text(self, name: str) -> pl.Series:
        """Return a column as it is written."""
        return self._gathered(self._verbatim(name)).to_series()

    def _gathered(self, plan: Plan) -> pl.DataFrame:
        frames, free = [], free_memory()
        require_room(self.rough_rows, len(plan.spellings), free)
        for start, frame in self._frames(plan):
            require_room(start + frame.height, frame.width, free)
            frames.append(frame)
        try:
            frames = [frame for frame in frames if frame.height] or frames
            return pl.DataFrame([joined(list(blocks)) for blocks in zip(*frames, strict=True)])
        except pl.exceptions.PolarsError as error:
            raise DataError(f"The files' columns differ: {str(error).splitlines()[0]}.") from None

    def summarise(
        self, names: Sequence[str], work: Callable[[Batch], Summary], *, placed: bool = True
    ) -> Iterator[Summary]:
        """Yield `work` of each batch of rows, in order."""
        plan = self._planner.plan(names)
        if self._client is None:
            for start, frame in self._frames(plan):
                yield work(batch_of(frame, names, start))
            return
        with connected(self._client) as client:
            parts, starts = self._shards(names), None
            if placed:  # A worker cannot know how many rows come before its own.
                counts = dict.fromkeys(range(len(parts)), 0)
                for number, rows, _ in self._on_cluster(client, parts, Job(plan, names, None)):
                    counts[number] += rows
                starts = list(accumulate(counts.values(), initial=0))
            for _, _, summary in self._on_cluster(client, parts, Job(plan, names, work), starts):
                yield summary

    def _frames(
        self, plan: Plan, *, keep_lines: bool = False
    ) -> Iterator[tuple[int, pl.DataFrame]]:
        """Yield the values of each block, after the position of its first row."""
        ledger, uneven = Ledger(self._options), 0
        runs: list[tuple[int, Lines]] = []
        with progress(self.rough_rows) as show:
            for part in self._parts:
                table = part.opened([spelling.name for spelling in plan.spellings])
                ledger.begin(table.name, table.unit)
                try:
                    for cells, report in read_ahead(blocks_of(table, plan)):
                        uneven += 0 if isinstance(cells.lines, range) else report.rows
                        if keep_lines or uneven <= _LINES_KEPT:
                            runs.append((ledger.span, cells.lines))
                        ledger.add(report)
                        yield ledger.rows - report.rows, cells.frame
                        show(ledger.rows)
                        if report.ends:
                            break
                except LineError as error:
                    raise ledger.located(error) from None
        self._close(ledger)
        if keep_lines or uneven <= _LINES_KEPT:
            self._known_runs = runs

    def _shards(self, names: Sequence[str]) -> list[Part]:
        shards = []
        for part in self._parts:
            if part.table is None and part.content.size <= text.SHARD_BYTES:
                shards.append(part)  # The worker opens it.
            else:
                tables = enumerate(part.opened(names).shards())
                shards += [part._replace(table=table, continues=k > 0) for k, table in tables]
        return shards

    def _on_cluster(
        self, client: Any, parts: Sequence[Part], job: Job, starts: Sequence[int] | None = None
    ) -> Iterator[tuple[int, int, Any]]:
        """Yield the number of the part, the count of rows and the summary of each block."""
        # In a partial, Dask does not take the tuples apart. A file can change, so it is not pure.
        tasks = [partial(job.run, part, starts[k] if starts else 0) for k, part in enumerate(parts)]
        futures = client.map(_called, tasks, pure=False)
        ledger, ended = Ledger(self._options), False
        outcomes = results(client, futures, [repr(part.content.name) for part in parts])
        with progress(self.rough_rows) as show, closing(outcomes):  # type: ignore[type-var]
            outcome: Outcome
            for number, (part, outcome) in enumerate(zip(parts, outcomes, strict=True)):
                if not part.continues:
                    ledger.begin(part.content.name, outcome.unit)
                elif ended:
                    continue
                for report, summary in outcome.blocks:
                    ledger.add(report)
                    ended = report.ends
                    yield number, report.rows, summary
                if error := outcome.error:
                    raise ledger.located(error) if isinstance(error, LineError) else error
                show(ledger.rows)
        self._close(ledger)

    def _runs(self) -> Sequence[tuple[int, Lines]]:
        if self._known_runs is None:
            for _ in self._frames(self._verbatim(self.names[0]), keep_lines=True):
                pass
        return self._known_runs or ()

    def _verbatim(self, name: str) -> Plan:
        return Plan((Spelling(name, ReadOptions(missing=(KEEP,)), "verbatim"),))

    def row_labels(self, positions: Sequence[int]) -> list[str] | None:
        """Return each row's label, reading no further than the last of them."""
        if not positions or (name := self.label_name()) is None:
            return None
        labels: dict[int, str] = {}
        try:
            for start, frame in self._frames(self._verbatim(name)):
                here = [row for row in positions if start <= row < start + frame.height]
                labels |= {row: frame.item(int(row) - start, 0) or "" for row in here}
                if labels.keys() >= set(positions):
                    return [labels[row] for row in positions]
        except DataError:
            pass  # Labels are a courtesy: the file may be gone by the time a result is printed.
        return None

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the client. Another pass runs where the pickle is loaded."""
        return self.__dict__ | {"_client": None, "_preview": None}


def _called(task: Callable[[], Outcome]) -> Outcome:
    return task()

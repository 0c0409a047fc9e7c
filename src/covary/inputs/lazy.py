"""Sources for dataframes that are computed on demand: a Polars LazyFrame, a Dask dataframe."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import accumulate
from typing import Any

from covary.errors import CovaryError, DataError
from covary.inputs.cluster import connected, failure, results
from covary.inputs.column import Batch, Column
from covary.inputs.memory import Memory, table_in_memory
from covary.inputs.source import PREVIEW_ROWS, Arguments, Source, Summary
from covary.inputs.streaming import free_memory, progress, require_room

_BATCH_CELLS = 2**20


class _Lazy(Source):
    """A dataframe's values are taken as they are, like those of one in memory."""

    streams = True

    def __init__(self, frame: Any, names: Sequence[str], client: Any = None) -> None:
        self.names, self._given, self._client = tuple(names), frame, client

    @property
    def _frame(self) -> Any:
        if self._given is None:
            raise DataError("This result was pickled without its dataframe. Run it again.")
        return self._given

    @abstractmethod
    def _head(self) -> Any:
        """Return the first rows as a dataframe in memory."""

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of each column that can be read."""
        return table_in_memory(self._head()).preview() if self._given is not None else ()

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        return Memory({}).arguments(names)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the user's own objects out of a pickle."""
        return self.__dict__ | {"_given": None, "_client": None}


def _batch(frame: Any, names: Sequence[str], start: int = 0) -> Batch:
    return table_in_memory(frame).load(names)._replace(positions=range(start, start + len(frame)))


class LazyPolars(_Lazy):
    """A Polars query, run by the streaming engine."""

    def __init__(self, frame: Any) -> None:
        with _polars_errors():
            super().__init__(frame, frame.collect_schema().names())

    def _head(self) -> Any:
        with _polars_errors():
            return self._frame.head(PREVIEW_ROWS).collect()

    def _frames(self, names: Sequence[str]) -> Iterator[tuple[int, Any]]:
        import polars as pl

        query, rows = self._frame.select(pl.selectors.by_name(list(dict.fromkeys(names)))), 0
        with _polars_errors(), progress(None) as show:
            for frame in query.collect_batches(chunk_size=_BATCH_CELLS // len(names) + 1):
                yield rows, frame
                show(rows := rows + len(frame))
            if not rows:
                yield 0, query.clear().collect()

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns, if they fit in memory."""
        import polars as pl

        frames, free = [], free_memory()
        for start, frame in self._frames(names):
            require_room(start + len(frame), len(names), free)
            frames.append(frame)
        return _batch(pl.concat(frames), names)

    def summarise(
        self,
        names: Sequence[str],
        work: Callable[[Batch], Summary],
        *,
        placed: bool = True,  # noqa: ARG002
    ) -> Iterator[Summary]:
        """Yield `work` of each batch of rows, in order."""
        for start, frame in self._frames(names):
            yield work(_batch(frame, names, start))


@contextmanager
def _polars_errors() -> Iterator[None]:
    import polars as pl

    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise DataError(f"The LazyFrame cannot be computed: {reason}.") from error


class LazyDask(_Lazy):
    """A Dask dataframe, of which each partition is a batch."""

    def __init__(self, frame: Any, client: Any) -> None:
        super().__init__(frame, [str(name) for name in frame.columns], client)

    def _head(self) -> Any:
        first = self._frame.partitions[0].map_partitions(lambda part: part.head(PREVIEW_ROWS))
        return next(self._computed(first.to_delayed()))

    def _parts(self, names: Sequence[str]) -> list[Any]:
        labels = [self._frame.columns[self.names.index(name)] for name in dict.fromkeys(names)]
        return list(self._frame[labels].to_delayed())

    def _lengths(self, parts: Sequence[Any]) -> list[int]:
        from dask import delayed

        return list(self._computed([delayed(len)(part) for part in parts]))

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns, if they fit in memory."""
        import pandas as pd

        parts = self._parts(names)
        require_room(sum(self._lengths(parts)), len(names), free_memory())
        return _batch(pd.concat(self._computed(parts), ignore_index=True), names)

    def summarise(
        self, names: Sequence[str], work: Callable[[Batch], Summary], *, placed: bool = True
    ) -> Iterator[Summary]:
        """Yield `work` of each partition, in order. Only summaries leave the workers."""
        from dask import delayed

        parts = self._parts(names)
        starts = accumulate(self._lengths(parts) if placed else [0] * len(parts), initial=0)
        tasks = [
            delayed(partial(_summary, work, names, start, number), pure=False)(part)
            for number, (part, start) in enumerate(zip(parts, starts, strict=False))
        ]
        for summary in self._computed(tasks):
            if isinstance(summary, CovaryError):
                raise summary
            yield summary

    def _computed(self, tasks: Sequence[Any]) -> Iterator[Any]:
        import dask

        client = self._client
        if client is None:
            with suppress(ImportError, ValueError):
                from distributed import default_client

                client = default_client()
        with nullcontext() if client is None else connected(client) as running:
            if running is not None:
                parts = [f"partition {number}" for number in range(len(tasks))]
                yield from results(running, running.compute(list(tasks)), parts)
                return
        try:
            answers = dask.compute(*tasks)
        except Exception as error:
            raise failure("the dataframe", error) from error
        yield from answers


def _summary(
    work: Callable[[Batch], Summary], names: Sequence[str], start: int, number: int, part: Any
) -> Summary | CovaryError:
    """A refusal is returned, since Dask would log one that is raised as a crash."""
    try:
        return work(_batch(part, names, start))
    except CovaryError as error:
        return type(error)(f"In partition {number}: ", *error.args)

"""A file as seen from a forked child that cannot use Polars itself."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pickle import dumps, loads
from typing import Any
from uuid import uuid4

from covary.inputs.column import Batch, Column
from covary.inputs.forks import needs_polars
from covary.inputs.source import Arguments, Source, Summary


class RelayedFile(Source):
    """Passes each request to the file's own source, in a process where Polars works."""

    def __init__(self, path: Any, **options: Any) -> None:
        self._opening = dumps((uuid4(), path, options))  # The file may differ from last time.
        self.names, self.paths, self.streams = map(self._ask, ("names", "paths", "streams"))
        self._notes: dict[tuple[str, ...], tuple[str, ...]] = {}

    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""
        batch: Batch = self._ask("load", names)
        self.notes(names)
        return batch

    def summarise(
        self, names: Sequence[str], work: Callable[[Batch], Summary], **_: bool
    ) -> Iterator[Summary]:
        """Yield `work` of each batch of rows, in order."""
        summaries = self._ask("summarise", names, work)
        self.notes(names)
        yield from summaries

    def notes(self, names: Sequence[str]) -> tuple[str, ...]:
        """Return the notes of the first pass over these columns."""
        if tuple(names) not in self._notes:
            self._notes[tuple(names)] = self._ask("notes", names)
        return self._notes[tuple(names)]

    def preview(self) -> tuple[Column, ...]:
        """Return the first rows of each column that can be read."""
        return tuple(self._ask("preview"))

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        return Arguments(*self._ask("arguments", names))

    def lines(self, positions: Sequence[int]) -> list[int] | None:
        """Return the line in the file of each row."""
        return self._ask("lines", positions) or None

    def _ask(self, name: str, *arguments: Any) -> Any:
        return _answer(self._opening, name, arguments)


@needs_polars
def _answer(opening: bytes, name: str, arguments: tuple[Any, ...]) -> Any:
    found = getattr(_opened(opening), name)
    answer = found(*arguments) if callable(found) else found
    return list(answer) if isinstance(answer, Iterator) else answer


@lru_cache(maxsize=1)
def _opened(opening: bytes) -> Source:
    from covary.inputs.files import open_file

    _, path, options = loads(opening)
    return open_file(path, **options)

"""What every source of columns can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from covary.errors import DataError
from covary.inputs.column import Batch, Column
from covary.inputs.names import find_name

Summary = TypeVar("Summary")

# Data up to this many rows is small: results copy it, pickle it and list its rows.
SMALL_ROWS = 100_000
PREVIEW_ROWS = 1_000


class Arguments(NamedTuple):
    """The arguments that name some data again, as Python source and as a shell line."""

    python: str
    shell: str


class Source(ABC):
    """A table that gives columns by name, whole or in batches, as often as it is asked."""

    names: tuple[str, ...]
    alias: str | None = None  # What a shell command calls it, if not its path.
    paths: tuple[str, ...] = ()  # Every file that it reads, which no output may overwrite.
    rough_rows = 0  # About how many rows a stream has, if that is known.
    streams = False  # Whether sums should come from `summarise`, to keep memory flat.

    @abstractmethod
    def load(self, names: Sequence[str]) -> Batch:
        """Return all rows of these columns."""

    @abstractmethod
    def preview(self) -> tuple[Column, ...]:
        """Return the first `PREVIEW_ROWS` rows of each column that can be read."""

    @abstractmethod
    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""

    def summarise(
        self,
        names: Sequence[str],
        work: Callable[[Batch], Summary],
        *,
        placed: bool = True,  # noqa: ARG002
    ) -> Iterator[Summary]:
        """Yield `work` of each batch of rows, in order. `work` can be pickled.

        If it does not look at the batches' positions, `placed=False` saves a cluster a pass.
        """
        yield work(self.load(names))

    def notes(self, names: Sequence[str]) -> tuple[str, ...]:  # noqa: ARG002
        """Return what was skipped or assumed in reading these columns."""
        return ()

    def lines(self, positions: Sequence[int]) -> list[int] | None:  # noqa: ARG002
        """Return the line in the file of each row, or None if rows have no lines."""
        return None

    def positions(self, lines: Sequence[int]) -> list[int]:
        """Return the rows that a shell user means: by line if there are lines, else from 1."""
        return [line - 1 for line in lines]

    def find(self, name: str | int) -> str:
        """Return the real name of the column that the user asked for."""
        return find_name(name, self.names)

    def numeric_names(self) -> list[str]:
        """Return the columns that hold numbers or dates."""
        return [c.name for c in self.preview() if not c.labels and not c.missing().all()]

    def label_name(self) -> str | None:
        """Return the first text column that tells rows apart, if any."""
        for column in self.preview():
            present = column.values[~column.missing()]
            if column.kind == "text" and len(set(present.tolist())) > 0.9 * len(column.values):
                return column.name
        return None

    def row_labels(self, positions: Sequence[int]) -> list[str] | None:
        """Return each row's entry in that column."""
        try:
            if (name := self.label_name()) is None:
                return None
            (whole,) = self.load([name]).columns
        except DataError:
            return None
        return [whole.label(v) if v == v else "" for v in whole.values[list(positions)]]

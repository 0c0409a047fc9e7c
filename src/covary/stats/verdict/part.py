"""Some of a pair's rows, as a pair of their own."""

from collections.abc import Sequence

from covary.inputs.column import Batch, Column
from covary.inputs.source import Arguments, Source
from covary.stats.pair import Pair


class _Part(Source):
    """Two columns that have been chosen and transformed already."""

    names = ("x", "y")

    def __init__(self, columns: tuple[Column, ...]) -> None:
        self._columns = columns

    def load(self, names: Sequence[str]) -> Batch:  # noqa: ARG002
        return Batch(self._columns, range(len(self._columns[0].values)))

    def preview(self) -> tuple[Column, ...]:
        return self._columns

    def arguments(self, names: Sequence[str]) -> Arguments:
        return Arguments(", ".join(names), "FILE X Y")


def pair_of(x: Column, y: Column) -> Pair:
    """Return two columns as a pair."""
    source = _Part((x, y))
    return Pair(source, source.names)

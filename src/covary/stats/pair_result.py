"""What results about one pair share: their counts, their small print and their next steps."""

from collections.abc import Sequence
from typing import Any

from covary.display.charts import Axis, Scatter
from covary.display.document import Call, Paragraph, Rows, Span
from covary.display.spelling import counted, spell
from covary.errors import Option
from covary.inputs.column import Batch, Column
from covary.inputs.orders import order_option
from covary.stats.pair import Pair
from covary.stats.result import Result

_ROWS_NAMED = 5


class PairResult(Result):
    """A result about two columns, over `n` complete rows."""

    pair: Pair
    n: int

    @property
    def x_name(self) -> str:
        """The name of x, with any logarithm or differencing."""
        return self.pair.x.name

    @property
    def y_name(self) -> str:
        """The name of y, with any logarithm or differencing."""
        return self.pair.y.name

    @property
    def dropped(self) -> int:
        """How many rows were dropped for a missing value, or for a weight of zero."""
        return self.pair.chosen_count - self.n

    @property
    def note(self) -> str:
        """Whatever was dropped, left out, skipped or assumed, or an empty string."""
        return spell(self._note_spans()).strip()

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data that is valid as strict JSON."""
        head = {"x": self.x_name, "y": self.y_name, "n": self.n, "dropped": self.dropped}
        options = {option.name: option.value for option in selection_options(self.pair)}
        return head | super().to_dict() | options | {"note": self.note}

    def small_print(self) -> Paragraph:
        """Return the count of rows and the note, as a node."""
        return Paragraph([f"{counted(self.n, 'pair')}.", *self._note_spans()], "note")

    def _note_spans(self) -> list[Span]:
        pair, selection = self.pair, self.pair.selection
        spans: list[Span] = []
        if self.dropped:
            spans.append(f" Dropped {counted(self.dropped, 'row')} {self._why_dropped()}.")
        if selection.where:
            spans.append(f" Only rows where {selection.where}.")
        if selection.exclude:
            spans += [" Excluded ", name_rows(pair, selection.exclude, labelled=False), "."]
        if selection.log:
            logged = "both columns" if selection.log == "both" else selection.log
            spans.append(f" Natural log of {logged}.")
        if selection.changes:
            spans.append(" Changes from one row to the next.")
        return spans + [f" {note}" for note in pair.source_notes()]

    def _why_dropped(self) -> str:
        return "with a missing value"


def name_rows(pair: Pair, positions: Sequence[int], *, labelled: bool = True) -> Rows:
    """Return the node that names rows of the user's input: the first few, if there are many."""
    named = list(positions[:_ROWS_NAMED])
    labels = pair.source.row_labels(named) if labelled else None
    return Rows(named, pair.source.lines(named), labels, len(positions) - len(named))


def exclude_option(pair: Pair, positions: Sequence[int]) -> Option:
    """Return the option that leaves out these rows as well as any left out already."""
    rows = sorted({*pair.selection.exclude, *map(int, positions)})
    lines = pair.source.lines(rows) or [row + 1 for row in rows]
    return Option("exclude", rows, ",".join(map(str, lines)))


def selection_options(pair: Pair) -> list[Option]:
    """Return the options that chose and transformed the rows."""
    selection = pair.selection
    options = [Option("where", selection.where), order_option(selection.order)]
    options += [exclude_option(pair, [])] if selection.exclude else []
    options += [Option("log", selection.log), Option("changes", selection.changes)]
    return [option for option in options if option.value]


def next_call(pair: Pair, function: str, *options: Option) -> Call:
    """Return a call on the same rows, with these options added or replaced."""
    merged = {option.name: option for option in (*selection_options(pair), *options)}
    return Call(function, *pair.source.arguments(pair.names[:2]), tuple(merged.values()))


def scatter_of(rows: Batch) -> Scatter:
    """Return the bare scatter plot of complete rows."""
    x, y = rows.columns[:2]
    return Scatter(axis_of(x), axis_of(y), x.floats(), y.floats())


def axis_of(column: Column) -> Axis:
    """Return the axis that suits a column."""
    name = f"{column.name} (days)" if column.kind == "duration" else column.name
    return Axis(name, column.kind == "date", column.labels)

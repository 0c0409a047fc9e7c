"""The document that a result describes itself with, and that every front end draws."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from covary.display.charts import Chart
from covary.display.formula import Formula
from covary.errors import Option


class Rows(NamedTuple):
    """Some rows of the user's input: positions from 0, with their lines and labels if any."""

    positions: Sequence[int]
    lines: Sequence[int] | None = None
    labels: Sequence[str] | None = None
    unlisted: int = 0  # How many more there are.


class Call(NamedTuple):
    """A next step that runs as printed: a function of covary, its data and its options."""

    function: str
    python_arguments: str
    shell_arguments: str
    options: tuple[Option, ...] = ()


Span = str | Option | Rows | Call
Text = Span | list[Span]  # Each front end spells the spans its own way.


class Heading(NamedTuple):
    """The title of a part."""

    text: str


class Paragraph(NamedTuple):
    """Running text. The lead is the answer; a note is small print."""

    text: Text
    tone: Literal["lead", "plain", "note", "warning"] = "plain"


class Facts(NamedTuple):
    """Labelled values, one to a line."""

    rows: Sequence[tuple[str, Text]]


class Table(NamedTuple):
    """Cells under a header. The first `text_columns` hold words, and the rest numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1


class Advice(NamedTuple):
    """Something that the reader should know, and what to run next."""

    text: Text
    call: Call


class Check(NamedTuple):
    """An assumption, and whether the data meets it: None if that cannot be told."""

    name: str
    passed: bool | None
    text: Text


class Checks(NamedTuple):
    """A list of assumptions."""

    checks: Sequence[Check]


class Quote(NamedTuple):
    """Text to paste elsewhere, in pieces: every second one, from the second, is in italics."""

    pieces: Sequence[str]


class Detail(NamedTuple):
    """Nodes that only a page has room for. They are built on demand: they may reread data."""

    build: Callable[[], Sequence["Node"]]
    instead: Sequence["Node"] = ()  # What a terminal shows in their place.


Node = Heading | Paragraph | Facts | Table | Advice | Checks | Quote | Formula | Chart | Detail


class Document(NamedTuple):
    """A title, which a terminal leaves out, and the nodes under it."""

    title: str
    nodes: Sequence[Node]

"""The tables that the page may ask about. It names them by key, never by a path."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from covary.errors import DataError
from covary.explorer.questions import READING_OPTIONS, Fields
from covary.explorer.scatter import Scatter
from covary.inputs.examples import EXAMPLES
from covary.inputs.files import open_bytes
from covary.inputs.memory import Memory
from covary.inputs.opening import open_source
from covary.inputs.source import Source

MAX_UPLOAD_BYTES = 100 * 2**20
_KEPT_BYTES = 3 * MAX_UPLOAD_BYTES


class Start(NamedTuple):
    """The file named on the command line. `open` takes further options of `read`."""

    title: str
    open: Callable[..., Source]
    x: str | None = None
    y: str | None = None
    group: str | None = None


class Table(NamedTuple):
    """Something to open, and what to call it."""

    title: str
    open: Callable[..., Source]
    credit: str = ""
    uploaded_bytes: int = 0


class Tables:
    """The examples, the first file and recent uploads, with the last scatter plot made of them."""

    def __init__(self, start: Start | None) -> None:
        self._tables = {
            name: Table(example.title, partial(_example, name), example.credit)
            for name, example in EXAMPLES.items()
        }
        self._tables["blank"] = Table("Empty plot", lambda **_: Memory(dict.fromkeys("xy", _NONE)))
        self._first: dict[str, Any] = {"table": "anscombe-1"}
        if start:
            self._tables["file"] = Table(start.title, start.open)
            self._first = {"table": "file", "x": start.x, "y": start.y, "group": start.group}
        self._numbers = count(1)
        self._last: tuple[tuple[Any, ...], Scatter] | None = None

    def start(self) -> dict[str, Any]:
        """Return what the page opens first, what else it may open, and its limit."""
        examples = [
            {"table": e.name, "title": e.title, "x": e.x, "y": e.y} for e in EXAMPLES.values()
        ]
        examples.append(
            {"table": "blank", "title": self._tables["blank"].title, "x": "x", "y": "y"}
        )
        return {"first": self._first, "examples": examples, "limit": MAX_UPLOAD_BYTES}

    def upload(self, content: bytes, name: str) -> dict[str, str]:
        """Keep a file's bytes, letting go of the oldest uploads but the one on show."""
        key = f"upload-{next(self._numbers)}"
        self._tables[key] = Table(name, partial(open_bytes, content, name), "", len(content))
        shown = self._last and self._last[0][0]
        spare = [k for k, table in self._tables.items() if table.uploaded_bytes and k != shown]
        while sum(table.uploaded_bytes for table in self._tables.values()) > _KEPT_BYTES:
            del self._tables[spare.pop(0)]
        return {"table": key}

    def table(self, choice: Fields) -> Table:
        """Return the table that a choice names."""
        if (key := choice.get("table", str)) not in self._tables:
            raise DataError("The explorer does not hold that table. Open the file again.")
        return self._tables[key]

    def source(self, choice: Fields) -> Source:
        """Open the table with the choice's reading options."""
        return self.table(choice).open(**_reading(choice))

    def scatter(self, choice: Fields, source: Source | None = None) -> Scatter:
        """Return the chosen columns, reading them only if the choice has changed."""
        names = [choice.get("x", str), choice.get("y", str)]
        names += filter(None, [choice.get("group", str, "")])
        key = (choice.get("table", str), _reading(choice), names)
        if source or not self._last or self._last[0] != key:
            self._last = key, Scatter(source or self.source(choice), names)
        return self._last[1]


_NONE = np.empty(0)


def _example(name: str, **reading: Any) -> Source:
    return open_source(EXAMPLES[name].address, **reading)


def _reading(choice: Fields) -> dict[str, Any]:
    typed = {name: choice.part("reading").get(name, str, "") for name in READING_OPTIONS}
    reading: dict[str, Any] = {name: text for name, text in typed.items() if text}
    if "missing" in reading:
        reading["missing"] = [word.strip() for word in reading["missing"].split(";")]
    return reading

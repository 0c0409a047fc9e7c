"""Columns typed on the command line, as in --x "1 3 4"."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from covary.errors import DataError, Option
from covary.inputs.memory import Memory
from covary.inputs.source import Arguments

_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,9}(?:\.[0-9]{0,6})?|\.[0-9]{1,6})")
_COULD_BE_ONE_NUMBER = re.compile(
    r"[^\d\s,;]*(?:[\d.]*\d,\d+|\d{1,3}(?:,\d{3})+(?:\.\d*)?)[^\d\s,;]*"
)


class Typed(Memory):
    """Two typed lists of values, named x and y. `reading` are `read`'s options."""

    def __init__(self, x: str, y: str, **reading: Any) -> None:
        columns = {"x": _read("x", x, reading), "y": _read("y", y, reading)}
        super().__init__(
            {name: column[0] for name, column in columns.items()}, variables=("x", "y")
        )
        self._notes = tuple(note for _, notes in columns.values() for note in notes)
        options = [Option(name, value).shell() for name, value in reading.items()]
        self._shell = " ".join([shlex.join(["--x", x, "--y", y]), *options])

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        return super().arguments(names)._replace(shell=self._shell)

    def notes(self, names: Sequence[str]) -> tuple[str, ...]:  # noqa: ARG002
        """Return what was assumed in reading the values."""
        return self._notes


def typed_values(text: str, decimal: str | None = None) -> list[Any]:
    """Split a list, and read its values as the cells of a file are read.

    >>> typed_values("1, 3, 4.5"), typed_values("1,5; −2,25; NA")
    ([1, 3, 4.5], [1.5, -2.25, None])
    """
    if decimal != "," and _COULD_BE_ONE_NUMBER.fullmatch(text.strip()):
        raise DataError(
            f"The comma in {text[:60]!r} could split values or be part of one. Write each number "
            "with a point and no other mark, and put a space between values."
        )
    return _read("the list", text, {"missing": "none", "decimal": decimal}, keep_words=True)[0]


def _read(
    name: str, text: str, reading: dict[str, Any], *, keep_words: bool = False
) -> tuple[list[Any], Sequence[str]]:
    cells = _cells(text, reading.get("decimal"))
    # Plain numbers, with no run of nines among them, do not have to wait for Polars to load.
    plain = all(_PLAIN_NUMBER.fullmatch(cell) and "99" not in cell for cell in cells)
    if plain and reading.get("missing") in (None, "none") and reading.get("decimal") != ",":
        return [float(cell) if "." in cell else int(cell) for cell in cells], ()
    from covary.inputs.files.api import open_cells

    source = open_cells(name, cells, **reading)
    values = source.frame([name]).to_series().to_list()
    return cells if keep_words and source.losses() else values, source.notes([name])


def _cells(text: str, decimal: str | None) -> list[str]:
    """Split at semicolons or line ends, else at spaces and at commas that are not in a number."""
    text = re.sub(r"^\[(.*)\]$", r"\1", text.strip(), flags=re.DOTALL)
    if ";" in text:
        return [cell.strip() for cell in re.split(r";\s*|\n", text.removesuffix(";"))]
    words = [word for word in re.split(r",?[ \t\r\n]+,? *|,$", text) if word]
    if len(words) == 1 and decimal != ",":
        return words[0].split(",")
    spaced_commas = re.search(r",\s", text) and re.search(r"\d,\d(?!\d\d\b)", text)
    if decimal is None and (spaced_commas or re.search(r"\d,\d+(?<!,\d\d\d),\d", text)):
        raise DataError(
            f"The commas in {text[:60]!r} could split values or be part of them. "
            "Put a space or a semicolon between values."
        )
    return words

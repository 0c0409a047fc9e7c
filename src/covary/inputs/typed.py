"""Columns typed on the command line, as in --x "1 3 4"."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from covary.errors import DataError
from covary.inputs.memory import Memory
from covary.inputs.source import Arguments


class Typed(Memory):
    """Two typed lists of values, named x and y."""

    def __init__(self, x: str, y: str) -> None:
        super().__init__({"x": typed_values(x), "y": typed_values(y)}, variables=("x", "y"))
        self._shell = shlex.join(["--x", x, "--y", y])

    def arguments(self, names: Sequence[str]) -> Arguments:
        """Return how a next step asks for these columns."""
        return super().arguments(names)._replace(shell=self._shell)


def typed_values(text: str) -> list[Any]:
    """Split a list at spaces, commas or semicolons, and read the numbers in it."""
    if re.search(r"\d,\d", text) and re.search(r"[\s;]", text.strip()):
        raise DataError(f"The commas in {text!r} could split values or be part of them.")
    return [_value(word) for word in re.findall(r"[^\s,;]+", text)]


def _value(word: str) -> Any:
    for number in (int, float):
        try:
            return number(word)
        except ValueError:
            continue
    return None if word == "NA" else word

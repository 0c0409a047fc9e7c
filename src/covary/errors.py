"""The errors that covary raises, and the options that their messages point to."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple


class Option(NamedTuple):
    """An option with a value, which Python and the shell each spell their own way.

    >>> Option("missing", ["-99"]).python(), Option("missing", ["-99"]).shell()
    ("missing=['-99']", '--missing -99')
    """

    name: str
    value: object
    typed: str | list[str] | None = None  # The value as typed in a shell, where that differs.

    def python(self) -> str:
        """Spell the option as a keyword argument."""
        return f"{self.name}={self.value!r}"

    def shell(self) -> str:
        """Spell the option as flags. A list repeats its flag."""
        flag = self.name.replace("_", "-")
        if isinstance(self.value, bool):
            return f"--{flag}" if self.value else f"--no-{flag}"
        value = self.value if self.typed is None else self.typed
        values = value if isinstance(value, list | tuple) else [value]
        return " ".join(f"--{flag} {shlex.quote(str(item))}" for item in values)


class CovaryError(ValueError):
    """A message made of words and options. `str` spells the options for Python."""

    def __init__(self, *parts: str | Option) -> None:
        super().__init__(*parts)

    def __str__(self) -> str:
        """Return the message for a Python user."""
        return "".join(part.python() if isinstance(part, Option) else part for part in self.args)

    def shell(self) -> str:
        """Return the message for someone at the command line."""
        return "".join(part.shell() if isinstance(part, Option) else part for part in self.args)


class DataError(CovaryError):
    """The data cannot give an answer. The message names the column, the cause and the way out."""


class OptionError(CovaryError):
    """The call itself is wrong, whatever the data."""


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    """Raise an `OptionError` unless `value` is one of the choices."""
    if value not in choices:
        allowed = ", ".join(repr(choice) for choice in choices)
        raise OptionError(Option(name, value), f" is not known. Choose from {allowed}.")


def require_probability(name: str, value: float) -> None:
    """Raise an `OptionError` unless `value` lies strictly between 0 and 1."""
    if not 0 < value < 1:
        raise OptionError(Option(name, value), " must lie between 0 and 1, such as 0.95 or 0.05.")

"""What the page sends, checked, and how a refusal is put to it."""

import math
from typing import Any, TypeVar

from covary.errors import CovaryError, Option

READING_OPTIONS = ("sheet", "missing", "decimal", "dates", "encoding")

Value = TypeVar("Value")


class MalformedError(Exception):
    """The request is none that the page would send."""


class Fields:
    """A JSON object whose fields are taken by name and type."""

    def __init__(self, fields: object) -> None:
        self._fields: dict[str, Any] = _checked(fields, dict, "the request")

    def get(self, name: str, kind: type[Value], default: Value | None = None) -> Value:
        """Return a field, which must be there unless it has a default."""
        value = self._fields.get(name)
        return _checked(default if value is None else value, kind, name)

    def each(self, name: str, kind: type[Value]) -> list[Value]:
        """Return a list of one type, which is empty if it is not there."""
        return [_checked(item, kind, name) for item in self.get(name, list, [])]

    def part(self, name: str) -> "Fields":
        """Return a nested object."""
        return Fields(self.get(name, dict, {}))


def _checked(value: Any, kind: type[Value], name: str) -> Value:
    if kind is float and type(value) is int and abs(value) < 1e300:
        value = float(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise MalformedError(f"Expected {kind.__name__} for {name}.")
    return value


def refusal(error: CovaryError) -> dict[str, Any]:
    """Return an error's message, and the reading options in it, for the page to offer."""
    options = [part for part in error.args if isinstance(part, Option)]
    words = [f"“{p.name}: {_typed(p)}”" if isinstance(p, Option) else p for p in error.args]
    answers = [{"name": o.name, "value": _typed(o)} for o in options if o.name in READING_OPTIONS]
    return {"message": "".join(words), "answers": answers}


def _typed(option: Option) -> str:
    value = option.value
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

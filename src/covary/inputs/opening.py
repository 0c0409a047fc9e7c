"""Choose the source for whatever was passed as columns and `data`."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from covary.errors import DataError, Option, OptionError
from covary.inputs import forks
from covary.inputs.memory import Extended, Memory, table_in_memory
from covary.inputs.names import distinct_names
from covary.inputs.series import only_column
from covary.inputs.source import Source

_TOO_FEW = "fewer than two hold numbers. The columns are"


def open_source(data: Any, *, wanted: Sequence[Any] = (), **reading: Any) -> Source:
    """Return the source for a path, several paths, a dataframe or a mapping.

    `reading` are `read`'s options, and `client`. Any names in `wanted` choose among the sheets
    and tables of a file.
    """
    if _is_path(data) or (isinstance(data, list | tuple) and data and all(map(_is_path, data))):
        names = [name for name in wanted if isinstance(name, str)]
        if forks.stranded():
            from covary.inputs.relayed import RelayedFile

            return RelayedFile(data, wanted=names, **reading)
        from covary.inputs.files import open_file

        return open_file(data, wanted=names, **reading)
    if hasattr(type(data), "__dask_graph__") and hasattr(data, "columns"):
        from covary.inputs.lazy import LazyDask

        client = reading.pop("client", None)
        _refuse_reading_options(reading)
        return LazyDask(data, client)
    _refuse_reading_options(reading)
    if hasattr(type(data), "collect_batches"):
        from covary.inputs.lazy import LazyPolars

        return LazyPolars(data)
    return data if isinstance(data, Source) else table_in_memory(data)


def _is_path(thing: Any) -> bool:
    return isinstance(thing, str | os.PathLike)


def open_columns(x: Any, y: Any, data: Any, **reading: Any) -> tuple[Source, tuple[str, ...]]:
    """Return a source that has x and y, and their names in it."""
    if data is not None:
        source = open_source(data, wanted=(x, y), **reading)
        if x is None and y is None:
            return source, _only_pair(source)
        return add_columns(source, [("x", x), ("y", y)])
    _refuse_reading_options(reading)
    if x is None or y is None or isinstance(x, str) or isinstance(y, str):
        raise DataError("Give x and y as columns, or name two columns of the table given as data.")
    names = (_own_name(x, "x"), _own_name(y, "y"))
    if names[0] == names[1]:
        names = ("x", "y")
    return Memory({names[0]: x, names[1]: y}, variables=("x", "y")), names


def add_columns(
    source: Source, wanted: Sequence[tuple[str, Any]]
) -> tuple[Source, tuple[str, ...]]:
    """Find each (role, name) in the source, and put each (role, column) beside it."""
    names: list[str] = []
    given: dict[str, Any] = {}
    for role, column in wanted:
        if column is None:
            raise DataError(f"Name both columns, or neither: {role} is not given.")
        if isinstance(column, str | int):
            names.append(source.find(column))
        else:
            names.append(distinct_names([*source.names, *given, _own_name(column, role)])[-1])
            given[names[-1]] = column
    return Extended(source, given) if given else source, tuple(names)


def _own_name(column: Any, role: str) -> str:
    if isinstance(column, np.ndarray | list):
        return role
    name = getattr(only_column(role, column), "name", None)
    return name if isinstance(name, str) and name else role


def _only_pair(source: Source) -> tuple[str, ...]:
    names = source.numeric_names()
    if len(names) != 2:
        listed = ", ".join(map(repr, names if len(names) > 2 else source.names))
        found = f"{len(names)} hold numbers:" if len(names) > 2 else _TOO_FEW
        raise DataError(f"Name the two columns to use, since {found} {listed}.")
    return tuple(names)


def _refuse_reading_options(reading: dict[str, Any]) -> None:
    for name, value in reading.items():
        if name == "client" and value is not None:
            raise OptionError("A cluster works on files or on a Dask dataframe, not on this data.")
        if value is not None:
            raise OptionError(Option(name, value), " applies only to data read from a file.")

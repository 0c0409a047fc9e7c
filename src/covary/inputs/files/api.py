"""Open files, and read them as dataframes."""

import glob
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from covary.errors import DataError
from covary.inputs.examples import PREFIX, find_examples
from covary.inputs.files.content import Content, read_whole
from covary.inputs.files.formats import open_table
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.small import SmallFile
from covary.inputs.files.source import FileSource
from covary.inputs.files.table import Held, numbered
from covary.inputs.forks import needs_polars

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@needs_polars
def read(
    path: Paths,
    *,
    sheet: str | int | None = None,
    missing: Iterable[str | float] | str | float | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Read the table in a file, by the rules that every other call follows.

    A column that a calculation would refuse is left as text, with a warning.

    Args:
        path: Delimited or aligned text, xlsx, xls, ods, Parquet or JSON; or a list or a glob.
        sheet: A sheet's name, or its position from 1.
        missing: More cells that mean missing. "none" keeps runs of nines such as -999.
        decimal: "." or ",", for a file that does not show which it uses.
        dates: "dmy" or "mdy", likewise.
        encoding: For text that is not UTF-8, UTF-16 or Windows-1252.
    """
    source = open_file(
        path, sheet=sheet, missing=missing, decimal=decimal, dates=dates, encoding=encoding
    )
    troubles: list[str] = []
    columns = _columns(source, source.names, troubles)
    for trouble in (*troubles, *source.losses()):
        warnings.warn(trouble, stacklevel=3)
    return pl.DataFrame([_as_dates_if_midnight(column) for column in columns])


def _columns(source: FileSource, names: Sequence[str], troubles: list[str]) -> list[pl.Series]:
    """Read the columns together, and halve a set that fails until the trouble is found."""
    try:
        return source.frame(names).get_columns()
    except DataError as error:
        if half := len(names) // 2:
            return _columns(source, names[:half], troubles) + _columns(
                source, names[half:], troubles
            )
        troubles.append(f"Left {names[0]!r} as text. {error}")
    return [source.as_text(names[0])]


def _as_dates_if_midnight(column: pl.Series) -> pl.Series:
    naive = column.dtype in (pl.Datetime("us", None), pl.Datetime("ns", None))
    return column.dt.date() if naive and (column.dt.truncate("1d") == column).all() else column


def open_file(
    path: Paths, *, wanted: Sequence[str] = (), client: Any = None, **reading: Any
) -> FileSource:
    """Return the source for a path, a glob, a list of them or "demo:NAME".

    `wanted` are names of columns, which choose among sheets and tables. `client` is a Dask
    client, a scheduler's address or "local". `reading` are `read`'s options.
    """
    options = ReadOptions.checked(**reading)
    given = os.fspath(path) if isinstance(path, str | os.PathLike) else [os.fspath(p) for p in path]
    patterns = [given] if isinstance(given, str) else given
    if isinstance(given, str) and given.startswith(PREFIX) and not Path(given).exists():
        patterns = [str(find_examples(given.removeprefix(PREFIX))[0].path)]
    if not (paths := [match for pattern in patterns for match in _matches(pattern)]):
        raise DataError("The list of files is empty.")
    return _source(given, [Content.at(path) for path in paths], options, wanted, client)


def open_bytes(
    content: bytes, name: str, *, wanted: Sequence[str] = (), client: Any = None, **reading: Any
) -> FileSource:
    """Return the source for an upload, pasted cells or standard input."""
    return _source(name, [Content(name, content)], ReadOptions.checked(**reading), wanted, client)


def open_standard_input(**options: Any) -> FileSource:
    """Return the source for what is piped in."""
    if sys.stdin is None:
        raise DataError("There is no standard input to read.")
    source = open_bytes(read_whole("standard input", sys.stdin.buffer), "standard input", **options)
    source.alias = "-"
    return source


def open_cells(name: str, cells: Sequence[str], **reading: Any) -> FileSource:
    """Return the source for one column of typed cells."""
    frame = pl.DataFrame({name: [cell or None for cell in cells]}, {name: pl.String})
    table = Held("typed values", numbered(frame), "item")
    return SmallFile(name, Content(name, b""), table, ReadOptions.checked(**reading), ())


def _matches(pattern: str) -> list[str]:
    expanded = os.path.expanduser(pattern)  # noqa: PTH111
    if os.path.exists(expanded) or not glob.has_magic(pattern):  # noqa: PTH110
        return [pattern]
    if found := sorted(filter(os.path.isfile, glob.glob(expanded, recursive=True))):  # noqa: PTH207
        return found
    raise DataError(f"There is no file {pattern!r}, and none that matches it.")


def _source(
    given: str | list[str],
    contents: list[Content],
    options: ReadOptions,
    wanted: Sequence[str],
    client: Any,
) -> FileSource:
    table = open_table(contents[0], options, wanted)
    if table.whole and len(contents) == 1 and client is None:
        return SmallFile(given, contents[0], table, options, wanted)
    from covary.inputs.files.large import LargeFiles

    return LargeFiles(given, contents, table, options, client)

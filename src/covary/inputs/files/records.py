"""Tables in JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from covary.errors import DataError
from covary.inputs.files.content import Content, decode
from covary.inputs.files.grid import stripped
from covary.inputs.files.numbers import EITHER_WAY
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.table import (
    Cells,
    Held,
    LineError,
    Table,
    numbered,
    require_few_columns,
    usable_names,
)
from covary.inputs.names import distinct_names

Record = dict[str, Any]

_could_be_thousands = re.compile(EITHER_WAY).match
_DEPTH_SEARCHED = 4


def open_json(content: Content, options: ReadOptions) -> Table:
    """Read records, columns or rows. Numbers stay as written, so that no digit is lost."""
    name = content.name
    text = decode(name, content.whole(), options.encoding)[0]

    def fraction(written: str) -> str:
        written += "0" if _could_be_thousands(written) else ""
        return written.replace(".", ",") if options.decimal == "," else written

    decoder = json.JSONDecoder(parse_float=fraction, parse_int=str, parse_constant=str)
    try:
        lines, documents = zip(*_documents(decoder, text), strict=True)
        if len(documents) == 1:
            return Held(name, numbered(_frame(name, _records_in(documents[0]))), "row")
        frame = _frame(name, _as_records(list(documents)))
    except json.JSONDecodeError as error:
        cause = f"the JSON is damaged or cut short ({error.msg.removesuffix(' at')})."
        raise LineError(error.lineno, cause).located(name) from None
    except (RecursionError, UnicodeError):
        raise DataError(f"{name!r} is nested too deeply, or holds broken text.") from None
    return Held(name, Cells(frame, np.array(lines[-frame.height :]), lines[-1]))


def _documents(decoder: json.JSONDecoder, text: str) -> Iterator[tuple[int, Any]]:
    """Yield each value at the top level, with its line."""
    next_mark = re.compile(r"(?:[\s,]|(?:```|//|#).*)*+(.)").match  # Past comments and fences.
    line, counted, end = 1, 0, 0
    while mark := next_mark(text, end):
        line += text.count("\n", counted, counted := mark.start(1))
        document, end = decoder.raw_decode(text, counted)
        yield line, document


def _records_in(document: Any, depth: int = 0) -> list[Record]:
    """Return the longest table in a document."""
    if isinstance(document, list):
        return _as_records(document)
    if not isinstance(document, dict) or depth > _DEPTH_SEARCHED:
        return []
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _as_records([document["columns"], *document["data"]])
    tables = [_records_in(value, depth + 1) for value in document.values()]
    nested = max(tables, key=lambda records: sum(map(len, records)), default=[])
    if isinstance(document.get("data"), list):
        nested = _as_records(document["data"]) or nested
    columns = {key: value for key, value in document.items() if _is_flat(value, list)}
    if len(columns) > 1 and len(nested) < max(map(len, columns.values())):
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{key!r} has {len(value):,}" for key, value in columns.items())
            raise DataError(f"The lengths of the JSON's lists differ: {lengths}.")
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if nested or len(document) < 2 or not all(_is_flat(v, dict) for v in document.values()):
        return nested
    inner = dict.fromkeys(key for value in document.values() for key in value)
    if all(key.isdecimal() for key in inner):  # pandas' default: a column maps row to value.
        return [{name: column.get(key) for name, column in document.items()} for key in inner]
    return [{"key": key} | value for key, value in document.items()]


def _is_flat(value: Any, kind: type) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, kind) and not any(isinstance(item, list | dict) for item in items)


def _as_records(rows: list[Any]) -> list[Record]:
    if all(isinstance(row, dict) or row is None for row in rows):
        return [row or {} for row in rows]
    if not all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return []
    headed = all(isinstance(cell, str) and cell[:1].isalpha() for cell in rows[0])
    names = rows[0] if headed else [f"column {place + 1}" for place in range(len(rows[0]))]
    names = distinct_names(names)
    return [dict(zip(names, row, strict=True)) for row in rows[headed:]]


def _frame(name: str, records: list[Record]) -> pl.DataFrame:
    columns = dict(_columns(name, records, ""))
    if not columns:
        raise DataError(f'{name!r} holds no table. Give records such as [{{"x": 1, "y": 2}}, …].')
    require_few_columns(name, len(columns))
    names = usable_names([key.strip() or "column" for key in columns])
    return stripped(pl.DataFrame(dict(zip(names, columns.values(), strict=True))))


def _columns(name: str, records: list[Record], prefix: str) -> Iterator[tuple[str, pl.Series]]:
    """Yield each field as text. Those of an inner object are named outer.inner."""
    keys = dict.fromkeys(key for record in records for key in record)
    require_few_columns(name, len(keys))
    if len(keys) * len(records) > 10**7 + 50 * sum(map(len, records)):
        raise DataError(f"{name!r} is no table: its records have few keys in common.")
    for key in keys:
        cells = [record.get(key) for record in records]
        kinds = set(map(type, cells)) - {type(None)}
        if dict in kinds:
            inner = [cell if isinstance(cell, dict) else {} for cell in cells]
            yield from _columns(name, inner, f"{prefix}{key}.")
        if kinds - {str}:
            cells = [cell if cell is None or type(cell) is str else str(cell) for cell in cells]
        if kinds != {dict}:
            yield prefix + key, pl.Series(cells, dtype=pl.String)

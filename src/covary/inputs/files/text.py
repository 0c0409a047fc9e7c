"""Delimited and aligned text, whole or in blocks."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import IO

import numpy as np
import polars as pl

from covary.errors import DataError
from covary.inputs.files.content import Content, decode
from covary.inputs.files.dialect import find_separator
from covary.inputs.files.grid import (
    ALIGNED_CELL,
    MAX_LINE_BYTES,
    Grid,
    count,
    read_regular,
    split,
    stripped,
)
from covary.inputs.files.layout import Layout, find_layout
from covary.inputs.files.numbers import fits_floats
from covary.inputs.files.options import ReadOptions
from covary.inputs.files.plain import typed_rows
from covary.inputs.files.rows import Edges, data_rows
from covary.inputs.files.table import Cells, Held, LineError, Table, numbered
from covary.inputs.files.totals import HINTS
from covary.inputs.files.vocabulary import kind_of

SMALL_BYTES = 2**23  # Text up to this size is parsed once, whole.
BLOCK_BYTES = 2**22
EDGE_BYTES = 2**17  # The two ends of a large file, where titles and totals are, get a closer look.
SHARD_BYTES = 2**26
_LINES_SAMPLED = 100
_LINES_IN_A_CELL = 1_000
_first_lines = re.compile(rb"(?:.*+\n){%d}" % _LINES_SAMPLED).match


def open_text(content: Content, options: ReadOptions, wanted: Sequence[str]) -> Table:
    """Find the table in a text file."""
    large = content.size > SMALL_BYTES
    head = content.head(EDGE_BYTES if large else SMALL_BYTES + 1)
    try:
        if large or len(head) > SMALL_BYTES:
            return LargeText(content, options, wanted, head[:EDGE_BYTES])
        text, encoding = decode(content.name, head, options.encoding)
        data = head if head.isascii() and len(head) == len(text) else text.encode()
        separator = find_separator(text[:EDGE_BYTES])
        rows, layout = _rows_and_layout(content.name, data, separator, options, wanted)
        edges = Edges(cut=not text.endswith(("\n", "\r")))
        table = held_table(content.name, rows, layout, options, edges)
    except LineError as error:
        raise error.located(content.name) from None
    table.assumed += _encoding_note(encoding, options)
    return table


def _rows_and_layout(
    name: str, data: bytes, separator: str, options: ReadOptions, wanted: Sequence[str]
) -> tuple[Grid, Layout]:
    """Return the rows under the header: typed if the first lines and the rest allow, else text."""
    if options.decimal != ",":
        lines = _first_lines(data)
        with suppress(LineError):  # The head may end inside a quote.
            head = split(lines[0] if lines else data, separator)
            layout = find_layout(head, separator, wanted)
            if layout and (rows := typed_rows(data, head, layout)):
                return rows, layout
            if layout and not lines:
                return head.after(layout.start), layout
    grid = split(data, separator)
    layout = _layout(name, grid, separator, wanted)
    return grid.after(layout.start), layout


def held_table(name: str, rows: Grid, layout: Layout, options: ReadOptions, edges: Edges) -> Held:
    """Return the table that has all these rows under its header."""
    cells = data_rows(rows, layout, edges, options.codes)
    table = Held(name, _without_margins(name, cells))
    _describe(table, layout)
    return table


def _without_margins(name: str, cells: Cells) -> Cells:
    """Drop columns with neither name nor cells from both sides, and refuse an empty table."""
    if cells.frame.is_empty():
        raise DataError(f"{name!r} has no rows of data.")
    used = [
        place
        for place, column in enumerate(cells.frame)
        if column.count() or column.name != f"column {place + 1}"
    ]
    return cells._replace(frame=cells.frame[:, used[0] : used[-1] + 1])


def _layout(name: str, grid: Grid, separator: str, wanted: Sequence[str]) -> Layout:
    if (layout := find_layout(grid, separator, wanted)) is None:
        raise DataError(f"{name!r} holds no table.")
    return layout


def _describe(table: Table, layout: Layout) -> None:
    table.separator, table.skipped = layout.separator, layout.skipped
    table.assumed = () if layout.header else ("The table has no header.",)


def _encoding_note(encoding: str, options: ReadOptions) -> tuple[str, ...]:
    return ("Read as Windows-1252.",) if encoding == "cp1252" and not options.encoding else ()


class LargeText(Table):
    """Text that is read in blocks, by the layout of its first lines."""

    _range: tuple[int, int | None]  # The bytes that it covers: all, unless it is a shard.

    def __init__(
        self, content: Content, options: ReadOptions, wanted: Sequence[str], head: bytes
    ) -> None:
        self.name, self._content, self._options = content.name, content, options
        wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        head = (
            head if wide or options.encoding else head[: max(map(head.rfind, b"\r\n")) + 1] or head
        )
        encoding = options.encoding or ("utf_16" if wide else decode(self.name, head, None)[1])
        # Other text goes through a decoder, which also turns lone carriage returns into line ends.
        raw = codecs.lookup(encoding).name == "utf-8" and (b"\n" in head or b"\r" not in head)
        self._decoding = None if raw else encoding
        with content.opened() as stream:
            self._splittable = raw and isinstance(stream, io.BufferedReader)
            reader = _Reader(stream, self._decoding)
            head = reader.block(EDGE_BYTES)
            while count(head, "\n") < _LINES_SAMPLED and len(head) < SMALL_BYTES / 2:
                head += reader.block(EDGE_BYTES) or b"\n" * _LINES_SAMPLED
        text = decode(self.name, head, None)[0]
        separator = find_separator(text[:EDGE_BYTES])
        grid = split(text.encode(), separator)
        self._layout = _layout(self.name, grid, separator, wanted)
        self._head_bytes, self._range = len(head), (0, None)
        self.sample = self._sieved(grid, Edges(last=False))
        self._splittable &= grid.span == len(grid.lines)  # No cell has spanned lines.
        self._subtotals = any(remark.kind == "total" for remark in self.sample.remarks)
        self.rows = self.sample.frame.height * content.size // len(head)
        _describe(self, self._layout)
        self.assumed += _encoding_note(encoding, options)

    def blocks(self, marks: Mapping[str, str | None]) -> Iterator[Callable[[], Cells]]:
        """Yield calls that each parse a block."""
        start, stop = self._range
        with self._content.opened() as stream:
            stream.seek(start)
            reader = _Reader(stream, self._decoding, None if stop is None else stop - start)
            first = start == 0
            data = reader.block(self._head_bytes - 1 if first else BLOCK_BYTES)
            while data:
                following = reader.block(BLOCK_BYTES)
                if stop is None and len(following) < min(EDGE_BYTES, BLOCK_BYTES):
                    data, following = data + following + reader.block(BLOCK_BYTES), b""
                last = stop is None and not following
                if last and (cut := _last_edge(data)):
                    yield partial(self._parse, data[:cut], marks, Edges(first, last=False))
                    data, first = data[cut:], False
                edges = Edges(first, last, cut=last and not data.endswith(b"\n"))
                yield partial(self._parse, data, marks, edges)
                data, first = following, False

    def shards(self) -> Sequence[Table]:
        """Cut the file at line ends, if it can be read from the middle."""
        if not self._splittable:
            return [self]
        starts, size = [0], self._content.size
        with self._content.opened() as stream:
            while starts[-1] + SHARD_BYTES + 2 * EDGE_BYTES + self._head_bytes < size:
                stream.seek(max(starts[-1] + SHARD_BYTES, self._head_bytes))
                stream.readline(MAX_LINE_BYTES)
                starts.append(stream.tell())
        shards = []
        for span in zip(starts, [*starts[1:], None], strict=True):
            shards.append(shard := copy(self))
            shard._range, shard.sample = span, numbered(self.sample.frame.clear())
        return shards

    def _parse(self, data: bytes, marks: Mapping[str, str | None], edges: Edges) -> Cells:
        if edges.first or b"\0" in data or not data.isascii():
            data = decode(self.name, data, "utf_8" if self._decoding else None)[0].encode()
        if (
            not (edges.first or edges.last)
            and (frame := self._parse_plain(data, marks)) is not None
        ):
            return numbered(frame)
        cells = self._sieved(split(data, self.separator), edges)
        return cells._replace(frame=cells.frame[list(marks)])

    def _sieved(self, grid: Grid, edges: Edges) -> Cells:
        grid = grid.after(self._layout.start) if edges.first else grid
        return data_rows(grid, self._layout, edges, self._options.codes)

    def _parse_plain(self, data: bytes, marks: Mapping[str, str | None]) -> pl.DataFrame | None:
        """Parse only the columns in use, if the block has nothing but rows of data."""
        layout, separator = self._layout, self.separator
        if self._subtotals or separator in ALIGNED_CELL or layout.fields != len(layout.names):
            return None
        if layout.fields < 2 or _has_any(data, (*HINTS, "#")):
            return None
        # With a decimal comma Polars takes a point as well, and so would misread 1.234.
        decimal = "," if "," in marks.values() and separator != "," and b"." not in data else "."
        places = {name: layout.names.index(name) for name in marks}
        unmarked = "" if separator == "," or b"." not in data else decimal
        floats = [name for name, mark in marks.items() if mark in (decimal, unmarked)]
        types = {places[name]: pl.Float64() if name in floats else pl.String() for name in marks}
        frame = read_regular(data, separator, layout.fields, types, decimal)
        if frame is None:
            return None
        frame = pl.DataFrame({name: frame[str(place)] for name, place in places.items()})
        if not all(fits_floats(frame[name]) for name in floats):
            return None
        frame = frame if len(floats) == len(marks) else stripped(frame)
        return None if _has_any(data, self._signs_of_other_rows(frame)) else frame

    def _signs_of_other_rows(self, frame: pl.DataFrame) -> Iterator[str]:
        """Yield text that would mark a header or a lone first cell, if the values allow one."""
        layout, separator = self._layout, self.separator
        # Either kind of row would have left a gap in a column of floats other than the first.
        proofs = [
            column.name
            for column in frame
            if column.dtype == pl.Float64 and not column.has_nulls()
            if column.name != layout.names[0] and kind_of(column.name) == "word"
        ]
        if proofs and len(layout.header) < 2:
            return
        for row in layout.header:
            name = max(filter(None, row), key=len)
            # A short name could be part of any cell, so look for it at the end of one.
            yield from [name] if len(name) > 3 else [name + end for end in f'{separator}"\r\n']
        yield from (separator * min(layout.fields - 1, 30) + end for end in "\r\n")


def _has_any(data: bytes, signs: Iterable[str]) -> bool:
    """Finding that a byte is absent is much faster than finding a word, and rules most out."""
    absent: set[int] = set()
    possible = []
    for sign in signs:
        if absent.isdisjoint(sign.encode()):
            if lacking := next((byte for byte in sign.encode() if byte not in data), None):
                absent.add(lacking)
            else:
                possible.append(sign)
    return bool(possible) and bool(pl.Series([data]).cast(pl.String).str.contains_any(possible)[0])


def _last_edge(data: bytes) -> int:
    """Return where to cut the last block so that its end is small, or 0 to leave it whole."""
    cut = data.rfind(b"\n", 0, max(0, len(data) - EDGE_BYTES)) + 1
    return cut if cut > EDGE_BYTES and not count(data[cut:], '"') % 2 else 0


class _Reader:
    """Gives a stream as UTF-8, in blocks of whole rows."""

    def __init__(self, stream: IO[bytes], encoding: str | None, limit: int | None = None) -> None:
        self._stream: IO[bytes] | IO[str] = (
            io.TextIOWrapper(stream, encoding) if encoding else stream
        )
        self._left = 2**62 if limit is None else limit
        # Once it has freed this much, glibc stops giving each block's pages back to the system.
        np.empty(3 * BLOCK_BYTES, np.uint8)

    def block(self, size: int) -> bytes:
        """Return about so many bytes."""
        if isinstance(self._stream, io.BufferedReader):  # Measure the last line, to spare a copy.
            start, left = self._stream.tell(), self._left
            self._stream.seek(min(size, left), io.SEEK_CUR)
            self._left -= min(size, left)
            size += len(self._line())
            self._stream.seek(start)
            self._left = left
            data = self._read(self._stream.read, size)
        else:
            data = self._read(self._stream.read, size) + self._line()
        quotes, more = count(data, '"'), list[bytes]()
        while quotes % 2 and len(more) < _LINES_IN_A_CELL and (line := self._line()):
            more.append(line)
            quotes += line.count(b'"')
        return b"".join([data, *more]) if more else data

    def _line(self) -> bytes:
        line = self._read(self._stream.readline, MAX_LINE_BYTES)
        if len(line) >= MAX_LINE_BYTES:
            raise DataError(
                f"The file has a line longer than the limit of {MAX_LINE_BYTES >> 20} MB."
            )
        return line

    def _read(self, read: Callable[[int], bytes | str], size: int) -> bytes:
        piece = read(min(size, self._left))
        self._left -= len(piece)
        return piece.encode() if isinstance(piece, str) else piece

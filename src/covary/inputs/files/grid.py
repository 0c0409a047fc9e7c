"""Split text into cells."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from covary.inputs.files.table import MAX_COLUMNS, LineError

MAX_LINE_BYTES = 2**22
# Text that is aligned: split at any run of blanks, or only at wide ones, which spares "New York".
SPACES, WIDE_SPACES = " ", "  "
ALIGNED_CELL = {SPACES: r'"[^"]*"|[^ \t]+', WIDE_SPACES: r'"[^"]*"|[^ \t]+(?: [^ \t]+)*'}
_FEW_BYTES = 2**14
_FEW_CELLS = 2_000
_CACHED_BYTES = 2**18
_BLANKS = " \t\r\n\xa0\u200b\ufeff\x1a"

Row = Sequence[str | None]


class Grid(NamedTuple):
    """Every row of some text or of a sheet, data or not. Text is stripped, and null if empty."""

    frame: pl.DataFrame  # Its columns are "0", "1" and so on.
    lines: NDArray[np.intp]  # Where each row starts, from 1.
    widths: NDArray[np.intp]  # How many fields each row was written with.
    span: int

    @classmethod
    def of(cls, frame: pl.DataFrame, widths: NDArray[np.intp] | None = None) -> "Grid":
        """Return the grid of text columns whose rows take a line each."""
        frame.columns = [str(place) for place in range(frame.width)]
        widths = np.full(frame.height, frame.width) if widths is None else widths
        return cls(stripped(frame), np.arange(1, frame.height + 1), widths, frame.height)

    def after(self, start: int) -> "Grid":
        """Return the rows from this one on."""
        return Grid(self.frame[start:], self.lines[start:], self.widths[start:], self.span)


def stripped(frame: pl.DataFrame) -> pl.DataFrame:
    """Strip the text columns, and make their empty cells null."""
    cell = pl.col(pl.String).str.strip_chars(_BLANKS)
    return frame.with_columns(pl.when(cell != "").then(cell))


def matching(cells: pl.Series, pattern: str) -> pl.Series:
    """Say which cells match. Categories are searched once each, not once a row."""
    if len(cells) > _FEW_CELLS and len(set(cells.head(100))) < 50:
        distinct = cells.unique()
        if not distinct.str.contains(pattern).any():
            return pl.Series(np.zeros(len(cells), bool))
    return cells.str.contains(pattern)


def split(data: bytes, separator: str) -> Grid:
    """Split UTF-8 text. Polars takes the regular stretches, and the csv module the rest."""
    if separator in ALIGNED_CELL:
        return _split_aligned(data.decode(), separator)
    if len(data) <= _FEW_BYTES:
        return _split_carefully(data.decode(), separator)
    fields = len(split_line(data[: data.find(b"\n")].decode(), separator))
    if 1 < fields <= MAX_COLUMNS:
        frame = read_regular(data, separator, fields, dict.fromkeys(range(fields), pl.String()))
        if frame is not None:
            return Grid.of(frame)
    middle = data.find(b"\n", len(data) // 2) + 1
    if middle in (0, len(data)) or count(data[:middle], '"') % 2:
        return _split_carefully(data.decode(), separator)
    top = split(data[:middle], separator)
    try:
        return _stacked(top, split(data[middle:], separator))
    except LineError as error:
        raise error.moved(lambda line: line + top.span) from None


def split_line(line: str, separator: str) -> list[str]:
    """Split one line of delimited text."""
    return next(_reader(line, separator), []) if '"' in line else line.split(separator)


def read_regular(
    data: bytes, separator: str, fields: int, types: Mapping[int, pl.DataType], decimal: str = "."
) -> pl.DataFrame | None:
    """Parse some columns, or return None unless each line is one row of just so many fields."""
    rows, has_quotes = count(data, "\n") + (not data.endswith(b"\n")), b'"' in data
    if b"\r" in data and count(data, "\r") != count(data, "\r\n"):
        return None
    separators = _bare_separators(data, separator) if has_quotes else count(data, separator)
    if separators != rows * (fields - 1):
        return None
    # The count is right in total. A spare column shows whether a long row hides a short one.
    spare = str(fields)
    typed = [str(place) for place, kind in types.items() if kind != pl.String]
    try:
        frame = pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            quote_char='"' if has_quotes else None,
            schema={str(place): types.get(place, pl.String()) for place in range(fields + 1)},
            columns=[*sorted(types), fields],
            missing_columns="insert",
            null_values=dict.fromkeys(typed, "NA") if typed and b"N" in data else None,
            decimal_comma=decimal == ",",
        )
    except pl.exceptions.PolarsError:
        return None
    return None if frame.drop_in_place(spare).count() or frame.height != rows else frame


def _bare_separators(data: bytes, separator: str) -> int | None:
    """Count those outside quotes. Return None if a quote spans lines or opens inside a cell."""
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    opening = quotes[::2]
    before = codes[opening[opening > 0] - 1]
    if len(quotes) % 2 or not np.isin(before, list(f'{separator}\n"'.encode())).all():
        return None
    runs = np.diff(quotes, prepend=0, append=len(codes))
    inside = codes[np.repeat(np.arange(len(runs)) % 2 == 1, runs)].tobytes()
    return None if b"\n" in inside else count(data, separator) - count(inside, separator)


def count(data: bytes, characters: str) -> int:
    """Count one character or a pair, ten times as fast as `bytes.count` does."""
    first, *second = wanted = characters.encode()
    if not all(byte in data for byte in wanted):
        return 0
    codes, total = np.frombuffer(data, np.uint8), 0
    for start in range(0, len(codes), _CACHED_BYTES):
        piece = codes[start : start + _CACHED_BYTES + len(second)]
        found = (piece[:-1] == first) & (piece[1:] == second[0]) if second else piece == first
        total += int(np.count_nonzero(found))
    return total


def _reader(text: str, separator: str, *, strict: bool = False) -> "csv.Reader":  # type: ignore[name-defined]
    csv.field_size_limit(max(csv.field_size_limit(), 2**30))
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split_carefully(text: str, separator: str) -> Grid:
    # One blank line more, which a quote that is still open will swallow.
    closed = text + ("\r\n" if text.endswith(("\n", "\r")) else "\r\n\r\n")
    reader = _reader(closed, separator)
    rows, starts = [], [1]
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num + 1)
    lines = np.array(starts)
    if len(long_rows := np.flatnonzero(np.diff(lines) > 1)):
        written = io.StringIO(closed, newline="").readlines()
        for row in long_rows:
            _require_closed(
                "".join(written[lines[row] - 1 : lines[row + 1] - 1]), separator, lines[row]
            )
    del rows[-1]
    widths = np.fromiter(map(len, rows), np.intp, len(rows))
    _require_even(widths, lines)
    columns = list(zip_longest(*rows)) or [(None,) * len(rows)]
    frame = pl.DataFrame(
        [
            pl.Series(
                str(place), [(cell and cell.strip(_BLANKS)) or None for cell in cells], pl.String
            )
            for place, cells in enumerate(columns)
        ]
    )
    return Grid(frame, lines[:-2], widths, int(lines[-2]) - 1)


def _require_closed(row: str, separator: str, line: int) -> None:
    """A stray quote joins lines up to the next one, which is then not at the end of a cell."""
    try:
        list(_reader(row, separator, strict=True))
    except csv.Error:
        raise LineError(
            line, "a quote opens and is not closed, so the file is damaged or cut short."
        ) from None


def _require_even(widths: NDArray[np.intp], lines: NDArray[np.intp]) -> None:
    """Refuse a row so wide that padding the others to it would take more than the file does."""
    if len(widths) and (widest := int(widths.max())) > 1:
        line = lines[widths.argmax()]
        if widest > MAX_COLUMNS:
            raise LineError(line, f"it has {widest:,} columns, and the limit is {MAX_COLUMNS:,}.")
        if widest * len(widths) > 10**7 + 20 * widths.sum():
            raise LineError(line, f"it has {widest:,} cells, far more than the other lines have.")


def _split_aligned(text: str, separator: str) -> Grid:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    rows = pl.Series("row", lines).str.extract_all(ALIGNED_CELL[separator])
    widths = rows.list.len().to_numpy().astype(np.intp)
    _require_even(widths, np.arange(1, len(lines) + 1))
    frame = rows.to_frame().select(
        pl.col("row").list.get(place, null_on_oob=True).str.strip_chars('"').alias(str(place))
        for place in range(max(1, widths.max()))
    )
    return Grid.of(frame, widths)


def _stacked(top: Grid, bottom: Grid) -> Grid:
    lines = np.concatenate([top.lines, bottom.lines + top.span])
    widths = np.concatenate([top.widths, bottom.widths])
    if top.frame.width != bottom.frame.width:
        _require_even(widths, lines - top.span)
    frame = pl.concat([top.frame, bottom.frame], how="diagonal")
    return Grid(frame, lines, widths, top.span + bottom.span)

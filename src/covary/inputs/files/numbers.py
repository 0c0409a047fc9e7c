"""Read numbers as people write them."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl

from covary.inputs.column import Floats
from covary.inputs.files.vocabulary import CURRENCY, FLAG, TRUTH

_LOOK_ALIKES = dict(
    zip("−–－．，’\xa0\u202f\u2009０１２３４５６７８９", "---.,'   0123456789", strict=True)
)
_EXACT_IN_A_FLOAT = 2**53
_DECIMAL_DIGITS = 38
# A thousand or a decimal, depending on the writer: 1,234 and 1.234.
EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def _grammar(decimal: str) -> str:
    group = "[. ']" if decimal == "," else "[, ']"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+{lakhs})"
    return rf"^[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?$"


class Marks(NamedTuple):
    """How many cells can be read only with a decimal point, only with a comma, or either way."""

    point: int
    comma: int
    either: pl.Series

    @property
    def decimal(self) -> str | None:
        """The mark that most of the evidence is for, if there is any."""
        return "," if self.comma > self.point else "." if self.point else None


def bare(cells: pl.Series) -> pl.Series:
    """Take off flags, currency, percent signs and brackets, to leave a sign, digits and marks."""
    cell = pl.first().str.replace_many(_LOOK_ALIKES)
    for pattern, replacement in (
        (FLAG, ""),
        (rf"^(?:{CURRENCY}) *-$|^- *(?:{CURRENCY})$", "0"),  # An accountant's zero.
        (rf"^([-+(]?) ?(?:{CURRENCY}) *", "$1"),
        (rf" ?(?:%|{CURRENCY})([-)]?)$", "$1"),
        (r"^\(([\d.,][^()]*)\)$|^([\d.,][^-]*)-$", "-$1$2"),
        (r"^'|^([-+]) ", "$1"),
        (r"(\.\d+)D([-+]\d+)$", "${1}e$2"),  # Fortran's exponent.
    ):
        cell = cell.str.replace(pattern, replacement)
    return cells.to_frame().select(cell).to_series()


def marks_of(cells: pl.Series) -> Marks:
    """Weigh the evidence in a column for each decimal mark."""
    cells = cells.filter(cells.str.contains("[.,]"))
    if cells.is_empty():
        return Marks(0, 0, cells)
    digits = cells if cells.str.contains(r"^[-+\d.,]+$").all() else bare(cells)
    point, comma = (digits.str.contains(_grammar(decimal)) for decimal in ".,")
    either = digits.str.contains(EITHER_WAY)
    english = either & cells.str.contains(r"^[-(]?[$£]\d+,")
    return Marks(
        int(((point & ~comma) | english).sum()),
        int((comma & ~point).sum()),
        cells.filter(either & ~english),
    )


def standard(cells: pl.Series, decimal: str) -> tuple[pl.Series, pl.Series]:
    """Return each cell as Python would write it and as a float, or null where it is no number."""
    text = cells
    if decimal == ",":
        if (pointed := text.str.contains(".", literal=True)).any():
            text = text.set(pointed.fill_null(value=False), None)
        text = text.str.replace(",", ".", literal=True)
    floats = _finite(text)
    if floats.count() < cells.count():
        rows = (floats.is_null() & cells.is_not_null()).arg_true()
        rest = _dressed(cells.gather(rows), decimal)
        text = text.clone().scatter(rows, rest)
        floats = floats.scatter(rows, _finite(rest))
        text = text.set(floats.is_null(), None)
    return text, floats


def _finite(text: pl.Series) -> pl.Series:
    floats = text.cast(pl.Float64, strict=False)
    finite = floats.is_finite()
    return floats if finite.all() else floats.set(~finite.fill_null(value=True), None)


def _dressed(cells: pl.Series, decimal: str) -> pl.Series:
    digits = pl.col("digits")
    ungrouped = digits.str.replace_all("[. ']" if decimal == "," else "[, ']", "")
    number = (
        pl.when(digits.str.contains(_grammar(decimal)))
        .then(ungrouped.str.replace(",", ".", literal=True))
        .when(digits.str.contains(TRUTH))
        .then((digits.str.len_bytes() == len("true")).cast(pl.Int8).cast(pl.String))
    )
    distinct = cells.unique()
    numbers = bare(distinct).to_frame("digits").select(number).to_series()
    return cells.replace_strict(distinct, numbers, return_dtype=pl.String)


def exact(text: pl.Series, floats: pl.Series) -> pl.Series:
    """Return integers as integers, and as decimals any numbers that floats would blur."""
    if text.head(8).cast(pl.Int64, strict=False).count() == text.head(8).count():
        integers = text.cast(pl.Int64, strict=False)
        if integers.count() == text.count():
            return integers
    if not may_blur(floats):
        return floats
    scale = text.str.extract(r"\.(\d*?)0*$").str.len_bytes().max() or 0
    if not isinstance(scale, int) or scale >= _DECIMAL_DIGITS or text.str.contains("[eE]").any():
        return floats
    kind = pl.Decimal(_DECIMAL_DIGITS, scale)
    decimals = text.cast(kind, strict=False)
    # Cells that a program printed from floats are best read as those floats.
    printed = floats.cast(pl.String).cast(kind, strict=False)
    return floats if decimals.count() < text.count() or decimals.equals(printed) else decimals


def joined(blocks: list[pl.Series]) -> pl.Series:
    """Return a column's blocks as one. Floats in some do not cost the others their digits."""
    if len({block.dtype for block in blocks}) == 1:
        return pl.concat(blocks)
    whole = pl.concat([block.to_frame() for block in blocks], how="vertical_relaxed").to_series()
    if whole.dtype == pl.Float64 and may_blur(whole) and any(map(_needs_digits, blocks)):
        return exact(pl.concat([block.cast(pl.String) for block in blocks]), whole)
    return whole


def _needs_digits(block: pl.Series) -> bool:
    return block.dtype.is_decimal() or not fits_floats(block.cast(pl.Float64))


def may_blur(floats: pl.Series) -> bool:
    """Say whether digits past a float's could matter: the values are huge, or close together."""
    low, high = floats.min(), floats.max()
    if not isinstance(low, float) or not isinstance(high, float):
        return False
    size = max(-low, high)
    return size >= _EXACT_IN_A_FLOAT or high - low < 1e-3 * size


def fits_floats(floats: pl.Series) -> bool:
    """Say whether floats that were parsed unseen are all finite, and short of the huge integers."""
    # Unlike a comparison, these do not queue for Polars' threads. Only the sum shows a NaN.
    low, high = floats.min(), floats.max()
    if not isinstance(low, float) or not isinstance(high, float):
        return True
    return max(-low, high) < _EXACT_IN_A_FLOAT and math.isfinite(floats.sum())


def rough_numbers(frame: pl.DataFrame) -> Floats:
    """Return columns as an array, each by the mark that it seems to use."""
    numbers = np.empty(frame.shape, order="F")
    for place, cells in enumerate(frame):
        floats, head = cells.cast(pl.Float64, strict=False), cells.head(200)
        if floats.count() < cells.count() and head.str.contains(r"[,%$€£ ']").any():
            floats = standard(cells, marks_of(head).decimal or ".")[1]
        numbers[:, place] = floats.to_numpy()
    return numbers

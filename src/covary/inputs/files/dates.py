"""Read dates as people write them."""

import re

import polars as pl

from covary.inputs.files.vocabulary import DATE, MONTH

_NUMERIC_DATE = r"^(\d\d?)[-/.](\d\d?)[-/.]\d\d"
SHORT_YEAR = rf"^\d\d?(?:[-/.]\d\d?[-/.]|[-/ ]?{MONTH}[-/ ])\d\d(?:$|[ ,T])"
# Rewritings that leave fewer forms. Months and quarters stand for their first day.
_TIDYING = (
    (r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", ""),
    (r"(\d)(?:st|nd|rd|th)\b", "$1"),
    (r"(?i)\b(sep)t\b", "$1"),
    (r" ?(?:Z|UTC|GMT)$", "+00:00"),
    (r"^(\d{4})[-/M](\d\d)$", "$1-$2-01"),
    (r"^(\d\d?)/(\d{4})$", "$2-$1-01"),
    (rf"^({MONTH})[- ](\d{{4}})$", "1 $1 $2"),
    (rf"^(\d{{4}})[- ]({MONTH})$", "1 $2 $1"),
    (rf"^(\d{{4}})[- ]({MONTH})[- ](\d\d?)\b", "$3 $2 $1"),
    (r"^(Q[1-4])[- ](\d{4})$", "$2 $1"),
    *((rf"^(\d{{4}})[- ]?Q{q + 1}$", f"$1-{3 * q + 1:02}-01") for q in range(4)),
)
_FORMS = (
    (r"\d{4}([-/.])\d\d?([-/.])\d\d?", r"%Y\1%m\2%d"),
    (r"\d\d?([-/.])\d\d?([-/.])\d{4}", r"{0}\1{1}\2%Y"),
    (r"\d\d?([-/.])\d\d?([-/.])\d\d", r"{0}\1{1}\2%y"),
    (r"\d\d?([-/ ]?)[A-Za-z]+([-/ ,]*)\d{4}", r"%d\1%B\2%Y"),
    (r"\d\d?([-/ ]?)[A-Za-z]+([-/ ,]*)\d\d", r"%d\1%B\2%y"),
    (r"[A-Za-z]+([-/ ])\d\d?([-/, ]+)\d{4}", r"%B\1%d\2%Y"),
)
_TIME = re.compile(r"(T|,? +)\d\d?:\d\d(:\d\d(?:\.\d+)?)?( ?[AaPp][Mm])?( ?[-+]\d\d(?::?\d\d)?)?")
_MOST_FORMS = 40


def order_of(cells: pl.Series) -> tuple[str | None, pl.Series]:
    """Return "dmy" or "mdy" if some date settles it, and the cells that hang on it."""
    cells = cells.filter(cells.str.contains(_NUMERIC_DATE))
    first, second = (
        cells.str.extract(_NUMERIC_DATE, k).cast(pl.Int8, strict=False) for k in (1, 2)
    )
    days_first, months_first = (first > 12).sum(), (second > 12).sum()
    order = "dmy" if days_first > months_first else "mdy" if months_first else None
    return order, cells.filter(first != second)


def read_dates(cells: pl.Series, order: str | None) -> pl.Series:
    """Return the cells as times in UTC, or null where they are not dates."""
    finest = cells.head(1000).str.contains(r":\d\d\.\d{7}").any()
    kind = pl.Datetime("ns" if finest else "us")
    times = pl.repeat(None, len(cells), dtype=kind, eager=True).alias(cells.name)
    rest = cells.to_frame("cell").with_row_index().drop_nulls()
    for turn in range(_MOST_FORMS):
        if turn == 1:  # The form of the first cell was not that of all.
            tidy = pl.col("cell")
            for pattern, replacement in _TIDYING:
                tidy = tidy.str.replace(pattern, replacement)
            rest = rest.filter(pl.col("cell").str.contains(DATE)).with_columns(tidy)
        if rest.is_empty():
            break
        if form := _form(rest["cell"][0], order):
            read = _parsed(rest["cell"], form, kind)
            if len(rest) == len(cells) == read.count():
                return read.alias(cells.name)
            times = times.scatter(rest["index"], read)
            unread = rest.filter(read.is_null())
            rest = unread if turn == 0 or read[0] is not None else unread[1:]
        elif turn:
            rest = rest[1:]
    return times


def _parsed(cells: pl.Series, form: str, kind: pl.Datetime) -> pl.Series:
    times = cells.str.to_datetime(form, time_unit=kind.time_unit, strict=False)
    times = times.dt.replace_time_zone(None)
    # %Y would take the 20 of 1/2/20 for the year 20.
    return times.set((times.dt.year() < 1000).fill_null(value=False), None)


def _form(cell: str, order: str | None) -> str | None:
    """Return the strptime format that a cell seems to have."""
    for pattern, template in _FORMS:
        if date := re.match(pattern, cell):
            form = date.expand(template).format(*(("%m", "%d") if order == "mdy" else ("%d", "%m")))
            if date.end() == len(cell):
                return form
            if time := _TIME.fullmatch(cell, date.end()):
                gap, seconds, noon, zone = time.groups("")
                form += f"{gap}{'%I' if noon else '%H'}:%M{':%S%.f' if seconds else ''}"
                return form + re.sub(r"\S+", "%p", noon) + re.sub(r"\S+", "%#z", zone)
    return None

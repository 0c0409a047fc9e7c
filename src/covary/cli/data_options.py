"""The arguments and options that say which data to use."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from covary.errors import OptionError

if TYPE_CHECKING:
    from covary.inputs.source import Source

File = Annotated[
    str | None,
    Argument(metavar="FILE", help="CSV, Excel, Parquet, JSON, - for standard input, or demo:NAME."),
]
Orders = Annotated[
    list[str] | None,
    Option(metavar="WORDS", help="Order words: low,medium,high. Repeat for another scale."),
]


def split_orders(typed: list[str] | None) -> list[list[str]]:
    """Return the words of each --order."""
    return [text.split(",") for text in typed or ()]


@dataclass(frozen=True)
class Reading:
    """The options of `covary.read`."""

    sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="A workbook's sheet. By default, the one with the columns."),
    ] = None
    missing: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="A cell that means missing, or none to keep codes like -999."),
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, Option(help="The decimal mark, if the file leaves it open.")
    ] = None
    dates: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="Day or month first, if the file leaves it open.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252.")
    ] = None
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Read on Dask: a scheduler's address, or local."),
    ] = None

    def options(self) -> dict[str, Any]:
        """Return the options that were given, by their names in Python."""
        options = asdict(self)
        options["client"] = options.pop("cluster")
        return {name: value for name, value in options.items() if value not in (None, [])}

    def open(self, file: str, wanted: Sequence[str | None] = ()) -> "Source":
        """Return the source for a FILE argument. Names in `wanted` choose among its tables."""
        from covary.inputs.opening import open_source

        options = self.options() | {"wanted": [name for name in wanted if name]}
        if file == "-":
            from covary.inputs.files import open_standard_input

            return open_standard_input(**options)
        return open_source(file, **options)


@dataclass(frozen=True, kw_only=True)
class PairData:
    """Two columns, and the rows of them to use."""

    file: File = None
    x_name: Annotated[
        str | None, Argument(metavar="X", help="The x column's name, or its position from 1.")
    ] = None
    y_name: Annotated[
        str | None,
        Argument(metavar="Y", help="The y column. Leave both out if only two hold numbers."),
    ] = None
    x: Annotated[
        str | None, Option("--x", metavar="VALUES", help='Values in place of a file: "1 3 4".')
    ] = None
    y: Annotated[
        str | None, Option("--y", metavar="VALUES", help='The values that go with them: "4 2 1".')
    ] = None
    where: Annotated[
        str | None, Option(metavar="SQL", help="Keep only rows that meet this: \"sex = 'male'\".")
    ] = None
    exclude: Annotated[
        list[str] | None,
        Option(metavar="LINES", help="Leave out rows, by their lines in the file: 4,17."),
    ] = None
    order: Orders = None
    log: Annotated[Literal["x", "y", "both"] | None, Option(help="Take natural logs first.")] = None
    changes: Annotated[
        bool, Option("--changes", help="Use the differences between successive rows.")
    ] = False
    reading: Reading

    def arguments(self) -> dict[str, Any]:
        """Return the keyword arguments that give this data to a call on a pair."""
        source = self.source()
        typed = self.file is None
        return {
            "x": "x" if typed else self.x_name,
            "y": "y" if typed else self.y_name,
            "data": source,
            "where": self.where,
            "exclude": source.positions(self._excluded_lines()) if self.exclude else None,
            "order": split_orders(self.order),
            "log": self.log,
            "changes": self.changes,
        }

    def source(self) -> "Source":
        """Return the file or the typed values."""
        if self.file is not None and self.x is None and self.y is None:
            return self.reading.open(self.file, (self.x_name, self.y_name))
        if self.file is not None:
            raise OptionError(
                "--x and --y take values in place of a file, in quotes: "
                '--x "1 3 4" --y "4 2 1". With a file, name the columns after it: FILE X Y.'
            )
        if self.x is None or self.y is None:
            raise OptionError('Give either FILE X Y, or values as --x "1 3 4" --y "4 2 1".')
        from covary.inputs.typed import Typed

        if self.reading.sheet or self.reading.encoding or self.reading.cluster:
            raise OptionError("--sheet, --encoding and --cluster apply only to a file.")
        return Typed(self.x, self.y, **self.reading.options())

    def _excluded_lines(self) -> list[int]:
        words = re.findall(r"[^\s,]+", " ".join(self.exclude or ()))
        if not all(word.isdecimal() and len(word) < 18 for word in words):
            raise OptionError("--exclude takes line numbers, such as 4,17.")
        return [int(word) for word in words]

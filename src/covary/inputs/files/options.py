"""The options of `read`."""

import io
from collections.abc import Iterable
from typing import NamedTuple

from covary.errors import Option, OptionError, require_choice

KEEP = "none"  # As a missing value: take runs of nines, and NA in text, at their word.


class ReadOptions(NamedTuple):
    """What the user says about a file, where the file itself cannot."""

    sheet: str | int | None = None
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None

    @classmethod
    def checked(
        cls,
        sheet: str | int | None = None,
        missing: Iterable[str | float] | str | float | None = None,
        decimal: str | None = None,
        dates: str | None = None,
        encoding: str | None = None,
    ) -> "ReadOptions":
        """Return the options, refusing any that no file could satisfy."""
        if decimal is not None:
            require_choice("decimal", decimal, (".", ","))
        if dates is not None:
            require_choice("dates", dates, ("dmy", "mdy"))
        try:
            io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
        except (LookupError, TypeError):
            raise OptionError(Option("encoding", encoding), " is not known.") from None
        if isinstance(missing, str) or not isinstance(missing, Iterable):
            missing = () if missing is None else (missing,)
        return cls(sheet, tuple(str(code).strip() for code in missing), decimal, dates, encoding)

    @property
    def codes(self) -> tuple[str, ...]:
        """The cells that the user calls missing."""
        return tuple(code for code in self.missing if code != KEEP)

    def also_missing(self, *codes: str) -> Option:
        """Return the option that adds to the missing values."""
        return Option("missing", [*self.missing, *codes])

    def given(self) -> list[Option]:
        """Return the options that differ from the defaults."""
        values = self._asdict() | {"missing": list(self.missing) or None}
        return [Option(name, value) for name, value in values.items() if value is not None]

"""Find the column that a user means."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from covary.errors import DataError

_NAMES_LISTED = 30


def find_name(wanted: str | int, names: Sequence[str], *, by_position: bool = True) -> str:
    """Match a name exactly, else whatever its case, spacing or Unicode form, else by position.

    Positions count from 1.
    """
    text = str(wanted)
    if text in names:
        return text
    folded = {name: fold(name) for name in names}
    matches = [name for name in names if folded[name] == fold(text)]
    if len(matches) > 1:
        raise DataError(f"{text!r} could mean {_listed(matches)}. Give the exact name.")
    if matches:
        return matches[0]
    if by_position and text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(names):
        return names[int(text) - 1]
    close = get_close_matches(fold(text), folded.values(), n=1, cutoff=0.5)
    nearest = [name for name in names if folded[name] in close or fold(text) in folded[name]]
    nearest.sort(key=lambda name: folded[name] not in close)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise DataError(f"There is no column {text!r}.{hint} The columns are {_listed(names)}.")


def fold(name: str) -> str:
    """Return a name without its differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Number the repeats of a name: a, a (2), a (3)."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in taken or (copy > 1 and candidate in names):
            copy += 1
            candidate = f"{name} ({copy})"
        taken[candidate] = None
    return tuple(taken)


def _listed(names: Sequence[str]) -> str:
    listed = ", ".join(repr(name) for name in names[:_NAMES_LISTED])
    more = len(names) - _NAMES_LISTED
    return f"{listed} and {more:,} more" if more > 0 else listed

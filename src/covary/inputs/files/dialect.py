"""Find what separates the cells of some text."""

import re
from collections import Counter
from typing import NamedTuple

from covary.inputs.files.grid import ALIGNED_CELL, split_line
from covary.inputs.files.vocabulary import is_comment, kind_of

_SEPARATORS = ("\t", ";", "|", ",")
_LINES_TRIED = 40  # From each end of the sample, since a preamble can be long.
_CHARACTERS_TRIED = 2_000


class _Trial(NamedTuple):
    """How well a separator does."""

    values: int
    characters: int  # Those in the values: a wrong separator cuts 1,5;2,3 into shorter ones.
    even_rows: int
    headed: bool  # Whether the first line is all words, and as wide as most.


def find_separator(text: str) -> str:
    r"""Return the separator that frees the most numbers.

    >>> [find_separator(text) for text in ("1,5;2,5\n3;4", "a b,1,2", "1,5 2,5\n3,5 4,5")]
    [';', ',', ' ']
    """
    if stated := re.match(r'"?sep=([^\w\s"]|\t)"?[\r\n]', text, re.ASCII):
        return stated[1] if stated[1].isascii() else ","
    lines = list(filter(str.strip, text.replace("\r", "\n").split("\n")))
    if any(mark in text for mark in "#/%"):
        lines = [line for line in lines if not is_comment(line.lstrip()[:8])] or lines
    lines = lines[:_LINES_TRIED] + lines[_LINES_TRIED:-1][-_LINES_TRIED:]
    lines = [line[:_CHARACTERS_TRIED] for line in lines]
    trials = {separator: _tried(lines, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda one: (trials[one].characters, trials[one].even_rows))
    if trials[best].headed and trials[best].even_rows > len(lines) / 2:
        return best
    trials |= {separator: _tried(lines, separator) for separator in ALIGNED_CELL}
    aligned = max(ALIGNED_CELL, key=lambda one: trials[one][:3])
    # Spaces also free the odd number from a name or a title, so they must win clearly.
    (values, characters, *_), rival = trials[aligned], trials[best]
    if values > 1.25 * rival.values or (
        values >= rival.values and characters > 1.25 * rival.characters
    ):
        return aligned
    return best if trials[best].even_rows else ","


def _tried(lines: list[str], separator: str) -> _Trial:
    if aligned := ALIGNED_CELL.get(separator):
        rows = [re.findall(aligned, line) for line in lines]
    else:
        rows = [split_line(line, separator) if separator in line else [] for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return _Trial(0, 0, 0, False)
    width, even_rows = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) > 1 for cell in row]
    if aligned:
        # Words split at spaces leave the same numbers, but in rows of all lengths.
        cells = [cell for row in rows if len(row) == width for cell in row]
    values = [cell for cell in cells if kind_of(cell) == "value"]
    kinds = {kind_of(cell.strip()) for cell in rows[0]}
    headed = len(rows[0]) == width and kinds <= {"word", "empty"}
    return _Trial(len(values), sum(map(len, values)), even_rows, headed)

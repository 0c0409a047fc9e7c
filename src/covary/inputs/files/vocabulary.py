"""What a cell looks like. Each pattern means the same to Python and to Polars."""

import re
from functools import lru_cache
from typing import Literal

_ERRORS = r"#(?:n/a|nv|div/0!|value!|wert!|ref!|name\?|num!|null!|spill!|calc!|error!)|err:\d+"
# Among words, "None" and "-" can be real categories. Among numbers they cannot.
MISSING_TEXT = rf"(?i)^(?:na|n/a|<na>|nan|null|\\n|[?.]|{_ERRORS})$"
MISSING = (
    rf"(?i)^(?:na|n/a|n\.a\.?|<na>|-?nan|nat|null|none|missing|\\n|{_ERRORS}"
    r"|[-–—.*?:_…#/]+|: [a-z]{1,3})$"
)
# Words that stand for a value: dropping them would cut off one end of the data.
STAND_IN = (
    r"(?i)^(?:[<>≤≥].*|[-+−]?(?:inf|infinity|∞)|[bl]?(?:dl|lq|ld|ql|od|oq)|[lu]loq|n[./]?d\.?"
    r"|(?:not |un|non-? ?)detect\w*|(?:below|above|over|under) .*|overflow|ovrflw|saturated"
    r"|tntc|t|tr|trace|nil|zero|one|two|three|four|five|six|seven|eight|nine|ten|[oli¼½¾])$"
)
TRUTH = r"(?i)^(?:true|false)$"
CURRENCY = r"(?:US|NZ|HK|[RAC])?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|kr\.?|zł|Kč"
# Eurostat's letters after a space, the same in brackets, or a footnote's mark.
FLAG = r"(?: [bcdefprsuz]{1,3}| ?[(\[][a-zA-Z]{1,2}[)\]]| ?[*†‡]+)$"
_SIGN = r"[-+−–－(]"
NUMBER = (
    rf"^'?{_SIGN}?\s?(?:(?:{CURRENCY})\s*)?{_SIGN}?[.,]?\d(?:[\d.,'’．]|\s\d{{3}})*"
    rf"(?:[eED][-+−]?\d+)?\s?(?:%|{CURRENCY})?[-)]?(?:\s?(?:%|{CURRENCY}))?(?:$|{FLAG})"
)
MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    r"^(?:[A-Z][a-z]+,? )??(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    rf"|{_DAY}[-/ ]?{MONTH}[-/ ,]*(?:\d{{4}}|\d\d)|{MONTH}[-/ ]{_DAY}[-/, ]+\d{{4}}"
    rf"|{MONTH}[- ]\d{{4}}|\d{{4}}[- ]{MONTH}(?:[- ]\d\d?)?|[12]\d{{3}}[-/M](?:0[1-9]|1[0-2])"
    r"|\d\d?/[12]\d{3}|\d{4}[- ]?Q[1-4]|Q[1-4][- ]\d{4})"
    r"(?:(?:T|,? +)\d\d?:\d\d.*)?$"
)
RULE = r"^(?:[-=_+|: ]*[-=_]{3}[-=_+|: ]*|:?-+:|:-+|```\w*)$"

# A doubtful cell starts as a number does, but is none: 12O, or a name such as "5-year rate".
CellKind = Literal["empty", "missing", "value", "doubtful", "word"]

_KINDS: tuple[tuple[CellKind, str], ...] = (
    ("value", NUMBER),
    ("missing", MISSING),
    ("value", DATE),
    ("value", TRUTH),
    ("doubtful", r"^[-+<>≤≥~ ]*[.,]?\d"),
)
_MATCHERS = [(kind, re.compile(pattern).search) for kind, pattern in _KINDS]
_opens_comment = re.compile(r"#(?! of )|//|% ").match
_LONGEST_VALUE = 400


@lru_cache(maxsize=4096)
def kind_of(cell: str | None) -> CellKind:
    """Say what a stripped cell holds, at a glance.

    >>> [kind_of(cell) for cell in ("$1,200", "3 May 2020", "n/a", "<0.5", "height", None)]
    ['value', 'value', 'missing', 'doubtful', 'word', 'empty']
    """
    if not cell:
        return "empty"
    for kind, found in _MATCHERS:
        if found(cell[:_LONGEST_VALUE]):
            return kind
    return "word"


def is_comment(cell: str | None) -> bool:
    """Say whether a row's first cell opens a comment, as #N/A and "# of cars" do not."""
    return bool(cell and _opens_comment(cell) and not re.match(MISSING_TEXT, cell))


def quoted(cell: str) -> str:
    """Return a cell in quotes, cut short if it is long."""
    return repr(cell if len(cell) <= 40 else f"{cell[:39]}…")

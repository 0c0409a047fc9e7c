"""Make text safe and readable for a terminal."""

import re
import unicodedata

# Control characters, and the marks that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_ASCII = str.maketrans(
    {
        "ρ": "rho", "τ": "tau", "α": "alpha", "η": "eta", "Σ": "sum ", "Δ": "delta ",
        "√": "sqrt", "²": "^2", "³": "^3", "⁴": "^4", "±": "+/-", "≈": "~", "≤": "<=",
        "≥": ">=", "≠": "!=", "−": "-", "–": "-", "—": "-", "·": "*", "×": "x", "→": "->",
        "…": "...", "’": "'", "“": '"', "”": '"', "σ": "sigma", "⋮": ":", "÷": "/",
        "ȳ": "ybar", "ŷ": "yhat", "\u0304": "bar",
    }
)  # fmt: skip


def printable(text: str, *, ascii_only: bool = False) -> str:
    """Return text that a terminal shows and cannot act on, in ASCII if that is all it has."""
    text = _UNSAFE.sub(lambda m: " " if m[0].isspace() else ascii(m[0])[1:-1], text)
    if not ascii_only:
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_ASCII))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.encode("ascii", "backslashreplace").decode()


def clipped(text: str, room: int, *, ascii_only: bool = False) -> str:
    """Return printable text of at most `room` cells, with a mark where it was cut."""
    from rich.cells import cell_len, set_cell_size

    text = printable(text, ascii_only=ascii_only)
    if cell_len(text) <= room:
        return text
    return set_cell_size(text, room - 1) + ("~" if ascii_only else "…")


def needs_ascii(encoding: str | None) -> bool:
    """Say whether a stream of this encoding cannot show all of Unicode."""
    return not (encoding or "utf-8").lower().startswith("utf")

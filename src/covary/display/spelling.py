"""Spell rows, options and next steps for a Python user or for someone at a shell."""

from collections.abc import Sequence
from typing import Literal

from covary.display.document import Call, Rows, Span, Text
from covary.errors import Option

Voice = Literal["python", "shell"]


def spell(text: Text, voice: Voice = "python") -> str:
    """Return text as one string."""
    return "".join(_span(span, voice) for span in (text if isinstance(text, list) else [text]))


def listing(words: Sequence[str], last: str = "and") -> str:
    """Join words as a sentence does: a, b and c."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    """Return a count with its noun: 1 row, 1,200 rows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _span(span: Span, voice: Voice) -> str:
    if isinstance(span, Option):
        return span.shell() if voice == "shell" else span.python()
    if isinstance(span, Rows):
        return _rows(span, voice)
    if isinstance(span, Call):
        return _call(span, voice)
    return span


def _call(call: Call, voice: Voice) -> str:
    options = [_span(option, voice) for option in call.options]
    if voice == "python":
        return f"covary.{call.function}({', '.join([call.python_arguments, *options])})"
    command = [] if call.function == "analyze" else [call.function]
    return " ".join(["covary", *command, call.shell_arguments, *options])


def _rows(rows: Rows, voice: Voice) -> str:
    if voice == "python":
        noun, numbers = "row", list(rows.positions)
    elif rows.lines is None:
        noun, numbers = "row", [position + 1 for position in rows.positions]
    else:
        noun, numbers = "line", list(rows.lines)
    labels = rows.labels or [""] * len(numbers)
    words = [
        f"{n} ({label})" if label else str(n) for n, label in zip(numbers, labels, strict=True)
    ]
    if rows.unlisted:
        words.append(f"{rows.unlisted:,} more")
    return f"{noun}{'s' if len(words) > 1 else ''} {listing(words)}"

"""One thing that the reader of a correlation should know."""

from dataclasses import dataclass, field
from typing import Literal

from covary.display.document import Advice, Document
from covary.display.spelling import spell
from covary.stats.result import Result

Kind = Literal[
    "curved", "outliers", "unequal_spread", "non_normal", "clusters", "serial", "reversal"
]


@dataclass(frozen=True, repr=False)
class Finding(Result):
    """A flaw, its evidence and what to run next. `rows` are positions in the caller's input."""

    KEYS = ("kind", "message", "next_step", "rows")

    kind: Kind
    advice: Advice
    rows: list[int] = field(default_factory=list)

    @property
    def message(self) -> str:
        """What was found, in a sentence."""
        return spell(self.advice.text)

    @property
    def next_step(self) -> str:
        """The Python call to run next."""
        return spell(self.advice.call)

    def document(self) -> Document:
        """Describe the finding alone."""
        return Document(self.kind, [self.advice])

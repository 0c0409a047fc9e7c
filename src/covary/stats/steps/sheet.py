"""The sheet of paper that a topic writes its working on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from covary.display.document import Heading, Node, Paragraph, Table
from covary.display.formula import Formula
from covary.stats.correlation.pearson import Question
from covary.stats.pair import Pair
from covary.stats.steps.points import Points
from covary.stats.steps.writing import Exact, cells

_LONGEST_TABLE = 20
_HEAD_ROWS, _TAIL_ROWS = 8, 4


@dataclass
class Sheet:
    """The problem, the working so far, and the figures that it has reached."""

    pair: Pair
    points: Points
    question: Question
    predict: Fraction | None = None
    with_errors: bool = True  # Whether a line gets standard errors and intervals.
    nodes: list[Node] = field(default_factory=list)
    figures: dict[str, Fraction | float | None] = field(default_factory=dict)

    def step(self, title: str) -> None:
        """Start the next numbered step."""
        count = sum(isinstance(node, Heading) for node in self.nodes)
        self.nodes.append(Heading(f"{count + 1}. {title}"))

    def say(self, text: str) -> None:
        """Write a paragraph."""
        self.nodes.append(Paragraph(text))

    def conclude(self, text: str) -> None:
        """Write the answer."""
        self.nodes.append(Paragraph(text, "lead"))

    def show(self, *lines: str) -> None:
        """Write lines of a formula, in its notation."""
        self.nodes.append(Formula.of(*lines))

    def record(self, **figures: Fraction | float | None) -> None:
        """Keep figures for the result to give by name."""
        self.figures.update(figures)

    def table(
        self,
        columns: Mapping[str, Sequence[Exact]],
        *,
        unsummed: Sequence[str] = (),
        labels: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """Write a row for each point, and the sums. `labels` name a column's 1, 2, 3 and so on."""
        n = self.points.n
        short = n <= _LONGEST_TABLE
        shown = range(n) if short else [*range(_HEAD_ROWS), *range(n - _TAIL_ROWS, n)]
        texts = [[*(str(row + 1) for row in shown), "Sum"]]
        for title, values in columns.items():
            visible = [values[row] for row in shown]
            words = (labels or {}).get(title)
            body = [words[int(value) - 1] for value in visible] if words else cells(visible)
            texts.append([*body, *([""] if title in unsummed else cells([sum(values)]))])
        rows = list(zip(*texts, strict=True))
        if not short:
            rows.insert(_HEAD_ROWS, ("…",) * len(texts))
        self.nodes.append(Table(["", *columns], rows))
        notes = [] if short else [f"{n - len(shown):,} rows are not shown; the sums include them."]
        if any("…" in cell[1:] for row in rows for cell in row):
            notes.append("A number with … is cut short here, but used in full.")
        if notes:
            self.nodes.append(Paragraph(" ".join(notes), "note"))

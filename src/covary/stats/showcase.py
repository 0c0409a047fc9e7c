"""The analyses of built-in examples, with their credit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from covary.display.document import Document, Heading, Node, Paragraph
from covary.inputs.examples import Example
from covary.stats.analysis import Analysis
from covary.stats.result import Result


@dataclass(frozen=True, repr=False, eq=False)
class Showcase(Result):
    """One example, or several from the same source."""

    analyses: Mapping[Example, Analysis]

    def to_dict(self) -> dict[str, Any]:
        """Return the one analysis, or each of several under its example's name."""
        named = {example.name: analysis.to_dict() for example, analysis in self.analyses.items()}
        return named if len(named) > 1 else next(iter(named.values()))

    def document(self) -> Document:
        """Describe each analysis in turn, then say whom the data comes from."""
        nodes: list[Node] = []
        for example, analysis in self.analyses.items():
            nodes += [Heading(example.title)] if len(self.analyses) > 1 else []
            nodes += analysis.document().nodes
        credit = [Paragraph(example.credit, "note")] if example.credit else []
        return Document(example.title if len(self.analyses) == 1 else "Examples", [*nodes, *credit])

"""Draw a document in a terminal, or as plain text. Nothing in it is ever read as markup."""

import io
import sys
from itertools import pairwise

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text as Line

from covary.display.characters import needs_ascii, printable
from covary.display.charts import Heatmap, Panels, Scatter
from covary.display.document import (
    Advice,
    Checks,
    Detail,
    Document,
    Facts,
    Heading,
    Node,
    Paragraph,
    Quote,
    Table,
    Text,
)
from covary.display.formula import Formula
from covary.display.spelling import Voice, spell
from covary.display.text_heatmap import draw_heatmap
from covary.display.text_scatter import FRAME_LINES, draw_scatter

_PLAIN_WIDTH, _PLAIN_HEIGHT = 80, 24
_WIDEST = 100
_PLOT_LINES = range(6, 19)
_TONES = {"lead": "bold", "plain": "", "note": "dim", "warning": "yellow"}
_MARKS = {True: ("✓", "ok", "green"), False: ("✗", "NO", "bold red"), None: ("?", "? ", "dim")}


def show(document: Document, voice: Voice = "shell") -> None:
    """Print a document, in colour if standard output is a terminal that wants it."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console = Console(highlight=False, width=_PLAIN_WIDTH, height=_PLAIN_HEIGHT)
    for line in _Screen(console, voice, needs_ascii(sys.stdout.encoding)).lines(document):
        console.print(line, soft_wrap=True)


def plain_text(document: Document, voice: Voice = "python") -> str:
    """Return a document as text without colour, 80 columns wide."""
    console = Console(file=io.StringIO(), width=_PLAIN_WIDTH, height=_PLAIN_HEIGHT)
    screen = _Screen(console, voice, needs_ascii(getattr(sys.stdout, "encoding", None)))
    return "\n".join(line.plain for line in screen.lines(document))


class _Screen:
    """Lays nodes out as lines."""

    def __init__(self, console: Console, voice: Voice, ascii_only: bool) -> None:
        self.console, self.voice, self.ascii_only = console, voice, ascii_only
        self.width = min(console.width, _WIDEST)

    def lines(self, document: Document) -> list[Line]:
        """Lay out each part that a heading starts."""
        parts: list[list[Node]] = [[]]
        for node in document.nodes:
            if isinstance(node, Heading) and parts[-1]:
                parts.append([])
            if isinstance(node, Detail):
                parts[-1] += node.instead
            elif not isinstance(node, Panels):
                parts[-1].append(node)
        return [line for part in parts for line in (Line(), *self._part(part))][1:]

    def _part(self, nodes: list[Node]) -> list[Line]:
        """Give a plot whatever lines the rest of its part leaves free on one screen."""
        blocks = [[] if isinstance(node, Scatter) else self._block(node) for node in nodes]
        gaps = [_gap(before, after) for before, after in pairwise(nodes)]
        free = self.console.height - 1 - sum(map(len, blocks)) - FRAME_LINES
        if any(isinstance(node, Scatter) for node in nodes) and free - sum(gaps) < 9:
            gaps = [False] * len(gaps)
        height = min(max(free - sum(gaps), _PLOT_LINES[0]), _PLOT_LINES[-1])
        lines = []
        for node, block, gap in zip(nodes, blocks, [*gaps, False], strict=False):
            if isinstance(node, Scatter):
                lines += draw_scatter(node, self.width, height, ascii_only=self.ascii_only)
            lines += [*block, Line()] if gap else block
        return lines

    def _block(self, node: Node) -> list[Line]:
        match node:
            case Heading(text):
                return self._wrapped(text, "bold")
            case Paragraph(text, tone):
                return self._wrapped(text, _TONES[tone])
            case Advice(text, call):
                # The command stays on one line, however long, so that it can be pasted.
                command = self._line(["  Next: ", call], "cyan")
                return [*self._wrapped(text, "yellow", "! "), command]
            case Facts(rows):
                labels = [self._line(label).plain for label, _ in rows]
                margin = max(map(len, labels), default=0) + 2
                return [
                    line
                    for label, (_, text) in zip(labels, rows, strict=True)
                    for line in self._wrapped(text, "", label.ljust(margin))
                ]
            case Table():
                return self._table(node)
            case Quote(pieces):
                return self._wrapped("".join(pieces), "")
            case Formula():
                lines = node.as_text(self.width - 4).splitlines()
                return [self._line(f"    {line}") for line in lines]
            case Checks():
                return self._checks(node)
            case Heatmap():
                return draw_heatmap(node, self.width, ascii_only=self.ascii_only)
        raise TypeError(node)

    def _line(self, text: Text, style: str = "") -> Line:
        return Line(printable(spell(text, self.voice), ascii_only=self.ascii_only), style=style)

    def _wrapped(self, text: Text, style: str, lead: str = "") -> list[Line]:
        parts = self._line(text, style).wrap(self.console, max(20, self.width - len(lead)))
        lines = []
        for number, part in enumerate(parts):
            part.rstrip()
            lines.append(Line.assemble((" " * len(lead) if number else lead, "bold"), part))
        return lines

    def _checks(self, node: Checks) -> list[Line]:
        rows = [
            (f"{_MARKS[check.passed][self.ascii_only]} {check.name}", check.text)
            for check in node.checks
        ]
        lines = self._block(Facts(rows))
        for sign, word, style in _MARKS.values():
            for line in lines:
                if line.plain.startswith(mark := word if self.ascii_only else sign):
                    line.stylize(style, 0, len(mark))
        return lines

    def _table(self, table: Table) -> list[Line]:
        grid = Grid(box=None, pad_edge=False, header_style="bold")
        for place, title in enumerate(table.header):
            words = place < table.text_columns
            grid.add_column(
                self._line(title), justify="left" if words else "right", overflow="fold"
            )
        for row in table.rows:
            grid.add_row(*map(self._line, row))
        options = self.console.options.update(width=self.width, height=None)
        lines = [
            Line.assemble(*((piece.text, piece.style or "") for piece in pieces))
            for pieces in self.console.render_lines(grid, options, pad=False)
        ]
        for line in lines:
            line.rstrip()
        return lines


def _gap(before: Node, after: Node) -> bool:
    """Say whether a blank line belongs between two nodes."""
    if isinstance(before, Paragraph) and isinstance(after, Paragraph):
        return before.tone != after.tone
    return not isinstance(before, Heading) and not (type(before) is type(after) is Advice)

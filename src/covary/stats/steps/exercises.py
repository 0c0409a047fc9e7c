"""Homework with small whole numbers, and its worked solution."""

import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from covary.display.document import Document, Heading, Node, Paragraph, Table
from covary.errors import Option, OptionError, require_choice
from covary.stats.correlation import correlate
from covary.stats.correlation.pearson import Question
from covary.stats.pair import open_pair
from covary.stats.steps.api import TOPICS, Handout, Steps, Topic, steps_of


class _Story(NamedTuple):
    """What the made-up numbers are about."""

    cases: str
    x: str
    y: str
    sign: int


_STORIES = (
    _Story("students", "hours of study", "quiz score", 1),
    _Story("seedlings", "weeks of growth", "height in cm", 1),
    _Story("used bicycles", "age in years", "price in tens of euros", -1),
    _Story("typists", "weeks of practice", "errors on a page", -1),
    _Story("days at a kiosk", "hours of sunshine", "crates of drinks sold", 1),
    _Story("flats", "km from the centre", "buses an hour", -1),
)

_TASKS = {
    "pearson": (
        "Tabulate x, y, xy, x² and y², and find the five sums.",
        "Find Pearson's r.",
        "Describe its direction and strength, and say what r² means here.",
    ),
    "covariance": (
        "Find the two means and the deviations from them.",
        "Find the covariance and the two variances, dividing by n.",
        "Use them to find Pearson's r, and describe it.",
    ),
    "spearman": (
        "Rank each column, and find Σd².",
        "Find Spearman's ρ. May the shortcut be used here?",
        "Describe its direction and strength.",
    ),
    "line": (
        "Find the least-squares line of y on x, and say what its slope means.",
        "Find the residuals, SSres and R².",
        "Check that it passes through the centroid and its residuals sum to 0.",
        "Predict y at x = {gap}.",
    ),
    "test": (
        "State the hypotheses for a two-sided test of the correlation.",
        "Find r and t.",
        "Find the critical t and the critical r at α = 0.05, and decide in words.",
    ),
    "derivation": (
        "Write SSres for the line y = mx + b, and expand it.",
        "Treat it as a parabola in b, then in m, to get two conditions.",
        "Solve them, and find the least SSres.",
    ),
}
_SIZES = {"derivation": 3, "spearman": 6, "test": 6}
_LARGEST_X, _LARGEST_Y = 9, 15


@dataclass(frozen=True, repr=False, eq=False)
class Exercise(Handout):
    """A problem. Printing it shows the solution too only if `solutions` is true."""

    KEYS = ("topic", "seed", "x_name", "y_name", "x", "y", "tasks")

    topic: Topic
    seed: int
    solutions: bool
    cases: str
    x_name: str
    y_name: str
    x: tuple[int, ...]
    y: tuple[int, ...]

    @property
    def tasks(self) -> list[str]:
        """What the student is asked to do."""
        return [task.format(gap=self._gap) for task in _TASKS[self.topic]]

    @cached_property
    def solution(self) -> Steps:
        """The worked solution, which goes no further than the tasks."""
        data = {self.x_name: self.x, self.y_name: self.y}
        pair = open_pair(self.x_name, self.y_name, data, {})
        predict = Fraction(self._gap) if self.topic == "line" else None
        return steps_of(pair, self.topic, Question(), predict, with_errors=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the problem as plain data, with its solution's figures if they were asked for."""
        return super().to_dict() | self._plain(["solution"] if self.solutions else [])

    def document(self) -> Document:
        """Set the problem, and perhaps solve it."""
        header = [f"x: {self.x_name}", f"y: {self.y_name}"]
        rows = [(str(x), str(y)) for x, y in zip(self.x, self.y, strict=True)]
        nodes: list[Node] = [
            Paragraph(f"These made-up figures are for {len(self.x)} {self.cases}."),
            Table(header, rows, text_columns=0),
            *(Paragraph(f"({k}) {task}") for k, task in zip("abcd", self.tasks, strict=False)),
            Paragraph(f"Topic {self.topic}, seed {self.seed}.", "note"),
        ]
        if self.solutions:
            nodes += [Heading("Solution"), *self.solution.document().nodes]
        return Document(f"Exercise: {TOPICS[self.topic][0]}", nodes)

    @property
    def _gap(self) -> int:
        """An x to predict at: one within the data that is not among them."""
        return min(set(range(self.x[0], self.x[-1])) - set(self.x))


def exercise(
    *, topic: Topic = "pearson", seed: int | None = None, solutions: bool = False
) -> Exercise:
    """Make up a problem with small whole numbers and whole means.

    Args:
        topic: One of the topics of `steps`.
        seed: The same seed and topic give the same problem. By default one is drawn, and shown.
        solutions: Whether printing the exercise shows its solution as well.
    """
    require_choice("topic", topic, TOPICS)
    if seed is None:
        seed = random.SystemRandom().randrange(100_000)
    if not hasattr(seed, "__index__") or seed < 0:
        raise OptionError(Option("seed", seed), " must be a whole number, 0 or more.")
    # Only `random` itself is promised to give the same numbers in every version of Python.
    draw, n = random.Random(int(seed)).random, _SIZES.get(topic, 5)
    story = _STORIES[int(draw() * len(_STORIES))]
    while True:
        x = sorted(sorted(range(1, _LARGEST_X + 1), key=lambda _: draw())[:n])
        y = [1 + int(draw() * _LARGEST_Y) for _ in x]
        if sum(x) % n or sum(y) % n or x[-1] - x[0] < n or len(set(y)) < max(n - 1, 3):
            continue
        if 0.6 < story.sign * correlate(x, y).estimate < 0.98:
            return Exercise(topic, int(seed), solutions, *story[:3], tuple(x), tuple(y))

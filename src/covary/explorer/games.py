"""The puzzles of the two games, and the marking of guesses. A seed stands for a puzzle."""

from fractions import Fraction
from typing import Any

import numpy as np

from covary.display import numbers
from covary.explorer.questions import Fields, MalformedError
from covary.inputs.column import Floats
from covary.stats.correlation import correlate
from covary.stats.exact import to_float
from covary.stats.fitting import fit

_LINE_POINTS, _R_POINTS = 10, 60
_WORTHLESS_MISS = 0.4  # A guess of r that is this far off scores nothing.


def line_puzzle(question: Fields) -> dict[str, Floats]:
    """Return a few points with a clear slope."""
    rng = _generator(question.get("seed", int))
    x = np.linspace(1, 10, _LINE_POINTS) + rng.uniform(-0.4, 0.4, _LINE_POINTS)
    slope = rng.choice([-1, 1]) * rng.uniform(0.3, 1.2)
    y = 10 + slope * (x - 5.5) + rng.normal(0, 1.3, _LINE_POINTS)
    return {"x": x.round(1), "y": y.round(1)}


def line_guess(question: Fields) -> dict[str, Any]:
    """Return the SSres of the line through two handles and, if asked, how it compares."""
    x, y = (np.array(question.each(name, float)) for name in "xy")
    ends = list(map(Fraction, question.each("handles", float)))
    if len(ends) != 4 or ends[0] == ends[2]:
        raise MalformedError("A line needs two handles, side by side.")
    best = fit(x, y)
    sums, least = best.sums, best.solution.ss_residual
    slope = (ends[3] - ends[1]) / (ends[2] - ends[0])
    height = ends[1] + slope * (sums.mean_x - ends[0])
    # The cross terms vanish, because the best line's residuals are orthogonal to 1 and x.
    guessed = least + sums.sxx * (slope - sums.sxy / sums.sxx) ** 2
    guessed += sums.n * (height - sums.mean_y) ** 2
    intercept = height - slope * sums.mean_x
    reply = {
        "ssResidual": {"value": to_float(guessed), "text": numbers.number(guessed)},
        "equation": f"y = {numbers.number(slope)}*x {'-' if intercept < 0 else '+'} "
        + numbers.number(abs(intercept)),
        "residuals": {
            "x": x,
            "y": y,
            "fitted": float(ends[1]) + float(slope) * (x - float(ends[0])),
        },
    }
    if not question.get("reveal", bool, False):
        return reply
    return reply | {
        "best": {
            "curve": best.curve(np.array([x.min(), x.max()])),
            "equation": best.equation,
            "ssResidual": {"value": to_float(least), "text": numbers.number(least)},
            "score": round(100 * least / guessed) if guessed else 100,
            "sentence": _closeness(guessed, least),
        }
    }


def _closeness(guessed: Fraction, least: Fraction) -> str:
    if not least:
        return "These points lie exactly on a line."
    ratio = guessed / least
    if ratio >= 2:
        return f"Your SSres is {numbers.number(ratio, 3)} times the least of any line."
    return f"Your SSres is {numbers.percent(float(ratio - 1))} above the least of any line."


def r_puzzle(question: Fields) -> dict[str, Floats]:
    """Return a cloud of points, but not its r."""
    rng = _generator(question.get("seed", int))
    rho = rng.uniform(-0.98, 0.98)
    x, noise = rng.normal(size=(2, _R_POINTS))
    y = rho * x + np.sqrt(1 - rho * rho) * noise
    return {"x": (50 + 10 * x).round(1), "y": (50 + 10 * y).round(1)}


def r_guess(question: Fields) -> dict[str, Any]:
    """Mark every round so far, and describe the last."""
    rounds: list[dict[str, Any]] = []
    misses = []
    for played in map(Fields, question.each("rounds", dict)):
        points, guess = r_puzzle(played), played.get("guess", float)
        result = correlate(data=points)
        misses.append(abs(guess - result.estimate))
        rounds.append(
            {
                "guess": f"{guess:z.2f}",
                "r": {"value": result.estimate, "text": numbers.coefficient(result.estimate)},
                "points": round(100 * max(0, 1 - misses[-1] / _WORTHLESS_MISS)),
            }
        )
    if not rounds:
        raise MalformedError("There is no round to mark.")
    kind = f"{result.strength} and {result.direction}"
    return {
        "rounds": rounds,
        "score": sum(played["points"] for played in rounds),
        "meanMiss": f"{np.mean(misses):.2f}",
        "sentence": f"r is {rounds[-1]['r']['text']}: {kind}. You were off by {misses[-1]:.2f}.",
        "curve": fit(data=points).curve(),
    }


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(abs(seed))

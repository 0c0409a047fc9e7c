"""Hand calculations in exact fractions, and exercises to practise them on."""

from covary.stats.steps.api import TOPICS, Steps, steps
from covary.stats.steps.exercises import Exercise, exercise

__all__ = ["TOPICS", "Exercise", "Steps", "exercise", "steps"]

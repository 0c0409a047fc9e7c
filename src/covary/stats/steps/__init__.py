"""Hand calculations in exact fractions, and exercises to practise them on."""

from covary.stats.steps.api import TOPICS, Steps, steps, steps_of
from covary.stats.steps.exercises import Exercise, exercise

__all__ = ["TOPICS", "Exercise", "Steps", "exercise", "steps", "steps_of"]

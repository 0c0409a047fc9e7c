import pickle

import numpy as np
import pytest

import covary
from covary.stats.steps import TOPICS


@pytest.mark.parametrize("topic", TOPICS)
def test_exercises_have_small_whole_numbers_and_whole_means(topic):
    made = [covary.exercise(topic=topic, seed=seed) for seed in range(8)]
    assert len({(e.x, e.y) for e in made}) == 8
    for e in made:
        assert all(type(value) is int and 1 <= value <= 15 for value in e.x + e.y)
        assert sum(e.x) % len(e.x) == sum(e.y) % len(e.y) == 0
        assert e.solution.topic == topic


def test_a_seed_gives_the_same_exercise_for_ever():
    made = covary.exercise(topic="line", seed=3)
    assert (made.x, made.y) == ((3, 4, 6, 8, 9), (5, 8, 6, 14, 12))
    assert made.solution.values["slope"] == pytest.approx(np.polyfit(made.x, made.y, 1)[0])


def test_a_drawn_seed_is_shown_and_can_be_used_again():
    made = covary.exercise()
    assert f"seed {made.seed}." in repr(made)
    assert repr(covary.exercise(seed=made.seed)) == repr(pickle.loads(pickle.dumps(made)))


def test_the_solution_is_given_away_only_on_request():
    hidden, shown = (covary.exercise(seed=1, solutions=wanted) for wanted in (False, True))
    assert "Σxy" not in repr(hidden)
    assert "solution" not in hidden.to_dict()
    assert "Σxy" in repr(shown)
    assert shown.to_dict()["solution"]["values"]["sum_x"] == sum(shown.x)


@pytest.mark.parametrize("seed", [-1, 1.5, "a"])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(covary.OptionError, match="whole number"):
        covary.exercise(seed=seed)

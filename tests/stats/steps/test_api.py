import json
import math
import pickle
import re
from datetime import date
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import covary
from covary.display.formula import Formula
from covary.stats.steps import TOPICS

FIVE = [1, 3, 4, 5, 8], [4, 2, 1, 0, 0]
THREE = [3, 5, 7], [1, 6, 8]


# The figures were worked by hand in fractions; tests and p-values are SciPy's and statsmodels'.
@pytest.mark.parametrize(
    ("data", "topic", "figures"),
    [
        (FIVE, "pearson", "Σx = 21|Σy = 7|Σx² = 115|Σy² = 21|Σxy = 14|-0.8888824108|847/1072"),
        (FIVE, "covariance", "-77/25|134/25|56/25|-0.8888824108"),
        (FIVE, "line", "-77/134|511/134|315/134|847/1072|0.8200471|0.1709916"),
        (FIVE, "test", "-3.3605555|0.0437153|3.1824463|0.8783394|-0.9926678|-0.0306624|so reject"),
        (FIVE, "spearman", "-0.9746794|p = 1/30|0.0048|Σd² = 38.5|-0.925|There are ties"),
        (THREE, "derivation", "83m² + 3b² + 30mb - 178m - 30b + 101|5m + b = 5|83m + 15b = 89"),
        (THREE, "derivation", "m = 7/4|= -15/4|SSres = 3/2"),
        (THREE, "test", "0.9707253|0.1544210|do not reject"),
        ((range(8), [2, 1, 4, 3, 7, 5, 8, 6]), "test", "0.7067344|2.4469119"),
        ((range(5), [2, 1, 4, 3, 7]), "spearman", "no ties|Σd² = 4|4/5 = 0.8|p = 2/15"),
    ],
)
def test_the_steps_show_the_answer_key(data, topic, figures):
    text = repr(covary.steps(*map(list, data), topic=topic))
    assert [figure for figure in figures.split("|") if figure not in text] == []
    assert max(len(line.replace("x̄", "x")) for line in text.splitlines()) <= 80


def test_a_prediction_is_worked_and_warns_outside_the_data():
    inside = covary.steps(*FIVE, topic="line", predict=6)
    assert inside.exact["prediction"] == Fraction(49, 134)
    assert "extrapolation" not in repr(inside)
    assert "extrapolation" in repr(covary.steps(*FIVE, topic="line", predict=20))


def test_a_prediction_has_its_two_intervals():
    # statsmodels: OLS(y, add_constant(x)).fit().get_prediction([1, 6]).summary_frame()
    text = repr(covary.steps(*FIVE, topic="line", predict=6))
    ends = [float(end) for pair in re.findall(r"between (\S+) and (\S+):", text) for end in pair]
    assert ends == pytest.approx([-1.230153, 1.961496, -2.872036, 3.603379], abs=1e-6)


def test_r_is_squared_from_the_figures_of_the_step_before():
    assert "r² = (-3.08)²/(5.36·2.24)" in repr(covary.steps(*FIVE, topic="covariance"))


tenths = st.integers(-300, 300).map(lambda k: k / 10)
samples = st.lists(st.tuples(tenths, tenths), min_size=3, max_size=8)


def columns_of(points):
    x, y = map(list, zip(*points, strict=True))
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    return x, y


@given(samples)
def test_the_steps_end_where_correlate_and_fit_do(points):
    x, y = columns_of(points)
    r, rho, line = (
        covary.correlate(x, y),
        covary.correlate(x, y, method="spearman"),
        covary.fit(x, y),
    )
    of_line = {"slope": line.slope, "intercept": line.intercept}
    expected = {
        "pearson": {"r": r.estimate, "r_squared": line.r_squared},
        "covariance": {"r": r.estimate, "covariance": r.covariance * (r.n - 1) / r.n},
        "spearman": {"rho": rho.estimate, "pvalue": rho.pvalue},
        "test": {"pvalue": r.pvalue, "critical_r": r.critical_value},
        "line": of_line | {"r_squared": line.r_squared, "slope_error": line.standard_errors[1]},
        "derivation": of_line | {"ss_residual": line.residual_sd**2 * line.df},
    }
    for topic, figures in expected.items():
        values = covary.steps(x, y, topic=topic).values
        assert {name: values[name] for name in figures} == pytest.approx(figures, abs=1e-9)


def value_of(text):
    """Evaluate arithmetic as a reader would, or return None if it holds a symbol."""
    if not re.fullmatch(r"[-+\d\s.()/·²√e]+", text) or re.search(r"(?<!\d)e", text):
        return None
    code = re.sub(r"(?<=[\d)²])(?=[(√])", "*", text)
    return eval(
        code.replace("·", "*").replace("²", "**2").replace("√", "root"), {"root": math.sqrt}
    )


@given(samples, st.sampled_from(list(TOPICS)))
def test_every_line_of_arithmetic_equals_the_next(points, topic):
    nodes = covary.steps(*columns_of(points), topic=topic).working
    text = "\n".join(node.as_text(1000) for node in nodes if isinstance(node, Formula))
    compared = 0
    for chain in re.split(r"\n(?!\s*[=≈])", text):
        pieces = (value_of(piece.strip()) for piece in re.split("[=≈]", chain))
        values = [value for value in pieces if value is not None]
        assert values == pytest.approx(values[:1] * len(values), rel=1e-3, abs=1e-9), chain
        compared += len(values) > 1
    assert compared


@pytest.mark.parametrize("kind", [float, np.float32, np.float16, Decimal])
def test_a_tenth_is_a_tenth(kind):
    x = np.array([kind(text) for text in ("0.1", "0.2", "0.3")])
    assert covary.steps(x, [1, 2, 3], topic="line").exact["slope"] == 10
    assert "exactly on a line" in repr(covary.steps(x, [1, 2, 3], topic="test"))


def test_a_third_is_a_third():
    x = [Fraction(1, 3), Fraction(5, 7), 2]
    assert covary.steps(x, [1, 2, 4]).exact["sum_x"] == sum(x)


def test_changes_are_taken_between_exact_values():
    result = covary.steps([0.1, 0.3, None, 0.6, 0.7, 1.1], [1, 2, 3, 5, 8, 13], changes=True)
    assert (result.n, result.exact["sum_x"], result.exact["sum_y"]) == (3, Fraction(7, 10), 9)


def test_integers_past_the_floats_keep_their_digits():
    x = [2**60 + k for k in FIVE[0]]
    assert covary.steps(x, FIVE[1], topic="line").exact["slope"] == Fraction(-77, 134)


def test_dates_and_categories_say_what_they_are():
    days = [date(1970, 1, 1 + k) for k in FIVE[0]]
    result = covary.steps(days, FIVE[1])
    assert result.exact["sum_x"] == 21
    assert "days since 1970-01-01" in repr(result)
    ranked = covary.steps(["lo", "hi", "mid"], [1, 9, 4], topic="spearman", order="lo,mid,hi")
    assert re.search(r"hi +9 +3 +3", repr(ranked))


def test_a_long_table_is_shortened_and_says_so():
    text = repr(covary.steps(list(range(100)), [k * k for k in range(100)]))
    assert "88 rows are not shown" in text
    assert "Σx = 4950" in text


@pytest.mark.parametrize("topic", TOPICS)
def test_long_floats_fit_the_screen_and_travel(topic):
    result = covary.steps(*np.random.default_rng(1).normal(size=(2, 30)), topic=topic)
    assert max(len(line.replace("x̄", "x")) for line in repr(result).splitlines()) <= 80
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["topic"] == topic


@pytest.mark.parametrize("topic", ["line", "derivation"])
def test_a_line_needs_only_two_points_and_no_spread_in_y(topic):
    assert covary.steps([1, 2], [5, 5], topic=topic).exact["intercept"] == 5


@pytest.mark.parametrize(
    ("x", "y", "topic", "words"),
    [
        (np.arange(10_001), np.arange(10_001), "pearson", "limited to 10,000 pairs"),
        ([1e170, 2e170, 4e170], [1, 2, 3], "line", "more than 40 digits"),
        ([1e-170, 1, 2], [1, 2, 3], "line", "more than 40 digits"),
        ([1, 2, 3], [4, 4, 4], "pearson", "constant"),
        ([1, 2], [3, 5], "test", "at least 3"),
        ([1, math.inf, 3], [1, 2, 3], "spearman", "infinity"),
    ],
)
def test_what_cannot_be_worked_is_refused(x, y, topic, words):
    with pytest.raises(covary.DataError, match=words):
        covary.steps(x, y, topic=topic)


@pytest.mark.parametrize(
    "options",
    [{"topic": "tau"}, {"alpha": 2}, {"predict": 1}, {"topic": "line", "predict": math.nan}],
)
def test_a_wrong_call_is_refused(options):
    with pytest.raises(covary.OptionError):
        covary.steps(*FIVE, **options)

"""What the checks find, on data whose flaw is known because it was put there."""

import numpy as np
import pytest
from pytest import approx
from scipy import interpolate, stats

import covary
from benchmarks.more_scenarios import MORE_SCENARIOS
from benchmarks.scenarios import SCENARIOS
from covary.stats.verdict.normality import shapiro_francia
from covary.stats.verdict.trend import Spline

ALL = SCENARIOS | MORE_SCENARIOS
FLAWED = [name for name, scenario in ALL.items() if scenario.kind]


def kinds(result):
    return [finding.kind for finding in result.findings]


def gist(result):
    return result.form, result.strength, [(f.kind, f.rows) for f in result.findings]


def normals(n, seed=0):
    return np.random.default_rng(seed).normal(size=(2, n))


def share_right(scenarios, n, replicates):
    rng, right = np.random.default_rng(n), []
    for scenario in scenarios * replicates:
        wanted = {scenario.kind} - {None}
        found = set(kinds(covary.analyze(*scenario.draw(rng, n))))
        right.append(wanted <= found <= wanted | scenario.also)
    return np.mean(right)


@pytest.mark.parametrize(
    ("n", "replicates", "sound", "flawed"),
    [(30, 10, 0.93, 0.72), (100, 8, 0.94, 0.95), (1000, 2, 0.96, 0.97)],
)
def test_rates(n, replicates, sound, flawed):
    # The bars for sound data allow for so few draws; benchmarks.verdict_rates has the full table.
    assert share_right([s for s in ALL.values() if not s.kind], n, replicates) >= sound
    assert share_right([s for s in ALL.values() if s.kind], n, replicates) >= flawed


@pytest.mark.parametrize("name", [name for name in FLAWED if ALL[name].planted])
def test_the_planted_rows_are_the_ones_named(name):
    result = covary.analyze(*ALL[name].draw(np.random.default_rng(1), 200))
    rows = [row for finding in result.findings for row in finding.rows]
    assert rows == list(range(200 - ALL[name].planted, 200))


@pytest.mark.parametrize("name", [*FLAWED, "likert_r0.9", "designed_x_r0.6"])
def test_units_offsets_and_signs_change_nothing(name):
    x, y = ALL[name].draw(np.random.default_rng(2), 60)
    expected = gist(covary.analyze(x, y))
    assert gist(covary.analyze(-1e-170 * x, 1e170 * y)) == expected
    assert gist(covary.analyze(2.54 * x + 1e4, 1000 - y)) == expected


@pytest.mark.parametrize("name", ["saturation", "funnel", "two_clusters", "normal_x_r0.6"])
@pytest.mark.parametrize("weights", [(1, 0, 0), (0, -1, 0), (1, 1, 1)])
def test_sorting_the_rows_changes_nothing(name, weights):
    rng = np.random.default_rng(3)
    x, y = SCENARIOS[name].draw(rng, 200)
    order = np.argsort(np.dot(weights, [x / x.std(), y / y.std(), rng.normal(size=200)]))
    assert gist(covary.analyze(x[order], y[order])) == gist(covary.analyze(x, y))


@pytest.mark.parametrize(
    ("x", "mean"),
    [
        (np.arange(1, 6), np.square),
        (np.arange(-3, 4), np.square),
        (np.arange(10), np.exp2),
        (np.arange(60), np.exp2),
        (np.arange(1.0, 21), np.reciprocal),
        (np.linspace(0, 20, 300), np.sin),
    ],
)
def test_a_formula_without_noise_is_a_curve_and_no_more(x, mean):
    assert kinds(covary.analyze(x, mean(x))) == ["curved"]


@pytest.mark.parametrize("x", [np.arange(3), np.arange(50), normals(50)[0], 10.0 ** np.arange(12)])
def test_a_perfect_line_is_sound(x):
    result = covary.analyze(x, 0.1 * x + 1 / 3)
    assert (result.form, result.findings) == ("linear", [])


@pytest.mark.parametrize("wild", [50, 1e15, 1e200])
def test_a_wild_value_in_either_column_is_one_outlier(wild):
    x, noise = normals(100)
    y = np.where(np.arange(100) == 7, wild, x + noise)
    for result in (covary.analyze(x, y), covary.analyze(y, x)):
        assert (result.form, gist(result)[2]) == ("linear", [("outliers", [7])])


@pytest.mark.parametrize("count", [3, 40])
def test_a_code_for_missing_is_named(count):
    x, noise = normals(100)
    (finding,) = covary.analyze(np.where(np.arange(100) < count, -999, x), x + noise).findings
    assert finding.rows == list(range(count))
    assert "x = -999" in finding.message


def test_a_million_rows_hide_no_outlier_and_raise_no_trifle():
    x, noise = normals(10**6)
    y = x + 0.05 * x**2 + noise * (1 + 0.05 * np.tanh(x))
    assert covary.analyze(x, y).findings == []
    y[123_456] += 12
    assert gist(covary.analyze(x, y))[2] == [("outliers", [123_456])]


def test_a_walk_against_dates_drifts():
    dates = np.datetime64("2020-01-01") + np.arange(200)
    steps = normals(200)[0]
    assert kinds(covary.analyze(dates, steps.cumsum())) == ["serial"]
    assert kinds(covary.analyze(dates, np.arange(200) / 50 + steps)) == []


def test_columns_that_share_only_a_trend_are_doubted():
    x, y = normals(200) + np.arange(200) / 15
    assert kinds(covary.analyze(x, y)) == ["serial"]


def test_runs_of_a_category_are_no_drift():
    # Ten makers, each with one kind of gearbox and a level of its own.
    level, noise = normals(60)
    manual = np.repeat([0, 1, 1, 0, 0, 0, 1, 1, 1, 0], 6)
    assert "serial" not in kinds(covary.analyze(manual, manual + level.cumsum() + noise / 10))


def test_skew_does_not_hide_a_value_that_towers_over_the_rest():
    u, v = normals(70)
    x, y = np.exp(1.3 * u), np.exp(1.1 * u + 0.4 * v)
    assert "outliers" not in kinds(covary.analyze(x, y))
    row = int(np.argsort(x)[-6])
    y[row] = 5 * y.max()
    assert covary.analyze(x, y).findings[0].rows == [row]


def test_horsepower_against_mpg_is_a_curve_despite_its_order(reference_data):
    result = covary.analyze(4, 1, data=reference_data / "wild" / "auto-mpg.data")
    assert (result.form, result.direction, kinds(result)) == ("curved", "negative", ["curved"])


def test_the_spline_is_scipys_natural_cubic():
    knots, heights = np.array([0, 0.1, 1, 2.5, 7]), np.array([1, -2, 0.5, 3, 2])
    theirs = interpolate.CubicSpline(knots, heights, bc_type="natural")
    x = np.linspace(0, 7, 50)
    assert Spline(knots, 5).design(x) @ heights == approx(theirs(x))
    assert Spline(knots, 5).at(np.array([9.0]), heights) == approx(2 + 2 * theirs(7, 1))


def test_the_normality_test_gives_even_pvalues_for_normal_samples():
    samples = np.random.default_rng(0).normal(size=(1000, 50))
    assert stats.kstest([shapiro_francia(sample) for sample in samples], "uniform").pvalue > 0.01

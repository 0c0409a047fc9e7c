import re
import shlex

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import covary
from benchmarks.more_scenarios import MORE_SCENARIOS
from benchmarks.scenarios import SCENARIOS
from covary.inputs.examples import EXAMPLES

FLAWED = {name: s for name, s in (SCENARIOS | MORE_SCENARIOS).items() if s.kind}
LEVELS = ["low", "medium", "high"]


def example(name, **options):
    chosen = EXAMPLES[name]
    return covary.analyze(chosen.x, chosen.y, data=chosen.path, **options)


def found(result):
    return [(finding.kind, finding.rows) for finding in result.findings]


def drawn(name, n=150):
    return FLAWED[name].draw(np.random.default_rng(5), n)


def outcomes(result):
    return {check.name: check.passed for check in result.verdict.checks.checks}


@pytest.mark.parametrize(
    ("number", "form", "findings"),
    [
        (1, "linear", []),
        (2, "curved", [("curved", [])]),
        (3, "linear", [("outliers", [2])]),
        (4, "none", [("outliers", [7])]),
    ],
)
def test_anscombe(number, form, findings):
    result = example(f"anscombe-{number}")
    assert (result.form, found(result)) == (form, findings)
    assert list(result.chart().marked) == [row for _, rows in findings for row in rows]


def test_the_demo_points_at_species_and_at_nothing_else(run):
    (finding,) = run("demo", "--json").json["findings"]
    assert finding["kind"] == "reversal"
    assert "by='species'" in finding["next_step"]


@pytest.mark.parametrize(
    "words",
    [
        ["demo"],
        ["demo", "anscombe-3"],
        ["demo:penguins", "bill_length_mm", "bill_depth_mm", "--by", "species"],
    ],
)
def test_the_first_screen_fits(run, words):
    lines = run(*words).out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("name", FLAWED)
def test_next_steps_run_as_printed(name, run, tmp_path):
    x, y = drawn(name)
    data = pl.DataFrame({"it's x": x, 'the "y"': y})
    data.write_csv(path := tmp_path / "my data.csv")
    findings = covary.analyze(x, y).findings + covary.analyze(*data.columns, data=data).findings
    commands = re.findall(r"Next: covary (.*)", run(path).out)
    assert len(findings) == 2 * len(commands) > 0
    for finding in findings:
        assert eval(finding.next_step, {"covary": covary, "x": x, "y": y, "data": data}).n > 2
    for command in commands:
        assert run(*shlex.split(command), "--json").json["n"] > 2


def test_outliers_keep_their_positions_and_their_figures_are_right():
    x, y = drawn("masked_outliers", 100)
    x[[3, 50]] = np.nan
    (finding,) = covary.analyze(x, y, exclude=[0]).findings
    rest = np.setdiff1d(np.arange(97), [0, 3, 50])
    line = stats.linregress(x[rest], y[rest])
    assert finding.rows == [97, 98, 99]
    assert f"to {line.rvalue:.3f} " in finding.message
    assert finding.message.endswith(f"to {line.slope:.3g}.")
    assert "exclude=[0, 97, 98, 99]" in finding.next_step


def test_the_table_flags_outliers():
    table = example("anscombe-3").to_frame()
    assert [place for place, row in enumerate(table.rows()) if "outlier" in row] == [2]


def test_drift_quotes_the_correlation_of_the_changes():
    x, y = drawn("random_walks")
    (finding,) = covary.analyze(x, y).findings
    assert f"r = {stats.pearsonr(np.diff(x), np.diff(y)).statistic:.3f}" in finding.message


@pytest.mark.parametrize("name", ["funnel", "skewed_noise"])
def test_rough_scatter_quotes_the_robust_interval(name):
    x, y = drawn(name)
    low, high = covary.correlate(x, y, errors="robust").interval
    assert f"{low:.3f} to {high:.3f}" in covary.analyze(x, y).findings[0].message


def test_a_curve_names_and_draws_the_family_that_compare_prefers():
    x, y = drawn("parabola")
    result, best = covary.analyze(x, y), covary.compare(x, y)[0]
    assert f"the {best.model} fits best" in result.findings[0].message
    assert "changes direction" in result.sentence
    curve = result.chart().curve
    assert curve.y == approx(np.polynomial.polynomial.polyval(curve.x, best.coefficients))


def test_skewed_sizes_get_one_finding_that_leads_to_logs():
    u, v = np.random.default_rng(0).normal(size=(2, 80))
    x, y = np.exp(2 * u), np.exp(1.5 * u + 0.6 * v)
    (finding,) = covary.analyze(x, y).findings
    assert finding.next_step == "covary.analyze(x, y, log='both')"
    assert covary.analyze(x, y, log="both").findings == []


def test_clusters_are_put_down_to_the_column_that_they_follow():
    u, v = np.random.default_rng(0).normal(size=(2, 120))
    kind = np.arange(120) % 2
    data = {
        "x": 7 * kind + u,
        "y": 14 * kind + u + v / 2,
        "kind": kind,
        "third": np.arange(120) % 3,
    }
    (finding,) = covary.analyze("x", "y", data=data).findings
    assert (finding.kind, finding.next_step[-10:]) == ("clusters", "by='kind')")


def test_a_column_shows_parallel_bands_but_slices_of_one_band_are_none():
    rng = np.random.default_rng(0)
    x, noise, after = rng.uniform(0, 10, 40), rng.normal(size=40), np.arange(40) % 2
    y = x + 5.5 * after + noise
    result = covary.analyze("x", "y", data={"x": x, "y": y, "after": after})
    (finding,) = result.findings
    within = [v - np.array([v[::2].mean(), v[1::2].mean()])[after] for v in (x, y)]
    assert (finding.kind, finding.next_step[-11:]) == ("clusters", "by='after')")
    assert f"{stats.pearsonr(*within).statistic:.3f} within" in finding.message
    sliced = {"x": x, "y": x + 4 * noise, "high": noise > 0}
    assert covary.analyze("x", "y", data=sliced).findings == []


def test_groups_that_explain_r_away_do_not_make_it_false():
    u, v = np.random.default_rng(0).normal(size=(2, 300))
    rank = np.arange(300) % 3
    result = covary.analyze("x", "y", data={"x": rank + u, "y": rank + v, "rank": rank})
    assert "next to none within each rank" in result.sentence


def test_a_slight_bend_leaves_r_standing():
    x = np.arange(30.0)
    assert "slightly curved relation; trust r or" in covary.analyze(x, (x + 40) ** 2).sentence
    assert "not r" in covary.analyze(x, x**3).sentence


def test_a_smooth_curve_spans_and_is_scored_on_every_row_that_is_no_outlier():
    kelvin = np.arange(273.0, 640, 20)
    x, y = kelvin - 273, np.exp(18 - 7300 / kelvin)
    result = covary.analyze(x, y)
    curve = result.chart().curve
    assert (curve.name, *curve.x[[0, -1]]) == ("Smooth curve", approx(0), approx(360))
    r_squared = 1 - np.mean((y - np.interp(x, curve.x, curve.y)) ** 2) / y.var()
    assert f"a smooth curve's R² {r_squared:.3f}" in result.findings[0].message


def test_a_polynomial_that_swings_between_the_doses_is_not_drawn():
    dose = np.repeat(12.5 / 2.0 ** np.arange(8), 20)
    y = 2.4 * dose / (4 + dose) + np.random.default_rng(0).normal(size=160) / 30
    assert (np.diff(covary.analyze(dose, y).chart().curve.y) > 0).all()


@pytest.mark.parametrize("name", ["funnel", "skewed_noise", "two_clusters", "random_walks"])
def test_bands_are_drawn_only_where_they_hold(name):
    assert covary.analyze(*drawn(name)).chart().curve.prediction is None
    assert example("anscombe-1").chart().curve.prediction is not None


def test_a_reversal_that_one_typo_makes_is_put_down_to_the_typo():
    u, v = np.random.default_rng(0).normal(size=(2, 200))
    sex = np.arange(200) % 2
    height, weight = 165 + 13 * sex + 6 * u, 57 + 18 * sex + 4 * u + 7 * v
    height[10], weight[10] = weight[10], height[10]
    data = {"height": height, "weight": weight, "sex": sex}
    assert covary.groups("height", "weight", "sex", data=data).reversed
    assert found(covary.analyze("height", "weight", data=data)) == [("outliers", [10])]


def test_ordered_categories_get_spearman_and_no_line():
    u, v = np.random.default_rng(0).normal(size=(2, 90))
    result = covary.analyze(np.array(LEVELS)[np.digitize(u, [-0.5, 0.5])], u + v, order=LEVELS)
    assert (result.pearson, result.fit, result.chart().curve) == (None, None, None)
    assert result.direction == "positive"
    assert "Spearman" in result.sentence
    assert "linear" not in str(result)


@pytest.mark.parametrize(("x", "y"), [([1, 2], [3, 1]), ([3, 5, 7], [1, 6, 8])])
def test_few_pairs_are_too_few_to_tell(x, y):
    result = covary.analyze(x, y)
    assert (result.form, result.findings) == ("none", [])
    assert "too few" in result.sentence
    assert set(outcomes(result).values()) == {None}


def test_each_assumption_passes_fails_or_is_not_judged():
    sound = SCENARIOS["normal_x_r0.6"].draw(np.random.default_rng(0), 100)
    assert set(outcomes(covary.analyze(*sound)).values()) == {True}
    funnel = outcomes(covary.analyze(*drawn("funnel")))
    assert [funnel[name] for name in ("A straight line", "Even spread", "Roughly normal")] == [
        True,
        False,
        None,
    ]


def test_a_large_chart_has_every_point_and_its_outlier():
    x, noise = np.random.default_rng(0).normal(size=(2, 120_000))
    y = np.where(np.arange(len(x)) == 99_999, 20, x + noise)
    result = covary.analyze(x, y)
    assert len(result.chart().x) == 120_000
    for chart in (result.chart(), result.verdict.picture.sketch()):
        assert chart.y[list(chart.marked)].tolist() == [20]

"""A first course's worked examples, through both interfaces. The figures were worked by hand."""

import pytest
from pytest import approx

import covary

FIVE = [1, 3, 4, 5, 8], [4, 2, 1, 0, 0]
THREE = [3, 5, 7], [1, 6, 8]


@pytest.fixture(params=["python", "shell"])
def ask(request, run):
    def in_python(call, points, predict=None, **options):
        result = getattr(covary, call)(*points, **options)
        extra = {"predict": result.predict(predict).to_dict()} if predict else {}
        return result.to_dict() | extra

    def in_shell(call, points, **options):
        x, y = (" ".join(map(str, column)) for column in points)
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        return run(call, "--x", x, "--y", y, *flags, "--json").json

    return in_python if request.param == "python" else in_shell


def seven_places(expected):
    return approx(expected, abs=6e-8)


def test_r_of_five_points(ask):
    result = ask("correlate", FIVE)
    assert result["estimate"] == approx(-0.8888824108, abs=1e-10)
    assert result["covariance"] == -77 / 20
    assert [result[key] for key in ("statistic", "pvalue", "critical_value")] == seven_places(
        [-3.3605555, 0.0437153, 0.8783394]
    )
    assert result["interval"] == seven_places([-0.9926678, -0.0306624])
    assert (result["direction"], result["strength"], result["df"]) == ("negative", "strong", 3)


def test_line_of_five_points(ask):
    result = ask("fit", FIVE, predict=6)
    assert result["coefficients"] == [511 / 134, -77 / 134]
    assert result["r_squared"] == 847 / 1072
    assert result["centroid"] == [4.2, 1.4]
    assert result["standard_errors"] == seven_places([0.8200471, 0.1709916])
    assert sum(value**2 for value in result["residuals"]) == approx(315 / 134, rel=1e-14)
    assert result["forms"] == {
        "ax+b": "y = -0.5746*x + 3.813",
        "a+bx": "y = 3.813 - 0.5746*x",
        "point-slope": "y - 1.4 = -0.5746*(x - 4.2)",
    }
    at_six = result["predict"]
    assert at_six["estimate"] == approx(0.365672, abs=6e-7)
    assert at_six["confidence"] == approx([-1.230153, 1.961496], abs=6e-7)
    assert at_six["prediction"] == approx([-2.872036, 3.603379], abs=6e-7)
    assert at_six["extrapolated"] is False


def test_spearman_of_five_points(ask):
    result = ask("correlate", FIVE, method="spearman")
    assert result["estimate"] == seven_places(-0.9746794)
    assert (result["pvalue"], result["test"]) == (1 / 30, "exact permutation")


def test_three_points_are_strong_but_not_significant(ask):
    result = ask("correlate", THREE)
    assert [result["estimate"], result["pvalue"]] == seven_places([0.9707253, 0.1544210])
    assert ask("fit", THREE)["coefficients"] == [-15 / 4, 7 / 4]


def test_calculator_curves_of_three_points(ask):
    quadratic = ask("fit", THREE, model="quadratic")
    assert quadratic["coefficients"] == [-97 / 8, 11 / 2, -3 / 8]
    assert quadratic["standard_errors"] == [None] * 3
    assert quadratic["r_squared"] == 1
    exponential, power = (ask("fit", THREE, model=model) for model in ("exponential", "power"))
    assert exponential["coefficients"] == seven_places([0.2701166, 1.6817928])
    assert power["coefficients"] == seven_places([0.0706423, 2.5401118])


def test_critical_r_of_eight_pairs(run):
    assert covary.critical_r(8) == seven_places(0.7067344)
    result = run("critical-r", 8, "--r", -0.71, "--json").json
    assert [result["critical_value"], result["critical_t"]] == seven_places([0.7067344, 2.4469119])
    assert result["significant"] is True
    assert "is not significant" in run("critical-r", 8, "--r", 0.7).out


def test_penguins(run, reference_data):
    path = reference_data / "classic" / "penguins.csv"
    result = run(path, "bill_length_mm", "bill_depth_mm", "--json").json
    assert round(result["pearson"]["estimate"], 3) == -0.235
    assert (result["n"], result["dropped"]) == (342, 2)

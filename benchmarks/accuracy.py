"""Correct digits on NIST's regression sets: `python -m benchmarks.accuracy`.

COVARY_REFERENCE_DATA names a folder whose `nist` holds NAME.csv and certified.json.
"""

import json
import os
import warnings
from decimal import Decimal
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import optimize

import covary

CERTIFIED_DIGITS = 15


def nist_sets(folder):
    certified = json.loads((folder / "nist" / "certified.json").read_text())
    return {
        name: (*np.loadtxt(folder / "nist" / f"{name}.csv", delimiter=",", skiprows=1).T, values)
        for name, values in certified.items()
    }


def correct_digits(answer, certified):
    """Return the fewest correct digits: of the relative error, or the absolute one beside 0."""
    truths = map(Decimal, certified["coefficients"] + certified["standard_errors"])
    errors = [
        abs(Decimal(float(value)) - truth) / (abs(truth) or 1)
        for value, truth in zip(answer, truths, strict=True)
    ]
    return min(CERTIFIED_DIGITS, max(0, -float(max(errors).log10())))


def covary_answer(x, y, certified):
    options = {
        "polynomial": {"degree": certified["degree"]},
        "origin": {"intercept": False},
        "power": {"model": "power", "scale": "original"},
    }
    result = covary.fit(x, y, **options[certified["model"]])
    return [*result.coefficients, *result.standard_errors]


def numpy_answer(x, y, certified):
    if certified["model"] == "power":
        best, covariance = optimize.curve_fit(lambda x, a, b: a * x**b, x, y, p0=[1, 5])
        return [*best, *np.sqrt(np.diag(covariance))]
    if certified["model"] == "origin":
        (slope,), (squares,), *_ = np.linalg.lstsq(x[:, None], y)
        return [slope, np.sqrt(squares / (len(x) - 1) / (x @ x))]
    best, covariance = np.polyfit(x, y, certified["degree"], cov=True)
    return [*best[::-1], *np.nan_to_num(np.sqrt(np.diag(covariance)))[::-1]]


def statsmodels_answer(x, y, certified):
    if certified["model"] == "power":
        return None
    design = np.vander(x, certified["degree"] + 1, increasing=True)
    result = sm.OLS(y, design[:, 1:] if certified["model"] == "origin" else design).fit()
    return [*result.params, *result.bse]


def main():
    warnings.simplefilter("ignore")
    print("| Set | Model | covary | NumPy | statsmodels |\n|---|---|--:|--:|--:|")
    for name, (x, y, certified) in nist_sets(Path(os.environ["COVARY_REFERENCE_DATA"])).items():
        answers = [
            solve(x, y, certified) for solve in (covary_answer, numpy_answer, statsmodels_answer)
        ]
        digits = [f"{correct_digits(a, certified):.1f}" if a else "" for a in answers]
        kind = certified["model"]
        model = f"degree {certified['degree']}" if kind == "polynomial" else kind
        print(f"| {name} | {model} | {' | '.join(digits)} |")


if __name__ == "__main__":
    main()

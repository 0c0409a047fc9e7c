"""How often the verdict is right, beside the usual battery of tests, as a Markdown table.

Run `python -m benchmarks.verdict_rates [REPLICATES] [--each]`. Every draw is seeded.
"""

import sys
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

import covary
from benchmarks.more_scenarios import MORE_SCENARIOS
from benchmarks.scenarios import SCENARIOS

SIZES = (30, 100, 1000)
SETS = {"First set": SCENARIOS, "Second set": MORE_SCENARIOS}
SEED, REPLICATES, ALPHA = 2027, 200, 0.05


class Rates(NamedTuple):
    """The share of draws that each procedure reads rightly, and that covary gives the form of."""

    covary: float
    bonferroni: float
    cook: float
    form: float


def is_right(scenario, kinds):
    """No finding for sound data; else the right one, and no unfair one."""
    wanted = {scenario.kind} - {None}
    return wanted <= kinds <= wanted | scenario.also


def battery(x, y):
    """Return the findings of Shapiro-Wilk, Breusch-Pagan and RESET with each outlier rule."""
    n, design = len(x), np.column_stack([np.ones(len(x)), stats.zscore(x)])
    fit = OLS(stats.zscore(y), design).fit()
    pvalues = {
        "non_normal": stats.shapiro(fit.resid).pvalue,
        "unequal_spread": het_breuschpagan(fit.resid, design)[1],
    }
    if len(np.unique(x)) > 3:
        pvalues["curved"] = linear_reset(fit, use_f=True).pvalue
    kinds = {kind for kind, p in pvalues.items() if p < ALPHA}
    influence = fit.get_influence()
    worst = np.abs(influence.resid_studentized_internal).max()
    studentized = worst * np.sqrt((n - 3) / max(n - 2 - worst**2, 1e-12))
    rules = (
        2 * n * stats.t.sf(studentized, n - 3) < ALPHA,
        influence.cooks_distance[0].max() > 4 / n,
    )
    return [kinds | ({"outliers"} if flagged else set()) for flagged in rules]


def draws(scenarios, name, n, replicates):
    rng = np.random.default_rng([SEED, n, list(scenarios).index(name)])
    return (scenarios[name].draw(rng, n) for _ in range(replicates))


def rates_of(scenarios, name, n, replicates):
    scenario, outcomes = scenarios[name], []
    for x, y in draws(scenarios, name, n, replicates):
        result = covary.analyze(x, y)
        readings = [{finding.kind for finding in result.findings}, *battery(x, y)]
        outcomes.append([*(is_right(scenario, k) for k in readings), result.form == scenario.form])
    return Rates(*np.mean(outcomes, axis=0))


def print_row(title, cells):
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def cell(rates, *, wrong=False):
    shares = [fmean(column) for column in zip(*rates, strict=True)][:3]
    ours, *theirs = (100 * (1 - share if wrong else share) for share in shares)
    return f"**{ours:.1f}** / " + " / ".join(f"{share:.0f}" for share in theirs)


def main(replicates, each):
    print(f"Percent of {replicates} draws a scenario: **covary** / Bonferroni / Cook.\n")
    print_row("", [f"n = {n:,}" for n in SIZES])
    print("|---|" + "--:|" * len(SIZES))
    for title, scenarios in SETS.items():
        rates = [
            {name: rates_of(scenarios, name, n, replicates) for name in scenarios} for n in SIZES
        ]
        sound = [name for name, scenario in scenarios.items() if not scenario.kind]
        flawed = [name for name in scenarios if name not in sound]
        print_row(
            f"{title}, sound ({len(sound)}): any finding",
            [cell([by_name[name] for name in sound], wrong=True) for by_name in rates],
        )
        print_row(
            f"{title}, flawed ({len(flawed)}): the right finding and no unfair one",
            [cell([by_name[name] for name in flawed]) for by_name in rates],
        )
        forms = (100 * fmean(rate.form for rate in by_name.values()) for by_name in rates)
        print_row(f"{title}, all: the right form", [f"**{share:.1f}**" for share in forms])
        for name in scenarios if each else ():
            print_row(f"`{name}`: right", [cell([by_name[name]]) for by_name in rates])


if __name__ == "__main__":
    counts = [int(word) for word in sys.argv[1:] if word.isdecimal()]
    main(counts[0] if counts else REPLICATES, each="--each" in sys.argv)

"""Spearman's ρ, by the shortcut and as Pearson's r of the ranks."""

import math
from fractions import Fraction

import numpy as np

from covary.display import numbers
from covary.display.spelling import listing
from covary.kernels.permutations import MAX_ROWS
from covary.kernels.ranks import doubled_ranks
from covary.stats.correlation.api import correlation_of
from covary.stats.correlation.critical import SIDES
from covary.stats.pair import Pair, open_pair
from covary.stats.steps.pearson import in_words, r_formula, sums_table
from covary.stats.steps.points import Points
from covary.stats.steps.sheet import Sheet
from covary.stats.steps.writing import answer, exact


def from_ranks(sheet: Sheet) -> None:
    """Rank the columns, work out ρ and test it."""
    points, n = sheet.points, sheet.points.n
    ranks = Points(_ranks(points.x), _ranks(points.y))
    gaps = [a - b for a, b in zip(ranks.x, ranks.y, strict=True)]
    squares = [gap * gap for gap in gaps]
    sheet.step("Rank each column, and take the differences d of the ranks")
    sheet.say("The least value has rank 1. Equal values share the mean of the ranks they cover.")
    sheet.table(
        {"x": points.x, "y": points.y, "rank x": ranks.x, "rank y": ranks.y}
        | {"d": gaps, "d²": squares},
        unsummed=("x", "y"),
        labels={"x": sheet.pair.x.labels, "y": sheet.pair.y.labels},
    )
    total = sum(squares, Fraction(0))
    shortcut = 1 - 6 * total / (n * (n * n - 1))
    working = ("1 - [6·Σd²]/[n(n² - 1)]", f"= 1 - [6·{exact(total)}]/[{n}({n}² - 1)]")
    spreads = {"x": ranks.sums.sxx, "y": ranks.sums.syy}
    untied = Fraction(n * (n * n - 1), 12)
    if tied := {name: spread for name, spread in spreads.items() if spread != untied}:
        sheet.step("There are ties, so find Pearson's r of the ranks")
        sheet.say("In this step x and y stand for the ranks.")
        sums_table(sheet, ranks)
        r_formula(sheet, ranks, "ρ")
        sheet.step("See why the shortcut is not to be used")
        sheet.show(f"Σd² = {exact(total)}")
        sheet.show(" ".join(working), answer(shortcut))
        shrunk = listing([f"{exact(spread)} for {name}" for name, spread in tied.items()])
        sheet.say(
            "The shortcut takes each column of ranks to be 1 to n, whose squared deviations sum "
            f"to n(n² - 1)/12 = {exact(untied)}. Ties shrink that sum, here to {shrunk}, so the "
            "shortcut is a different formula from ρ."
        )
    else:
        sheet.step("There are no ties, so use the shortcut")
        sheet.show(f"Σd² = {exact(total)}")
        sheet.show(f"ρ = {working[0]}", working[1], answer(shortcut))
        sheet.say("This is Pearson's r of the ranks, made simple by their being 1 to n.")
    sheet.record(sum_dd=total, shortcut=shortcut, rho=ranks.coefficient.estimate)
    # The test is of these very ranks, so that it sees the same ties as the table.
    _test(sheet, open_pair(ranks.x, ranks.y, None, {}))


def _ranks(values: list[Fraction]) -> list[Fraction]:
    return [Fraction(int(twice), 2) for twice in doubled_ranks(np.array(values, dtype=object))]


def _test(sheet: Sheet, ranks: Pair) -> None:
    result = correlation_of(ranks, "spearman", sheet.question)
    rough = correlation_of(ranks, "spearman", sheet.question._replace(exact=False))
    words = in_words(sheet, result, "ρ", "rank")
    if (p := result.pvalue) is None:
        sheet.conclude(f"{words} Two pairs are too few to test it.")
        return
    sheet.step("Test it")
    sides = SIDES[result.alternative]
    rough_p = numbers.pvalue(rough.pvalue, rough.log10_pvalue)
    if result.n <= MAX_ROWS:
        orders = math.factorial(result.n)
        extreme = round(Fraction(p) * orders)
        sheet.say(
            f"If x and y were unrelated, all {orders:,} ways to pair their ranks would be equally "
            f"likely. Of those, {extreme:,} give a ρ at least as extreme as this one ({sides}), "
            "so the exact p-value is"
        )
        sheet.show(f"p {answer(Fraction(extreme, orders))}")
        if rough.statistic is not None:
            sheet.say(f"The t approximation, which is meant for larger samples, says {rough_p}.")
        sheet.record(pvalue=Fraction(extreme, orders))
    else:
        how = f"t = ρ·√((n - 2)/(1 - ρ²)) = {numbers.number(result.statistic)} on {result.df:,} df"
        how = "The ranks are in perfect order, which" if result.statistic is None else how
        sheet.say(f"{how} gives p = {rough_p} ({sides}, {result.test}).")
        sheet.record(pvalue=p)
    verdict = "significant" if p <= result.alpha else "not significant"
    sheet.conclude(f"{words} It is {verdict} at α = {result.alpha:g}.")

"""The t-test of r, and its interval."""

from covary.display import numbers
from covary.display.document import Facts
from covary.stats.correlation.critical import SIDES, critical_r
from covary.stats.correlation.pearson import Correlation
from covary.stats.distributions import critical_t
from covary.stats.steps.pearson import correlation_on, five_sums, r_formula
from covary.stats.steps.sheet import Sheet
from covary.stats.steps.writing import about, answer, exact, rounded

# For each alternative: its relation, its words, and the sign of its critical values.
_ALTERNATIVES = {
    "two-sided": ("≠", "a linear correlation", "±"),
    "greater": (">", "a positive linear correlation", ""),
    "less": ("<", "a negative linear correlation", "-"),
}


def t_test_of_r(sheet: Sheet) -> None:
    """Test r against 0 by t, by the critical values and by p."""
    points, result = sheet.points, correlation_on(sheet)
    limit_r = critical_r(points.n, alpha=result.alpha, alternative=result.alternative)
    df, alpha = points.n - 2, result.alpha
    relation, claim, sign = _ALTERNATIVES[result.alternative]
    sheet.step("State the hypotheses")
    sheet.say(
        "Let ρ be the correlation in the population from which the pairs were drawn at random. "
        f"The test is {SIDES[result.alternative]}, at α = {alpha:g}."
    )
    hypotheses = [("H0", "ρ = 0: there is no linear correlation")]
    sheet.nodes.append(Facts([*hypotheses, ("H1", f"ρ {relation} 0: there is {claim}")]))
    five_sums(sheet)
    sheet.step("Find r")
    r_formula(sheet, points, "r")
    sheet.show(f"r² {answer(points.r_squared)}")
    sheet.step(f"Turn r into t, with n - 2 = {df:,} degree{'s' * (df > 1)} of freedom")
    if result.statistic is None:
        sheet.say("The points lie exactly on a line, so 1 - r² is 0 and t is beyond any bound.")
    else:
        sheet.show(
            "t = r·√[[n - 2]/[1 - r²]]",
            f"≈ {about(result.estimate)}·√[{df}/[1 - {exact(points.r_squared)}]]",
            f"≈ {rounded(result.statistic)}",
        )
    sheet.step("Find the critical values and p")
    limit_t = critical_t(alpha, df, result.alternative)
    tails = f"{alpha / 2:g} in each tail" if sign == "±" else f"{alpha:g} in one tail"
    sheet.say(f"The critical t leaves {tails} of the t distribution. Solve step 4 for r to match:")
    sheet.show(
        f"t_crit ≈ {sign}{rounded(limit_t)}",
        "r_crit = t_crit/√[t_crit² + n - 2]",
        f"≈ {sign}{about(limit_t)}/√[{about(limit_t)}² + {df}]",
        f"≈ {sign}{rounded(limit_r)}",
    )
    p = result.pvalue or 0.0
    sheet.say("If H0 were true, the chance of a t at least as extreme as this one would be")
    sheet.show(f"p ≈ {rounded(p) if p > 0.001 else numbers.pvalue(p, result.log10_pvalue)}")
    sheet.step("Decide")
    rejected = p <= alpha
    sheet.conclude(
        f"r = {numbers.coefficient(result.estimate)} is {'' if rejected else 'not '}beyond "
        f"{sign}{numbers.coefficient(limit_r)}, and p is {'at most' if rejected else 'above'} "
        f"{alpha:g}, so {'' if rejected else 'do not '}reject H0. There is "
        f"{'' if rejected else 'not enough '}evidence of {claim} between {result.x_name} and "
        f"{result.y_name}."
    )
    sheet.say(
        "This does not show that either one causes the other."
        if rejected
        else "This does not show that there is none: a larger sample might find one."
    )
    sheet.record(r=result.estimate, r_squared=points.r_squared, t=result.statistic, df=df)
    sheet.record(pvalue=p, critical_t=limit_t, critical_r=limit_r)
    if points.n > 3 and result.statistic is not None:
        _interval(sheet, result)


def _interval(sheet: Sheet, result: Correlation) -> None:
    low, high = result.interval or (-1.0, 1.0)
    z, reach = result.coefficient.z, critical_t(result.alpha, None, result.alternative)
    side = {"two-sided": "±", "greater": "-", "less": "+"}[result.alternative]
    sheet.step(f"Give a {numbers.level(result.confidence_level)} confidence interval for ρ")
    sheet.say(
        "Fisher's z = atanh(r) is close to normal, with standard error 1/√(n - 3). Build the "
        "interval there, with the normal curve's critical value, and bring it back with tanh:"
    )
    sheet.show(
        f"z ≈ atanh({rounded(result.estimate)}) ≈ {rounded(z)}",
        f"ρ ≈ tanh({rounded(z)} {side} {about(reach)}/√[{result.n - 3}])",
    )
    sheet.say(f"So ρ plausibly lies between {rounded(low)} and {rounded(high)}.")
    sheet.record(interval_low=low, interval_high=high)

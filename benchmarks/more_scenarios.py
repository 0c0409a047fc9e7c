"""A second set of scatter plots, written after the rules, with other shapes, scales and orders."""

import numpy as np

from benchmarks.scenarios import Scenario


def relation(draw_x, mean, noise):
    """Draw y = mean(x) + noise(rng, x)."""

    def draw(rng, n):
        x = np.asarray(draw_x(rng, n), dtype=float)
        return x, mean(x) + noise(rng, x)

    return draw


def even(low, high):
    return lambda rng, n: rng.uniform(low, high, n)


def bell(mean, sd):
    return lambda rng, n: rng.normal(mean, sd, n)


def years(_, n):
    return 1900 + np.arange(n)


def normal(sd):
    """Normal noise whose SD is a number or a function of x."""
    return lambda rng, x: (sd(x) if callable(sd) else sd) * rng.normal(size=len(x))


def memory(share, sd):
    """Noise that keeps a share of its last value."""

    def noise(rng, x):
        values = sd * rng.normal(size=len(x))
        for row in range(1, len(x)):
            values[row] += share * values[row - 1]
        return values

    return noise


def changed(draw, change):
    return lambda rng, n: change(rng, *draw(rng, n))


def sorted_by(key, draw):
    def change(rng, x, y):
        order = np.argsort(key(rng, x, y), kind="stable")
        return x[order], y[order]

    return changed(draw, change)


def spoiled(draw, count, spoil):
    """Replace the last rows by spoil(x, y) of them."""

    def change(_, x, y):
        x[-count:], y[-count:] = spoil(x[-count:].copy(), y[-count:].copy())
        return x, y

    return changed(draw, change)


def clumps(centres, shares, slope=0.0):
    def draw(rng, n):
        member = np.searchsorted(np.cumsum(shares), (rng.permutation(n) + 0.5) / n)
        u, v = rng.normal(size=(2, n))
        x, y = np.array(centres, dtype=float)[member].T
        return x + u, y + slope * u + v * (1 - slope**2) ** 0.5

    return draw


def prices(rng, n):
    return tuple(50 * np.exp(rng.normal(0.002, 0.02, (2, n)).cumsum(axis=1)))


def flawed(draw, form, kind, *also, planted=0):
    return Scenario(draw, form, kind, frozenset(also), planted)


body = relation(bell(170, 9), lambda x: 0.9 * x - 85, normal(7))
cooling = relation(even(0, 60), lambda x: 20 + 70 * np.exp(-x / 12), normal(3))
hill = relation(bell(25, 6), lambda x: 80 - 0.3 * (x - 27) ** 2, normal(8))
widening = relation(even(1, 10), lambda x: 3 * x, normal(lambda x: 0.5 * x))

MORE_SCENARIOS = {
    "huge_offset": Scenario(changed(body, lambda _, x, y: (x + 1e9, -1e-12 * y)), "linear"),
    "whole_units": Scenario(
        changed(body, lambda _, x, y: (x.round(), 5 * (y / 5).round())), "linear"
    ),
    "descending_y": Scenario(sorted_by(lambda _r, _x, y: -y, body), "linear"),
    "sorted_in_batches": Scenario(
        sorted_by(lambda rng, x, _: 1000 * rng.integers(0, 4, len(x)) + x, body), "linear"
    ),
    "sorted_by_a_relative": Scenario(
        sorted_by(lambda rng, x, y: x + y + rng.normal(0, 12, len(x)), body), "linear"
    ),
    "yearly_trend": Scenario(relation(years, lambda x: -2 * x / len(x), normal(0.7)), "linear"),
    "dilutions": Scenario(
        relation(lambda rng, n: 2 ** (rng.permutation(n) % 7), lambda x: 0.02 * x, normal(0.03)),
        "linear",
    ),
    "u_shaped_x": Scenario(
        relation(lambda rng, n: rng.beta(0.6, 0.6, n), lambda x: -x, normal(0.4)), "linear"
    ),
    "waiting_times": Scenario(
        relation(lambda rng, n: rng.exponential(30, n), lambda x: x / 20, normal(2)), "linear"
    ),
    "logistic_noise": Scenario(
        relation(even(0, 9), lambda x: x, lambda rng, x: rng.logistic(size=len(x))), "linear"
    ),
    "marks_out_of_20": Scenario(
        relation(even(0.3, 0.7), lambda x: 0 * x, lambda rng, x: rng.binomial(20, x)), "linear"
    ),
    "unrelated_sizes": Scenario(
        relation(lambda rng, n: rng.lognormal(3, 0.6, n), lambda x: 0 * x, normal(1)), "none"
    ),
    "cooling": flawed(cooling, "curved", "curved"),
    "cooling_by_falling_y": flawed(sorted_by(lambda _r, _x, y: -y, cooling), "curved", "curved"),
    "optimum": flawed(hill, "curved", "curved"),
    "hockey_stick": flawed(
        relation(even(0, 10), lambda x: np.maximum(x - 6, 0), normal(0.5)), "curved", "curved"
    ),
    "dose_response": flawed(
        relation(even(0, 8), lambda x: 100 * x**4 / (81 + x**4), normal(7)), "curved", "curved"
    ),
    "peak": flawed(
        relation(even(-5, 5), lambda x: np.exp(-x * x), normal(0.12)), "curved", "curved"
    ),
    "cubic": flawed(relation(even(-2, 2), lambda x: x**3 - 2 * x, normal(0.7)), "curved", "curved"),
    "inverse_square": flawed(
        relation(even(1, 10), lambda x: x**-2.0, normal(lambda x: 0.1 * x**-2.0)),
        *("curved", "curved", "unequal_spread"),
    ),
    "narrowing": flawed(changed(widening, lambda _, x, y: (-x, y)), "linear", "unequal_spread"),
    "widening_sorted": flawed(sorted_by(lambda _r, x, _y: x, widening), "linear", "unequal_spread"),
    "counts": flawed(
        relation(even(1, 60), lambda x: 0 * x, lambda rng, x: rng.poisson(x)),
        *("linear", "unequal_spread"),
    ),
    "two_variances": flawed(
        relation(
            lambda rng, n: rng.permutation(n) % 2, lambda x: 3 * x, normal(lambda x: 1 + 2 * x)
        ),
        *("linear", "unequal_spread"),
    ),
    "lower_tail": flawed(
        relation(even(0, 5), lambda x: 2 * x, lambda rng, x: -rng.chisquare(2, len(x))),
        *("linear", "non_normal"),
    ),
    "slipped_decimal": flawed(
        spoiled(body, 1, lambda x, y: (x, 10 * y)), "linear", "outliers", planted=1
    ),
    "swapped_columns": flawed(
        spoiled(body, 2, lambda x, y: (y, x)), "linear", "outliers", planted=2
    ),
    "zero_for_missing": flawed(
        spoiled(body, 4, lambda x, y: (0 * x, y)), "linear", "outliers", planted=4
    ),
    "lone_giant": flawed(
        spoiled(relation(bell(0, 1), lambda x: 0 * x, normal(1)), 1, lambda x, y: (x + 15, y + 15)),
        *("none", "outliers"),
        planted=1,
    ),
    "dip_in_a_curve": flawed(
        spoiled(cooling, 1, lambda x, y: (0 * x + 10, 0 * y + 15)),
        *("curved", "outliers", "curved"),
        planted=1,
    ),
    "minority": flawed(clumps([(0, 0), (7, -5)], [0.8, 0.2]), "none", "clusters"),
    "staircase": flawed(
        clumps([(0, 0), (5, 6), (10, 12)], [0.3, 0.3, 0.4], slope=-0.6), "linear", "clusters"
    ),
    "stacked_in_order": flawed(
        sorted_by(lambda _r, _x, y: y > 3.5, clumps([(0, 0), (1, 7)], [0.5, 0.5])),
        "none",
        "clusters",
    ),
    "share_prices": flawed(prices, "none", "serial"),
    "trend_with_memory": flawed(
        relation(years, lambda x: 40 * x / len(x), memory(0.8, 1)), "linear", "serial"
    ),
}

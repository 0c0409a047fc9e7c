"""How often `compare` is right and robust intervals hold: `python -m benchmarks.calibration`."""

import numpy as np

import covary


def _additive(mean, share=0.25):
    def draw(rng, n):
        x = rng.uniform(1, 10, n)
        return x, mean(x) + rng.normal(0, share * mean(x).std(), n)

    return draw


def _multiplicative(mean):
    def draw(rng, n):
        x = rng.uniform(1, 10, n)
        return x, mean(x) * rng.lognormal(0, 0.2, n)

    return draw


FAMILIES = {
    "line": _additive(lambda x: 5 + 2 * x),
    "quadratic": _additive(lambda x: 12 + (x - 4) ** 2),
    "cubic": _additive(lambda x: 60 + (x - 2) * (x - 5) * (x - 9)),
    "logarithmic": _additive(lambda x: 2 + 4 * np.log(x)),
    "exponential": _multiplicative(lambda x: 2 * 1.4**x),
    "power": _multiplicative(lambda x: 2 * x**1.7),
}


def share_chosen(family, replicates=500, n=100):
    rng = np.random.default_rng(2027)
    return np.mean(
        [covary.compare(*FAMILIES[family](rng, n)).best == family for _ in range(replicates)]
    )


def _normal(rng, n):
    x, noise = rng.normal(size=(2, n))
    return x, 0.6 * x + 0.8 * noise


def _funnel(rng, n):
    x, noise = rng.normal(size=(2, n))
    return x, 0.6 * x + 0.8 * noise * np.exp(x / 2 - 1 / 4)


def _heavy_tails(rng, n):
    return np.array(_normal(rng, n)) / np.sqrt(rng.chisquare(5, n) / 5)


# In each, the true correlation and the true slope are both 0.6.
SHAPES = {"Normal": _normal, "Funnel, SD ∝ exp(x/2)": _funnel, "Bivariate t(5)": _heavy_tails}


def coverage(shape, n, errors, replicates=2000):
    """Return the shares of 95% intervals that hold the true r and the true slope."""
    rng, held = np.random.default_rng(2027), []
    for _ in range(replicates):
        x, y = SHAPES[shape](rng, n)
        ends = (
            covary.correlate(x, y, errors=errors).interval,
            covary.fit(x, y, errors=errors).intervals[1],
        )
        held.append([low <= 0.6 <= high for low, high in ends])
    return np.mean(held, axis=0)


def main():
    print("| Generating family | First at n = 100 |\n|---|--:|")
    for family in FAMILIES:
        print(f"| {family} | {share_chosen(family):.1%} |")
    print("\n| Data | n | r, classical | r, robust | Slope, classical | Slope, robust |")
    print("|---|--:|--:|--:|--:|--:|")
    for shape in SHAPES:
        for n in (20, 100, 1000):
            shares = np.array([coverage(shape, n, errors) for errors in ("classical", "robust")])
            print(f"| {shape} | {n:,} | {' | '.join(f'{s:.1%}' for s in shares.T.flat)} |")


if __name__ == "__main__":
    main()

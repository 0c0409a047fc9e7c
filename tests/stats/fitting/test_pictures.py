import numpy as np
import pytest
from scipy import stats

import covary


def test_residuals_are_on_the_scale_of_the_fit():
    x, y = np.arange(1, 7), np.array([2.1, 3.9, 8.2, 15.8, 32.5, 63.0])
    chart = covary.fit(x, y, model="exponential").picture("residuals")
    assert chart.y_axis.name == "Residual of ln(y)"
    assert chart.y == pytest.approx(np.log(y) - np.polyval(np.polyfit(x, np.log(y), 1), x))


@pytest.mark.parametrize("n", [30, 401, 50_000])
def test_the_quantile_plot_has_true_quantiles_and_both_tails(n):
    x, y = np.random.default_rng(1).standard_t(3, size=(2, n))
    chart = covary.fit(x, y).picture("quantiles")

    residuals = np.sort(y - np.polyval(np.polyfit(x, y, 1), x))
    ranks = np.round(stats.norm.cdf(chart.x) * n - 0.5).astype(int)
    assert chart.y == pytest.approx(residuals[ranks] / residuals.std(ddof=2))
    assert [*ranks[:10], *ranks[-10:]] == [*range(10), *range(n - 10, n)]
    assert len(ranks) <= 400

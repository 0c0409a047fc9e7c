import numpy as np
import pytest

from covary.kernels.kendall import concordance
from covary.kernels.ranks import doubled_ranks


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize("n", [2, 17, 128, 129, 1000])
@pytest.mark.parametrize("values", [3, 50, 10**9])
def test_score_matches_a_count_of_every_pair(n, values):
    x, y = np.random.default_rng(n).integers(0, values, (2, n))
    score = (np.sign(x[:, None] - x) * np.sign(y[:, None] - y)).sum() // 2
    assert concordance(doubled_ranks(x), doubled_ranks(y)).score == score

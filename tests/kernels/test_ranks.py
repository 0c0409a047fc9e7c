import numpy as np
import pytest
from scipy import stats

from covary.kernels.ranks import doubled_ranks

RNG = np.random.default_rng(0)
N = 40_000
COLUMNS = {
    "normal": RNG.normal(size=N),
    "few values": RNG.integers(-3, 4, N) * 0.1,
    "many ties": RNG.integers(0, N, N) * 0.1,
    "signed zeros": np.append(RNG.choice([0.0, -0.0], N), RNG.normal(size=N)),
    "close beside one far": np.append(1 + RNG.integers(0, N, N) * 2.0**-52, -1e300),
    "float32": RNG.normal(size=N).astype(np.float32),
    "int64 extremes": RNG.integers(-(2**63), 2**63 - 1, N),
    "uint64": RNG.integers(2**63, 2**63 + N, N, dtype=np.uint64),
    "booleans": RNG.random(N) < 0.5,
    "strided": RNG.normal(size=2 * N)[::-2],
}


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize("name", COLUMNS)
def test_ranks_match_scipy(name):
    values = COLUMNS[name]
    codes = np.unique(values, return_inverse=True)[1]
    np.testing.assert_array_equal(doubled_ranks(values), 2 * stats.rankdata(codes))

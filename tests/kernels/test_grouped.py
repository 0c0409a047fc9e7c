import numpy as np
import pandas as pd
import pytest

from covary.kernels import compiler
from covary.kernels.grouped import group_moments


@pytest.fixture
def rows():
    rng = np.random.default_rng(4)
    codes = rng.integers(40, size=200_000)
    x, y = rng.normal(size=(2, len(codes))) + 1e3 * codes
    x[::97], y[codes == 5] = np.nan, 0.1
    return codes, 41, x, y


def test_blocks_merge_into_what_pandas_finds(rows):
    codes, _, x, y = rows
    moments = group_moments(*rows)
    groups = pd.DataFrame({"x": x, "y": y}).dropna().groupby(codes[~np.isnan(x)])
    assert moments.n.tolist() == [*groups.size(), 0]
    found = moments.take(slice(40))
    np.testing.assert_allclose(found.x_centre + found.x_offset, groups.x.mean(), 1e-14, 1e-14)
    np.testing.assert_allclose(found.run**2 / (found.n - 1), groups.x.var(), rtol=1e-10)
    assert found.spread.y_size[5] == 0


def test_the_bits_are_the_same_compiled_or_not_on_any_threads(rows, monkeypatch):
    answers = []
    for patience, threads in ((np.inf, "1"), (-1, "1"), (-1, "3")):
        monkeypatch.setattr(compiler, "PATIENCE", patience)
        monkeypatch.setenv("COVARY_THREADS", threads)
        answers.append(np.array(group_moments(*rows))[:, :40].tobytes())
    assert len(set(answers)) == 1

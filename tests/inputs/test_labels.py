import numpy as np
import polars as pl
import pytest

from covary.inputs.labels import codes_and_labels


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
@pytest.mark.parametrize("rows", [50, 400_000])
@pytest.mark.parametrize("rare", [[], ["", "a rare and rather long label", None, "zz"]])
def test_codes_give_back_the_text(dtype, rows, rare):
    words = np.random.default_rng(0).integers(5000, size=rows).astype(str).tolist()
    words[1 : 4 * len(rare) : 4] = rare  # A sample of every fourth row misses these.
    codes, labels = codes_and_labels(pl.Series(words, dtype=dtype))
    assert labels == sorted(set(words) - {None})
    assert [labels[code] if code >= 0 else None for code in codes.tolist()] == words

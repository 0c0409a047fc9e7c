"""Least-squares residuals given categories and numeric columns, without a matrix of dummies."""

from collections.abc import Sequence

import numpy as np

from covary.kernels.lanes import Floats
from covary.kernels.moments import Codes, first_rows
from covary.kernels.products import inner

MOST_CROSSED_LEVELS = 2_000  # Their normal equations are dense.

_EPSILON = np.finfo(np.float64).eps
_ARITHMETIC_NOISE = 1e-13  # What the projection itself leaves of a column that it explains.
_NEARLY_EXPLAINED = 1e-4
_LEAST_EIGENVALUE = 1e-11  # As a share of the largest count.


class Projection:
    """Takes from a column whatever a constant, some factors and some columns explain.

    The first factor may have any number of levels: its means are simply subtracted. Other
    factors and columns follow by the Frisch-Waugh theorem. Every level has a row.
    """

    def __init__(self, rows: int, factors: Sequence[Codes]) -> None:
        self._codes = factors[0] if factors else np.zeros(1, np.intp)  # Which broadcasts.
        self._sizes = np.bincount(self._codes) if factors else np.array([rows])
        self._first = first_rows(self._codes, len(self._sizes))[self._codes]
        self._basis: list[Floats] = []
        self._crossed = _Crossed(self._codes, self._sizes, factors[1:]) if factors[1:] else None

    @property
    def rank(self) -> int:
        """How many coefficients the projection fits, counting the constant."""
        return len(self._sizes) + len(self._basis) + (self._crossed.rank if self._crossed else 0)

    def include(self, values: Floats) -> None:
        """Hold one more column fixed, unless the others determine it."""
        if (left := self.residuals(values)) is not None:
            self._basis.append(left / _norm(left))

    def residuals(self, values: Floats) -> Floats | None:
        """Return what is left of values of size 1 or less, or None if that is mere rounding."""
        left = self._centre(values - values[self._first])
        spread = _norm(left)
        for _sweep in range(2):  # The second removes the rounding of the first.
            if self._crossed:
                left -= self._centre(self._crossed.fitted(left))
            for direction in self._basis:
                left -= inner(direction, left) * direction
            self._centre(left)
        storage_noise = min(_EPSILON * _norm(values), _NEARLY_EXPLAINED * spread)
        return left if _norm(left) > max(_ARITHMETIC_NOISE * spread, storage_noise) else None

    def _centre(self, values: Floats) -> Floats:
        """Take off each level's mean, in place."""
        sums = np.bincount(self._codes, values) if len(self._sizes) > 1 else values.sum()
        values -= (sums / self._sizes)[self._codes]
        return values


class _Crossed:
    """The normal equations of further factors, once the first one's means are taken off."""

    def __init__(self, codes: Codes, sizes: Codes, factors: Sequence[Codes]) -> None:
        from scipy import sparse

        rows = np.arange(len(codes))
        first, *others = (
            sparse.csr_array((np.ones(len(rows)), (rows, factor))) for factor in (codes, *factors)
        )
        self._dummies = sparse.hstack(others, format="csr")
        counts = (self._dummies.T @ self._dummies).toarray()
        shared = first.T @ self._dummies
        gram = counts - (shared.T @ (sparse.diags_array(1 / sizes) @ shared)).toarray()
        eigenvalues, vectors = np.linalg.eigh(gram)
        free = eigenvalues > _LEAST_EIGENVALUE * counts.max()
        self.rank = int(free.sum())
        self._root = vectors[:, free] / np.sqrt(eigenvalues[free])

    def fitted(self, centred: Floats) -> Floats:
        """Return the sum of the factors' effects on each row."""
        effects = self._root @ (self._root.T @ (self._dummies.T @ centred))
        return np.asarray(self._dummies @ effects)


def _norm(values: Floats) -> float:
    return float(np.sqrt(inner(values, values)))

"""Objects that are known only by their dissimilarities."""

from collections.abc import Callable

import numpy as np
from sklearn.utils.extmath import randomized_range_finder

from protolab.core.rows import Rows, Sums
from protolab.rough.pairs import Vectors

_MUST = "A precomputed dissimilarity matrix must"


class Dissimilarities(Vectors):
    """An object is stored as its row of D, and a prototype is a mean of such rows.

    Once fitted, it has each training object's weight in each region, as ``members``.
    """

    members: np.ndarray

    def __init__(self, D: np.ndarray) -> None:
        _check_dissimilarities(D)
        self.origin = np.zeros(len(D))

    def stored(self, X: np.ndarray) -> np.ndarray:
        return X.astype(np.float64, copy=False)

    def Q(self, Z: np.ndarray, sums: Sums) -> np.ndarray:
        _check_not_negative(Z)
        return Z @ self.members.T

    def pair_sums(self, sums: Sums, members: Callable) -> np.ndarray:
        return np.vecdot(sums.moment, members())

    def start_table(self, rows: Rows, prototypes: np.ndarray) -> np.ndarray:
        return prototypes.T

    def to_means(self, D: np.ndarray, sums: Sums) -> np.ndarray:
        """A squared distance to a mean is the mean of D, less half the members' own."""
        C, mass = len(sums.mass) // 2, sums.mass[:, 0]
        # Each lower approximation, or the boundary where there is none.
        used = np.arange(C) + C * (mass[:C] == 0)
        sizes = np.where(mass, mass, 1)
        own = np.vecdot(self.members, sums.moment) / sizes**2 / 2
        squared = self.Q(self.stored(D), sums) / sizes - own
        return np.where(mass, squared.clip(0), np.inf)[:, used]


def _check_not_negative(D: np.ndarray) -> None:
    if D.min() < 0:
        raise ValueError(f"Negative values in data. {_MUST} be non-negative.")


def _check_dissimilarities(D: np.ndarray) -> None:
    if D.shape[0] != D.shape[1]:
        raise ValueError(f"{_MUST} be square; got shape {D.shape}.")
    _check_not_negative(D)
    rounding = 64 * np.finfo(D.dtype).eps * D.max()
    if D.diagonal().max() > rounding:
        i = D.diagonal().argmax()
        raise ValueError(
            f"{_MUST} be zero on the diagonal; D[{i}, {i}] is {D[i, i]:g}."
        )
    if (uneven := np.argwhere(rounding < D - D.T)).size:
        i, j = uneven[0]
        raise ValueError(
            f"{_MUST} be symmetric; D[{i}, {j}] is {D[i, j]:g}, "
            f"but D[{j}, {i}] is {D[j, i]:g}."
        )


def classical_scaling(D: np.ndarray, rank: int = 128) -> np.ndarray:
    """Return vectors whose squared distances are near D.

    They are exact if D holds the squared distances of vectors of that ``rank``.
    """
    gram = D - D.mean(axis=0, dtype=np.float64)
    gram -= gram.mean(axis=1, keepdims=True)
    gram *= -0.5
    basis = randomized_range_finder(
        gram, size=min(rank, len(D)), n_iter=2, random_state=0
    )
    values, vectors = np.linalg.eigh(basis.T @ gram @ basis)
    return basis @ vectors * np.sqrt(values.clip(0))

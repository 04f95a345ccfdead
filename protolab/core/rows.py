"""The data as every method sees it. It alone handles weights and missing values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.linalg import eigh

from protolab._fast import limits, threads
from protolab._fast.kernels import add_by_label, paired_distances, squared_distances

T = TypeVar("T")


@dataclass
class Sums:
    """Per prototype, the mass Σ_i a_ci and the moment Σ_i a_ci x_i, for pulls a.

    The mass is one column, or a column for each feature if values are missing.
    ``cost`` is the part of the objective that these rows make up.
    """

    mass: np.ndarray
    moment: np.ndarray
    cost: float = 0.0

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.mass + other.mass, self.moment + other.moment, self.cost + other.cost
        )

    def __sub__(self, other: "Sums") -> "Sums":
        return self + Sums(-other.mass, -other.moment, -other.cost)

    def __getitem__(self, part: slice) -> "Sums":
        return Sums(self.mass[part], self.moment[part])

    @property
    def occupied(self) -> np.ndarray:
        """Where there is enough mass for a quotient to have its digits."""
        return self.mass > 1e-290


@dataclass(eq=False)
class Rows:
    """A table's rows, or one block of them, which lies at ``span`` in the table.

    With ``nans``, X may hold NaN. A distance then sums over the features that a row
    has, and each feature's mean is over the rows that have it.
    """

    X: np.ndarray
    weights: np.ndarray | None = None
    nans: bool = False
    span: Any = ...

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, span: Any) -> "Rows":
        weights = None if self.weights is None else self.weights[span]
        listed = isinstance(span, np.ndarray) and span.dtype != bool
        X = self.X.take(span, axis=0) if listed else self.X[span]  # take is quicker
        return Rows(X, weights, self.nans, span)

    # Passes. ``width`` is the number of cells that the work needs for each row.

    def add_up(self, work: Callable[["Rows"], T], width: int) -> T:
        """Add ``work(block)`` over all blocks."""
        return threads.add_up(lambda span: work(self[span]), *self._size(width))

    def gather(self, work: Callable[["Rows"], tuple], width: int) -> list[np.ndarray]:
        """Join the arrays that ``work(block)`` returns, each with a line for a row."""
        return threads.gather(lambda span: work(self[span]), *self._size(width))

    def _size(self, width: int) -> tuple[int, int]:
        return len(self), max(width, self.X.shape[1] // 2)

    # What is asked of a block.

    def distances(self, prototypes: np.ndarray) -> np.ndarray:
        """Return the table whose entry [i, c] is ‖x_i − b_c‖²."""
        return squared_distances(self.X, prototypes, self.nans or None)

    def distances_from(self, prototypes: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return each row's squared distance from the prototype of its label."""
        each = np.arange(len(self))
        return paired_distances(self.X, each, prototypes, labels, self.nans or None)

    def weighted(self, values: Any = 1.0) -> np.ndarray:
        """Multiply by the rows' weights, along the last axis."""
        if np.ndim(values) == 0:
            values = np.full(len(self), values)
        return values if self.weights is None else values * self.weights

    def total(self, values: Any = 1.0) -> float:
        """Return the rows' weight, or the weighted sum of one value for each."""
        return float(self.weighted(values).sum(dtype=np.float64))

    def sizes(self, labels: np.ndarray, n_labels: int, values: Any = 1.0) -> np.ndarray:
        """Return each label's weight, or its weighted sum of ``values``."""
        return np.bincount(labels, self.weighted(values), n_labels)

    def sums(self, pulls: np.ndarray, costs: np.ndarray | None = None) -> Sums:
        """Sum the rows with an n x C table of pulls, and each row's part of J."""
        a = self.weighted(pulls.T.astype(np.float64, copy=False))
        cost, nans = 0.0 if costs is None else self.total(costs), self.nans or None
        wide = self.X.shape[1] >= limits.SPARSE_FEATURES
        if wide and np.count_nonzero(pulling := a != 0) < a.size / 6:  # skip the zeros
            c, i = np.nonzero(pulling)
            return Sums(*add_by_label(c, self[i].X, len(a), a[c, i], nans), cost)
        mass = a @ self.seen() if self.nans else a.sum(axis=1, keepdims=True)
        return Sums(mass, a @ self.filled(0), cost)

    def sums_by_label(self, labels: np.ndarray, C: int, costs: Any = 0.0) -> Sums:
        """Do as `sums`, where each row pulls only the prototype of its label."""
        mass, moment = add_by_label(labels, self.X, C, self.weights, self.nans or None)
        return Sums(mass, moment, self.total(costs))

    def seen(self) -> np.ndarray:
        """Return 1 where there is a value. Complete rows need just one column."""
        if self.nans:
            return (~np.isnan(self.X)).astype(self.X.dtype)
        return np.ones((len(self), 1), dtype=self.X.dtype)

    def filled(self, values: Any) -> np.ndarray:
        """Return X, with these values for its missing ones."""
        return np.where(np.isnan(self.X), values, self.X) if self.nans else self.X

    # What is asked of the whole table.

    @cached_property
    def mean(self) -> np.ndarray:
        """The mean row, in float64."""
        sums = self.add_up(lambda b: b.sums_by_label(np.zeros(len(b), int), 1), 1)
        return self.pinned(sums.moment / np.where(sums.occupied, sums.mass, 1))[0]

    def pinned(self, means: np.ndarray) -> np.ndarray:
        """Give new means each constant column's exact value, in place.

        The rounding of a large constant, such as a timestamp, would swamp the rest.
        """
        for j, value in self._constants:
            means[abs(means[:, j] - value) < 1e-9 * abs(value), j] = value
        return means

    @cached_property
    def _constants(self) -> list[tuple[Any, Any]]:
        low, high = np.fmin.reduce(self.X[:64]), np.fmax.reduce(self.X[:64])
        likely = np.flatnonzero((low == high) & (low != 0))
        return [
            (j, low[j]) for j in likely if not (abs(self.X[:, j] - low[j]) > 0).any()
        ]

    def median(self, values: np.ndarray) -> float:
        """Return the weighted median of one value for each row."""
        order = values.argsort()
        below = self.weighted()[order].cumsum()
        middle = below.searchsorted(below[-1] * np.array([0.5 - 1e-12, 0.5 + 1e-12]))
        return float(values[order[middle]].mean())

    @cached_property
    def order(self) -> np.ndarray:
        """The rows that have weight, by distance from the mean. A slant breaks ties.

        They come out alike however they are listed, shifted, turned or scaled.
        """
        order = self._sorted(self.mean, outward=1e8)
        return order if self.weights is None else order[self.weights[order] > 0]

    def _sorted(self, origin: np.ndarray, outward: float) -> np.ndarray:
        slant = np.random.default_rng(0).normal(size=len(origin))

        def key(block: Rows) -> tuple[np.ndarray]:
            Z = block.filled(origin) - origin
            radii = np.sqrt(np.einsum("ij,ij->i", Z, Z))
            return (outward * radii + np.einsum("ij,j->i", Z, slant),)

        return self.gather(key, len(slant))[0].argsort()

    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the index of each distinct row, and each row's place among those."""
        X = self.filled(self.mean) if self.nans else self.X
        order = Rows(X)._sorted(middle_of(X), outward=0)
        new = np.r_[True, paired_distances(X, order[1:], X, order[:-1], None) > 0]
        place = np.empty(len(self), dtype=np.intp)
        place[order] = new.cumsum() - 1
        return np.minimum.reduceat(order, np.flatnonzero(new)), place

    def principal_axes(
        self, k: int, unit_rows: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the top ``k`` eigenvalues and eigenvectors (rows) of the covariance.

        With ``unit_rows``, each centred row is first scaled to length 1. A NaN counts
        as its feature's mean. Axes that the data lack come back as zeros.
        """
        (n, d), mean = self.X.shape, self.mean

        def centred(block: Rows) -> np.ndarray:
            Z = block.filled(mean) - mean
            if unit_rows:
                length = np.sqrt(np.vecdot(Z, Z))[:, None]
                Z /= np.where(length, length, 1)
            return Z if block.weights is None else Z * np.sqrt(block.weights[:, None])

        def scatter(span: slice) -> np.ndarray:
            Z = centred(self[span])
            return Z.T @ Z

        if d > n:  # a d x d matrix would be larger than the data, so take the n x n one
            Z = centred(self)
            values, vectors = _leading(Z @ Z.T, k)
            values[values < 1e-14 * values[0]] = 0
            vectors = vectors @ Z / np.sqrt(np.where(values, values, np.inf))[:, None]
        else:
            values, vectors = _leading(threads.add_up(scatter, n, min(d, 128)), k)
        variances, axes = np.zeros(k), np.zeros((k, d))
        variances[: len(values)], axes[: len(values)] = values / self.total(), vectors
        # An eigenvector's sign is arbitrary. Fix it by its first sizeable entry.
        first = (abs(axes) >= 0.5 * abs(axes).max(axis=1, keepdims=True)).argmax(axis=1)
        return variances, axes * np.sign(axes[np.arange(k), first])[:, None]


def _leading(matrix: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a scatter matrix's top eigenvalues and eigenvectors, the largest first."""
    top = max(len(matrix) - k, 0), len(matrix) - 1
    values, columns = eigh(matrix, subset_by_index=top, check_finite=False)
    return values[::-1].clip(0), columns.T[::-1]


def middle_of(points: np.ndarray) -> np.ndarray:
    """Return a point among these that a few far ones don't move."""
    few = np.sort(points[:: len(points) // 9 + 1], axis=0)
    return few[len(few) // 2].astype(np.float64)


def one_hot(labels: np.ndarray, n_clusters: int, dtype: Any = float) -> np.ndarray:
    """Return the n x C table that has a 1 at each row's label."""
    table = np.zeros((len(labels), n_clusters), dtype=dtype, order="F")
    table[np.arange(len(labels)), labels] = 1
    return table

"""The rough non-metric models: J has only the pairs inside each region."""

from typing import Any

import numpy as np

from protolab._fast.sweep import Terms
from protolab.cmeans.fuzzy_cmeans import degrees
from protolab.cmeans.start import Pilot
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows
from protolab.core.validation import check_choice
from protolab.rough.dissimilarities import Dissimilarities, classical_scaling
from protolab.rough.objectives import first_values
from protolab.rough.pairs import PairClusterer

_USUAL = {"hard": (0.3, 1.7), "fuzzy": (0.1, 1.7), "entropy": (0.1, 1.7)}


class RoughNonMetricModel(PairClusterer):
    r"""RNM, RFNM and ERFNM. See :doc:`/book/objective/rough-non-metric`.

    With lower memberships N, boundary weights g and dissimilarities D, it lowers
    :math:`J = \sum_c \sum_{i,j} (w N_{ci} N_{cj} + (1 - w) g_{ci} g_{cj}) D_{ij}`.
    J has no prototypes: ``cluster_centers_`` is only each lower approximation's mean
    row. A lower J can be a less meaningful boundary, so think before raising
    ``n_init``.

    Nothing in J ties boundary c to lower approximation c, so U, and ``upper_`` with
    it, often says nothing about them. A boundary point's ``membership_`` is therefore
    in inverse proportion to what each lower approximation would charge it, and its
    label is the cheapest.

    Parameters
    ----------
    boundary : "hard", "fuzzy" or "entropy"
        As in :class:`TypeIRoughCMeans`.
    lower_weight : float in (0, 1) or "auto"
        w. "auto" is 0.3 if hard and 0.1 otherwise. It is halved while a lower
        approximation is empty, or over a third of the points are in the boundary.
    m : float > 1 or "auto"
        "auto" is 1.7.
    lam : float > 0 or "auto"
        "auto" is a tenth of k-means' J per cluster.
    metric : "sqeuclidean" or "precomputed"
        With "precomputed", ``fit`` takes D itself, and ``predict`` takes each new
        object's dissimilarities to all the training objects. D plays the part of a
        *squared* distance. A named ``init`` works on D's classical scaling. An ``init``
        array has shape (C, n), such as ``D[[3, 47]]``. ``transform`` and ``score`` give
        what vectors with these distances would.

    Examples
    --------
    >>> from protolab import RoughNonMetricModel
    >>> D = [[0, 1, 9, 9], [1, 0, 9, 9], [9, 9, 0, 1], [9, 9, 1, 0]]
    >>> model = RoughNonMetricModel(2, metric="precomputed", init=D[::2]).fit(D)
    >>> model.labels_
    array([0, 0, 1, 1])
    """

    metric: str = "sqeuclidean"

    @property
    def _terms(self) -> Terms:
        w = self.lower_weight
        return Terms(w, 1 - w, 1.0, precomputed=self.metric == "precomputed")

    def _costs(self, Q: np.ndarray, block: Rows, b: np.ndarray) -> list[np.ndarray]:
        w, (Q_lower, Q_boundary) = self.lower_weight, np.hsplit(Q, 2)
        return [2 * w * Q_lower, 2 * (1 - w) * Q_boundary]

    def _best_rows(self, block: Rows, b: np.ndarray) -> tuple[np.ndarray, ...]:
        N, U, a = super()._best_rows(block, b)
        return N, degrees(a, 2) * U.any(axis=1, keepdims=True), a

    def _settle(self, pilot: Pilot) -> dict[str, float]:
        self._use(**first_values(self, _USUAL))
        self._use_lam(pilot, 0.1)
        return {"lower_weight": 0.0}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        precomputed = self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        return tags

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        check_choice("metric", self.metric, ("sqeuclidean", "precomputed"))
        if self.metric == "sqeuclidean":
            return super()._prepare(rows, rng)
        space = Dissimilarities(rows.X)
        self._check_shared(rows)
        # Plan the fit of vectors that have these distances, and carry it over.
        vectors, given = Rows(classical_scaling(rows.X)), self.init
        if not (named := isinstance(given, str)):  # find the points at those distances
            products = (np.vecdot(vectors.X, vectors.X) - given).T / 2
            self.init = np.linalg.lstsq(vectors.X, products, rcond=1e-6)[0].T
        starts, retry = super()._prepare(vectors, rng)
        self._space, self._round = space, False
        return Plan(
            lambda: (vectors.distances(b).T if named else given for b in starts()),
            retry,
        )

    def _squared_to(self, block: Rows, prototypes: np.ndarray) -> np.ndarray:
        if isinstance(self._space, Dissimilarities):
            return self._space.to_means(block.X, self._sums)
        return block.distances(prototypes)

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        if isinstance(self._space, Dissimilarities):
            self._space.members = self._members(state.lower, state.boundary_membership)
        return super()._finish(rows, state, b)

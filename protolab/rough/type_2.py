"""Type-II rough c-means: an object's best rows depend on the prototypes alone."""

from typing import Any

import numpy as np

from protolab.cmeans.base import CMeans
from protolab.cmeans.start import Pilot
from protolab.core.loop import State
from protolab.core.rows import Rows
from protolab.rough import objectives


class TypeIIRoughCMeans(CMeans, shares=objectives.OBJECTIVES):
    r"""RCM-II and RFCM-II. See :doc:`/book/objective/rough-type-2`.

    With lower memberships N and boundary weights g, it lowers
    :math:`J = \sum_c \sum_i (w N_{ci} + (1 - w) g_{ci}) \|x_i - b_c\|^2`.

    Parameters
    ----------
    boundary : "hard" or "fuzzy"
        "hard" puts a boundary point in two clusters, with g = u. "fuzzy" shares it
        by degrees, with :math:`g = u^m`.
    lower_weight : float in (0, 1) or "auto"
        w. "auto" is 0.75 if hard and 0.4 if fuzzy. While a lower approximation is
        empty, over a third of the points are in the boundary, or a cluster that
        k-means found is lost, it moves halfway to the value at which the method is
        k-means, and fits again.
    m : float > 1 or "auto"
        "auto" is 2.

    Examples
    --------
    >>> from protolab import TypeIIRoughCMeans
    >>> X = [[0], [1], [5], [9], [10]]
    >>> TypeIIRoughCMeans(2, init=[[0], [9]]).fit(X).boundary_membership_[2]
    array([1., 1.])
    """

    boundary: str = "hard"
    lower_weight: float | str = "auto"
    m: float | str = "auto"
    tol: float = 1e-6

    _retries = 12

    def _best_rows(self, squared: np.ndarray) -> tuple[np.ndarray, ...]:
        """A lower approximation charges w·d², and a boundary (1 − w)·d²."""
        w = float(self.lower_weight)
        return objectives.best_rows(self, w * squared, (1 - w) * squared)

    def memberships(self, squared: np.ndarray) -> np.ndarray:
        return objectives.memberships_of(*self._best_rows(squared)[:2])

    def pull(self, squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (N, U, costs), w = self._best_rows(squared), float(self.lower_weight)
        return w * N + (1 - w) * objectives.weights_of(self, U), costs

    def settle(self, pilot: Pilot) -> dict[str, Any]:
        values = objectives.first_values(
            self, {"hard": (0.75, 2.0), "fuzzy": (0.4, 2.0)}
        )
        share = self.n_clusters ** (1 - values["m"])  # Σ u^m of an evenly shared row
        k_means = 2 / 3 if self.boundary == "hard" else share / (1 + share)
        self.__dict__["crisp"] = {"lower_weight": k_means}
        return values

    def _rows(self, rows: Rows, b: np.ndarray) -> list[np.ndarray]:
        return rows.gather(lambda x: self._best_rows(x.distances(b))[:2], len(b))

    def _sound(self, rows: Rows, state: State) -> bool:
        return objectives.is_modest(rows, self._rows(rows, state.prototypes)[0])

    def _shown(self, rows: Rows, state: State) -> dict[str, Any]:
        N, U = self._rows(rows, state.attached)
        return {"lower": N, "boundary_membership": U.astype(float)}

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        N, U = self._rows(rows, b)
        return super()._finish(rows, state, b) | objectives.results_of(N, U, b.dtype)

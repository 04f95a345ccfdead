"""k-means: each row joins its nearest prototype, which moves to its rows' mean."""

from functools import cached_property
from typing import Any

import numpy as np

from protolab._fast.nearest import Assignment
from protolab.cmeans.clusterer import Clusterer
from protolab.cmeans.start import TOL, Pilot
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows, Sums, one_hot


def memberships(squared: np.ndarray) -> np.ndarray:
    """Give each row wholly to its nearest prototype. Entry [i, c] is ‖x_i − b_c‖²."""
    return one_hot(squared.argmin(axis=1), squared.shape[1])


def means(sums: Sums, b: np.ndarray) -> np.ndarray:
    """Return each cluster's mean, Σ_i u_ci x_i / Σ_i u_ci. An empty one stays at b."""
    return np.divide(sums.moment, sums.mass, out=b.copy(), where=sums.occupied)


def follow(method: Any, rows: Rows, state: State) -> None:
    """Move each prototype to its mean. With other weights, most methods do the same."""
    b = rows.pinned(means(state.sums, state.prototypes))
    if state.objective is not None:
        # The mean identity: Σ u‖x − b‖² = Σ u‖x − mean‖² + (Σ u)‖mean − b‖².
        state.objective -= float((state.sums.mass * (b - state.prototypes) ** 2).sum())
    state.prototypes = b


class KMeans(Clusterer):
    r"""k-means by Lloyd's two updates. See :doc:`/book/cmeans/kmeans`.

    It lowers :math:`J = \sum_i \sum_c u_{ci} \|x_i - b_c\|^2`, where each point
    has :math:`u_{ci} = 1` in one cluster.

    Parameters
    ----------
    init : "auto", "k-means++", "random" or array of shape (C, d)
        "auto" searches for a low minimum, and starts one run
        there. If you give ``n_init``, it means "k-means++". That and "random" pick
        rows. An array is used as it is, for one run.
    n_init : int >= 1 or "auto"
        How many starts to pick; "auto" is 10. The run with the lowest J is kept.
    tol : float >= 0 or "auto"
        Stop when no prototype moves more than ``tol`` times the typical distance from
        a row to its nearest one. "auto" is 1e-5, but after the search it is 0.01/√d,
        and less in proportion below 20,000 rows.

    Attributes
    ----------
    objective_ : float
        J at the end.
    history_ : ndarray of shape (n_iter,)
        J after each iteration.

    Examples
    --------
    >>> from protolab import KMeans
    >>> KMeans(2, init=[[0], [1]]).fit([[0], [1], [10], [12]]).cluster_centers_
    array([[ 0.5],
           [11. ]])
    """

    init: Any = "auto"
    n_init: int | str = "auto"
    tol: Any = "auto"

    _follow = follow

    def _attach(self, rows: Rows, state: State) -> None:
        """Find the argmin of `memberships`, and its sums, with no n x C table."""
        if not state.iteration:
            state.assign = Assignment(rows)
        state.labels, state.sums = state.assign(state.prototypes)
        state.objective = float(state.sums.cost)

    def _judge(self, rows: Rows, prototypes: np.ndarray) -> list[np.ndarray]:
        def work(block: Rows) -> tuple[np.ndarray, np.ndarray]:
            u = memberships(block.distances(prototypes))
            return u.astype(rows.X.dtype), u.argmax(axis=1)

        return rows.gather(work, len(prototypes))

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        auto = {k for k, v in vars(self).items() if isinstance(v, str) and v == "auto"}
        searches = {"init", "n_init"} <= auto
        self.n_init = 10 if "n_init" in auto else self.n_init
        if "tol" in auto:
            rough = 0.01 * min(len(rows) / 20_000, 1) / rows.X.shape[1] ** 0.5
            self.tol = rough if searches else 1e-5
        self._crisp_at, pilot = {}, pilot_for(self, rows, rng, "auto")
        return Plan(lambda: [pilot.search()]) if searches else Plan(pilot.starts)

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        exact = b.dtype == float  # in float32 it has been rounded
        labels = state.labels if exact else state.assign(b.astype(float))[0]
        self._found, inertia = labels, rows.total(rows.distances_from(b, labels))
        return {"labels": labels.copy(), "inertia": inertia}

    @cached_property
    def membership_(self) -> np.ndarray:
        """Made on first use: with many clusters it would take as long as the fit."""
        method, b = self._fit
        return one_hot(method._found, len(b), b.dtype)


def pilot_for(method: Clusterer, rows: Rows, rng: Any, init: str = "k-means") -> Pilot:
    """Check the shared parameters, and return the k-means that guides a method."""
    method._check_shared(rows, init)
    return Pilot(method, KMeans(tol=max(method.tol, TOL)), rows, rng)

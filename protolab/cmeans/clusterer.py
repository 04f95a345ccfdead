"""What the clustering methods share: their starts, their retries and their results."""

from dataclasses import field
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import ClusterMixin

from protolab._fast import limits
from protolab._fast.kernels import smallest
from protolab._fast.leaps import near_rest
from protolab._fast.nearest import nearest
from protolab.cmeans.start import Pilot
from protolab.core.estimator import PrototypeModel, judging
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows
from protolab.core.validation import (
    check_choice,
    check_count,
    check_memory,
    check_number,
    check_start,
)


class Clusterer(ClusterMixin, PrototypeModel):
    """Base of the clusterers, whose default start and "auto" values come from k-means.

    Parameters
    ----------
    n_clusters : int >= 1
        The number of clusters, C.
    init : "k-means", "k-means++", "random" or array of shape (C, d)
        "k-means" is what default k-means finds, and the other names pick rows. An
        array is used as it is, for one run.
    n_init : int >= 1
        How many starts. The run with the lowest J is kept. A method with no J runs
        once, from the start with the lowest k-means J.
    max_iter : int >= 1
        The most iterations in a run.
    tol : float >= 0
        Stop when no prototype moves more than ``tol`` times the typical distance from
        a row to its nearest prototype. 0 runs to a fixed point.

    Attributes
    ----------
    membership_ : ndarray of shape (n, C)
        What ``predict_membership`` gives for the training rows.
    inertia_ : float
        The weighted sum of squared distances to the nearest prototypes.
    """

    n_clusters: int = field(default=3, kw_only=False)
    init: Any = "k-means"
    n_init: int | str = 1
    max_iter: int = 1000
    tol: float = 1e-5

    _has_objective = True
    _follows_pilot = True  # it becomes k-means as its softness is lowered
    _round = True  # its distances are Euclidean
    _memoryless = False  # it can attach any rows, from nothing but the prototypes
    _retries = 0  # how often an "auto" softness may be halved

    def predict_membership(self, X: Any) -> np.ndarray:
        """Return each row's memberships, with shape (n, C)."""
        method, rows, prototypes = judging(self, X)
        return method._judge(rows, prototypes)[0]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return ``predict_membership``, under the name that a Pipeline forwards."""
        return self.predict_membership(X)

    def transform(self, X: Any) -> np.ndarray:
        """Return each row's distance to each prototype, with shape (n, C)."""
        method, rows, b = judging(self, X)

        def work(block: Rows) -> tuple[np.ndarray]:
            return (np.sqrt(method._squared_to(block, b)).astype(rows.X.dtype),)

        return rows.gather(work, len(b))[0]

    @property
    def _n_features_out(self) -> int:
        return len(self._fit[1])

    def _check_shared(self, rows: Rows, default_start: str = "k-means") -> None:
        """Check the parameters that all clusterers have."""
        n, C = len(rows), check_count("n_clusters", self.n_clusters)
        if n < C:
            raise ValueError(
                "n_clusters must be between 1 and the number of rows; "
                f"got n_clusters={C} for n_samples={n}."
            )
        what = f"The memberships of {n:,} rows in n_clusters={C:,}"
        check_memory(n * C * rows.X.itemsize, what, "Use fewer clusters")
        if isinstance(self.init, str):
            check_choice("init", self.init, (default_start, "k-means++", "random"))
        else:
            self.init = check_start(self.init, C, rows.X.shape[1])
        self.n_init = check_count("n_init", self.n_init)
        self.max_iter = check_count("max_iter", self.max_iter)
        self.tol = check_number("tol", self.tol, at_least=0)

    def _settle(self, pilot: Pilot) -> dict[str, float]:
        """Check the method's own parameters, and `_use` a value for each "auto".

        Return those that blur the clusters, each with its value at which none does.
        """
        raise NotImplementedError

    def _plan(self, pilot: Pilot) -> Plan:
        """Settle the "auto" values, and plan to halve them until a run is sound."""
        auto = {name for name, value in vars(self).items() if isinstance(value, str)}
        self._crisp_at = self._settle(pilot)
        self._halved = {name: x for name, x in self._crisp_at.items() if name in auto}
        starts = partial(pilot.starts, self._has_objective)
        named, own = isinstance(self.init, str), pilot if self._follows_pilot else None
        drawn = named and self.init != "k-means"
        n, d = pilot.rows.X.shape  # a membership and a row each cost something too
        large = n * (self.n_clusters * (d + 16) + 256) > limits.LEAP_WORK
        if not (named and self._memoryless and (drawn or large)):
            return Plan(starts, partial(self._narrow, None if drawn else own))
        # Drawn rows may lead to other clusters at any softness, so it is settled here.
        ahead = [self._try(pilot.on_sample())] if self._halved and self._retries else []
        if drawn:
            return Plan(starts, partial(self._narrow, None))

        def carried(start: np.ndarray) -> np.ndarray:
            b, tol = ahead.pop() if ahead else start, max(self.tol, 1e-5)
            return near_rest(self, pilot.rows, b, tol, self.max_iter).prototypes

        return Plan(lambda: map(carried, starts()), partial(self._narrow, pilot))

    def _try(self, small: Pilot) -> np.ndarray:
        """Narrow the method until a rough run on a sample is sound. Return its end."""
        b = small.prototypes
        # Failed runs are the slowest. Prototypes merge at once, and clusters go later.
        for steps, pilot in (4, None), (10, small):
            tried = near_rest(self, small.rows, b, 3e-3, steps)
            if self._narrow(pilot, small.rows, tried):
                return self._try(small)
            b = tried.prototypes
        return b

    def _narrow(self, pilot: Pilot | None, rows: Rows, state: State) -> bool:
        """Halve the "auto" softness if a run is unsound, or lost a pilot's cluster."""
        if not (self._halved and self._retries):
            return False
        if self._sound(rows, state) and (not pilot or pilot.kept_by(state.prototypes)):
            return False
        self._use(**{k: (getattr(self, k) + x) / 2 for k, x in self._halved.items()})
        self._retries -= 1
        return True

    def _sound(self, rows: Rows, state: State) -> bool:
        return not _have_merged(rows, state.prototypes)

    def _squared_to(self, block: Rows, prototypes: np.ndarray) -> np.ndarray:
        return block.distances(prototypes)

    def _nearest_to(self, rows: Rows, b: np.ndarray) -> list[np.ndarray]:
        if self._round:
            return nearest(rows, b)
        return rows.gather(lambda part: smallest(self._squared_to(part, b))[:2], b.size)

    def _judge(self, rows: Rows, prototypes: np.ndarray) -> list[np.ndarray]:
        """Return the rows' memberships, in their own dtype, and their labels."""
        raise NotImplementedError

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        membership, labels = self._judge(rows, b)
        inertia = rows.total(self._nearest_to(rows, b)[1])
        return {"membership": membership, "labels": labels, "inertia": inertia}

    def _problem(self, rows: Rows, results: dict[str, Any]) -> str | None:
        b, causes = results["cluster_centers"], self._crisp_at
        found = np.count_nonzero(rows.sizes(results["labels"], len(b)))
        if causes and _have_merged(rows, b):
            used = ", ".join(f"{name}={getattr(self, name):.4g}" for name in causes)
            return (
                f"merged some prototypes at {used}, so it has fewer distinct clusters "
                f"than n_clusters={len(b)}. Lower {' or '.join(causes)}, or use the "
                "defaults."
            )
        if found < len(b):
            return (
                f"found only {found} distinct clusters of n_clusters={len(b)}; the "
                "others are empty. Prototypes may have met, or the data may have too "
                "few distinct rows. Lower "
                f"{' or '.join(['n_clusters', *causes])}, or try another init."
            )
        return None


def _have_merged(rows: Rows, prototypes: np.ndarray) -> bool:
    """Say whether two prototypes lie within a twentieth of their clusters' radius."""
    labels, squared = nearest(rows, prototypes)
    sizes, scatter = (rows.sizes(labels, len(prototypes), v) for v in (1.0, squared))
    apart = Rows(prototypes).distances(prototypes) * (sizes[:, None] + sizes)
    return bool(np.triu(apart < 0.05**2 * (scatter[:, None] + scatter), 1).any())

"""The public class on which a method is written."""

import copy
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from protolab._fast.kernels import smallest
from protolab.cmeans.clusterer import Clusterer
from protolab.cmeans.kmeans import follow, pilot_for
from protolab.cmeans.start import Pilot
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows, Sums


class CMeans(Clusterer):
    """The base of a method of your own. See :doc:`/book/cmeans/your-own-method`.

    Declare each parameter as an annotated attribute with a default, and write
    :meth:`memberships`. The rest is optional. Each hook but :meth:`reshape` and
    :meth:`settle` is called on blocks of rows, perhaps on several threads, so it must
    judge each row alone and store nothing. A row's label is its largest membership.
    The nearest prototype wins any tie that it is in. Memberships need not sum to 1,
    and ``predict_proba`` returns them as they are.

    Examples
    --------
    >>> from protolab import CMeans
    >>> class Inverse(CMeans):
    ...     offset: float = 1.0
    ...     def memberships(self, squared):
    ...         near = 1 / (self.offset + squared) ** 2
    ...         return near / near.sum(axis=1, keepdims=True)
    >>> Inverse(2, init=[[0], [9]]).fit([[0], [1], [9], [10]]).labels_
    array([0, 0, 1, 1])
    """

    crisp: ClassVar[dict[str, float]] = {}
    """Each parameter that merges prototypes, and its value at which the method is
    k-means. One left at "auto" moves halfway there, up to 8 times, until the clusters
    are those that k-means found."""

    _retries = 8

    def memberships(self, squared: np.ndarray) -> np.ndarray:
        """Turn an (n, C) table of squared distances into memberships of that shape."""
        raise NotImplementedError(
            f"{type(self).__name__} must define memberships(self, squared), which "
            "turns an (n, C) table of squared distances into memberships."
        )

    def pull(self, squared: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """Return how hard each row pulls each prototype, and each row's part of J.

        A prototype moves to the mean of the rows, weighted by its pulls. J must be
        Σ pull × squared, plus terms that have no prototype in them. By default the
        pulls are the memberships, and there is no J.
        """
        return self.memberships(squared), None

    def settle(self, pilot: Pilot) -> dict[str, Any]:
        """Check the parameters, and return by name the values that the fit is to use.

        The other hooks see them in the parameters' place. Each becomes a fitted
        attribute, with an underscore added. A value for each cluster follows the
        pilot's order, so it suits only one run, from the default start or an array.
        """
        return {}

    def reshape(self, offsets: np.ndarray, pulls: np.ndarray) -> Any:
        """Return the clusters' shapes, for a method with a distance of its own.

        ``offsets[i, c]`` is x_i − b_c, just after the prototypes have moved. ``pulls``
        include the rows' weights. The result is kept as ``shapes_``. Such a method
        starts with round clusters, takes no NaN, and needs :meth:`measure` too.
        For restarts that k-means has not shaped, use ``init="random"``.
        """
        raise NotImplementedError(
            f"{type(self).__name__} must define reshape(self, offsets, pulls) too."
        )

    def measure(self, offsets: np.ndarray, shapes: Any) -> np.ndarray:
        """Turn (n, C, d) offsets and the shapes into (n, C) squared distances."""
        raise NotImplementedError(
            f"{type(self).__name__} must define measure(self, offsets, shapes) too."
        )

    def _attach(self, rows: Rows, state: State) -> None:
        b = state.attached = state.prototypes
        if self._round:
            sums = rows.add_up(lambda block: self._sums_at(block, b), 2 * len(b))
        else:  # a change of shape needs each row's pulls, so they are kept
            if not state.iteration:
                state.squared, state.pulls = rows.distances(b), 0.0
            pulls, costs = self._call_pull(state.squared.copy())
            state.change, state.pulls = abs(pulls - state.pulls).max(), pulls
            sums = rows.sums(pulls, costs)
        if not np.isfinite(sums.mass.sum() + sums.cost) or sums.mass.min() < 0:
            raise ValueError(
                f"{type(self).__name__} gave NaN, infinity or a negative pull. "
                "A row that lies on a prototype is at distance 0: is that a divisor?"
            )
        state.sums, state.objective = sums, sums.cost if self._has_objective else None

    def _sums_at(self, block: Rows, prototypes: np.ndarray) -> Sums:
        return block.sums(*self._call_pull(block.distances(prototypes)))

    def _follow(self, rows: Rows, state: State) -> None:
        J = state.objective
        follow(self, rows, state)
        if not self._round:
            b, pulls = state.prototypes, rows.weighted(state.pulls.T).T
            state.shapes = self._shapes_now = self.reshape(rows.X[:, None] - b, pulls)
            before, state.squared = state.squared, self._squared_to(rows, b)
            if J is not None:
                state.objective = J + float((pulls * (state.squared - before)).sum())

    def _stop_reason(self, rows: Rows, state: State) -> str | None:
        # Shapes can still be turning when the prototypes have paused.
        turning = not self._round and state.change > max(self.tol, 1e-12)
        return None if turning else super()._stop_reason(rows, state)

    @property
    def _round(self) -> bool:  # type: ignore[override]
        """Whether it has no distance of its own. The three flags below need that."""
        own = type(self)
        return own.reshape is CMeans.reshape and own.measure is CMeans.measure

    _takes_nans = _follows_pilot = _memoryless = _round  # type: ignore[assignment]

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        return self._plan(pilot_for(self, rows, rng))

    def _settle(self, pilot: Pilot) -> dict[str, float]:
        name = type(self).__name__
        if not isinstance(settled := self.settle(pilot), dict):
            raise TypeError(f"{name}.settle must return a dict.")
        self._use(**settled)
        for key in self.crisp:
            if not isinstance(getattr(self, key, None), Real):
                raise TypeError(
                    f"{name} has {key!r} in crisp, so that must be a "
                    "parameter that is a number, or one that settle gives a number."
                )
        few = pilot.rows[: self.n_clusters + 1]
        squared = few.distances(few[: self.n_clusters].filled(0))
        squared += squared.mean() or 1
        alone = self._call_memberships(squared[:1].copy())
        together = self._call_memberships(squared.copy())
        if not np.allclose(together[:1], alone, equal_nan=True):
            raise ValueError(
                f"{name}.memberships lets one row's result depend on "
                "the other rows. The clusters lie along axis 1: is a sum over axis 0?"
            )
        self._has_objective = self._call_pull(squared)[1] is not None
        return self.crisp

    def _judge(self, rows: Rows, b: np.ndarray) -> list[np.ndarray]:
        return rows.gather(lambda block: self._judged(block, b), len(b))

    def _labels_at(self, rows: Rows, b: np.ndarray) -> np.ndarray:
        return rows.gather(lambda block: self._judged(block, b)[1:], len(b))[0]

    def _judged(self, block: Rows, prototypes: np.ndarray) -> tuple[np.ndarray, ...]:
        squared = self._squared_to(block, prototypes)
        labels = smallest(squared)[0]  # of the largest memberships, take the nearest
        u = self._call_memberships(squared)
        beaten = u[np.arange(len(block)), labels] < u.max(axis=1)
        labels[beaten] = u[beaten].argmax(axis=1)
        return u.astype(block.X.dtype, copy=False), labels

    def _squared_to(self, block: Rows, prototypes: np.ndarray) -> np.ndarray:
        if self._round:
            return block.distances(prototypes)
        offsets = block.X[:, None] - prototypes.astype(np.float64)
        squared = self.measure(offsets, self._shapes_now)
        return self._checked("measure", squared, offsets.shape[:2]).clip(0)

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        if self._round:
            return super()._finish(rows, state, b)
        self._shapes_now = copy.deepcopy(state.shapes)
        return super()._finish(rows, state, b) | {"shapes": state.shapes}

    def _call_memberships(self, squared: np.ndarray) -> np.ndarray:
        return self._checked("memberships", self.memberships(squared), squared.shape)

    def _call_pull(self, squared: np.ndarray) -> tuple[np.ndarray, Any]:
        result, name = self.pull(squared), type(self).__name__
        if not isinstance(result, tuple) or len(result) != 2:
            raise TypeError(
                f"{name}.pull must return (pulls, each row's part of J or None)."
            )
        pulls, costs = result
        if costs is not None and np.shape(costs) != squared.shape[:1]:
            raise ValueError(
                f"{name}.pull must return one part of J for each row, of shape "
                f"{squared.shape[:1]}; got {np.shape(costs)}."
            )
        return self._checked("pull", pulls, squared.shape), costs

    def _checked(self, hook: str, table: Any, shape: tuple) -> np.ndarray:
        if np.shape(table) != shape:
            got = "None" if table is None else f"shape {np.shape(table)}"
            raise ValueError(
                f"{type(self).__name__}.{hook} must return a table of rows by "
                f"clusters, of shape {shape}; got {got}."
            )
        return np.asarray(table, dtype=np.float64)

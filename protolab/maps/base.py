"""What the maps share: the lattice, the start, and the schedule of σ."""

from dataclasses import field
from numbers import Real
from typing import Any

import numpy as np

from protolab._fast.nearest import nearest
from protolab.core.estimator import PrototypeModel, judging
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows, middle_of
from protolab.core.validation import (
    check_choice,
    check_count,
    check_items,
    check_memory,
    check_number,
    check_start,
)
from protolab.maps.lattice import Lattice, check_shape


class Map(PrototypeModel):
    """Base of the maps.

    Parameters
    ----------
    shape : (rows, cols)
        The lattice. Node c is at row ``c // cols``, column ``c % cols``.
    topology : "rectangular" or "hexagonal"
    init : "pca" or array of shape (C, d)
        "pca" spreads the lattice over ±2 standard deviations of the first two
        principal axes, its longer side along the first.

    Attributes
    ----------
    lattice_ : :class:`~protolab.maps.Lattice`
    nodes_ : ndarray of shape (C, 2)
        Each node's (row, column) place. The longer side spans [−1, 1].
    embedding_ : ndarray of shape (n, 2)
        Each training row's position.
    """

    _n_features_out = 2
    shape: tuple[int, int] = field(default=(16, 16), kw_only=False)
    topology: str = "rectangular"
    init: Any = "pca"

    def transform(self, X: Any) -> np.ndarray:
        """Return each row's position on the lattice, with shape (n, 2)."""
        method, rows, prototypes = judging(self, X)
        return method._positions(rows, prototypes).astype(rows.X.dtype)

    def _positions(self, rows: Rows, prototypes: np.ndarray) -> np.ndarray:
        return self._lattice.nodes[self._labels_at(rows, prototypes)]

    def _start(self, rows: Rows) -> np.ndarray:
        """Lay out the lattice, and return the prototypes that ``init`` names."""
        shape, d = check_shape(self.shape), rows.X.shape[1]
        check_memory(
            8 * shape[0] * shape[1] * (10 * d + 128),
            f"A map of shape={self.shape} with {d} features",
            "Use a smaller shape",
        )
        self._lattice = lattice = Lattice(shape, self.topology)
        self._use(lattice=lattice, nodes=lattice.nodes)
        if not isinstance(self.init, str):
            return check_start(self.init, len(lattice), d)
        check_choice("init", self.init, ("pca",))
        return flat_sheet(rows, lattice)

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        labels = self._labels_at(rows, b)
        placed = getattr(state, "positions", self._lattice.nodes[labels])
        return {"labels": labels, "embedding": placed.astype(rows.X.dtype)}


class ScheduledMap(Map):
    """Base of the maps that follow a schedule.

    Parameters
    ----------
    n_epochs : int >= 1
        Passes over the rows.
    sigma : float > 0, (start, end) or "auto"
        The width of h in lattice steps: constant, or decaying geometrically over the
        epochs. "auto" goes from a quarter of the longer side to 0.5.

    Attributes
    ----------
    sigma_ : (start, end)
        The value used.
    """

    n_epochs: int = 60
    sigma: Any = "auto"

    _may_cycle = False

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        start, self.max_iter = self._start(rows), check_count("n_epochs", self.n_epochs)
        if isinstance(self.sigma, str) and self.sigma == "auto":
            self.sigma = max(max(self.shape) / 4, 0.5), 0.5
        self._use(sigma=check_schedule("sigma", self.sigma))
        return Plan(lambda: [start])

    def _stop_reason(self, rows: Rows, state: State) -> str | None:
        return "n_epochs" if state.iteration == self.n_epochs else None


def flat_sheet(rows: Rows, lattice: Lattice) -> np.ndarray:
    """Spread the nodes over ±2 standard deviations of the two principal axes."""
    (variances, axes), extent = rows.principal_axes(2), lattice.nodes.max(axis=0)
    sides = (lattice.nodes / np.where(extent, extent, 1))[:, np.argsort(-extent)]
    return rows.mean + (2 * sides * np.sqrt(variances)) @ axes


def typical(lengths: np.ndarray, weights: Any = None) -> float:
    """Return the geometric mean of those lengths that are not 0.

    A few huge ones have little say, and unlike a median it never jumps.
    """
    weights = (lengths > 0) * (1.0 if weights is None else weights)
    logs = np.log(np.where(lengths > 0, lengths, 1))
    return float(np.exp(weights @ logs / weights.sum())) if weights.any() else 0.0


def check_rankable(rows: Rows) -> None:
    """Refuse a row from which, to float64, every node is equally far."""
    middle = middle_of(rows[:: len(rows) // 9 + 1].filled(rows.mean))
    radii = np.sqrt(nearest(rows, middle[None])[1]) * (rows.weighted() > 0)
    if radii[i := radii.argmax()] > 1e14 * typical(radii, rows.weights):
        raise ValueError(
            f"Row {i} of X lies {radii[i]:.3g} from the others, too far to tell "
            "which node is nearest. If it holds a code for a missing value, put NaN."
        )


def check_schedule(name: str, value: Any, **bounds: float) -> tuple[float, float]:
    """Return a schedule's positive (start, end). One number is both."""
    value = (value, value) if isinstance(value, Real) else value
    ends = check_items(name, value, ("start", "end"))
    start, end = (check_number(name, item, above=0, **bounds) for item in ends)
    return start, end


def decayed(schedule: tuple[float, float], step: Any, n_steps: int) -> Any:
    """Go geometrically from the start, at step 0, to the end, at the last step."""
    start, end = schedule
    return start * (end / start) ** np.minimum(step / max(n_steps - 1, 1), 1)

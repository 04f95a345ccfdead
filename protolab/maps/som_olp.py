"""The SOM with optimized latent positions."""

from typing import Any

import numpy as np

from protolab._fast.kernels import softmin
from protolab._fast.placing import place
from protolab._fast.product import Product
from protolab.cmeans.kmeans import follow
from protolab.core.loop import Plan, State, at_rest, ending
from protolab.core.rows import Rows, Sums
from protolab.core.validation import check_auto, check_count
from protolab.maps.base import Map, check_rankable, flat_sheet
from protolab.maps.lattice import Lattice
from protolab.maps.start import Ordered, map_sample, side_by_side, variance


def best_positions(
    rows: Rows, b: np.ndarray, lattice: Lattice, gamma: float, lam: float
) -> np.ndarray:
    """Return the v that makes each row's own term of J least, near its best node."""
    product, kappa = Product(rows, b), min(gamma / lam, 1e300)

    def work(block: Rows) -> tuple[np.ndarray]:
        shares = softmin(product.costs(block, None, lam)[0], lam)[0]
        return (place(shares, lattice, kappa),)

    return rows.gather(work, len(b))[0]


class SOMOLP(Map):
    r"""The SOM with optimized latent positions. See :doc:`/book/maps/som-olp`.

    It lowers :math:`J = \sum_{i,c} u_{ci} (\|x_i - b_c\|^2 + \gamma \|v_i - r_c\|^2
    + \lambda \ln u_{ci})`. An iteration updates the positions v, the prototypes b
    and the memberships u, in that order.

    ``embedding_`` is the learned v. ``transform`` holds b fixed and minimises each
    row's own term of J, starting from the row's best node. So a training row with
    two good places may get the other one. ``predict`` gives the nearest prototype.

    Parameters
    ----------
    gamma : float >= 0 or "auto"
        γ, the weight of the lattice distance, on the scale of ``nodes_``. "auto" is
        λ/s², where s is one lattice step on that scale. With ``init="pca"``, "auto"
        also starts from the batch SOM's map, with each row at its best position.
    lam : float > 0 or "auto"
        λ, the weight of the entropy. "auto" is 3 times the data's largest principal
        variance, once far groups have been moved side by side.
    max_iter : int >= 1
        The most iterations.
    tol : float >= 0 or "auto"
        It stops when an iteration lowers J by no more than ``tol`` times the data's
        variance, with the groups so moved, for each row. "auto" is 1e-5, and grows in
        proportion beyond 5,000 rows: the start has already unfolded the map.

    Attributes
    ----------
    gamma_ : float
        The value used.
    lam_ : float
        The value used.
    objective_ : float
        J at the end.
    history_ : ndarray of shape (n_iter,)
        J after each iteration.

    Examples
    --------
    >>> from protolab import SOMOLP
    >>> from protolab.datasets import load_saddle
    >>> SOMOLP((10, 10)).fit(load_saddle()).embedding_.shape
    (800, 2)
    """

    gamma: Any = "auto"
    lam: Any = "auto"
    max_iter: int = 1000
    tol: Any = "auto"

    _follow = follow  # b = u.T @ X / u.sum(axis=0)

    def _updates(self) -> dict[str, Any]:
        return {"positions": self._move, **super()._updates()}

    def _move(self, rows: Rows, state: State) -> None:
        """v = u @ r. By the mean identity, J falls by γ times each squared step."""
        steps = state.means - state.positions
        state.objective -= self.gamma * rows.total(np.vecdot(steps, steps))
        state.positions = state.means

    def _attach(self, rows: Rows, state: State) -> None:
        """This is entropy FCM on the rows (x, √γ·v) and the prototypes (b, √γ·r)."""
        b, r, root = state.prototypes, self._lattice.nodes, self.gamma**0.5
        product, v = Product(rows, b, root * r), root * state.positions
        nodes, state.means = r.astype(rows.X.dtype), np.empty((len(rows), 2))

        def work(block: Rows) -> Sums:
            # q = ‖x − b‖² + γ‖v − r‖², less an amount for each row
            q, amounts, lines = product.costs(block, v[block.span], self.lam)
            u, terms = softmin(q, self.lam)  # u = exp(−q/λ)/Z, and −λ ln Z
            state.means[block.span] = u @ nodes
            return product.sums(block, lines, u, terms + amounts)

        state.sums = rows.add_up(work, sum(b.shape))
        state.objective = state.sums.cost

    def _begin(self, rows: Rows, prototypes: np.ndarray) -> State:
        if self._unfolded:
            state = State(prototypes, positions=self._positions(rows, prototypes))
            self._attach(rows, state)
            return state
        r, v = self._lattice.nodes, np.empty((len(rows), 2))

        def work(block: Rows) -> Sums:
            """u comes from the data alone, and J gains its variance about v."""
            u, terms = softmin(block.distances(prototypes), self.lam)
            v[block.span] = mean = u @ r
            scatter = u @ np.vecdot(r, r) - np.vecdot(mean, mean)
            return block.sums(u, terms + self.gamma * scatter)

        state = State(prototypes, positions=v, means=v, sums=rows.add_up(work, len(r)))
        state.objective = state.sums.cost
        return state

    def _positions(self, rows: Rows, prototypes: np.ndarray) -> np.ndarray:
        return best_positions(rows, prototypes, self._lattice, self.gamma, self.lam)

    def _stop_reason(self, rows: Rows, state: State) -> str | None:
        # Positions can still be moving when the prototypes have paused; J sees both.
        def scale(b: np.ndarray) -> float:
            return variance(side_by_side(map_sample(rows, len(b)), b)) or self.lam

        if len(state.history) < 2:
            return None
        gain = abs(state.history[-2] - state.history[-1]) / rows.total()
        return "converged" if at_rest(gain, self.tol, state, scale) else None

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        self.max_iter = check_count("max_iter", self.max_iter)
        tol = check_auto("tol", self.tol, at_least=0)
        gamma = check_auto("gamma", self.gamma, at_least=0)
        lam = check_auto("lam", self.lam, above=0)
        check_rankable(rows)
        start, named = self._start(rows), isinstance(self.init, str)
        self._unfolded = named and gamma is None
        self.tol = 1e-5 * max(len(rows) / 5000, 1) if tol is None else tol
        if self._unfolded or not lam:
            sheet = start if named else flat_sheet(rows, self._lattice)
            # A slight tilt, or on data along a line rounding would choose the folds.
            tilt = np.linspace(0, 1e-7, len(sheet))[:, None] * np.ptp(sheet, axis=0)
            ordered = Ordered(self, rows, sheet + tilt)
            # Groups that lie side by side still vary more than each does alone.
            top = ordered.closed.principal_axes(1)[0][0] * max(ordered.share, 1 / 30)
            lam = lam or float(3 * top) or 1.0
        step = self._lattice.step
        self._use(lam=lam, gamma=lam / step**2 if gamma is None else gamma)
        start = self._annealed(ordered) if self._unfolded else start
        return Plan(lambda: [start])

    def _annealed(self, ordered: Ordered) -> np.ndarray:
        """Raise γ to its value, from 4λ unless far groups forbid so wide a window.

        Each stage has its own J, so the stages come before the run.
        """
        b, rise = ordered.prototypes, self.gamma / (4 * self.lam) * ordered.share**2
        stages = int(np.ceil(np.log(max(rise, 1)) / np.log(1.7)))
        for factor in np.geomspace(max(rise, 1), 1, stages):
            stage = self._with(gamma=self.gamma / factor, max_iter=6, tol=0)
            b = ending(stage, ordered.rows, b, "annealing").prototypes
        return b

    def _problem(self, rows: Rows, results: dict[str, Any]) -> str | None:
        b = results["cluster_centers"].astype(np.float64)
        if len(b) > 1 and b.var(axis=0).sum() < variance(rows) / 100**2:
            return (
                f"merged its prototypes at lam={self.lam:.4g} and "
                f"gamma={self.gamma:.4g}, so the map has shrunk to a point. "
                "Lower lam, or use the defaults."
            )
        return None

"""Type-I rough c-means: J has the pairs inside each region, and those across two."""

import numpy as np

from protolab._fast.sweep import BOUNDARIES, Terms
from protolab.cmeans.start import Pilot
from protolab.core.loop import State
from protolab.core.rows import Rows, Sums
from protolab.core.validation import check_choice
from protolab.rough.objectives import first_values
from protolab.rough.pairs import PairClusterer


class TypeIRoughCMeans(PairClusterer):
    r"""RCM-I, SRCM-I, RFCM-I and ERFCM-I. See :doc:`/book/objective/rough-type-1`.

    With lower memberships N and boundary weights g, it lowers

    .. math::

        J = \sum_c \sum_{i,j} {} & N_{ci} g_{cj} (w d_{ci}^2 + (1 - w) d_{cj}^2) \\
        & + (N_{ci} N_{cj} + g_{ci} g_{cj}) \|x_i - x_j\|^2 .

    Parameters
    ----------
    boundary : "hard", "fuzzy" or "entropy"
        "hard" puts a boundary point in two clusters, with g = u. The others share
        it by degrees: "fuzzy" with :math:`g = u^m`, and "entropy" by adding
        :math:`\lambda \sum u \ln u`. Both put about half the points in the
        boundary, even on well-separated data: that is where their J is least.
    lower_weight : float in (0, 1) or "auto"
        w. "auto" is 0.5.
    m : float > 1 or "auto"
        "auto" is 2, with m − 1 halved while a lower approximation is empty, or over
        three quarters of the points are in the boundary.
    lam : float > 0 or "auto"
        "auto" is 3 times k-means' J per cluster, times 2/d if there are d > 2
        features that vary. It is halved in the same way.
    sequential : bool
        Refresh the prototypes after every point that moves (SRCM-I).

    Examples
    --------
    >>> from protolab import TypeIRoughCMeans
    >>> from protolab.datasets import load_overlap
    >>> model = TypeIRoughCMeans(2, random_state=0).fit(load_overlap())
    >>> model.boundary_membership_.shape
    (300, 2)
    """

    sequential: bool = False

    _widest = 3 / 4

    @property
    def _terms(self) -> Terms:
        return Terms(1.0, 1.0, self.lower_weight, True, bool(self.sequential))

    def _costs(self, Q: np.ndarray, block: Rows, b: np.ndarray) -> list[np.ndarray]:
        w, squared = self.lower_weight, block.distances(b)
        Q_lower, Q_boundary = np.hsplit(Q, 2)
        (M_lower, M_boundary), (at_lower, at_boundary) = self._regions(self._sums, b)
        return [
            2 * Q_lower + w * M_boundary * squared + (1 - w) * at_boundary,
            2 * Q_boundary + (1 - w) * M_lower * squared + w * at_lower,
        ]

    def _objective(self, state: State) -> float:
        w, (M, at) = self.lower_weight, self._regions(state.sums, state.prototypes)
        across = w * M[1] @ at[0] + (1 - w) * M[0] @ at[1]
        return super()._objective(state) + float(across)

    def _regions(self, sums: Sums, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each cluster's two masses, and its two Q at its own prototype."""
        Q = self._space.Q(self._space.stored(b), sums).clip(0)
        return sums.mass.reshape(2, -1), np.array([Q.diagonal(), Q.diagonal(len(b))])

    def _settle(self, pilot: Pilot) -> dict[str, float]:
        check_choice("sequential", self.sequential, (False, True))
        self._use(**first_values(self, dict.fromkeys(BOUNDARIES, (0.5, 2.0))))
        # Neighbouring clusters differ in a direction or two, while J sums over all d.
        d = int(np.count_nonzero(np.ptp(pilot.rows.X, axis=0)))
        self._use_lam(pilot, 6 / max(d, 2))
        return {"fuzzy": {"m": 1.0}, "entropy": {"lam": 0.0}}.get(self.boundary, {})

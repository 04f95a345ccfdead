"""The batch SOM: each node moves to the mean of what it and its neighbours won."""

import numpy as np

from protolab._fast.nearest import Nearest
from protolab.cmeans.kmeans import follow
from protolab.core.loop import State
from protolab.core.rows import Rows, Sums
from protolab.maps.base import ScheduledMap, decayed
from protolab.maps.lattice import Lattice


def spread_over(lattice: Lattice, won: Sums, sigma: float) -> Sums:
    """Turn each node's own sums into Σ_i h(c, w_i) and Σ_i h(c, w_i) x_i."""
    table = lattice.smooth(np.hstack([won.mass, won.moment]), sigma)  # h @ table
    mass, moment = np.hsplit(table, [won.mass.shape[1]])
    return Sums(mass, moment)


class BatchSOM(ScheduledMap):
    r"""Kohonen's batch self-organizing map. See :doc:`/book/maps/som`.

    A point's winner :math:`w_i` is its nearest node, and
    :math:`b_c = \sum_i h(c, w_i) x_i / \sum_i h(c, w_i)`. It is a rule, with no
    objective.

    Examples
    --------
    >>> from protolab import BatchSOM
    >>> BatchSOM((1, 4)).fit([[0], [1], [2], [3]]).labels_
    array([0, 1, 2, 3])
    """

    _follow = follow

    def _attach(self, rows: Rows, state: State) -> None:
        sigma = decayed(self.sigma, state.iteration, self.n_epochs)  # the next update's
        state.labels, won = Nearest(rows, state.prototypes).sums()  # w = argmin of d²
        state.sums = spread_over(self._lattice, won, sigma)

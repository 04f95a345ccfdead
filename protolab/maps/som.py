"""The online SOM: one input at a time."""

from typing import Any

import numpy as np

from protolab._fast.online import present
from protolab.core.estimator import fit_unweighted
from protolab.core.loop import Plan, State
from protolab.core.rows import Rows
from protolab.maps.base import ScheduledMap, check_rankable, check_schedule, decayed


class SOM(ScheduledMap):
    r"""Kohonen's online self-organizing map. See :doc:`/book/maps/som`.

    Each input moves every node: :math:`b_c \leftarrow b_c + \eta\, h(c, w)(x - b_c)`,
    where w is the nearest node. An epoch presents every row once, in a fresh random
    order. It is a rule, with no known objective.

    Parameters
    ----------
    learning_rate : float or (start, end)
        The rate η, each in (0, 1]. It decays geometrically. Both η and σ fall a
        little after every input.

    Examples
    --------
    >>> from protolab import SOM
    >>> SOM((1, 4), random_state=0).fit([[0], [1], [2], [3]]).labels_
    array([0, 1, 2, 3])

    The library compiles its loop over the inputs. In NumPy, an epoch is:

    >>> import numpy as np
    >>> X, b = np.array([[0.0], [1], [5]]), np.array([[1.0], [2]])
    >>> som = SOM((1, 2), init=b, sigma=1, learning_rate=0.3, n_epochs=1)
    >>> _ = som.set_params(random_state=0).fit(X)
    >>> r = som.lattice_.steps
    >>> for x in np.random.default_rng(0).permutation(X):
    ...     w = ((x - b) ** 2).sum(axis=1).argmin()
    ...     h = np.exp(-((r - r[w]) ** 2).sum(axis=1) / (2 * som.sigma**2))
    ...     b = b + som.learning_rate * h[:, None] * (x - b)
    >>> np.allclose(b, som.cluster_centers_)
    True
    """

    n_epochs: int = 20
    learning_rate: Any = (0.5, 0.05)

    fit = fit_unweighted  # type: ignore[assignment]
    _takes_weights = False

    def _begin(self, rows: Rows, prototypes: np.ndarray) -> State:
        return State(prototypes)

    def _updates(self) -> dict[str, Any]:
        return {"prototypes": self._follow}

    def _follow(self, rows: Rows, state: State) -> None:
        n, b = len(rows), state.prototypes
        steps = (state.iteration - 1) * n + np.arange(n)
        sigmas = decayed(self.sigma, steps, n * self.n_epochs)
        rates = decayed(self.learning_rate, steps, n * self.n_epochs)
        order = self._rng.permutation(n)
        state.prototypes = present(rows, order, b, self._lattice, sigmas, rates)

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        rates = check_schedule("learning_rate", self.learning_rate, at_most=1)
        self.learning_rate, self._rng = rates, rng
        check_rankable(rows)
        return super()._prepare(rows, rng)

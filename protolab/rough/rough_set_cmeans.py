"""Rough set c-means: a prototype follows the means of its cluster's regions."""

from protolab._fast.nearest import nearest
from protolab.cmeans.start import Pilot
from protolab.core.loop import State
from protolab.core.rows import Rows
from protolab.core.validation import check_items, check_number
from protolab.rough.granules import NeighbourhoodClusterer
from protolab.rough.regions import mix_of_means, region_sums


class RoughSetCMeans(NeighbourhoodClusterer):
    """Rough set c-means (RSCM). See :doc:`/book/rough/rmcm2`.

    Points take the label of the nearest prototype. A prototype moves to a mix of
    the means of its cluster's lower approximation, upper approximation and
    boundary. It is a rule, with no known objective.

    Parameters
    ----------
    weights : (lower, upper, boundary)
        The mix: three numbers >= 0 that sum to 1.

    Examples
    --------
    >>> from protolab import RoughSetCMeans
    >>> X = [[0], [1], [4], [6], [9], [10]]
    >>> RoughSetCMeans(2, delta=2, init=[[0], [9]]).fit(X).lower_.sum(axis=0)
    array([2, 2])
    """

    weights: tuple[float, float, float] = (0.7, 0.0, 0.3)

    def _attach(self, rows: Rows, state: State) -> None:
        known, C = self._granules, self.n_clusters
        state.labels = nearest(known.points, state.prototypes)[0]
        upper = known.graph @ (known.votes(state.labels, C) > 0)  # a neighbour is in c
        state.sums = known.points.add_up(lambda x: region_sums(upper[x.span], x), C)

    def _follow(self, rows: Rows, state: State) -> None:
        b = mix_of_means(state.sums, self.weights, state.prototypes)
        state.prototypes = rows.pinned(b)

    def _settle(self, pilot: Pilot) -> dict[str, float]:
        weights = check_items("weights", self.weights, ("lower", "upper", "boundary"))
        if abs(sum(check_number("weights", w, at_least=0) for w in weights) - 1) > 1e-9:
            raise ValueError(f"weights must sum to 1; got {self.weights!r}.")
        return super()._settle(pilot)

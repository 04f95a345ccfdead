"""The start of the maps that lower an objective, and the scale that they work on."""

from typing import Any

import numpy as np

from protolab._fast import limits
from protolab._fast.nearest import Nearest, nearest
from protolab.cmeans.kmeans import means
from protolab.cmeans.start import sample
from protolab.core.loop import ending
from protolab.core.rows import Rows
from protolab.maps.base import typical
from protolab.maps.batch_som import BatchSOM

_WIDE = 3  # a link is cut to this many times the typical one


def map_sample(rows: Rows, n_nodes: int) -> Rows:
    """Return enough of the rows to unfold a map."""
    return sample(rows, max(5 * limits.SAMPLE_ROWS, 40 * n_nodes), rows.mean[None])


class Ordered:
    """A sample of the rows, and its batch SOM, which far groups do not collapse.

    ``closed`` is the sample with its groups side by side, and ``share`` is the part
    of the variance that this leaves.
    """

    def __init__(self, method: Any, rows: Rows, start: np.ndarray) -> None:
        som = BatchSOM(method.shape, topology=method.topology, init=start)
        som, self.rows = som._with(_used={}), map_sample(rows, len(start))
        som._prepare(self.rows, np.random.default_rng(0))
        som.verbose = method.verbose
        self.prototypes = ending(som, self.rows, start, "start").prototypes
        self.closed = side_by_side(self.rows, self.prototypes)
        self.share = variance(self.closed) / (variance(self.rows) or 1) or 1


def side_by_side(rows: Rows, b: np.ndarray) -> Rows:
    """Return the rows with far groups brought together, each in its own shape.

    The nodes' means are joined by a minimum spanning tree, and each row hangs from its
    mean. Links that are far longer than is typical of their kind are then shortened.
    """
    labels, sums = Nearest(rows, b).sums()
    centres = rows.pinned(means(sums, b))
    offsets = rows.filled(centres[labels]) - centres[labels]
    nodes, parents = _spanning_tree(centres, np.flatnonzero(sums.occupied.any(axis=1)))
    links = _shortened(centres[nodes] - centres[parents])
    places = np.zeros_like(centres)
    for node, parent, link in zip(nodes, parents, links):
        places[node] = places[parent] + link
    X = places[labels] + _shortened(offsets, rows.weights)
    return Rows(X + 0 * rows.X if rows.nans else X, rows.weights, rows.nans)


def variance(rows: Rows) -> float:
    """Return the mean squared distance from the mean."""
    return rows.total(nearest(rows, rows.mean[None])[1]) / rows.total()


def _spanning_tree(points: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, ...]:
    """Prim's algorithm. Return the points in the order that they join, and to which."""
    rows, order = Rows(points[among]), [0]
    least, parents = np.full(len(rows), np.inf), np.zeros(len(rows), dtype=np.intp)
    outside = np.ones(len(rows), dtype=bool)
    for _ in range(len(rows) - 1):
        outside[last := order[-1]], least[last] = False, np.inf
        squared = rows.distances(rows.X[last : last + 1])[:, 0]
        nearer = outside & (squared < least)
        least[nearer], parents[nearer] = squared[nearer], last
        order.append(int(least.argmin()))
    return among[order], among[parents[order]]


def _shortened(vectors: np.ndarray, weights: Any = None) -> np.ndarray:
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    longest = _WIDE * typical(lengths, weights) or 1.0
    return vectors * (longest / np.maximum(lengths, longest))[:, None]

"""What is read off a map, node by node. Each result has the map's shape."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.utils.validation import check_is_fitted

from protolab.core.validation import check_count, last_step


def u_matrix(fitted_map: Any) -> np.ndarray:
    """Return each prototype's mean distance to those one lattice step away.

    The result has the map's shape. It is a mean, with no diagonals, so an evenly
    spread map has the same value on its border as inside.
    """
    lattice, b = lattice_of(fitted_map), last_step(fitted_map)[0].cluster_centers_
    edges = lattice.edges()
    lengths = np.linalg.norm(b[edges[:, 0]] - b[edges[:, 1]], axis=1)
    total = np.bincount(edges.ravel(), lengths.repeat(2), len(b))
    degree = np.bincount(edges.ravel(), minlength=len(b))
    return (total / degree.clip(1)).reshape(lattice.shape)


def component_planes(fitted_map: Any) -> np.ndarray:
    """Return each feature's value at each node, with shape (d, rows, cols).

    A Pipeline's earlier steps are undone, so the values are in the table's units.
    """
    b = last_step(fitted_map)[0].cluster_centers_
    if len(getattr(fitted_map, "steps", ())) > 1:
        b = np.asarray(fitted_map[:-1].inverse_transform(b))
    return b.T.reshape(-1, *lattice_of(fitted_map).shape).copy()


def row_nodes(fitted_map: Any, X: Any = None) -> np.ndarray:
    """Return the node in whose cell each row is drawn; by default, each training row.

    For SOM-OLP that is the node nearest the row's position. It need not be the
    nearest prototype, which ``predict`` gives.
    """
    nodes = lattice_of(fitted_map).nodes
    model, X = last_step(fitted_map, X)
    return KDTree(nodes).query(model.embedding_ if X is None else model.transform(X))[1]


def hit_counts(fitted_map: Any, X: Any = None) -> np.ndarray:
    """Count the rows in each node's cell, as :func:`row_nodes` places them."""
    lattice = lattice_of(fitted_map)
    counts = np.bincount(row_nodes(fitted_map, X), minlength=len(lattice))
    return counts.reshape(lattice.shape)


def regions(fitted_map: Any, n_regions: int) -> np.ndarray:
    """Group the nodes into connected regions, numbered from the one with most rows.

    This is Ward's method, with each node weighted by its hits: of all regions that
    touch, it merges the two that add least to the scatter of the prototypes.
    """
    lattice, model = lattice_of(fitted_map), last_step(fitted_map)[0]
    if check_count("n_regions", n_regions) > len(lattice):
        raise ValueError(f"n_regions must be at most {len(lattice)}; got {n_regions}.")
    b, labels = model.cluster_centers_.astype(np.float64), np.arange(len(lattice))
    # Never 0, so that an empty node joins its likest neighbour.
    sizes = hit_counts(model).ravel() + 1e-6
    edges = lattice.edges()
    edges = edges[np.lexsort(edges.T)]

    def costs_of(pairs: np.ndarray) -> np.ndarray:
        c, k = pairs.T
        return ((b[c] - b[k]) ** 2).sum(axis=1) / (1 / sizes[c] + 1 / sizes[k])

    costs = costs_of(edges)
    for _ in range(len(lattice) - n_regions):
        c, k = edges[costs.argmin()]
        sizes[c] += sizes[k]
        b[c] += (b[k] - b[c]) * sizes[k] / sizes[c]
        labels[labels == k] = edges[edges == k] = c
        between = edges[:, 0] != edges[:, 1]
        edges, costs = edges[between], costs[between]
        changed = (edges == c).any(axis=1)
        costs[changed] = costs_of(edges[changed])
    left, labels = np.unique(labels, return_inverse=True)
    ranks = (-sizes[left]).argsort(kind="stable").argsort()
    return ranks[labels].reshape(lattice.shape)


def row_regions(fitted_map: Any, n_regions: int, X: Any = None) -> np.ndarray:
    """Return the one of :func:`regions` in which each row is drawn."""
    return regions(fitted_map, n_regions).ravel()[row_nodes(fitted_map, X)]


def lattice_of(fitted_map: Any) -> Any:
    """Return a fitted map's lattice, or say that it has none."""
    check_is_fitted(model := last_step(fitted_map)[0])
    if not hasattr(model, "lattice_"):
        raise ValueError(f"{type(model).__name__} has no lattice. Pass a fitted map.")
    return model.lattice_

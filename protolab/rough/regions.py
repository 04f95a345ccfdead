"""Lower and upper approximations, and prototypes made from their means."""

from typing import Any

import numpy as np

from protolab.cmeans.kmeans import means
from protolab.core.rows import Rows, Sums

REGIONS = """What every rough clusterer has.

    Attributes
    ----------
    lower_ : ndarray of shape (n, C)
        True where a row is certainly in a cluster.
    upper_ : ndarray of shape (n, C)
        True where a row is possibly in a cluster.
    boundary_ : ndarray of shape (n,)
        True for a row that is in no lower approximation.
    """


def regions(upper: np.ndarray) -> dict[str, Any]:
    """Return the results that every rough method has."""
    lower = lower_of(upper)
    return {"lower": lower, "upper": upper, "boundary": ~lower.any(axis=1)}


def lower_of(upper: np.ndarray) -> np.ndarray:
    """A point is certainly in a cluster if it is possibly in no other (n x C)."""
    return upper & (np.count_nonzero(upper, axis=1) == 1)[:, None]


def region_sums(upper: np.ndarray, block: Rows) -> Sums:
    """Sum the rows of the C lower approximations, then of the C boundaries."""
    lower = lower_of(upper)
    return block.sums(np.hstack([lower, upper & ~lower]))


def mix_of_means(
    sums: Sums, weights: tuple[float, float, float], previous: np.ndarray
) -> np.ndarray:
    """Mix each cluster's lower, upper and boundary means, in that order.

    A cluster that lacks a lower approximation or a boundary gets its upper mean.
    """
    lower, boundary = sums[: len(previous)], sums[len(previous) :]
    three = [means(region, previous) for region in (lower, lower + boundary, boundary)]
    mixed = sum(weight * mean for weight, mean in zip(weights, three))
    return np.where(lower.occupied & boundary.occupied, mixed, three[1])


def shares(votes: np.ndarray) -> np.ndarray:
    """Scale each row to sum 1."""
    return votes / votes.sum(axis=1, keepdims=True)

"""Indices for choosing the number of clusters. See :doc:`/book/practice/how-many`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from protolab.cmeans.clusterer import Clusterer
from protolab.core.estimator import judging
from protolab.core.rows import Rows, one_hot
from protolab.core.validation import check_count, check_number, last_step

_PARTNERS = 3000  # the most rows that a silhouette measures


def partition_coefficient(fitted: Any, X: Any, y: Any = None) -> float:
    r"""Return the mean of :math:`\sum_c u_{ci}^2`: from 1/C, if all is shared, to 1."""
    u = _judged(fitted, X)[1]
    return float(np.vecdot(u, u).mean())


def neg_xie_beni(fitted: Any, X: Any, y: Any = None) -> float:
    r"""Return minus the Xie–Beni index.

    That is the mean of :math:`\sum_c u_{ci}^2 d_{ci}^2`, over the squared distance
    between the two closest prototypes. The power is 2 whatever m is.
    """
    rows, u, _, b = _judged(fitted, X)
    scatter, apart = np.vdot(u**2, rows.distances(b)), pdist(b, "sqeuclidean").min()
    return -float(scatter / (len(rows) * apart)) if apart else -np.inf


def silhouette(fitted: Any, X: Any, y: Any = None) -> float:
    """Return the rows' mean silhouette, from −1 to 1.

    Of over 3,000 rows, it measures a fixed sample of that many. Rows with missing
    values are compared on the features that both have, scaled up to all the features.
    """
    return float(_silhouettes(*_judged(fitted, X)[:3])[0].mean())


def fuzzy_silhouette(fitted: Any, X: Any, y: Any = None) -> float:
    """Return :func:`silhouette`, weighting a row by its top degree less its next."""
    widths, u = _silhouettes(*_judged(fitted, X)[:3])
    second, first = np.sort(u, axis=1)[:, -2:].T
    return float(np.average(widths, weights=first - second + 1e-300))


def neg_rough_davies_bouldin(
    fitted: Any, X: Any, y: Any = None, *, lower_weight: float = 0.7
) -> float:
    """Return minus a rough Davies–Bouldin index, for a rough or a crisp clusterer.

    A cluster's spread is the mean distance to its prototype: that of its lower
    approximation, with ``lower_weight``, and that of its boundary, with the rest. If
    it lacks one, the other counts in full. Each cluster is then paired with the one
    for which their summed spreads are largest, over the distance between them.
    """
    w = check_number("lower_weight", lower_weight, at_least=0, at_most=1)
    rows, u, _, b = _judged(fitted, X)
    d, upper = np.sqrt(rows.distances(b)).T, u.T > 0
    sure = upper.sum(axis=0) == 1
    parts = np.array([upper & sure, upper & ~sure])
    sizes = parts.sum(axis=2)
    if not (upper.any(axis=1).all() and pdist(b).all()):
        return -np.inf
    shares = np.where(sizes.all(axis=0), [[w], [1 - w]], sizes > 0)
    spreads = (shares * (parts * d).sum(axis=2) / sizes.clip(1)).sum(axis=0)
    apart = np.sqrt(Rows(b).distances(b)) + np.diag(np.full(len(b), np.inf))
    return -float(((spreads + spreads[:, None]) / apart).max(axis=1).mean())


def stability(
    model: Any, X: Any, y: Any = None, *, rounds: int = 5, random_state: int = 0
) -> float:
    """Return how well two fits, on two halves of ``X``, agree: 1 fully, 0 by chance.

    Each round splits the rows afresh, fits a copy of ``model`` to each half, and takes
    the adjusted Rand index of their labels for all the rows.
    """
    rng, scores = np.random.default_rng(random_state), []
    for _ in range(check_count("rounds", rounds)):
        halves = np.array_split(rng.permutation(len(X)), 2)
        fits = (clone(model).fit(_safe_indexing(X, half)) for half in halves)
        scores.append(adjusted_rand_score(*(fit.predict(X) for fit in fits)))
    return float(np.mean(scores))


def sweep(model: Any, X: Any, counts: Iterable[int]) -> dict[int, Any]:
    """Fit a copy of ``model`` for each number of clusters, all at one softness.

    An "auto" ``m``, ``lam``, ``beta`` or ``delta`` would differ from fit to fit, and an
    index would compare that too. So each is held at the least value that any fit chose.
    ``GridSearchCV`` can't do that: give it a number.
    """

    def fit(**parameters: Any) -> Any:
        last_step(copy := clone(model))[0].set_params(**parameters)
        return copy.fit(X)

    fits = {C: fit(n_clusters=C) for C in counts}
    ends = {C: last_step(fitted)[0] for C, fitted in fits.items()}
    held = {
        name: min(getattr(end, f"{name}_") for end in ends.values())
        for name in ("m", "lam", "beta", "delta")
        if ends and all(hasattr(end, f"{name}_") for end in ends.values())
    }
    for C, end in ends.items():
        if all(getattr(end, f"{name}_") == value for name, value in held.items()):
            end.set_params(**held)
        else:
            fits[C] = fit(n_clusters=C, **held)
    return fits


def _judged(fitted: Any, X: Any) -> tuple[Rows, np.ndarray, np.ndarray, np.ndarray]:
    """Return the rows, their memberships and labels, and the prototypes."""
    if not isinstance(fitted, Pipeline | Clusterer):
        raise ValueError(
            f"Pass a fitted clusterer, then X; got {type(fitted).__name__}."
        )
    method, rows, b = judging(*last_step(fitted, X))
    if len(b) < 2 or not isinstance(method, Clusterer):
        raise ValueError("An index needs a clusterer with at least 2 clusters.")
    u, labels = method._judge(rows, b)
    return rows, u.astype(np.float64), labels, b.astype(np.float64)


def _silhouettes(
    rows: Rows, u: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Return the silhouettes of the rows, or of a sample, and their memberships."""
    at = np.sort(np.random.default_rng(0).permutation(len(rows))[:_PARTNERS])
    rows, members = rows[at], one_hot(labels[at], u.shape[1])
    Z, seen = rows.filled(rows.mean) - rows.mean, rows.seen().astype(np.float64)

    def work(block: Rows) -> tuple[np.ndarray, np.ndarray]:
        if not rows.nans:
            totals = np.sqrt(block.distances(rows.X)) @ members
            return totals, np.broadcast_to(members.sum(axis=0), totals.shape)
        z, has = Z[block.span], seen[block.span]
        squared, shared = z**2 @ seen.T + has @ Z.T**2 - 2 * z @ Z.T, has @ seen.T
        d = np.sqrt(squared.clip(0) * Z.shape[1] / shared.clip(1))
        return d @ members, (shared > 0) @ members

    totals, counts = rows.gather(work, len(rows))
    own = members > 0
    counts = counts - own
    means = np.divide(totals, counts, out=np.full(own.shape, np.inf), where=counts > 0)
    a, b = means[own], np.where(own, np.inf, means).min(axis=1)
    larger, widths = np.maximum(a, b), np.zeros(len(a))
    known = (larger > 0) & (larger < np.inf)  # a row alone in its cluster gets 0
    widths[known] = (b[known] - a[known]) / larger[known]
    return widths, u[at]

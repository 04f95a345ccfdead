"""Fuzzy c-means, with a power and with entropy. `kmeans.follow` takes the means."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from protolab._fast.kernels import power, softmin
from protolab.cmeans.base import CMeans
from protolab.cmeans.start import Pilot
from protolab.core.rows import Rows
from protolab.core.validation import check_auto, check_table


def degrees(squared: np.ndarray, m: float) -> np.ndarray:
    """Return u ∝ (1/d²)^(1/(m−1)). Prototypes at distance 0 share the whole row."""
    u = power(_nearness(squared)[0], 1 / (m - 1))
    return u / u.sum(axis=1, keepdims=True)


def powered_degrees(squared: np.ndarray, m: float) -> tuple[np.ndarray, np.ndarray]:
    """Return u^m, and each row's Σ_c u^m d². One power of the table does for both."""
    near, least = _nearness(squared)
    share = power(near, 1 / (m - 1))  # u = share / total, and share^m = share · near
    total = share.sum(axis=1, keepdims=True)
    near *= share
    near *= (top := power(1 / total, m))  # the nearest prototype's u^m
    return near, (top * total * least)[:, 0]


def _nearness(squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least d² over each d², which can't overflow, and that least."""
    least = squared.min(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        near = least / squared
    return near if least.all() else np.fmin(near, 1), least  # 0/0 is 1


class FuzzyCMeans(CMeans):
    r"""Fuzzy c-means (FCM). See :doc:`/book/cmeans/fuzzy-c-means`.

    It lowers :math:`J = \sum_i \sum_c u_{ci}^m \|x_i - b_c\|^2`, where each point's
    memberships sum to 1.

    Parameters
    ----------
    m : float > 1 or "auto"
        The fuzzifier. "auto" is halfway from 1 to
        :func:`~protolab.cmeans.critical_m`, and at most 2. If that merges prototypes,
        or loses a cluster that k-means found, it halves m − 1 and fits again.

    Attributes
    ----------
    m_ : float
        The value used.
    objective_ : float
        J at the end.
    history_ : ndarray of shape (n_iter,)
        J after each iteration.

    Examples
    --------
    >>> from protolab import FuzzyCMeans
    >>> fcm = FuzzyCMeans(2, m=2, init=[[0], [9]]).fit([[0], [1], [5], [9], [10]])
    >>> fcm.membership_[2].round(2)
    array([0.5, 0.5])
    """

    m: float | str = "auto"
    crisp = {"m": 1.0}

    def settle(self, pilot: Pilot) -> dict[str, Any]:
        m = check_auto("m", self.m, above=1)
        return {"m": m or min(2.0, (1 + _critical_m(pilot.rows)) / 2)}

    def memberships(self, squared: np.ndarray) -> np.ndarray:
        return degrees(squared, float(self.m))

    def pull(self, squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return powered_degrees(squared, float(self.m))


class EntropyFuzzyCMeans(CMeans):
    r"""Fuzzy c-means with an entropy term. See :doc:`/book/cmeans/fuzzy-c-means`.

    It lowers :math:`J = \sum_i \sum_c u_{ci} (\|x_i - b_c\|^2 + \lambda \ln u_{ci})`.

    Parameters
    ----------
    lam : float > 0 or "auto"
        λ, in squared units of the data. "auto" looks at each pair of k-means
        clusters and takes the smallest between-cluster variance. That is at most
        half the λ at which the pair would merge. If prototypes still merge, or a
        cluster that k-means found is lost, it halves λ and fits again.

    Attributes
    ----------
    lam_ : float
        The value used.
    objective_ : float
        J at the end.
    history_ : ndarray of shape (n_iter,)
        J after each iteration.

    Examples
    --------
    >>> from protolab import EntropyFuzzyCMeans
    >>> model = EntropyFuzzyCMeans(2, init=[[0], [9]]).fit([[0], [1], [9], [10]])
    >>> model.lam_
    20.25
    """

    lam: float | str = "auto"
    crisp = {"lam": 0.0}

    def settle(self, pilot: Pilot) -> dict[str, Any]:
        return {"lam": check_auto("lam", self.lam, above=0) or _auto_lam(pilot)}

    def memberships(self, squared: np.ndarray) -> np.ndarray:
        return self.pull(squared)[0]

    def pull(self, squared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # u = exp(−d²/λ)/Z, and then a row's part of J is −λ ln Z.
        return softmin(squared, float(self.lam))


def critical_m(X: Any) -> float:
    r"""Return the m beyond which the data's mean attracts all of FCM's prototypes.

    It is :math:`1 / (1 - 2\lambda_{max})`, where :math:`\lambda_{max}` is the top
    eigenvalue of the mean outer product of the centred rows scaled to length 1
    (Yu, Cheng and Huang, 2004). It is infinite if :math:`\lambda_{max} \ge 1/2`.
    """
    return _critical_m(Rows(check_table(X)))


def _critical_m(rows: Rows) -> float:
    top = rows.principal_axes(1, unit_rows=True)[0][0]
    return float(1 / (1 - 2 * top)) if 0 < top < 0.5 else np.inf


def _auto_lam(pilot: Pilot) -> float:
    b, sizes = pilot.prototypes[pilot.sizes > 0], pilot.sizes[pilot.sizes > 0]
    if len(b) == 1:  # no pair, and λ has no effect
        return float(pilot.scatters.sum() / sizes[0]) or 1.0
    c, k = np.triu_indices(len(b), 1)
    share = sizes[c] / (sizes[c] + sizes[k])
    return float((share * (1 - share) * pdist(b, "sqeuclidean")).min())

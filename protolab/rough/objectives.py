"""What the rough objectives share: an object's best lower and boundary rows."""

from typing import Any

import numpy as np

from protolab._fast.kernels import power, smallest, softmin
from protolab._fast.sweep import TRACE
from protolab.cmeans.fuzzy_cmeans import degrees
from protolab.core.rows import Rows, one_hot
from protolab.core.validation import check_auto, check_choice
from protolab.rough.regions import REGIONS, regions, shares

OBJECTIVES = (
    REGIONS.rstrip()
    + """
    boundary_membership_ : ndarray of shape (n, C)
        U. With ``lower_``, which is N, it is what J was lowered over.
    lower_weight_ : float
        The value used.
    m_ : float
        The value used.
    objective_ : float
        J at the end.
    history_ : ndarray of shape (n_iter,)
        J after each iteration.
    """
)


def best_rows(
    method: Any, a: np.ndarray, b: np.ndarray, slack: Any = 0.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the N and U that make each object's Σ_c (N_c a_c + g_c b_c) least, and it.

    An object is in one lower approximation, or else in several boundaries, if that is
    cheaper by ``slack``. g is u, or u^m. "entropy" adds λ Σ u ln u.
    """
    (home, at_home, _), C = smallest(a), a.shape[1]
    first, least, next_least = smallest(b)
    is_first = one_hot(first, C, bool)
    is_second = one_hot(smallest(np.where(is_first, np.inf, b))[0], C, bool)
    if method.boundary == "hard":
        U, cost = is_first | is_second, least + next_least
    elif method.boundary == "fuzzy":
        U = degrees(b, method.m)
        cost = np.einsum("ic,ic->i", power(U, method.m), b)
    else:
        U, cost = softmin(b, method.lam)
    certain = (at_home < cost + slack) | (C == 1)
    if method.boundary != "hard":
        certain |= (at_home == cost) & (U.max(axis=1) == 1)
        U = np.maximum(U, TRACE * is_second)
    N = one_hot(home, C, bool) & certain[:, None]
    return N, U * ~certain[:, None], np.where(certain, at_home, cost)


def weights_of(method: Any, U: np.ndarray) -> np.ndarray:
    """Return the boundary weights g."""
    return power(U, method.m) if method.boundary == "fuzzy" else U


def memberships_of(N: np.ndarray, U: np.ndarray) -> np.ndarray:
    """Join both rows into memberships that sum to 1."""
    return shares(N + np.where(U > TRACE, U, 0.0))


def results_of(N: np.ndarray, U: np.ndarray, dtype: Any) -> dict[str, Any]:
    """Return the fitted attributes that N and U give."""
    U = U.astype(dtype)
    return regions(N | (U > 0)) | {"boundary_membership": U}


def is_modest(rows: Rows, N: np.ndarray, widest: float = 1 / 3) -> bool:
    """Say whether each lower approximation has rows, and the boundary not too many."""
    sizes = np.einsum("i,ic->c", rows.weighted(), N)
    return bool(sizes.all() and sizes.sum() >= (1 - widest) * rows.total())


def first_values(method: Any, usual: dict[str, tuple[float, float]]) -> dict[str, Any]:
    """Return w and m, given the usual ones for each kind of boundary."""
    check_choice("boundary", method.boundary, usual)
    w = check_auto("lower_weight", method.lower_weight, above=0, below=1)
    m = check_auto("m", method.m, above=1)
    usual_w, usual_m = usual[method.boundary]
    return {"lower_weight": w or usual_w, "m": m or usual_m}

"""The exact update of one object at a time, for the objectives over pairs.

It charges each object as `rough.pairs` describes, from sums that it keeps running.
Regions are numbered as in `region_sums`: C lower approximations, then C boundaries.
A vector is stored centred, as (x, ‖x‖²), so that one moment holds both Σh·x and
Σh·‖x‖². With dissimilarities a "vector" is a row of D, and the moment is Q itself.
"""

from typing import Any, NamedTuple

import numpy as np

from protolab._fast.threads import compiled

BOUNDARIES = ("hard", "fuzzy", "entropy")
HARD, FUZZY, ENTROPY = range(3)

# Condition C3 puts a boundary object in two clusters or more. If the best row lies
# wholly on one, the runner-up gets this much: a legal row, with the same J.
TRACE = 1e-30

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract", "reassoc"}}
_inline = compiled(forceinline=True, **_OPTIONS)


class Boundary(NamedTuple):
    """What a boundary row may be. ``kind`` is its place in `BOUNDARIES`."""

    kind: int
    m: float
    lam: float


class Terms(NamedTuple):
    """The terms of a J that sums over pairs.

    ``lower`` and ``boundary`` weigh the pairs inside those regions. With ``centres``,
    J also has the pairs across them, measured to the centres with the weight ``w``.
    """

    lower: float
    boundary: float
    w: float
    centres: bool = False
    sequential: bool = False
    precomputed: bool = False


@compiled(**_OPTIONS)
def sweep(
    rule: Boundary,
    terms: Terms,
    Z: np.ndarray,
    centres: np.ndarray,
    mass: np.ndarray,
    moment: np.ndarray,
    lower: np.ndarray,
    U: np.ndarray,
    guard: float,
) -> float:
    """Give each object in turn its best rows, in place. Return the largest change.

    An object moves only if that saves more than ``guard``, or rounding could cycle.
    """
    C, w = len(centres), terms.w
    n, width = Z.shape
    if not (
        lower.shape == U.shape == (n, C)
        and len(mass) == 2 * C
        and moment.shape == (2 * C, n if terms.precomputed else width)
        and centres.shape[1] == width - (not terms.precomputed)
        and (not terms.precomputed or n == width)
    ):
        raise ValueError("The objects, their rows and the sums differ in shape.")
    a, b, u, now = np.empty(C), np.empty(C), np.empty(C), np.zeros(2 * C)
    at_centre, largest = np.zeros(2 * C), 0.0
    if terms.centres:
        for c in range(C):
            _measure_centre(c, centres, mass, moment, at_centre)
    for k in range(len(Z)):
        current = 0.0
        for c in range(C):
            B = C + c
            now[c], now[B] = lower[k, c], _weight(rule, U[k, c])
            squared = q_lower = q_boundary = 0.0
            if terms.precomputed:
                q_lower, q_boundary = moment[c, k], moment[B, k]
            else:
                d = centres.shape[1]
                for j in range(d):
                    squared += (Z[k, j] - centres[c, j]) ** 2
                    q_lower += Z[k, j] * moment[c, j]
                    q_boundary += Z[k, j] * moment[B, j]
                q_lower = mass[c] * Z[k, d] - 2 * q_lower + moment[c, d]
                q_boundary = mass[B] * Z[k, d] - 2 * q_boundary + moment[B, d]
            a[c], b[c] = 2 * terms.lower * q_lower, 2 * terms.boundary * q_boundary
            if terms.centres:  # subtracting `now` takes object k out
                a[c] += w * (mass[B] - now[B]) * squared
                a[c] += (1 - w) * (at_centre[B] - now[B] * squared)
                b[c] += (1 - w) * (mass[c] - now[c]) * squared
                b[c] += w * (at_centre[c] - now[c] * squared)
            a[c], b[c] = max(a[c], 0.0), max(b[c], 0.0)
            current += now[c] * a[c] + now[B] * b[c]
            if rule.kind == ENTROPY and U[k, c] > 0:
                current += rule.lam * U[k, c] * np.log(U[k, c])
        # A far object's costs have a rounding of their own.
        slack = guard if terms.precomputed else max(guard, 1e-12 * Z[k, width - 1])
        home, cost = _best_rows(rule, a, b, u)
        if not cost < current - slack:
            continue
        for c in range(C):
            share = u[c] if home < 0 else 0.0
            largest = max(largest, abs(share - U[k, c]), abs((c == home) - now[c]))
            lower[k, c], U[k, c] = c == home, share
            steps = (c == home) - now[c], _weight(rule, share) - now[C + c]
            if steps == (0.0, 0.0):
                continue
            for side in range(2):
                if steps[side]:
                    mass[side * C + c] += steps[side]
                    for j in range(Z.shape[1]):
                        moment[side * C + c, j] += steps[side] * Z[k, j]
            if terms.sequential:
                _refresh_centre(c, w, centres, mass, moment)
            if terms.centres:
                _measure_centre(c, centres, mass, moment, at_centre)
    return largest


@_inline
def _best_rows(
    rule: Boundary, a: np.ndarray, b: np.ndarray, u: np.ndarray
) -> tuple[int, float]:
    """Return the best lower cluster (−1 if the row ``u`` is better), and the cost."""
    C, home, first, second = len(a), 0, 0, 1
    at_home, least, next_least = a[0], b[0], np.inf
    for c in range(1, C):  # selections alone, since branches would be mispredicted
        home, at_home = c if a[c] < at_home else home, min(a[c], at_home)
        second = first if b[c] < least else c if b[c] < next_least else second
        first = c if b[c] < least else first
        least, next_least = min(b[c], least), min(max(b[c], least), next_least)
    cost, total = np.inf, 0.0
    if C > 1 and rule.kind == HARD:
        cost = b[first] + b[second]
        for c in range(C):
            u[c] = (c == first) | (c == second)
    elif C > 1:  # as `objectives.best_rows`, which compiled code cannot call
        for c in range(C):
            if b[c] == b[first]:
                u[c] = 1.0
            elif rule.kind == ENTROPY:
                u[c] = np.exp((b[first] - b[c]) / rule.lam)
            else:
                u[c] = _power(b[first] / b[c], 1 / (rule.m - 1))
            total += u[c]
        if rule.kind == ENTROPY:
            cost = b[first] - rule.lam * np.log(total)
        else:
            cost = b[first] / _power(total, rule.m - 1)
        for c in range(C):
            u[c] /= total
        u[second] = max(u[second], TRACE)
    if a[home] < cost or (a[home] == cost and total == 1):
        cost = a[home]
    else:
        home = -1
    return home, cost


@_inline
def _power(x: float, exponent: float) -> float:
    return x if exponent == 1 else x * x if exponent == 2 else x**exponent


@_inline
def _weight(rule: Boundary, u: float) -> float:
    return _power(u, rule.m) if rule.kind == FUZZY and u > 0 else u


@_inline
def _measure_centre(
    c: int, centres: np.ndarray, mass: np.ndarray, moment: np.ndarray, out: np.ndarray
) -> None:
    """Set Q(centre) for both regions of cluster c."""
    C, d = centres.shape
    for r in (c, C + c):
        total = moment[r, d]
        for j in range(d):
            total += centres[c, j] * (mass[r] * centres[c, j] - 2 * moment[r, j])
        out[r] = total


@_inline
def _refresh_centre(
    c: int, w: float, centres: np.ndarray, mass: np.ndarray, moment: np.ndarray
) -> None:
    """Apply `mix_of_means` to one cluster, unless a mass is mere rounding residue."""
    L, B = c, len(centres) + c
    for j in range(centres.shape[1]):
        if min(mass[L], mass[B]) > 1e-6:
            centres[c, j] = (
                w * moment[L, j] / mass[L] + (1 - w) * moment[B, j] / mass[B]
            )
        elif min(mass[L], mass[B]) == 0 and max(mass[L], mass[B]) > 1e-6:
            centres[c, j] = (moment[L, j] + moment[B, j]) / (mass[L] + mass[B])

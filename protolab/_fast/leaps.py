"""A quicker way to where a run would come to rest."""

from typing import Any

import numpy as np

from protolab.core.loop import State, run
from protolab.core.rows import Rows


def near_rest(
    method: Any, rows: Rows, start: np.ndarray, tol: float, most: int
) -> State:
    """Return a state from which a run of the method has little left to do.

    J's gradient is twice mass · (b − mean). From how that changed over the last steps,
    L-BFGS learns J's curvature, and leaps past the means. A rule with no J has the same
    "gradient", but nothing to say that it went too far, so every leap is kept short.
    """
    method, mass, pairs = method._with(tol=tol, max_iter=most), 0.0, list[tuple]()
    last_b, last_slope, last_J, means = start, 0.0, np.inf, start
    for state in run(method, rows, start, "start"):
        if len(state.sums.mass) != len(start):
            break  # a mix of regions' means has no gradient, and leaps only delay it
        if state.block != "prototypes":
            continue
        if state.sums.cost > last_J:  # it went too far
            state.prototypes = means + (state.before - means) / 3
            continue
        b, means = state.before, state.prototypes
        if state.iteration == most or method._stop_reason(rows, state):
            break
        mass = np.maximum(state.sums.mass, mass / 2 + 1e-200)  # or an emptied one flies
        step, slope = b - last_b, state.sums.mass * (b - means)
        if (curvature := np.vdot(step, change := slope - last_slope)) > 0:
            pairs = [(step, change, curvature), *pairs[:7]]
            gain = curvature / np.vdot(change, change / mass)
            leap = _leap(slope, gain / mass, pairs)
            reach = np.vdot(mass * step, step) + np.vdot(slope / mass, slope)
            length = (np.vdot(mass * leap, leap) / reach) ** 0.5
            state.prototypes = b - leap / max(length / 4, 1)
        else:  # it is leaving a saddle, so it speeds up
            state.prototypes = means + 2 * step
        last_b, last_slope, last_J = b, slope, state.sums.cost
    state.prototypes = means
    return state


def _leap(slope: np.ndarray, usual: np.ndarray, pairs: list[tuple]) -> np.ndarray:
    """Divide the slope by each step's curvature, and scale what is left as usual."""
    (step, change, curvature), *older = pairs
    left = slope - (along := np.vdot(step, slope) / curvature) * change
    rest = _leap(left, usual, older) if older else usual * left
    return rest + (along - np.vdot(change, rest) / curvature) * step

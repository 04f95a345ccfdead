"""Where a clusterer's runs begin: one sample, and one search for k-means' minimum."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from protolab._fast import limits
from protolab._fast.kernels import merging_costs, smallest
from protolab._fast.nearest import nearest, savers
from protolab.core.loop import State, ending, progress, run
from protolab.core.rows import Rows

TOL = 2e-3  # of a pilot's k-means. A looser `tol` shortens the search too.

_PATIENCE = 16  # fruitless trials, after which a search ends


@dataclass(eq=False)
class Pilot:
    """What k-means finds, from ``init`` if that is an array, or else by its search.

    It is run only if it is asked for. Sizes and scatters count the rows' weights, and
    either may be 0.

    Attributes
    ----------
    prototypes : ndarray of shape (C, d)
    sizes : ndarray of shape (C,)
        How many rows each cluster has.
    scatters : ndarray of shape (C,)
        Each cluster's sum of squared distances to its prototype.
    """

    method: Any
    k_means: Any
    rows: Rows
    rng: np.random.Generator
    start: Any = None

    @cached_property
    def prototypes(self) -> np.ndarray:
        init = self.method.init if self.start is None else self.start
        start = self.search() if isinstance(init, str) else init
        return ending(self.k_means, self.rows, start).prototypes

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.rows.sizes(self.two_nearest[0], len(self.prototypes))

    @cached_property
    def scatters(self) -> np.ndarray:
        labels, squared, _ = self.two_nearest
        return self.rows.sizes(labels, len(self.prototypes), squared)

    @cached_property
    def two_nearest(self) -> list[np.ndarray]:
        """Each row's label, and its squared distances to its two nearest prototypes."""
        rows, b = self.rows, self.prototypes
        return rows.gather(lambda block: smallest(block.distances(b)), len(b))

    def on_sample(self) -> "Pilot":
        """Return the pilot of a sample that has all these clusters."""
        rows, b = self.rows, self.prototypes
        return replace(self, rows=sample(rows, _size(rows, 4 * len(b)), b), start=b)

    def kept_by(self, prototypes: np.ndarray) -> bool:
        """Say whether prototypes give these clusters, or those of as good a k-means."""
        if self._shares_clusters(prototypes):
            return True
        other = replace(self, start=prototypes)
        as_good = other.scatters.sum() <= 1.001 * self.scatters.sum()
        return as_good and other._shares_clusters(prototypes)

    def _shares_clusters(self, prototypes: np.ndarray) -> bool:
        """A cluster may gain and lose as many rows as k-means was unsure of, and 2%."""
        rows, C = self.rows, len(prototypes)
        before, first, second = self.two_nearest
        after = nearest(rows, prototypes)[0]
        moved = sum(rows.sizes(side, C, before != after) for side in (before, after))
        unsure = rows.sizes(before, C, second < 1.5**2 * first)
        return bool((moved <= unsure + 0.02 * self.sizes)[self.sizes > 0].all())

    def starts(self, all_run: bool = True) -> Iterator[np.ndarray]:
        """Yield the starts that ``init`` names, or else the one with the lowest J."""
        rows, init, count = self.rows, self.method.init, self.method.n_init
        if not isinstance(init, str):
            return iter([init])
        drawn = map(self._draw, range(count))
        if all_run or count == 1:
            return drawn
        return iter([min(drawn, key=lambda b: rows.total(nearest(rows, b)[1]))])

    def _draw(self, index: int) -> np.ndarray:
        rows, method = self.rows, self.method
        if method.init == "random":
            return _random_rows(rows, method.n_clusters, self.rng)
        if method.init != "k-means":
            return _plus_plus(rows, method, self.rng)
        if not index:
            return self.prototypes
        return replace(self, start=_plus_plus(rows, method, self.rng)).prototypes

    def search(self) -> np.ndarray:
        """Return a start from which k-means reaches a low minimum of J."""
        rows, rng, C = self.rows, self.rng, self.method.n_clusters
        size, guess = _size(rows, C), None
        if len(rows.order) > size:
            few = rows[rows.order[:: 4 * len(rows.order) // size]]
            guess = _seeded(few, min(C, 128), rng)
        with progress(self.method, None, "start") as tick:
            best, *others = self._trials(sample(rows, size, guess, rng.uniform()), tick)
        if guess is None:  # the fit repeats the best trial, so as to have a history
            return best.start
        # A sample can't rank ends that are close. A few steps on all the rows can.
        close = [end for end in others[:3] if end.objective < 1.01 * best.objective]
        if close:
            steps = (self._trial(rows, end.prototypes, 2) for end in (best, *close))
            best = min(steps, key=lambda end: end.objective)
        return best.prototypes

    def _trials(self, some: Rows, tick: Callable) -> list[State]:
        """Return the different ends of some runs on a sample, the lowest first.

        A trial adds prototypes where they save most, and merges as many where that
        costs least. After a failure, every other trial starts afresh instead.
        """
        rng, C, failures = self.rng, self.method.n_clusters, 0
        ends = [self._trial(some, _seeded(some, C, rng))]
        # The budget is a share of the fit's own cost, where a pass has an overhead too.
        # A short fit spares less. A small table affords more, and a gain of 3% is free.
        n, cost = len(self.rows), C * (some.X.shape[1] + 4)
        trials = min(0.8 * n * cost / (len(some) * cost + 5e5), (n * cost / 1e6) ** 0.3)
        trials += 1000 / n * (ends[0].iteration + 2)
        trials *= TOL / self.k_means.tol
        trials *= 21 - 20 * some.seen().mean()  # missing values add many minima
        trials *= C > 1
        while trials > 0.05 and failures < _PATIENCE and ends[0].objective > 0:
            if afresh := failures % 2:
                start = _seeded(some, C, rng)
            else:
                grown = _grown(some, ends[0].prototypes, min(C // 3 + 1, 64), rng)
                start = _merged(some, self._trial(some, grown, 2), C, rng)
            end = self._trial(some, start)
            gain = 1 - end.objective / ends[0].objective
            trials -= 1 - np.clip(30 * gain, 0, 1)
            failures += gain < 0.01 / C
            if abs(gain) > 3e-4:
                ends = sorted([*ends, end], key=lambda end: end.objective)
            else:  # the same minimum; from another start, it is likely to be the best
                ends[0] = end if gain > 1e-9 else ends[0]
                failures += afresh * _PATIENCE // 2
            tick()
        return ends

    def _trial(self, some: Rows, start: np.ndarray, most: int = 30) -> State:
        """Run k-means for as long as J falls quickly. That needs no scale."""
        for state in run(self.k_means, some, start):
            state.scale, state.start, J = 0.0, start, state.history[-2:]
            slow = len(J) == 2 and J[0] - J[1] <= self.k_means.tol / 6 * J[1]
            if state.block == "prototypes" and (slow or state.iteration == most):
                break
        return state


def _size(rows: Rows, n_clusters: int) -> int:
    return max(limits.SAMPLE_ROWS, 16 * n_clusters, len(rows) // 8)


def sample(rows: Rows, size: int, guess: Any, offset: float = 0.5) -> Rows:
    """Draw about ``size`` rows, weighted to stand for all. The rows' order has no say.

    Half the chance goes by a row's cost at the prototypes ``guess``, and half evenly to
    their clusters. So a few rows that deserve a prototype are all but sure to be drawn.
    """
    if len(order := rows.order) <= size:
        return rows[order]
    labels, costs = nearest(rows, guess)
    sizes = rows.sizes(labels, 0)
    even = rows.weighted(1 / np.where(sizes, sizes, 1)[labels])
    halves = (_chances(scores, size / 2) for scores in (even, rows.weighted(costs)))
    chances = np.minimum(sum(halves), 1)[order]
    drawn = np.diff(np.floor(chances.cumsum() + offset), prepend=0) > 0
    some = rows[order[drawn]]
    return Rows(some.X, some.weighted(1 / chances[drawn]), rows.nans)


def _chances(scores: np.ndarray, total: float) -> np.ndarray:
    """Scale scores to about this total. What would exceed 1 goes to the others."""
    chances = np.zeros(len(scores))
    while chances.sum() < 0.9 * total and (rest := scores @ (chances < 1)) > 0:
        chances = np.minimum(scores * ((total - (chances == 1).sum()) / rest), 1)
    return chances


def _drawn_by(chances: np.ndarray, uniform: np.ndarray) -> np.ndarray:
    """Turn numbers in [0, 1) into indices that have these relative chances."""
    below = chances.cumsum()
    return below.searchsorted(uniform * below[-1], "right").clip(max=len(below) - 1)


def _as_prototypes(rows: Rows, at: np.ndarray) -> np.ndarray:
    return rows[at].filled(rows.mean if rows.nans else 0).astype(np.float64)


def _random_rows(rows: Rows, C: int, rng: np.random.Generator) -> np.ndarray:
    """Draw distinct rows, by their weights."""
    first, place = rows.distinct()
    weights = np.bincount(first[place], rows.weighted())
    pool, weights = np.flatnonzero(weights), weights[weights > 0]
    if len(pool) < C:
        return _as_prototypes(rows, np.resize(pool, C))
    chances = weights / weights.sum() if np.ptp(weights) else None
    return _as_prototypes(rows, rng.choice(pool, C, replace=False, p=chances))


def _plus_plus(rows: Rows, method: Any, rng: np.random.Generator) -> np.ndarray:
    """k-means++: draw a few rows by their cost, and keep the one that saves most."""
    C, stream = method.n_clusters, np.random.RandomState(rng.integers(2**31))
    b = [_as_prototypes(rows, _drawn_by(rows.weighted(), stream.uniform(size=1)))]
    costs = nearest(rows, b[0])[1]
    with progress(method, C - 1, "k-means++") as tick:
        for _ in range(C - 1):
            tries = stream.uniform(size=2 + int(np.log(C)))
            at = _drawn_by(rows.weighted(costs), tries)
            b.append(savers(rows, _as_prototypes(rows, at), costs, 1))
            tick()
    return np.vstack(b)


def _seeded(rows: Rows, C: int, rng: np.random.Generator) -> np.ndarray:
    """Do as k-means++, but several prototypes at a time."""
    b = _as_prototypes(rows, _drawn_by(rows.weighted(), rng.uniform(size=1)))
    costs = nearest(rows, b)[1]
    while more := min(C - len(b), len(b) // 2 + 1, 32):
        at = _drawn_by(rows.weighted(costs), rng.uniform(size=4 * more))
        b = np.vstack([b, savers(rows, _as_prototypes(rows, at), costs, more)])
    return b


def _grown(rows: Rows, b: np.ndarray, count: int, rng: Any) -> np.ndarray:
    """Add ``count`` prototypes, each the one among some candidates that saves most.

    A candidate lies on a costly row, or part of the way there from that row's
    prototype: in many dimensions, a row is nearer to that than to any other row.
    """
    (labels, costs), homes = nearest(rows, b), b
    while more := min(len(homes) + count - len(b), 32):
        at = _drawn_by(rows.weighted(costs), rng.uniform(size=16 + 4 * more))
        home, shares = homes[labels[at]], 0.5 ** (np.arange(len(at)) % 4)[:, None]
        offered = home + shares * (rows[at].filled(home) - home)
        b = np.vstack([b, savers(rows, offered, costs, more)])
    return b


def _merged(rows: Rows, state: State, count: int, rng: Any) -> np.ndarray:
    """Merge the clusters that raise J least, a pair at a time, as in Ward's method.

    First each is split by whether its rows have one feature. Rows that have different
    features are hardly compared, so they may have been put together by chance.
    """
    lacks, C = 1 - rows.seen(), len(state.prototypes)
    j = _drawn_by(rows.weighted() @ lacks, rng.uniform())
    sums = rows.sums_by_label(state.labels + C * (lacks[:, j] > 0), 2 * C)
    used = sums.occupied.any(axis=1) | (np.arange(2 * C) < C)
    b = np.tile(state.prototypes, (2, 1))
    b = np.divide(sums.moment, sums.mass, out=b, where=sums.occupied)[used]
    mass = (sums.mass[used] / rows.total()).clip(1e-150) + np.zeros_like(b)
    costs = np.array([merging_costs(b, mass, c) for c in range(len(b))])
    kept = np.ones(len(b), dtype=bool)
    for _ in range(len(b) - count):
        c, k = sorted(divmod(int(costs.argmin()), len(b)))
        mass[c] += mass[k]
        b[c] += mass[k] / mass[c] * (b[k] - b[c])
        kept[k], costs[k], costs[:, k] = False, np.inf, np.inf
        costs[c] = costs[:, c] = np.where(kept, merging_costs(b, mass, c), np.inf)
    return b[kept]

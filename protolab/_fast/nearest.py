"""Each row's nearest prototype: quickly, and always exactly."""

from typing import Any

import numpy as np

from protolab._fast import limits, threads
from protolab._fast.kernels import most_saving, smallest
from protolab._fast.product import LONGEST, Product
from protolab._fast.threads import compiled
from protolab.core.rows import Rows, Sums, middle_of


class Nearest:
    """Finds each row's cheapest prototype, where a cost is a squared distance.

    With ``blur``, a C x d table of variances about the prototypes, it is the expected
    squared distance, times each prototype's ``scale``. Many prototypes are screened by
    a product in float32, but no result carries its rounding.
    """

    def __init__(
        self, rows: Rows, b: np.ndarray, blur: Any = None, scale: Any = 1.0
    ) -> None:
        self.rows, self.b, self.scale = rows, b, scale
        self.blur = blur if blur is None or rows.nans else blur.sum(1, keepdims=True)
        (C, d), self.product = b.shape, None
        self.width = max(C, d // 2)  # the cells that a row needs
        if C >= limits.PRODUCT_PROTOTYPES and b.size * len(rows) > limits.PRODUCT_WORK:
            product = Product(rows, b, dtype=np.float32)
            lines, self.width = product.coefficients, (C + d) // 2 + 1
            if self.blur is not None:
                lines[:, d:-1] += self.blur / product.unit**2
            if lines.max() < LONGEST:
                self.product, self.lines = product, (lines * scale).astype(np.float32)

    def __call__(self, block: Rows) -> tuple[np.ndarray, ...]:
        """Return labels, their costs, and what every other prototype's cost reaches."""
        if not (product := self.product):
            return self._subtracting(block)
        features, scale = product.features(block), float(np.max(self.scale))
        labels, least, second = smallest((self.lines @ features.T).T)
        # A contender b has ‖b‖ ≤ ‖x‖ + √cost, which bounds the terms of its sum.
        length, second = features[:, -1].astype(float), second.astype(float)
        rounding = product.error * (8 * scale * length + 2 * abs(second)) + 1 / LONGEST
        others = (second - rounding) * product.unit**2
        close = np.flatnonzero(~(second - least > rounding) | (length >= LONGEST))
        costs = block.distances_from(self.b, labels)
        if self.blur is not None:
            costs += np.vecdot(self.blur[labels], block.seen())
            costs *= np.broadcast_to(self.scale, (len(self.b), 1))[labels, 0]
        if len(close):
            labels[close], costs[close], others[close] = self._subtracting(block[close])
        return labels, costs, others

    def _subtracting(self, block: Rows) -> tuple[np.ndarray, ...]:
        table = block.distances(self.b)
        if self.blur is not None:
            blurs = np.einsum("cj,ij->ci", self.blur, block.seen())
            table = ((table.T + blurs) * self.scale).T
        return smallest(table)

    def each(self) -> list[np.ndarray]:
        """Do so for all the rows."""
        return self.rows.gather(self, self.width)

    def sums(self, summed: Any = None, note: Any = None) -> tuple[np.ndarray, Sums]:
        """Label all the rows, and add them up by label, or else those of ``summed``."""
        labels = np.empty(len(self.rows), dtype=np.intp)

        def work(block: Rows) -> Sums:
            labels[block.span], costs, others = self(block)
            if note:
                note(block.span, costs, others)
            terms = block if summed is None else summed[block.span]
            return terms.sums_by_label(labels[block.span], len(self.b), costs)

        return labels, self.rows.add_up(work, self.width)


def nearest(rows: Rows, prototypes: np.ndarray) -> list[np.ndarray]:
    """Return each row's nearest prototype, and its squared distance from it."""
    return Nearest(rows, prototypes).each()[:2]


def savers(rows: Rows, offered: np.ndarray, costs: np.ndarray, count: int) -> Any:
    """Take, one by one, the offered prototypes that lower ``costs`` most; and do so."""
    table = np.empty((len(rows), len(offered)), rows.X.dtype, order="F")
    many = min(offered.shape) >= limits.PRODUCT_PROTOTYPES
    product, usual = many and Product(rows, offered), many and float(middle_of(costs))

    def work(block: Rows) -> int:
        if product:  # its rounding is far below a usual cost
            part, taken, _ = product.costs(block, None, usual)
            np.add(part, taken[:, None].astype(part.dtype), out=table[block.span])
        else:
            table[block.span] = block.distances(offered)
        return 0

    rows.add_up(work, len(offered))
    return offered[most_saving(table.T, costs, rows.weighted(), count)]


class Assignment:
    """Does as `Nearest.sums` while the prototypes move, and skips the settled rows.

    A row's *margin* is how much farther than its own prototype every other one lies.
    By the triangle inequality, an update uses up no more of it than the step of the
    row's prototype, plus the longest step of another within the cluster's *reach*. Only
    rows with none left are measured again, and only those that then move are summed.
    """

    def __init__(self, rows: Rows, summed: Rows | None = None) -> None:
        self.rows, self.summed = rows, summed
        self.margins: Any = None
        self.measured: Any = None  # the rows whose margins are new

    def __call__(self, b: np.ndarray) -> tuple[np.ndarray, Sums]:
        """``b`` must be the means of the last sums, or their cost will be wrong."""
        search, n = Nearest(self.rows, b), len(self.rows)
        if self.margins is None or not self._amend(search):
            if tracked := n * b.size > limits.MARGIN_WORK:
                self.margins, self.spans = np.empty((2, n))
            self.labels, self.sums = search.sums(self.summed, tracked and self._note)
            self.fresh, self.measured = self.sums, slice(None)
            # A row with missing values may be near two prototypes that are far apart.
            self.reach = np.full(len(b), np.inf if self.rows.nans else 0.0)
        self.before = b
        return self.labels, self.sums

    def _note(self, at: Any, costs: np.ndarray, others: np.ndarray) -> None:
        own, other = np.sqrt(costs), np.sqrt(np.maximum(others, 0))
        self.margins[at], self.spans[at] = other * (1 - 1e-9) - own, other + own

    def _amend(self, search: Nearest) -> bool:
        """Measure only the rows in doubt, if that is quick and safe."""
        rows, b, labels = self.rows, search.b, self.labels
        squares = (b - self.before) ** 2
        steps = np.sqrt(squares.sum(axis=1))
        np.maximum.at(self.reach, labels[self.measured], self.spans[self.measured])
        self.reach += steps
        doubtful = self.measured = _use_up(self.margins, labels, b, steps, self.reach)
        if len(doubtful) > limits.MARGIN_SHARE * len(rows):
            return False

        def work(part: slice) -> tuple[np.ndarray, ...]:
            own, costs, others = search(rows[at := doubtful[part]])
            self._note(at, costs, others)
            moved = own != labels[at]
            return at[moved], own[moved], costs[moved]

        sums, fresh = self.sums, self.fresh
        sums = Sums(sums.mass, sums.moment, sums.cost - (sums.mass * squares).sum())
        if len(doubtful):
            found = threads.collect(work, len(doubtful), 2 * search.width)
            at, own, costs = map(np.concatenate, zip(*found))
            movers, former = (self.summed or rows)[at], labels[at]
            paid = rows[at].distances_from(b, former)
            sums += movers.sums_by_label(own, len(b), costs)
            sums -= movers.sums_by_label(former, len(b), paid)
            labels[at] = own
        self.sums = sums
        # A sum that has lost much of its size has lost digits too.
        kept = (sums.mass >= fresh.mass / 2).all() and sums.cost >= fresh.cost / 2
        return bool(kept and (sums.occupied == fresh.occupied).all())


@compiled(fastmath={"contract", "reassoc"})
def _use_up(
    margins: np.ndarray,
    labels: np.ndarray,
    b: np.ndarray,
    steps: np.ndarray,
    reach: np.ndarray,
) -> np.ndarray:
    """Lower the margins in place, and list the rows that have none left."""
    if len(margins) != len(labels) or not len(b) == len(steps) == len(reach):
        raise ValueError("There must be a margin for each row, and a step for each b.")
    used, longest_first = steps.copy(), np.argsort(-steps)
    for c in range(len(b)):
        for k in longest_first:
            squared = 0.0
            for j in range(b.shape[1]):
                squared += (b[c, j] - b[k, j]) ** 2
            if not steps[k] or (k != c and squared <= reach[c] ** 2):
                used[c] += steps[k]
                break
    doubtful, count = np.empty(len(labels) + 1, np.intp), np.uintp(0)
    for i in range(len(labels)):  # unsigned indices need no test for counting backward
        label = np.uintp(labels[i])
        if label >= len(b):
            raise ValueError("A label is out of range.")
        margins[i] = left = margins[i] - used[label]
        doubtful[count] = i
        count += np.uintp(not left > 0)
    return doubtful[:count]

"""Where a map's nodes lie, and who neighbours whom."""

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from protolab.core.rows import middle_of
from protolab.core.validation import (
    check_choice,
    check_count,
    check_items,
    check_memory,
)


def check_shape(shape: Any) -> tuple[int, int]:
    """Return ``shape`` as two positive integers."""
    rows, cols = check_items("shape", shape, ("rows", "cols"))
    return check_count("shape's rows", rows), check_count("shape's cols", cols)


class Lattice:
    """A rectangular or hexagonal grid. Node c is at row c // cols, column c % cols.

    Attributes
    ----------
    steps : ndarray of shape (C, 2)
        Each node's place (down, across) in lattice steps, the unit of σ. On a
        hexagonal lattice, odd rows shift by ½ and rows lie √3/2 apart.
    nodes : ndarray of shape (C, 2)
        The same places, centred and scaled so that the longer side spans [−1, 1].
    step : float
        The length of one lattice step on that scale.
    """

    def __init__(self, shape: tuple[int, int], topology: str = "rectangular") -> None:
        self.shape, self.topology = check_shape(shape), topology
        check_choice("topology", topology, ("rectangular", "hexagonal"))
        rows, cols = self.shape
        needed = 8 * (10 * rows * cols + 3 * rows**2 + 12 * cols**2)
        check_memory(needed, f"A lattice of shape={self.shape}", "Use a smaller shape")
        row, col = np.divmod(np.arange(rows * cols), cols)
        # The nodes are cells of a grid, `down` by `across`. A hexagonal lattice
        # takes every other cell of a grid with half steps.
        self.down, self.across = np.arange(float(rows)), np.arange(float(cols))
        if topology == "hexagonal" and rows > 1:
            self.down, self.across = self.down * 3**0.5 / 2, np.arange(2 * cols) / 2
            col = 2 * col + row % 2
        self.cells = row, col
        self.steps = np.column_stack([self.down[row], self.across[col]])
        extent = self.steps.max(axis=0)
        self.nodes = (2 * self.steps - extent) / (extent.max() or 1)
        self.step = 2 / float(extent.max() or 1)

    def __len__(self) -> int:
        return len(self.steps)

    def edges(self) -> np.ndarray:
        """Return the pairs of nodes one step apart, with shape (n_edges, 2)."""
        return KDTree(self.steps).query_pairs(1.01, output_type="ndarray")

    def smooth(self, values: np.ndarray, sigma: float) -> np.ndarray:
        """Return Σ_k h(c, k)·values[k] for each node c, with h = exp(−‖Δ‖²/2σ²).

        ``values`` has shape (C, k). h is a product of one Gaussian down and one
        across, so no C x C table is made.
        """
        grid = _gaussian(self.across, sigma) @ self.on_grid(values)
        flat = _gaussian(self.down, sigma) @ grid.reshape(len(self.down), -1)
        return flat.reshape(grid.shape)[self.cells]

    def on_grid(self, values: np.ndarray) -> np.ndarray:
        """Lay a (C, k) table out as (down, across, k), with 0 between the nodes."""
        grid = np.zeros((len(self.down), len(self.across), values.shape[1]))
        grid[self.cells] = values
        return grid

    def moments(self, values: np.ndarray, sigma: float) -> tuple[np.ndarray, ...]:
        """Return Σ_k h(c, k), and the h-weighted mean and variance of ``values``."""
        middle = middle_of(values)  # so that an offset costs no digits
        centred, d = values - middle, values.shape[1]
        table = np.column_stack([np.ones(len(self)), centred, centred**2])
        mass, first, second = np.split(self.smooth(table, sigma), [1, 1 + d], axis=1)
        mean = first / mass
        return mass, mean + middle, (second / mass - mean**2).clip(0)


def _gaussian(places: np.ndarray, sigma: float) -> np.ndarray:
    with np.errstate(over="ignore", under="ignore"):  # h = 0 is the right limit
        return np.exp(-0.5 * ((places[:, None] - places) / sigma) ** 2)

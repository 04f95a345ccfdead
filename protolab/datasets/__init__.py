"""The talk's data sets, and generators of fresh samples like them.

The ``load_*`` arrays are those of S. Ubukata's ISCIIA 2026 slides
(github.com/subukata/isciia2026), rounded to 4 decimals as they are there. They ship
as files because NumPy does not promise the same random numbers in every version.
"""

from pathlib import Path
from typing import Any

import numpy as np

from protolab.core.validation import check_count, check_number, own_generator


def _load(name: str) -> np.ndarray:
    return np.loadtxt(Path(__file__).parent / f"{name}.csv", delimiter=",", skiprows=1)


def load_blobs() -> np.ndarray:
    """Return three round groups of 100 points each, with shape (300, 2)."""
    return _load("blobs")


def load_overlap() -> np.ndarray:
    """Return two overlapping groups of 150 points each, with shape (300, 2)."""
    return _load("overlap")


def load_saddle() -> np.ndarray:
    """Return points on the surface z = x² − y², with shape (800, 3)."""
    return _load("saddle")


def load_ring() -> np.ndarray:
    """Return a noisy unit circle, with shape (240, 2)."""
    return _load("ring")


def load_ratings() -> np.ndarray:
    """Return 7 users' ratings of the items A to F. 0 means not rated."""
    return _load("ratings")


def _groups(centres: list, n: int, noise: float, random_state: Any) -> np.ndarray:
    group = np.arange(check_count("n", n)) * len(centres) // n
    noise = check_number("noise", noise, at_least=0)
    return own_generator(random_state).normal(np.array(centres)[group], noise)


def make_blobs(
    n: int = 300, noise: float = 0.55, random_state: Any = None
) -> np.ndarray:
    """Draw three normal groups, one after another, of standard deviation ``noise``."""
    return _groups([(0, 0), (3, 0.4), (1.4, 2.6)], n, noise, random_state)


def make_overlap(
    n: int = 300, noise: float = 0.75, random_state: Any = None
) -> np.ndarray:
    """Draw two normal groups, one after another, of standard deviation ``noise``."""
    return _groups([(0, 0), (2.4, 0)], n, noise, random_state)


def make_saddle(n: int = 800, random_state: Any = None) -> np.ndarray:
    """Draw x and y uniformly from [−1, 1], with z = x² − y²."""
    x, y = own_generator(random_state).uniform(-1, 1, (check_count("n", n), 2)).T
    return np.column_stack([x, y, x**2 - y**2])


def make_ring(
    n: int = 240, noise: float = 0.07, random_state: Any = None
) -> np.ndarray:
    """Draw uniform angles, at radius 1 plus normal noise."""
    rng = own_generator(random_state)
    angle = rng.uniform(0, 2 * np.pi, check_count("n", n))
    radius = rng.normal(1, check_number("noise", noise, at_least=0), n)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def make_figure_eight(
    n: int = 800, noise: float = 0.07, random_state: Any = None
) -> np.ndarray:
    """Draw two noisy unit circles, one after another, that touch at the origin."""
    X = make_ring(n, noise, random_state)
    X[:, 0] += np.where(np.arange(n) < n / 2, -1, 1)
    return X


def make_disc(n: int = 800, random_state: Any = None) -> np.ndarray:
    """Draw points uniformly from the filled unit disc."""
    rng = own_generator(random_state)
    angle = rng.uniform(0, 2 * np.pi, check_count("n", n))
    radius = np.sqrt(rng.uniform(size=n))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def flat_start(side: int = 10) -> np.ndarray:
    """Return the talk's start for the saddle: a flat sheet of side² prototypes."""
    row, col = np.meshgrid(*2 * [np.linspace(-1.155, 1.155, side)], indexing="ij")
    return np.column_stack([col.ravel(), row.ravel(), np.zeros(side**2)])

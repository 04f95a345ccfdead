"""The quick ways to the nearest prototype give what subtracting would."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import protolab as pl


def squared_to(X, b):
    return np.array([np.nansum((X - row) ** 2, axis=1) for row in b]).T


def table(kind, n, d):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(n, d)) / np.sqrt(np.arange(1, d + 1))
    if kind == "gaps":
        X[:, 1:][rng.uniform(size=(n, d - 1)) < 0.2] = np.nan
    if kind == "far rows":
        X[-3:] *= [[1e4], [1e9], [1e25]]
    return X + 1e7 * (kind == "offset")


KINDS = ["plain", "gaps", "far rows", "offset"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("n", "d", "C"), [(20_000, 5, 6), (8000, 2, 150), (1500, 40, 36)]
)
def test_skipping_settled_rows_gives_lloyds_steps(kind, n, d, C):
    X, w = table(kind, n, d), np.random.default_rng(1).uniform(0, 2, n)
    model = pl.KMeans(C, init=np.where(np.isnan(X), 0, X)[:C], max_iter=15, tol=0)
    for step in model.iter_fit(X, w):
        if step.block == "memberships":
            squared = squared_to(X, step.prototypes)
            least = squared.min(axis=1)
            assert_allclose(squared[np.arange(n), step.labels], least, rtol=1e-13)
            assert step.objective == pytest.approx(w @ least, rel=1e-7)
            continue
        pulls = np.eye(C)[step.labels].T * w
        mass = pulls @ ~np.isnan(X)
        means = pulls @ np.nan_to_num(X) / mass.clip(1e-300)
        assert_allclose(step.prototypes[mass > 0], means[mass > 0], 1e-12, 1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_wide_fcm_takes_the_step_that_subtracting_would(kind):
    X = table(kind, 600, 40)
    b = np.where(np.isnan(X), 0, X)[:36]  # so some rows lie on prototypes
    _, step = islice(pl.FuzzyCMeans(36, m=2, init=b).iter_fit(X), 2)
    near = 1 / squared_to(X, b).clip(1e-200)
    pulls = (near / near.sum(axis=1, keepdims=True)).T ** 2
    means = pulls @ np.nan_to_num(X) / (pulls @ ~np.isnan(X))
    assert_allclose(step.prototypes, means, rtol=1e-9, atol=1e-9)


def test_wide_rows_that_tie_go_to_the_lowest_index():
    rng = np.random.default_rng(0)
    X, b = (rng.integers(0, 2, size=(n, 200)) + 1000.0 for n in (2000, 50))
    model = pl.KMeans(50, init=b).fit(b)
    expected = cdist(X, b, "sqeuclidean").argmin(axis=1)
    assert_array_equal(model.predict(X), expected)
    assert_array_equal(model.predict(X.astype(np.float32)), expected)

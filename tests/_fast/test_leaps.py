"""Leaps reach the plain run's end, in fewer passes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import LbfgsInvHessProduct

import protolab as pl
from protolab._fast.leaps import _leap, near_rest
from protolab.core.rows import Rows

X = np.random.default_rng(0).normal(size=(1500, 3)) * [3, 2, 1]
START = pl.KMeans(6, random_state=0).fit(X).cluster_centers_


def test_a_leap_is_scipys_l_bfgs():
    rng = np.random.default_rng(0)
    steps, slope = rng.normal(size=(5, 12)), rng.normal(size=12)
    changes = steps * rng.uniform(0.1, 1, size=12)
    pairs = [(s, y, s @ y) for s, y in zip(steps[::-1], changes[::-1])]
    expected = LbfgsInvHessProduct(steps, changes) @ slope
    assert_allclose(_leap(slope, np.ones(12), pairs), expected)


@pytest.mark.parametrize(
    "model", [pl.FuzzyCMeans(6, m=1.5), pl.EntropyFuzzyCMeans(6, lam=2)], ids=repr
)
def test_leaps_end_where_the_plain_run_does_in_half_the_passes(model):
    model.set_params(init=START, tol=1e-8).fit(X)
    state = near_rest(model._fit[0], Rows(X), START, 1e-8, 1000)
    assert_allclose(state.prototypes, model.cluster_centers_, atol=1e-5)
    assert state.iteration < model.n_iter_ / 2


def test_a_prototype_that_nothing_pulls_stays_put():
    start = np.vstack([START, [1e3, 0, 0]])
    method = pl.EntropyFuzzyCMeans(6, lam=2).fit(X)._fit[0]
    assert near_rest(method, Rows(X), start, 0, 500).prototypes[-1, 0] == 1e3

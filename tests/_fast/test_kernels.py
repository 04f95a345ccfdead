"""Each quick way gives what the plain formula does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax

from protolab._fast.kernels import merging_costs, most_saving, softmin
from protolab.cmeans.fuzzy_cmeans import degrees, powered_degrees

COSTS = 10 ** np.random.default_rng(0).uniform(-8, 3, size=(7, 1300))


@pytest.mark.parametrize("lam", [1e-6, 0.01, 1, 1e4])
def test_softmin_is_scipys_softmax(lam):
    u, least = softmin(COSTS.T.copy(), lam)
    scaled = (COSTS.min(axis=0) - COSTS) / lam
    assert_allclose(u.T, softmax(scaled, axis=0), rtol=1e-12, atol=1e-250)
    expected = COSTS.min(axis=0) - lam * logsumexp(scaled, axis=0)
    assert_allclose(least, expected, rtol=1e-12, atol=1e-15 * lam)


@pytest.mark.parametrize("m", [1.01, 1.3, 2, 9])
def test_the_power_rule_is_numpys_power(m):
    with np.errstate(under="ignore"):
        u = (COSTS.min(axis=0) / COSTS) ** (1 / (m - 1))
        u /= u.sum(axis=0)
        pulls, least = powered_degrees(COSTS.T, m)
        assert_allclose(degrees(COSTS.T, m).T, u, rtol=1e-12, atol=1e-290)
        assert_allclose(pulls.T, u**m, rtol=1e-12, atol=1e-290)
        assert_allclose(least, (u**m * COSTS).sum(axis=0), rtol=1e-12)


def test_the_lazy_choice_of_lines_is_the_greedy_one():
    rng = np.random.default_rng(0)
    table, (costs, weights) = rng.uniform(size=(40, 90)), rng.uniform(size=(2, 90))
    left = costs.copy()
    for line in most_saving(table, costs, weights, 12):
        assert line == (np.minimum(table, left) @ weights).argmin()
        left = np.minimum(left, table[line])
    assert_array_equal(costs, left)


def test_merging_costs_are_the_rise_in_the_sum_of_squares():
    groups = np.random.default_rng(0).normal(size=(3, 9, 4))
    groups[0, :5, 1] = groups[2, :2] = np.nan
    b, mass = np.nanmean(groups, axis=1), (~np.isnan(groups)).sum(axis=1) * 1.0

    def scatter(X):
        return np.nansum((X - np.nanmean(X, axis=0)) ** 2)

    for k in (1, 2):
        rise = scatter(np.vstack(groups[[0, k]])) - sum(map(scatter, groups[[0, k]]))
        assert merging_costs(b, mass, 0)[k] == pytest.approx(rise)

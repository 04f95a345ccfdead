"""Thresholds and neighbourhoods, against dense brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import protolab as pl
from protolab import rough


def sample(seed, d=2):
    X = np.random.default_rng(seed).normal(size=(80, d))
    return np.vstack([X, X[:15]])  # some rows twice


def first_iteration(model, X):
    steps = model.set_params(init=X[:3]).iter_fit(X)
    return next(steps), next(steps)


@pytest.mark.parametrize(
    "rule", [(1, 0.5, 1), (1.4, 0, 1), (1.25, 0.3, 1), (1.1, 0.9, 2.5)]
)
@pytest.mark.parametrize("w", [None, 0.7])
def test_rough_c_means_follows_its_equations(rule, w):
    X, (alpha, beta, p) = sample(0), rule
    d = cdist(X, X[:3])
    upper = d**p <= (alpha * d.min(axis=1, keepdims=True)) ** p + beta**p
    assert_array_equal(rough.upper_approximation(X, X[:3], *rule), upper)
    shared = upper.sum(axis=1) > 1
    for c, found in enumerate(
        first_iteration(pl.RoughCMeans(alpha=alpha, beta=beta, p=p, lower_weight=w), X)[
            1
        ].prototypes
    ):
        if w is None:
            expected = np.average(X, axis=0, weights=upper[:, c] / upper.sum(axis=1))
        else:
            expected = w * X[upper[:, c] & ~shared].mean(axis=0)
            expected += (1 - w) * X[upper[:, c] & shared].mean(axis=0)
        assert_allclose(found, expected)


def test_a_distance_equal_to_the_threshold_is_inside():
    assert rough.upper_approximation([[0]], [[3], [5]], beta=4, p=2).all()
    assert rough.upper_approximation([[0, 0]], [[1, 1], [-1, 1]]).all()
    assert rough.neighbourhoods([[0, 0], [3, 4]], 5).toarray().all()


@pytest.mark.parametrize(("d", "delta"), [(2, 0), (2, 0.4), (20, 0), (20, 5)])
def test_rough_sets_follow_their_definitions(d, delta):
    X = sample(1, d)
    labels, near = (X[:, 0] > 0).astype(int), cdist(X, X) <= delta
    neighbours = rough.neighbourhoods(X, delta)
    assert_array_equal(neighbours.toarray(), near)
    mu = np.array([[np.mean(labels[row] == c) for c in (0, 1)] for row in near])
    assert_allclose(rough.rough_membership(neighbours, labels), mu)
    assert_array_equal(rough.approximations(neighbours, labels), [mu == 1, mu > 0])


@pytest.mark.parametrize("seed", range(5))
def test_neighbourhood_methods_follow_their_equations(seed):
    X = sample(seed)
    near, squared = cdist(X, X) <= 0.6, cdist(X, X[:3]) ** 2
    P = near / near.sum(axis=1, keepdims=True)
    for method, cost in [
        (pl.RoughMembershipCMeans, squared),
        (pl.RoughMembershipCMeans2, P.T @ squared),
    ]:
        attached, followed = first_iteration(method(delta=0.6), X)
        assert_array_equal(attached.labels, cost.argmin(axis=1))
        mu = P @ np.eye(3)[attached.labels]
        assert_allclose(followed.prototypes, mu.T @ X / mu.sum(axis=0)[:, None])
    assert (attached.labels != squared.argmin(axis=1)).any()

    weights = (0.5, 0.2, 0.3)
    attached, followed = first_iteration(
        pl.RoughSetCMeans(delta=0.6, weights=weights), X
    )
    for c, found in enumerate(followed.prototypes):
        upper, other = near @ (attached.labels == c), near @ (attached.labels != c)
        regions = [upper & ~other, upper, upper & other]
        if not all(region.any() for region in regions):
            regions = [upper] * 3
        assert_allclose(found, np.dot(weights, [X[r].mean(axis=0) for r in regions]))


@pytest.mark.parametrize(
    "method", [pl.RoughSetCMeans, pl.RoughMembershipCMeans, pl.RoughMembershipCMeans2]
)
def test_a_new_row_is_judged_by_its_neighbours_or_else_the_nearest_prototype(method):
    X, new = pl.datasets.load_blobs(), 2 * sample(3)
    model = method(delta=0.4, random_state=0).fit(X)
    votes = (cdist(new, X) <= 0.4) @ np.eye(3)[model.labels_]
    alone, nearest = (
        ~votes.any(axis=1),
        cdist(new, model.cluster_centers_).argmin(axis=1),
    )
    assert 0 < alone.sum() < len(new)
    votes[alone] = np.eye(3)[nearest[alone]]
    assert_allclose(model.predict_membership(new), votes / votes.sum(axis=1)[:, None])
    assert_array_equal(model.predict(new)[alone], nearest[alone])

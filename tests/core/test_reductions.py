"""Each method becomes a simpler one at the end of a parameter's range."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster

import protolab as pl

pytestmark = pytest.mark.parametrize("seed", range(5))


def case(seed):
    X = np.random.default_rng(seed).normal(size=(150, 3))
    return X, X[:6]


@pytest.mark.parametrize(
    "model",
    [
        pl.KMeans(6),
        pl.RoughCMeans(6, alpha=1, beta=0),
        pl.RoughCMeans(6, alpha=1, beta=0, p=3, lower_weight=0.7),
        pl.RoughSetCMeans(6, delta=0),
        pl.RoughMembershipCMeans(6, delta=0),
        pl.RoughMembershipCMeans2(6, delta=0),
        pl.BatchSOM((2, 3), sigma=(0.01, 0.01)),
        pl.HeskesSOM((2, 3), sigma=(0.01, 0.01), topology="hexagonal"),
    ],
    ids=repr,
)
def test_it_is_scikit_learns_k_means(model, seed):
    X, start = case(seed)
    peer = cluster.KMeans(6, init=start, n_init=1, tol=0).fit(X)
    model.set_params(init=start).fit(X)
    assert_array_equal(model.labels_, peer.labels_)
    assert_allclose(model.cluster_centers_, peer.cluster_centers_, atol=1e-12)
    if hasattr(model, "objective_"):
        assert model.objective_ == pytest.approx(peer.inertia_)


@pytest.mark.filterwarnings("ignore:.*max_iter")
def test_som_olp_without_its_lattice_is_entropy_fcm(seed):
    X, start = case(seed)
    shared = {"lam": 0.7, "init": start, "max_iter": 15, "tol": 0}
    som = pl.SOMOLP((2, 3), gamma=0, **shared).fit(X)
    fcm = pl.EntropyFuzzyCMeans(6, **shared).fit(X)
    assert_allclose(som.cluster_centers_, fcm.cluster_centers_)
    assert_allclose(som.history_, fcm.history_)
    assert_allclose(som.transform(X), fcm.membership_ @ som.nodes_, atol=1e-12)

"""Default settings give a sound result, in 2 dimensions and in 64."""

import numpy as np
import pytest
from sklearn import datasets as real
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import protolab as pl
from protolab.cmeans import critical_m
from protolab.rough import neighbourhoods

OVERLAPPING = {
    "overlap": (pl.datasets.load_overlap(), np.arange(300) // 150),
    "wine": (scale(real.load_wine().data), real.load_wine().target),
    "digits": real.load_digits(return_X_y=True),
    "normal, 64 features": real.make_blobs(
        600, 64, centers=4, cluster_std=14, random_state=0
    ),
}


@pytest.mark.parametrize("name", OVERLAPPING)
def test_a_default_clusterer_finds_what_k_means_finds(clusterer, name):
    X, truth = OVERLAPPING[name]
    C = len(set(truth))
    found = adjusted_rand_score(
        truth, clusterer.set_params(n_clusters=C).fit_predict(X)
    )
    usual = adjusted_rand_score(truth, pl.KMeans(C, random_state=0).fit_predict(X))
    # Type I's fuzzy forms split each cluster in two: that is their objective's nature.
    splits = isinstance(clusterer, pl.TypeIRoughCMeans) and clusterer.boundary != "hard"
    assert found > (0.75 if splits else 0.85) * usual
    if hasattr(clusterer, "lower_"):
        assert clusterer.lower_.any(axis=0).all()
        assert (
            0 < 1 - clusterer.lower_.any(axis=1).mean() <= (3 / 4 if splits else 1 / 3)
        )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_fcm_collapses_just_above_the_critical_m_and_not_just_below():
    X = OVERLAPPING["digits"][0]
    near_mean = X.mean(axis=0) + 1e-2 * np.random.default_rng(0).normal(size=(3, 64))
    for factor, collapses in [(0.95, False), (1.05, True)]:
        model = pl.FuzzyCMeans(
            m=1 + factor * (critical_m(X) - 1), init=near_mean, tol=1e-8
        )
        assert (model.fit(X).cluster_centers_.std(axis=0).max() < 1e-3) == collapses


def test_auto_m_backs_off_when_groups_within_groups_would_merge():
    X, truth = real.make_blobs(600, 50, centers=6, cluster_std=8, random_state=1)
    X[:, 0] += 300 * (truth % 2)
    assert critical_m(X) == np.inf
    model = pl.FuzzyCMeans(6, random_state=0).fit(X)
    assert model.m_ < 2
    assert adjusted_rand_score(truth, model.labels_) > 0.95


@pytest.mark.parametrize("n", [1000, 8000])
@pytest.mark.parametrize("d", [2, 20])
def test_the_default_radius_keeps_the_graph_linear_beside_a_dense_clump(n, d):
    X = np.random.default_rng(0).normal(size=(n, d))
    X[: n // 3] *= 1e-3
    delta = pl.RoughMembershipCMeans(init=X[-3:]).fit(X).delta_
    assert n < neighbourhoods(X, delta).nnz < 15 * n


def test_copies_of_a_row_do_not_swell_the_graph():
    X = np.random.default_rng(0).integers(2, size=(200_000, 2)) * [1, 5]
    model = pl.RoughMembershipCMeans2(2, init=[[0, 0], [0, 5]]).fit(X)
    np.testing.assert_array_equal(model.labels_, X[:, 1] > 0)

"""A few far rows, or a small group, spoil nothing for the others."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import protolab as pl
from protolab import metrics
from protolab.cmeans import critical_m

rng = np.random.default_rng
X = np.repeat([[0, 0], [8, 0], [0, 8]], 100, 0) + rng(0).normal(size=(300, 2))
GROUPS = np.arange(300) // 100
WINE, CODED = scale(load_wine().data), rng(1).normal(size=(400, 5))
WINE[5, 3] = 999
CODED[rng(2).random(CODED.shape) < 0.03] = -999
DIRTY = {
    "one far row": np.vstack([X, [9999, 0]]),
    "float32": np.vstack([X, [999999, 0]]).astype(np.float32),
    "three far rows": np.vstack([X, [9999, 0], [0, -9999], [-5000, 5000]]),
    "one wrong cell": WINE,
    "a code for no answer": CODED,
    "Cauchy": rng(0).standard_cauchy((400, 5)),
    "mostly 0": rng(1).poisson(0.3, (500, 8)) * rng(2).lognormal(0, 1.5, (500, 8)),
    "log-normal": rng(0).lognormal(0, 2, (400, 3)),
}
dirty = pytest.mark.parametrize("rows", DIRTY.values(), ids=DIRTY)


def quality(rows, model):
    V = model.fit(rows).embedding_
    return (metrics.trustworthiness(rows, V) + metrics.continuity(rows, V)) / 2


@dirty
def test_som_olp_keeps_up_with_the_batch_som(rows):
    assert quality(rows, pl.SOMOLP()) >= quality(rows, pl.BatchSOM()) - 0.01


@dirty
def test_heskes_spreads_the_rows_and_reports_their_own_energy(rows):
    som = pl.HeskesSOM((8, 8))
    assert quality(rows, som) >= quality(rows, pl.BatchSOM((8, 8))) - 0.03
    crowds = np.bincount(som.predict(np.unique(rows, axis=0)))
    assert np.count_nonzero(crowds) > 32 and crowds.max() < len(rows) / 5
    steps = som.lattice_.steps
    h = np.exp(-cdist(steps, steps, "sqeuclidean") / (2 * som.sigma_[1] ** 2))
    costs = cdist(rows, som.cluster_centers_, "sqeuclidean") @ (h / h.sum(axis=0))
    assert som.objective_ == pytest.approx(costs.min(axis=1).sum(), rel=1e-5)
    assert_array_equal(som.labels_, costs.argmin(axis=1))


@pytest.mark.parametrize("far", [999999, 1e12])
def test_a_far_row_does_not_stop_k_means_early(far):
    rows = np.vstack([rng(0).uniform(size=(1000, 2)), [far, 0]])
    peer = cluster.KMeans(8, init=rows[:8], tol=0).fit(rows[:-1])
    found = pl.KMeans(9, init=rows[[*range(8), -1]]).fit(rows)
    assert found.objective_ == pytest.approx(peer.inertia_)
    best = cluster.KMeans(8, n_init=10, random_state=0).fit(rows[:-1]).inertia_
    assert pl.KMeans(9, random_state=0).fit(rows).objective_ < 1.02 * best


def test_how_far_a_row_lies_changes_nothing_for_the_others(clusterer):
    rows = rng(0).uniform(size=(400, 2))
    near, far = (
        clone(clusterer).set_params(n_clusters=5, init=both[[0, 1, 2, 3, -1]]).fit(both)
        for both in (np.vstack([rows, [x, 0]]) for x in (1e4, 1e7))
    )
    assert far.n_iter_ > 1
    assert_allclose(far.cluster_centers_[:4], near.cluster_centers_[:4], atol=1e-4)
    for name in ("m_", "lam_", "beta_", "delta_", "lower_weight_"):
        assert getattr(far, name, 0) == pytest.approx(getattr(near, name, 0), rel=1e-3)


@pytest.mark.parametrize("method", [pl.EntropyFuzzyCMeans, pl.RoughCMeans])
@pytest.mark.parametrize("x", [1e4, 1e7])
def test_far_rows_that_hold_every_other_prototype_blur_nothing(method, x):
    u = method(random_state=0).fit(np.vstack([X, [x, 0], [0, -x]])).membership_
    assert_allclose(np.sort(u.sum(axis=0)), [1, 1, 300])
    assert_allclose(u.max(axis=1), 1)


@pytest.mark.parametrize("far", [2.381248e7, -7.7e7, 999999999])
def test_far_rows_in_float32_never_raise_som_olps_j(far):
    rows = np.vstack([X[::20], [far, 0], [far, 1], [0, far / 3]]).astype(np.float32)
    J = pl.SOMOLP((6, 6)).fit(rows).history_
    assert np.diff(J).max() < 1e-5 * abs(J[-1])


@pytest.mark.parametrize("method", [pl.SOM, pl.SOMOLP])
def test_a_row_too_far_to_rank_the_nodes_is_named(method):
    with pytest.raises(ValueError, match="Row 300 of X lies 1e.20"):
        method().fit(np.vstack([X, [1e20, 0]]))


def test_a_far_row_leaves_fcm_the_clusters_of_the_others():
    digits = load_digits().data
    clean = pl.FuzzyCMeans(10, random_state=0).fit(digits)
    rows = np.vstack([digits, np.full(64, 1e6)])
    dirty = pl.FuzzyCMeans(11, random_state=0).fit(rows)
    assert dirty.m_ < critical_m(digits)
    assert adjusted_rand_score(clean.labels_, dirty.labels_[:-1]) > 0.9


def far_groups(shares, d, gap):
    r = rng(len(shares))
    group = r.choice(len(shares), 800, p=np.divide(shares, sum(shares)))
    return r.uniform(-3, 3, (800, d)) + gap * r.normal(size=(len(shares), d))[group]


APART = {
    "two planes": np.c_[100 * (np.arange(1000) % 2), rng(0).uniform(-3, 3, (1000, 2))],
    "two, uneven": far_groups([9, 1], 4, 1e3),
    "three, near": far_groups([5, 3, 2], 5, 30),
    "five": far_groups([1] * 5, 2, 1e5),
    "twelve": far_groups(range(1, 13), 3, 200),
}


@pytest.mark.parametrize("rows", APART.values(), ids=APART)
@pytest.mark.parametrize("method", [pl.SOMOLP, pl.HeskesSOM])
def test_far_groups_are_mapped_as_well_as_by_the_batch_som(method, rows):
    assert quality(rows, method()) >= quality(rows, pl.BatchSOM()) - 0.01


@pytest.mark.parametrize("share", [0.1, 0.3, 0.4, 0.5, 0.9])
@pytest.mark.parametrize("method", [pl.KMeans, pl.FuzzyCMeans, pl.RoughCMeans])
def test_a_run_comes_to_rest_whatever_share_of_the_rows_is_far(method, share):
    rows = rng(0).uniform(0, 10, (1500, 3))
    rows[:, 0] = -999999 * (np.arange(1500) < share * 1500)
    found = method(16, init=rows[::94]).fit(rows)
    again = clone(found).set_params(tol=1e-9, max_iter=10_000).fit(rows)
    assert_allclose(found.cluster_centers_, again.cluster_centers_, rtol=0, atol=0.01)


@pytest.mark.parametrize("shape", [(3, 3), (16, 16)])
@pytest.mark.parametrize("other", [[[999999, 0]], X + 30_000], ids=["row", "group"])
@pytest.mark.parametrize("method", [pl.SOM, pl.BatchSOM, pl.SOMOLP])
def test_float32_rows_get_their_nearest_node(method, shape, other):
    rows = np.vstack([X, other]).astype(np.float32)
    som = method(shape, random_state=0).fit(rows)
    squared = cdist(rows, som.cluster_centers_, "sqeuclidean")
    assert_allclose(squared[np.arange(len(rows)), som.labels_], squared.min(axis=1))
    assert_allclose(som.score_samples(rows), -squared.min(axis=1))


@pytest.mark.parametrize(("few", "d"), [(40, 2), (15, 2), (100, 2), (40, 6)])
@pytest.mark.parametrize(
    "model",
    [
        pl.FuzzyCMeans(),
        pl.FuzzyCMeans(n_init=3),
        pl.EntropyFuzzyCMeans(),
        pl.RoughCMeans(),
        pl.RoughSetCMeans(),
        pl.RoughMembershipCMeans2(),
        pl.TypeIIRoughCMeans(),
        pl.TypeIIRoughCMeans(boundary="fuzzy"),
    ],
    ids=repr,
)
def test_an_auto_softness_keeps_a_small_cluster(model, few, d):
    rows = rng(0).normal(size=(2000 + few, d))
    rows[2000:, 0] += 8 if few >= 40 and d == 2 else 12
    crisp = pl.KMeans(2, random_state=0).fit_predict(rows)
    assert sorted(np.bincount(crisp)) == [few, 2000]
    labels = clone(model).set_params(n_clusters=2, random_state=0).fit_predict(rows)
    assert adjusted_rand_score(crisp, labels) > 0.99


@pytest.mark.parametrize("seed", range(3))
def test_clearly_separated_rows_get_their_own_groups_label(clusterer, seed):
    labels = clusterer.set_params(random_state=seed).fit_predict(X)
    assert adjusted_rand_score(GROUPS, labels) == 1

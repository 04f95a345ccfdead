"""The validity indices, against peers and plain loops."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics as peer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import protolab as pl
from protolab import metrics

X = pl.datasets.make_blobs(150, noise=0.9, random_state=0)
INDICES = {
    metrics.silhouette: pl.KMeans(),
    metrics.stability: pl.KMeans(),
    metrics.partition_coefficient: pl.FuzzyCMeans(m=2),
    metrics.neg_xie_beni: pl.FuzzyCMeans(m=2),
    metrics.fuzzy_silhouette: pl.FuzzyCMeans(m=2),
    metrics.neg_rough_davies_bouldin: pl.RoughCMeans(beta=0.1),
}


def test_the_fuzzy_indices_follow_their_definitions():
    fcm = pl.FuzzyCMeans(4, m=2, random_state=0).fit(X)
    u, b = fcm.membership_, fcm.cluster_centers_
    assert metrics.partition_coefficient(fcm, X) == pytest.approx(
        np.trace(u @ u.T) / 150
    )
    gap = min(((c - k) ** 2).sum() for c, k in itertools.combinations(b, 2))
    assert metrics.neg_xie_beni(fcm, X) == pytest.approx(-fcm.objective_ / 150 / gap)
    widths = peer.silhouette_samples(X, fcm.labels_)
    weights = [max(row) - sorted(row)[-2] for row in u]
    assert metrics.silhouette(fcm, X) == pytest.approx(widths.mean())
    expected = np.average(widths, weights=weights)
    assert metrics.fuzzy_silhouette(fcm, X) == pytest.approx(expected)


def test_the_silhouette_takes_gaps_and_a_row_alone():
    rows = np.vstack([np.column_stack([X, X[:, 0] ** 2]), [90, 90, 90]])
    rows[::3, 1] = rows[1::4, 2] = np.nan
    model = pl.KMeans(4, random_state=0).fit(rows)
    assert np.bincount(model.labels_).min() == 1
    apart = peer.pairwise.nan_euclidean_distances(rows)
    expected = peer.silhouette_score(apart, model.labels_, metric="precomputed")
    assert metrics.silhouette(model, rows) == pytest.approx(expected)


def test_rough_davies_bouldin_is_the_plain_one_with_no_boundary():
    crisp = pl.RoughCMeans(4, beta=0, tol=0, random_state=0).fit(X)
    expected = peer.davies_bouldin_score(X, crisp.labels_)
    assert metrics.neg_rough_davies_bouldin(crisp, X) == pytest.approx(-expected)
    rough = pl.RoughCMeans(3, beta=1, random_state=0).fit(X)
    b, edge = rough.cluster_centers_, rough.upper_ & ~rough.lower_
    d, apart = cdist(X, b), cdist(b, b)
    s = [
        0.7 * d[rough.lower_[:, c], c].mean() + 0.3 * d[edge[:, c], c].mean()
        for c in range(3)
    ]
    worst = [
        max((s[c] + s[k]) / apart[c, k] for k in {0, 1, 2} - {c}) for c in range(3)
    ]
    assert metrics.neg_rough_davies_bouldin(rough, X) == pytest.approx(-np.mean(worst))


def test_stability_is_full_for_groups_and_low_for_a_ring():
    model, turns = pl.KMeans(3, random_state=0), np.linspace(0, 2 * np.pi, 300)
    assert (
        metrics.stability(model, pl.datasets.make_blobs(90, noise=0.1, random_state=0))
        == 1
    )
    assert (
        metrics.stability(model, np.column_stack([np.cos(turns), np.sin(turns)])) < 0.8
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("index", INDICES, ids=lambda index: index.__name__)
def test_a_grid_search_finds_three_groups(index):
    rng = np.random.default_rng(0)
    rows = np.eye(3).repeat(40, axis=0) + rng.normal(0, 0.08, (120, 3))
    model = make_pipeline(StandardScaler(), INDICES[index].set_params(random_state=0))
    grid = {f"{model.steps[1][0]}__n_clusters": [2, 4, 5, 3]}
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(model, grid, scoring=index, cv=folds, error_score="raise")
    assert search.fit(rows).best_index_ == 3


def test_a_sweep_holds_the_softness_that_auto_would_change():
    rows = np.random.default_rng(0).normal(size=(2040, 2))
    rows[2000:, 0] += 8
    slow = {"random_state": 0, "max_iter": 10_000}  # six prototypes creep round a cloud
    alone = {pl.FuzzyCMeans(C, **slow).fit(rows).m_ for C in (2, 3, 6)}
    fits = metrics.sweep(pl.FuzzyCMeans(**slow), rows, (2, 3, 6))
    assert len(alone) > 1
    assert [(x.n_clusters, x.m, x.m_) for x in fits.values()] == [
        (C, min(alone), min(alone)) for C in (2, 3, 6)
    ]

"""Maps and their measures, against brute force on awkward lattices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

import protolab as pl
from protolab import metrics
from protolab.maps import heskes_winners

X = pl.datasets.load_saddle()[:200]


@pytest.fixture(params=[(11, 7), (7, 11), (1, 20), (20, 1)], ids=str)
def shape(request):
    return request.param


@pytest.fixture(params=["rectangular", "hexagonal"])
def topology(request):
    return request.param


@pytest.fixture
def places(shape, topology):
    """Node places in lattice steps, written out."""
    cells = [(row, col) for row in range(shape[0]) for col in range(shape[1])]
    if topology == "hexagonal":
        cells = [(row * 3**0.5 / 2, col + row % 2 / 2) for row, col in cells]
    return np.array(cells, dtype=float)


@pytest.fixture
def settings(shape, topology, places):
    start = np.random.default_rng(0).normal(size=(len(places), 3))
    return {"shape": shape, "topology": topology, "init": start, "sigma": (2, 0.7)}


def h(places, sigma):
    return np.exp(-cdist(places, places, "sqeuclidean") / (2 * sigma**2))


def test_batch_som_and_its_measures(settings, places, shape):
    som, b = pl.BatchSOM(n_epochs=3, **settings).fit(X), settings["init"]
    for sigma in np.geomspace(2, 0.7, 3):
        weights = h(places, sigma)[cdist(X, b).argmin(axis=1)]
        b = weights.T @ X / weights.sum(axis=0)[:, None]
    assert_allclose(som.cluster_centers_, b)

    d, apart = cdist(X, b), cdist(places, places)
    first, second = np.argsort(d, axis=1)[:, :2].T
    assert_allclose(som.transform(X), som.nodes_[first])
    assert_allclose(cdist(som.nodes_, som.nodes_), apart * 2 / places.max(), atol=1e-12)
    assert_allclose([som.nodes_.min(), som.nodes_.max()], [-1, 1])
    assert metrics.quantization_error(X, som) == pytest.approx(d.min(axis=1).mean())
    for diagonal, reach in [(True, 1.42), (False, 1.001)]:
        error = np.mean(apart[first, second] > reach)
        assert metrics.topographic_error(X, som, diagonal) == pytest.approx(error)
    means = [row[np.isclose(steps, 1)].mean() for row, steps in zip(cdist(b, b), apart)]
    assert_allclose(metrics.u_matrix(som), np.reshape(means, shape))

    for normalize in (False, True):
        H = h(places, 1.3)
        H /= H.sum(axis=1, keepdims=True) if normalize else 1
        expected = (d**2 @ H.T).argmin(axis=1)
        assert_array_equal(heskes_winners(X, som, 1.3, normalize), expected)


def test_an_even_map_has_a_flat_u_matrix_up_to_its_border(shape, topology, places):
    even = pl.BatchSOM(shape, topology=topology, init=places, sigma=(0.01, 0.01))
    assert_allclose(metrics.u_matrix(even.fit(places)), 1)


def test_online_som(settings, places):
    som = pl.SOM(n_epochs=2, learning_rate=(0.6, 0.1), random_state=4, **settings).fit(
        X
    )
    rng, b = np.random.default_rng(4), settings["init"].copy()
    inputs = np.vstack([X[rng.permutation(len(X))] for _ in range(2)])
    for x, sigma, rate in zip(
        inputs, *np.geomspace((2, 0.6), (0.7, 0.1), len(inputs)).T
    ):
        winner = cdist([x], b).argmin()
        b += rate * h(places, sigma)[winner][:, None] * (x - b)
    assert_allclose(som.cluster_centers_, b)


@pytest.mark.parametrize(
    "rows", [X * [3, 1, 0.5], np.random.default_rng(0).normal(size=(8, 30))]
)
def test_the_pca_start_lays_the_longer_side_along_the_first_axis(shape, rows):
    start = next(pl.BatchSOM(shape).iter_fit(rows)).prototypes
    pca = PCA(2).fit(rows)
    scores = pca.transform(start) / pca.transform(rows).std(axis=0)
    assert_allclose(abs(scores).max(axis=0), [2, 2 * (min(shape) > 1)], atol=1e-9)
    assert len(np.unique(scores[:, 0].round(6) + 0)) == max(shape)


def test_trustworthiness_and_continuity_follow_their_definition():
    V, n, k = X[:, [0, 2]], len(X), 5

    def score(ranked, seen):
        ranks, near = (
            cdist(A, A).argsort(axis=1).argsort(axis=1) for A in (ranked, seen)
        )
        excess = (ranks - k).clip(0)[near <= k].sum()
        return 1 - 2 * excess / (n * k * (2 * n - 3 * k - 1))

    assert metrics.trustworthiness(X, V) == pytest.approx(score(X, V))
    assert metrics.continuity(X, V) == pytest.approx(score(V, X))


@pytest.mark.parametrize("method", [pl.SOM, pl.BatchSOM, pl.HeskesSOM])
def test_one_number_is_a_constant_sigma(method):
    one, two = (method((4, 5), sigma=s, random_state=0).fit(X) for s in (1, (1, 1)))
    assert_array_equal(one.cluster_centers_, two.cluster_centers_)
    assert one.sigma_ == (1, 1)


def test_every_map_starts_from_a_given_array(som):
    assert_array_equal(next(som.set_params(init=X[:20]).iter_fit(X)).prototypes, X[:20])

"""The nine objective-based methods, against the objectives as printed."""

import itertools

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import xlogy
from sklearn.metrics import adjusted_rand_score

import protolab as pl
from protolab.core.loop import State
from protolab.datasets import load_blobs, load_overlap

ONE, TWO, NM = pl.TypeIRoughCMeans, pl.TypeIIRoughCMeans, pl.RoughNonMetricModel
METHODS = {
    "RCM-I": (ONE, {"boundary": "hard"}),
    "SRCM-I": (ONE, {"boundary": "hard", "sequential": True}),
    "RFCM-I": (ONE, {"boundary": "fuzzy"}),
    "ERFCM-I": (ONE, {"boundary": "entropy"}),
    "RCM-II": (TWO, {"boundary": "hard"}),
    "RFCM-II": (TWO, {"boundary": "fuzzy"}),
    "RNM": (NM, {"boundary": "hard"}),
    "RFNM": (NM, {"boundary": "fuzzy"}),
    "ERFNM": (NM, {"boundary": "entropy"}),
}
all_nine = pytest.mark.parametrize("name", METHODS)
pytestmark = pytest.mark.filterwarnings("ignore:.*fewer distinct|.*found only")


def make(name, n_clusters, lam="auto", **parameters):
    method, fixed = METHODS[name]
    if method is not TWO:
        parameters["lam"] = lam
    return method(n_clusters, **fixed, **parameters)


def printed_objective(model, X, N, U, V):
    """Sum over clusters c and ordered pairs (k, l), with no moments."""
    w, N = model.lower_weight_, N.astype(float)
    G = U**model.m_ if model.boundary == "fuzzy" else U
    d, D = cdist(X, V, "sqeuclidean"), cdist(X, X, "sqeuclidean")
    lower, boundary = (np.einsum("kc,lc,kl->", H, H, D) for H in (N, G))
    if isinstance(model, ONE):
        J = lower + boundary + w * np.einsum("kc,lc,kc->", N, G, d)
        J += (1 - w) * np.einsum("kc,lc,lc->", N, G, d)
    elif isinstance(model, TWO):
        J = ((w * N + (1 - w) * G) * d).sum()
    else:
        J = w * lower + (1 - w) * boundary
    return J + (model.lam_ * xlogy(U, U).sum() if model.boundary == "entropy" else 0)


def random_case(name, seed, most_rows):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(4, most_rows + 1), rng.integers(1, 4)))
    model = make(
        name,
        int(rng.integers(2, 5)),
        lower_weight=rng.uniform(0.05, 0.95),
        m=rng.choice([1.01, 1.5, 2, 3]),
        lam=rng.choice([1e-4, 0.3, 5]),
        init="random",
        random_state=seed,
    )
    return model, X.round() if seed % 3 == 0 else X  # rounding makes copies and ties


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("RCM-I", 91.5, 91.5),
        ("RFCM-I", 59.796875, 42.995000),
        ("ERFCM-I", 65.551535, 54.029616),
        ("RCM-II", 13.25, 11.5),
        ("RFCM-II", 9.15625, 3.324512),
        ("RNM", 41, 38),
        ("RFNM", 39.15625, 11.715482),
        ("ERFNM", 36.989035, 22.727049),
    ],
)
def test_known_answers_for_one_sweep(name, before, after):
    X = [(0, 0), (1, 0), (0, 2), (2, 1), (3, 2), (5, 0), (6, 1), (5, 3)]
    model = make(name, 2, lower_weight=0.75, m=2, lam=2)
    method, rows, _ = model._set_up(X, None)
    N, U = np.zeros((8, 2), dtype=bool), np.zeros((8, 2))
    N[:3, 0] = N[5:, 1] = True
    U[3:5] = 1 if model.boundary == "hard" else [(0.75, 0.25), (0.5, 0.5)]
    V = np.array([(1.0, 1), (5, 1)])
    assert printed_objective(model, X, N, U, V) == pytest.approx(before, abs=1e-6)
    if isinstance(model, TWO):  # its next rows don't depend on the present ones
        state = method._begin(rows, V)
    else:
        method._measure(rows, state := State(V, lower=N, boundary_membership=U))
        assert state.objective == pytest.approx(before, abs=1e-6)
        method._attach(rows, state)
    assert state.objective == pytest.approx(after, abs=1e-6)


@all_nine
@pytest.mark.filterwarnings("ignore:.*max_iter")
def test_every_update_is_legal_exact_and_no_worse(name):
    for seed in range(40):
        model, X = random_case(name, seed, most_rows=25)
        previous = np.inf
        for step in model.set_params(max_iter=25).iter_fit(X):
            N, U = step.lower, step.boundary_membership
            certain = N.any(axis=1)
            assert N.sum(axis=1).max() <= 1  # C1
            assert_array_equal((N | (U > 0)).sum(axis=1) >= 2, ~certain)  # C3
            assert not U[certain].any()
            if model.boundary == "hard":
                assert np.isin(U, [0, 1]).all()
            else:
                assert_allclose(U[~certain].sum(axis=1), 1)
            J = printed_objective(model, X, N, U, step.prototypes)
            assert step.objective == pytest.approx(J, rel=1e-9, abs=1e-9)
            assert previous + 1e-9 >= J
            previous = J
        assert model.upper_[model.lower_].all()  # C2
        assert_array_equal(model.upper_.sum(axis=1) >= 2, ~model.lower_.any(axis=1))


@pytest.mark.parametrize("name", ["RCM-I", "SRCM-I", "RCM-II", "RNM"])
def test_no_single_move_improves_a_converged_hard_result(name):
    for seed in range(25):
        model, X = random_case(name, seed, most_rows=8)
        model.fit(X)
        rows = np.array(list(itertools.product([0, 1], repeat=model.n_clusters)))[1:]
        for k, row in itertools.product(range(len(X)), rows):
            N, U = model.lower_.copy(), model.boundary_membership_.copy()
            N[k], U[k] = (row, 0) if row.sum() == 1 else (0, row)
            moved = printed_objective(model, X, N, U, model.cluster_centers_)
            assert moved >= model.objective_ - 1e-9


def test_a_boundary_row_that_falls_on_one_cluster_keeps_a_trace_in_a_second():
    X = load_overlap()
    model = TWO(2, boundary="fuzzy", lower_weight=0.6, m=1.0001, random_state=0).fit(X)
    assert not model.lower_.any()
    assert model.upper_.all()
    assert_allclose(model.boundary_membership_.max(axis=1), 1)


@pytest.mark.parametrize(
    ("rough", "plain"),
    [
        (TWO(3, lower_weight=0.66), pl.KMeans(3)),
        (TWO(3, boundary="fuzzy", lower_weight=0.24, m=2), pl.KMeans(3)),
        (TWO(3, boundary="fuzzy", lower_weight=0.5, m=2), pl.FuzzyCMeans(3, m=2)),
    ],
)
def test_type_two_reduces(rough, plain):
    X = load_blobs()
    for model in (rough, plain):
        model.set_params(init=X[:3] + 0.01, tol=1e-10).fit(X)
    assert_allclose(rough.membership_, plain.membership_, atol=1e-7)


@all_nine
def test_data_full_of_duplicates_converges(name):
    for seed in range(20):
        X = np.random.default_rng(seed).integers(3, size=(80, 2)) / 10
        assert make(name, 3, random_state=seed).fit(X).stop_reason_ == "converged"


@all_nine
def test_a_new_object_gets_its_cheapest_rows(name):
    X, new = load_overlap()[::5], load_overlap()[1::15]
    model = make(name, 2, random_state=0).fit(X)
    grid = np.linspace(0, 1, 201)
    shared = [(1, 1)] if model.boundary == "hard" else list(zip(grid, 1 - grid))
    options = [((1, 0), (0, 0)), ((0, 1), (0, 0)), *(((0, 0), u) for u in shared)]
    for x, found in zip(new, model.predict_membership(new)):

        def cost(rows, x=x):
            known = X, model.lower_, model.boundary_membership_
            joined = (np.vstack(pair) for pair in zip(known, (x, *rows)))
            return printed_objective(model, *joined, model.cluster_centers_)

        lower, boundary = min(options, key=cost)
        if any(lower):
            assert_array_equal(found, lower)
        elif isinstance(model, NM):
            assert found.min() > 0
        else:
            assert_allclose(found, np.divide(boundary, sum(boundary)), atol=0.003)


@pytest.mark.parametrize("name", ["RNM", "RFNM", "ERFNM"])
@pytest.mark.parametrize("start", ["k-means", "random", "rows"])
def test_vectors_and_their_squared_distances_agree(name, start):
    X, new, rows = load_blobs()[::2], load_blobs()[1::2], [0, 60, 120]
    D = cdist(X, X, "sqeuclidean")
    starts = (X[rows], D[rows]) if start == "rows" else (start, start)
    vectors = make(name, 3, init=starts[0], random_state=0).fit(X)
    matrix = make(name, 3, init=starts[1], random_state=0, metric="precomputed").fit(D)
    assert_array_equal(matrix.lower_, vectors.lower_)
    assert_allclose(
        matrix.boundary_membership_, vectors.boundary_membership_, atol=1e-5
    )
    assert matrix.objective_ == pytest.approx(vectors.objective_)
    predicted = matrix.predict(cdist(new, X, "sqeuclidean"))
    assert_array_equal(predicted, vectors.predict(new))


@pytest.mark.parametrize("seed", range(5))
def test_the_default_start_finds_the_communities_of_a_graph(seed):
    graph = nx.planted_partition_graph(4, 50, 0.4, 0.01, seed=seed)
    D = nx.floyd_warshall_numpy(graph)
    model = NM(4, metric="precomputed", random_state=seed).fit(D)
    certain, truth = model.lower_.any(axis=1), np.arange(200) // 50
    assert certain.mean() > 2 / 3
    assert adjusted_rand_score(truth[certain], model.labels_[certain]) > 0.95


@pytest.mark.parametrize(
    ("D", "cause"),
    [
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, -1], [-1, 0]], "non-negative"),
        ([[0, 1], [1, 0.5]], "zero on the diagonal"),
    ],
)
def test_a_bad_dissimilarity_matrix_is_refused_by_name(D, cause):
    with pytest.raises(ValueError, match=cause):
        NM(2, metric="precomputed").fit(D)

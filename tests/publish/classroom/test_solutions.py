"""The model solutions are right: each agrees with the library or with brute force."""

import itertools
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.spatial.distance import jaccard

import protolab as pl
from protolab.publish.classroom.sources import load_all
from protolab.rough import upper_approximation


def solve(name, seed=0, roles=("given", "answer")):
    names = {}
    for cell in load_all(seed)[name].having(*roles):
        exec(cell.source, names)
    return SimpleNamespace(**names)


def least(cost, start):
    return minimize(lambda b: cost(b.reshape(start.shape)), start.ravel()).x


@pytest.mark.parametrize(
    "name, result",
    {
        "1-kmeans-fcm": "errors",
        "2-rough-thresholds": "slacks",
        "3-rough-membership": "falls",
        "4-overlap": "errors",
        "5-maps": "lengths",
        "6-rough-objectives": "certain_counts",
    }.items(),
)
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_the_seed_changes_the_answers_and_the_demo_draws(name, result):
    one, other = solve(name, 1), solve(name, 2, ("given", "answer", "demo"))
    assert other.plt.gcf().axes
    other.plt.close("all")
    assert not np.allclose(getattr(one, result), getattr(other, result), rtol=0.01)


def test_without_noise_or_trimming_they_are_fcm_and_k_means():
    s = solve("1-kmeans-fcm")
    fcm = pl.FuzzyCMeans(3, m=1.7, init=s.start, tol=1e-10).fit(s.X)
    b = s.noise_c_means(s.X, s.start, 1.7, 1e8, 200)
    assert_allclose(b, fcm.cluster_centers_, atol=1e-6)
    b = pl.KMeans(3, init=s.start, tol=0).fit(s.X).cluster_centers_
    assert_allclose(s.trimmed_step(s.X, b, 0), b)


def test_the_lure_works_when_a_point_strays_from_its_group():
    s = solve("1-kmeans-fcm", 15)
    means = s.clean.reshape(3, 50, 2).mean(axis=1)
    assert not np.allclose(s.trimmed_step(s.clean, means, 0)[0], means[0])
    moved = s.trimmed_step(np.vstack([s.clean, *4 * [s.lure]]), means, 3)
    assert np.linalg.norm(moved[0] - means[0]) == pytest.approx(0.5)


def test_the_entry_slack_gives_the_librarys_threshold():
    s = solve("2-rough-thresholds")
    for alpha, beta, p in [(1, 0.9, 1), (1.3, 1.5, 2.5), (1, 2, 400)]:
        assert_array_equal(
            s.entry_slack(s.distances(s.X, s.start), alpha, p) <= beta,
            upper_approximation(s.X, s.start, alpha, beta, p),
        )
    rcm = pl.RoughCMeans(5, beta=1, init=s.start, tol=0).fit(s.X)
    assert_allclose(
        s.discounted_means(s.X, rcm.upper_, 1, s.start), rcm.cluster_centers_
    )


def test_a_relabel_cost_is_the_change_in_the_objective():
    s = solve("3-rough-membership")
    P, d2 = s.rank_weights(s.X, 9), s.squared_distances(s.X, s.start)
    costs = s.relabel_costs(s.X, P, s.start, s.nearest)
    for j, c in itertools.product(range(0, len(s.X), 17), range(3)):
        labels = np.where(np.arange(len(s.X)) == j, c, s.nearest)
        change = (P @ (np.eye(3)[labels] - np.eye(3)[s.nearest]) * d2).sum()
        assert costs[j, c] == pytest.approx(change)


def test_the_graph_agrees_with_networkx_and_the_tastes_with_their_formula():
    s = solve("4-overlap")
    upper = s.upper_at(0.9)
    W = s.overlap_strengths(upper)
    for c, k in itertools.combinations(range(8), 2):
        assert W[c, k] == pytest.approx(1 - jaccard(upper[:, c], upper[:, k]))
    for t in (0, 0.2, 0.45, 1):
        graph = nx.from_numpy_array(t < W)
        counts = nx.number_connected_components(graph), len(nx.cycle_basis(graph))
        assert s.pieces_and_cycles(W, t) == counts
    votes = [*s.R[upper[:, 3] & (s.R[:, 7] > 0), 7], *2 * [s.R[s.R > 0].mean()]]
    assert s.shrunk_tastes(s.R, 1.0 * upper, 2)[3, 7] == pytest.approx(np.mean(votes))


def test_the_rings_updates_minimise_their_objectives():
    s, rng = solve("5-maps"), np.random.default_rng(0)
    X, b, h = s.X[::12].copy(), s.start[::3], rng.dirichlet(np.ones(4), 4)
    X[::3, 0] = np.nan
    winners, moved = s.gappy_epoch(X, b, h)

    def energies(b, winners):
        return (h[winners] * np.nansum((X[:, None] - b) ** 2, axis=2)).sum(axis=1)

    assert_array_equal(winners, np.argmin([energies(b, [c]) for c in range(4)], axis=0))
    assert_allclose(moved.ravel(), least(lambda b: energies(b, winners).sum(), b), 1e-4)

    u, nodes = rng.dirichlet(np.ones(12), 1), s.start
    v, after = s.ring_positions(s.X[:1], nodes, u, 0.7, 1.5)
    places = s.on_circle(np.linspace(0, 2 * np.pi, 10_000))
    best = (((places[:, None] - nodes) ** 2).sum(axis=2) @ u[0]).argmin()
    assert_allclose(v[0], places[best], atol=1e-3)
    costs = ((s.X[0] - nodes) ** 2 + 0.7 * (v - nodes) ** 2).sum(axis=1)
    assert np.ptp(costs + 1.5 * np.log(after)) < 1e-9  # Lagrange's condition


def test_the_weighted_method_is_rcm_2_at_equal_weights_and_its_rows_are_best():
    s = solve("6-rough-objectives")
    library = pl.TypeIIRoughCMeans(3, lower_weight=0.8, init=s.start).fit(s.X)
    J = s.weighted_rcm(s.X, s.start, np.full(3, 0.8), 60)[3]
    assert pytest.approx(library.objective_) == J
    w, d2 = np.array([0.6, 0.9, 0.8]), s.squared_distances(s.X, s.start)
    N, u = s.best_rows(d2, w)
    offers = [*(w * np.eye(3)), *((1 - w) * (1 - np.eye(3))), 1 - w]
    paid = ((w * N + (1 - w) * u) * d2).sum(axis=1)
    assert_allclose(paid, (d2 @ np.transpose(offers)).min(axis=1))
    for factor, takes_all in ((0.999, True), (1.001, False)):
        N, _ = s.best_rows(d2, np.array([factor * s.greedy_w, 0.75, 0.75]))
        assert N[:, 0].all() == takes_all

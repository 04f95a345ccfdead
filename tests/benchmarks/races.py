"""The races: ours and the peers, from one start, for one number of iterations.

Each contender is a whole fit, as a user would call it, and returns its prototypes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import minisom
import numpy as np
import skfuzzy
import ubukit
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_digits, load_iris

import protolab as pl
from protolab.maps import Lattice
from tests.benchmarks.tables import cloud, fashion

ITERATIONS = 20
SHAPE = (16, 16)
RULE = {"alpha": 1.02, "beta": 0.05}


@dataclass
class Rival:
    """``target`` is the least wanted ratio of the rival's time to ours."""

    run: Callable
    target: float | None
    same: bool = True  # the same algorithm, so the prototypes must agree


@dataclass
class Race:
    work: str
    ours: Callable
    rivals: dict[str, Rival] = field(default_factory=dict)
    calls: int = 1  # to time together, where one is too brief
    score: Callable | None = None  # of a contender's result
    seeded: bool = False  # each contender takes the round's number as its seed


def fitting(model, X):
    def run():
        planned = getattr(model, "n_epochs", None) or model.max_iter
        assert model.fit(X).n_iter_ == planned
        return model.cluster_centers_

    return run


def clustering(method, X, start, iterations=ITERATIONS, **options):
    return fitting(
        method(len(start), init=start, max_iter=iterations, tol=0, **options), X
    )


def peer(function, X, size, **options):
    def run():
        result = function(X, size, **options)
        assert result.n_iter == options.get("max_iter", options.get("epochs"))
        return result.centers

    return run


def pca_start(X):
    return np.array(next(pl.BatchSOM(SHAPE).iter_fit(X)).prototypes)


def scikit_learn(X, start, target):
    options = {"init": start, "n_init": 1, "max_iter": ITERATIONS, "tol": 0}
    return {
        f"scikit-learn ({name.title()})": Rival(
            fitting(cluster.KMeans(len(start), algorithm=name, **options), X), target
        )
        for name in ("lloyd", "elkan")
    }


def bare_products(X, b):
    def products():
        for _ in range(ITERATIONS):
            (b @ X.T) @ X

    return {"two bare products": Rival(products, 1 / 1.25, same=False)}


def k_means():
    X = cloud(200_000, 16)
    start = X[:10] / 2
    ours, rivals = clustering(pl.KMeans, X, start), scikit_learn(X, start, 1 / 1.3)
    yield Race("k-means, 200,000×16, C = 10", ours, rivals)


def wide():
    X = fashion(20_000)
    for C in (10, 100):
        start, size = (X[:C] + X.mean(axis=0)) / 2, f"20,000×784, C = {C}"
        ours = clustering(pl.KMeans, X, start)
        yield Race(f"k-means, {size}", ours, scikit_learn(X, start, 1))
        for name, method, theirs, rule, limits in [
            ("FCM", pl.FuzzyCMeans, ubukit.fcm, {"m": 1.2}, {"tol": 0}),
            ("Rough c-means", pl.RoughCMeans, ubukit.rcm, RULE, {}),
        ]:
            options = {"init": start, "max_iter": ITERATIONS, **rule, **limits}
            rivals = {"UbuKit": Rival(peer(theirs, X, C, **options), 1)}
            ours = clustering(method, X, start, **rule)
            yield Race(f"{name}, {size}", ours, rivals | bare_products(X, start))


def fcm():
    X = cloud(200_000, 16)
    start = X[:10] / 2
    u = 1 / cdist(start, X, "sqeuclidean")
    u /= u.sum(axis=0)
    options = {"m": 2, "init": start, "max_iter": ITERATIONS, "tol": 0}
    rivals = {
        "UbuKit": Rival(peer(ubukit.fcm, X, 10, **options), 3),
        "scikit-fuzzy": Rival(
            lambda: skfuzzy.cmeans(X.T, 10, 2, 0, ITERATIONS, init=u)[0], 7
        ),
    }
    yield Race(
        "FCM, 200,000×16, C = 10", clustering(pl.FuzzyCMeans, X, start, m=2), rivals
    )


def rcm():
    X = cloud(200_000, 16)
    start = X[:10] / 2
    theirs = peer(ubukit.rcm, X, 10, init=start, max_iter=ITERATIONS, **RULE)
    ours = clustering(pl.RoughCMeans, X, start, **RULE)
    yield Race("Rough c-means, 200,000×16, C = 10", ours, {"UbuKit": Rival(theirs, 3)})


def rmcm():
    X = np.random.default_rng(0).uniform(size=(100_000, 3))
    start, delta = X[:10], (20 / len(X) * 3 / (4 * np.pi)) ** (1 / 3)
    theirs = peer(ubukit.rmcm, X, 10, delta=delta, init=start, max_iter=ITERATIONS)
    ours = clustering(pl.RoughMembershipCMeans, X, start, delta=delta)
    second = clustering(pl.RoughMembershipCMeans2, X, start, delta=delta)
    size = "100,000×3, about 20 neighbours"
    yield Race(f"RMCM, {size}", ours, {"UbuKit": Rival(theirs, 2)})
    yield Race(f"RMCM2, {size}", second, {"our RMCM": Rival(ours, 1 / 1.5, same=False)})


def som_olp():
    X = cloud(50_000, 16)
    options = {
        "gamma": 3,
        "lam": 0.3,
        "init": pca_start(X),
        "max_iter": ITERATIONS,
        "tol": 0,
    }
    rivals = {
        "UbuKit": Rival(peer(ubukit.som_olp, X, Lattice(SHAPE).nodes, **options), 3)
    }
    yield Race(
        "SOM-OLP, 50,000×16, 16×16", fitting(pl.SOMOLP(SHAPE, **options), X), rivals
    )


def som_olp_wide():
    X = cloud(20_000, 784)
    b = pca_start(X)
    ours = pl.SOMOLP(SHAPE, gamma=3, lam=0.3, init=b, max_iter=ITERATIONS, tol=0)
    yield Race("SOM-OLP, 20,000×784, 16×16", fitting(ours, X), bare_products(X, b))


def online_som():
    X = load_digits().data
    start = pca_start(X)
    ours = pl.SOM(
        SHAPE, init=start, n_epochs=10, learning_rate=(0.5, 0.01), random_state=0
    )
    options = {"epochs": 10, "sigma": 4, "init": start, "seed": 0, "engine": "numba"}

    def mini():  # its rate and width decay along other curves
        som = minisom.MiniSom(*SHAPE, 64, sigma=4, learning_rate=0.5, random_seed=0)
        som.get_weights()[:] = start.reshape(*SHAPE, 64)
        som.train(X, 10, random_order=True, use_epochs=True)

    rivals = {
        "UbuKit (Numba)": Rival(peer(ubukit.som, X, SHAPE, **options), 4),
        "MiniSom": Rival(mini, 15, same=False),
    }
    yield Race("Online SOM, Digits, 16×16, 10 epochs", fitting(ours, X), rivals)


def batch_som():
    X = cloud(50_000, 16)
    start = pca_start(X)
    ours, heskes = (
        fitting(method(SHAPE, init=start, sigma=(4, 0.5), n_epochs=ITERATIONS), X)
        for method in (pl.BatchSOM, pl.HeskesSOM)
    )
    theirs = peer(ubukit.batch_som, X, SHAPE, epochs=ITERATIONS, sigma=4, init=start)
    yield Race("Batch SOM, 50,000×16, 16×16", ours, {"UbuKit": Rival(theirs, 2)})
    rivals = {"our batch SOM": Rival(ours, 1 / 1.5, same=False)}
    yield Race("Heskes, 50,000×16, 16×16", heskes, rivals)


def small():
    X = load_iris().data
    start, grid = X[[0, 1, 2]], Lattice((8, 8)).nodes @ np.eye(2, 4) + X.mean(axis=0)
    for name, ours, theirs, options in [
        ("k-means", pl.KMeans, ubukit.kmeans, {}),
        ("FCM", pl.FuzzyCMeans, ubukit.fcm, {"m": 2}),
        ("Rough c-means", pl.RoughCMeans, ubukit.rcm, RULE),
        ("RMCM", pl.RoughMembershipCMeans, ubukit.rmcm, {"delta": 0.4}),
    ]:
        rival = peer(theirs, X, 3, init=start, max_iter=10, **options)
        ours = clustering(ours, X, start, 10, **options)
        yield Race(f"{name}, Iris", ours, {"UbuKit": Rival(rival, 1 / 1.5)}, calls=50)
    olp = {"gamma": 5, "lam": 0.5, "max_iter": ITERATIONS, "tol": 0}
    epochs = {"epochs": ITERATIONS, "sigma": 2}
    for name, ours, theirs, options in [
        ("Batch SOM", pl.BatchSOM(n_epochs=ITERATIONS), ubukit.batch_som, epochs),
        ("SOM-OLP", pl.SOMOLP(**olp), ubukit.som_olp, olp),
    ]:
        lattice = Lattice((8, 8)).nodes if theirs is ubukit.som_olp else (8, 8)
        rival = peer(theirs, X, lattice, init=grid, **options)
        ours = fitting(ours.set_params(shape=(8, 8), init=grid), X)
        yield Race(
            f"{name}, Iris, 8×8", ours, {"UbuKit": Rival(rival, 1 / 1.5)}, calls=20
        )


RACES = [k_means, fcm, rcm, wide, rmcm, som_olp, som_olp_wide]
RACES += [online_som, batch_som, small]

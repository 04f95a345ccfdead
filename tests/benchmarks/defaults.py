"""Whole default fits, against what a user would call instead.

The contenders are different algorithms, so each result is scored and not compared.
"""

from functools import partial

import faiss
import numpy as np
import umap
from sklearn import cluster
from sklearn.datasets import load_digits, load_sample_image
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import radius_neighbors_graph

import protolab as pl
from protolab.metrics import continuity, trustworthiness
from protolab.rough import neighbourhoods
from tests.benchmarks.races import Race, Rival
from tests.benchmarks.tables import blobs, cloud, fashion

TEN, ONE = "scikit-learn, best of ten", "scikit-learn's default"
ROUGH = {256: 0.13, 1000: 0.22}  # the manual's `tol` for so many clusters
SOFT = {
    "FCM": pl.FuzzyCMeans,
    "Entropy FCM": pl.EntropyFuzzyCMeans,
    "Rough c-means": pl.RoughCMeans,
    "Type II": pl.TypeIIRoughCMeans,
}


def _tables():
    """Yield a name, the rows, and the aims for k-means and for the soft methods."""
    yield "blobs, 200,000×16", blobs(200_000, 16), 5, 2
    yield "cloud, 200,000×16", cloud(200_000, 16), 5, 2
    yield "Fashion, 20,000×784", fashion(20_000), 15, 2
    yield "Digits, 1,797×64", load_digits().data, None, None


def _seeded(method, X, C=10, **options):
    return lambda seed: method(C, random_state=seed, **options).fit(X)


def _inertia(X, model):
    b = model.centroids if isinstance(model, faiss.Kmeans) else model.cluster_centers_
    return float((pairwise_distances_argmin_min(X, b)[1].astype(float) ** 2).sum())


def default_clusters():
    for name, X, aim, soft_aim in _tables():
        ten, one = (_seeded(cluster.KMeans, X, n_init=n) for n in (10, "auto"))
        rivals = {
            TEN: Rival(ten, aim, same=False),
            ONE: Rival(one, aim and 1, same=False),
        }
        ours, score = _seeded(pl.KMeans, X), partial(_inertia, X)
        yield Race(f"k-means, {name}", ours, rivals, score=score, seeded=True)
        for label, method in SOFT.items() if soft_aim else ():
            rivals = {TEN: Rival(ten, soft_aim, same=False)}
            yield Race(f"{label}, {name}", _seeded(method, X), rivals, seeded=True)


def _faiss(X, C, seed):
    model = faiss.Kmeans(X.shape[1], C, seed=seed)
    model.train(X)
    return model


def many_clusters():
    """Vector quantization, and the small tables on which scikit-learn is quickest."""
    parts = PCA(64, random_state=0).fit_transform(fashion(60_000, np.float32))
    parts, pixels = np.ascontiguousarray(parts), load_sample_image("china.jpg")
    for name, X, counts in [
        ("components, 60,000×64, float32", parts, (256, 1000)),
        ("pixels, 273,280×3", pixels.reshape(-1, 3) / 255, (8, 64, 256)),
        ("blobs, 20,000×2", blobs(20_000, 2, 12, 0.6), (12,)),
        ("blobs, 20,000×16", blobs(20_000, 16, 400, 0.5), (400,)),
    ]:
        for C in counts:
            scored = {"score": partial(_inertia, X), "seeded": True}
            one = Rival(_seeded(cluster.KMeans, X, C), 1 + (C >= 200), same=False)
            ours, size = _seeded(pl.KMeans, X, C), f"{name}, C = {C:,}"
            yield Race(f"k-means, {size}", ours, {ONE: one}, **scored)
            if X is parts:
                rivals = {"Faiss": Rival(partial(_faiss, X, C), 2, same=False)}
                ours = _seeded(pl.KMeans, X, C, tol=ROUGH[C])
                work = f"k-means at `tol={ROUGH[C]}`, {size}"
                yield Race(work, ours, rivals, **scored)
    X = parts[:5000].astype(float)
    rivals = {"our k-means": Rival(_seeded(pl.KMeans, X, 50), 1 / 4, same=False)}
    ours = _seeded(pl.FuzzyCMeans, X, 50)
    yield Race("FCM, components, 5,000×64, C = 50", ours, rivals, seeded=True)


def default_map():
    X = fashion(60_000, np.float32)

    def order(positions):
        some = X[::20], positions[::20]
        return trustworthiness(*some) + continuity(*some)

    theirs = Rival(lambda: umap.UMAP().fit_transform(X), 2, same=False)
    yield Race(
        "SOM-OLP, Fashion, 60,000×784, float32",
        lambda: pl.SOMOLP().fit_transform(X),
        {"umap-learn": theirs},
        score=order,
    )


def default_rmcm2():
    for name, X in [
        ("blobs, 40,000×16", blobs(40_000, 16)),
        ("cloud, 40,000×16", cloud(40_000, 16)),
        ("Fashion, 10,000×784", fashion(10_000)),
    ]:
        fit = partial(pl.RoughMembershipCMeans2(10, random_state=0).fit, X)
        delta = fit().delta_
        search = partial(radius_neighbors_graph, X, delta, include_self=True, n_jobs=-1)
        assert (search().astype(bool) != neighbourhoods(X, delta)).nnz == 0
        rivals = {"scikit-learn's radius search": Rival(search, 2, same=False)}
        yield Race(f"RMCM2, {name}", fit, rivals)


RACES = [default_clusters, default_map, default_rmcm2]

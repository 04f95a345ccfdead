"""Every public call with its defaults, on four kinds of table, to find the slowest."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale
from sklearn.utils.validation import has_fit_parameter

import protolab as pl
from protolab import graph, metrics
from tests.benchmarks.clock import timed
from tests.benchmarks.tables import blobs, fashion

# The rows, the number of clusters, and the side of the map.
TABLES = {
    "small": lambda: (scale(load_wine().data), 3, 8),
    "tall": lambda: (blobs(300_000, 6, 7, 2.0), 7, 12),
    "wide": lambda: (fashion(30_000)[-5000:], 8, 12),
    "many": lambda: (blobs(30_000, 24, 150, 2.5), 150, 32),
}
METHODS = {
    "k-means": pl.KMeans,
    "FCM": pl.FuzzyCMeans,
    "Entropy FCM": pl.EntropyFuzzyCMeans,
    "Rough c-means": pl.RoughCMeans,
    "RSCM": pl.RoughSetCMeans,
    "RMCM": pl.RoughMembershipCMeans,
    "RMCM2": pl.RoughMembershipCMeans2,
    "Type II": pl.TypeIIRoughCMeans,
    "Type I": pl.TypeIRoughCMeans,
    "Non-metric": pl.RoughNonMetricModel,
    "Online SOM": pl.SOM,
    "Batch SOM": pl.BatchSOM,
    "Heskes": pl.HeskesSOM,
    "SOM-OLP": pl.SOMOLP,
}


def default(method, C, side):
    return method((side, side) if hasattr(method, "shape") else C, random_state=0)


def _method_calls(model, X):
    rng = np.random.default_rng(1)
    yield "fit", partial(model.fit, X)
    yield "float32", partial(clone(model).fit, X.astype(np.float32))
    if model.__sklearn_tags__().input_tags.allow_nan:
        holes = rng.uniform(size=X.shape) < 0.1
        holes[:, 0] = False
        yield "gaps", partial(clone(model).fit, np.where(holes, np.nan, X))
    if has_fit_parameter(model, "sample_weight"):
        weights = rng.uniform(0.5, 2, len(X))
        yield "weights", partial(clone(model).fit, X, sample_weight=weights)
    for name in ("predict", "transform", "predict_proba"):
        if hasattr(model, name):
            yield name, partial(getattr(model, name), X)


def _other_calls(X, C, side):
    som = default(pl.BatchSOM, C, side).fit(X)
    some = X[:5000], som.embedding_[:5000]
    yield "quantization_error", partial(metrics.quantization_error, X, som)
    yield "topographic_error", partial(metrics.topographic_error, X, som)
    yield "u_matrix", partial(metrics.u_matrix, som)
    yield "trustworthiness", partial(metrics.trustworthiness, *some)
    yield "continuity", partial(metrics.continuity, *some)
    rough = default(pl.RoughCMeans, min(4 * C, 100), side).fit(X)
    yield "prototype_graph", partial(graph.prototype_graph, rough)
    yield "count_loops", partial(graph.count_loops, rough)
    yield "loop_barcode", partial(graph.loop_barcode, X, rough.cluster_centers_)
    ratings = sparse.csr_array((X - np.quantile(X, 0.6)).clip(0))
    recommender = pl.ClusterRecommender(default(pl.RoughCMeans, C, side))
    yield "ClusterRecommender.fit", partial(recommender.fit, ratings)
    yield "recommend", partial(recommender.recommend, 0)


def _seconds(calls):
    """A brief call is timed again, in case it was compiling or was unlucky."""
    for name, call in calls:
        first = timed(call)
        yield name, min(first, timed(call)) if first < 5 else first


def survey(tables=TABLES, methods=METHODS):
    for table in tables:
        X, C, side = TABLES[table]()
        size = {"table": table, "size": [*X.shape, C, side]}
        for name in methods:
            calls = _method_calls(default(METHODS[name], C, side), X)
            yield {**size, "method": name, "seconds": dict(_seconds(calls))}
        yield {
            **size,
            "method": "",
            "seconds": dict(_seconds(_other_calls(X, C, side))),
        }

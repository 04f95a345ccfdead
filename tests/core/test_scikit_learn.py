"""Every estimator is at home in scikit-learn."""

import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import protolab as pl
from protolab import metrics
from protolab.graph import count_loops
from protolab.maps import heskes_winners

EXPORTED = [getattr(pl, name) for name in pl.__all__ if name != "CMeans"]
ESTIMATORS = [
    *(method() for method in EXPORTED if hasattr(method, "predict_membership")),
    *(method((4, 3)) for method in EXPORTED if hasattr(method, "shape")),
    pl.TypeIRoughCMeans(boundary="entropy"),
    pl.TypeIIRoughCMeans(boundary="fuzzy"),
    pl.RoughNonMetricModel(boundary="fuzzy"),
]


# The checks' tiny random data sets earn honest warnings about empty clusters.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_data_frame_gives_the_arrays_result_through_a_pickled_pipeline(model):
    frame = load_iris(as_frame=True).data
    scaler = StandardScaler().set_output(transform="pandas")
    pipeline = pickle.loads(pickle.dumps(make_pipeline(scaler, model).fit(frame)))
    assert list(pipeline[-1].feature_names_in_) == list(frame)
    expected = model.fit(StandardScaler().fit_transform(frame.to_numpy())).labels_
    assert_array_equal(pipeline.predict(frame), expected)


def test_distances_scores_and_memberships_come_through_a_pipeline(clusterer):
    X = load_iris().data
    pipeline = make_pipeline(StandardScaler(), clusterer).fit(X)
    d = cdist(pipeline[0].transform(X), clusterer.cluster_centers_)
    assert_allclose(pipeline.transform(X), d)
    assert_allclose(pipeline.score_samples(X), -(d.min(axis=1) ** 2))
    assert clusterer.inertia_ == pytest.approx((d.min(axis=1) ** 2).sum())
    assert_array_equal(pipeline.predict_proba(X), clusterer.membership_)
    assert metrics.quantization_error(X, pipeline) == pytest.approx(d.min(1).mean())
    if hasattr(clusterer, "lower_"):
        assert_array_equal(clusterer.boundary_, clusterer.upper_.sum(axis=1) > 1)
        assert count_loops(pipeline) == count_loops(clusterer)


def test_a_maps_measures_accept_a_pipeline(som):
    X = load_iris().data
    pipeline = make_pipeline(StandardScaler(), make_pipeline(som))
    assert_array_equal(pipeline.fit_predict(X), som.labels_)
    Z = pipeline[0].transform(X)
    for measure in (metrics.quantization_error, metrics.topographic_error):
        assert measure(X, pipeline) == measure(Z, som)
    assert_array_equal(metrics.u_matrix(pipeline), metrics.u_matrix(som))
    assert_array_equal(heskes_winners(X, pipeline, 1), heskes_winners(Z, som, 1))


@pytest.mark.parametrize("model", [pl.BatchSOM(), pl.ClusterRecommender(pl.KMeans())])
def test_a_pickle_from_another_version_warns(model, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(pl, "__version__", "0.0.7")
        stored = pickle.dumps(model)
    with pytest.warns(UserWarning, match="pickled by protolab 0.0.7"):
        pickle.loads(stored)


def test_a_docstring_lists_every_parameter_and_result_and_no_other(model):
    sections = re.split(r"\n\w+\n-+\n", type(model).__doc__)[1:3]
    parameters, results = (set(re.findall(r"(?m)^(\w+) :", s)) for s in sections)
    model.fit(load_iris(as_frame=True).data)
    assert parameters == set(model.get_params())
    assert all(hasattr(model, name) for name in results - {"lam_"})
    assert {k for k in vars(model) if k.endswith("_")} <= results


def test_grid_search_prefers_the_larger_model_by_its_default_score(model):
    name, sizes = (
        ("shape", [(1, 2), (4, 4)])
        if hasattr(model, "shape")
        else ("n_clusters", [1, 3])
    )
    search = GridSearchCV(
        model, {name: sizes}, cv=KFold(2, shuffle=True, random_state=0)
    )
    assert search.fit(load_iris().data).best_params_[name] == sizes[1]


def test_a_map_can_return_a_data_frame(som):
    frame = load_iris(as_frame=True).data.iloc[::-1]
    placed = som.set_output(transform="pandas").fit_transform(frame)
    assert isinstance(placed, pd.DataFrame)
    assert_array_equal(placed.index, frame.index)
    assert np.abs(placed.to_numpy()).max() <= 1 + 1e-12


def test_importing_every_method_compiles_nothing_and_loads_no_notebook_tools():
    program = """
import sys
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    from protolab import *
    import protolab.graph, protolab.metrics, protolab.datasets
heavy = {"matplotlib", "IPython", "jupyter_core", "nbformat", "gudhi"}
print(len(compiled.buffer), sorted(heavy & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [
        b"0",
        b"[]",
    ]

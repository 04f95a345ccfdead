"""Prediction reads only what the fit froze, and judges each row alone."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone

import protolab as pl
from protolab import metrics

rng = np.random.default_rng
X = pl.datasets.load_blobs()
TIED = {
    "15 rows": rng(0).uniform(size=(15, 2)),
    "Likert": rng(0).integers(1, 6, (200, 3)).astype(float),
    "duplicates": np.repeat(rng(0).normal(size=(5, 4)), 20, axis=0),
    "yes or no, float32": rng(0).integers(2, size=(120, 6)).astype(np.float32),
    "three rows": np.array([[0.0], [1], [3]]),
}
OTHER = {
    **{"n_clusters": 2, "m": 7.0, "lam": 50.0, "alpha": 3, "beta": 9.0, "p": 5},
    **{"delta": 4.0, "lower_weight": 0.99, "boundary": "other", "normalize": False},
    **{"metric": "precomputed", "shape": (2, 2), "sigma": (9, 9), "gamma": 0.0},
}


def answers(model, rows):
    names = ("predict", "predict_membership", "transform", "score_samples")
    return [getattr(model, name)(rows) for name in names if hasattr(model, name)]


def test_no_later_change_reaches_a_prediction(model):
    before = answers(model.fit(X), X + 0.1)
    model.set_params(**{k: v for k, v in OTHER.items() if k in model.get_params()})
    for name, value in vars(model).items():
        if name.endswith("_") and isinstance(value, np.ndarray):
            value[...] = 0
    model.cluster_centers_ = np.zeros((1, 5))
    for copy in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_equal(answers(copy, X + 0.1), before)


def test_no_change_reaches_a_fit_that_has_begun(model):
    expected, steps = clone(model).fit(X).cluster_centers_, model.iter_fit(X)
    model.set_params(**{k: v for k, v in OTHER.items() if k in model.get_params()})
    list(steps)
    assert_array_equal(model.cluster_centers_, expected)


def test_rows_of_another_width_never_reach_a_compiled_loop(model):
    model.fit(X).n_features_in_ = 9
    with pytest.raises(ValueError, match="the 2 features"):
        model.predict(np.zeros((4, 9)))


def test_a_refit_keeps_nothing_of_the_last():
    model = pl.TypeIRoughCMeans(boundary="entropy", random_state=0).fit(X)
    assert not hasattr(model.set_params(boundary="hard").fit(X), "lam_")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("rows", TIED.values(), ids=TIED)
def test_a_rows_result_is_its_own(model, rows):
    if hasattr(model, "shape"):
        model.set_params(shape=(16, 16))
    together = answers(model.fit(rows), rows)
    assert_array_equal(together[0], model.labels_)
    same = (rows[:, None] == rows).all(axis=2).argmax(axis=1)
    assert_array_equal(model.labels_, model.labels_[same])
    tolerance = 1e-3 if rows.dtype == np.float32 else 1e-9
    for part in [*(slice(i, i + 1) for i in range(min(len(rows), 12))), slice(1, 8)]:
        for found, expected in zip(answers(model, rows[part]), together):
            assert_allclose(found, expected[part], atol=tolerance)


@pytest.mark.parametrize("boundary", ["hard", "fuzzy"])
def test_a_cluster_of_one_row_holds_it_for_certain(boundary):
    model = pl.RoughNonMetricModel(3, boundary=boundary, random_state=0)
    assert_array_equal(model.fit([[0], [1], [3]]).membership_, model.lower_)


@pytest.mark.parametrize("boundary", ["hard", "fuzzy", "entropy"])
def test_precomputed_distances_score_as_the_vectors_do(boundary):
    train, new = X[::2], X[1::2]
    model = pl.RoughNonMetricModel(boundary=boundary, metric="precomputed")
    model.set_params(random_state=0).fit(cdist(train, train, "sqeuclidean"))
    means = [train[members].mean(axis=0) for members in model.lower_.T]
    D, d = cdist(new, train, "sqeuclidean"), cdist(new, means)
    assert_allclose(model.transform(D), d)
    assert model.score(D) == pytest.approx(-(d.min(axis=1) ** 2).sum())
    assert metrics.quantization_error(D, model) == pytest.approx(d.min(axis=1).mean())
    with pytest.raises(ValueError, match="non-negative"):
        model.predict(-D)

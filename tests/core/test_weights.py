"""sample_weight."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter

import protolab as pl

ONE_AT_A_TIME = pl.SOM | pl.TypeIRoughCMeans | pl.RoughNonMetricModel
X = pl.datasets.make_blobs(150, noise=0.8, random_state=0)
COUNTS = np.random.default_rng(0).integers(0, 5, len(X))
SETTLED = ("m_", "lam_", "beta_", "delta_", "lower_weight_", "gamma_", "sigma_")


@pytest.fixture
def weighable(model):
    if isinstance(model, ONE_AT_A_TIME):
        pytest.skip("It takes no weights.")
    return model


def assert_same_fit(found, expected, factor=1):
    assert_allclose(found.cluster_centers_, expected.cluster_centers_, atol=1e-7)
    for name in SETTLED:
        assert getattr(found, name, 0) == pytest.approx(getattr(expected, name, 0))
    for name in ("objective_", "inertia_"):
        value = factor * getattr(expected, name, 0)
        assert getattr(found, name, 0) == pytest.approx(value)


@pytest.mark.parametrize("table", ["plain", "default start", "far rows", "many copies"])
def test_whole_weights_are_repeated_rows(weighable, table):
    rows, counts = X.copy(), COUNTS * (9 if table == "many copies" else 1)
    if table == "far rows":
        rows[[3, 4]], counts[[3, 4]] = [[500, 0], [0, 1e6]], [2, 0]
    if table != "default start" and hasattr(weighable, "n_clusters"):
        weighable.set_params(init=rows[[3, 60, 120]] + 0.1)
    repeated = clone(weighable).fit(rows.repeat(counts, axis=0))
    weighable.fit(rows, sample_weight=counts)
    assert_same_fit(weighable, repeated)
    assert_array_equal(weighable.labels_, repeated.predict(rows))
    if hasattr(weighable, "membership_"):
        assert_allclose(weighable.membership_, repeated.predict_proba(rows), atol=1e-6)
    score = weighable.score(rows, sample_weight=counts)
    assert score == pytest.approx(repeated.score(rows.repeat(counts, axis=0)))


@pytest.mark.parametrize("factor", [1, 1e-9])
def test_equal_weights_change_nothing(weighable, factor):
    plain = clone(weighable).fit(X)
    assert_same_fit(weighable.fit(X, None, np.full(len(X), factor)), plain, factor)


def test_a_method_takes_weights_or_says_why_not(model):
    assert has_fit_parameter(model, "sample_weight") != isinstance(model, ONE_AT_A_TIME)
    if isinstance(model, ONE_AT_A_TIME):
        for call in (model.fit, model.iter_fit, model.fit_predict):
            with pytest.raises(ValueError, match="one row at a time"):
                call(X, sample_weight=COUNTS)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, -2, 1], "negative; row 1"),
        ([0, 0, 0], "zero for every row"),
        ([1, np.nan, 1], "sample_weight contains NaN"),
        ([1e-300] * 3, "Rescale it"),
        ([1, 1], r"shape \(3,\)"),
    ],
)
def test_bad_weights_are_refused_by_cause(weights, cause):
    with pytest.raises(ValueError, match=cause):
        pl.KMeans(2).fit(X[:3], sample_weight=weights)


def test_fewer_rows_that_count_than_clusters_end_with_a_warning():
    with pytest.warns(ConvergenceWarning, match="only 2 distinct clusters"):
        pl.KMeans(3).fit(X[:4], sample_weight=[1, 0, 1, 0])

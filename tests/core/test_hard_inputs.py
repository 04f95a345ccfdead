"""Inputs that break careless implementations, tried on every estimator."""

import re
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from threadpoolctl import threadpool_limits

import protolab as pl
from protolab._fast import limits
from protolab.datasets import load_blobs, make_blobs

X = load_blobs()
START = X[[0, 100, 200]]
may_warn = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def result(model):
    return model.membership_ if hasattr(model, "membership_") else model.embedding_


@pytest.mark.parametrize(
    "model",
    [
        pl.KMeans(),
        pl.FuzzyCMeans(m=2),
        pl.FuzzyCMeans(m=50),
        pl.EntropyFuzzyCMeans(lam=1e-9),
        pl.RoughCMeans(),
        pl.TypeIIRoughCMeans(boundary="fuzzy", lower_weight=0.6),
    ],
    ids=repr,
)
def test_a_point_on_a_prototype_belongs_to_it_alone(model):
    model.set_params(init=START).fit(X)
    assert_array_equal(model.predict_membership(model.cluster_centers_), np.eye(3))


@pytest.mark.parametrize(
    "model",
    [
        pl.FuzzyCMeans(m=1.0001),
        pl.EntropyFuzzyCMeans(lam=1e-9),
        pl.EntropyFuzzyCMeans(lam=1e-320),
        pl.TypeIIRoughCMeans(boundary="fuzzy", m=1.0001, lower_weight=0.6),
    ],
    ids=repr,
)
def test_the_sharp_limit_is_k_means(model):
    with np.errstate(all="raise"):
        model.set_params(init=START).fit(X)
    assert_allclose(
        model.membership_, pl.KMeans(init=START).fit(X).membership_, atol=1e-9
    )


def test_a_huge_m_shares_evenly():
    u = pl.FuzzyCMeans(m=50, init=START + 0.01).fit(X).predict_membership(X + 0.003)
    assert_allclose(u, 1 / 3, atol=0.1)


@pytest.mark.parametrize("scale", [1, 1e4, 1e-4])
def test_a_huge_p_takes_the_larger_of_the_two_slacks(scale):
    model = pl.RoughCMeans(alpha=1.2, beta=1.5 * scale, p=200, init=START * scale)
    d = cdist(X, model.fit(X * scale).cluster_centers_ / scale)
    reach = np.maximum(1.2 * d.min(axis=1, keepdims=True), 1.5)
    assert model.upper_[d <= reach].all()
    assert not model.upper_[d > reach * 2 ** (1 / 200)].any()


def extremes():
    """Each method, at each extreme value of a parameter that it uses."""
    soft = (pl.TypeIRoughCMeans, pl.TypeIIRoughCMeans, pl.RoughNonMetricModel)
    for m in (1.0001, 50):
        yield pl.FuzzyCMeans(m=m)
        yield from (method(boundary="fuzzy", m=m) for method in soft)
    for lam in (1e-9, 1e9):
        yield from (pl.EntropyFuzzyCMeans(lam=lam), pl.SOMOLP((5, 4), lam=lam))
        yield from (method(boundary="entropy", lam=lam) for method in soft[::2])
    for w in (1e-9, 1 - 1e-9):
        yield pl.RoughCMeans(lower_weight=w)
        for boundary in ("hard", "fuzzy"):
            yield from (method(boundary=boundary, lower_weight=w) for method in soft)
        yield pl.TypeIRoughCMeans(sequential=True, lower_weight=w)
    for size in (1e-200, 1e100):
        for name in ("beta", "p"):
            yield pl.RoughCMeans(**{"beta": 0.3, name: size})
        yield from (
            method(delta=size)
            for method in (pl.RoughSetCMeans, pl.RoughMembershipCMeans2)
        )
        yield pl.RoughMembershipCMeans(delta=size)
        yield pl.SOMOLP((5, 4), gamma=size)
        for method in (pl.SOM, pl.BatchSOM, pl.HeskesSOM):
            yield method((5, 4), sigma=(size, size))
    yield from (pl.RoughCMeans(alpha=1e100), pl.KMeans(len(X)), pl.KMeans(tol=1e100))


@may_warn
@pytest.mark.parametrize("model", list(extremes()), ids=repr)
@pytest.mark.parametrize("large", [False, True])
def test_extreme_values_stay_finite(model, large, monkeypatch):
    monkeypatch.setattr(limits, "LEAP_WORK", 0 if large else 2**60)
    model.set_params(random_state=0).fit(X)
    found = model.cluster_centers_, result(model), model.transform(X)
    assert all(np.isfinite(values).all() for values in found)
    assert np.isfinite(getattr(model, "objective_", 0))


@pytest.mark.parametrize(
    ("name", "value", "stated"),
    [
        ("m", 0.8, "> 1"),
        ("m", "two", "> 1"),
        ("alpha", 0.9, ">= 1"),
        ("beta", -1, ">= 0"),
        ("beta", np.nan, ">= 0"),
        ("p", 0, "> 0"),
        ("lam", 0, "> 0"),
        ("gamma", -1, ">= 0"),
        ("delta", -1, ">= 0"),
        ("lower_weight", 1.5, "<=? 1"),
        ("weights", (0.5, 0.5, 0.5), "sum to 1"),
        ("boundary", "soft", "'hard'"),
        ("init", np.zeros((3, 5)), r"shape \(\d+, 2\)"),
        ("init", "best", "one of"),
        ("n_clusters", 301, "between 1 and the number of rows"),
        ("n_clusters", 2.5, "integer >= 1"),
        ("n_init", 0, ">= 1"),
        ("max_iter", 0, ">= 1"),
        ("tol", -1, ">= 0"),
        ("n_epochs", 0, ">= 1"),
        ("sigma", (2, 1, 0.5), r"\(start, end\)"),
        ("sigma", 0, "> 0"),
        ("learning_rate", (2, 0.1), "<= 1"),
        ("shape", (0, 3), ">= 1"),
        ("topology", "round", "'hexagonal'"),
        ("random_state", -1, ">= 0"),
    ],
)
def test_a_bad_parameter_is_named_with_its_range(name, value, stated):
    methods = [getattr(pl, n) for n in pl.__all__ if n != "CMeans"]
    methods = [method for method in methods if hasattr(method, name)]
    assert methods
    for method in methods:
        with pytest.raises(ValueError, match=f"{name}.* must .*{stated}"):
            method(**{name: value}).fit(X)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (np.vstack([X, [np.nan, np.nan]]), "NaN.*row 300"),
        (np.vstack([X, [np.inf, 0]]), "infinity"),
        (X[:0], "0 sample"),
        (X[:, 0], "1D array"),
        (X * 1e200, "Rescale"),
        (X * 1e-200, "Rescale"),
    ],
)
def test_bad_data_are_refused_by_cause(model, rows, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(rows)


@pytest.mark.parametrize("distinct", [1, 3])
def test_too_few_distinct_rows_end_with_a_warning(clusterer, distinct):
    rows = np.repeat(START[:distinct], 10, axis=0)
    with pytest.warns(ConvergenceWarning) as caught:
        clusterer.set_params(n_clusters=5).fit(rows)
    assert any("distinct clusters" in str(warning.message) for warning in caught)
    assert np.isfinite(clusterer.cluster_centers_).all()
    assert_allclose(clusterer.membership_.sum(axis=1), 1)


@pytest.mark.parametrize("rows", [np.full((9, 2), 0.1), X[:1], X[:2], X[:, :1]])
def test_a_map_of_degenerate_data_is_finite(som, rows):
    assert np.isfinite(som.fit(rows).cluster_centers_).all()
    assert np.isfinite(som.transform(rows)).all()


@pytest.mark.parametrize("constant", [7.0, 1.7e18])  # the second is a timestamp
def test_a_constant_column_changes_nothing(model, constant):
    padded = clone(model).fit(np.column_stack([X, np.full(len(X), constant)]))
    assert_allclose(result(padded), result(model.fit(X)), atol=1e-4)


@pytest.mark.parametrize(
    "method", [pl.KMeans, pl.RoughCMeans, pl.RoughMembershipCMeans2]
)
def test_a_cluster_that_empties_keeps_its_prototype(method):
    with pytest.warns(ConvergenceWarning, match="only 2 distinct clusters"):
        model = method(init=[[0, 0], [3, 0], [99, 99]]).fit(X)
    assert_array_equal(model.cluster_centers_[2], [99, 99])


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (pl.FuzzyCMeans(m=2), "merged.*Lower m"),
        (pl.EntropyFuzzyCMeans(lam=1e3), "merged.*Lower lam"),
        (pl.RoughCMeans(beta=1e3), "merged.*beta"),
        (
            pl.TypeIIRoughCMeans(boundary="fuzzy", lower_weight=0.6),
            "merged.*lower_weight",
        ),
        (pl.SOMOLP((4, 4), gamma=1, lam=1e4), "merged.*Lower lam"),
        (pl.KMeans(max_iter=1), "max_iter=1.*Raise"),
    ],
    ids=repr,
)
def test_a_failed_fit_says_what_to_change(model, advice):
    with pytest.warns(ConvergenceWarning) as caught:
        model.set_params(random_state=0).fit(
            np.random.default_rng(0).normal(size=(200, 40))
        )
    assert any(re.search(advice, str(warning.message)) for warning in caught)


def test_a_rule_that_cycles_is_caught():
    cycles = 0
    for seed in range(30):
        rows = make_blobs(random_state=seed)
        model = pl.RoughCMeans(beta=0.1, lower_weight=0.7, init=rows[::100])
        with warnings.catch_warnings(record=True, action="always") as caught:
            path = [
                s.prototypes for s in model.iter_fit(rows) if s.block == "prototypes"
            ]
        returned = any(np.array_equal(path[-1], b) for b in path[:-2])
        assert returned == any("cycle" in str(warning.message) for warning in caught)
        cycles += returned
    assert cycles


def test_integers_are_averaged_as_reals(clusterer):
    clusterer.set_params(n_clusters=1).fit([[1], [2]])
    assert_allclose(clusterer.cluster_centers_, [[1.5]], rtol=1e-15)


@pytest.mark.parametrize("method", [pl.BatchSOM, pl.HeskesSOM, pl.SOMOLP])
def test_a_map_of_one_node_is_the_mean(method):
    assert method((1, 1)).fit([[1], [2]]).cluster_centers_ == [[1.5]]


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e8), (1e8, 0), (1e-8, 0)])
def test_units_and_offsets_change_nothing(model, scale, offset):
    moved = clone(model).fit(X * scale + offset)
    assert_array_equal(moved.labels_, model.fit(X).labels_)
    assert_allclose(result(moved), result(model), atol=1e-3)


def test_float32_far_from_zero_stays_float32_and_loses_nothing(model):
    far = (X + 10_000).astype(np.float32)
    single = clone(model).fit(far)
    assert single.cluster_centers_.dtype == result(single).dtype == np.float32
    model.fit(far.astype(float) - 10_000)
    assert_allclose(single.cluster_centers_ - 10_000, model.cluster_centers_, atol=1e-3)
    # Prototypes are rounded to 0.001 here, which can tip a near tie between two nodes.
    assert (single.labels_ != model.labels_).mean() <= 0.01 * hasattr(model, "shape")


@may_warn
def test_labels_memberships_and_predict_agree(clusterer):
    clusterer.set_params(init="random", n_init=5, max_iter=2)
    u = clusterer.fit(X).membership_
    assert_array_equal(clusterer.predict(X), clusterer.labels_)
    assert_allclose(clusterer.predict_membership(X), u)
    own = u[np.arange(len(X)), clusterer.labels_]
    # A neighbourhood method's point has its own label, but may be outvoted.
    assert (own > 0 if hasattr(clusterer, "delta") else own == u.max(axis=1)).all()


@may_warn
def test_a_maps_labels_are_its_predictions(som):
    som.set_params(**{"max_iter" if hasattr(som, "max_iter") else "n_epochs": 2})
    assert_array_equal(som.fit(X).predict(X), som.labels_)


@may_warn
def test_threads_change_nothing_and_nothing_else_is_touched(model):
    rows = make_blobs(40_000, random_state=0)  # several blocks
    rows.flags.writeable = False
    model.set_params(**{"max_iter" if hasattr(model, "max_iter") else "n_epochs": 2})
    before = np.random.get_state()  # noqa: NPY002
    with threadpool_limits(1):
        one = clone(model).fit(rows)
    with threadpool_limits(2):
        two = clone(model).fit(rows)
    assert_array_equal(one.cluster_centers_, two.cluster_centers_)
    assert_array_equal(result(one), result(two))
    model.set_params(random_state=None).fit(X)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


@pytest.mark.parametrize(
    "model",
    [
        pl.RoughMembershipCMeans(delta=10),
        pl.RoughSetCMeans(delta=10),
        pl.BatchSOM((10**5, 10**5)),
        pl.SOMOLP((1, 10**6)),
        pl.KMeans(50_000),
    ],
    ids=repr,
)
def test_what_would_exhaust_memory_is_refused(model):
    with pytest.raises(ValueError, match="the limit is 4 GB"):
        model.fit(make_blobs(100_000, random_state=0))


def test_a_refused_refit_never_leaves_a_mixed_model():
    model = pl.FuzzyCMeans(init=START).fit(X)
    with pytest.raises(ValueError):
        model.set_params(m=3, n_clusters=4).fit(X)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize("n", [500, 9000])
@pytest.mark.parametrize("seed", range(6))
def test_more_clusters_than_distinct_rows_come_to_rest(n, seed):
    distinct = np.random.default_rng(seed).normal(size=(3 + seed % 4, 20))
    model = pl.FuzzyCMeans(7 + seed // 2, random_state=seed)
    with pytest.warns(ConvergenceWarning, match="distinct clusters"):
        model.fit(distinct[np.arange(n) % len(distinct)])
    assert model.stop_reason_ == "converged"


def test_huge_values_with_huge_weights_give_the_same_clusters():
    usual, huge = (pl.KMeans(random_state=0) for _ in range(2))
    huge.fit(X * 1e110, sample_weight=np.full(len(X), 1e60))
    assert_allclose(huge.cluster_centers_ / 1e110, usual.fit(X).cluster_centers_)

"""Rows with NaN."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import softmax, xlogy
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

import protolab as pl
from protolab import metrics

rng = np.random.default_rng(0)
WHOLE = np.repeat(3 * rng.normal(size=(3, 6)), 50, axis=0) + rng.normal(size=(150, 6))
X = np.where(rng.random(WHOLE.shape) < 0.25, np.nan, WHOLE)
X[::2, 0], X[1::2, 1] = WHOLE[::2, 0], WHOLE[1::2, 1]  # no row is empty
SEEN, WEIGHTS = ~np.isnan(X), rng.uniform(0, 3, 150)
TAKE_GAPS = (
    *(pl.KMeans, pl.FuzzyCMeans, pl.EntropyFuzzyCMeans, pl.RoughCMeans),
    *(pl.TypeIIRoughCMeans, pl.SOM, pl.BatchSOM, pl.HeskesSOM, pl.SOMOLP),
)
LARGE = {"shape": (6, 7), "init": WHOLE[:126:3]}  # enough nodes for the matrix product
SMALL = {"shape": (2, 2), "init": WHOLE[::38]}
START = {"init": WHOLE[[0, 1, 60]] + 0.1}


def squared(b):
    return np.nansum((X[:, None] - b) ** 2, axis=2)


def pulls_and_rest(model, step):
    """The weights on the squared distances, and each row's other terms of J."""
    D = squared(step.prototypes)
    if isinstance(model, pl.FuzzyCMeans):
        u = D ** (-1 / (model.m - 1))
        return (u / u.sum(axis=1, keepdims=True)) ** model.m, 0
    if isinstance(model, pl.EntropyFuzzyCMeans):
        u = softmax(-D / model.lam, axis=1)
        return u, model.lam * xlogy(u, u).sum(axis=1)
    if isinstance(model, pl.SOMOLP):
        lattice = model.gamma * cdist(step.positions, model.nodes_, "sqeuclidean")
        u = softmax(-(D + lattice * bool(step.iteration)) / model.lam, axis=1)
        return u, (u * lattice + model.lam * xlogy(u, u)).sum(axis=1)
    if isinstance(model, pl.RoughCMeans):
        upper = D.min(axis=1, keepdims=True) ** 0.5 + model.beta >= D**0.5
        return upper / upper.sum(axis=1, keepdims=True), 0
    if isinstance(model, pl.TypeIIRoughCMeans):
        w, two = model.lower_weight, np.sort(D, axis=1)[:, :2]
        lower = w * two[:, :1] < (1 - w) * two.sum(axis=1, keepdims=True)
        return np.where(lower, w * (two[:, :1] == D), (1 - w) * (two[:, 1:] >= D)), 0
    if isinstance(model, pl.KMeans):
        return np.eye(3)[D.argmin(axis=1)], 0
    h = np.exp(-(cdist(*2 * [model.lattice_.steps]) ** 2) / (2 * model.sigma[0] ** 2))
    if isinstance(model, pl.BatchSOM):
        return h[D.argmin(axis=1)], 0
    h /= h.sum(axis=1, keepdims=True) if model.normalize else 1
    return h[(D @ h.T).argmin(axis=1)], 0


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "model",
    [
        pl.KMeans(**START),
        pl.FuzzyCMeans(m=1.7, **START),
        pl.EntropyFuzzyCMeans(lam=4, **START),
        pl.RoughCMeans(beta=0.5, **START),
        pl.TypeIIRoughCMeans(lower_weight=0.8, **START),
        *(
            som
            for size in (SMALL, LARGE)
            for som in (
                pl.BatchSOM(sigma=(0.7, 0.7), n_epochs=6, **size),
                pl.HeskesSOM(sigma=(0.7, 0.7), n_epochs=6, **size),
                pl.HeskesSOM(sigma=(0.6, 0.6), n_epochs=6, normalize=False, **size),
                pl.SOMOLP(gamma=9, lam=2, max_iter=6, **size),
                pl.SOMOLP(gamma=1e-9, lam=1e-9, max_iter=1, **size),
            )
        ),
    ],
    ids=lambda model: type(model).__name__,
)
def test_each_update_is_the_defined_one_and_j_never_rises(model, weights):
    w, J = np.ones(len(X)) if weights is None else weights, np.inf
    for step in model.iter_fit(X, sample_weight=weights):
        if step.block == "memberships":
            (pulls, rest), b = pulls_and_rest(model, step), step.prototypes
            defined = w @ ((pulls * squared(b)).sum(axis=1) + rest)
            assert step.objective in (None, pytest.approx(defined))
        elif step.block == "prototypes":
            mass = (pulls.T * w) @ SEEN
            moved = mass > 0
            means = ((pulls.T * w) @ np.nan_to_num(X))[moved] / mass[moved]
            assert_allclose(step.prototypes[moved], means, atol=1e-9)
            assert_array_equal(step.prototypes[~moved], b[~moved])
        if step.objective is not None:
            assert step.objective <= J + 1e-9
            J = step.objective


def test_the_online_som_measures_and_moves_only_the_features_that_a_row_has():
    options = {"sigma": (1, 1), "learning_rate": (0.3, 0.3), "random_state": 1}
    som = pl.SOM(n_epochs=1, **options, **LARGE).fit(X)
    b, h = LARGE["init"].copy(), np.exp(-(cdist(*2 * [som.lattice_.steps]) ** 2) / 2)
    for x in X[np.random.default_rng(1).permutation(len(X))]:
        offsets = np.nan_to_num(x - b)
        b += 0.3 * h[(offsets**2).sum(axis=1).argmin()][:, None] * offsets
    assert_allclose(som.cluster_centers_, b)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_defaults_take_gaps_or_say_which_methods_do(model, dtype):
    if not isinstance(model, TAKE_GAPS):
        for call in (clone(model).fit, model.fit(WHOLE).predict):
            with pytest.raises(ValueError, match="does not accept NaN") as refusal:
                call(X)
        assert all(method.__name__ in str(refusal.value) for method in TAKE_GAPS)
        return
    rows = X.astype(dtype)
    assert_array_equal(model.fit(rows).predict(rows), model.labels_)
    assert np.isfinite(model.transform(rows)).all()
    least = squared(model.cluster_centers_).min(axis=1)
    assert_allclose(model.score_samples(rows), -least, atol=1e-4)
    assert metrics.quantization_error(X, model) == pytest.approx((least**0.5).mean())
    groups = np.arange(150) // 50
    majority = [np.bincount(groups[model.labels_ == c]).argmax() for c in model.labels_]
    assert adjusted_rand_score(groups, majority) > 0.9
    # A complete row is judged alike, whether or not its batch has gaps.
    whole = SEEN.all(axis=1)
    assert_allclose(
        model.transform(rows[whole]), model.transform(rows)[whole], atol=1e-3
    )


def test_a_row_with_less_evidence_is_more_in_doubt():
    model = pl.EntropyFuzzyCMeans(2, lam=4, init=[[0] * 4, [2] * 4])
    model.fit([[0] * 4, [2] * 4])
    rows = np.where(np.tri(4, dtype=bool), 0.0, np.nan)
    assert (np.diff(model.predict_membership(rows)[:, 0]) > 0).all()


@pytest.mark.parametrize("method", TAKE_GAPS)
def test_a_row_or_column_with_no_values_is_named(method):
    frame = pd.DataFrame(X.copy(), columns=list("abcdef"), index=np.arange(150) + 1000)
    with pytest.raises(ValueError, match=r"no values.* column 2 \('c'\)"):
        method().fit(frame.assign(c=pd.NA).astype("Float64"))
    frame.iloc[7] = np.nan
    with pytest.raises(ValueError, match=r"no values.* row 7 \(1007\)"):
        method().fit(frame)


def test_new_rows_may_all_lack_a_column_but_none_may_lack_everything():
    model, new = pl.KMeans(random_state=0).fit(WHOLE), WHOLE.copy()
    new[:, 0] = np.nan
    expected = cdist(WHOLE[:, 1:], model.cluster_centers_[:, 1:])
    assert_allclose(model.transform(new), expected)
    new[3] = np.nan
    with pytest.raises(ValueError, match="row 3"):
        model.predict(new)


@pytest.mark.parametrize("dtype", [int, np.float32, float])
def test_masked_cells_are_gaps(model, dtype):
    coded = np.ma.masked_equal(np.nan_to_num(10 * X, nan=-9999).astype(dtype), -9999)
    if not isinstance(model, TAKE_GAPS):
        with pytest.raises(ValueError, match="does not accept NaN"):
            model.fit(coded)
        return
    plain = np.where(SEEN, coded.data, np.nan)
    expected = clone(model).fit(plain)
    assert_array_equal(model.fit(coded).cluster_centers_, expected.cluster_centers_)
    assert_array_equal(model.transform(coded), expected.transform(plain))


def test_what_takes_no_gaps_refuses_masked_cells():
    masked = np.ma.masked_greater(WHOLE, 5)
    for call in (
        lambda: pl.cmeans.critical_m(masked),
        lambda: pl.rough.neighbourhoods(masked, 1),
        lambda: metrics.trustworthiness(masked, WHOLE[:, :2]),
        lambda: pl.KMeans(150, init=masked).fit(WHOLE),
        lambda: pl.KMeans().fit(WHOLE, sample_weight=np.ma.masked_less(WEIGHTS, 1)),
    ):
        with pytest.raises(ValueError, match="NaN"):
            call()

"""The default start, and tables large enough for it to work on a sample."""

import itertools
import re
import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.base import clone
from sklearn.datasets import load_digits, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

import protolab as pl

PILOTED = [pl.FuzzyCMeans, pl.EntropyFuzzyCMeans, pl.RoughCMeans, pl.TypeIIRoughCMeans]
LONG = make_blobs(20_000, 4, centers=5, cluster_std=2.5, random_state=1)[0]


@pytest.mark.parametrize(("groups", "each"), [(35, 20), (50, 20), (50, 200)])
def test_no_group_is_missed(groups, each):
    rng = np.random.default_rng(groups)
    centres = 10.0 * np.indices((8, 8)).reshape(2, -1).T[rng.permutation(64)[:groups]]
    X = centres.repeat(each, axis=0) + rng.normal(size=(groups * each, 2))
    for seed in range(8):
        found = pl.KMeans(groups, random_state=seed).fit(X).cluster_centers_
        assert cdist(centres, found).min(axis=1).max() < 2


@pytest.mark.parametrize("method", [pl.KMeans, *PILOTED])
def test_25_far_rows_among_200_000_keep_their_prototype(method):
    X = make_blobs(200_000, 4, centers=5, random_state=0)[0]
    rare = np.random.default_rng(0).choice(len(X), 25, replace=False)
    X[rare] = 100 + np.random.default_rng(1).normal(size=(25, 4))
    for seed in range(3):
        labels = method(6, random_state=seed).fit_predict(X)
        assert_array_equal(np.flatnonzero(labels == labels[rare[0]]), np.sort(rare))


@pytest.mark.parametrize("table", ["digits", "wide"])
def test_j_is_as_low_as_the_best_of_ten(table):
    X = load_digits().data
    if table == "wide":
        X = X @ np.random.default_rng(0).normal(size=(64, 200))
    best = cluster.KMeans(10, n_init=10, random_state=0).fit(X).inertia_
    assert pl.KMeans(10, random_state=0).fit(X).inertia_ <= 1.002 * best


def test_on_a_long_table_j_is_as_low_as_that_of_scikit_learns_default():
    ours, theirs = (
        np.mean([method(10, random_state=s).fit(LONG).inertia_ for s in range(12)])
        for method in (pl.KMeans, cluster.KMeans)
    )
    assert ours <= 1.001 * theirs


def test_a_given_start_or_number_of_starts_is_used_exactly():
    def starts(**options):
        steps = pl.KMeans(3, random_state=0, **options).iter_fit(LONG)
        return [step.prototypes for step in steps if step.iteration == 0]

    assert_array_equal(starts(init=LONG[:3]), [LONG[:3]])
    for count, options in (4, {"n_init": 4}), (10, {"init": "random"}):
        drawn = np.vstack(starts(**options))
        assert len(drawn) == 3 * count
        assert not cdist(drawn, LONG).min(axis=1).any()
    first = next(pl.FuzzyCMeans(3, init=LONG[:3]).iter_fit(LONG))
    assert_array_equal(first.prototypes, LONG[:3])


@pytest.mark.parametrize("method", PILOTED)
def test_a_long_table_ends_where_the_rule_rests(method):
    model = method(5, random_state=0).fit(LONG)
    names = {"m", "lam", "beta", "lower_weight"} & model.get_params().keys()
    used = {name: getattr(model, f"{name}_", None) for name in names}
    again = method(5, init=model.cluster_centers_, tol=1e-9, **used).fit(LONG)
    assert_allclose(model.cluster_centers_, again.cluster_centers_, atol=5e-3)


@pytest.mark.parametrize(
    "model",
    [pl.KMeans(40), pl.FuzzyCMeans(5), pl.RoughMembershipCMeans2(5), pl.SOMOLP()],
    ids=repr,
)
def test_a_long_table_gives_one_result_on_any_number_of_threads(model):
    found = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            found.append(model.set_params(random_state=0).fit(LONG).cluster_centers_)
    assert_array_equal(*found)


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    """Return a complete table on disk, and one with gaps. Both have a far row."""
    X, folder = make_blobs(100_000, 96, random_state=0)[0], tmp_path_factory.mktemp("X")
    X[5] *= 1000
    np.save(folder / "0.npy", X)
    X[::9, 2] = np.nan
    np.save(folder / "1.npy", X)
    return [np.load(folder / f"{k}.npy", mmap_mode="r") for k in (0, 1)]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model",
    [
        pl.KMeans(),
        pl.KMeans(n_init=1),
        pl.FuzzyCMeans(max_iter=2),
        pl.TypeIRoughCMeans(boundary="entropy", lam=1e6, max_iter=2),
        pl.BatchSOM((3, 3), n_epochs=2),
        pl.SOMOLP((3, 3), max_iter=2),
    ],
    ids=repr,
)
def test_a_memory_map_is_not_copied(model, mapped):
    X, options = mapped[model.__sklearn_tags__().input_tags.allow_nan], {}
    if has_fit_parameter(model, "sample_weight"):
        options["sample_weight"] = np.arange(len(X)) % 7
    model.set_params(random_state=0)
    expected = clone(model).fit(np.array(X), **options).cluster_centers_
    model.fit(X, **options).predict(X)  # read-only arrays are compiled for apart
    tracemalloc.start()
    with threadpool_limits(2):
        model.fit(X, **options).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
    assert_array_equal(model.cluster_centers_, expected)


@pytest.mark.parametrize(
    ("model", "stage"),
    [
        (pl.KMeans(), "start"),
        (pl.KMeans(n_init=2), "k-means++"),
        (pl.FuzzyCMeans(), "start"),
        (pl.SOMOLP((8, 8)), "annealing"),
    ],
)
def test_the_progress_bar_moves_before_the_run(model, stage, capsys):
    next(model.set_params(verbose=True, random_state=0).iter_fit(LONG))
    assert re.search(rf"{re.escape(stage)}: (100%|[1-9]\d*it)", capsys.readouterr().err)


@pytest.mark.parametrize("seed", range(3))
def test_k_means_plus_plus_draws_what_scikit_learns_does(seed):
    X, state = LONG[:500], np.random.default_rng(seed).integers(2**31)
    first = next(pl.KMeans(9, n_init=1, random_state=seed).iter_fit(X)).prototypes
    assert_array_equal(first, cluster.kmeans_plusplus(X, 9, random_state=state)[0])


@pytest.mark.parametrize("method", [pl.KMeans, pl.FuzzyCMeans])
@pytest.mark.parametrize("seed", range(3, 7))
def test_groups_are_matched_across_rows_that_share_few_features(method, seed):
    r = np.random.default_rng(seed)
    y = r.integers(8, size=2000)
    X = 1.5 * r.normal(size=(8, 100))[y] + r.normal(size=(2000, 100))
    X[:1000, 50:] = X[1000:, 8:50] = np.nan
    assert adjusted_rand_score(y, method(8, random_state=0).fit_predict(X)) > 0.99


@pytest.mark.parametrize("d", [40, 80, 81, 100])
def test_small_groups_in_quiet_columns_are_found_at_any_width(d):
    X = np.random.default_rng(3).normal(size=(3000, d))
    X[:, -2:] *= 0.1
    X[:30, -1] += 8
    X[30:60, -2] += 8
    fits = [pl.KMeans(8, random_state=seed).fit(X) for seed in range(6)]
    sizes = np.array([np.bincount(fit.labels_)[fit.labels_[[0, 30]]] for fit in fits])
    assert (sizes == 30).mean() >= 0.5
    best = pl.KMeans(8, n_init=10, random_state=0).fit(X).inertia_
    assert max(fit.inertia_ for fit in fits) < 1.002 * best


AUTO = ("m_", "lam_", "beta_", "delta_", "lower_weight_", "gamma_", "sigma_")


@pytest.mark.parametrize("n", [2048, 12_000])
def test_auto_values_do_not_depend_on_the_order_of_the_rows(model, n):
    X = np.random.default_rng(0).normal(size=(n, 4))
    X[1::2] *= 0.01
    orders = X, np.roll(X, 1, axis=0), np.random.default_rng(1).permutation(X)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits = [clone(model).fit(rows) for rows in orders]
    for fit, name in itertools.product(fits[1:], AUTO):
        assert_allclose(getattr(fit, name, 0), getattr(fits[0], name, 0), rtol=1e-6)


@pytest.mark.parametrize("method", [pl.EntropyFuzzyCMeans, pl.SOMOLP])
def test_lam_moves_smoothly_as_a_dense_clump_grows(method):
    X, values = np.random.default_rng(0).normal(size=(1000, 4)), []
    for share in np.linspace(0.25, 0.7, 10):
        rows = X * np.where(np.arange(1000) < 1000 * share, 0.01, 1)[:, None]
        values.append(method(random_state=0).fit(rows).lam_)
    assert abs(np.diff(np.log(values))).max() < np.log(2.5)  # a retry may halve it

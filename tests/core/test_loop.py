"""The shared loop: objectives, snapshots, restarts and threads."""

import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import softmax, xlogy
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

import protolab as pl
from protolab.datasets import load_blobs, make_blobs

X = load_blobs()


def attached(model, X, squared, step, before):
    """Return the weights on the squared distances, and the rest of J."""
    if isinstance(model, pl.FuzzyCMeans):
        r = squared.clip(1e-300) ** 0.5
        u = 1 / ((r[:, :, None] / r[:, None]) ** (2 / (model.m - 1))).sum(axis=2)
        return u**model.m, 0
    if isinstance(model, pl.EntropyFuzzyCMeans | pl.SOMOLP):
        if before is not None and step.positions is not None:
            squared = squared + model.gamma * cdist(step.positions, model.nodes_) ** 2
        u = softmax(-squared / model.lam, axis=1)
        return u, model.lam * xlogy(u, u).sum()
    spread = np.eye(squared.shape[1])[step.labels]
    if isinstance(model, pl.RoughMembershipCMeans2):
        near = cdist(X, X) <= model.delta
        return near @ spread / near.sum(axis=1, keepdims=True), 0
    if isinstance(model, pl.HeskesSOM):
        steps = model.lattice_.steps
        h = np.exp(-(cdist(steps, steps) ** 2) / (2 * model.sigma[0] ** 2))
        return spread @ (h / h.sum(axis=1, keepdims=True) if model.normalize else h), 0
    return spread, 0


WITH_OBJECTIVE = {
    "KMeans": lambda t: pl.KMeans(),
    "FuzzyCMeans": lambda t: pl.FuzzyCMeans(m=1.2 + t),
    "EntropyFuzzyCMeans": lambda t: pl.EntropyFuzzyCMeans(lam=t),
    "RMCM2": lambda t: pl.RoughMembershipCMeans2(delta=t),
    "Heskes": lambda t: pl.HeskesSOM((3, 2), sigma=(t, t), topology="hexagonal"),
    "Heskes, not normalised": lambda t: pl.HeskesSOM(
        (2, 3), sigma=(t, t), normalize=False
    ),
    "SOMOLP": lambda t: pl.SOMOLP((2, 3), gamma=3 * t, lam=t / 2),
}


@pytest.mark.parametrize("name", WITH_OBJECTIVE)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(3, 40), st.integers(1, 5)),
    knob=st.floats(0.05, 2),
    copies=st.booleans(),
)
def test_j_is_the_defined_sum_and_no_block_raises_it(name, seed, shape, knob, copies):
    rng, model = np.random.default_rng(seed), WITH_OBJECTIVE[name](knob)
    X = rng.normal(size=shape)
    X = X[rng.integers(len(X), size=len(X))] if copies else X
    model.init = rng.normal(size=(getattr(model, "n_clusters", 6), shape[1]))
    model.set_params(**{"max_iter" if hasattr(model, "max_iter") else "n_epochs": 12})
    before = None
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for step in model.iter_fit(X):
            squared = cdist(X, step.prototypes, "sqeuclidean")
            if step.block == "memberships":
                weights, J = attached(model, X, squared, step, before)
            if step.positions is not None:
                squared += model.gamma * cdist(step.positions, model.nodes_) ** 2
            assert step.objective == pytest.approx(
                J + (weights * squared).sum(), abs=1e-8
            )
            assert before is None or step.objective <= before.objective + 1e-9
            before = step
    assert model.objective_ == model.history_[-1] == before.objective
    assert len(model.history_) == model.n_iter_


def test_iter_fit_is_fit(model):
    stepped = clone(model)
    first, *_, last = stepped.iter_fit(X)
    assert_array_equal(stepped.cluster_centers_, model.fit(X).cluster_centers_)
    assert (first.iteration, first.run) == (0, 0)
    assert (last.objective is None) == (not hasattr(model, "objective_"))
    with pytest.raises(ValueError, match="read-only"):
        last.prototypes[0] = 0
    with pytest.raises(AttributeError):
        last.objective = 0


def test_restarts_keep_the_lowest_objective():
    model = pl.KMeans(8, init="random", n_init=6, random_state=0)
    ends = {step.run: step.objective for step in model.iter_fit(X)}
    assert len(set(ends.values())) == 6
    assert model.objective_ == min(ends.values())


def test_verbose_shows_progress(capsys):
    pl.BatchSOM((3, 3), n_epochs=7).fit(X)
    assert capsys.readouterr().err == ""
    pl.BatchSOM((3, 3), n_epochs=7, verbose=True).fit(X)
    assert "7/7" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore:.*max_iter")
def test_a_map_never_holds_a_table_of_all_rows_by_all_nodes():
    rows, model = (
        make_blobs(20_000, random_state=0),
        pl.SOMOLP((32, 32), gamma=1, lam=1, max_iter=1),
    )
    clone(model).fit(X)  # compile first
    tracemalloc.start()
    with threadpool_limits(2):
        model.fit(rows).predict(rows)
        pl.metrics.topographic_error(rows, model)
        pl.metrics.quantization_error(rows, model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) * 1024 * 8 / 10


def test_an_auto_value_can_be_read_during_each_run():
    rows = np.random.default_rng(0).normal(size=(2040, 2))
    rows[2000:, 0] += 8
    model = pl.FuzzyCMeans(2, random_state=0)
    assert {step.run: model.m_ for step in model.iter_fit(rows)} == {0: 2, 1: 1.5}


@pytest.mark.parametrize("method", [pl.FuzzyCMeans, pl.EntropyFuzzyCMeans])
def test_a_heap_of_copies_does_not_tighten_the_tolerance(method):
    rows = np.vstack([np.zeros((3000, 2)), 5 * X + 60])
    loose, exact = (method(4, tol=tol, init=rows[-301::100]) for tol in (0.01, 0))
    assert loose.fit(rows).n_iter_ < exact.fit(rows).n_iter_ / 2


def test_rows_of_no_weight_have_no_say_in_the_tolerance():
    rows, weights = make_blobs(12_000, random_state=0), np.zeros(12_000)
    weights[::1500] = 1
    model = pl.FuzzyCMeans(2, m=2, init=rows[:2], tol=0.1)
    expected = clone(model).fit(rows[::1500]).n_iter_
    assert model.fit(rows, sample_weight=weights).n_iter_ == expected

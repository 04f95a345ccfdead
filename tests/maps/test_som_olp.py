"""SOM-OLP with no tuning. Any warning fails these tests."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax
from sklearn import datasets as real
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from protolab import SOMOLP, datasets, metrics

# (T + C)/2 at the settings of the authors' examples, github.com/subukata/som-olp.
TUNED = {"iris": 0.98735, "wine": 0.95935, "breast_cancer": 0.9518, "digits": 0.97645}
DATA = {name: scale(getattr(real, f"load_{name}")().data) for name in TUNED} | {
    "saddle": datasets.load_saddle()[:400],
    "swiss roll": real.make_swiss_roll(400, random_state=0)[0],
    "separated": real.make_blobs(300, 20, centers=3, random_state=1)[0],
    "diabetes": scale(real.load_diabetes().data),
    "raw wine": real.load_wine().data,
    "plane": np.random.default_rng(0).normal(size=(300, 2)),
    "line": np.random.default_rng(0).normal(size=(200, 1)),
}
STEP = 2 / 15


@cache
def fitted(name):
    return SOMOLP().fit(DATA[name])


def quality(X, V):
    return (metrics.trustworthiness(X, V) + metrics.continuity(X, V)) / 2


def test_defaults_match_the_tuned_values():
    lost = [TUNED[k] - quality(DATA[k], fitted(k).embedding_) for k in TUNED]
    assert np.mean(lost) <= 0.002 and max(lost) <= 0.005


@pytest.mark.parametrize("name", [name for name in DATA if name not in TUNED])
def test_defaults_keep_up_with_pca_on_other_data(name):
    X = DATA[name]
    flat = PCA(min(2, X.shape[1])).fit_transform(X)
    assert quality(X, fitted(name).embedding_) >= quality(X, flat) - 0.01


def test_a_start_annealed_on_a_sample_serves_all_the_rows(monkeypatch):
    X, whole = DATA["digits"], fitted("digits")
    monkeypatch.setattr("protolab.maps.start.map_sample", lambda rows, _: rows[::2])
    sampled = SOMOLP().fit(X)
    assert sampled.objective_ != whole.objective_
    assert quality(X, sampled.embedding_) > quality(X, whole.embedding_) - 0.01


def test_the_rows_of_a_tight_cluster_keep_their_own_places():
    V = fitted("separated").embedding_
    assert len(np.unique((V / (STEP / 10)).round(), axis=0)) > 0.8 * len(V)


@pytest.mark.parametrize("name", DATA)
def test_training_rows_are_placed_near_their_embedding(name):
    model = fitted(name)
    gap = np.linalg.norm(model.transform(DATA[name]) - model.embedding_, axis=1)
    assert np.median(gap) < STEP / 2 and np.mean(gap > STEP) < 0.03


@pytest.mark.parametrize("scaler", [None, StandardScaler()])
def test_held_out_digits_are_classified_from_their_positions(scaler):
    X, y = real.load_digits(return_X_y=True)
    X, X_new, y, y_new = train_test_split(X, y, stratify=y, random_state=0)
    pipeline = make_pipeline(scaler, SOMOLP(), KNeighborsClassifier(5))
    assert pipeline.fit(X, y).score(X_new, y_new) >= 0.90


@pytest.mark.parametrize("name", ["iris", "wine", "separated", "raw wine", "line"])
@pytest.mark.parametrize(("factor", "shift"), [(1e-8, 0), (1e8, 0), (1, 1e6)])
def test_defaults_ignore_shift_and_units(name, factor, shift):
    moved = SOMOLP().fit(DATA[name] * factor + shift)
    assert_allclose(moved.embedding_, fitted(name).embedding_, atol=1e-3)


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 20), (2, 2), (11, 7)])
def test_j_never_rises_after_the_annealed_start(shape, topology):
    X, model = DATA["iris"], SOMOLP(shape, topology=topology)
    steps = list(model.iter_fit(X))
    assert np.diff([step.objective for step in steps]).max() <= 1e-8
    for step in steps[0], steps[-1]:
        q = cdist(X, step.prototypes, "sqeuclidean")
        q += model.gamma_ * cdist(step.positions, model.nodes_, "sqeuclidean")
        J = -model.lam_ * logsumexp(-q / model.lam_, axis=1).sum()
        assert step.objective == pytest.approx(J)


@pytest.mark.parametrize(
    "given", [{"gamma": 50}, {"init": np.random.default_rng(0).normal(size=(36, 4))}]
)
def test_a_given_gamma_or_start_is_not_annealed(given):
    X, model = DATA["iris"], SOMOLP((6, 6), **given)
    first = next(model.iter_fit(X))
    u = softmax(-cdist(X, first.prototypes, "sqeuclidean") / model.lam_, axis=1)
    assert_allclose(first.positions, u @ model.nodes_, atol=1e-12)


def test_auto_values_follow_their_rule():
    model, top = fitted("wine"), np.linalg.eigvalsh(np.corrcoef(DATA["wine"].T))[-1]
    assert_allclose([model.lam_, model.gamma_], [3 * top, 3 * top / STEP**2])


@pytest.mark.parametrize(("gamma", "lam"), [(0, 1), ("auto", 1e-9), (1e9, 1e-9)])
def test_new_rows_are_placed_at_extreme_settings(gamma, lam):
    model = SOMOLP((5, 5), gamma=gamma, lam=lam).fit(DATA["iris"])
    assert (abs(model.transform(100 * DATA["iris"])) <= 1 + 1e-9).all()

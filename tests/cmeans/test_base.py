"""A reader's method on the public class, as the contributing page gives it."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import protolab as pl

PAGE = Path(__file__).parents[2] / "book" / "reference" / "contributing.md"
(RECIPE,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)
exec(RECIPE, recipe := {"__name__": __name__})
Welsch = recipe["Welsch"]  # under this module's name, for pickle
X = pl.datasets.load_blobs()


class Elliptic(pl.FuzzyCMeans):
    m: float = 2.0

    def reshape(self, offsets, pulls):
        scatter = np.einsum("ic,icj,ick->cjk", pulls, offsets, offsets)
        volume = np.linalg.det(scatter) ** (1 / offsets.shape[2])
        return np.linalg.inv(scatter) * volume[:, None, None]

    def measure(self, offsets, shapes):
        return np.einsum("icj,cjk,ick->ic", offsets, shapes, offsets)


def test_the_recipe_is_short_and_public():
    lines = RECIPE[RECIPE.index("class ") :].split("\n\n\n")[0].splitlines()
    assert len(lines) <= 15 and not re.search(r"\b_\w", RECIPE)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([Welsch()])
def test_the_recipe_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_recipe_gets_restarts_snapshots_weights_and_gaps():
    rows, rng = X.copy(), np.random.default_rng(0)
    rows[::3, 0], weights = np.nan, rng.uniform(0, 2, len(X))
    model = Welsch(6, radius=1.5, init="random", n_init=4, random_state=0)
    runs = {}
    for step in model.iter_fit(rows, sample_weight=weights):
        runs.setdefault(step.run, []).append(step.objective)
    assert len(runs) == 4 and all(np.diff(J).max() < 1e-9 for J in runs.values())
    assert model.objective_ == min(J[-1] for J in runs.values())
    least = np.nansum((rows[:, None] - model.cluster_centers_) ** 2, axis=2).min(axis=1)
    assert model.objective_ == pytest.approx(
        weights @ (2.25 - 2.25 / np.exp(least / 2.25))
    )


def test_a_method_with_no_objective_needs_only_memberships():
    class Crisp(pl.CMeans):
        def memberships(self, squared):
            return squared == squared.min(axis=1, keepdims=True)

    model, peer = Crisp(init=X[:3]).fit(X), pl.KMeans(init=X[:3]).fit(X)
    assert_allclose(model.cluster_centers_, peer.cluster_centers_)
    assert not hasattr(model, "objective_")


def test_a_label_is_the_largest_membership_and_not_the_nearest_prototype():
    class Biased(pl.CMeans):
        def memberships(self, squared):
            return np.exp(-squared) * [1, 1, 9]

    model = Biased(init=X[::100]).fit(X)
    assert_array_equal(model.labels_, model.membership_.argmax(axis=1))
    assert (model.labels_ != cdist(X, model.cluster_centers_).argmin(axis=1)).any()


def test_a_distance_of_ones_own_is_fitted_weighted_and_frozen():
    rng, band = np.random.default_rng(0), np.arange(200) % 2
    rows = rng.normal(0, [4, 0.2], (200, 2)) + np.outer(band, [0, 3])
    counts, model = rng.integers(3, size=200), Elliptic(2, init=[[0, 0], [0.5, 3]])
    J = [step.objective for step in model.iter_fit(rows, sample_weight=counts)]
    assert np.diff(J).max() < 1e-9 and adjusted_rand_score(band, model.labels_) == 1
    squared = model.measure(rows[:, None] - model.cluster_centers_, model.shapes_)
    assert J[-1] == pytest.approx(counts @ (model.membership_**2 * squared).sum(axis=1))
    repeated = Elliptic(2, init=model.init).fit(rows.repeat(counts, axis=0))
    assert_allclose(model.shapes_, repeated.shapes_, rtol=1e-4)
    model.shapes_[:] = 0
    assert_allclose(model.transform(rows) ** 2, squared)
    with pytest.raises(ValueError, match="does not accept NaN"):
        model.predict([[np.nan, 0]])


def even(self, squared):
    return np.ones_like(squared)


@pytest.mark.parametrize(
    ("hooks", "said"),
    [
        ({}, r"Mine must define memberships\(self, squared\)"),
        ({"memberships": lambda self, squared: None}, "Mine.memberships .* got None"),
        ({"memberships": lambda self, squared: squared.T}, "rows by clusters"),
        (
            {"memberships": lambda self, d: d / d.sum(axis=0)},
            "depend on the other rows",
        ),
        ({"memberships": lambda self, squared: squared * np.nan}, "Mine gave NaN"),
        ({"memberships": even, "pull": even}, r"pull must return \(pulls,"),
        ({"memberships": even, "pull": lambda self, d: (d, d.sum())}, "for each row"),
        ({"memberships": even, "settle": lambda self, pilot: None}, "return a dict"),
        ({"memberships": even, "measure": Elliptic.measure}, "must define reshape"),
        ({"memberships": even, "reshape": Elliptic.reshape}, "must define measure"),
        ({"memberships": even, "crisp": {"m": 1}}, "'m' in crisp"),
        ({"memberships": even, "crisp": {"m": 1}, "m": "auto"}, "'m' in crisp"),
    ],
)
def test_a_missing_or_wrong_piece_is_named(hooks, said):
    with pytest.raises((NotImplementedError, TypeError, ValueError), match=said):
        type("Mine", (pl.CMeans,), hooks)().fit(X)

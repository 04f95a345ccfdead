"""SOM-OLP's updates and placing, against its formulas on all the nodes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

import protolab as pl

RNG = np.random.default_rng(0)
X = RNG.normal(size=(6000, 3)) * [3, 2, 1]


def exponents(model, rows, b, v):
    squared = np.array([np.nansum((rows - node) ** 2, axis=1) for node in b]).T
    lattice = model.gamma_ * cdist(v, model.nodes_, "sqeuclidean")
    return -(squared + lattice) / model.lam_


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ["plain", "hexagonal", "gaps", "far rows", "shuffled"])
def test_an_iteration_on_a_large_map_is_the_defined_one(kind):
    rows, w = X.copy(), np.arange(len(X)) % 4
    model = pl.SOMOLP((24, 30), gamma=3000, lam=10, max_iter=2)
    if kind == "hexagonal":
        model.topology = kind
    elif kind == "gaps":
        rows[::3, 1] = np.nan
    elif kind == "far rows":
        rows[:40] *= 30
    elif kind == "shuffled":  # then the positions huddle, and most nodes starve
        model.init = X[:720]
    steps = [step for step in model.iter_fit(rows, w) if step.block == "memberships"]
    before, after = steps[1:]
    table = exponents(model, rows, before.prototypes, before.positions)
    J, u = -model.lam_ * w @ logsumexp(table, axis=1), softmax(table, axis=1)
    assert before.objective == pytest.approx(J, rel=1e-9)
    assert_allclose(after.positions, u @ model.nodes_, atol=3e-9)
    mass = u.T * w @ ~np.isnan(rows)
    means, pulled = u.T * w @ np.nan_to_num(rows) / mass.clip(1e-300), mass > 1e-200
    assert_allclose(after.prototypes[pulled], means[pulled], atol=1e-4)


@pytest.mark.parametrize(
    "options",
    [{}, {"topology": "hexagonal"}, {"shape": (1, 9)}, {"gamma": 2}, {"gamma": 3000}],
    ids=str,
)
def test_transform_ends_at_a_minimum_below_every_nodes_term(options):
    model = pl.SOMOLP((7, 9), lam=5).set_params(**options).fit(X[:500])
    new = X[500:700] * 1.5

    def term(v):
        v = np.broadcast_to(v, (len(new), 2))
        return -logsumexp(exponents(model, new, model.cluster_centers_, v), axis=1)

    v = model.transform(new)
    rivals = [*model.nodes_, *(v + 0.003 * RNG.normal(size=(8, 1, 2)))]
    assert (term(v) <= np.min([term(other) for other in rivals], axis=0) + 1e-3).all()
    u = softmax(exponents(model, new, model.cluster_centers_, v), axis=1)
    assert_allclose(u @ model.nodes_, v, atol=1e-4)

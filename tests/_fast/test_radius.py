"""The search for neighbours, against all the pairs."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist

from protolab._fast.radius import Finder
from protolab.rough import neighbourhoods


@pytest.mark.parametrize("d", [2, 7, 150])
@pytest.mark.parametrize(
    "kind", ["plain", "ties", "offset", "far rows", "tiny", "split"]
)
def test_neighbours_are_exact(kind, d):
    X = np.random.default_rng(d).normal(size=(900, d))
    if kind == "ties":  # many pairs lie at exactly δ
        X = X.round()
    elif kind == "far rows":
        X[:6] = np.repeat([[1e6], [1e17], [1e40]], 2, axis=0) + X[:6] / 10
    elif kind == "split":
        X[::2] += 1e6
    X = X * (1e-30 if kind == "tiny" else 1) + 1e9 * (kind == "offset")
    apart = cdist(X, X)
    delta = np.quantile(apart, 0.03, method="lower") * (1 + 1e-12 * (kind != "ties"))
    assert_array_equal(neighbourhoods(X, delta).toarray(), apart <= delta)
    found = Finder(X[1::3].copy(), delta).within(X)
    assert_array_equal(found.toarray(), apart[:, 1::3] <= delta)

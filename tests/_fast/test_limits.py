"""No result jumps where the library changes how it works."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import protolab as pl
from protolab._fast import limits

# The values that put the tables below on either side of each limit.
ROUNDING = {
    "BLOCK_CELLS": (2**11, 2**30),
    "LONG_ROW": (0, 99),
    "PRODUCT_PROTOTYPES": (2, 99),
    "PRODUCT_WORK": (0, 2**60),
    "MARGIN_WORK": (0, 2**60),
    "MARGIN_SHARE": (0, 1),
    "SPARSE_FEATURES": (0, 99),
    "TREE_FEATURES": (0, 99),
}
START = {"SAMPLE_ROWS": (300, 2**30), "LEAP_WORK": (0, 2**60)}
MODELS = [
    pl.KMeans(36),
    pl.FuzzyCMeans(12),
    pl.EntropyFuzzyCMeans(12),
    pl.RoughCMeans(12),
    pl.RoughCMeans(12, lower_weight=0.7),
    pl.TypeIIRoughCMeans(12),
    pl.RoughMembershipCMeans2(12),
    pl.TypeIRoughCMeans(12),
    pl.BatchSOM((6, 6)),
    pl.HeskesSOM((6, 6)),
    pl.SOMOLP((6, 6)),
]


def table(model, kind):
    """Twelve overlapping groups. One kind has gaps, if it may, and a far row."""
    X = make_blobs(2500, 6, centers=12, cluster_std=1.5, random_state=0)[0]
    if kind == "dirty":
        X[0] *= 300
        if model.__sklearn_tags__().input_tags.allow_nan:
            X[1::7, 2] = np.nan
    return X


def either_side(model, X, name, monkeypatch):
    for value in (ROUNDING | START)[name]:
        monkeypatch.setattr(limits, name, value)
        yield clone(model).set_params(random_state=0).fit(X)


def test_every_limit_is_crossed_here():
    assert {*ROUNDING, *START} == set(filter(str.isupper, vars(limits)))


@pytest.mark.parametrize("name", ROUNDING)
@pytest.mark.parametrize("kind", ["plain", "dirty"])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_shortcut_changes_only_the_rounding(model, kind, name, monkeypatch):
    one, other = either_side(model, table(model, kind), name, monkeypatch)
    assert_array_equal(one.labels_, other.labels_)
    assert_allclose(one.cluster_centers_, other.cluster_centers_, rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", START)
@pytest.mark.parametrize("kind", ["plain", "dirty"])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_quicker_start_ends_as_well(model, kind, name, monkeypatch):
    X = table(model, kind)
    if hasattr(model, "n_clusters"):
        model = clone(model).set_params(n_clusters=12 + (kind == "dirty"))
    one, other = either_side(model, X, name, monkeypatch)
    assert one.score(X) == pytest.approx(other.score(X), rel=0.02)
    if hasattr(model, "n_clusters"):
        assert adjusted_rand_score(one.labels_, other.labels_) > 0.99
    for value in ("m_", "lam_", "beta_", "delta_", "lower_weight_", "sigma_"):
        assert_allclose(getattr(one, value, 0), getattr(other, value, 0), rtol=0.05)

"""The generators draw from the distributions of the talk's own data."""

import numpy as np
import pytest
from scipy.stats import ks_2samp

from protolab import datasets


@pytest.mark.parametrize("name", ["blobs", "overlap", "saddle", "ring"])
def test_a_fresh_sample_is_like_the_shipped_one(name):
    shipped, make = (
        getattr(datasets, f"load_{name}")(),
        getattr(datasets, f"make_{name}"),
    )
    assert make().shape == shipped.shape
    np.testing.assert_array_equal(make(random_state=1), make(random_state=1))
    fresh = make(6000, random_state=0)
    views = (np.column_stack([X, np.linalg.norm(X, axis=1)]) for X in (shipped, fresh))
    assert ks_2samp(*views).pvalue.min() > 1e-3

"""Fixtures that several test folders share."""

from pathlib import Path

import matplotlib
import pytest
from sklearn.base import clone

import protolab as pl

matplotlib.use("Agg")

CLUSTERERS = [
    pl.KMeans(),
    pl.FuzzyCMeans(),
    pl.EntropyFuzzyCMeans(),
    pl.RoughCMeans(),
    pl.RoughCMeans(p=2),
    pl.RoughSetCMeans(),
    pl.RoughMembershipCMeans(),
    pl.RoughMembershipCMeans2(),
    pl.TypeIRoughCMeans(sequential=True),
    *(pl.TypeIRoughCMeans(boundary=kind) for kind in ("hard", "fuzzy", "entropy")),
    *(pl.TypeIIRoughCMeans(boundary=kind) for kind in ("hard", "fuzzy")),
    *(pl.RoughNonMetricModel(boundary=kind) for kind in ("hard", "fuzzy", "entropy")),
]
MAPS = [method((5, 4)) for method in (pl.SOM, pl.BatchSOM, pl.HeskesSOM, pl.SOMOLP)]


def _each_of(models):
    @pytest.fixture(params=models, ids=lambda model: "".join(repr(model).split()))
    def seeded(request):
        return clone(request.param).set_params(random_state=0)

    return seeded


clusterer, som, model = (
    _each_of(CLUSTERERS),
    _each_of(MAPS),
    _each_of(CLUSTERERS + MAPS),
)


@pytest.fixture(scope="session")
def site():
    """Build the real book. This runs every chapter, and checks every claim."""
    from protolab.publish.build import build

    return build(Path(__file__).parents[1], strict=True)

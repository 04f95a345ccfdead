"""The library stays small enough to read."""

import cProfile
import pstats
from pathlib import Path

import protolab as pl

ROOT = Path(pl.__file__).parent


def test_no_class_is_over_four_of_ours_deep(model):
    assert sum(c.__module__.startswith("protolab") for c in type(model).__mro__) <= 4


def test_a_small_default_fit_visits_at_most_twelve_files():
    X, model = pl.datasets.load_blobs(), pl.FuzzyCMeans(3, random_state=0)
    model.fit(X)
    with cProfile.Profile() as profile:
        model.fit(X)
    files = {Path(file) for file, _, _ in pstats.Stats(profile).stats}
    assert 0 < sum(file.is_relative_to(ROOT) for file in files) <= 12

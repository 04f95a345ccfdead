"""Pictures of whole fits: several side by side, and degrees along a line."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from protolab import FuzzyCMeans, KMeans, datasets, plot

X = datasets.load_overlap()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_each_panel_holds_every_point_and_its_own_fits_prototypes():
    model = FuzzyCMeans(2, m=2, random_state=0).fit(X)
    step = next(KMeans(3, init=X[:3]).iter_fit(X))
    fits = {"bare": None, "labels": model.labels_, "model": model, "step": step}
    stars = [[], [], model.cluster_centers_.tolist(), X[:3].tolist()]
    figure = plot.side_by_side(X, fits, columns=2)
    assert [ax.get_title() for ax in figure.axes] == list(fits)
    for ax, wanted in zip(figure.axes, stars):
        drawn = {tuple(at) for marks in ax.collections for at in marks.get_offsets()}
        assert drawn == {*map(tuple, X), *map(tuple, wanted)}


def test_a_profile_is_the_models_degrees_on_the_horizontal_axis():
    model = FuzzyCMeans(2, m=2, random_state=0).fit(X)
    *curves, even = plot.profile(model, -1, 4).lines
    ends = np.transpose([curve.get_ydata()[[0, -1]] for curve in curves])
    np.testing.assert_allclose(ends, model.predict_membership([[-1, 0], [4, 0]]))
    assert set(even.get_ydata()) == {0.5}

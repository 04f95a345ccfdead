"""Each class is shaded where a plot of the positions draws its rows."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from protolab import plot
from protolab.plot.views import class_densities

V = np.array([[0.9, -0.5], [0.9, -0.5], [-1, 0.2]])


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("unit", [1, 30])
def test_a_class_is_darkest_where_its_rows_are_drawn(unit):
    drawn = plot.positions(unit * V, ax=plt.subplots()[1]).collections[-1].get_offsets()
    figure = class_densities(unit * V, ["b", "b", "a"])
    assert [ax.get_title() for ax in figure.axes] == ["a", "b"]
    for ax, spot, count in zip(figure.axes, drawn[[2, 0]], [1, 2]):
        (image,) = ax.images
        shades, (low, high) = image.get_array(), image.get_extent()[:2]
        up, across = np.unravel_index(shades.argmax(), shades.shape)
        width = (high - low) / len(shades)
        assert image.origin == "lower"
        assert_allclose(low + width * (np.array([across, up]) + 0.5), spot, atol=width)
        assert_allclose((shades**2).sum(), count)


@pytest.mark.parametrize(
    ("classes", "names", "words"),
    [([0, 1], None, "each of the 3 rows"), ([0, 0, 1], ["one"], "2 classes; got 1")],
)
def test_classes_or_names_of_the_wrong_length_are_refused(classes, names, words):
    with pytest.raises(ValueError, match=words):
        class_densities(V, classes, names)

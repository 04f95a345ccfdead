"""A circle is drawn in the data's units."""

import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from protolab.plot.clustering import circle


def test_a_circle_is_round_hollow_and_in_view():
    ax = Figure().add_subplot()
    assert circle([5, -3], 2, ax) is ax
    (drawn,) = ax.patches
    box = drawn.get_extents().transformed(ax.transData.inverted())
    assert_allclose(box.extents, [3, -5, 7, -1])
    assert ax.get_aspect() == 1 and not drawn.get_fill()
    assert ax.viewLim.contains(3, -5) and ax.viewLim.contains(7, -1)


def test_a_circle_keeps_limits_that_were_set():
    ax = Figure().add_subplot(xlim=(0, 1), ylim=(0, 1))
    assert circle([5, -3], 2, ax).axis() == (0, 1, 0, 1)


def test_a_centre_outside_the_plane_is_refused():
    with pytest.raises(ValueError, match="centre must have shape"):
        circle([0, 0, 0], 1, Figure().add_subplot())

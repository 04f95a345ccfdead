"""Plots draw the right things on the axes that they are given."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import protolab as pl
from protolab import plot
from protolab.maps import Lattice

X = pl.datasets.load_overlap()


@pytest.fixture
def ax():
    _, (given, current) = plt.subplots(1, 2)
    yield given
    assert not current.has_data()
    plt.close("all")


def test_a_rough_plot_draws_each_point_once_in_its_regions_marker(ax):
    model = pl.RoughCMeans(2, random_state=0).fit(X)
    assert plot.rough(X, model.upper_, ax=ax) is ax
    regions = [*model.lower_.T, ~model.lower_.any(axis=1)]
    for drawn, region in zip(ax.collections, regions, strict=True):
        assert_array_equal(drawn.get_offsets(), X[region])
    assert len({c.get_paths()[0].vertices.tobytes() for c in ax.collections}) == 3


@pytest.mark.parametrize("topology", ["rectangular", "hexagonal"])
def test_cells_lie_under_their_nodes_positions(ax, topology):
    lattice = Lattice((3, 5), topology)
    plot.cells(np.arange(15), lattice, ax)
    plot.positions(lattice.nodes, ax=ax)
    cells, points = ax.collections
    middles = [path.vertices[:-1].mean(axis=0) for path in cells.get_paths()]
    assert_allclose(middles, points.get_offsets(), atol=1e-12)


def test_hulls_survive_empty_and_flat_clusters(ax):
    upper = np.arange(len(X))[:, None] < [0, 1, 2, 50]
    assert len(plot.hulls(X, upper, ax).patches) == 3


def test_data_that_are_not_in_the_plane_are_refused(ax):
    with pytest.raises(ValueError, match="project it"):
        plot.clusters(np.zeros((5, 3)), ax=ax)

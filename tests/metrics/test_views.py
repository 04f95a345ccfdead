"""What is read off a map agrees with what is drawn."""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import protolab as pl
from protolab import metrics, plot

X = pl.datasets.load_saddle()[::4]


@pytest.fixture(params=["rectangular", "hexagonal"])
def fitted(som, request):
    yield som.set_params(shape=(5, 7), topology=request.param).fit(X)
    plt.close("all")


def test_a_cell_counts_the_rows_that_are_drawn_in_it(fitted):
    (cells,) = plot.hits(fitted).collections
    inside = [
        path.contains_points(fitted.embedding_[:, ::-1]) for path in cells.get_paths()
    ]
    drawn = np.any(inside, axis=0)  # a hexagonal lattice has a ragged rim
    assert drawn.mean() > 0.9 and cells.get_array().sum() == len(X)
    assert_array_equal(
        np.argmax(inside, axis=0)[drawn], metrics.row_nodes(fitted)[drawn]
    )
    assert_array_equal(
        cells.get_array(), np.bincount(metrics.row_nodes(fitted), None, 35)
    )


def test_regions_are_connected_and_their_borders_are_cell_sides(fitted):
    regions, edges = metrics.regions(fitted, 4).ravel(), fitted.lattice_.edges()
    same = regions[edges[:, 0]] == regions[edges[:, 1]]
    graph = nx.empty_graph(35)
    graph.add_edges_from(edges[same].tolist())
    assert nx.number_connected_components(graph) == 4
    assert (np.diff(np.bincount(metrics.row_regions(fitted, 4))) <= 0).all()
    cells, lines = plot.borders(
        regions, fitted.lattice_, plot.u_matrix(fitted)
    ).collections
    assert len(lines.get_segments()) == (~same).sum()
    for pair, ends in zip(edges[~same], lines.get_segments()):
        for corners in (cells.get_paths()[c].vertices for c in pair):
            assert abs(corners[:, None] - ends).sum(axis=2).min(axis=0).max() < 1e-9


def test_regions_are_wards_when_each_node_has_one_row():
    b = np.random.default_rng(0).normal(size=(30, 4))
    som = pl.BatchSOM((5, 6), init=b, sigma=(0.01, 0.01), n_epochs=1).fit(b)
    graph = nx.Graph(som.lattice_.edges().tolist())
    touching = nx.to_numpy_array(graph, range(30))
    expected = AgglomerativeClustering(5, connectivity=touching).fit_predict(b)
    assert adjusted_rand_score(expected, metrics.regions(som, 5).ravel()) == 1


def test_planes_are_in_the_tables_units():
    fitted = make_pipeline(StandardScaler(), pl.BatchSOM((3, 4))).fit(X * 100 + 7)
    node = (
        fitted[-1].cluster_centers_[6] * 100 * X.std(axis=0) + 100 * X.mean(axis=0) + 7
    )
    assert_allclose(metrics.component_planes(fitted)[:, 1, 2], node)
    with pytest.raises(ValueError, match="3 features; got 1 names"):
        plot.component_planes(fitted, ["one"])


def test_labels_point_at_their_rows_and_do_not_cover_each_other():
    places = np.array([[0.5, -1], [0.5, -1], [0.5, -1], [-1, 1], [1, 0]])
    ax = plot.labels(places, ["a long name", "$b", "c", "d", "e"], plt.subplots()[1])
    texts = [text for text in ax.texts if text.get_text()]
    assert_array_equal([text.xy for text in texts], places[:, ::-1])
    boxes = [text.get_window_extent() for text in texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 5
    plt.close("all")


@pytest.mark.parametrize("shape", [(11,), (13,), (4, 3), (12, 2)])
def test_cells_refuses_the_wrong_number_of_values(shape):
    with pytest.raises(ValueError, match="needs 12 values"):
        plot.cells(np.zeros(shape), pl.maps.Lattice((3, 4)))

"""The everyday views of a fitted map. In all of them, darker means more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from protolab import metrics
from protolab.metrics.views import lattice_of
from protolab.plot.maps import bare, cells, per_node
from protolab.plot.style import INK, panels, points_2d


def u_matrix(fitted_map: Any, ax: Any = None) -> Any:
    """Draw the U-matrix. A dark ridge lies between prototypes that are far apart."""
    values, label = metrics.u_matrix(fitted_map), "distance to neighbours"
    return cells(values, lattice_of(fitted_map), ax, label, cmap="Greys")


def hits(fitted_map: Any, X: Any = None, ax: Any = None) -> Any:
    """Draw how many rows lie in each cell. Only an empty cell is white."""
    counts, lattice = metrics.hit_counts(fitted_map, X), lattice_of(fitted_map)
    greys = LinearSegmentedColormap.from_list("hits", ["#bbbbbb", "black"])
    style = {"cmap": greys.with_extremes(under="white"), "edgecolors": "#dddddd"}
    ax = cells(counts, lattice, ax, "rows", clim=(0.5, counts.max() + 0.5), **style)
    ax.collections[-1].colorbar.locator = MaxNLocator(integer=True, min_n_ticks=1)
    return ax


def component_planes(
    fitted_map: Any, names: Sequence[str] | None = None, columns: int = 3
) -> Figure:
    """Return a figure that shows each feature's value over the map."""
    planes = metrics.component_planes(fitted_map)
    if names is None:
        numbered = [f"feature {k}" for k in range(len(planes))]
        names = getattr(fitted_map, "feature_names_in_", numbered)
    if len(names) != len(planes):
        raise ValueError(f"The map has {len(planes)} features; got {len(names)} names.")
    columns = min(columns, len(planes))
    figure, axes = panels(*names, columns=columns, height=5.7 / max(columns, 2))
    for ax, plane in zip(axes, planes):
        cells(plane, lattice_of(fitted_map), ax, "", cmap="Greys")
        ax.title.set_parse_math(False)
    return figure


def class_densities(
    embedding: Any, classes: Any, names: Sequence[str] | None = None, columns: int = 3
) -> Figure:
    """Return a figure that shades where each class lies, if dots would be too many.

    ``names`` has a title for each class, in sorted order. The panels cover the same
    square, and each is shaded by the square root of its own counts.
    """
    V, classes = points_2d(embedding, "embedding"), np.asarray(classes)
    if classes.shape != (len(V),) or not len(V):
        raise ValueError(
            f"classes must have one entry for each of the {len(V)} rows, and at least "
            f"one; got shape {classes.shape}."
        )
    kinds = np.unique(classes)
    names = [str(kind) for kind in kinds] if names is None else names
    if len(names) != len(kinds):
        raise ValueError(f"There are {len(kinds)} classes; got {len(names)} names.")
    columns = min(columns, len(kinds))
    figure, axes = panels(*names, columns=columns, height=0.25 + 7.5 / max(columns, 2))
    edges = np.linspace(-1.03, 1.03, 49) * max(1, abs(V).max())
    for ax, kind in zip(axes, kinds):
        up, across = V[classes == kind].T
        counts = np.histogram2d(up, across, bins=edges)[0]
        extent = np.tile(edges[[0, -1]], 2)
        ax.imshow(np.sqrt(counts), origin="lower", extent=extent, cmap="Blues")
        ax.title.set_parse_math(False)
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
    return figure


def borders(regions: Any, lattice: Any, ax: Any = None, **style: Any) -> Any:
    """Draw a line wherever two cells that touch are in different regions."""
    regions, edges, ax = per_node(regions, lattice), lattice.edges(), bare(ax)
    one, other = lattice.nodes[:, ::-1][edges[np.diff(regions[edges])[:, 0] != 0].T]
    side = 3**-0.5 if lattice.topology == "hexagonal" else 1
    middle, half = (one + other) / 2, (other - one)[:, ::-1] * [-side / 2, side / 2]
    style = {"colors": INK, "linewidths": 1.6, "capstyle": "round", **style}
    ax.add_collection(LineCollection(list(zip(middle - half, middle + half)), **style))
    ax.autoscale_view()
    return ax


def labels(
    embedding: Any, names: Sequence[Any], ax: Any = None, size: float = 8
) -> Any:
    """Mark rows at their positions, and write their names beside them.

    A name that would cover another moves off, and a line ties it to its row. Call this
    last, once the figure has its other parts.
    """
    V, ax = points_2d(embedding, "embedding")[:, ::-1], bare(ax)
    if len(names) != len(V):
        raise ValueError(f"There are {len(V)} rows, but {len(names)} names.")
    ax.scatter(*V.T, s=12, color=INK, linewidths=0, zorder=6)
    ax.figure.draw_without_rendering()
    per_point, frame = ax.figure.dpi / 72, ax.get_window_extent()
    taken = [Bbox.from_bounds(x - 2, y - 2, 4, 4) for x, y in ax.transData.transform(V)]
    rises = sorted(np.arange(-8.5, 9) * 1.4 * size, key=abs)
    for point, name in zip(V, names):
        text = ax.annotate(
            str(name), point, (0, 0), textcoords="offset points", size=size
        )
        text.set(ha="center", va="center", zorder=7, parse_math=False, in_layout=False)
        text.set_bbox(
            {"boxstyle": "square,pad=0.05", "color": "white", "alpha": 0.7, "lw": 0}
        )
        box = text.get_window_extent()
        inward = max(frame.x0 - box.x0, 0) + min(frame.x1 - box.x1, 0)
        tries = {rise: box.translated(inward, rise * per_point) for rise in rises}
        rise = min(
            tries,
            key=lambda rise: (
                tries[rise].count_overlaps(taken)
                + (not frame.containsy(tries[rise].y1))
                + (not frame.containsy(tries[rise].y0))
            ),
        )
        text.xyann = inward / per_point, rise
        taken.append(tries[rise])
        if abs(rise) > size:
            tie = {
                "arrowstyle": "-",
                "color": INK,
                "lw": 0.5,
                "shrinkA": size / 2,
                "shrinkB": 0,
            }
            ax.annotate(
                "", point, (0, rise), textcoords="offset points", arrowprops=tie
            )
    return ax

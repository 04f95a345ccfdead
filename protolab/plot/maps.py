"""Pictures of maps: in the data space, and on the lattice.

On the lattice, columns run left to right and rows run upward.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection, PolyCollection
from mpl_toolkits.mplot3d.art3d import Line3DCollection

from protolab.plot.style import GREY, INK, colour, marker, plane, points_2d


def mesh(
    centres: Any, lattice: Any, X: Any = None, ax: Any = None, colours: Any = GREY
) -> Any:
    """Draw prototypes joined as on their ``lattice``, over the data ``X``.

    Three-dimensional data need a three-dimensional ``ax``.
    """
    b, ax = np.asarray(centres), plane(ax)
    lines: dict[str, Any] = {"colors": INK, "linewidths": 0.7, "zorder": 2}
    if ax.name == "3d":
        ax.add_collection3d(Line3DCollection(b[lattice.edges()], **lines))
        ax.set(xticks=[], yticks=[], zticks=[])
        ax.view_init(elev=28, azim=-58)
        ax.set_box_aspect((1, 1, 0.85), zoom=1.05)
    else:
        b = points_2d(b, "centres")
        ax.add_collection(LineCollection(b[lattice.edges()], **lines))
    if X is not None:
        ax.scatter(*np.asarray(X).T, s=5, c=colours, alpha=0.7, linewidths=0, zorder=1)
    ax.scatter(*b.T, s=6, color=INK, alpha=1, linewidths=0, zorder=3)
    return ax


def heights(X: Any) -> np.ndarray:
    """Return a colour for each row, lighter where its last feature is larger."""
    z = np.asarray(X, dtype=float)[:, -1]
    return colormaps["viridis"](0.9 * (z - z.min()) / (np.ptp(z) or 1))


def sheet(centres: Any, lattice: Any, X: Any, ax: Any = None) -> Any:
    """Draw a `mesh` over data coloured by `heights`.

    The data alone set the limits, so the frames of a film hold still.
    """
    X = np.asarray(X, dtype=float)
    ax = mesh(centres, lattice, X, ax, heights(X))
    for axis, values in zip("xyz", X.T):
        margin = 0.05 * (np.ptp(values) or 1)
        ax.set(**{f"{axis}lim": (values.min() - margin, values.max() + margin)})
    return ax


def positions(
    embedding: Any,
    lattice: Any = None,
    classes: Any = None,
    ax: Any = None,
    colours: Any = None,
    names: Sequence[str] | None = None,
    size: Any = 14,
) -> Any:
    """Draw points at their positions, over the ``lattice``.

    Points take a colour and marker by ``classes``, which ``ax.legend()`` lists by
    ``names``; or else they take ``colours``.
    """
    V, ax = points_2d(embedding, "embedding")[:, ::-1], bare(ax)
    if lattice is not None:
        lines = lattice.nodes[:, ::-1][lattice.edges()]
        ax.add_collection(LineCollection(lines, colors="#dddddd", lw=0.6, zorder=0))
    if classes is None:
        ax.scatter(*V.T, s=size, c=colour(0) if colours is None else colours, lw=0)
        return ax
    for k, kind in enumerate(np.unique(classes)):
        name = str(kind if names is None else names[k])
        style = {"color": colour(k), "marker": marker(k), "linewidths": 0}
        ax.scatter(*V[np.asarray(classes) == kind].T, s=size, label=name, **style)
    return ax


def piles(winners: Any, lattice: Any, colours: Any, ax: Any = None) -> Any:
    """Draw a disc on each node that wins a point, in the mean of its points' colours.

    ``colours`` has an RGB or RGBA row for each point. A disc's area counts its points,
    up to a limit.
    """
    winners, colours = np.asarray(winners), np.asarray(colours, dtype=float)
    won, counts = np.unique(winners, return_counts=True)
    means = [colours[winners == c].mean(axis=0).clip(0, 1) for c in won]
    areas = (7000 * counts / len(winners)).clip(max=600)
    ax = positions(lattice.nodes[won], lattice, ax=ax, colours=means, size=areas)
    ax.margins(0.08)
    return ax


def moves(before: Any, after: Any, lattice: Any, ax: Any = None) -> Any:
    """Draw arrows from the points' nodes ``before`` to their nodes ``after``.

    An arrow is thicker the more points take it.
    """
    pairs = np.column_stack([before, after])
    pairs, counts = np.unique(
        pairs[pairs[:, 0] != pairs[:, 1]], axis=0, return_counts=True
    )
    ax = positions(lattice.nodes, lattice, ax=ax, colours=INK, size=7)
    ax.autoscale_view()
    ax.set_autoscale_on(False)  # or the arrows' heads would shift the lattice
    style = {"color": colour(1), "lw": 0, "length_includes_head": True}
    for (tail, head), count in zip(lattice.nodes[pairs][..., ::-1], counts):
        width = 0.004 + 0.0016 * min(count, 40)
        ax.arrow(*tail, *(head - tail), width=width, head_width=0.03 + width, **style)
    return ax


def cells(
    values: Any, lattice: Any, ax: Any = None, label: str | None = None, **style: Any
) -> Any:
    """Colour each node's cell by its value, as for a U-matrix.

    ``label`` adds a colour bar. ``style`` (``cmap``, ``clim``) goes to Matplotlib.
    """
    values, ax = per_node(values, lattice), bare(ax)
    style = {"cmap": "cividis", "edgecolors": "face", **style}
    patches = PolyCollection(_outlines(lattice), array=values, zorder=-1, **style)
    ax.add_collection(patches)
    ax.autoscale_view()
    if label is not None:
        ax.figure.colorbar(patches, ax=ax, label=label, shrink=0.8)
    return ax


def images(
    centres: Any, lattice: Any, image_shape: tuple[int, int], ax: Any = None
) -> Any:
    """Draw each prototype as a small picture at its node. High values are dark."""
    (rows, cols), (height, width), ax = lattice.shape, image_shape, bare(ax)
    shifted = lattice.topology == "hexagonal"
    sheet = np.full(
        (rows * (height + 1), cols * (width + 1) + shifted * width // 2), np.nan
    )
    for c, picture in enumerate(np.reshape(centres, (rows * cols, height, width))):
        row, col = divmod(c, cols)
        top = (rows - 1 - row) * (height + 1)
        left = col * (width + 1) + shifted * (row % 2) * (width // 2)
        sheet[top : top + height, left : left + width] = picture
    ax.imshow(sheet, cmap="gray_r")
    return ax


def per_node(values: Any, lattice: Any) -> np.ndarray:
    """Return one value for each node, as a flat array."""
    shape = np.shape(values)
    flat = np.size(values) == max(shape, default=1) == len(lattice)
    if not flat and shape != lattice.shape:
        raise ValueError(
            f"This lattice needs {len(lattice)} values, flat or of shape "
            f"{lattice.shape}; got shape {shape}."
        )
    return np.ravel(values)


def _outlines(lattice: Any) -> Any:
    """Return the corners (x, y) of each node's cell."""
    sides = 6 if lattice.topology == "hexagonal" else 4
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) / np.cos(np.pi / sides)
    return lattice.nodes[:, None, ::-1] + corners * lattice.step / 2


def bare(ax: Any) -> Any:
    """Return axes with no ticks or frame."""
    ax = plane(ax)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return ax

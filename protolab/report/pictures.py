"""A report's figures. A colour always means a cluster, and quantities are grey."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

from protolab import plot
from protolab.core.rows import Rows
from protolab.maps import Lattice
from protolab.plot.style import colour
from protolab.report.analysis import Analysis
from protolab.report.blocks import short
from protolab.report.groups import Grouping, k_means

_DRAWN = 3000


def sample(n: int, most: int = _DRAWN) -> np.ndarray:
    """Pick at most ``most`` of n rows, in order."""
    return np.sort(np.random.default_rng(0).permutation(n)[:most])


def scores(grouping: Grouping) -> Figure:
    figure, (ax,) = plot.panels("", height=2.4)
    counts, values = (
        np.array(list(grouping.scores)),
        np.array([*grouping.scores.values()]),
    )
    ax.plot(counts, values, "o-", color=plot.INK)
    odd = np.isin(counts, grouping.lopsided)
    ax.plot(counts[odd], values[odd], "o", color=plot.INK, markerfacecolor="white")
    ax.set(xlabel="number of clusters", ylabel="stability")
    ax.set(xticks=counts[:: 1 + len(counts) // 15], ylim=(min(0, values.min()), 1.05))
    return figure


def the_map(analysis: Analysis) -> Figure:
    figure, (ax,) = plot.panels("", height=4.4 if analysis.model.shape[0] > 1 else 1.6)
    at = sample(len(analysis.Z))
    plot.positions(np.empty((0, 2)), Lattice(analysis.model.shape), ax=ax)
    plot.clusters(analysis.rows.positions[at, ::-1], analysis.rows.labels[at], ax=ax)
    _key(figure, ax)
    return figure


def planes(analysis: Analysis, shown: list[int]) -> Figure:
    model = analysis.model
    columns = min(len(shown), 3)
    height = 5.7 / max(columns, 2) if model.shape[0] > 1 else 1.2
    figure, axes = plot.panels(*[""] * len(shown), columns=columns, height=height)
    for ax, k in zip(axes, shown):
        scale, z = model.space.scales[k], model.nodes[:, k]
        plot.cells(z, Lattice(model.shape), ax, "", cmap="Greys")
        ticks = np.linspace(z.min(), z.max(), 3)
        values = scale.back(ticks)
        digits = int(np.clip(1 - np.floor(np.log10(np.diff(values).min() or 1)), 0, 12))
        ax.collections[-1].colorbar.set_ticks(
            ticks, labels=[f"{x:,.{digits}f}" for x in values]
        )
        ax.set_title(short(scale.name, 26), parse_math=False, fontsize=10)
    return figure


def graph(analysis: Analysis) -> tuple[Figure, Any] | None:
    """Draw finer prototypes on the map, joined where they share rows."""
    model, at = analysis.model, sample(len(analysis.Z))
    at = at[~analysis.rows.far[at]]
    Z, C = analysis.Z[at], len(model.prototypes)
    count = min(max(12, 2 * C), len(np.unique(np.nan_to_num(Z), axis=0)) // 10)
    if count <= C:
        return None
    b = k_means(Z, count, 0).cluster_centers_
    gaps = np.sqrt(Rows(Z, None, True).distances(b))
    gaps -= gaps.min(axis=1, keepdims=True)
    inside = (gaps <= np.quantile(np.sort(gaps, axis=1)[:, 1], 1 / 3)).astype(int)
    network = nx.from_numpy_array(np.triu(inside.T @ inside, 1))
    spots, labels = analysis.rows.positions[at, ::-1], analysis.rows.labels[at]
    own = [gaps[:, k] <= gaps[:, k].min() for k in range(count)]
    places = np.array([np.median(spots[rows], axis=0) for rows in own])
    figure, (ax,) = plot.panels("", height=4.4 if model.shape[0] > 1 else 1.6)
    plot.positions(np.empty((0, 2)), Lattice(model.shape), ax=ax)
    plot.clusters(spots, labels, ax=ax)
    _key(figure, ax)
    for points in ax.collections[1:]:
        points.set_alpha(0.3)
    most = max([1, *(weight for *_, weight in network.edges(data="weight"))])
    for c, k, weight in network.edges(data="weight"):
        ax.plot(*places[[c, k]].T, "-", color=plot.INK, lw=0.4 + 3 * weight / most)
    shades = [colour(int(np.bincount(labels[rows]).argmax())) for rows in own]
    ax.scatter(
        *places.T, s=260, marker="*", color=shades, edgecolors=plot.INK, zorder=4
    )
    return figure, network


def _key(figure: Figure, ax: Any) -> None:
    handles, names = ax.get_legend_handles_labels()
    figure.legend(
        handles,
        names,
        loc="outside right center",
        ncols=1 + len(names) // 18,
        markerscale=1.5,
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# # The prototype graph
#
# <span>k-means cuts a ring into arcs, and forgets that they formed a ring.</span> Rough clusters
# overlap, and an overlap says that two clusters are next to each other. <span>Can we read the
# shape of the data from the clusters' overlaps alone?</span>
#
# In this chapter you will
#
# - join the clusters that share points, and find the ring's loop;
# - see why the graph miscounts loops, mend it with triangles and a matrix rank, and try
#   it on [a shape that you draw](#draw-a-shape);
# - measure how often that count is right, and see what a small sample does to it.

# %% tags=["parameters"]
n_clusters = 8  # prototypes on the talk's ring, from 4 to 240 (one for each point)
beta = 0.15  # RCM's slack, from 0 to 10 (wider than the data)
delta = 0.2  # RMCM2's radius, from 0 to 10
n_trials = 20  # fresh samples of each shape, at least 1
seed = 0  # for those samples, at least 0

# %%
import warnings

import networkx as nx
import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.exceptions import ConvergenceWarning

from protolab import RoughCMeans, RoughMembershipCMeans2, datasets, plot
from protolab.graph import count_loops, loop_barcode, prototype_graph
from protolab.lesson import (
    Dial,
    Points,
    claim,
    counted,
    exercise,
    expect,
    lab,
    quoting_warnings,
    say,
    show,
    sketch,
    slider,
    table,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 4 <= n_clusters <= 240:
    raise ValueError(f"n_clusters must be from 4 to 240; got {n_clusters}.")
if not 0 <= beta <= 10:
    raise ValueError(f"beta must be from 0 to 10; got {beta}.")
if not 0 <= delta <= 10:
    raise ValueError(f"delta must be from 0 to 10; got {delta}.")
if n_trials < 1:
    raise ValueError(f"n_trials must be at least 1; got {n_trials}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_ring()
angles = 2 * np.pi * (np.arange(n_clusters) + 0.5) / n_clusters
start = np.column_stack([np.cos(angles), np.sin(angles)])

with quoting_warnings():
    model = RoughCMeans(n_clusters, beta=beta, init=start).fit(X)
b, graph = model.cluster_centers_, prototype_graph(model)
shared = ~model.lower_.any(axis=1)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The prototype graph joins clusters that overlap", "lecture": true}
fig, axes = plot.panels("Rough clusters", "Glued together", "The graph", share=True)
plot.rough(X, model.upper_, b, ax=axes[0])
plot.hulls(X, model.upper_, ax=axes[1])
plot.rough(X[shared], model.upper_[shared], ax=axes[1])
plot.graph(graph, ax=axes[2])
show(
    fig,
    "<span>Left: white diamonds belong to more than one cluster.</span> Middle: the outline of each "
    "cluster's possible members, glued at the diamonds. <span>Right: an edge for each overlap, "
    "with the number of points shared.</span>",
    name="ring-loop",
    talk="Overlapping clusters on a ring, glued into a loop",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A point can be in more than one cluster"}
# ## From overlaps to a graph
#
# <span>[Rough c-means](rough-c-means.ipynb) (RCM) puts point $i$ in every cluster $c$ whose
# prototype is within a slack $\beta$ of the nearest. With $d_{ci}$ for the distance and
# $d_i^{\min}$ for the least of them, the upper membership is</span>
#
# $$
# \overline u_{ci} = 1 \iff d_{ci} - d_i^{\min} \le \beta .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Count the points that two clusters share"}
# <span>The product $\overline u_{ci}\, \overline u_{ki}$ is 1 just when point $i$ is in both
# $c$ and $k$.</span> So one matrix product counts the points that every two clusters share:
#
# $$
# W_{ck} = \sum_i \overline u_{ci}\, \overline u_{ki} .
# $$
#
# A **graph** is a set of *nodes*, some pairs of which are joined by *edges*. <span>The
# **prototype graph** has a node for each of the $C$ clusters. It joins two different
# clusters if $W_{ck} > 0$, and $W_{ck}$ is that edge's *weight*.</span> The library returns it
# as a graph of the NetworkX package, `nx` for short.


# %% slideshow={"slide_type": "slide", "headline": "The graph, in NumPy"}
def upper_of(X, b, beta):
    """Return upper[i, c], which says whether point i is in cluster c."""
    d = np.sqrt(sum((X[:, [j]] - b[:, j]) ** 2 for j in range(X.shape[1])))
    return d <= d.min(axis=1, keepdims=True) + beta


def shared_points(upper):
    W = upper.T.astype(int) @ upper
    np.fill_diagonal(W, 0)
    return W


# %%
np.testing.assert_array_equal(upper_of(X, b, beta), model.upper_)
np.testing.assert_array_equal(shared_points(model.upper_), nx.to_numpy_array(graph))

# %% [markdown]
# We numbered the prototypes in order round the ring, so we hope for the *plain loop*,
# whose **sides** join 0 to 1, 1 to 2, and so on back to 0. Any other edge is a
# **chord**.

# %%
sides = nx.to_numpy_array(nx.cycle_graph(n_clusters)) > 0  # [c, k]: is this a side?


def is_plain_loop(upper):
    return np.array_equal(shared_points(upper) > 0, sides)


round_the_ring = np.diag(np.roll(shared_points(model.upper_), -1, axis=1))

# %% tags=["hide-input"]
claim(
    "Shared points glue neighbouring clusters into a graph. On a ring, ExRCM's graph is "
    "a loop.",
    f"With {n_clusters} prototypes, slack {beta:g} and $\\alpha = p = 1$, the graph "
    f"{'is' if is_plain_loop(model.upper_) else 'is not'} one loop through them all. "
    f"Round the ring, clusters share {', '.join(map(str, round_the_ring))} points.",
    computed=[is_plain_loop(model.upper_), *round_the_ring],
    expected=[True, 3, 7, 4, 10, 5, 8, 6, 6],
    kind="experiment",
)

# %% [markdown]
# ## What $\beta$ does
#
# Hold the prototypes still, and change only the slack. Points can only join clusters as
# $\beta$ grows, so edges appear and never vanish.


# %%
def graph_at(upper, places):
    network = nx.from_numpy_array(shared_points(upper))
    nx.set_node_attributes(network, dict(enumerate(places)), "prototype")
    return network


slacks = [0, 0.01, 0.03, 0.11, 0.15, 0.24, 0.5, 0.7, 0.9, 1.2]
seen = any(is_plain_loop(upper_of(X, b, slack)) for slack in slacks)


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "What the slack β does to the loop"}
def draw(slack):
    upper = upper_of(X, b, slack)
    fig, (left, right) = plot.panels("Clusters", "Graph", share=True, height=3.6)
    plot.rough(X, upper, b, ax=left)
    network = graph_at(upper, b)
    plot.graph(network, ax=right, weights=network.size() <= n_clusters)
    return fig


def describe(slack):
    upper = upper_of(X, b, slack)
    kind = ", the loop" if is_plain_loop(upper) else ""
    return f"β = {slack:g}: {counted(graph_at(upper, b).size(), 'edge')}{kind}"


slider(
    draw,
    slacks,
    describe,
    question="the loop can be spoilt in two ways. What goes wrong if β is too small, and "
    "what if it is too large?",
    caption="With too little slack, some neighbours share no point and the ring breaks. "
    "With too much, clusters reach past their neighbours and chords appear."
    if seen
    else "The plain loop needs enough slack for all neighbours to share a point, and too "
    "little for any chord. With these prototypes, no frame has both.",
    start=4,
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each edge is born at a slack of its own"}
# We can find the range exactly. <span>Point $i$ enters cluster $c$ when $\beta$ reaches its gap,
# $d_{ci} - d_i^{\min}$, and it is in two clusters once it has entered the later one. An edge
# needs only one such point, so it is **born** at</span>
#
# $$
# \beta_{ck} = \min_i \bigl[\max(d_{ci}, d_{ki}) - d_i^{\min}\bigr] .
# $$
#
# The graph is the plain loop from the birth of its last side until that of the first
# chord, if they come in that order.

# %%
gaps = cdist(X, b) - cdist(X, b).min(axis=1, keepdims=True)  # [i, c]
born = np.maximum(gaps[:, :, None], gaps[:, None, :]).min(axis=0)  # [c, k]

chords = ~sides & ~np.eye(n_clusters, dtype=bool)
low, high = born[sides].max(), born[chords].min()

covers = [upper_of(X, b, slack) for slack in (0.11, 0.24)]
narrow, wide = (shared_points(cover)[sides] for cover in covers)
fewest, most = narrow.min(), wide.max()

# %% tags=["hide-input"]
claim(
    "With the prototypes fixed, the ring's graph stays the same loop for slacks from "
    "0.11 to 0.24, with 3 to 13 shared points on an edge.",
    (
        f"It is that loop for every slack from {low:.3f} to {high:.3f}. "
        if low < high
        else "No slack gives that loop. "
    )
    + f"Between 0.11 and 0.24, neighbours share {fewest} to {most} points.",
    computed=[low <= 0.11, high > 0.24, fewest, most],
    expected=[True, True, 3, 13],
    source="The talk's live slides",
    kind="experiment",
)

# %% [markdown]
# ## The same with neighbourhoods
#
# The graph needs only upper approximations, so [RMCM2](rmcm2.ipynb) can supply them
# too. There, two clusters share a point if both labels occur within $\delta$ of it. We
# try the [default](../reference/defaults.md#rough-neighbourhoods) radius, which does not promise that adjacent
# clusters overlap, and two of our own.

# %%
with quoting_warnings():
    by_radius = [
        RoughMembershipCMeans2(n_clusters, delta=radius, init=start).fit(X)
        for radius in ("auto", delta, 0.5)
    ]

# %% tags=["hide-input"]
names = ["default, ", "", ""]
fig, axes = plot.panels(
    *(f"{name}δ = {fit.delta_:.2f}" for name, fit in zip(names, by_radius)), share=True
)
for ax, fit in zip(axes, by_radius):
    plot.clusters(X, ax=ax)
    plot.graph(prototype_graph(fit), ax=ax, weights=False)
show(
    fig,
    "RMCM2's graph at three radii. For the plain loop, the radius must span the empty "
    "stretches of the sample, and no neighbourhood may reach right across a cluster.",
)

outcomes = [
    f"at radius {fit.delta_:.2f} it has {counted(prototype_graph(fit).size(), 'edge')} and "
    + ("is the plain loop" if is_plain_loop(fit.upper_) else "is not the plain loop")
    for fit in by_radius
]
claim(
    "RMCM2's overlaps also glue the clusters of a ring into a loop.",
    f"The graph depends on the radius: {'; '.join(outcomes)}. The first radius is this "
    "library's default.",
    computed=[is_plain_loop(fit.upper_) for fit in by_radius[1:]],
    expected=[True, False],
    verdict="holds with a qualification",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Is every cycle a loop?"}
# ## From a graph to topology
#
# So far we have counted loops by eye, but in more dimensions we need a formula. From here
# on, we keep two words apart. Do they name the same thing?
#
# - <span>A **loop** goes round a hole in the data.</span>
# - <span>A **cycle** is a closed walk along the edges of the graph.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Count the cycles, one edge at a time"}
# To count the cycles, build the graph one edge at a time. <span>We begin with $C$ separate
# pieces, the nodes. Each edge either joins two pieces or closes a new cycle.</span> A join
# leaves one piece fewer, and the pieces left at the end are the graph's **connected components**.
#
# <span>If $E$ edges leave $K$ pieces, then $C - K$ edges did the joining. The rest made</span>
#
# $$
# \text{cycles} = E - C + K .
# $$
#
# Try it on three shapes, whose true numbers of loops are 1, 2 and 0.


# %%
def edges_of(W):
    """Return the pairs c < k for which W[c, k] is not 0."""
    return [(c, k) for c, k in np.argwhere(np.triu(W, 1)).tolist()]


def cycles(edges):
    """Count the edges that close a cycle."""
    piece, closed = np.arange(np.max(edges, initial=0).astype(int) + 1), 0
    for c, k in edges:
        closed += int(piece[c] == piece[k])
        piece[piece == piece[k]] = piece[c]  # from now on, the two are one piece
    return closed


shapes = {  # how to draw a sample, how many prototypes, how many loops
    "Ring": (datasets.make_ring, 12, 1),
    "Figure eight": (datasets.make_figure_eight, 20, 2),
    "Disc": (datasets.make_disc, 16, 0),
}


def sample_and_fit(name, trial, n=800, slack=beta):
    make, C, _ = shapes[name]
    state = seed * n_trials + trial
    Z = make(n, random_state=state)
    # A fit that never settles, or that merges prototypes, counts like any other.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return Z, RoughCMeans(C, beta=slack, random_state=state).fit(Z)


def cycles_in(fit):
    return cycles(edges_of(shared_points(fit.upper_)))


examples = {name: sample_and_fit(name, trial=0) for name in shapes}
for _, fit in examples.values():
    assert cycles_in(fit) == len(nx.cycle_basis(prototype_graph(fit)))


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The graph has cycles where the data have no hole"}
def draw_shapes(what, count, triangles=lambda fit: ()):
    titles = [f"{name}\n{what}: {count(fit)}" for name, (_, fit) in examples.items()]
    fig, axes = plot.panels(*titles, height=2.3)
    axes[0].get_gridspec().set_width_ratios([1, 1.9, 1])
    for ax, (Z, fit) in zip(axes, examples.values()):
        places = fit.cluster_centers_
        ax.scatter(*Z.T, s=2, color=plot.GREY, linewidths=0)
        for trio in triangles(fit):
            ax.fill(*places[list(trio)].T, color=plot.COLOURS[4], lw=0, ls="-")
        for edge in prototype_graph(fit).edges:
            ax.plot(*places[list(edge)].T, "-", color=plot.INK, linewidth=1)
        ax.scatter(*places.T, marker="*", s=60, color=plot.INK, zorder=3)
        ax.set_aspect("equal")
        ax.set_axis_off()
    return fig


show(
    draw_shapes("cycles", cycles_in),
    "<span>Every mesh of the net is a cycle, whether it surrounds a hole or is full of data.</span>",
)
if any(pdist(fit.cluster_centers_).min() < 0.01 for _, fit in examples.values()):
    say("At this slack some prototypes have merged, so stars and edges hide others.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fill the triangles
#
# <span>Three clusters that overlap in pairs make a triangle, whether they surround a hole or
# meet in the middle.</span> The graph can't tell which, but the memberships can.
#
# <span>**Fill the triangle if some point lies in all three clusters.**</span> <span>The graph with these fillings is
# called the **nerve**.</span> (The full nerve also records meetings of four or more clusters,
# but they don't change the number of loops.) Nodes, edges and triangles are all called
# *simplices*, and a shape built of them is a **simplicial complex**.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "We can't just subtract the triangles"}
# A cycle should not count if filled triangles cover it, yet we can't just subtract the
# number of triangles. <span>Four clusters that share a point have six edges, so $6 - 4 + 1 = 3$
# cycles, but four triangles, of which the last covers nothing new.</span>
#
# <span>We must count *independent* triangles, and that is a job for linear algebra.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A walk is a vector, and so is the rim of a triangle"}
# ### Loops as a rank
#
# Describe a walk by a vector with one entry for each edge. <span>Write $e_{ck}$, with
# $c < k$, for the unit vector of a step from $c$ to $k$. A step back is $-e_{ck}$, and
# a walk is the sum of its steps.</span> The closed walks span a space of dimension
# $E - C + K$: each edge that closes a cycle brings one new direction, since no earlier
# walk used it.
#
# <span>The **rim** of a filled triangle $c < k < j$ is the closed walk $c \to k \to j \to c$:</span>
#
# $$
# e_{ck} + e_{kj} - e_{cj} .
# $$
#
# Take two triangles with a common edge, and add their rims, with signs chosen so that
# they walk that edge in opposite directions. It cancels, and the rim of the whole patch
# is left. So the covered cycles are the linear combinations of rims.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The rank counts the independent rims"}
# <span>The **boundary matrix** $R$ has a row for each triangle's rim, and a column for each edge.
# Here it is for four clusters that share a point:</span>
#
# $$
# \begin{array}{c|rrrrrr}
#  & 01 & 02 & 03 & 12 & 13 & 23 \\ \hline
# 012 & 1 & -1 & 0 & 1 & 0 & 0 \\
# 013 & 1 & 0 & -1 & 0 & 1 & 0 \\
# 023 & 0 & 1 & -1 & 0 & 0 & 1 \\
# 123 & 0 & 0 & 0 & 1 & -1 & 1
# \end{array}
# $$
#
# The first three rows are independent, since each has an edge that the other two lack.
# <span>The last row is the first, minus the second, plus the third.</span> So the rank is 3, which
# cancels the three cycles exactly.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Loops are the cycles that no triangles cover"}
# <span>The closed walks span $E - C + K$ dimensions, and the rims span
# $\operatorname{rank} R$ of them. What remains is</span>
#
# $$
# \text{loops} = E - C + K - \operatorname{rank} R .
# $$
#
# <span>Topologists call this the first **Betti number**.</span>
#
# ### From scratch


# %% slideshow={"slide_type": "slide", "headline": "The nerve and its loops, in NumPy"}
def nerve(upper):
    """Return the edges and the filled triangles, each with its corners in order."""
    edges, triangles = edges_of(shared_points(upper)), []
    for c, k in edges:
        meet = upper[upper[:, c] & upper[:, k]].any(axis=0)  # who shares their points?
        triangles += [(c, k, j) for j in range(k + 1, len(meet)) if meet[j]]
    return edges, triangles


def boundary_matrix(edges, triangles):
    column = {edge: place for place, edge in enumerate(edges)}
    R = np.zeros((len(triangles), len(edges)))
    for rim, (c, k, j) in zip(R, triangles):
        rim[[column[c, k], column[k, j], column[c, j]]] = 1, 1, -1
    return R


def loops(edges, triangles):
    R = boundary_matrix(edges, triangles)
    return cycles(edges) - (int(np.linalg.matrix_rank(R)) if triangles else 0)


# %%
for _, fit in examples.values():
    assert loops(*nerve(fit.upper_)) == count_loops(fit)  # the library agrees

boundary_matrix(*nerve(np.ones((1, 4), dtype=bool)))  # one point in four clusters

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Fill the triangles, and the true holes remain", "lecture": true}
show(
    draw_shapes("loops", count_loops, lambda fit: nerve(fit.upper_)[1]),
    "The nerves of the same clusters. <span>A triangle is shaded if its three clusters share a "
    "point. Only the holes that stay open count as loops.</span>",
)

# %% [markdown]
# ## Draw a shape
#
# To try any shape we need a start that suits any shape. So we put each new prototype on
# the point that is farthest from those placed so far, and run rough c-means from there.


# %%
def spread_out(X, C):
    """Return C rows of X, each the farthest from those before it."""
    rows, nearest = [], np.full(len(X), np.inf)
    for _ in range(C):
        rows.append(nearest.argmax())
        nearest = np.minimum(nearest, ((X - X[rows[-1]]) ** 2).sum(axis=1))
    return X[rows]


def rough_c_means(X, b, beta):
    """Return the prototypes and their upper approximations."""
    upper = upper_of(X, b, beta)
    for _ in range(50):  # a rule might never stop
        u = upper / upper.sum(axis=1, keepdims=True)
        mass = u.sum(axis=0)[:, None]
        b = np.divide(u.T @ X, mass, out=b.copy(), where=mass > 0)
        old, upper = upper, upper_of(X, b, beta)
        if np.array_equal(upper, old):
            break
    return b, upper


places, upper = rough_c_means(X, spread_out(X, 8), 0.15)  # the talk's C and β
library = RoughCMeans(8, beta=0.15, init=spread_out(X, 8), tol=0).fit(X)
np.testing.assert_allclose(places, library.cluster_centers_)
assert loops(*nerve(upper)) == count_loops(library)

# %% [markdown]
# The lab runs these functions on the talk's ring. Choose **Paint** to add to the ring, or
# **Clear** it first and draw a shape of your own.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Draw a shape, and count its loops", "lecture": true}
def view(X, C, beta):
    b, upper = rough_c_means(X, spread_out(X, min(C, len(X))), beta)
    edges, triangles = nerve(upper)
    count, net = loops(edges, triangles), sketch.plane("The nerve").dots(X, size=1)
    for trio in triangles:
        net.fill(b[list(trio)], 4)
    return (
        sketch.plane("Rough clusters").rough(X, upper).stars(b),
        net.mesh(b, edges, width=1.6).stars(b),
        f"Edges: {len(edges)}. Cycles: {cycles(edges)}. Loops: {count}.",
        "Solved, if your shape really has two holes." if count == 2 else "",
    )


lab(
    "prototype-graph",
    view,
    X=Points(X, least=3, most=500),
    C=Dial("prototypes C", 8, range(2, 17)),
    beta=Dial("slack β", 0.15, np.arange(21) / 40),
    question="raise C to 16 and β to 0.5, so that the graph gains edges. Will the count of loops rise too?",
    challenge="Paint a bar across the ring, to make two loops. How few prototypes can count both?",
    caption="Clusters that share a white diamond are joined by an edge, and a triangle is "
    "shaded if all three share one. A cycle counts as a loop unless such triangles cover it.",
)

# %% [markdown]
# ## How often is it right?
#
# One sample could be luck, so draw many fresh ones, both large and small, and count how
# often the graph's cycles, and the nerve's loops, give the true number.

# %% slideshow={"slide_type": "slide", "headline": "How often is the count right, on fresh samples?"}
rows = []
for n in (2000, 240):
    for name, (_, _, truth) in shapes.items():
        fits = [sample_and_fit(name, trial, n)[1] for trial in range(n_trials)]
        by_graph = sum(cycles_in(fit) == truth for fit in fits)
        by_nerve = sum(count_loops(fit) == truth for fit in fits)
        rows.append([n, name, f"{by_graph} of {n_trials}", f"{by_nerve} of {n_trials}"])
table(["$n$", "Shape", "The graph is right", "The nerve is right"], rows)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Every edge and triangle needs a witness"}
# <span>The nerve knows of an overlap only if some point lies in it, as a **witness**.</span> The word is de
# Silva and Carlsson's (2004), and the [next chapter](barcodes.ipynb#the-nerve-is-a-witness-complex)
# shows that at $p = 2$ the nerve is one of their *witness complexes*.
#
# <span>If an edge has no witness, a real loop breaks, and if a triangle has none, a false loop
# opens.</span> Both grow likelier in a small sample, where the nerve may do no better than the
# graph.
#
# ## Every slack at once
#
# A larger $\beta$ would supply the missing witnesses, and we need not choose how large.
# Hold the prototypes still, and draw each loop as a bar over the slacks at which it
# exists. This is a **persistence barcode**, and the [next chapter](barcodes.ipynb)
# explains it. A fit with a wide slack merges the prototypes, so we fit them at 0.15.

# %%
spread = {name: sample_and_fit(name, trial=0, slack=0.15) for name in shapes}
barcodes = {
    name: loop_barcode(Z, fit.cluster_centers_) for name, (Z, fit) in spread.items()
}

for name, (Z, fit) in spread.items():  # the bars that cross β are the loops at β
    birth, death = barcodes[name].T
    upper = upper_of(Z, fit.cluster_centers_, beta)
    assert ((birth <= beta) & (beta < death)).sum() == loops(*nerve(upper))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A barcode shows every slack at once"}
fig, axes = plot.panels(*barcodes, height=2.8)
for ax, bars in zip(axes, barcodes.values()):
    plot.barcode(bars, ax=ax)
    ax.axvline(beta, color=plot.INK, linewidth=1)
    ax.set_xlim(0, max(1.3, 1.05 * beta))
show(
    fig,
    f"<span>One bar for each loop.</span> The vertical line is β = {beta:g}. <span>A real hole lasts until "
    "the slack is about as large as its radius. An accident of the sample is soon filled.</span>",
    name="loop-barcode",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: too few prototypes"}
# ## Where it fails
#
# ### Too few prototypes
#
# <span>The nerve sees nothing that happens inside a cluster.</span> The *nerve theorem* of topology
# says when that does no harm. <span>If each cluster, and each overlap, is one piece with no
# hole of its own, the nerve has the same loops as the region that the clusters cover.
# Large clusters can break that condition.</span> Exercise 2 asks how many a ring needs.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: one stray point"}
# ### One stray point
#
# <span>An edge or a triangle needs only one witness. A point at the centre of the ring is about
# equally far from every prototype, so it witnesses nearly all of them.</span>

# %% slideshow={"slide_type": "fragment"}
ring, fit = spread["Ring"]
stray, centres = np.vstack([ring, [0, 0]]), fit.cluster_centers_
for name, Z in {"The ring alone": ring, "With a point at its centre": stray}.items():
    edges, triangles = nerve(upper_of(Z, centres, 0.15))
    say(
        f"<span>{name}: {len(edges)} edges and {counted(loops(edges, triangles), 'loop')}.</span>"
    )

# %% [markdown]
# ## Exercises
#
# ### 1. By hand: hollow or filled (easy)
#
# Four points lie in the clusters $\{0, 1, 2\}$, $\{0, 3\}$, $\{2, 3\}$ and $\{3\}$. List the
# edges, write out $R$, and count the cycles and the loops. What changes if the last point
# joins clusters 0 and 2 as well?

# %% [markdown] tags=["hint"]
# **Hint.**
# Draw the graph. It has two triangles, but does each have a witness?

# %% [markdown] tags=["solution"]
# **Solution.**
# The edges are 01, 02, 03, 12 and 23, which make $5 - 4 + 1 = 2$ cycles. Only the triangle
# 012 is filled, so $R$ has the one row $(1, -1, 0, 1, 0)$, and one loop is left. The
# change adds no edge, but it fills 023, whose rim $(0, 1, -1, 0, 1)$ raises the rank to 2
# and leaves no loop.

# %% tags=["solution"]
four = np.array([[1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]], dtype=bool)
before = loops(*nerve(four))
four[3, [0, 2]] = True
rims = [[1, -1, 0, 1, 0], [0, 1, -1, 0, 1]]
np.testing.assert_array_equal(boundary_matrix(*nerve(four)), rims)
say(f"Loops: {before} before the change, and {loops(*nerve(four))} after it.")

# %% [markdown]
# ### 2. The fewest prototypes (easy)
#
# How many clusters does it take to see the ring's loop? Predict, then try.

# %% [markdown] tags=["hint"]
# **Hint.**
# How many edges can two nodes have between them?

# %% [markdown] tags=["solution"]
# **Solution.**
# Three. Two half rings meet at both ends, so their overlap is in two
# pieces, but the graph records it as one edge. Three arcs overlap in pairs with no
# point in all three, which is the hollow triangle.

# %% tags=["solution"]
counts = range(2, 7)
fits = [RoughCMeans(C, beta=0.2, random_state=0).fit(X) for C in counts]
table(["$C$", *counts], [["Loops", *map(count_loops, fits)]])

# %% [markdown]
# ### 3. When is a triangle filled? (medium)
#
# Extend the formula for $\beta_{ck}$ to any group of clusters, so that it gives the
# births of triangles as well as of edges. Is a triangle filled as soon as its last edge
# is born?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_birth_of(rng, n):
    d = rng.integers(1, 40, (n, 4)) / 2
    group = sorted(rng.permutation(4)[: rng.integers(2, 5)].tolist())
    return (d, group), min(max(row[group]) - min(row) for row in d)


# %% tags=["exercise"]
def birth_of(d, group):
    """Return the least slack at which one point is in all the clusters of the group.

    d[i, c] is point i's distance from prototype c. group is a list of clusters.
    """
    return ...


def check_birth_of(birth_of):
    d = np.array([[1.0, 3, 9], [9, 2, 6], [6, 5, 1], [7, 8, 11]])
    case = "for the distances (1, 3, 9), (9, 2, 6), (6, 5, 1) and (7, 8, 11)"
    expect(
        birth_of(d, [0, 1]),
        1,
        f"{case}, and the group [0, 1]",
        {
            "Subtract each point's distance from its nearest prototype.": 3,
            "The same point must be in every cluster of the group.": 0,
            "One witness is enough, so take the least over the points.": 7,
        },
    )
    expect(
        birth_of(d[:3], [0, 1]),
        2,
        "for the first three of those points, and the group [0, 1]",
        {"A point's nearest prototype may lie outside the group.": 1},
    )
    expect(
        birth_of(d[:3], [0, 1, 2]), 5, "for the first three, and the group [0, 1, 2]"
    )


exercise("birth-of", birth_of, check_birth_of)

# %% [markdown] tags=["hint"]
# **Hint.**
# Each point must enter the last of the group's clusters, and the first point to do so
# is the witness.

# %% [markdown] tags=["solution"]
# **Solution.**
# Take the maximum over the group, and then the minimum over the points. The three edges
# may have three different witnesses, so a triangle can stay hollow long after its last
# edge is born, as the three arcs of Exercise 2 do. That wait is the loop's bar.


# %% tags=["solution"]
def birth_of(d, group):
    return (d[:, group].max(axis=1) - d.min(axis=1)).min()


verify(birth_of)
arcs = fits[1].cluster_centers_
d = cdist(X, arcs)
bar = (
    max(birth_of(d, edge) for edge in ([0, 1], [0, 2], [1, 2])),
    birth_of(d, [0, 1, 2]),
)
np.testing.assert_allclose(loop_barcode(X, arcs), [bar])
say(
    f"The three arcs' bar runs from {bar[0]:.3f} to {bar[1]:.3f}, as `loop_barcode` says."
)

# %% [markdown]
# ### 4. Ignore the stray point (medium)
#
# Bring back the loop of the ring with a stray point, by a rule that does not need to
# know which point is the stray one.

# %% [markdown] tags=["hint"]
# **Hint.**
# What is unusual about the stray point's $d_i^{\min}$?

# %% [markdown] tags=["solution"]
# **Solution.**
# The slack compares a point's distances with each other, so it never
# notices that all of them are large. Drop the points that are far from even their nearest
# prototype: say, beyond three times the median of $d_i^{\min}$.

# %% tags=["solution"]
nearest = cdist(stray, centres).min(axis=1)
kept = nearest <= 3 * np.median(nearest)
mended = loops(*nerve(upper_of(stray[kept], centres, 0.15)))
say(f"Points dropped: {(~kept).sum()}. Loops: {mended}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>Clusters that share points are joined by an edge.</span> On a ring, that gives a loop over a
#   range of $\beta$.
# - <span>The graph's cycles are not the data's loops. Fill each triangle whose clusters share a
#   point, and subtract the rank of the rims.</span>
# - <span>Every edge and triangle rests on a witness.</span> A small sample lacks some, and one stray
#   point can supply too many.
#
# The count at one slack is fragile, so the [next chapter](barcodes.ipynb) follows the
# loops through every slack, and looks for one in hundreds of dimensions.
#
# **Sources.** The prototype graph, the ring and its settings are from Ubukata's ISCIIA 2026
# talk, which offers the graph as a concept. The nerve and the barcode are standard tools
# of topology, and go beyond the talk. Witnesses are from
# [de Silva and Carlsson (2004)](https://doi.org/10.2312/SPBG/SPBG04/157-166).

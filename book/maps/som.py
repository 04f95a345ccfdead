# %% [markdown] slideshow={"slide_type": "slide"}
# # The self-organizing map
#
# <span>Nobody can draw a table with sixty columns, but its rows often lie near a surface with
# only a few dimensions.</span> That idea is known as the **manifold hypothesis**.
# <span>Can we lay the surface flat, and so get a map of the data?</span>
#
# k-means can cover a surface with prototypes, but it numbers them in no useful order,
# whereas the **self-organizing map** (SOM) keeps neighbours together. In this chapter you will
#
# - tie the prototypes to a lattice, and derive the online and batch rules that train it;
# - unfold a crumpled map, on a saddle or on a shape that you draw;
# - measure how well a map fits and whether it is unfolded, and read clusters off it.

# %% tags=["parameters"]
side = 10  # the lattice has side x side nodes; 3 to 28, so fewer nodes than points
n_epochs = 60  # the batch SOM's passes over the data, at least 2
sigma_start = 3.0  # the neighbourhood's first width, in lattice steps, 0.01 to 100
sigma_end = 0.5  # and its last, 0.01 to 100
seed = 0  # for shuffling the rows, and for k-means, at least 0

# %%
import numpy as np

from protolab import SOM, BatchSOM, KMeans, datasets, metrics, plot
from protolab.lesson import (
    Choice,
    Dial,
    Points,
    claim,
    exercise,
    expect,
    lab,
    say,
    show,
    sketch,
    slider,
    table,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 3 <= side <= 28:
    raise ValueError(f"side must be from 3 to 28; got {side}.")
if n_epochs < 2:
    raise ValueError(f"n_epochs must be at least 2; got {n_epochs}.")
for name, width in ("sigma_start", sigma_start), ("sigma_end", sigma_end):
    if not 0.01 <= width <= 100:
        raise ValueError(f"{name} must be from 0.01 to 100; got {width}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_saddle()  # points on the surface z = x² − y²
shape, schedule = (side, side), (sigma_start, sigma_end)
start = datasets.flat_start(side)  # a flat sheet of prototypes, at z = 0
som = BatchSOM(shape, init=start, sigma=schedule, n_epochs=n_epochs).fit(X)
lattice = som.lattice_

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A surface in space can be laid flat"}
shades = plot.heights(X)
fig, (left, right) = plot.panels("A surface", "Laid flat", three_d=[0], height=3.6)
left.scatter(*X.T, s=9, c=shades, alpha=1, linewidths=0)
left.set(xticks=[], yticks=[], zticks=[])
plot.positions(X[:, [1, 0]], ax=right, colours=shades)
show(
    fig,
    f"{len(X)} points on a saddle, lighter where it is higher. <span>Each point has three "
    "coordinates, but two are enough to say where it is.</span>",
    talk="Data near a two-dimensional surface in three dimensions",
)

# %% [markdown]
# We could draw the right panel because we know the saddle's formula. The SOM must find
# such a view from the points alone.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The self-organizing map: prototypes on a lattice", "lecture": true}
# ## Prototypes on a lattice
#
# <span>Take $C$ **nodes** in a regular grid, the **lattice**. Node $c$ has two addresses:</span>
#
# - <span>a fixed place $r_c$ on the lattice</span>, which is the page we will draw on;
# - <span>a prototype $b_c$ in the space of the data</span>, which we will learn.

# %% [markdown] slideshow={"slide_type": "fragment"}
# <span>A point $x_i$ goes to the node with the nearest prototype, its **winner** $w_i$.</span> Papers
# also call it the **best-matching unit** (BMU):
#
# $$
# w_i = \arg\min_k \|x_i - b_k\|^2 .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Neighbours on the lattice learn together", "lecture": true}
# We draw the point at $r_{w_i}$. The drawing is a map only if nodes that are close on
# the lattice have close prototypes. This is called **topographic ordering**, and such a map is
# **topology-preserving**, or simply *unfolded*. To get it, we make neighbours learn together. <span>The
# **neighbourhood function** says how much node $c$ shares in what node $w$ wins:</span>
#
# $$
# h(c, w) = \exp\left(-\frac{\|r_c - r_w\|^2}{2\sigma^2}\right).
# $$
#
# <span>It is 1 at the winner and fades over a width $\sigma$.</span> In this formula the nodes are one
# unit apart, so $\sigma$ is in **lattice steps**. The library keeps those places in
# `lattice_.steps`. For drawing it rescales them to $[-1, 1]$, as `nodes_`.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A running mean steps toward each new point"}
# ## Two ways to learn
#
# ### One point at a time
#
# Start with how to keep a running mean. <span>If $b$ is the mean of $t - 1$ points and $x$
# arrives, the new mean is</span>
#
# $$
# \frac{(t - 1)\, b + x}{t} = b + \frac{1}{t}\,(x - b) .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The online rule moves the neighbours too"}
# The mean steps a fraction of the way toward the newcomer. <span>Kohonen's **online** rule
# moves the winner $w$ of an input $x$ toward it, *and the winner's neighbours too*:</span>
#
# $$
# b_c \leftarrow b_c +
# \underbrace{\eta}_{\text{rate}} \;
# \underbrace{h(c, w)}_{\text{share}} \;
# \underbrace{(x - b_c)}_{\text{toward } x} .
# $$
#
# <span>The **learning rate** $\eta$, between 0 and 1, takes the place of $1/t$.</span> (The talk calls
# it $\alpha$.) <span>Because neighbours are pulled toward the same points, they end up close.</span>
# Here is one step, on the flat sheet.

# %%
r = np.array(list(np.ndindex(shape)))  # r[c] is node c's row and column
x, eta, sigma = np.array([0.65, 0.1, 0.9]), 0.8, 1.5

w = ((x - start) ** 2).sum(axis=1).argmin()
h = np.exp(-((r - r[w]) ** 2).sum(axis=1) / (2 * sigma**2))
moved = start + eta * h[:, None] * (x - start)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "One input lifts a whole patch of the sheet", "lecture": true}
fig, (left, right) = plot.panels("Data space", "Lattice", three_d=[0], height=3.5)
plot.mesh(moved, lattice, ax=left).set(zlim=(-1, 1))
left.scatter(*x, s=60, marker="s", color=plot.COLOURS[1], zorder=5)
left.scatter(*moved[w], s=170, marker="*", color=plot.INK)
plot.cells(h, lattice, ax=right, label="h(c, w)", clim=(0, 1))
right.scatter(*lattice.nodes[w, ::-1], s=170, marker="*", color=plot.INK)
show(
    fig,
    f"One online step, with η = {eta} and σ = {sigma}. <span>The winner (star) moves toward the "
    "input (square), and lifts its lattice neighbours with it, like a tent.</span>",
    talk="One input pulls its winner and the winner's lattice neighbours",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The batch rule: go to where the steps cancel"}
# ### All the points at once
#
# Where does the online rule come to rest? If $\eta$ is small, the prototypes and the
# winners hardly change for a while. <span>In one pass over the data, an **epoch**, node $c$ moves
# by the sum of its steps, and it rests when they cancel:</span>
#
# $$
# \eta \sum_i h(c, w_i)\,(x_i - b_c) = 0 .
# $$

# %% [markdown] slideshow={"slide_type": "fragment"}
# Divide by $\eta$, and split the sum into $\sum_i h(c, w_i)\, x_i$ and
# $b_c \sum_i h(c, w_i)$. <span>Solving for $b_c$ gives the **batch** rule:</span>
#
# $$
# b_c = \frac{\sum_i h(c, w_i)\, x_i}{\sum_i h(c, w_i)} .
# $$
#
# The winners depend on the prototypes, so we take turns, as in
# [k-means](../cmeans/kmeans.ipynb): points attach to their winners, and each prototype
# follows to a weighted mean of its own points and those of its neighbours. There is no
# learning rate, and the order of the rows does not matter.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Start wide to unfold, and end narrow to fit"}
# ### Narrow the neighbourhood
#
# <span>A wide $\sigma$ makes the sheet stiff, so that it resists tangling but can't bend to the
# data, and a narrow one does the opposite.</span> We therefore start wide and end narrow,
# shrinking by the same factor each time. <span>With $T$ steps in all, step $t = 0, \dots, T - 1$ uses</span>
#
# $$
# \sigma_t = \sigma_\text{start}
# \left(\frac{\sigma_\text{end}}{\sigma_\text{start}}\right)^{t / (T - 1)} .
# $$
#
# A step is an epoch for the batch rule. For the online rule it is one input, and $\eta$
# shrinks in the same way.
#
# ## From scratch
#
# A map has many prototypes, so we find all the squared distances by one matrix product,
# using $\|x - b\|^2 = \|x\|^2 - 2\, x \cdot b + \|b\|^2$.


# %% slideshow={"slide_type": "slide", "headline": "The batch SOM, in NumPy"}
def squared(A, B):
    """Return the table whose entry [i, c] is ‖A_i − B_c‖²."""
    return ((A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)).clip(0)


def batch_som(X, b, r, sigmas):
    """Train the nodes at r. Yield b and the winners, at first and after each epoch."""
    apart = squared(r, r)
    w = squared(X, b).argmin(axis=1)
    yield b, w
    for sigma in sigmas:
        h = np.exp(-apart / (2 * sigma**2))[:, w]  # [c, i] is h(c, w_i)
        total = h.sum(axis=1, keepdims=True)  # if it rounds to 0, the node stays
        b = np.divide(h @ X, total, out=b.copy(), where=total > 0)
        w = squared(X, b).argmin(axis=1)
        yield b, w


# %% slideshow={"slide_type": "slide", "headline": "The online SOM, in NumPy"}
def online_som(inputs, b, r, sigmas, rates):
    apart = squared(r, r)
    for x, sigma, eta in zip(inputs, sigmas, rates):
        w = ((x - b) ** 2).sum(axis=1).argmin()
        h = np.exp(-apart[w] / (2 * sigma**2))
        b = b + eta * h[:, None] * (x - b)
    return b


# %% [markdown]
# `np.geomspace` makes the schedules. The library's online SOM shuffles the rows in each
# epoch, so we shuffle ours with the same seed. The check has its own schedule, from 3 to
# 0.5, because a very narrow $\sigma$ can put two prototypes in one place, and then rounding
# picks the winner.

# %%
start = start + 1e-7  # so that no point is exactly halfway between two prototypes
batch = BatchSOM(shape, init=start, sigma=(3, 0.5)).fit(X)
b, w = list(batch_som(X, start, r, np.geomspace(3, 0.5, batch.n_epochs)))[-1]
np.testing.assert_allclose(batch.cluster_centers_, b, atol=1e-9)

online = SOM(shape, init=start, sigma=(3, 0.5), random_state=seed).fit(X)
rng = np.random.default_rng(seed)
inputs = np.vstack([X[rng.permutation(len(X))] for _ in range(online.n_epochs)])
sigmas = np.geomspace(3, 0.5, len(inputs))
rates = np.geomspace(*online.learning_rate, len(inputs))
by_hand = online_som(inputs, start, r, sigmas, rates)
np.testing.assert_allclose(online.cluster_centers_, by_hand, atol=1e-9)
say(
    f"Both rules agree with the library. Its online SOM runs {online.n_epochs} epochs by "
    f"default, while $\\eta$ falls from {rates[0]:g} to {rates[-1]:g}."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A map has two jobs, so it needs two scores"}
# ## Is it a good map?
#
# A map has two jobs, so it needs two scores, and lower is better for both.
#
# - <span>**Fit.** The **quantization error** is the mean distance from a point to its winner's
#   prototype</span>, $\frac{1}{n}\sum_i \|x_i - b_{w_i}\|$.
# - <span>**Topology.** The **topographic error** is the share of points whose nearest and second
#   nearest prototypes are on nodes that do not touch</span>, even at a corner. Such a point
#   lies where two distant parts of the sheet meet.


# %%
def errors(X, b, r):
    """Return the quantization and topographic errors of prototypes b at places r."""
    distances = squared(X, b)
    first = distances.argmin(axis=1)
    distances[np.arange(len(X)), first] = np.inf
    second = distances.argmin(axis=1)
    torn = np.linalg.norm(r[first] - r[second], axis=1) > 1.5  # a diagonal is √2
    return np.linalg.norm(X - b[first], axis=1).mean(), torn.mean()


library = metrics.quantization_error(X, batch), metrics.topographic_error(X, batch)
np.testing.assert_allclose(errors(X, b, r), library)

# %% [markdown]
# ## Watch it unfold
#
# The lab runs `batch_som` and `errors` on a 10 × 10 lattice, and **Play** shows one epoch
# after another. The flat sheet is unfolded from the outset, whereas the *crumpled* start
# is a tangle: it puts the prototypes on the first rows of the data. Drag the saddle
# to turn it, or choose "my drawing" and paint a shape of your own.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Watch the map unfold", "lecture": true}
def view(data, start, first, last, drawing, saddle, flat, r):
    X = saddle if data == "the saddle" else drawing
    b = flat[:, : X.shape[1]] if start == "flat" else X[np.arange(len(r)) % len(X)]
    edges = np.argwhere(np.triu(squared(r, r) == 1))
    quarter = (X[:, 0] > 0) + 2 * (X[:, 1] > 0)
    for t, (now, w) in enumerate(batch_som(X, b, r, np.geomspace(first, last, 60))):
        fit, torn = errors(X, now, r)
        space = (sketch.space if X is saddle else sketch.plane)(f"Epoch {t}")
        space.dots(X, size=1).clusters(X, quarter, 2).mesh(now, edges)
        page = sketch.board("The lattice").mesh(r[:, ::-1], edges, "grey")
        won, one = np.unique(w, return_index=True)
        page.clusters(r[won, ::-1], quarter[one], 6)
        solved = X is saddle and start != "flat" and t and fit < 0.09 and torn < 0.01
        scores = f"Quantization error {fit:.4f}, topographic error {torn:.1%}."
        yield space, page, scores + (" Solved: fitted and unfolded." if solved else "")


lab(
    "som",
    view,
    data=Choice("data", ["the saddle", "my drawing"]),
    start=Choice("start", ["flat", "crumpled"]),
    first=Dial("first σ", 3.0, [0.3, 0.5, 0.75, 1, 1.5, 2, 2.5, 4, 5, 7, 10]),
    last=Dial("last σ", 0.5, [0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.75, 1, 1.5, 2, 3]),
    drawing=Points(datasets.load_ring(), most=500),
    saddle=X,
    flat=datasets.flat_start(10) + 1e-7,
    r=np.array(list(np.ndindex(10, 10))),
    extent=(-1.55, 1.55, -1.4, 1.4),
    pace=0.08,
    question="choose the crumpled start. Will it unfold better from a first σ of 0.5, or of 3?",
    challenge="From the crumpled start on the saddle, bring the quantization error below "
    "0.09 while the topographic error stays below 1%.",
    caption="Each quarter of the data has a colour, and a node takes that of a point that "
    "it wins. On an unfolded map, each colour keeps to one patch of the lattice.",
)

# %% [markdown]
# From the crumpled start, the first epoch draws the prototypes into a knot, since each
# averages points that lie anywhere. While $\sigma$ is wide the knot sorts itself out, and
# only as $\sigma$ narrows can the sheet open over the surface. A good schedule thus has two
# phases: it first unfolds the map, and then fits it to the data.

# %%
widths = np.geomspace(*schedule, n_epochs)
epochs = list(batch_som(X, X[: side**2], r, widths))


# %% tags=["hide-input"]
def draw(t):
    fig, (left, right) = plot.panels("Data space", "Lattice", three_d=[0], height=3.4)
    plot.sheet(epochs[t][0], lattice, X, ax=left)
    plot.piles(epochs[t][1], lattice, shades, ax=right)
    return fig


slider(
    draw,
    np.unique(np.geomspace(1, n_epochs + 1, 14).round().astype(int)) - 1,
    lambda t: f"Epoch {t}, σ = {widths[t - 1]:.2f}" if t else "The crumpled start",
    question="will the first epoch make the fit better or worse?",
    caption="The wider the first σ, the tighter the knot that one epoch makes.",
    still=True,
)

# %% [markdown]
# ## The saddle, mapped
#
# Now compare the two rules from the flat start. To see why we need both scores, we also
# give k-means as many prototypes, and put its prototype $c$ on node $c$.


# %% slideshow={"slide_type": "slide", "headline": "k-means fits well, but its nodes have no order"}
def report(models, r=None):
    """Show each model's two errors. Its nodes are at r, or on its own lattice."""
    rows = []
    for name, model in models.items():
        places = model.lattice_.steps if r is None else r
        fit, torn = errors(X, model.cluster_centers_, places)
        rows.append([name, f"{fit:.4f}", f"{torn:.1%}"])
    table(["Map", "Quantization error", "Topographic error"], rows)


online = SOM(shape, init=start, sigma=schedule, random_state=seed).fit(X)
k_means = KMeans(side**2, random_state=seed).fit(X)
report({"Online SOM": online, "Batch SOM": som, "k-means": k_means}, r)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Both rules lay the sheet over the saddle"}
titles = "Online: data space", "Online: lattice", "Batch: data space", "Batch: lattice"
fig, axes = plot.panels(*titles, columns=2, height=2.8, three_d=[0, 2])
for k, model in enumerate([online, som]):
    plot.sheet(model.cluster_centers_, lattice, X, ax=axes[2 * k])
    plot.piles(model.labels_, lattice, shades, ax=axes[2 * k + 1])
show(
    fig,
    f"Here σ runs from {sigma_start:g} to {sigma_end:g}. Left: the prototypes, joined as "
    "on the lattice. Right: the points on their winners. A disc's area counts its points, "
    "and its colour is their height. Compare the flat view at the top of the page, but "
    "expect a map to come out turned or mirrored, since nothing fixes its orientation.",
    talk="Online and batch SOM on the saddle: data space beside the lattice",
)
fit, torn = errors(X, som.cluster_centers_, r)
claim(
    "The SOM learns a topology-preserving map of a surface, with its prototypes on a lattice.",
    f"On the saddle, the {side} × {side} batch SOM has a topographic error of {torn:.1%} "
    f"and a quantization error of {fit:.6f}.",
    computed=[torn, fit, *som.cluster_centers_[[0, -1]].ravel()],
    expected=[0, 0.093588, -0.8815, -0.8718, 0.0157, 0.8484, 0.8903, -0.0728],
    tolerance=5e-5,
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "By default, the sheet starts flat, along the data"}
# ## What the parameters do
#
# ### The start and the schedule
#
# Unfolding can fail, so the library [by default](../reference/defaults.md#maps) starts from a
# flat sheet that suits any data. <span>**Principal component analysis** (PCA) finds the directions
# $e_1, e_2$ in which the data vary most, and the standard deviations $s_1, s_2$ along them.</span>
# They are the eigenvectors of the covariance matrix with the two largest eigenvalues, and the
# square roots of those eigenvalues. <span>With $\bar x$ for the data's mean,
# and $r_{c1}, r_{c2}$ for the node's coordinates scaled to $[-1, 1]$, the **PCA start** is</span>
#
# $$
# b_c = \bar x + 2 s_1\, r_{c1}\, e_1 + 2 s_2\, r_{c2}\, e_2 .
# $$
#
# We try it beside the crumpled start on a 10 × 10 lattice, with several schedules.

# %% slideshow={"slide_type": "slide", "headline": "Here only a crumpled start needs a wide first σ"}
crumpled = X[:100]
trials = {
    f"{name}, σ from {a} to {z}": BatchSOM((10, 10), init=init, sigma=(a, z)).fit(X)
    for name, init in [("PCA", "pca"), ("Crumpled", crumpled)]
    for a, z in [(0.5, 0.5), (3, 1.5), (3, 0.5), (3, 0.1)]
}
report(trials)

# %% [markdown]
# On the saddle, a wide first $\sigma$ is needed only when the start is crumpled. A narrower
# last $\sigma$ improves the fit, although it can raise the topographic error.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "As σ shrinks, the batch SOM becomes k-means"}
# ### A narrow neighbourhood, and k-means
#
# <span>Let $\sigma \to 0$.</span> For $c \ne w$ the exponent of $h(c, w)$ goes to $-\infty$, so $h$ goes
# to 0, while for $c = w$ it stays 1. <span>*If node $c$ wins at least one point*, its own points
# outweigh all the others, and the batch rule becomes the k-means mean.</span>
#
# A node that wins nothing is different. All its weights go to 0, but the rule is a ratio,
# in which the weights that vanish most slowly take over. <span>An idle node moves to the mean of
# the points of its nearest winning nodes *on the lattice*.</span> k-means would leave it
# where it is. We compare the two at $\sigma = 0.1$, where a next-door node's share is $e^{-50}$.

# %%
narrow = BatchSOM((10, 10), init=crumpled, sigma=(0.1, 0.1), n_epochs=100).fit(X)
lloyd = KMeans(100, init=crumpled, tol=0).fit(X)
np.testing.assert_allclose(narrow.cluster_centers_, lloyd.cluster_centers_)
say(f"{len(set(narrow.labels_))} of 100 nodes win points, and the two methods agree.")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The sheet stretches between the clusters"}
# ## Seeing clusters: the U-matrix
#
# On the page all nodes are equally far apart, but their prototypes are not. <span>Prototypes
# gather where the data are dense, and the sheet stretches across the empty space between.</span>
#
# <span>The **U-matrix** (unified distance matrix) gives each node the mean distance
# from its prototype to those of the nodes one step away.</span> So it shows that stretch.
#
# It works in any number of dimensions, but we try it in two, where we can check it by eye.
# We use a **hexagonal** lattice: every other row is shifted by half a step, and the rows are
# $\sqrt 3 / 2$ apart, so that each inner node has six neighbours, all one step away. The rules
# stay the same, since only the places $r_c$ change, but the topographic error is a little
# stricter, because a node touches six others and not eight.

# %%
blobs, group = datasets.load_blobs(), np.repeat([0, 1, 2], 100)
blob_map = BatchSOM((10, 10), topology="hexagonal").fit(blobs)

places, prototypes = blob_map.lattice_.steps, blob_map.cluster_centers_
next_door = np.isclose(squared(places, places), 1)
lengths = np.sqrt(squared(prototypes, prototypes))
U = (lengths * next_door).sum(axis=1) / next_door.sum(axis=1)
np.testing.assert_allclose(metrics.u_matrix(blob_map).ravel(), U)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Ridges in the U-matrix part the clusters"}
fig, (left, right) = plot.panels("Data space", "The U-matrix", height=3.3)
plot.clusters(blobs, group, ax=left)
plot.mesh(prototypes, blob_map.lattice_, ax=left)
plot.u_matrix(blob_map, ax=right)
plot.positions(blob_map.embedding_, classes=group, ax=right, size=24)
show(
    fig,
    "<span>Long edges on the left become dark ridges on the right.</span> Marks there show the "
    "nodes that each group's points chose. <span>The SOM was never told the groups.</span>",
)

# %% [markdown]
# ## Where it fails
#
# ### Twists, and the wrong shape
#
# Once $\sigma$ is narrow a node feels only its nearest neighbours, and no local move can undo
# a twist in the whole sheet. A wider first $\sigma$ or the PCA start is the remedy for that.
# But some data have no flat map at all: a sheet can't cover a sphere without a seam, where
# points that are close land far apart. Both maps here are 10 × 10.

# %%
twisted = BatchSOM((10, 10), init=crumpled, sigma=(0.7, 0.5)).fit(X)

sphere = np.random.default_rng(0).normal(size=(800, 3))
sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
globe = BatchSOM((10, 10)).fit(sphere)

grid = globe.lattice_
first, second = squared(sphere, globe.cluster_centers_).argsort(axis=1)[:, :2].T
seam = np.linalg.norm(grid.steps[first] - grid.steps[second], axis=1) > 1.5
twist = metrics.topographic_error(X, twisted)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: twists, and shapes with no flat map"}
fig, axes = plot.panels("σ too narrow", "A sphere", three_d=[0, 1], height=3.5)
plot.sheet(twisted.cluster_centers_, grid, X, ax=axes[0])
plot.mesh(globe.cluster_centers_, grid, sphere, axes[1], plot.COLOURS[5])
axes[1].scatter(*sphere[seam].T, s=16, marker="s", color=plot.COLOURS[1], zorder=4)
show(
    fig,
    f"<span>Left: unfolded patches, joined by long edges.</span> The topographic error is {twist:.1%}. "
    f"<span>Right: squares are the {seam.mean():.1%} of points whose two nearest nodes do not "
    "touch.</span> They lie where the edges of the sheet meet.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: points pile up on the nodes"}
# ### Points pile up on the nodes
#
# <span>A point is drawn at its winner's place, so there are only $C$ places to be, and the map
# can't tell apart the points that share one.</span> [SOM-OLP](som-olp.ipynb) gives each a position
# of its own.

# %%
distinct = len(np.unique(som.embedding_, axis=0))
winners = squared(X, som.cluster_centers_).argmin(axis=1)
claim(
    "On a SOM's lattice, a data point can only sit on its winner node.",
    f"The saddle's {len(X)} points take {distinct} distinct positions on a batch SOM with "
    f"{side**2} nodes, and up to {np.bincount(winners).max()} points share one.",
    computed=[distinct, np.array_equal(som.embedding_, som.nodes_[winners])],
    expected=[100, True],
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: there is no objective"}
# ### No objective
#
# <span>We made up a rule and found where it rests, without ever writing down a $J$ that it lowers.</span>
# <span>Our two errors judge a map afterwards, but an epoch may raise either, and they may disagree
# on which of two maps is better.</span> The [next chapter](heskes.ipynb) finds an objective.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# A chain of three nodes has the prototypes 1, 6 and 9, and the data are 0, 2 and 10. Choose
# $\sigma$ so that $h$ is $1/2$ one step away, and hence $1/16$ two steps away. Make one batch
# epoch. Where does the middle prototype go, and where would k-means put it?

# %% [markdown] tags=["hint"]
# **Hint.**
# Find the three winners first. A point's weight for a node depends only on how far that node
# is from the point's winner, along the chain.

# %% [markdown] tags=["solution"]
# **Solution.**
# The first node wins 0 and 2, and the last wins 10, so
#
# $$
# \begin{aligned}
# b_1 &= \frac{0 + 2 + 10/16}{1 + 1 + 1/16} = \frac{14}{11}, \\
# b_2 &= \frac{(0 + 2 + 10)/2}{3/2} = 4, \\
# b_3 &= \frac{(0 + 2)/16 + 10}{2/16 + 1} = 9 .
# \end{aligned}
# $$
#
# The middle node wins nothing, so k-means would leave it at 6, but its neighbours' points move it.

# %% tags=["solution"]
points, begun = np.array([[0.0], [2], [10]]), np.array([[1.0], [6], [9]])
half = (2 * np.log(2)) ** -0.5  # the σ at which h is 1/2 one step away
after, _ = list(batch_som(points, begun, np.arange(3)[:, None], [half]))[-1]
np.testing.assert_allclose(after.ravel(), [14 / 11, 4, 9])
say("The code agrees: the prototypes go to {:.3f}, {:g} and {:g}.".format(*after.flat))

# %% [markdown]
# ### 2. A faster epoch (medium)
#
# `batch_som` builds a $C \times n$ table of $h$. Show that the update needs only each
# node's number of points, $n_k$, and their sum, $S_k$, and code it that way.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_update(rng, n):
    h = np.maximum(np.eye(n), rng.integers(1, 10, (n, n)) / 10)
    sizes, means = rng.permutation(n + 2)[:n], rng.integers(-9, 10, (n, 3)) / 2
    b = [np.average(means, axis=0, weights=row * sizes) for row in h]
    return (h, sizes, sizes[:, None] * means), b


# %% tags=["exercise"]
def update(h, sizes, sums):
    """Return the new prototypes, with shape (C, d).

    Node k wins sizes[k] points, which add up to the row sums[k]. h[c, k] is their
    weight in prototype c, and need not equal h[k, c].
    """
    return ...


def check_update(update):
    h, sums = np.array([[1, 0.5], [0.5, 1]]), np.array([[2.0, 0], [8, 16]])
    expect(
        update(h, np.array([2, 4]), sums),
        [[1.5, 2], [1.8, 3.2]],
        "for two nodes that win 2 and 4 points, with h = 0.5 between them",
        {
            "That is k-means. Let the neighbours' points count too.": [[1, 0], [2, 4]],
            "Weight the sizes by h, as you did the sums.": [[3, 4], [2.25, 4]],
            "Divide each row, not each column.": [[1.5, 1.6], [2.25, 3.2]],
        },
    )
    expect(
        update(h, np.array([3, 0]), np.array([[6.0], [0]])),
        [[2], [2]],
        "when one node wins 3 points that add up to 6, and the other wins none",
    )


exercise("update", update, check_update)

# %% [markdown] tags=["hint"]
# **Hint.**
# All the points that node $k$ wins have the same weight, $h(c, k)$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Group both sums of the batch rule by winner:
#
# $$
# b_c = \frac{\sum_k h(c, k)\, S_k}{\sum_k h(c, k)\, n_k} .
# $$
#
# So the batch SOM is k-means with its sums blurred over the lattice, which is how the library
# computes it.


# %% tags=["solution"]
def update(h, sizes, sums):
    return h @ sums / (h @ sizes)[:, None]


verify(update)
w = squared(X, start).argmin(axis=1)
b, _ = list(batch_som(X, start, r, [3]))[-1]  # after one epoch at σ = 3
won = np.eye(side**2)[w]  # [i, k] is 1 if k wins i
h = np.exp(-squared(r, r) / (2 * 3**2))
np.testing.assert_allclose(update(h, won.sum(axis=0), won.T @ X), b, atol=1e-12)
say(f"The two forms agree. This one needs {h.size:,} values of $h$, not {won.size:,}.")

# %% [markdown]
# ### 3. Why the sheet stops short (hard)
#
# The border of a trained map lies inside the border of the data, which is known as the **border
# effect**. Explain why. Then train a chain of 20 nodes on points spread evenly from 0 to 1. How
# far from 0 is the first prototype at each $\sigma$, and in the limit $\sigma \to 0$?

# %% [markdown] tags=["hint"]
# **Hint.**
# Compare the pulls on an inner node with those on an end node. For the limit, ask what k-means
# does with evenly spread points.

# %% [markdown] tags=["solution"]
# **Solution.**
# An inner node has neighbours on both sides, whose pulls cancel, but an end
# node has them on one side only, so its weighted mean lies inward, and the more so the wider
# $\sigma$ is. As $\sigma \to 0$ the end node becomes the mean of the first twentieth of the
# line, at $1/40$.

# %% tags=["solution"]
line = np.linspace(0, 1, 2001)[:, None]
rows = []
for width in (0.1, 0.5, 1, 2, 4):
    chain = BatchSOM((1, 20), sigma=(width, width), n_epochs=400, init=line[50::100])
    rows.append([width, f"{chain.fit(line).cluster_centers_.min():.3f}"])
table(["$\\sigma$", "The end prototype"], rows)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>A SOM gives each prototype a place on a lattice.</span> Points **attach** to the nearest
#   prototype. <span>Prototypes **follow** their own points and their neighbours' points.</span>
# - The online rule steps toward one input. The batch rule jumps to where those steps
#   would cancel.
# - <span>A wide $\sigma$ unfolds the map, and a narrow one fits it to the data.</span> As $\sigma \to 0$
#   the batch rule becomes that of k-means, for every node that wins a point.
# - <span>Check both the quantization and the topographic error.</span> Look for clusters in the
#   U-matrix.
#
# **Sources.** The SOM is due to [Kohonen (1982)](https://doi.org/10.1007/BF00337288). The
# saddle, its flat start and the schedule are from the live slides of Ubukata's ISCIIA 2026
# talk, which cites Fefferman, Mitter and Narayanan (2016) for the manifold hypothesis.

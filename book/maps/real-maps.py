# %% [markdown] slideshow={"slide_type": "slide"}
# # Maps of real data
#
# We could check a map of the saddle by eye, because we could see the saddle. <span>Nobody can
# see a table with 64 columns, so its map may look convincing and still be wrong. How would
# we know?</span>
#
# In this chapter you will
#
# - map flowers and handwritten digits with [SOM-OLP](som-olp.ipynb);
# - derive two scores that judge a map without any labels;
# - compare tuned settings with the defaults, and both with PCA and t-SNE;
# - learn what cannot be read from a map.

# %% tags=["parameters"]
side = 16  # the lattice has side × side nodes; 4 to 32, so more nodes than digits
n_neighbors = 5  # k, how many neighbours the scores look at, 1 to 74
seed = 0  # for the random maps, 0 to 2**32 - 1

# %%
import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler, scale

from protolab import SOMOLP, metrics, plot
from protolab.lesson import claim, exercise, expect, say, show, table, verify
from protolab.maps import Lattice

plot.use_style()

# %% tags=["hide-input"]
if not 4 <= side <= 32:
    raise ValueError(f"side must be from 4 to 32; got {side}.")
if not 1 <= n_neighbors <= 74:
    raise ValueError(f"n_neighbors must be from 1 to 74; got {n_neighbors}.")
if not 0 <= seed < 2**32:
    raise ValueError(f"seed must be from 0 to 2**32 - 1; got {seed}.")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Four real tables, each with known classes"}
# ## Four tables, two pictures
#
# All four data sets come with scikit-learn. <span>Iris holds measurements of flowers, Wine the
# chemistry of wines, and Breast cancer the shapes of cell nuclei. Each row of Digits is an
# image of 8 × 8 pixels.</span>
#
# Every row also has a class, such as the species. <span>No map sees the classes, which we use only
# to colour and to check.</span>
#
# We **standardise** each column: subtract its mean, and divide by its standard deviation.
# The **tuned** weights are those of the
# [authors' SOM-OLP examples](https://github.com/subukata/som-olp), which search afresh on
# each data set for the best mean of the two scores that we derive below. To repeat those
# runs we use their [stopping rule](som-olp.ipynb#when-to-stop) too. They have a 16 × 16
# lattice, and the same weights may suit another size less well.

# %%
sets = {
    "Iris": datasets.load_iris(),
    "Wine": datasets.load_wine(),
    "Breast cancer": datasets.load_breast_cancer(),
    "Digits": datasets.load_digits(),
}
data = {name: scale(loaded.data) for name, loaded in sets.items()}
weights = {  # γ and λ
    "Iris": (51.94, 1.32),
    "Wine": (961.4, 21.14),
    "Breast cancer": (807.2, 13.49),
    "Digits": (5.53, 2.79),
}
shape, pair = (side, side), ["Iris", "Digits"]  # we draw only this pair
lattice = Lattice(shape)
species, digit = sets["Iris"].target, sets["Digits"].target


def authors_run(X, gamma, lam):
    """Run from the PCA start. Return the snapshot at which the authors' rule stops."""
    last = np.inf
    for step in SOMOLP(shape, gamma=gamma, lam=lam, tol=0, max_iter=5000).iter_fit(X):
        if step.block == "memberships" and step.iteration > 0:
            if abs(last - step.objective) <= 1e-4 * max(1, abs(step.objective)):
                break
            last = step.objective
    return step


def on_a_node(V):
    """The share of points within a tenth of a lattice step of a node."""
    return np.mean(cdist(V, lattice.nodes).min(axis=1) < lattice.step / 10)


tuned = {name: authors_run(X, *weights[name]) for name, X in data.items()}


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "SOM-OLP never saw the classes, yet they gather"}
def number_the_digits(ax, V):
    """Write each digit where its images lie thickest."""
    for d in range(10):
        own = V[digit == d]
        middle = own[(cdist(own, own) < 0.25).sum(axis=1).argmax()].clip(-0.93, 0.93)
        box = {"boxstyle": "circle,pad=0.12", "fc": "white", "ec": plot.COLOURS[d]}
        ax.text(*middle[::-1], d, ha="center", va="center", weight="bold", bbox=box)


titles = ["{}: {:,} rows, {} features".format(name, *data[name].shape) for name in pair]
fig, axes = plot.panels(*titles, height=4.5)
style = {"handletextpad": 0, "columnspacing": 0.8, "markerscale": 1.6}
for ax, name, ncols, size in zip(axes, pair, (3, 5), (22, 13)):
    classes, names = sets[name].target, sets[name].target_names
    plot.positions(tuned[name].positions, lattice, classes, ax, names=names, size=size)
    ax.set(xlim=(-1.06, 1.06), ylim=(-1.06, 1.06))
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=ncols, **style)
number_the_digits(axes[1], tuned["Digits"].positions)
show(
    fig,
    f"SOM-OLP maps of Iris and Digits, with {side} × {side} nodes. Each mark is one "
    "flower or one image, and may hide others. The maps never saw the classes, yet marks "
    "of one kind gather.",
    name="iris-digits",
    talk="Iris and Digits, each on a 16 × 16 SOM-OLP map",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Two ways for a map to mislead"}
# ## Two ways for a map to mislead
#
# There are two faults, and we want one score for each.
#
# - <span>A map can put distant points side by side, as when a surface is **squashed** flat.</span>
# - <span>It can part true neighbours, as when a surface is **torn**.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Compare ranks, because distances differ in units"}
# Distances on the map and in the data have different units, so we compare **ranks**. <span>Stand
# at point $i$, and sort the other $n - 1$ points by distance.</span> The nearest has rank 1, the next 2,
# and so on.
#
# - <span>$\rho_{ij}$ is the rank of point $j$ in the data.</span>
# - <span>$\hat\rho_{ij}$ is its rank on the map.</span>
# - <span>The $k$ **neighbours** of $i$ are the points of rank at most $k$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A false neighbour pays for the ranks that it misses"}
# ### Trustworthiness
#
# <span>Take the neighbours of $i$ on the map.</span> One with $\rho_{ij} \le k$ is a true neighbour, and
# has no penalty. <span>One with $\rho_{ij} > k$ is an *intrusion*, whose **penalty** is the number of ranks by
# which it misses, $\rho_{ij} - k$. The total is</span>
#
# $$
# P = \sum_i \; \underbrace{\sum_{j :\, \hat\rho_{ij} \le k}}_{\text{near on the map}}
# \underbrace{\max(0,\; \rho_{ij} - k)}_{\text{but far in the data}} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "How large can the penalty be?"}
# How large can it be? <span>At worst, a point's neighbours on the map are the $k$ farthest in
# the data, with ranks $n - 1, \dots, n - k$. If $k < n/2$, all are intrusions.</span> Recall that
# $1 + \dots + k = k(k + 1)/2$. <span>Their penalties sum to</span>
#
# $$
# \begin{aligned}
# &\sum_{t=1}^{k} (n - t - k) \\
# &\quad = k\,(n - k) - \frac{k\,(k + 1)}{2} \\
# &\quad = \frac{k\,(2n - 3k - 1)}{2} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Trustworthiness: are the neighbours shown real?"}
# <span>Divide $P$ by the worst case for all $n$ points, and subtract from 1.</span> This is the
# **trustworthiness**:
#
# $$
# \mathrm{T} = 1 - \frac{2P}{n\,k\,(2n - 3k - 1)} .
# $$
#
# <span>It is 1 when every neighbour that the map shows is real.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Continuity: are the real neighbours shown?"}
# ### Continuity
#
# <span>Now swap the two spaces. Take the neighbours of $i$ in the data, and give each the
# penalty $\max(0, \hat\rho_{ij} - k)$ for being far away on the map.</span> The same formula then gives
# the **continuity**. It is 1 when the map parts no true neighbours.
#
# <span>The mean of trustworthiness and continuity is the **neighbourhood preservation**.</span> We use it
# where we need one number for a map.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "Both scores, in NumPy"}
def ranks(A):
    """Entry [i, j] is 1 if row j is the nearest to row i, 2 if it is next, ..."""
    distances = cdist(A, A)
    np.fill_diagonal(distances, np.inf)  # a point is not its own neighbour
    nearest_first = distances.argsort(axis=1)
    return nearest_first.argsort(axis=1) + 1  # the place of each j in that list


def trustworthiness(X, V, k):
    n, true_ranks = len(X), ranks(X)[ranks(V) <= k]
    penalty = np.maximum(0, true_ranks - k).sum()
    return 1 - 2 * penalty / (n * k * (2 * n - 3 * k - 1))


def continuity(X, V, k):
    return trustworthiness(V, X, k)


# %%
def scores(X, V, k=n_neighbors):
    """Trustworthiness and continuity, from the library."""
    return np.array([metrics.trustworthiness(X, V, k), metrics.continuity(X, V, k)])


# %% [markdown]
# We check them on a circle, mapped to a line in two ways. One squashes it, by keeping only
# the first coordinate, while the other tears it into four arcs and lays them out in the wrong
# order. Here $k = 5$.

# %%
turn = (np.arange(40) + np.random.default_rng(0).random(40)) / 40  # from 0 to 1
circle = np.column_stack([np.sin(2 * np.pi * turn), np.cos(2 * np.pi * turn)])
arc, along = np.divmod(4 * turn, 1)
torn = along + 1.6 * np.array([1, 3, 0, 2])[arc.astype(int)]
lines = {"Squashed": circle[:, :1], "Torn": torn[:, None]}

found = {}
for name, V in lines.items():
    found[name] = [f(circle, V, 5) for f in (trustworthiness, continuity)]
    np.testing.assert_allclose(found[name], scores(circle, V, 5))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Each score catches its own fault"}
title = "{}: trustworthiness {:.3f},\ncontinuity {:.3f}"
titles = [title.format(name, *found[name]) for name in lines]
fig, axes = plot.panels(*titles, height=3.2)
for ax, V, width in zip(axes, lines.values(), (1, 1.5)):
    mapped = np.column_stack([width * (2 * (V - V.min()) / np.ptp(V) - 1), 0 * V - 1.7])
    for ends, k in zip(np.stack([circle, mapped], axis=1), arc.astype(int)):
        ax.plot(*ends.T, "-", color=plot.COLOURS[k], lw=0.5, alpha=0.4)
    for points in circle, mapped:
        plot.positions(points[:, ::-1], classes=arc, ax=ax, size=16)
    ax.set_xlim(-1.6, 1.6)
show(
    fig,
    "<span>Each circle has its map below it.</span> Squashing mixes the top with the bottom, so "
    "trustworthiness falls far. Continuity falls a little, as the intrusions push true "
    "neighbours down the ranks. Tearing parts neighbours, so it harms mainly continuity.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A score means little without rivals"}
# ## Scores need rivals
#
# A score of 0.98 means little until we know what other methods reach on the same table.
#
# - <span>**PCA** projects each row onto the two directions of largest variance.</span>
# - <span>**t-SNE** turns each point's distances into probabilities of picking each neighbour, in the
#   data and in the picture.</span> It then moves the picture's points to lower the
#   [KL divergence](../cmeans/your-own-method.ipynb#the-entropy-form-is-a-gaussian-mixture) between the two,
#   and has neither a lattice nor prototypes.
#
# <span>We tune neither rival.</span> Since you will have no tuned weights for your own table, we also run SOM-OLP
# with its [defaults](../reference/defaults.md#som-olp).

# %% slideshow={"slide_type": "slide", "headline": "SOM-OLP beside PCA and t-SNE"}
maps = {
    name: {
        "Tuned": tuned[name].positions,
        "Default": SOMOLP(shape).fit(X).embedding_,
        "PCA": PCA(2, svd_solver="full").fit_transform(X),
        "t-SNE": TSNE(max_iter=500, random_state=0).fit_transform(X),
    }
    for name, X in data.items()
}
results = {
    name: {method: scores(X, V) for method, V in maps[name].items()}
    for name, X in data.items()
}
methods = list(maps["Iris"])
mean = {m: np.array([row[m].mean() for row in results.values()]) for m in methods}
ahead = {m: (mean[m] > mean["Tuned"]).sum() for m in methods}

say(
    f"<span>Each entry is trustworthiness, then continuity, at $k$ = {n_neighbors}.</span>"
)
entry = "{:.3f}, {:.3f}".format
rows = [[name, *(entry(*row[m]) for m in methods)] for name, row in results.items()]
table(["Data", "SOM-OLP, tuned", "SOM-OLP, default", "PCA", "t-SNE"], rows)

# %% tags=["hide-input"]
say(
    f"In neighbourhood preservation, PCA beats tuned SOM-OLP on {ahead['PCA']} of the four "
    f"tables, and t-SNE on {ahead['t-SNE']}. The defaults differ from the tuned weights by "
    f"{np.mean(mean['Default'] - mean['Tuned']):+.3f} on average. But these tables "
    "helped to choose the defaults, and so are no independent test of them."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The ranking depends on what you ask"}
# <span>A projection never lengthens a distance, so PCA squashes but does not tear, and its continuity
# is better than its trustworthiness.</span> A sheet that bends through the data can squash less, at the
# risk of parting some neighbours.
#
# All this is about *near* neighbours. <span>PCA keeps the large distances best, so a larger $k$
# can change the ranking.</span> Try it with `n_neighbors`. <span>Always say which $k$ you used.</span>
#
# Four tables and unequal tuning can't rank the methods, so [another chapter](map-rivals.ipynb)
# holds a fair contest. It also tests them *out of sample*, on rows that a map has never seen.
#
# ## Do the classes gather?
#
# To bring in the classes, hide one row's class and let its 5 nearest neighbours on the
# map vote on it. This is the **5-NN** classifier, and testing it on each row in turn is called
# **leave-one-out**.


# %%
def votes(V, classes):
    """Return the class that each row's 5 nearest other rows vote for."""
    return KNeighborsClassifier(5).fit(V, classes).predict(None)


def species_in_order(A):
    """Name the species by where their means lie along the first principal axis."""
    along = PCA(1).fit_transform(A)[:, 0]
    order = np.argsort([along[species == s].mean() for s in range(3)])
    if order[0] > order[-1]:  # an axis may point either way
        order = order[::-1]
    return ", ".join(sets["Iris"].target_names[order])


right = {
    name: votes(tuned[name].positions, sets[name].target) == sets[name].target
    for name in pair
}
between = 1 - on_a_node(tuned["Iris"].positions)
in_data, on_map = map(species_in_order, [data["Iris"], tuned["Iris"].positions])


def record(name):
    """The run's iterations, J/10 (so that one tolerance suits all), and two scores."""
    run = tuned[name]
    return [run.iteration, run.objective / 10, *results[name]["Tuned"]]


# %% tags=["hide-input"]
claim(
    "On a 16 × 16 map of Iris, SOM-OLP places flowers between the nodes, and the species "
    "keep their order.",
    f"{between:.0%} of the flowers are over a tenth of a step from any node. Along the "
    f"direction of largest variance, the order is {in_data} in the data, and {on_map} on "
    f"the map. Leave-one-out 5-NN on the map is right for {right['Iris'].mean():.1%}.",
    computed=[between > 0.5, in_data == on_map, right["Iris"].sum(), *record("Iris")],
    expected=[True, True, 146, 61, -26.9513, 0.9892, 0.9855],
    tolerance=2e-4,
    source="The talk",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A digit can be split among several regions"}
# Votes are local, so a digit could win them all and still be scattered over several islands.
# Let us find out. <span>Give each node to the digit that is commonest among the images nearest to it on the
# map. Call a group of touching nodes with one digit a **region**.</span> How many of a
# digit's images lie in its main region?

# %% slideshow={"slide_type": "fragment"}
node = cdist(tuned["Digits"].positions, lattice.nodes).argmin(axis=1)
counts = np.zeros((side**2, 10), dtype=int)
np.add.at(counts, (node, digit), 1)
owner = np.where(counts.any(axis=1), counts.argmax(axis=1), -1).reshape(shape)
at_home = np.zeros(10)
for d in range(10):
    regions = ndimage.label(owner == d, structure=np.ones((3, 3)))[0].ravel()
    sizes = np.bincount(regions[node[digit == d]])[1:]
    at_home[d] = sizes.max(initial=0) / (digit == d).sum()
split = np.flatnonzero(at_home < 0.75)
pinned = on_a_node(tuned["Digits"].positions)
table(["Digit", *range(10)], [["In its main region", *map("{:.0%}".format, at_home)]])

# %% tags=["hide-input"]
claim(
    "On a 16 × 16 SOM-OLP map of Digits, each digit gathers in its own region.",
    f"Leave-one-out 5-NN on the map is right for {right['Digits'].mean():.1%} of the "
    f"images. {10 - len(split)} of the digits have at least three quarters of their images "
    f"in one connected region. The most divided is {at_home.argmin()}, with "
    f"{at_home.min():.0%} in its main region. Also, {pinned:.0%} of the images sit within a "
    "tenth of a step of a node, where one mark can hide many.",
    computed=[round(right["Digits"].mean(), 3), len(split) > 0, round(pinned, 2)]
    + record("Digits"),
    expected=[0.948, True, 0.54, 38, 1909.5368, 0.9838, 0.9691],
    tolerance=2e-4,
    verdict="holds with a qualification",
    source="The talk",
    kind="experiment",
)

# %% [markdown]
# ## The prototypes are pictures
#
# A prototype lives in the space of the data, so for Digits it is an image, which t-SNE has
# no way to offer. Undo the standardising, and draw each one at its node.

# %%
pixels = StandardScaler().fit(sets["Digits"].data)
pictures = pixels.inverse_transform(tuned["Digits"].prototypes)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The prototypes are pictures"}
fig, (ax,) = plot.panels("The prototypes of the Digits map", height=5.8)
plot.images(pictures, lattice, (8, 8), ax=ax)
show(
    fig,
    "The nodes are laid out as in the first figure. Each picture is a weighted mean of "
    "images. Where a digit has several nodes, see how its slant and stroke change from "
    "one to the next. Look for digits that are written in more than one way: the map "
    "groups shapes, not meanings.",
)

# %% [markdown]
# ## Where it fails
#
# ### Far apart means little
#
# The two scores look only at near neighbours, so they say nothing of the distance between two
# groups, or of a group's size. A sheet can cross a wide empty space in about as few nodes as a
# narrow one. Try a 16 × 16 map of three round groups in a row, with the third ten times as far
# from the middle one as the first is.

# %%
group = np.repeat([0, 1, 2], 100)
spaced = np.random.default_rng(0).normal(size=(300, 2))
spaced[:, 0] += np.array([0, 8, 88])[group]
spaced_map = SOMOLP((16, 16)).fit(spaced).embedding_


def distance_ratio(A):
    means = np.array([A[group == g].mean(axis=0) for g in range(3)])
    first, second = np.linalg.norm(np.diff(means, axis=0), axis=1)
    return second / first


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: far apart means little"}
fig, (left, page) = plot.panels("The data", "Their map", height=3.2)
plot.positions(spaced[:, ::-1], classes=group, ax=left, size=6)
left.set(xlim=(-6, 94), ylim=(-50, 50))
plot.positions(spaced_map, Lattice((16, 16)), group, ax=page)
show(
    fig,
    f"<span>The second distance between groups is {distance_ratio(spaced):.1f} times the first in "
    f"the data, and {distance_ratio(spaced_map):.1f} times on the map.</span> Yet neighbourhood "
    f"preservation is {scores(spaced, spaced_map).mean():.3f}.",
)

# %% [markdown]
# A group can lose its shape too: the middle one is round, but the map stretches it. The
# [default](../reference/defaults.md#som-olp) $\lambda$ suits the spread within the groups, not the distance
# between them. One $\lambda$ must still serve them all, so map a much tighter group by itself.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a score can't choose the units"}
# ### A score can't choose the units
#
# The scores take the data's distances as the truth. <span>In raw Wine, one column has far larger
# numbers than the rest, so the distances are mostly that column. A map can keep them
# faithfully, and show little else.</span>

# %% slideshow={"slide_type": "fragment"}
wine, rows = sets["Wine"], []
for name, X in {"Raw": wine.data, "Standardised": data["Wine"]}.items():
    V = SOMOLP(shape).fit(X).embedding_
    accuracy = np.mean(votes(V, wine.target) == wine.target)
    rows.append([name, f"{scores(X, V).mean():.3f}", f"{accuracy:.0%}"])
table(["Wine", "Neighbourhood preservation", "5-NN accuracy"], rows)

# %% [markdown]
# So compare scores between maps of the same table, never between tables.
#
# ## Exercises
#
# ### 1. By hand (easy)
#
# Four points lie on a line at 0, 1, 3 and 7. A map puts them at 0, 2, 5 and −1, as if it
# had rolled the line up. Find both scores for $k = 1$.

# %% [markdown] tags=["hint"]
# **Hint.**
# For trustworthiness, find each point's nearest neighbour on the map, and look up its rank in the data.
# The largest possible penalty is $nk(2n - 3k - 1)/2$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Name the points by their places in the data. The nearest neighbours of 0, 1, 3 and 7 on the
# map are 7, 0, 1 and 0, whose ranks in the data are 3, 1, 1 and 3. So $P = 4$ out of a
# possible 8, and trustworthiness is $1/2$. Their nearest neighbours in the data are 1, 0, 1 and 3,
# whose ranks on the map are 2, 1, 1 and 3, so the penalty is 3 and continuity is $5/8$.

# %% tags=["solution"]
four, placed = np.array([[0], [1], [3], [7]]), np.array([[0], [2], [5], [-1]])
both = scores(four, placed, 1)
np.testing.assert_allclose(both, [1 / 2, 5 / 8])
say(f"The library agrees: trustworthiness is {both[0]:g}, and continuity {both[1]:g}.")

# %% [markdown]
# ### 2. The score of a useless map (medium)
#
# Scatter the points at random. What trustworthiness do you expect? It is not 0.

# %% [markdown] tags=["hint"]
# **Hint.**
# A neighbour on the map is now a random row. Average its penalty over all its possible ranks.

# %% [markdown] tags=["solution"]
# **Solution.**
# A neighbour on the map is now equally likely to have any rank from 1 to
# $n - 1$. The ranks above $k$ have penalties $1, 2, \dots, n - 1 - k$, so the mean is
# $\frac{1}{2}(n - 1 - k)(n - k) / (n - 1)$. There are $nk$ neighbours, which gives
#
# $$
# \mathrm{T} = 1 - \frac{(n - 1 - k)(n - k)}{(n - 1)(2n - 3k - 1)}
# $$
#
# on average. For $n$ much larger than $k$, that is about $1/2$, so only the top half of
# the scale is useful.

# %% tags=["solution"]
X, rng = data["Wine"], np.random.default_rng(seed)
n, k = len(X), n_neighbors
predicted = 1 - (n - 1 - k) * (n - k) / ((n - 1) * (2 * n - 3 * k - 1))
tried = [trustworthiness(X, rng.random((n, 2)), k) for _ in range(50)]
say(f"Predicted: {predicted:.3f}. The mean of 50 random maps: {np.mean(tried):.3f}.")

# %% [markdown]
# ### 3. Where not to trust the map (hard)
#
# The penalty $P$ is a sum over the points. Write a function that returns each point's own
# part. On the tuned Digits map, are the images with the largest parts also those that the
# vote gets wrong?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_row_penalties(rng, n):
    places = rng.random((2, n + 2, n + 2)) + np.eye(n + 2)  # a row ranks itself last
    (in_data, on_map), k = places.argsort().argsort() + 1, int(rng.integers(1, n))
    parts = [sum(a[(b <= k) & (a > k)] - k) for a, b in zip(in_data, on_map)]
    return (in_data, on_map, k), parts


# %% tags=["exercise"]
def row_penalties(in_data, on_map, k):
    """Return each row's part of trustworthiness's penalty P, with shape (n,).

    in_data[i, j] and on_map[i, j] are the ranks of row j, as seen from row i.
    """
    return ...


def check_row_penalties(row_penalties):
    in_data = np.array([[4, 1, 2, 3], [1, 4, 2, 3], [2, 1, 4, 3], [3, 2, 1, 4]])
    on_map = np.array([[4, 2, 3, 1], [1, 4, 2, 3], [2, 1, 4, 3], [1, 2, 3, 4]])
    mistakes = {
        "That is continuity's penalty: swap the two tables.": [1, 0, 0, 2],
        "Sum along each row only.": 4,
        "Subtract k from each rank.": [3, 1, 1, 3],
    }
    case = "for four points with k = "
    expect(row_penalties(in_data, on_map, 1), [2, 0, 0, 2], case + "1", mistakes)
    mistakes = {"A true neighbour's penalty is 0, never negative.": [0, -1, -1, 1]}
    expect(row_penalties(in_data, on_map, 2), [1, 0, 0, 1], case + "2", mistakes)


exercise("row-penalties", row_penalties, check_row_penalties)

# %% [markdown] tags=["hint"]
# **Hint.**
# `on_map <= k` marks each row's neighbours on the map. Multiply a table of penalties by it.

# %% [markdown] tags=["solution"]
# **Solution.**
# Sum over $j$ only. This needs no classes, so you can do it for any table,
# and mark the places where the picture misleads.


# %% tags=["solution"]
def row_penalties(in_data, on_map, k):
    return (np.maximum(0, in_data - k) * (on_map <= k)).sum(axis=1)


verify(row_penalties)
both = ranks(data["Digits"]), ranks(tuned["Digits"].positions)
penalties = row_penalties(*both, n_neighbors)
worst = penalties > np.quantile(penalties, 0.9)
wrong = ~right["Digits"]
say(
    f"The worst tenth of the images carry {penalties[worst].sum() / penalties.sum():.0%} "
    f"of the penalty. The vote is wrong for {wrong[worst].mean():.0%} of them, and for "
    f"{wrong[~worst].mean():.0%} of the rest."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>**Trustworthiness** falls when a map puts distant points together, and **continuity** when
#   it parts neighbours.</span> Both compare ranks, and neither needs labels.
# - <span>Score a map beside rivals such as PCA and t-SNE, on the same table and at the same $k$.</span>
# - Prototypes are rows of the same kind as the data, so you can look at them.
# - <span>Read a map for who is near whom. Don't read distances or sizes off it.</span>
#
# **Sources.** The maps of Iris and Digits are from Ubukata's ISCIIA 2026 talk. The tuned
# weights, the start and the stopping rule are from the
# [SOM-OLP examples](https://github.com/subukata/som-olp) of Ubukata, Notsu and Honda
# (IJCNN 2026, [arXiv:2604.13622](https://arxiv.org/abs/2604.13622)). The four data sets
# are scikit-learn's copies. The library's scores use its `trustworthiness`, whose
# documentation credits Venna and Kaski (2001). t-SNE is due to van der Maaten and Hinton
# (2008).

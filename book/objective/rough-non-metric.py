# %% [markdown] slideshow={"slide_type": "slide"}
# # Rough clusters without coordinates
#
# <span>In the 1970s, Wayne Zachary recorded which members of a karate club also met outside it.
# Then the club split in two. Could the friendships have told us who would go where?</span>
#
# Every method so far needs points that can be averaged, and there is no mean of two
# people. But we can say how far apart they are, by counting the steps from friend to
# friend. In this chapter you will
#
# - find rough clusters from such a table alone, with no prototypes;
# - start the search, and place a newcomer, without any coordinates;
# - see that the boundaries it finds are, in truth, extra clusters.

# %% tags=["parameters"]
lower_weight = 0.3  # w for the hard model, above 0 and below 1
fuzzy_weight = 0.1  # w for the fuzzy and entropy models, above 0 and below 1
m = 1.7  # the fuzzifier, above 1 and at most 100
n_starts = 30  # how many random starts the survey tries, at least 2
seed = 0  # for the starts, at least 0

# %%
import itertools
import warnings
from functools import partial

import networkx as nx
import numpy as np
from sklearn.exceptions import ConvergenceWarning

from protolab import KMeans, RoughNonMetricModel, TypeIIRoughCMeans, datasets, plot
from protolab.lesson import (
    claim,
    exercise,
    expect,
    quoting_warnings,
    say,
    show,
    slider,
    table,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 0 < lower_weight < 1:
    raise ValueError(f"lower_weight must be above 0 and below 1; got {lower_weight}.")
if not 0 < fuzzy_weight < 1:
    raise ValueError(f"fuzzy_weight must be above 0 and below 1; got {fuzzy_weight}.")
if not 1 < m <= 100:
    raise ValueError(f"m must be above 1 and at most 100; got {m}.")
if n_starts < 2:
    raise ValueError(f"n_starts must be at least 2; got {n_starts}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
club = nx.karate_club_graph()
hops = nx.floyd_warshall_numpy(club, weight=None)  # the shortest paths' lengths
D, w = hops**2, lower_weight
model = RoughNonMetricModel(2, metric="precomputed", lower_weight=w, random_state=seed)
with quoting_warnings():
    steps = list(model.iter_fit(D))  # fit, and keep a snapshot of every update

side = np.array([club.nodes[i]["club"] != club.nodes[0]["club"] for i in club])
if np.mean(side == model.labels_) < 0.5:  # number the sides as the clusters are
    side = ~side

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Path lengths alone find the two sides"}
places = nx.kamada_kawai_layout(club, weight=None)
places = np.array([places[member] for member in club])[:, ::-1]


def draw_club(lower, ax):
    """Draw the members by their lower approximations, or as boundary diamonds."""
    nx.draw_networkx_edges(club, places, ax=ax, edge_color="#cccccc")
    for i, row in enumerate(lower):
        c, sure = row.argmax(), row.any()
        shape = {"marker": plot.MARKERS[c], "color": plot.COLOURS[c], "s": 170}
        if not sure:
            shape = {"marker": "D", "color": "white", "edgecolors": plot.INK, "s": 150}
        ax.scatter(*places[i], zorder=2, **shape)
        ink = "white" if sure else plot.INK
        ax.text(*places[i], i, ha="center", va="center", size=8, color=ink)
    ax.axis("off")


fig, (left, right) = plot.panels(
    "How the club split", "Found from path lengths alone", height=4
)
draw_club(np.eye(2)[side.astype(int)], left)
draw_club(model.lower_, right)
sure = ~model.boundary_
show(
    fig,
    "<span>Lines join friends.</span> The lower approximations give the side that was really taken "
    f"for {(side == model.labels_)[sure].sum()} of their {sure.sum()} members. <span>White "
    "diamonds are the boundary. Are they the people you would call undecided?</span> The "
    "positions are only for drawing.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "All that we have is a table of dissimilarities"}
# ## An objective with no prototypes
#
# <span>There are $n$ objects, and a **dissimilarity** $D_{ij}$ for each pair.</span> Such a table is called
# **relational data**. $D$ plays the part that squared distances played before.
# <span>For the club, it is the squared number of steps from friend to friend.</span>
#
# <span>We ask only that $D$ be symmetric, not negative, and zero for $i = j$.</span> The library checks all
# three. $D$ need not come from vectors or obey the triangle inequality, which is what *non-metric* means.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "An object is certain, or in several boundaries"}
# We keep the notation of the last two chapters. <span>$N_{ci}$ is 1 if object $i$ is in the lower approximation
# of cluster $c$. Otherwise it has boundary memberships $u_{ci}$, with weights $g_{ci}$.
# For now $g = u$, a row with two or more 1s.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "RNM: the rough non-metric model"}
# [Type I](rough-type-1.ipynb#an-objective-over-pairs) had one term that needs nothing but $D$, and we keep it.
# <span>Sum $D$ over the pairs within each region, and weight the two kinds of region by $w$ and $1 - w$, as type II did:</span>
#
# $$
# \begin{aligned}
# J ={}& w \underbrace{\sum_c \sum_{i,j} N_{ci} N_{cj}\, D_{ij}}_{\text{pairs in a lower approximation}} \\
# &+ (1 - w) \underbrace{\sum_c \sum_{i,j} g_{ci}\, g_{cj}\, D_{ij}}_{\text{pairs in a boundary}} .
# \end{aligned}
# $$
#
# This is the **rough non-metric model**, or RNM, from the same paper as types I and II.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix all the objects but one"}
# ## One update
#
# With no prototypes, there are only memberships to choose, so fix all the objects but $i$.
# <span>Object $i$ pays a cost $\ell$ for a lower approximation, or $s$ for each share in a boundary:</span>
#
# $$
# \begin{aligned}
# J ={}& \text{terms without } i \\
# &+ \sum_c \bigl(N_{ci}\, \ell_{ci} + g_{ci}\, s_{ci}\bigr) .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A cost is a total dissimilarity to a region"}
# <span>Object $i$ meets each other object $j$ twice, as $(i, j)$ and $(j, i)$, and $D_{ij} = D_{ji}$, so</span>
#
# $$
# \begin{aligned}
# \ell_{ci} &= 2\, w \sum_j N_{cj}\, D_{ij}, \\
# s_{ci} &= 2\,(1 - w) \sum_j g_{cj}\, D_{ij} .
# \end{aligned}
# $$
#
# The sums may include $j = i$, since $D_{ii} = 0$. Notice that a cost is the object's
# *total* dissimilarity to a region's members, not its average.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each object in turn takes the cheaper choice"}
# The rule is [the usual one](rough-type-2.ipynb#the-objective). <span>**Take the smallest $\ell$
# or the two smallest $s$, whichever costs less.** If the objects take turns, and we move
# one only when that lowers $J$, the sweeps must end, because there are finitely many
# partitions.</span> As in type I, this is **block coordinate descent**, with a block for each object.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "From scratch: J, and one object's choice"}
def objective(D, N, g, w):
    return w * (N * (D @ N)).sum() + (1 - w) * (g * (D @ g)).sum()


def hard(s):
    """Return the best row of boundary weights, and its cost."""
    g = s.argsort(kind="stable").argsort() <= 1  # true for the two smallest
    return g, g @ s


def best_rows(dissimilarities, N, g, w, boundary=hard):
    """Return the best rows of N and g for an object, given its row of D."""
    lower = 2 * w * (dissimilarities @ N)
    row, cost = boundary(2 * (1 - w) * (dissimilarities @ g))
    if lower.min() < cost:
        return np.eye(len(lower))[lower.argmin()], 0
    return 0, row


# %% slideshow={"slide_type": "slide", "headline": "From scratch: sweep until nobody moves"}
def moved(N, g, i, rows):
    """Return copies of N and g in which object i has these two rows."""
    N, g = N.astype(float), g.astype(float)
    N[i], g[i] = rows
    return N, g


def rnm(D, N, g, w):
    while True:
        before = J = objective(D, N, g, w)
        for i in range(len(D)):
            new = moved(N, g, i, best_rows(D[i], N, g, w))
            if objective(D, *new, w) < J - 1e-9:
                N, g = new
                J = objective(D, N, g, w)
        if before == J:  # a whole sweep moved nobody
            return N, g


# %% [markdown]
# We borrow the library's start, which [a later section](#a-start-without-coordinates)
# explains. Then we test the rule by brute force: we deal the members at random into a rough
# partition with three clusters, and try each of them in every legal place.

# %%
N, g = rnm(D, steps[0].lower, steps[0].boundary_membership, w)
np.testing.assert_array_equal(model.lower_, N)
np.testing.assert_array_equal(model.boundary_membership_, g)
np.testing.assert_allclose(model.objective_, objective(D, N, g, w))
say(f"Our loop and the library agree, at $J$ = {model.objective_:.1f}.")

bits = np.array(list(itertools.product([0, 1], repeat=3)))[1:]  # all but (0, 0, 0)
legal = [(row, 0 * row) if row.sum() == 1 else (0 * row, row) for row in bits]
dealt = np.random.default_rng(seed).choice(legal, len(D))  # two rows for each member
N, g = dealt[:, 0], dealt[:, 1]
beaten = 0
for i in range(len(D)):
    by_rule = objective(D, *moved(N, g, i, best_rows(D[i], N, g, w)), w)
    by_search = min(objective(D, *moved(N, g, i, rows), w) for rows in legal)
    beaten += by_search < by_rule - 1e-9

# %% tags=["hide-input"]
claim(
    "With the other objects' memberships given, RNM's rule finds the memberships of an "
    "object that minimise the objective.",
    f"Trying all {len(legal)} legal places for each of the club's {len(D)} members "
    f"improved on the rule for {beaten} of them.",
    computed=beaten,
    expected=0,
    source="The paper",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "What if all the objects choose at once?"}
# ### The objects must take turns
#
# The paper's rule is the one above, and it too is derived for one object. Applying it to all the objects
# at once, as k-means does, can go badly wrong. <span>Take four points on a line, at 0, 1, 2 and 3, with
# $w = 1/2$, and start with two lower approximations of two points each. Joining the empty boundary costs
# nothing, so every point chooses it.</span>

# %%
line = np.subtract.outer(np.arange(4.0), np.arange(4.0)) ** 2
N0, g0 = np.eye(2)[[0, 0, 1, 1]], np.zeros((4, 2))
N, g = N0.copy(), g0.copy()
for i in range(4):
    N[i], g[i] = best_rows(line[i], N0, g0, 0.5)  # nobody sees the others move
before, at_once = objective(line, N0, g0, 0.5), objective(line, N, g, 0.5)
in_turn = objective(line, *rnm(line, N0, g0, 0.5), 0.5)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The objects must take turns"}
claim(
    "RNM's rule can raise $J$ if all the objects apply it at once.",
    f"On four points, moving them all at once takes $J$ from {before:g} to {at_once:g}, "
    f"while moving them in turn takes it to {in_turn:g}.",
    computed=[before, at_once, in_turn],
    expected=[2, 40, 1],
    source="This book",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The boundary can be fuzzy in two ways"}
# ## Two fuzzy boundaries
#
# The boundary can be fuzzy in the [same two ways](rough-type-1.ipynb#two-fuzzy-boundaries) as in type I.
# <span>The rough fuzzy non-metric model (**RFNM**) has a fuzzifier $m$. Its entropy-regularised form
# (**ERFNM**) adds $\lambda \sum_{c,i} u_{ci} \ln u_{ci}$ to $J$.</span> The paper only names the second, so
# its details are ours. <span>In the best boundary rows, $Z$ makes the degrees sum to 1.</span>
#
# | | RFNM | ERFNM |
# |---|---|---|
# | $g$ | $u^m$ | $u$ |
# | Best $u_c$ | $s_c^{-1/(m-1)} / Z$ | $e^{-s_c/\lambda} / Z$ |
# | Its cost | $Z^{1-m}$ | $-\lambda \ln Z$ |


# %%
def fuzzy(s, m=1.7):
    r = (s.min() / s) ** (1 / (m - 1)) if s.min() > 0 else 1.0 * (s == 0)
    g = (r / r.sum()) ** m
    return g, g @ s


def entropy(s, lam):
    r = np.exp((s.min() - s) / lam)
    return r / r.sum(), s.min() - lam * np.log(r.sum())


def soft_rnm(D, N, g, w, boundary, sweeps):
    for _, i in itertools.product(range(sweeps), range(len(D))):
        N, g = moved(N, g, i, best_rows(D[i], N, g, w, boundary))
    return N, g


# %% [markdown]
# The case `s.min() == 0` is easy to meet here, because an empty boundary costs nothing.
# The best row then lies wholly on that one cluster, which
# [condition C3](rough-type-2.ipynb#what-counts-as-a-rough-partition) forbids. The paper
# excludes it by asking for $u_{ci} < 1$, but then no row is best, since each is beaten by
# one nearer to 1. The library gives the runner-up a
# [trace](rough-type-2.ipynb#a-trace-of-membership) instead.
#
# We follow the library sweep by sweep at its
# [defaults](../reference/defaults.md#the-non-metric-model), and then fit with our parameters.


# %%
def listed(chosen):
    return ", ".join(map(str, np.flatnonzero(chosen))) or "none"


rows = [["RNM", listed(model.boundary_)]]
for name, kind, power in (("RFNM", "fuzzy", 1.7), ("ERFNM", "entropy", 1)):
    fit = RoughNonMetricModel(2, metric="precomputed", boundary=kind)
    fit.set_params(lower_weight=0.1, m=1.7, random_state=0)
    first = list(fit.iter_fit(D))[0]  # fit to the end, and keep the start
    best_row = fuzzy if kind == "fuzzy" else partial(entropy, lam=fit.lam_)
    start = first.lower, first.boundary_membership**power
    N, g = soft_rnm(D, *start, 0.1, best_row, sweeps=fit.n_iter_)
    np.testing.assert_array_equal(fit.lower_, N)
    np.testing.assert_allclose(fit.boundary_membership_**power, g, atol=1e-3)

    fit.set_params(lower_weight=fuzzy_weight, m=m, random_state=seed)
    with quoting_warnings():
        rows.append([name, listed(fit.fit(D).boundary_)])
table(["Model", "Members in the boundary"], rows)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A start without coordinates
#
# <span>The other methods start from k-means, which needs vectors, so the library makes some by
# **classical scaling**.</span> This is also called classical multidimensional scaling (MDS). <span>Suppose
# that $D$ does hold the squared distances of vectors $x_i$, whose mean is zero. Then</span>
#
# $$
# D_{ij} = \|x_i\|^2 + \|x_j\|^2 - 2\, x_i \cdot x_j .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Centring D leaves the dot products"}
# <span>Subtracting from each column its mean over $i$ removes $\|x_j\|^2$, and leaves
# $x_i \cdot x_j$ alone because the $x_i$ average to zero.</span> <span>Subtracting from each row its
# mean then removes what is left of $\|x_i\|^2$. After multiplying by $-1/2$, we have the
# matrix of dot products, $G_{ij} = x_i \cdot x_j$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Eigenvectors turn dot products into vectors"}
# <span>$G$ is symmetric, so $G = V \Lambda V^\top$, with eigenvectors in the columns of $V$ and
# eigenvalues on the diagonal of $\Lambda$. The rows of $V \Lambda^{1/2}$ have the same dot
# products as the $x_i$, and so the same distances.</span> If $D$ did not come from vectors, some
# eigenvalues may be negative, and by setting those to zero we get an approximation.

# %% slideshow={"slide_type": "fragment"}
G = D - D.mean(axis=0)
G = -0.5 * (G - G.mean(axis=1, keepdims=True))
values, V = np.linalg.eigh(G)
vectors = V * np.sqrt(values.clip(0))

# %%
pilot = KMeans(2, random_state=seed).fit(vectors)
sure = steps[0].lower.any(axis=1)
same = (steps[0].lower.argmax(axis=1) == pilot.labels_)[sure].sum()
say(
    f"The club's $G$ has {(values < -1e-9).sum()} negative eigenvalues, so no "
    "vectors have these path lengths as their distances. k-means on our approximation "
    f"agrees with the library's start on {max(same, sure.sum() - same)} of its "
    f"{sure.sum()} lower members."
)

# %% [markdown]
# The library keeps up to 128 such coordinates. As in type I, it runs k-means and puts the
# least sure quarter of the objects in the boundary, and from then on it uses only $D$. If
# $D$ did come from vectors with no more features than that, the scaling keeps every
# distance, so the matrix and the vectors give the same start and the same result.

# %%
X = datasets.load_blobs()
squared = ((X[:, None] - X) ** 2).sum(axis=2)
from_vectors = RoughNonMetricModel(3, random_state=seed).fit(X)
from_matrix = RoughNonMetricModel(3, metric="precomputed", random_state=seed)
np.testing.assert_array_equal(from_vectors.upper_, from_matrix.fit(squared).upper_)

# %% [markdown]
# Pass the vectors if you have them, since that needs no $n \times n$ array. To start from
# chosen objects instead, pass their rows of $D$, as in `init=D[[0, 33]]`.
#
# ## A newcomer
#
# `best_rows` needs only an object's dissimilarities to the others, so with the fitted $N$
# and $g$ held still it is RNM's
# [classification function](rough-type-2.ipynb#the-classification-function), which places an
# **out-of-sample** object. In the library, give `predict` one row for each new object, with a
# column for each training object. A newcomer's path to any member is one step longer than the
# shortest of their friends' paths.

# %%
friends = [[0, 1], [32, 33], [0, 33], [24, 25]]
newcomers = np.array([(1 + hops[known].min(axis=0)) ** 2 for known in friends])
memberships, labels = model.predict_membership(newcomers), model.predict(newcomers)

for row, found in zip(newcomers, memberships):
    N, g = best_rows(row, model.lower_, model.boundary_membership_, w)
    np.testing.assert_array_equal(found > 0, N + g > 0)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A newcomer needs only a row of dissimilarities"}
table(
    ["Friends with", "Memberships", "Label"],
    [
        [f"{i} and {j}", row.round(2).tolist(), label]
        for (i, j), row, label in zip(friends, memberships, labels)
    ],
)
say(
    "<span>Members 0 and 33 led the two sides. A friend of both is as torn as anyone can be, "
    + (
        "and is put in the boundary.</span>"
        if memberships[2].max() < 1
        else "yet is called certain.</span> We will see why."
    )
)

# %% [markdown]
# ## What the weight does

# %%
weights = [0.001, 0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 0.999]
scan = {weight: RoughNonMetricModel(2, metric="precomputed") for weight in weights}
for weight, fit in scan.items():
    fit.set_params(lower_weight=weight, random_state=seed).fit(D)
shares = {weight: fit.boundary_.mean() for weight, fit in scan.items()}


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "What the weight does"}
def draw(weight):
    fig, (left, right) = plot.panels("The club", "Members in the boundary", height=3.8)
    draw_club(scan[weight].lower_, left)
    right.plot(weights, [100 * share for share in shares.values()], ".-")
    right.axvline(weight, color=plot.INK, linewidth=1)
    right.set(xlabel="lower weight, w", ylabel="%", xlim=(-0.02, 1.02), ylim=(0, 100))
    return fig


slider(
    draw,
    weights[1:],
    lambda weight: f"w = {weight:g}: {shares[weight]:.0%} in the boundary",
    question="RCM-II had no boundary at all below $w = 2/3$. What does it cost the "
    "first object to enter an empty boundary here?",
    caption="It costs nothing, so there is a boundary at every weight. As w grows, so "
    "does the penalty on the lower approximations, and the boundary spreads.",
    start=weights[1:].index(0.3),
)
claim(
    "In RNM, a lower weight close to 0 puts almost all objects in lower approximations, "
    "and one close to 1 puts almost all in upper approximations.",
    "We read the second as upper approximations only, that is, the boundary. On the "
    f"karate club it holds {shares[0.001]:.0%} of the members at $w$ = 0.001, "
    f"{shares[0.99]:.0%} at 0.99, and {shares[0.999]:.0%} at 0.999.",
    computed=[shares[0.001] < 0.1, shares[0.999] > 0.9],
    expected=[True, True],
    source="The paper",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a boundary has no tie to its cluster"}
# ## Where it fails
#
# ### The boundaries are extra clusters
#
# <span>No term of $J$ contains both $N$ and $g$. Since nothing ties boundary $c$ to lower approximation
# $c$, we can shuffle the boundaries among the clusters without changing $J$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Two rough clusters are three crisp groups"}
# <span>With $C = 2$ clusters, every hard boundary row is $(1, 1)$, so both boundaries are the
# same set. Write $P$ for a set's sum of $D_{ij}$ over its pairs. Then</span>
#
# $$
# \begin{aligned}
# J ={}& w\, P_{\text{first lower}} + w\, P_{\text{second lower}} \\
# &+ 2\,(1 - w)\, P_{\text{boundary}} .
# \end{aligned}
# $$
#
# This is a crisp clustering into *three* groups, of which one has a different weight. <span>$J$ asks
# that the boundary's members be near **each other**, and never that they lie between the clusters.</span>

# %%
ties = nx.to_numpy_array(club, weight=None)
torn = (ties @ side > 0) & (ties @ ~side > 0)  # who had friends on both sides
inside = scan[0.3].boundary_
by_chance = nx.density(club) * inside.sum() * (inside.sum() - 1) / 2
say(
    f"In the club at $w$ = 0.3, the boundary is members {listed(inside)}. They have "
    f"{ties[inside][:, inside].sum() / 2:.0f} friendships among themselves, where as "
    f"many members picked at random would have {by_chance:.1f} on average. Of the "
    f"{torn.sum()} members who had friends on both sides, it holds {(torn & inside).sum()}."
)

# %% [markdown]
# So a boundary appears even where nothing is in doubt, and where it does lie between the
# clusters, that may be only because the start put it there.

# %%
apart = datasets.make_blobs(noise=0.2, random_state=0)
clear = RoughNonMetricModel(3, random_state=0).fit(apart)

overlap = datasets.load_overlap()
usual = RoughNonMetricModel(2, random_state=seed).fit(overlap)
rng, runs = np.random.default_rng(seed), []
with warnings.catch_warnings():
    warnings.simplefilter("ignore", ConvergenceWarning)  # a random start may be poor
    for _ in range(n_starts):
        run = RoughNonMetricModel(2, lower_weight=usual.lower_weight_, init="random")
        runs.append(run.set_params(random_state=rng).fit(overlap))
lowest, *others = sorted(runs, key=lambda run: run.objective_)
unlike = max(others, key=lambda run: np.sum(run.boundary_ != usual.boundary_))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: a boundary with nothing in doubt"}
fig, (ax,) = plot.panels("Three clear groups", height=3.4)
plot.rough(apart, clear.upper_, ax=ax)
show(
    fig,
    f"<span>No point here is in doubt, yet RNM puts {clear.boundary_.mean():.0%} of them in "
    "the boundary, because an extra cluster lowers J.</span>",
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: the boundary misses the border"}
fig, axes = plot.panels(
    f"From k-means\nJ = {usual.objective_:.0f}",
    f"Best of {n_starts} random starts\nJ = {lowest.objective_:.0f}",
    f"Another of them\nJ = {unlike.objective_:.0f}",
    share=True,
    height=2.4,
)
for ax, run in zip(axes, (usual, lowest, unlike)):
    plot.rough(overlap, run.upper_, ax=ax)
show(
    fig,
    "Two overlapping groups. <span>The doubtful points lie along the whole of the border, "
    "but each boundary is a compact cluster, whose place can depend on the start.</span>",
)

# %% [markdown]
# Restarts find the extra cluster that lowers $J$ most, which need not hold the doubtful
# points. That is why the library makes just one run, from k-means, unless you ask for more.
#
# As boundary $c$ is not tied to cluster $c$, a row of $u$ says little about which
# cluster an object leans toward. The library keeps that row in `boundary_membership_`. For
# `membership_` and `predict`, it asks instead what each lower approximation would cost the
# object, and shares it in proportion to $1/\ell_{ci}$.
#
# ### It wants clusters of equal size
#
# By the [pair identity](rough-type-1.ipynb#the-pair-identity), a region's cost grows with
# the square of its size, so RNM cuts up a big group just as
# [type I does](rough-type-1.ipynb#it-wants-clusters-of-equal-size).
#
# If you need a boundary that means "between two clusters", use
# [type II](rough-type-2.ipynb). Exercise 4 does so with only $D$ to go on.
#
# ## RFNM as printed
#
# *For readers with the paper open.* In the cost of a boundary row, its equation (31) has
# $m\, u^{m-1}$, the slope of $u^m$, in the place of $u^m$ itself. At the best row,
# $u_c^{m-1} s_c = Z^{1-m}$ for every $c$, so the printed cost is $m\, C\, Z^{1-m}$, or $mC$ times
# the exact one. The harm is limited: a choice depends on the weight only through $w/(1 - w)$, so
# the printed rule is exact for a weight at which that ratio is $mC$ times smaller.
#
# Take our four points on a line, share the middle two equally, and let the point at 1 choose.


# %%
def printed(s, m=2):
    g, _ = fuzzy(s, m)
    u = g ** (1 / m)
    return g, m * u ** (m - 1) @ s


N = np.array([[1.0, 0], [0, 0], [0, 0], [0, 1]])
g = np.array([[0, 0], [0.5, 0.5], [0.5, 0.5], [0, 0]]) ** 2
before, after = objective(line, N, g, 0.3), {}
for name, rule in (("printed", printed), ("exact", partial(fuzzy, m=2))):
    rows = best_rows(line[1], N, g, 0.3, rule)
    after[name] = objective(line, *moved(N, g, 1, rows), 0.3)

# %% tags=["hide-input"]
claim(
    "RFNM's printed membership rule minimises its objective.",
    "Its degrees are right, but it overstates the cost of a boundary row by a factor "
    f"of $mC$. At $w$ = 0.3 and $m$ = 2, one move by the printed rule takes $J$ from "
    f"{before:g} to {after['printed']:g}, where the exact cost gives {after['exact']:g}.",
    computed=[before, after["printed"], after["exact"]],
    expected=[0.175, 0.6, 0.175],
    tolerance=1e-9,
    verdict="not reproduced",
    source="The paper",
    kind="theorem",
)

# %% [markdown]
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four objects have these dissimilarities, which break the triangle inequality.
#
# | | B | E | F |
# |---|---|---|---|
# | **A** | 6 | 9 | 2 |
# | **B** | | 1 | 3 |
# | **E** | | | 7 |
#
# A and B form the first lower approximation, E forms the second, and F is in both
# boundaries. At $w = 1/2$, make one sweep in alphabetical order, and follow $J$.

# %% [markdown] tags=["hint"]
# **Hint.**
# At $w = 1/2$, a region costs an object just its total dissimilarity to the other members.
# There are two boundaries, so that total counts twice for a boundary object.

# %% [markdown] tags=["solution"]
# **Solution.**
# At first only A and B share a region, so $J = 6$. The lower approximations cost A 6 and
# 9, while the boundary costs it $2 + 2$, so it moves there and $J = 4$. B and E are now
# each alone, at no cost, and stay. F's place in the boundary costs 4, against 3 and 7 for
# the lower approximations, so it joins B and $J = 3$.

# %% tags=["solution"]
small = np.array([[0, 6, 9, 2], [6, 0, 1, 3], [9, 1, 0, 7], [2, 3, 7, 0]])
N = np.array([[1, 0], [1, 0], [0, 1], [0, 0]])
g = np.array([[0, 0], [0, 0], [0, 0], [1, 1]])
history = [objective(small, N, g, 0.5)]
for i in range(4):
    N, g = moved(N, g, i, best_rows(small[i], N, g, 0.5))
    history.append(objective(small, N, g, 0.5))
np.testing.assert_allclose(history, [6, 4, 4, 4, 3])
say(f"Turn by turn, the code's $J$ is {', '.join(f'{J:g}' for J in history)}.")

# %% [markdown]
# ### 2. Three equal clusters in disguise (easy)
#
# For $C = 2$, at which $w$ is RNM's boundary exactly like its two lower approximations?
# Check that any of the three sets can then play the boundary.

# %% [markdown] tags=["hint"]
# **Hint.**
# Look at the factor in front of each $P$ in
# [the formula for two clusters](#the-boundaries-are-extra-clusters).

# %% [markdown] tags=["solution"]
# **Solution.**
# The three factors are $w$, $w$ and $2(1 - w)$, which are equal at $w = 2/3$. Then $J$ is
# $2/3$ of the sum of $P$ over three sets, whatever we call them.

# %% tags=["solution"]
fit = RoughNonMetricModel(2, metric="precomputed", lower_weight=2 / 3, random_state=0)
sets = np.column_stack([fit.fit(D).lower_, fit.boundary_membership_[:, 0]])
rows = []
for k in range(3):
    J = objective(D, np.delete(sets, k, axis=1), sets[:, [k, k]], 2 / 3)
    rows.append([listed(sets[:, k]), f"{J:.2f}"])
table(["The set called the boundary", "$J$"], rows)

# %% [markdown]
# ### 3. The distance to a mean that isn't there (medium)
#
# Suppose that $D$ holds the squared distances of vectors that you are not given. You can't
# compute a cluster's mean, but you can still find how far every object is from it.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_to_mean(rng, n):
    X, members = rng.integers(-9, 10, (n, 3)), rng.permutation(n) <= rng.integers(n)
    D = ((X[:, None] - X) ** 2.0).sum(axis=2)
    return (D, members), ((X - X[members].mean(axis=0)) ** 2).sum(axis=1)


# %% tags=["exercise"]
def to_mean(D, members):
    """Return each object's squared distance to the mean of the members.

    D has shape (n, n). members has shape (n,), and is True for the cluster's objects.
    """
    return ...


def check_to_mean(to_mean):
    D = np.array([[0.0, 4, 25], [4, 0, 9], [25, 9, 0]])
    expect(
        to_mean(D, np.array([True, True, False])),
        [1, 1, 16],
        "for points at 0, 2 and 5, of which the first two are members",
        {
            "That average still includes the members' own spread.": [2, 2, 17],
            "The average D within the cluster is twice its spread.": [0, 0, 15],
            "Average over the members, and do not just add.": [4, 4, 34],
            "Return the squared distances.": [1, 1, 4],
        },
    )
    expect(
        to_mean(D, np.array([True, True, True])),
        np.array([49, 1, 64]) / 9,
        "for points at 0, 2 and 5, all of them members",
    )
    expect(
        to_mean(D, np.array([False, False, True])),
        [25, 9, 0],
        "when the point at 5 is the only member",
    )


exercise("to-mean", to_mean, check_to_mean)

# %% [markdown] tags=["hint"]
# **Hint.**
# The [mean identity](../cmeans/kmeans.ipynb#the-mean-identity) splits an object's average
# $D$ to the members into the answer and the members' spread $\sigma^2$. The
# [pair identity](rough-type-1.ipynb#the-pair-identity) gives $\sigma^2$ from $D$.

# %% [markdown] tags=["solution"]
# **Solution.**
# With $j$ and $k$ running over the $n_r$ members, the two identities give
#
# $$
# \begin{aligned}
# \|x_i - \bar x\|^2 ={}& \frac{1}{n_r} \sum_j D_{ij} \\
# &- \frac{1}{2\, n_r^2} \sum_{j,k} D_{jk} .
# \end{aligned}
# $$
#
# So k-means itself can run on $D$ alone, as long as $D$ comes from vectors. If it does
# not, this "squared distance" can be negative.


# %% tags=["solution"]
def to_mean(D, members):
    average = D[:, members].mean(axis=1)
    return average - average[members].mean() / 2


verify(to_mean)
members = from_vectors.lower_[:, 0]
by_vectors = ((X - X[members].mean(axis=0)) ** 2).sum(axis=1)
np.testing.assert_allclose(to_mean(squared, members), by_vectors)
least = min(to_mean(D, members).min() for members in (side, ~side))
say(
    "On the three groups, it matches the distances from the vectors. On the two sides "
    f"of the club, its least value is {least:.2f}."
)

# %% [markdown]
# ### 4. Who is really in between? (medium)
#
# Run type II on the club's `vectors` from classical scaling, and compare its boundary with
# RNM's. Which holds more members who had friends on both sides?

# %% [markdown] tags=["hint"]
# **Hint.**
# `torn` marks those members, and a fitted model's `boundary_` marks its boundary. The two
# boundaries may differ in size, so compare shares as well as counts.

# %% [markdown] tags=["solution"]
# **Solution.**
# Type II's boundary is a test on the distances to two prototypes, so it does look for
# members in between. The last row shows what picking at random would give.

# %% tags=["solution"]
between = TypeIIRoughCMeans(2, random_state=seed).fit(vectors)
chosen = {"RNM's boundary": model.boundary_, "Type II's boundary": between.boundary_}
chosen["The whole club"] = np.ones(len(D), dtype=bool)
table(
    ["Members", "With friends on both sides"],
    [[name, f"{(torn & who).sum()} of {who.sum()}"] for name, who in chosen.items()],
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>The non-metric models sum dissimilarities over the pairs in each region, so they need
#   no coordinates and no prototypes.</span>
# - <span>Objects take turns to move where they cost least, so $J$ never rises.</span> Classical
#   scaling gives a start, and a new object needs only its row of dissimilarities.
# - <span>Because nothing links a boundary to its cluster, read it as an extra cluster and not as
#   doubt.</span> Expect clusters of about equal size, too.
#
# **Sources.** RNM and RFNM are from section 5 of
# [*Various Types of Objective-Based Rough Clustering*](https://doi.org/10.1007/978-3-319-47557-8_5),
# which we call the paper. It builds on Roubens's non-metric model. We worked from its text
# and equations, without its algorithm listings, so the order of the updates, the start and
# the defaults are ours. The club is from Zachary (1977), *An Information Flow Model for
# Conflict and Fission in Small Groups*, as shipped with networkx, which numbers the members
# from 0. The three groups and the overlapping pair are from the live slides of Ubukata's
# ISCIIA 2026 talk.

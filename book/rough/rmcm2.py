# %% [markdown] slideshow={"slide_type": "slide"}
# # From rules to an objective: RMCM2
#
# <span>[Rough sets](rough-sets.ipynb) grade a clustering that is already there. Can the
# neighbours' vote also steer the prototypes? And can we keep what k-means had: one
# number that no update raises?</span>
#
# In this chapter you will
#
# - put rough sets into the loop by two rules, RSCM and RMCM;
# - write down an objective $J$, and derive the labels that it asks for: RMCM2;
# - catch RMCM raising $J$ where RMCM2 cannot.

# %% tags=["parameters"]
quantile = 0.02  # δ makes neighbours of this share of all pairs, above 0 and below 1
cloud_delta = 1.0  # the radius in the survey of random clouds, from 0 to 10
n_clouds = 200  # how many clouds it tries, at least 1
seed = 0  # for those clouds, at least 0

# %%
import itertools

import numpy as np
from scipy.spatial.distance import pdist

from protolab import (
    KMeans,
    RoughMembershipCMeans,
    RoughMembershipCMeans2,
    RoughSetCMeans,
    datasets,
    plot,
)
from protolab.lesson import (
    Choice,
    Dial,
    Handles,
    Points,
    claim,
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
if not 0 < quantile < 1:
    raise ValueError(f"quantile must be strictly between 0 and 1; got {quantile}.")
if not 0 <= cloud_delta <= 10:
    raise ValueError(f"cloud_delta must be from 0 to 10; got {cloud_delta}.")
if n_clouds < 1:
    raise ValueError(f"n_clouds must be at least 1; got {n_clouds}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_overlap()
delta = np.quantile(pdist(X), quantile)
start = X[[47, 3]]  # the talk's start: both in the left group

options = {"n_clusters": 2, "delta": delta, "init": start, "tol": 0}
with quoting_warnings():
    rscm = RoughSetCMeans(weights=(0.7, 0, 0.3), **options).fit(X)
    rmcm = RoughMembershipCMeans(**options).fit(X)
    rmcm2 = RoughMembershipCMeans2(**options).fit(X)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Two uses of the neighbours' vote"}
fig, (left, right) = plot.panels("RSCM: regions", "RMCM: weights", share=True)
plot.rough(X, rscm.upper_, rscm.cluster_centers_, ax=left)
plot.memberships(X, rmcm.membership_, rmcm.cluster_centers_, ax=right)
left.set(xlim=(-0.5, 2.8), ylim=(-1.3, 1.1))
for points in (*left.collections[:2], *right.collections[:2]):
    points.set_sizes([30])
show(
    fig,
    "Two uses of the neighbours' vote, in the middle of the data. <span>Left: a point is certain, or it is a white "
    "diamond in the boundary. Right: a point is paler the more its neighbours disagree.</span>",
    talk="RSCM and RMCM on two overlapping groups",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Rough membership is the neighbours' vote"}
# ## Two rules
#
# Recall that each point has one crisp label. <span>Let $u_{cj}$ be 1 if point $j$ has label $c$.</span>
#
# <span>The neighbours of point $i$, within a radius $\delta$, get equal weights $P_{ij}$ that sum to 1.</span>
# They include $i$ itself, and every other point gets 0.
# <span>The average of their $u_{cj}$ is the [rough membership](rough-sets.ipynb#rough-membership):</span>
#
# $$
# \mu_{ci} = \sum_j P_{ij}\, u_{cj} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "First rule, RSCM: mix the means of three regions"}
# <span>Both rules **label each point by its nearest prototype**.</span> They then compute
# $\mu$, and differ only in how the prototypes follow.
#
# <span>**Rough set c-means (RSCM)** takes the means of the lower approximation
# ($\mu_{ci} = 1$), the upper ($\mu_{ci} > 0$) and the boundary ($0 < \mu_{ci} < 1$). It
# mixes them with three weights that sum to 1:</span>
#
# $$
# \begin{aligned}
# b_c ={}& w_{\text{lower}} \cdot \text{lower mean} \\
# &+ w_{\text{upper}} \cdot \text{upper mean} \\
# &+ w_{\text{boundary}} \cdot \text{boundary mean} .
# \end{aligned}
# $$
#
# If the lower approximation or the boundary is empty, it takes the upper mean. The
# weights are ours to choose, and here we take 0.7, 0 and 0.3. As in RCM's
# [classic update](rough-c-means.ipynb#two-ways-to-move-the-prototypes), they ignore how many
# points a region holds, so a handful of boundary points can pull a prototype far.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Second rule, RMCM: weight by the vote"}
# <span>**Rough membership c-means (RMCM)** has no weights to choose, since each point counts by its
# membership:</span>
#
# $$
# b_c = \frac{\sum_i \mu_{ci}\, x_i}{\sum_i \mu_{ci}} .
# $$

# %%
models = {"RSCM": rscm, "RMCM": rmcm}
ends = [np.array(sorted(model.cluster_centers_.tolist())) for model in models.values()]
doubts = [len(X) - model.lower_.sum() for model in models.values()]
table(
    ["Method", "Left prototype", "Right prototype", "Undecided"],
    [
        [name, *(f"({x:.4f}, {y:.4f})" for x, y in end), count]
        for name, end, count in zip(models, ends, doubts)
    ],
)

# %% tags=["hide-input"]
claim(
    "RSCM uses rough membership through lower and upper regions, and RMCM uses it as weights.",
    f"On two overlapping groups, RSCM leaves {doubts[0]} of {len(X)} points undecided and "
    f"RMCM {doubts[1]}. RSCM's prototypes end {pdist(ends[0])[0]:.2f} apart, and RMCM's "
    f"{pdist(ends[1])[0]:.2f}.",
    computed=[[*end.flat, count] for end, count in zip(ends, doubts)],
    expected=[
        [0.2646, -0.0451, 2.0618, -0.0416, 10],
        [-0.0887, 0.0015, 2.3979, 0.0026, 10],
    ],
    tolerance=1e-4,
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Two rules, and no promise"}
# <span>Both rules are sensible, but neither comes with a promise to stop, or with a way to say
# which of two results is better.</span> <span>For that we need an objective.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Put the vote into the k-means objective"}
# ## One objective
#
# <span>Take the k-means objective, and put $\mu$ in place of $u$:</span>
#
# $$
# J = \sum_i \sum_c \mu_{ci}\, \|x_i - b_c\|^2 .
# $$
#
# <span>We are not free to choose $\mu$, since the labels fix it, so the two blocks of variables
# are the labels $u$ and the prototypes $b$.</span> As in k-means, we use *block coordinate
# descent*, and minimise $J$ over each block in turn.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the labels, choose the prototypes
#
# <span>With $\mu$ fixed, $b_c$ appears only in $\sum_i \mu_{ci}\|x_i - b_c\|^2$.</span>
#
# <span>By the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), that is least at the
# $\mu$-weighted mean, so RMCM already moves its prototypes as $J$ asks.</span>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the prototypes, choose the labels
#
# This looks harder. <span>One label changes the memberships of all its neighbours.
# But write $\mu$ out, and bring the sum over $j$ to the front:</span>
#
# $$
# \begin{aligned}
# J &= \sum_i \sum_c \sum_j P_{ij}\, u_{cj}\, \|x_i - b_c\|^2 \\
# &= \sum_j \sum_c u_{cj} \underbrace{\sum_i P_{ij}\, \|x_i - b_c\|^2}_{q_{cj}} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each point can choose alone after all"}
# <span>The **cost** $q_{cj}$ adds up the errors that $j$'s neighbours make if $j$ takes label
# $c$.</span> It does not depend on any other point's label. So point $j$'s label appears only
# in its own term, $\sum_c u_{cj}\, q_{cj}$, and each point can choose alone after all, by
# picking its smallest cost:
#
# $$
# u_{cj} = 1 \quad \text{for} \quad c = \arg\min_k q_{kj} .
# $$
#
# <span>**Each point takes the label that is best for its neighbours.** Together with the
# $\mu$-weighted mean, this is **RMCM2**.</span> Because each update is the best for its block,
# $J$ never rises, and the loop ends just as k-means does.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Mind the transpose
#
# <span>In $\mu_{ci} = \sum_j P_{ij} u_{cj}$ the sum runs along a *row* of $P$, over the points
# in $i$'s neighbourhood.</span>
#
# <span>In $q_{cj}$ it runs down a *column*, over the neighbourhoods that
# hold $j$.</span> So the code has `P @ u` but `P.T @ squared`.
#
# <span>The two differ because $P$ is not symmetric.</span> A point $i$ with few neighbours gives each of
# them a large weight, so $i$'s error counts for more in their costs.
#
# ## From scratch
#
# One loop serves RMCM and RMCM2, since only the cost that picks the labels changes. RSCM
# is left to an exercise.


# %% slideshow={"slide_type": "slide", "headline": "The weights and the two costs, in NumPy"}
def squares(X, b):
    """Return a table whose [i, c] is ‖x_i − b_c‖². One feature at a time is fastest."""
    return sum((X[:, k] - b[:, [k]]) ** 2 for k in range(X.shape[1])).T


def weights(X, delta):
    """Return P, whose row i averages over the neighbourhood of point i."""
    near = squares(X, X) <= delta**2
    return near / near.sum(axis=1, keepdims=True)


def own_cost(P, squared):
    return squared  # RMCM: the nearest prototype


def neighbours_cost(P, squared):
    return P.T @ squared  # RMCM2: [j, c] is q_cj


# %% slideshow={"slide_type": "slide", "headline": "One loop serves RMCM and RMCM2"}
def descend(X, b, P, cost):
    """Run from the prototypes b. After each update, yield b, the labels, μ and J."""
    squared = squares(X, b)
    for _ in range(100):  # a rule might never stop
        labels = cost(P, squared).argmin(axis=1)
        mu = P @ np.eye(len(b))[labels]  # P @ u
        yield b, labels, mu, (mu * squared).sum()
        means = b.copy()
        for c in np.unique(labels):
            means[c] = mu[:, c] @ X / mu[:, c].sum()
        if np.array_equal(means, b):
            return
        b, squared = means, squares(X, means)
        yield b, labels, mu, (mu * squared).sum()


# %%
P = weights(X, delta)
costs = {"RMCM": own_cost, "RMCM2": neighbours_cost}
for name, library in [("RMCM", rmcm), ("RMCM2", rmcm2)]:
    steps = list(descend(X, start, P, costs[name]))
    b, labels, mu, J = steps[-1]
    if library.stop_reason_ == "converged":
        np.testing.assert_allclose(library.cluster_centers_, b)
        np.testing.assert_array_equal(library.labels_, labels)
        say(f"{name}: ours and the library's agree, at $J$ = {J:.4f}.")
np.testing.assert_allclose(rmcm2.objective_, J)

# %% [markdown]
# ## Step by step
#
# The lab runs `descend`. Both prototypes start in the left group, so the boundary must
# travel through that group to reach the other. Click or tap a point to see its neighbourhood
# and the two costs between which it chooses.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Watch it, one update at a time"}
def view(X, start, delta, method):
    def neighbourhood(panel, j):
        panel.circle(X[j], delta).rings(X[j])
        both = cost(P, squares(X, b))[j]
        return "The circled point's costs are {:.2f} and {:.2f}.".format(*both)

    cost = neighbours_cost if method == "RMCM2" else own_cost
    P, values = weights(X, delta), []
    for b, _, mu, J in descend(X, start, P, cost):
        values.append(J)
        points = sketch.plane(method).rough(X, mu > 0).stars(b)
        points.on_point(X, neighbourhood, first=mu.max(axis=1).argmin())
        rise = np.diff(values).max(initial=0)
        said = f"J = {J:.2f}, with {(mu > 0).all(axis=1).sum()} undecided."
        said += f" Solved: an update raised J by {rise:.2g}." if rise > 1e-9 else ""
        yield points, sketch.chart("The objective", "update", {"J": values}), said


assert f"J = {rmcm2.objective_:.2f}," in list(view(X, start, delta, "RMCM2"))[-1][2]
lab(
    "rmcm2",
    view,
    X=Points(X, most=400),
    start=Handles("start", start),
    delta=Dial("radius δ", delta, np.arange(0, 2.01, 0.1)),
    method=Choice("method", ["RMCM2", "RMCM"]),
    question="with a much wider radius δ, will the run end at a lower J or a higher one?",
    challenge="Make an update raise $J$. Only one of the two methods will let you. Try the wide radii one by one, and then other starts.",
    caption="Diamonds are undecided, and the thin circle is one point's neighbourhood. The coloured rings are the starts.",
)

# %% [markdown]
# The library's `iter_fit` hands over the same updates as snapshots, and may add an
# iteration in which it sees that nothing moves.

# %%
with quoting_warnings():
    snapshots = list(RoughMembershipCMeans2(**options).iter_fit(X))

uppers = [P @ np.eye(2)[snapshot.labels] > 0 for snapshot in snapshots]
undecided = [upper.all(axis=1).sum() for upper in uppers]
rises = (np.diff([snapshot.objective for snapshot in snapshots]) > 1e-9).sum()
say(
    f"The number of undecided points is {undecided[0]} at first, {max(undecided)} at "
    f"most and {undecided[-1]} at the end. Unlike $J$, it is free to rise."
)


# %% tags=["hide-input"]
def draw(k):
    fig, (left, right) = plot.panels("Points and prototypes", "The objective")
    plot.rough(X, uppers[k], snapshots[k].prototypes, ax=left)
    plot.objective(snapshots, ax=right).axvline(k, ymax=0.8, color=plot.INK, lw=1)
    return fig


last = len(snapshots) - 1
slider(
    draw,
    [*range(min(last, 15)), last],
    lambda k: f"Update {k}: J = {snapshots[k].objective:.1f}, {undecided[k]} undecided",
    question="at which stage of the run will the most points be undecided?",
    caption="A white diamond lies within δ of a point with the other label.",
    still=True,
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "With RMCM2, no update raises J"}
caption = "The end of the run. Neither kind of update has raised J."
show(draw(last), caption, talk="A run of RMCM2 beside its objective")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A harder test: borders through dense regions"}
# ## Where the rule goes uphill
#
# At the same prototypes, RMCM and RMCM2 can disagree only within $\delta$ of a border: if
# all of $j$'s neighbours are nearest to $b_c$, then $q_{cj}$ is the smallest cost, term
# by term. Since the border between our two groups has few points near it, we need a
# harder test. <span>We cut a normal cloud of 80 points into
# three clusters.</span> Every border then runs through a dense region. <span>We repeat that on many
# clouds, and also try the tempting mistake of $P$ in place of its transpose.</span>

# %% slideshow={"slide_type": "fragment"}
costs["P for Pᵀ"] = lambda P, squared: P @ squared
clouds = np.random.default_rng(seed).normal(size=(n_clouds, 80, 2))

rose, rows = {}, []
for name, cost in costs.items():
    runs = [descend(Z, Z[:3], weights(Z, cloud_delta), cost) for Z in clouds]
    curves = [[J for b, labels, mu, J in run] for run in runs]
    rose[name] = [(np.diff(curve) > 1e-9).any() for curve in curves]
    final = np.mean([curve[-1] for curve in curves])
    rows.append([name, f"{sum(rose[name])} of {n_clouds}", f"{final:.2f}"])
table(["Labels by", "Clouds in which an update raised $J$", "Mean final $J$"], rows)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The nearest prototype can be a step uphill"}
if any(rose["RMCM"]):
    Z = clouds[np.argmax(rose["RMCM"])]
    bs, labellings, _, Js = zip(*descend(Z, Z[:3], weights(Z, cloud_delta), own_cost))
    changes = np.diff(Js)
    k = np.argmax(changes > 1e-9)
    fig, (ax,) = plot.panels(f"RMCM at update {k + 1}", height=3.6)
    plot.clusters(Z, labellings[k + 1], bs[k + 1], ax=ax)
    plot.rings(Z[labellings[k] != labellings[k + 1]], ax=ax)
    show(
        fig,
        "The first cloud in which RMCM goes uphill. <span>Each ringed point has just joined its "
        f"nearest prototype, which suits the neighbours so badly that J rises by {changes[k]:.3g}.</span>",
    )
else:
    say("RMCM never raised $J$ here. To catch it, use many clouds and a radius near 1.")

# %% tags=["hide-input"]
claim(
    "Each update of RMCM2 minimises $J$, so $J$ never rises.",
    f"On two overlapping groups, $J$ fell to {rmcm2.objective_:.4f} and rose in {rises} "
    f"of {last} updates. Of the random clouds, it rose in {sum(rose['RMCM2'])} of "
    f"{n_clouds} with RMCM2, and in {sum(rose['RMCM'])} with the rule RMCM.",
    computed=[rmcm2.objective_, rises, sum(rose["RMCM2"]), any(rose["RMCM"])],
    expected=[314.6597, 0, 0, True],
    tolerance=5e-5,
    kind="theorem",
)

# %% [markdown]
# The derivation also says that no other labelling at all has a lower $J$ at the same
# prototypes. On a dozen points we can try every one.

# %%
every = np.eye(2)[list(itertools.product([0, 1], repeat=12))]  # 2¹² tables u
trials = np.random.default_rng(seed).normal(size=(20, 12, 2))
best = 0  # in how many trials the costs find the best labelling
for Z in trials:
    P_small, squared = weights(Z, cloud_delta), squares(Z, Z[:2])
    J_of_each = ((P_small @ every) * squared).sum(axis=(1, 2))
    u = np.eye(2)[neighbours_cost(P_small, squared).argmin(axis=1)]
    best += np.isclose(((P_small @ u) * squared).sum(), J_of_each.min())

# %% tags=["hide-input"]
claim(
    "RMCM2's labels go by the smaller cost $q$, a rule that is derived by minimising $J$.",
    f"Those labels were the best of all {len(every)} labellings in {best} of {len(trials)} sets of 12 points.",
    computed=best,
    expected=len(trials),
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A wider radius draws the prototypes together"}
# ## What $\delta$ does
#
# <span>At $\delta = 0$, RMCM2 is k-means.</span> Each point is its own only neighbour, so $\mu = u$, and
# the cost is the squared distance. As $\delta$ grows, each cluster takes a share of
# the other's points, and the prototypes draw together. That is why the
# [default](../reference/defaults.md#rough-neighbourhoods) radius is a small one.

# %% slideshow={"slide_type": "fragment"}
radii = [0, 0.3, 0.6, 1, 2, 3]
fits = [RoughMembershipCMeans2(2, delta=r, random_state=0).fit(X) for r in radii]
crisp = KMeans(2, init=start, tol=0).fit(X)
np.testing.assert_allclose(fits[0].objective_, crisp.objective_)

rows = []
for radius, fit in zip(radii, fits):
    apart, count = pdist(fit.cluster_centers_)[0], len(X) - fit.lower_.sum()
    rows.append([radius, f"{apart:.2f}", count, f"{fit.objective_:.2f}"])
table([r"$\delta$", "Prototypes apart", "Undecided", "$J$"], rows)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: J cannot choose the radius"}
# ## Where it fails
#
# ### $J$ cannot choose the radius
#
# <span>Point $i$ adds to $J$ an average of its squared distances,
# $\sum_c \mu_{ci}\|x_i - b_c\|^2$.</span>
#
# <span>An average is never below its smallest term, so the lowest $J$ is always at $\delta = 0$.</span>
# There each point adds just that term, as in k-means, and there is no boundary at all.
#
# <span>Use $J$ to compare runs at one radius, and never to compare radii.</span>
#
# ### It keeps the faults of k-means
#
# A run may end in a poor local minimum, so restart with `n_init`. And although
# neighbourhoods follow the shape of the data, the clusters do not. The last exercise
# shows why.

# %%
noise = np.random.default_rng(0).normal(size=(300, 2))
bands = noise * [3, 0.25] + np.repeat([[0, -1], [0, 1]], 150, axis=0)
banded = RoughMembershipCMeans2(2, delta=0.6, random_state=0).fit(bands)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: it keeps the faults of k-means"}
fig, (ax,) = plot.panels("RMCM2 on two long bands", height=1.7)
plot.rough(bands, banded.upper_, banded.cluster_centers_, ax=ax)
show(
    fig,
    "<span>The bands lie much farther apart than the radius, yet RMCM2 cuts both.</span>",
)

# %% [markdown]
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four points lie at 0, 1, 2 and $-3$, with $\delta = 1$, and the prototypes are at $-1$ and
# 1.5. Which label does the point at 0 get from RMCM, and which from RMCM2? Where does RMCM2
# then move the prototypes?

# %% [markdown] tags=["hint"]
# **Hint.**
# The point at 0 has weight $1/2$ in its own neighbourhood, and $1/3$ in that of the point
# at 1.

# %% [markdown] tags=["solution"]
# **Solution.**
# Its distances are 1 and 1.5, so RMCM picks the first prototype. But its costs are
#
# $$
# \begin{aligned}
# \tfrac12 \cdot 1^2 + \tfrac13 \cdot 2^2 &= 11/6, \\
# \tfrac12 \cdot 1.5^2 + \tfrac13 \cdot 0.5^2 &= 29/24,
# \end{aligned}
# $$
#
# so RMCM2 picks the second, for its neighbour's sake. The points at 1 and 2 do so too,
# and the isolated point picks the first. Every neighbourhood is then pure, so $\mu = u$,
# and the prototypes move to the plain means, $-3$ and 1.

# %% tags=["solution"]
line, pair = np.array([[0.0], [1], [2], [-3]]), np.array([[-1], [1.5]])
P_line = weights(line, 1)
q = neighbours_cost(P_line, squares(line, pair))[0]
steps = list(descend(line, pair, P_line, neighbours_cost))
b, labels, mu, J = steps[1]  # after the prototypes' first move

np.testing.assert_allclose([*q, *b.flat], [11 / 6, 29 / 24, -3, 1])
say("The costs are {:.3f} and {:.3f}, and the means {:g} and {:g}.".format(*q, *b.flat))

# %% [markdown]
# ### 2. The pull of the boundary (medium)
#
# Give RSCM's lower approximation a weight $w$, and its boundary $1 - w$. With two
# clusters, how should the distance between the prototypes depend on $w$? Code RSCM to
# find out.

# %% [markdown] tags=["hint"]
# **Hint.**
# Subtract one prototype's update from the other's. What do the two have in common?

# %% [markdown] tags=["solution"]
# **Solution.**
# Two clusters have the same boundary, so its mean cancels in $b_0 - b_1$, and
# what is left is $w$ times the difference of the lower means. If the boundary is thin
# but not empty, those are nearly the k-means prototypes, so the distance is about $w$
# times that of k-means, however few points do the pulling. For a thin boundary, the
# table takes the radius that makes neighbours of 2% of all pairs.


# %% tags=["solution"]
def rough_set_c_means(X, b, P, w):
    b = b.copy()
    for _ in range(100):
        upper = P @ np.eye(len(b))[squares(X, b).argmin(axis=1)] > 0
        certain = upper.sum(axis=1) == 1
        for c in np.flatnonzero(upper.any(axis=0)):
            lower, boundary = X[upper[:, c] & certain], X[upper[:, c] & ~certain]
            if len(lower) and len(boundary):
                b[c] = w * lower.mean(axis=0) + (1 - w) * boundary.mean(axis=0)
            else:
                b[c] = X[upper[:, c]].mean(axis=0)
    return b


if rscm.stop_reason_ == "converged":
    np.testing.assert_allclose(
        rough_set_c_means(X, start, P, 0.7), rscm.cluster_centers_
    )

full = pdist(crisp.cluster_centers_)[0]
thin = weights(X, np.quantile(pdist(X), 0.02))
rows = [
    [w, f"{w * full:.2f}", f"{pdist(rough_set_c_means(X, start, thin, w))[0]:.2f}"]
    for w in (1, 0.9, 0.7, 0.5)
]
table(["$w$", "Predicted", "Measured"], rows)

# %% [markdown]
# ### 3. k-means in disguise (hard)
#
# Our loop multiplies by $P$ in every iteration, but the library's does so only once. Show
# that RMCM2 is k-means on smoothed points $z_j$ with weights $w_j$, by writing the cost as
#
# $$
# q_{cj} = s_j + w_j \|z_j - b_c\|^2 ,
# $$
#
# where $s_j$ does not depend on the prototypes. Then compute the $z_j$.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_smoothed(rng, n):
    X, near = rng.integers(-9, 10, (n, 3)) / 2, np.eye(n) + (rng.random((n, n)) < 0.4)
    P = (near > 0) / (near > 0).sum(axis=1, keepdims=True)
    return (X, P), [np.average(X, axis=0, weights=column) for column in P.T]


# %% tags=["exercise"]
def smoothed(X, P):
    """Return the points z, of the same shape as X. P has shape (n, n)."""
    return ...


def check_smoothed(smoothed):
    X = np.array([[0.0, 1], [5, 1], [10, 1]])
    P = np.array([[3, 3, 0], [2, 2, 2], [0, 3, 3]]) / 6
    expect(
        smoothed(X, P),
        [[2, 1], [5, 1], [8, 1]],
        "for the points (0, 1), (5, 1) and (10, 1), with δ = 5",
        {
            "The cost sums down a column of P, not along a row.": P @ X,
            "A column of P does not sum to 1, so divide by its sum.": P.T @ X,
        },
    )


exercise("smoothed", smoothed, check_smoothed)

# %% [markdown] tags=["hint"]
# **Hint.**
# Apply the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity) to $q_{cj}$, with
# column $j$ of $P$ as the weights.

# %% [markdown] tags=["solution"]
# **Solution.**
# The mean identity gives exactly that form, with
#
# $$
# \begin{aligned}
# w_j &= \textstyle\sum_i P_{ij}, \\
# z_j &= \textstyle\sum_i P_{ij}\, x_i \,/\, w_j, \\
# s_j &= \textstyle\sum_i P_{ij}\|x_i - z_j\|^2 .
# \end{aligned}
# $$
#
# Since $\sum_c u_{cj} = 1$, it follows that
#
# $$
# J = \sum_j s_j + \sum_{j,\,c} u_{cj}\, w_j \|z_j - b_c\|^2 .
# $$
#
# The first sum is a constant and the second is weighted k-means, so after we smooth the
# data once, an iteration takes no longer than one of k-means. Smoothing leaves two long
# bands as two long bands, and RMCM2 cuts them for the same reason that k-means does.


# %% tags=["solution"]
def smoothed(X, P):
    return P.T @ X / P.sum(axis=0)[:, None]


verify(smoothed)
z, w = smoothed(X, P), P.sum(axis=0)

b = start.copy()
for _ in range(100):
    nearest = squares(z, b).argmin(axis=1)
    for c in np.unique(nearest):
        b[c] = np.average(z[nearest == c], axis=0, weights=w[nearest == c])

scatter = (P * squares(X, z)).sum()
distortion = w @ squares(z, b).min(axis=1)
np.testing.assert_allclose(b, rmcm2.cluster_centers_)
np.testing.assert_allclose(scatter + distortion, rmcm2.objective_)
say(f"The prototypes are RMCM2's, and $J$ = {scatter:.4f} + {distortion:.4f}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>RSCM and RMCM label by the nearest prototype, and let rough sets move the prototypes.</span>
#   They are rules, for which no objective is known.
# - <span>RMCM2 lowers $J = \sum_i \sum_c \mu_{ci}\|x_i - b_c\|^2$. Points **attach** by the
#   cost $q$, which uses the transpose of $P$, and prototypes **follow**, to the
#   $\mu$-weighted mean.</span>
# - <span>It is weighted k-means on smoothed points, and has the same faults.</span>
#
# Next we put overlapping clusters to work, in [recommendation](recommendation.ipynb).
#
# **Sources.** [RSCM](https://doi.org/10.20965/jaciii.2018.p0551) and
# [RMCM](https://doi.org/10.20965/jaciii.2018.p0956) are from Ubukata et al. (2018), and
# RMCM2 from [Ubukata, Notsu and Honda (2021)](https://doi.org/10.1016/j.ins.2020.10.037).
# The overlapping groups and their settings are from the live slides of Ubukata's ISCIIA
# 2026 talk.

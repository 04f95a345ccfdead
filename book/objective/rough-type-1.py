# %% [markdown] slideshow={"slide_type": "slide"}
# # Lingras's prototypes from an objective: type I
#
# <span>Rough c-means, [as Lingras and West wrote it](../rough/rough-c-means.ipynb#two-ways-to-move-the-prototypes),
# makes each prototype a mix of two means: its lower approximation's, and its boundary's.</span> You choose the proportion.
# <span>[Type II](rough-type-2.ipynb) gained an objective by giving up that formula. Can we have both?</span>
#
# We can, if the objective sums over *pairs* of points. In this chapter you will
#
# - build that objective, and get Lingras's formula from it;
# - derive the exact cost of moving one point, and see why points must take turns;
# - make the boundary fuzzy in two ways, and see what it then really finds.

# %% tags=["parameters"]
n_clusters = 3  # how many prototypes, C, from 2 to 30
lower_weight = 0.5  # w, above 0 and below 1
m = 2.0  # the fuzzifier, above 1 and at most 100
n_trials = 100  # how many small data sets test the printed rule, at least 1
seed = 0  # for those, and for the starts; at least 0

# %%
from functools import partial

import numpy as np
from scipy.optimize import minimize

from protolab import KMeans, TypeIIRoughCMeans, TypeIRoughCMeans, datasets, plot
from protolab.lesson import (
    claim,
    counted,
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
if not 2 <= n_clusters <= 30:
    raise ValueError(f"n_clusters must be from 2 to 30; got {n_clusters}.")
if not 0 < lower_weight < 1:
    raise ValueError(f"lower_weight must be above 0 and below 1; got {lower_weight}.")
if not 1 < m <= 100:
    raise ValueError(f"m must be above 1 and at most 100; got {m}.")
if n_trials < 1:
    raise ValueError(f"n_trials must be at least 1; got {n_trials}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X, w = datasets.load_blobs(), lower_weight
model = TypeIRoughCMeans(n_clusters, lower_weight=w, random_state=seed)
with quoting_warnings():
    steps = list(model.iter_fit(X))  # fit, and keep a snapshot of every update

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Type I: each prototype mixes two means"}
fig, (left, right) = plot.panels(
    "Type-I rough clusters", "Each star mixes two means", share=True, height=3.7
)
plot.rough(X, model.upper_, model.cluster_centers_, ax=left)
right.scatter(*X.T, s=8, color="#dddddd", linewidths=0)
for lower, boundary in zip(model.lower_.T, model.boundary_membership_.T > 0):
    if lower.any() and boundary.any():
        ends = np.array([X[lower].mean(axis=0), X[boundary].mean(axis=0)])
        right.plot(*ends.T, "-", color=plot.INK, linewidth=1)
        right.plot(*ends[0], "o", color=plot.INK)
        right.plot(*ends[1], "D", color=plot.INK, markerfacecolor="white")
plot.prototypes(model.cluster_centers_, ax=right)
show(
    fig,
    "Left: white diamonds are boundary points. <span>Right: a black dot is the mean of a "
    "lower approximation, and a diamond is the mean of its boundary.</span> If a cluster has "
    f"both, its prototype lies {100 * (1 - w):g}% of the way from one to the other, "
    "however few the boundary points.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Memberships, and two kinds of distance"}
# ## An objective over pairs
#
# As in the last chapter, $u_{ci}$ is a boundary membership. <span>$N_{ci}$ is 1 if point $i$ is in the
# lower approximation of cluster $c$, and $g_{ci}$ is its boundary weight.</span> Until the boundary turns
# fuzzy, $g = u$, which is 0 or 1.
#
# <span>The distance from $x_i$ to the prototype $b_c$ is $d_{ci}$, and the squared distance between two
# points is $D_{ij} = \|x_i - x_j\|^2$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A cluster has two regions"}
# <span>Give each of a cluster's two regions a size and a mean, marked $L$ for lower and $B$ for boundary:</span>
#
# $$
# \begin{aligned}
# n^L_c &= \sum_i N_{ci}, & \bar x^L_c &= \frac{1}{n^L_c} \sum_i N_{ci}\, x_i, \\
# n^B_c &= \sum_j g_{cj}, & \bar x^B_c &= \frac{1}{n^B_c} \sum_j g_{cj}\, x_j .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Count the pairs across the two regions"}
# In type II a region pulls on the prototype in proportion to its size, whereas we now want the sizes to
# cancel. <span>Pair every lower point $i$ with every boundary point $j$ of the same cluster, and count
# both distances, with a weight $w$ between 0 and 1. Neither kind can then outnumber the other:</span>
#
# $$
# \begin{aligned}
# J_{\text{across}} = \sum_c &\sum_{i,j} N_{ci}\, g_{cj} \\
# &\times \bigl(w\, d_{ci}^2 + (1 - w)\, d_{cj}^2\bigr) .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Add the pairs within each region"}
# <span>A partition with no boundary has no pairs across, and would cost nothing whatever its labels.
# So we also count the pairs *within* each region:</span>
#
# $$
# J_{\text{within}} = \sum_c \sum_{i,j}
# \bigl(\underbrace{N_{ci} N_{cj}}_{\text{lower}}
# + \underbrace{g_{ci}\, g_{cj}}_{\text{boundary}}\bigr)\, D_{ij} .
# $$
#
# <span>**Type-I rough c-means**, or RCM-I, lowers $J = J_{\text{across}} + J_{\text{within}}$.</span>
# In both sums $i$ and $j$ each run over all the points, so $J_{\text{within}}$ meets each
# pair twice, as $(i, j)$ and as $(j, i)$. That will matter when we move a point.


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the objective"}
def squared(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


def objective(X, b, N, g, w):
    """J, straight from its definition. N and g have a row for each point."""
    d2, D = squared(X, b), squared(X, X)
    J = 0.0
    for c in range(len(b)):
        across = w * d2[:, c, None] + (1 - w) * d2[:, c]  # [i, j]
        J += N[:, c] @ across @ g[:, c] + N[:, c] @ D @ N[:, c] + g[:, c] @ D @ g[:, c]
    return J


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Fix the memberships, choose the prototypes
#
# <span>Only $J_{\text{across}}$ contains $b_c$. In its first part the sum over $j$ just gives $n^B_c$, and in
# its second the sum over $i$ gives $n^L_c$. Renaming $j$ as $i$ there, cluster $c$ contributes</span>
#
# $$
# \begin{gathered}
# \sum_i a_{ci}\, \|x_i - b_c\|^2, \\
# a_{ci} = w\, n^B_c\, N_{ci} + (1 - w)\, n^L_c\, g_{ci} .
# \end{gathered}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The sizes cancel, and leave Lingras's formula"}
# <span>By the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), the best $b_c$ is the
# mean with weights $a$, for which we need two sums:</span>
#
# $$
# \begin{aligned}
# \sum_i a_{ci} &= n^L_c\, n^B_c, \\
# \sum_i a_{ci}\, x_i &= n^L_c\, n^B_c\, \bigl(w\, \bar x^L_c + (1 - w)\, \bar x^B_c\bigr) .
# \end{aligned}
# $$
#
# <span>When we divide, the sizes cancel:</span>
#
# $$
# b_c = w\, \bar x^L_c + (1 - w)\, \bar x^B_c .
# $$
#
# **This is Lingras's formula.** If one region is empty, all the weights are zero and any
# place is as good as another, so we take the other region's mean. As a check, we hand $J$
# to a general-purpose minimiser that knows nothing of the formula.


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the prototypes"}
def prototypes(X, b, N, g, w):
    b = b.copy()  # a cluster with no points keeps its prototype
    for c in range(len(b)):
        regions = [(mix, a) for mix, a in [(w, N[:, c]), (1 - w, g[:, c])] if a.any()]
        if regions:
            means = [a @ X / a.sum() for _, a in regions]
            b[c] = np.average(means, axis=0, weights=[mix for mix, _ in regions])
    return b


# %%
half, N, g = X[::2], steps[0].lower[::2] * 1.0, steps[0].boundary_membership[::2]
origin = np.zeros((n_clusters, 2))
search = minimize(
    lambda b: objective(half, b.reshape(-1, 2), N, g, w) / len(N) ** 2, origin.ravel()
)
both = N.any(axis=0) & g.any(axis=0)  # for other clusters, any place is as good
errors = np.abs(search.x.reshape(-1, 2) - prototypes(half, origin, N, g, w))[both]

# %% tags=["hide-input"]
claim(
    "RCM-I's best prototype is a fixed mix of the lower mean and the boundary mean.",
    "A general-purpose minimiser, given only the double sum for $J$, found the "
    f"formula's prototypes to within {max(errors.max(), 1e-4):.4f} in every coordinate.",
    computed=errors.max(),
    expected=0,
    tolerance=2e-3,
    source="The paper",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Fix everything else, move one point
#
# In type II each point could choose alone, but here its cost depends on who else is in a region.
# <span>Fix the prototypes *and all the other points*, $j \ne i$, and collect the terms of $J$ that contain point $i$.</span>
#
# <span>**If it joins lower approximation $c$,** it makes a pair with each of that cluster's
# boundary points, and meets each of the other lower points twice. The cost is</span>
#
# $$
# \begin{aligned}
# \ell_{ci} ={}& \sum_j g_{cj} \bigl(w\, d_{ci}^2 + (1 - w)\, d_{cj}^2\bigr) \\
# &+ 2 \sum_j N_{cj}\, D_{ij} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "In a boundary, the roles swap"}
# <span>**If it joins boundary $c$,** then $j$ is the lower point of each pair, so it is $j$'s
# distance that takes the weight $w$. For each unit of $g_{ci}$, the cost is</span>
#
# $$
# \begin{aligned}
# s_{ci} ={}& \sum_j N_{cj} \bigl(w\, d_{cj}^2 + (1 - w)\, d_{ci}^2\bigr) \\
# &+ 2 \sum_j g_{cj}\, D_{ij} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each point in turn takes the cheaper choice"}
# <span>The pair of $i$ with itself adds nothing, because $D_{ii} = 0$ and no point is both lower
# and boundary. So, exactly,</span>
#
# $$
# \begin{aligned}
# J ={}& \text{terms without } i \\
# &+ \sum_c \bigl(N_{ci}\, \ell_{ci} + g_{ci}\, s_{ci}\bigr) .
# \end{aligned}
# $$
#
# We [solved this problem for type II](rough-type-2.ipynb#the-objective), with other costs. <span>**The point takes
# the smallest $\ell$ or the two smallest $s$, whichever costs less.** A **sweep** gives each point its turn.</span> As the old
# place was among the choices, $J$ cannot rise. This is **block coordinate descent**, with a block for each point.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "From scratch: one point's costs"}
def costs(i, X, b, N, g, w):
    """Return point i's costs ℓ and s, each with an entry for every cluster."""
    others = (np.arange(len(X)) != i)[:, None]
    N, g, d2, D = N * others, g * others, squared(X, b), squared(X[[i]], X)[0]
    lower = (g * (w * d2[i] + (1 - w) * d2)).sum(axis=0) + 2 * D @ N
    share = (N * (w * d2 + (1 - w) * d2[i])).sum(axis=0) + 2 * D @ g
    return lower, share


def hard(s):
    """Return the best row of boundary weights, and its cost."""
    g = s.argsort().argsort() <= 1  # true for the two smallest
    return g, g @ s


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the choice, and the sweeps"}
def exact(i, X, b, N, g, w, boundary=hard):
    """Return point i's best rows of N and g."""
    lower, share = costs(i, X, b, N, g, w)
    row, cost = boundary(share)
    if lower.min() < cost:
        return np.eye(len(b))[lower.argmin()], 0
    return 0, row


def rcm_1(X, b, N, g, w, sweeps, rule=exact, **options):
    N, g = N.astype(float), g.astype(float)
    for _ in range(sweeps):
        b = prototypes(X, b, N, g, w)
        for i in range(len(X)):
            N[i], g[i] = rule(i, X, b, N, g, w, **options)
    return b, N, g


# %% [markdown]
# Since the costs depend on a partition, prototypes alone are not enough for a start. We take the
# library's: it runs k-means, and then puts in the boundary the quarter of the points whose two
# nearest prototypes are most nearly tied, by their ratio.

# %%
start = steps[0].prototypes, steps[0].lower, steps[0].boundary_membership
b, N, g = rcm_1(X, *start, w, sweeps=model.n_iter_)

np.testing.assert_array_equal(model.lower_, N)
np.testing.assert_array_equal(model.boundary_membership_, g)
np.testing.assert_allclose(model.cluster_centers_, b)
np.testing.assert_allclose(model.objective_, objective(X, b, N, g, w))
sweeps = counted(model.n_iter_, "sweep")
say(f"The two agree after {sweeps}, at $J$ = {model.objective_:.1f}.")

# %% [markdown]
# Our sweep looks at all $n^2$ pairs, which the library avoids by the method of exercise 2.
# The library also leaves a point where it is unless a move saves more than rounding error,
# since otherwise copies of one point could change places for ever.
#
# ## Why points take turns
#
# There are three natural schedules.
#
# - **Batch:** all the points choose at once, from the same costs, as in k-means.
# - **RCM-I:** they choose in turn, and the prototypes move after each sweep.
# - **SRCM-I**, the *sequential* form: the prototypes also move after each point does.
#
# The last two are chains of exact steps, but the first is not, because a point's costs are
# right only while the other points stay put.

# %%
overlap = datasets.load_overlap()
in_turn = TypeIRoughCMeans(2, lower_weight=w, random_state=seed)
first = list(in_turn.iter_fit(overlap))[0]  # fit to the end, and keep the start
sequential = TypeIRoughCMeans(2, lower_weight=w, sequential=True, init=first.prototypes)
sequential.fit(overlap)

b, N, g = first.prototypes, first.lower * 1.0, first.boundary_membership * 1.0
batch = [objective(overlap, b, N, g, w)]
for _ in range(8):
    b, old = prototypes(overlap, b, N, g, w), (N.copy(), g.copy())
    for i in range(len(overlap)):
        N[i], g[i] = exact(i, overlap, b, *old, w)  # nobody sees the others move
    batch.append(objective(overlap, b, N, g, w))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "If all the points choose at once, J can rise"}
fig, (ax,) = plot.panels("All at once, or in turn")
ax.plot(batch, ":^", label="batch")
ax.plot([batch[0], *in_turn.history_], "-o", label="RCM-I")
ax.set(xlabel="sweep", ylabel="J")
ax.legend()
show(
    fig,
    f"Two overlapping groups. J rose in {(np.diff(batch) > 1e-6).sum()} of "
    f"{len(batch) - 1} batch sweeps. <span>Joining a small region costs each point little, so "
    "too many join it together.</span> In turn, J never rises, and SRCM-I (not drawn) ends "
    f"{abs(sequential.objective_ / in_turn.objective_ - 1):.2%} from RCM-I.",
)

# %% [markdown]
# ## New points
#
# The formulas for $\ell$ and $s$ hold for an **out-of-sample** point $x$ in the place of $x_i$, with
# the sums taken over the fitted regions. Together with the rule, they are type I's
# [classification function](rough-type-2.ipynb#the-classification-function), which
# `predict_membership` evaluates. `predict` returns the largest membership, or among equals the smallest $\ell$.
#
# ## What the weight does
#
# Once a fit has converged, the classification function returns each training point to its
# own place, so we can use it to tint the whole plane at several weights.

# %%
scan = {}
for weight in (0.1, 0.3, 0.5, 0.7, 0.9):
    fit = TypeIRoughCMeans(n_clusters, lower_weight=weight, init=start[0])
    with quoting_warnings():
        scan[weight] = fit.fit(X)
    np.testing.assert_array_equal(fit.predict_membership(X) > 0, fit.upper_)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "What the weight does"}
extent = (-2, 5, -2, 4.5)
shares = [100 * fit.boundary_.mean() for fit in scan.values()]


def draw(weight):
    fig, (left, right) = plot.panels(
        "Lower approximations, tinted", "Points in the boundary", height=3.4
    )
    plot.regions(lambda Z: scan[weight].predict_membership(Z) > 0, extent, ax=left)
    plot.rough(X, scan[weight].upper_, scan[weight].cluster_centers_, ax=left)
    left.set(xlim=extent[:2], ylim=extent[2:])
    right.plot(list(scan), shares, ".-")
    right.axvline(weight, color=plot.INK, linewidth=1)
    right.set(xlabel="lower weight, w", ylabel="%", xlim=(0, 1), ylim=(0, 100))
    return fig


slider(
    draw,
    list(scan),
    lambda weight: (
        f"w = {weight:g}: {scan[weight].boundary_.mean():.0%} in the boundary"
    ),
    question="in type II, the weight could take the boundary from no points to nearly "
    "all. Can it here, where $J_{\\text{within}}$ does not contain it?",
    caption=f"The boundary stays between {min(shares):.0f}% and {max(shares):.0f}% of "
    "the points. What the weight does is slide each prototype from its boundary "
    "toward its lower approximation.",
    start=2,
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A fuzzy boundary: RFCM-I"}
# ## Two fuzzy boundaries
#
# <span>Now let a boundary point's row of $u$ hold degrees that sum to 1.</span> The prototypes and the costs
# were derived for any weights $g$, so only the best boundary row changes. We drop the index $i$.
#
# Rough fuzzy c-means is **RFCM-I**. <span>With a fuzzifier $m > 1$ it takes $g = u^m$, so a row costs
# $\sum_c u_c^m s_c$. [As in type II](rough-type-2.ipynb#a-fuzzy-boundary), this is least when $u_c$ is in
# proportion to $s_c^{-1/(m-1)}$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A fuzzy boundary by entropy: ERFCM-I"}
# <span>The entropy-regularised form, **ERFCM-I**, keeps $g = u$ and adds $\lambda \sum_{c,i} u_{ci} \ln u_{ci}$
# to $J$, with $\lambda > 0$.</span> (The paper only names it, so the details are ours.) A lower point's cost is
# unchanged, as $0 \ln 0 = 0$. <span>A boundary point minimises $\sum_c u_c\,(s_c + \lambda \ln u_c)$, as in the
# [entropy form of FCM](../cmeans/fuzzy-c-means.ipynb#the-entropy-form), with $s_c$ for $d_c^2$:</span>
#
# $$
# u_c = \frac{e^{-s_c/\lambda}}{Z}, \qquad Z = \sum_k e^{-s_k/\lambda} .
# $$
#
# Taking logarithms gives $s_c + \lambda \ln u_c = -\lambda \ln Z$ for every $c$, and since
# the degrees sum to 1, the row costs $-\lambda \ln Z$.


# %%
def fuzzy(s, m=2):
    r = (s.min() / s) ** (1 / (m - 1))  # scaled, so that nothing overflows
    g = (r / r.sum()) ** m
    return g, g @ s


def entropy(s, lam):
    r = np.exp((s.min() - s) / lam)
    return r / r.sum(), s.min() - lam * np.log(r.sum())


# %% [markdown]
# We follow the library sweep by sweep at its [defaults](../reference/defaults.md#type-i), and
# then fit with the chapter's parameters.

# %%
for name, power in (("fuzzy", 2), ("entropy", 1)):
    fit = TypeIRoughCMeans(3, boundary=name, random_state=0)
    first = list(fit.iter_fit(X))[0]
    best_row = fuzzy if name == "fuzzy" else partial(entropy, lam=fit.lam_)
    state = first.prototypes, first.lower, first.boundary_membership**power
    b, N, g = rcm_1(X, *state, 0.5, sweeps=fit.n_iter_, boundary=best_row)
    np.testing.assert_array_equal(fit.lower_, N)
    np.testing.assert_allclose(fit.boundary_membership_**power, g, atol=1e-4)

    fit.set_params(n_clusters=n_clusters, lower_weight=w, m=m, init=start[0])
    with quoting_warnings():
        fit.fit(X)
    words = f"The {name} form puts {fit.boundary_.mean():.0%} of the points in the boundary."
    if fit.lower_.sum(axis=0).min() < 5:
        words += " At least one lower approximation is empty, or nearly so."
    say(words)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A region's cost grows as its size squared"}
# ## Where it fails
#
# ### The pair identity
#
# Type I fails in two ways, and both come from $J_{\text{within}}$. <span>Take a region of $n_r$ points, whose
# mean squared distance from their mean $\bar x$ is $\sigma^2$. The mean identity, with $x_j$ as the prototype, says</span>
#
# $$
# \sum_i D_{ij} = n_r\, \sigma^2 + n_r\, \|\bar x - x_j\|^2 .
# $$
#
# <span>Summed over $j$, the last term gives as much as the first. That is the **pair identity**:</span>
#
# $$
# \sum_{i,j} D_{ij} = 2\, n_r^2\, \sigma^2 .
# $$
#
# In k-means the same points cost $n_r \sigma^2$. Here the size is *squared*, which is a
# heavy penalty on a big region.
#
# ### It wants clusters of equal size
#
# Because of that square, cutting a big group can save more than it costs to join two small ones.

# %%
truth = np.repeat([0, 1, 2], [1000, 50, 50])
uneven = np.random.default_rng(0).normal(np.array([[0, 0], [7, 3], [7, -3]])[truth])
means = KMeans(3, random_state=0).fit(uneven).cluster_centers_
type_2 = TypeIIRoughCMeans(3, init=means).fit(uneven)
type_1 = TypeIRoughCMeans(3, init=means).fit(uneven)
J_truth = objective(uneven, means, np.eye(3)[truth], np.zeros((len(truth), 3)), 0.5)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: it wants clusters of equal size"}
fig, axes = plot.panels("Type II", "Type I", share=True, height=3.4)
for ax, fit in zip(axes, (type_2, type_1)):
    plot.rough(uneven, fit.upper_, fit.cluster_centers_, ax=ax)
show(
    fig,
    "<span>Groups of 1000, 50 and 50 points, from the same start. Type I cuts up the big "
    "group and joins the small ones.</span> Restarts can't help, because J prefers this answer: "
    f"it costs {type_1.objective_ / J_truth:.0%} of what the true groups would.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A fuzzy boundary is a cheap second region"}
# ### A fuzzy boundary takes half the points
#
# A hard boundary point must also join a second cluster, which costs a lot if that cluster is far away.
# <span>A fuzzy boundary point can give nearly all of its membership to its own cluster. The boundary is then
# just a second region of that cluster, and two small regions cost less than one big one.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "J is least with half the points in the boundary"}
# <span>Move a random fraction $f$ of a lone cluster's $n$ points to its boundary.</span> Both regions keep
# about the same mean and $\sigma^2$. <span>There are $f(1 - f)\, n^2$ pairs across, which cost $\sigma^2$ each
# on average. With the pair identity,</span>
#
# $$
# \begin{aligned}
# \frac{J}{n^2 \sigma^2} &\approx f(1 - f) + 2(1 - f)^2 + 2 f^2 \\
# &= 2 - 3 f (1 - f) .
# \end{aligned}
# $$
#
# <span>This is least at $f = 1/2$, whether or not any other cluster is near.</span>

# %%
apart = datasets.make_blobs(noise=0.2, random_state=0)
fits = [
    TypeIRoughCMeans(3, boundary=boundary, random_state=0).fit(apart)
    for boundary in ("hard", "fuzzy", "entropy")
]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: a fuzzy boundary is not doubt"}
fig, axes = plot.panels(
    *(f"{fit.boundary}: {fit.boundary_.mean():.0%} boundary" for fit in fits),
    share=True,
    height=2.5,
)
for ax, fit in zip(axes, fits):
    plot.rough(apart, fit.upper_, ax=ax)
show(
    fig,
    "<span>Three groups with no doubtful point at all.</span> The hard method sees that, but the "
    "fuzzy ones cut each group in two and call one half the boundary, so don't read "
    "their boundary as doubt.",
)

# %% [markdown]
# Notice too that $J_{\text{within}}$ never uses a prototype, or even a coordinate. The
# [next chapter](rough-non-metric.ipynb) keeps only that part.
#
# ## The rules as printed
#
# *For readers with the paper open.* Its rule for RCM-I and SRCM-I differs from ours in three ways.
#
# 1. Its $D_{ij}$ terms lack the factor 2.
# 2. Its $s$ has $w\, d_{ci}^2$ where ours has $w\, d_{cj}^2$, which looks like a misprint.
# 3. Its candidates are the nearest clusters, rather than those of least cost.
#
# We count the small random sets on which it raises $J$, and then test RFCM-I's rule on four points.


# %%
def printed(i, X, b, N, g, w):
    lower, share = costs(i, X, b, N, g, w)
    d2, D = squared(X, b), squared(X[[i]], X)[0]
    lower, share = lower - D @ N, share - D @ g  # 1
    share += w * (N * (d2[i] - d2)).sum(axis=0)  # 2
    nearest, row = d2[i].argmin(), hard(d2[i])[0]  # 3
    return (np.eye(len(b))[nearest], 0) if lower[nearest] < row @ share else (0, row)


rng, rose = np.random.default_rng(seed), {printed: 0, exact: 0}
for Z in rng.normal(size=(n_trials, 8, 2)):
    first = next(TypeIRoughCMeans(2, init=Z[:2]).iter_fit(Z))
    for rule in rose:
        states = [(first.prototypes, first.lower, first.boundary_membership)]
        for _ in range(5):
            states.append(rcm_1(Z, *states[-1], w, sweeps=1, rule=rule))
        rose[rule] += (
            np.diff([objective(Z, *state, w) for state in states]).max() > 1e-9
        )

line, N = np.arange(4.0)[:, None], np.eye(4, 2)  # points 0 and 1 are lower points
g = np.array([[0, 0], [0, 0], [0.5, 0.5], [0.5, 0.5]]) ** 2  # 2 and 3 are shared
b = prototypes(line, np.zeros((2, 1)), N, g, 0.5)
lower, _ = costs(1, line, b, N, g, 0.5)
nearest = squared(line, b)[1].argmin()

# %% tags=["hide-input"]
claim(
    "RCM-I's printed membership rule gives the memberships that minimise its objective.",
    f"On {counted(n_trials, 'random set')} of eight points, some sweep raised $J$ in "
    f"{counted(rose[printed], 'run')}. With the exact costs, that happened in {rose[exact]}.",
    computed=[rose[printed] > 0, rose[exact] == 0],
    expected=[True, True],
    verdict="not reproduced",
    source="The paper",
    kind="theorem",
)
claim(
    "RFCM-I's printed membership rule minimises its objective under its constraints.",
    "Its costs are exact, but a lower point must join the cluster of least cost, which the "
    f"text leaves unsaid. For the point at 1, the nearest cluster costs {lower[nearest]:.2f} "
    f"and the best {lower.min():.2f}. The point's whole row of $u$ must also become zero, "
    "where the paper's last formula zeroes one entry.",
    computed=lower[nearest] > lower.min(),
    expected=True,
    verdict="holds with a qualification",
    source="The paper",
    kind="theorem",
)

# %% [markdown]
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four points lie on a line. Those at 0 and 8 form the first lower approximation, the one
# at 14 forms the second, and the one at 10 is in both boundaries. At $w = 1/2$, find the
# prototypes, and then make one sweep from left to right. Which points move?

# %% [markdown] tags=["hint"]
# **Hint.**
# At $w = 1/2$, a pair across a cluster's regions costs the average of its two squared
# distances to the prototype, and a pair within a region costs twice its $D$. Each point
# sees the moves that were made before its turn.

# %% [markdown] tags=["solution"]
# **Solution.**
# The prototypes are $(4 + 10)/2 = 7$ and $(14 + 10)/2 = 12$. After the point at 0 has
# stayed where it is, the point at 8 has these costs:
#
# $$
# \begin{aligned}
# \ell_1 &= (1 + 9)/2 + 2 \cdot 8^2 = 133, \\
# \ell_2 &= (16 + 4)/2 + 2 \cdot 6^2 = 82, \\
# s_1 &= (49 + 1)/2 + 2 \cdot 2^2 = 33, \\
# s_2 &= (4 + 16)/2 + 2 \cdot 2^2 = 18 .
# \end{aligned}
# $$
#
# As $33 + 18 < 82$, it joins the boundary, although it is almost on the first prototype.
# The point at 10 now shares that region, and does better in the second lower
# approximation. The code gives every turn.

# %% tags=["solution"]
line = np.array([[0.0], [8], [10], [14]])
N = np.array([[1.0, 0], [1, 0], [0, 0], [0, 1]])
g = np.array([[0.0, 0], [0, 0], [1, 1], [0, 0]])
b, turns = prototypes(line, np.zeros((2, 1)), N, g, 0.5), []
for i in range(4):
    lower, share = costs(i, line, b, N, g, 0.5)
    N[i], g[i] = exact(i, line, b, N, g, 0.5)
    turns.append([line[i, 0], *lower, share.sum(), objective(line, b, N, g, 0.5)])
np.testing.assert_allclose([*b.ravel(), *turns[1][1:4]], [7, 12, 133, 82, 33 + 18])
np.testing.assert_array_equal(N, [[1, 0], [0, 0], [0, 1], [0, 1]])
table(
    ["Point", r"$\ell_1$", r"$\ell_2$", "$s_1 + s_2$", "$J$ after"],
    [[f"{value:g}" for value in turn] for turn in turns],
)

# %% [markdown]
# ### 2. Costs without pairs (medium)
#
# Each cost is made of sums $\sum_j a_j \|x_j - y\|^2$, where $a$ is a column of $N$ or
# $g$, and $y$ is a point or a prototype. Compute such a sum from three totals of the
# region, without its points. How long does a sweep then take?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_region_sum(rng, n):
    X, a = rng.integers(-9, 10, (4, n)), rng.integers(1, 9, 4) / 4
    y = rng.integers(-9, 10, n) / 2
    totals = a.sum(), a @ X, a @ (X**2).sum(axis=1)
    return (*totals, y), a @ ((X - y) ** 2).sum(axis=1)


# %% tags=["exercise"]
def region_sum(M, S, T, y):
    """Return Σ a_j ‖x_j − y‖², given M = Σ a_j, S = Σ a_j x_j and T = Σ a_j ‖x_j‖².

    M and T are numbers. S and y have shape (d,).
    """
    return ...


def check_region_sum(region_sum):
    expect(
        region_sum(2.0, np.array([4.0, 2]), 14.0, np.array([1.0, 2])),
        8,
        "for the points (1, 0) and (3, 2), and y = (1, 2)",
        {
            "Every point contributes ‖y‖², so multiply it by M.": 3,
            "The cross term of a square has a factor 2.": 16,
            "The cross term is subtracted.": 40,
            "That is the mean, and we want the sum.": 4,
        },
    )
    expect(
        region_sum(0.5, np.array([0.5, 1, 1]), 4.5, np.array([0.0, 0, 1])),
        3,
        "for the point (1, 2, 2) with weight 0.5, and y = (0, 0, 1)",
    )
    expect(region_sum(0.0, np.zeros(2), 0.0, np.ones(2)), 0, "for an empty region")


exercise("region-sum", region_sum, check_region_sum)

# %% [markdown] tags=["hint"]
# **Hint.**
# Expand $\|x_j - y\|^2$ into three terms, and take $y$ outside each sum.

# %% [markdown] tags=["solution"]
# **Solution.**
# Expanding the square gives
#
# $$
# \begin{aligned}
# &\sum_j a_j \|x_j - y\|^2 \\
# &\quad = T - 2\, y \cdot S + M\, \|y\|^2 .
# \end{aligned}
# $$
#
# When a point moves, we subtract it from its old regions' totals and add it to the new
# ones', so a sweep takes time in proportion to $n\,C\,d$, like a step of k-means. This is
# what the library does, after centring the data to keep rounding small.


# %% tags=["solution"]
def region_sum(M, S, T, y):
    return T - 2 * y @ S + M * y @ y


verify(region_sum)
a, y = model.lower_[:, 0], X[-1]
by_totals = region_sum(a.sum(), a @ X, a @ (X**2).sum(axis=1), y)
np.testing.assert_allclose(by_totals, a @ ((X - y) ** 2).sum(axis=1))
say(f"For one of our regions, the totals and the points both give {by_totals:.2f}.")

# %% [markdown]
# ### 3. Twice the data (medium)
#
# Repeat every point twice. What happens to the costs, and how must $\lambda$ change if
# ERFCM-I is to give the same degrees? Check whether the library's default does that.

# %% [markdown] tags=["hint"]
# **Hint.**
# Count the terms in $s_{ci}$, and see in what combination $s$ and $\lambda$ enter the
# degrees.

# %% [markdown] tags=["solution"]
# **Solution.**
# A cost sums over the other points, so it doubles, apart from the small term for a
# point's own copy. The degrees depend on $s/\lambda$, so $\lambda$ must double too,
# although in entropy FCM it would not have to. The default is a multiple of k-means' $J$,
# which also doubles.

# %% tags=["solution"]
with quoting_warnings():
    once, twice = (
        TypeIRoughCMeans(n_clusters, boundary="entropy", init=start[0]).fit(Z)
        for Z in (X, np.repeat(X, 2, axis=0))
    )
say(
    rf"$\lambda$ goes from {once.lam_:.1f} to {twice.lam_:.1f}. The boundary holds "
    f"{once.boundary_.mean():.0%} of the points before, and "
    f"{twice.boundary_.mean():.0%} after."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Type I sums over pairs of points. <span>The pairs across a cluster's two regions give
#   Lingras's prototype, and the pairs within a region keep it compact.</span>
# - <span>A point's costs depend on the other points, so points move in turn.</span> With the exact
#   costs, $J$ never rises.
# - A region's cost grows with the square of its size. <span>Type I favours clusters of equal
#   size, and its fuzzy forms call about half of every cluster a boundary.</span>
#
# **Sources.** RCM-I, SRCM-I and RFCM-I are from section 3 of
# [*Various Types of Objective-Based Rough Clustering*](https://doi.org/10.1007/978-3-319-47557-8_5),
# which we call the paper. We worked from its text and equations, without its algorithm
# listings, so the order of the updates, the start and the defaults are ours. The
# prototype formula is from
# [Lingras and West (2004)](https://doi.org/10.1023/B:JIIS.0000029668.88665.1A). The three
# groups and the overlapping pair are from the live slides of Ubukata's ISCIIA 2026 talk.

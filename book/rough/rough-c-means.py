# %% [markdown] slideshow={"slide_type": "slide"}
# # Rough c-means
#
# <span>[Fuzzy c-means](../cmeans/fuzzy-c-means.ipynb) tells you that a point has degree 0.62
# in a cluster. Is it in, or not? To act on the answer you would rather be told yes, no
# or perhaps.</span> In classification, the freedom to say "perhaps" is called a **reject option**.
#
# **Rough c-means** (RCM) sorts the points that way. In this chapter you will
#
# - describe a cluster by its certain members and its possible ones;
# - meet four thresholds for "possible", and write one of your own;
# - compare two ways to move the prototypes;
# - see what is lost when updates are not derived from an objective.

# %% tags=["parameters"]
beta = 0.35  # β, the slack, from 0 to 10 (wider than the data)
lower_weight = 0.7  # w, for the classic prototype update, from 0 to 1
seed = 0  # for the starts of the runs that compare data sets, at least 0

# %%
import warnings

import numpy as np
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning

from protolab import FuzzyCMeans, KMeans, RoughCMeans, datasets, plot
from protolab.lesson import (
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
from protolab.rough import upper_approximation

plot.use_style()

# %% tags=["hide-input"]
if not 0 <= beta <= 10:
    raise ValueError(f"beta must be from 0 to 10; got {beta}.")
if not 0 <= lower_weight <= 1:
    raise ValueError(f"lower_weight must be from 0 to 1; got {lower_weight}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_overlap()
start = X[[47, 3]]  # the talk's start: two points of the left group

fuzzy = FuzzyCMeans(2, m=2, init=start).fit(X)
with quoting_warnings():
    rough = RoughCMeans(2, beta=beta, init=start, tol=0).fit(X)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Rough c-means: certainly in, or possibly in", "lecture": true}
fig, axes = plot.panels("FCM: degrees", "RCM: certain or possible", share=True)
plot.memberships(X, fuzzy.membership_, fuzzy.cluster_centers_, ax=axes[0])
plot.rough(X, rough.upper_, rough.cluster_centers_, ax=axes[1])
show(
    fig,
    "Left: doubt fades in gradually. <span>Right: a coloured point is certainly in its "
    "cluster, and a white diamond is possibly in either.</span>",
    talk="The degrees of FCM beside the boundary of RCM",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Describe each cluster by two sets"}
# ## Certain and possible members
#
# [Rough set theory](rough-sets.ipynb#lower-and-upper-approximations) deals with a set whose
# members we can't list exactly by enclosing it between two sets whose members we can.
#
# - <span>The **lower approximation** holds the points that are *certainly* in it.</span>
# - <span>The **upper approximation** holds those that are *possibly* in it, the certain ones
#   included.</span>
#
# <span>The points that are possible but not certain form the **boundary**, and we also call
# them *undecided*.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Admit every prototype that is nearly the nearest", "lecture": true}
# We have $n$ points and $C$ prototypes. <span>Point $x_i$ is at distance
# $d_{ci} = \|x_i - b_c\|$ from prototype $b_c$.</span> k-means admits only the nearest prototype, at
# $d_i^{\min} = \min_k d_{ki}$. <span>RCM admits every prototype that is *nearly* as near as the nearest,
# within a **slack** $\beta \ge 0$:</span>
#
# $$
# \overline u_{ci} = 1 \iff
# d_{ci} \le \underbrace{d_i^{\min}}_{\text{nearest}} + \underbrace{\beta}_{\text{slack}} .
# $$
#
# Otherwise $\overline u_{ci} = 0$. <span>The **upper membership** $\overline u_{ci}$ says whether point $i$ is
# possibly in cluster $c$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A point is either certain or undecided"}
# Because the nearest prototype always passes the test, there are only two cases.
#
# - <span>**One cluster passes.** The point has no other option, so it is in that cluster's
#   lower approximation.</span>
# - <span>**Several pass.** The point is in the boundary of each, and in no lower approximation.</span>
#
# <span>What decides is the point's **gap**, the distance to its second nearest prototype less
# $d_i^{\min}$.</span> The point is in a boundary if its gap is at most $\beta$.


# %%
def distances(X, b):
    """Return d, where d[i, c] is ‖x_i − b_c‖. One feature at a time is fastest."""
    return np.sqrt(sum((X[:, k] - b[:, [k]]) ** 2 for k in range(X.shape[1]))).T


nearest, second = np.sort(distances(X, rough.cluster_centers_), axis=1).T
gaps = second - nearest
np.testing.assert_array_equal(gaps <= beta, rough.upper_.all(axis=1))
say(f"The gap is at most {beta:g} for {(gaps <= beta).sum()} of the {len(X)} points.")

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "One star within reach: certain. Two: undecided", "lecture": true}
central = np.flatnonzero(np.abs(X[:, 1]) < 0.8)
examples = [central[abs(gaps[central] - g).argmin()] for g in (beta + 0.6, beta / 2)]
cases = ["certain" if gaps[i] > beta else "in the boundary" for i in examples]
fig, axes = plot.panels(
    *map("Gap {:.2f}: {}".format, gaps[examples], cases), share=True
)
for ax, i in zip(axes, examples):
    ax.scatter(*X.T, s=8, color="#d5d5d5", linewidths=0)
    plot.prototypes(rough.cluster_centers_, ax).scatter(*X[i], s=45, color=plot.INK)
    plot.circle(X[i], nearest[i], ax, line="-")
    plot.circle(X[i], nearest[i] + beta, ax)
show(
    fig,
    "The test, as the black point sees it. <span>The solid circle reaches the nearest "
    f"prototype, and the dashed circle is β = {beta:g} wider.</span> The point possibly belongs "
    "to every star whose centre is on or inside the dashed circle.",
    talk="The slack around one point",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Four meanings of “nearly as near”"}
# ## Four thresholds
#
# Adding a slack is Lingras's rule, but it is only one meaning of "nearly as near".
# Peters's rule multiplies by a ratio instead, *generalised* RCM (GRCM)
# does both, and *exponentiated* RCM (ExRCM) adds an exponent.
# <span>The rules draw on a slack $\beta$, a ratio $\alpha \ge 1$ and an exponent $p > 0$.</span>
#
# | Rule | Point $i$ is possibly in cluster $c$ if |
# | --- | --- |
# | Lingras | $d_{ci} \le d_i^{\min} + \beta$ |
# | Peters | $d_{ci} \le \alpha\, d_i^{\min}$ |
# | GRCM | $d_{ci} \le \alpha\, d_i^{\min} + \beta$ |
# | ExRCM | $d_{ci}^{\,p} \le (\alpha\, d_i^{\min})^p + \beta^p$ |
#
# <span>ExRCM contains all the others.</span> Setting $p = 1$ gives GRCM, and then $\alpha = 1$ gives
# Lingras's rule, or $\beta = 0$ gives Peters's. So if we take the $p$-th root of both
# sides, one **threshold** on $d_{ci}$ serves for all four.


# %% slideshow={"slide_type": "slide", "headline": "One threshold serves all four rules"}
def threshold(d_min, alpha, beta, p):
    """Return how far a prototype may be from a point whose nearest is at d_min."""
    return ((alpha * d_min) ** p + beta**p) ** (1 / p)


def possible(X, b, alpha=1, beta=0, p=1):
    """Return the upper memberships: [i, c] is True if point i may be in cluster c."""
    d = distances(X, b)
    d_min = d.min(axis=1, keepdims=True)
    return (d == d_min) | (d <= threshold(d_min, alpha, beta, p))


# %% [markdown]
# The test `d == d_min` admits the nearest prototype even if rounding puts the threshold
# just below it. To compare the rules, we fix three prototypes and test places all over
# the plane.

# %%
fixed = np.array([[-1, 0.55], [1, 0.65], [0.05, -0.85]])
rules = {
    "Lingras": {"alpha": 1, "beta": 0.5, "p": 1},
    "Peters": {"alpha": 1.4, "beta": 0, "p": 1},
    "GRCM": {"alpha": 1.25, "beta": 0.3, "p": 1},
    "ExRCM": {"alpha": 1, "beta": 0.9, "p": 2},
}

probes = np.random.default_rng(0).uniform(-3, 3, (10_000, 2))
d = distances(probes, fixed)
d_min = d.min(axis=1, keepdims=True)
as_written = {
    "Lingras": d <= d_min + 0.5,
    "Peters": d <= 1.4 * d_min,
    "GRCM": d <= 1.25 * d_min + 0.3,
}
mismatches = sum(
    (upper_approximation(probes, fixed, **rules[name]) != upper).sum()
    for name, upper in as_written.items()
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Each rule draws its own boundary, in white"}
title = "{}: α = {alpha:g}, β = {beta:g}, p = {p:g}".format
titles = [title(name, **rule) for name, rule in rules.items()]
fig, axes = plot.panels(*titles, columns=2, height=2.8, share=True)
for ax, rule in zip(axes, rules.values()):
    plot.regions(lambda Z, r=rule: possible(Z, fixed, **r), (-3, 3, -2.4, 2.4), ax=ax)
    plot.prototypes(fixed, ax=ax)
show(
    fig,
    "Each tinted region is the lower approximation of the star inside it, and white is the boundary.",
    talk="The boundaries that the four thresholds draw round three prototypes",
)

# %% tags=["hide-input"]
claim(
    "GRCM and ExRCM generalise the thresholds of Lingras and of Peters.",
    "ExRCM's test, with the matching parameters, was compared with each of the other "
    f"three at {len(probes):,} random places. They differed {mismatches} times.",
    computed=mismatches,
    expected=0,
    kind="definition",
)

# %% [markdown]
# Lingras's boundary widens with distance, and a ratio makes it widen faster, until it
# surrounds the clusters. With $p = 2$ and $\alpha = 1$ it is made of straight strips, for a
# reason that the [next chapter](exrcm-shapes.ipynb#where-the-edge-is) gives.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Prototypes follow to a mean of shared points", "lecture": true}
# ## Two ways to move the prototypes
#
# A boundary point belongs to several clusters, so how hard should it pull on each?
#
# **Share each point.** <span>Split each point equally among its clusters, which gives the
# **normalised membership** $\tilde u_{ci}$, and take the weighted mean:</span>
#
# $$
# \tilde u_{ci} = \frac{\overline u_{ci}}{\sum_k \overline u_{ki}},
# \qquad
# b_c = \frac{\sum_i \tilde u_{ci}\, x_i}{\sum_i \tilde u_{ci}} .
# $$
#
# <span>A point in two clusters thus counts ½ in each.</span> This is the talk's update, and the
# library's default.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Or they follow to a mix of two means"}
# **Mix two means.** The classic update is from Lingras and West. <span>Average the lower
# approximation and the boundary separately, and mix the two with a weight $w$ between
# 0 and 1:</span>
#
# $$
# \begin{aligned}
# b_c = {}& w \cdot \text{lower mean} \\
# &+ (1 - w) \cdot \text{boundary mean} .
# \end{aligned}
# $$
#
# If one of the two is empty, we use the mean of the other. With either update, a
# prototype that has no points at all stays where it is.
#
# ## From scratch
#
# We test, move, and repeat until nothing moves. We also cap the iterations, because
# [the loop may never end](#it-can-cycle).


# %% slideshow={"slide_type": "slide", "headline": "Both updates, in NumPy"}
def follow(X, b, upper, w=None):
    """Return the next prototypes. Without w, share each point."""
    b, count = b.copy(), upper.sum(axis=1)  # how many clusters each point may be in
    for c in np.flatnonzero(upper.any(axis=0)):
        lower, boundary = upper[:, c] & (count == 1), upper[:, c] & (count > 1)
        if w is None:
            share = upper[:, c] / count
            b[c] = share @ X / share.sum()
        elif lower.any() and boundary.any():
            b[c] = w * X[lower].mean(axis=0) + (1 - w) * X[boundary].mean(axis=0)
        else:
            b[c] = X[upper[:, c]].mean(axis=0)
    return b


# %% slideshow={"slide_type": "slide", "headline": "Test, move, and repeat until nothing moves"}
def rough_c_means(X, b, w=None, **rule):
    """Run RCM from b, and return the last prototypes and upper memberships."""
    for _ in range(100):
        upper = possible(X, b, **rule)
        moved = follow(X, b, upper, w)
        if np.array_equal(moved, b):
            break
        b = moved
    return b, upper


# %%
classic = RoughCMeans(2, beta=beta, lower_weight=lower_weight, init=start, tol=0)
with quoting_warnings():
    classic.fit(X)

updates = {"Shared points": rough, "Mixed means": classic}
for name, model in updates.items():
    if model.stop_reason_ == "converged":
        b, upper = rough_c_means(X, start, model.lower_weight, beta=beta)
        np.testing.assert_allclose(model.cluster_centers_, b, atol=1e-12)
        np.testing.assert_array_equal(model.upper_, upper)
        say(
            f"{name}: ours and the library's agree. The prototypes end "
            f"{np.linalg.norm(b[0] - b[1]):.2f} apart, with a boundary of size "
            f"{upper.all(axis=1).sum()}."
        )

# %% [markdown]
# So long as a cluster has both kinds of member, the classic update takes no notice of
# their numbers: a boundary of one point gets the same weight $1 - w$ as a boundary of a
# hundred, and can pull the prototypes far. With shared points, the boundary's weight
# grows with its size, and that is the update we use from here on.
#
# ## Try it
#
# The lab runs the code above. Drag the prototypes or turn $\alpha$, $\beta$ and $p$, and
# the regions follow. To try a threshold of your own, open the code and rewrite the one
# line of `threshold`: for instance, `d_min + beta / (1 + d_min)` is a slack that fades
# with distance.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Try it: drag the prototypes, turn the slack", "lecture": true}
def view(X, start, **rule):
    def picture(title, b):
        panel = sketch.plane(title).regions(lambda Z: possible(Z, b, **rule))
        return panel.rough(X, possible(X, b, **rule)).stars(b)

    b, upper = rough_c_means(X, start, **rule)
    shared = upper.all(axis=1)
    sizes = *upper[~shared].sum(axis=0), shared.sum()
    end = "RCM ends with {} and {} certain members, and {} undecided.".format(*sizes)
    if shared.all() and rule == {"alpha": 1, "beta": first_beta, "p": 1}:
        end += " Solved: the stars have merged, and no update can part them."
    elif shared.all():
        end += f" Now do that with α = 1, β = {first_beta:.3g} and p = 1."
    return picture("Your prototypes", start), picture("Where RCM takes them", b), end


first_beta = beta
if rough.stop_reason_ == "converged":
    assert (
        f" {rough.upper_.all(axis=1).sum()} undecided" in view(X, start, beta=beta)[2]
    )
lab(
    "rough-c-means",
    view,
    X=Points(X, most=600),
    start=Handles("prototype", start),
    alpha=Dial("ratio α", 1.0, np.arange(1, 3.01, 0.05)),
    beta=Dial("slack β", beta, np.arange(0, 2.01, 0.05)),
    p=Dial("exponent p", 1.0, [0.5, 0.75, 1.25, 1.5, 2, 3, 4, 8, 16]),
    question="as the slack β grows, will the two stars on the right move apart, stay put or draw together?",
    challenge="Without turning a dial, drag the prototypes so that RCM ends with no certain member at all.",
    caption="Tinted regions are certain. The rings are your prototypes, from which the run on the right starts.",
)

# %% [markdown]
# ## The four thresholds at work
#
# Now let the prototypes move under each of the four rules, at the settings of the talk's
# live slides.

# %%
settings = rules | {"Lingras": {"alpha": 1, "beta": beta, "p": 1}}
fits = {}
for name, rule in settings.items():
    with quoting_warnings():
        fits[name] = RoughCMeans(2, init=start, tol=0, **rule).fit(X)

counts = [fit.upper_.all(axis=1).sum() for fit in fits.values()]
ends = [np.array(sorted(fit.cluster_centers_.tolist())) for fit in fits.values()]
table(
    ["Rule", "Left prototype", "Right prototype", "Boundary"],
    [
        [name, *(f"({x:.4f}, {y:.4f})" for x, y in end), count]
        for name, end, count in zip(fits, ends, counts)
    ],
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The rules leave different points undecided"}
titles = [title(name, **rule) for name, rule in settings.items()]
fig, axes = plot.panels(*titles, columns=2, share=True, height=2.7)
for ax, model in zip(axes, fits.values()):
    plot.rough(X, model.upper_, model.cluster_centers_, ax=ax)
show(
    fig,
    "The rules differ in which points they leave undecided. A ratio, α above 1, widens "
    "the boundary most where a point is far from both stars.",
    talk="The four thresholds on the overlapping groups",
)

# %% tags=["hide-input"]
claim(
    r"RCM extracts a clear boundary, the points in both clusters, and $\alpha$, $\beta$ and $p$ adjust how.",
    f"Of {len(X)} points in two overlapping groups, the boundary holds "
    f"{'; '.join(map('{} ({})'.format, counts, titles))}.",
    computed=[[count, *end.flat] for count, end in zip(counts, ends)],
    expected=[
        [16, -0.0816, 0.0005, 2.3950, 0.0036],
        [24, -0.0553, -0.0053, 2.4022, 0.0091],
        [32, -0.0209, -0.0046, 2.4171, 0.0087],
        [12, -0.0672, -0.0040, 2.4135, 0.0079],
    ],
    tolerance=1e-4,
    kind="experiment",
)

# %% [markdown]
# ## What $\beta$ does
#
# At $\beta = 0$ only the nearest prototype passes, apart from exact ties, so RCM is
# k-means. Let us start from the k-means prototypes, and let $\beta$ grow.

# %%
crisp = KMeans(2, init=start, tol=0).fit(X).cluster_centers_
slacks = np.arange(10) / 5
runs = {slack: rough_c_means(X, crisp, beta=slack) for slack in slacks}
np.testing.assert_allclose(runs[0][0], crisp)

sizes = {slack: upper.all(axis=1).sum() for slack, (_, upper) in runs.items()}
apart = {slack: np.linalg.norm(b[0] - b[1]) for slack, (b, _) in runs.items()}
table([r"$\beta$", *(f"{s:g}" for s in slacks)], [["Boundary", *sizes.values()]])


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "From k-means, let the slack β grow"}
def draw(slack):
    fig, (ax,) = plot.panels("The clusters at the end of the run", height=3.4)
    plot.rough(X, runs[slack][1], runs[slack][0], ax=ax)
    return fig


slider(
    draw,
    slacks,
    lambda s: f"β = {s:.1f}: {sizes[s]} in the boundary, stars {apart[s]:.2f} apart",
    question="where are the two stars when the boundary holds every point?",
    caption="The stars creep together, and then both land on the mean of the data.",
    start=2,
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Too wide a slack merges the prototypes"}
# The boundary grows steadily at first, and then jumps to take every point. The jump comes
# from feedback. <span>A shared point pulls on both prototypes and draws them together, so the
# gaps shrink, and still more points are shared.</span>
#
# <span>By the triangle inequality, no gap can exceed the distance between the two prototypes:</span>
#
# $$
# |d_{0i} - d_{1i}| \le \|b_0 - b_1\| .
# $$
#
# <span>Once they are within $\beta$ of each other, every point is in both clusters.</span> Both
# prototypes then go to the same mean, and never part. That also solves the lab's challenge.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: no threshold suits all data"}
# ## Where it fails
#
# ### No threshold suits all data
#
# <span>The slack is a length, so its meaning changes with the data's units.</span> <span>A ratio has no
# units, but in many dimensions all distances are alike.</span> Even a modest ratio then
# admits several prototypes. This **concentration of distances** is part of the **curse of
# dimensionality**. We try both on Digits, whose 64 features are pixels, with the ink
# measured from 0 to 16 and then from 0 to 1. The library's
# [default](../reference/defaults.md#rough-c-means), `"auto"`, sets the slack from the
# gaps themselves.

# %% slideshow={"slide_type": "fragment"}
digits = load_digits().data
tables = {"Overlap": (X, 2), "Digits": (digits, 10), "Digits / 16": (digits / 16, 10)}
choices = [{"beta": 0.35}, {"alpha": 1.4, "beta": 0}, {"beta": "auto"}]

rows = []
for name, (data, C) in tables.items():
    pilot = KMeans(C, tol=0, random_state=seed).fit(data).cluster_centers_
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        models = [RoughCMeans(C, init=pilot, **rule).fit(data) for rule in choices]
    undecided = [model.upper_.sum(axis=1) > 1 for model in models]
    rows.append([name, *(f"{each.mean():.1%}" for each in undecided)])

say("<span>The share of the points that end in a boundary:</span>")
table(["Data", r"$\beta = 0.35$", r"$\alpha = 1.4$", '"auto"'], rows)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Is there an objective behind RCM?"}
# ### It can cycle
#
# k-means and FCM are *block coordinate descent*: each update minimises one $J$ over one
# block of variables. RCM's updates we simply wrote down. Is there a $J$ behind them? <span>The natural guess weights each squared distance by the point's share:</span>
#
# $$
# J = \sum_i \sum_c \tilde u_{ci}\, d_{ci}^2 .
# $$
#
# By the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), the update with shared
# points does minimise this over the prototypes. <span>But the threshold does not minimise $J$
# over the memberships, since giving each point wholly to its nearest prototype would do
# better.</span>

# %%
b, J = start, []
for _ in range(20):
    upper = possible(X, b, beta=0.35)
    shares = upper / upper.sum(axis=1, keepdims=True)
    J.append((shares * distances(X, b) ** 2).sum())  # after the points attach
    b = follow(X, b, upper)
    J.append((shares * distances(X, b) ** 2).sum())  # after the prototypes follow

changes = np.diff(J)
say(f"Update {changes.argmax() + 1} raises this $J$ by {changes.max():.2f}.")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a run can cycle"}
# <span>Might some cleverer $J$ fall whenever the prototypes move? One run that comes back to
# where it has been is enough to rule that out, because no quantity can fall at every step
# of a round trip.</span> Here are two such runs. The first uses the classic update with
# Lingras's rule, on the three groups of the k-means chapter. The second uses the talk's
# update with Peters's rule, on four points that you can
# [follow by hand](#exercises).


# %%
def period(X, b, w=None, **rule):
    """Return how many iterations apart a run repeats itself. 1 means that it stops."""
    visited = []
    while b.tolist() not in visited:
        visited.append(b.tolist())
        b = follow(X, b, possible(X, b, **rule), w)
    return len(visited) - visited.index(b.tolist())


blobs = datasets.load_blobs()
mixed = period(blobs, blobs[:3], w=0.7, beta=0.1)

line, pair = np.array([[0.0], [3], [8], [10]]), np.array([[2.0], [7]])
shared = period(line, pair, alpha=3)

with quoting_warnings():  # the library notices a cycle, and stops
    RoughCMeans(2, alpha=3, beta=0, init=pair).fit(line)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Two runs that never stop"}
claim(
    "No objective falls at every iteration of RCM with the classic update, nor of RCM with the talk's update and Peters's rule.",
    f"A run of the first enters a cycle of {mixed} iterations, and a run of the second a cycle of {shared}.",
    computed=[mixed, shared],
    expected=[2, 2],
    source="This book",
    kind="theorem",
)

# %% [markdown]
# Neither example covers the talk's update with $\alpha = 1$, which includes Lingras's
# rule and is the library's default. That can cycle too, though very rarely. A
# [later chapter](rcm-objective.ipynb#the-rule-can-cycle) shows how, and finds a close
# relative that has an objective.
#
# So RCM comes with no promise to stop, and with no number by which to rank two runs. That
# is why the library starts it from a good k-means result, and gives it no `objective_`.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: it sees only distances"}
# ### It sees only distances
#
# <span>The test asks where the prototypes are, but never where the other points are. So a
# point deep inside a wide group can be put in doubt, while one alone in empty space is
# called certain.</span> *Certain* means only that no other prototype comes close, and whether
# such points are also more often *correct* is a
# [question for experiment](../practice/is-doubt-useful.ipynb).
# [Rough sets](rough-sets.ipynb#neighbourhoods) ask the neighbours instead.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four points lie on a line at 0, 3, 8 and 10, and the prototypes are at 2 and 7. Use
# Peters's rule with $\alpha = 3$ and shared points. Which point is undecided, and where do
# the prototypes go? Then do two more iterations.

# %% [markdown] tags=["hint"]
# **Hint.**
# A point is undecided if its larger distance is at most three times its smaller one. It
# then counts ½ in both the numerator and the denominator of each mean.

# %% [markdown] tags=["solution"]
# **Solution.**
# The pairs of distances are (2, 7), (1, 4), (6, 1) and (8, 3), so only the point at 10
# is undecided. The prototypes go to
#
# $$
# \begin{aligned}
# b_0 &= (0 + 3 + \tfrac12 \cdot 10) / 2.5 = 3.2, \\
# b_1 &= (8 + \tfrac12 \cdot 10) / 1.5 \approx 8.67 .
# \end{aligned}
# $$
#
# Now 10 is certain, but 0 is undecided, since $8.67 \le 3 \cdot 3.2$. That pulls the
# prototypes back to 2 and 7.2, where 10 is undecided again, and so on for ever.

# %% tags=["solution"]
b, rows = pair, []
for iteration in (1, 2, 3):
    upper = possible(line, b, alpha=3)
    b = follow(line, b, upper)
    rows.append([iteration, line[upper.all(axis=1)].item(), *b.ravel()])

by_hand = [[1, 10, 3.2, 13 / 1.5], [2, 0, 2, 7.2], [3, 10, 3.2, 13 / 1.5]]
np.testing.assert_allclose(rows, by_hand)
table(
    ["Iteration", "Undecided", "$b_0$", "$b_1$"],
    [[f"{value:.3g}" for value in row] for row in rows],
)

# %% [markdown]
# ### 2. A boundary of a given size (medium)
#
# You have time to check $k$ doubtful points. With the prototypes fixed, find the smallest
# slack at which Lingras's rule leaves at least $k$ points undecided.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_slack_for(rng, n):
    X, b = rng.integers(-9, 10, (n, 2)) / 2, rng.integers(-9, 10, (n // 2 + 1, 2)) / 2
    gaps = sorted(sorted(row)[1] - min(row) for row in distances(X, b))
    k = int(rng.integers(1, n + 1))
    return (X, b, k), gaps[k - 1]


# %% tags=["exercise"]
def slack_for(X, b, k):
    """Return the smallest β that leaves at least k rows of X undecided.

    X has shape (n, d), and the prototypes b have shape (C, d), with C at least 2.
    """
    return ...


def check_slack_for(slack_for):
    X, b = np.array([[1.0], [4], [7], [4.5]]), np.array([[0.0], [10]])
    expect(
        slack_for(X, b, 2),
        2,
        "for the points 1, 4, 7 and 4.5, prototypes at 0 and 10, and k = 2",
        {"Use distances, not their squares.": 20, "NumPy counts from 0.": 4},
    )
    expect(
        slack_for(np.array([[0.0, 0]]), np.array([[0.0, 9], [3, 4], [2, 0]]), 1),
        3,
        "for one point whose prototypes are 9, 5 and 2 away, and k = 1",
        {"A gap is between the two nearest prototypes.": 7, "Sort the distances.": 4},
    )


exercise("slack-for", slack_for, check_slack_for, given=[distances])

# %% [markdown] tags=["hint"]
# **Hint.**
# At what slack does one particular point become undecided?

# %% [markdown] tags=["solution"]
# **Solution.**
# A point becomes undecided when $\beta$ reaches its gap, so the answer is the $k$-th
# smallest gap.


# %% tags=["solution"]
def slack_for(X, b, k):
    d = np.sort(distances(X, b), axis=1)
    return np.sort(d[:, 1] - d[:, 0])[k - 1]


verify(slack_for)
slack = slack_for(X, crisp, 30)
assert possible(X, crisp, beta=slack + 1e-9).all(axis=1).sum() == 30
say(f"At the k-means prototypes, a slack of {slack:.3f} leaves 30 points undecided.")

# %% [markdown]
# ### 3. FCM in disguise (medium)
#
# With two clusters and fixed prototypes, call a point doubtful if its larger FCM degree is
# at most $t$. Which of the four thresholds is this?

# %% [markdown] tags=["hint"]
# **Hint.**
# Divide one degree by the other, so that their common denominator cancels.

# %% [markdown] tags=["solution"]
# **Solution.**
# Let $u$ be the larger degree, and $d'$ the distance to the other prototype.
# In FCM, $u / (1 - u) = (d' / d^{\min})^{2/(m-1)}$. The left side grows with $u$, so
# $u \le t$ exactly when $d' \le \alpha\, d^{\min}$, with
#
# $$
# \alpha = \Bigl(\frac{t}{1 - t}\Bigr)^{(m-1)/2} .
# $$
#
# It is Peters's rule, although the two methods still move their prototypes differently.

# %% tags=["solution"]
t = 0.65
alpha = (t / (1 - t)) ** ((fuzzy.m_ - 1) / 2)
by_degree = fuzzy.membership_.max(axis=1) <= t
by_ratio = possible(X, fuzzy.cluster_centers_, alpha=alpha).all(axis=1)

np.testing.assert_array_equal(by_degree, by_ratio)
say(rf"With $\alpha$ = {alpha:.3f}, both pick the same {by_ratio.sum()} points.")

# %% [markdown]
# ### 4. Peters's discs (hard)
#
# Take two prototypes a distance $L$ apart. Show that under Peters's rule, with
# $\alpha > 1$, each lower approximation is a disc, and find its centre and radius.

# %% [markdown] tags=["hint"]
# **Hint.**
# Put one prototype at the origin, square the test, and complete the square in $x$. The
# lab shows the discs if you set $\beta = 0$ and raise $\alpha$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Put one prototype at the origin and the other at $b$, with $\|b\| = L$. A
# point is certainly in the first cluster if $\|x - b\| > \alpha \|x\|$. Square, and expand:
#
# $$
# (\alpha^2 - 1)\,\|x\|^2 + 2\, x \cdot b < L^2 .
# $$
#
# Divide by $\alpha^2 - 1$, and add $L^2 / (\alpha^2 - 1)^2$ to both sides to complete the
# square:
#
# $$
# \Bigl\| x + \frac{b}{\alpha^2 - 1} \Bigr\| < \frac{\alpha L}{\alpha^2 - 1} .
# $$
#
# This is a disc, centred behind the prototype, and its edge is a **circle of
# Apollonius**. Any point far enough away is in the boundary, so Peters's rule never calls
# a distant outlier certain.

# %% tags=["solution"]
b, alpha = np.array([[0.0, 0.0], [2.0, 0.0]]), 1.4
centre, radius = -b[1] / (alpha**2 - 1), alpha * 2 / (alpha**2 - 1)

Z = np.random.default_rng(0).uniform(-6, 6, (10_000, 2))
certain = ~possible(Z, b, alpha=alpha)[:, 1]
np.testing.assert_array_equal(certain, np.linalg.norm(Z - centre, axis=1) < radius)
say(f"A disc of radius {radius:.2f} holds exactly the {certain.sum()} certain points.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>A rough cluster has certain members and possible ones.</span> They form its lower and
#   upper approximations, and the difference is its boundary.
# - <span>Points **attach** to every prototype that is nearly the nearest.</span> One threshold, with
#   $\alpha$, $\beta$ and $p$, covers the four rules.
# - <span>Prototypes **follow** to a mean of shared points, or to a mix of two means.</span>
# - <span>Too wide a threshold merges the prototypes.</span> What is too wide depends on the data.
# - <span>RCM is a rule. Both updates can cycle, so no objective falls at every step.</span>
#
# **Sources.** Rough sets are due to [Pawlak (1982)](https://doi.org/10.1007/BF01001956).
# The thresholds are those of
# [Lingras and West (2004)](https://doi.org/10.1023/B:JIIS.0000029668.88665.1A),
# [Peters (2006)](https://doi.org/10.1016/j.patcog.2006.02.002), Ubukata, Notsu and Honda
# (2017) for GRCM, and
# [Okimoto, Ubukata and Honda (2026)](https://doi.org/10.1007/978-981-92-5644-0_13) for
# ExRCM. The overlapping groups and the figures' settings are from the live slides of
# Ubukata's ISCIIA 2026 talk. Digits is the copy that ships with scikit-learn.

# %% [markdown] slideshow={"slide_type": "slide"}
# # Rough clusters with an objective: type II
#
# <span>Run [rough c-means](../rough/rough-c-means.ipynb), also called rough k-means, from two
# starts, and you may well get two answers. Which should you keep?</span>
#
# k-means would keep the one with the lower $J$, but rough c-means was written down as a
# rule, and comes with no $J$. It [can cycle](../rough/rcm-objective.ipynb#the-rule-can-cycle), so no
# objective falls at each of its steps. The three chapters of this part therefore start from an
# objective, and derive the rule from it. They follow *Various Types of Objective-Based Rough
# Clustering*, which we call **the paper**, and we begin with its simplest type. You will
#
# - write an objective whose best memberships are rough, and derive its two updates;
# - find Peters's ratio test inside it, and with that a formula for new points;
# - work out the weights at which it is just k-means, or just fuzzy c-means.

# %% tags=["parameters"]
n_clusters = 3  # how many prototypes, C, from 2 to 15 (one check tries 2^C choices)
lower_weight = 0.8  # w for the hard method, above 0 and below 1
fuzzy_weight = 0.4  # w for the fuzzy method, above 0 and below 1
m = 2.0  # the fuzzifier, above 1 and at most 100
n_starts = 30  # how many random starts the surveys try, at least 2
seed = 0  # for those starts, at least 0

# %%
import itertools
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import rand_score

from protolab import KMeans, RoughCMeans, TypeIIRoughCMeans, datasets, plot
from protolab.lesson import (
    Dial,
    Handles,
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
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 2 <= n_clusters <= 15:
    raise ValueError(f"n_clusters must be from 2 to 15; got {n_clusters}.")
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
def fit_anyway(model, X):
    """Fit with no warning, where we expect some runs to cycle or to merge prototypes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return model.fit(X)


X = datasets.load_blobs()
rng = np.random.default_rng(seed)
# Four prototypes for three groups, so that there are several fair answers.
starts = [rng.choice(X, 4, replace=False) for _ in range(n_starts)]
by_rule = [  # Peters's threshold, with the classic update
    fit_anyway(RoughCMeans(len(b), alpha=1.4, beta=0, lower_weight=0.75, init=b), X)
    for b in starts
]
# Count the different answers. Numbering the same clusters differently is no new answer.
answers = len({frozenset(map(tuple, run.upper_.T)) for run in by_rule})
unlike = min(by_rule, key=lambda run: rand_score(run.labels_, by_rule[0].labels_))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Rough c-means has no J to choose between runs"}
fig, axes = plot.panels("From one start", "From another", share=True, height=3.5)
for ax, run in zip(axes, (by_rule[0], unlike)):
    plot.rough(X, run.upper_, run.cluster_centers_, ax=ax)
show(
    fig,
    "<span>Rough c-means with 4 prototypes, twice. White diamonds are boundary points.</span> "
    + (
        "Both runs obey the rule, which gives no reason to prefer either."
        if answers > 1
        else "These starts happen to agree. Raise `n_starts` to find two that don't."
    ),
)

# %% [markdown]
# You could invent a score and rank the answers afterwards, but the rule makes no attempt to lower
# it, and may walk past a better answer. We want one number that drives the loop and judges the result.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What counts as a rough partition?
#
# <span>There are $n$ points $x_i$ and $C$ prototypes $b_c$, at distances
# $d_{ci} = \|x_i - b_c\|$.</span>
#
# <span>A rough cluster has a **lower approximation** of certain members, and an **upper
# approximation** of possible ones. The possible members that are not certain form its
# **boundary**.</span> Lingras and West set three conditions.
#
# - **C1.** A point is in at most one lower approximation.
# - **C2.** A point in a cluster's lower approximation is also in its upper one.
# - **C3.** A point is in no lower approximation exactly when it is in two or more upper ones.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each point has two kinds of choice"}
# An objective needs numbers. <span>Let $N_{ci}$ be 1 if point $i$ is in the lower approximation of
# cluster $c$, and $u_{ci}$ be 1 if it is in the boundary.</span> Both are 0 otherwise, so **in this
# part, $u$ stands for the boundary alone.** The upper membership is $N_{ci} + u_{ci}$, which makes C2 true.
#
# <span>Call a point's $C$ values its **row**.</span> C1 and C3 leave two kinds of choice:
#
# | The point is | Its row of $N$ | Its row of $u$ |
# |---|---|---|
# | a **lower point** | a single 1 | all 0 |
# | a **boundary point** | all 0 | two or more 1s |

# %% [markdown] slideshow={"slide_type": "slide", "headline": "RCM-II: one objective, two kinds of membership"}
# ## The objective
#
# A boundary point adds at least two squared distances to the error, where a lower point adds one.
# If all distances counted alike, the best partition would need no boundary. <span>Pick a **lower
# weight** $w$ between 0 and 1, and weight the two kinds of membership differently:</span>
#
# $$
# J = \sum_{i=1}^{n} \sum_{c=1}^{C} \bigl(\,
# \underbrace{w\, N_{ci}}_{\text{lower}} +
# \underbrace{(1 - w)\, u_{ci}}_{\text{boundary}} \,\bigr)\, d_{ci}^2 .
# $$
#
# This is **type-II rough c-means**, or RCM-II, and its boundary of 0s and 1s is called **hard**.
# <span>As $J$ is to be made small, $w$ is a penalty on being certain.</span> We lower $J$ by **block
# coordinate descent**, as in k-means: fix one block of variables, find the best value of the other, and repeat.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the prototypes, choose the memberships
#
# <span>Each point can choose alone, as it appears only in its own term,
# $\sum_c (N_{ci}\, \ell_{ci} + u_{ci}\, s_{ci})$. Here $\ell$ is the **cost** of joining a
# *lower* approximation, and $s$ that of a *share* in a boundary:</span>
#
# $$
# \ell_{ci} = w\, d_{ci}^2, \qquad s_{ci} = (1 - w)\, d_{ci}^2 .
# $$
#
# A lower point adds one $\ell$ to $J$, so it should pick the smallest. A boundary point
# adds two or more $s$, and because no cost is negative, a third never helps.
#
# <span>**Each point takes the smallest $\ell$ or the two smallest $s$, whichever costs less.**</span>
# The next two chapters keep this rule and change only the costs.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "When two shares cost less than being certain"}
# Both costs rank the clusters by distance, and we give ties to the boundary. <span>A point at distances
# $d_{(1)}$ and $d_{(2)}$ from its nearest and second-nearest prototypes is a boundary point when</span>
#
# $$
# (1 - w)\,\bigl(d_{(1)}^2 + d_{(2)}^2\bigr) \le w\, d_{(1)}^2 .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the memberships, choose the prototypes
#
# <span>Prototype $b_c$ appears only in $\sum_i a_{ci}\|x_i - b_c\|^2$, with the weights
# $a_{ci} = w N_{ci} + (1 - w)\, u_{ci}$.</span> <span>By the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), its best place is the weighted mean:</span>
#
# $$
# b_c = \frac{\sum_i a_{ci}\, x_i}{\sum_i a_{ci}} .
# $$
#
# A prototype with no points stays where it is. Since neither update can raise $J$, and
# there are finitely many rough partitions, the loop ends just as k-means does.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "From scratch: each point takes the cheaper choice"}
def squared(X, b):
    return ((X[:, None] - b) ** 2).sum(axis=2)  # [i, c] is d_ci²


def memberships(d2, w):
    """Return the best N and u for these squared distances."""
    rank = d2.argsort(kind="stable").argsort(kind="stable")  # 0 for the nearest
    N, u = rank == 0, rank <= 1  # each point's two candidates
    certain = w * (N * d2).sum(axis=1) < (1 - w) * (u * d2).sum(axis=1)
    return N & certain[:, None], u & ~certain[:, None]


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the two updates, in turn"}
def rcm_2(X, b, w):
    """Run RCM-II from the prototypes b. After each update, yield b, N, u and J."""
    d2 = squared(X, b)
    while True:
        N, u = memberships(d2, w)
        a = w * N + (1 - w) * u
        yield b, N, u, (a * d2).sum()
        means = b.copy()
        for c in np.flatnonzero(a.any(axis=0)):
            means[c] = a[:, c] @ X / a[:, c].sum()
        if np.abs(means - b).max() < 1e-12:
            return
        b, d2 = means, squared(X, means)
        yield b, N, u, (a * d2).sum()


# %% [markdown]
# We run it beside the library, and then test the derivation by brute force: of all the
# choices in the table, does any cost a point less than the one that it was given?

# %%
start = X[np.linspace(0, len(X) - 1, n_clusters, dtype=int)]  # evenly spaced rows
b, N, u, J = list(rcm_2(X, start, lower_weight))[-1]  # after the last update

model = TypeIIRoughCMeans(n_clusters, lower_weight=lower_weight, init=start)
with quoting_warnings():
    steps = list(model.iter_fit(X))
np.testing.assert_allclose(model.cluster_centers_, b)
np.testing.assert_array_equal(model.lower_, N)
np.testing.assert_array_equal(model.boundary_membership_, u)
say(f"The two agree, at $J$ = {J:.4f}.")


def improvable(d2, N, u, w):
    """Count the points for which some legal choice costs less than N and u do."""
    choices = np.array(list(itertools.product([0, 1], repeat=n_clusters)))
    choices = choices[choices.any(axis=1)]  # one 1 is a row of N; more are a row of u
    weights = np.where(choices.sum(axis=1) == 1, w, 1 - w)
    least = (weights * (d2 @ choices.T)).min(axis=1)
    return (least < ((w * N + (1 - w) * u) * d2).sum(axis=1) - 1e-9).sum()


beaten = improvable(squared(X, b), N, u, lower_weight)
rises = (np.diff([step.objective for step in steps]) > 1e-9).sum()

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A boundary appears, and J never rises"}
fig, (left, right) = plot.panels(
    f"RCM-II at w = {lower_weight:g}", "The objective", height=3.4
)
plot.rough(X, model.upper_, model.cluster_centers_, ax=left)
plot.objective(steps, ax=right)
show(
    fig,
    "Left: where the run ends. Right: J after each update. <span>We put in no rule for the "
    "boundary: a point is a diamond only if that choice adds least to J.</span>",
)
claim(
    "RCM-II's best memberships come from comparing the nearest lower approximation "
    "with the two nearest boundaries, and its best prototypes are weighted means.",
    f"Trying all {2**n_clusters - 1} legal choices for each of {len(X)} "
    f"points improved on the rule for {beaten} of them. $J$ rose in {rises} of "
    f"{len(steps) - 1} updates.",
    computed=[beaten, rises],
    expected=[0, 0],
    source="The paper",
    kind="theorem",
)

# %% [markdown]
# ## What the weight does
#
# The lab runs `rcm_2` on the talk's two overlapping groups, from the talk's start.

# %%
overlap = datasets.load_overlap()
talk_start = overlap[[3, 47]]


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "What the weight does"}
def view(X, start, w):
    merged = 2 * (1 - w) * ((X - X.mean(axis=0)) ** 2).sum()  # both stars on the mean
    for b, N, u, J in rcm_2(X, start, w):
        plane = sketch.plane().rough(X, N | u).lines(start, b, "grey").stars(b)
        plane.regions(lambda Z, b=b: np.logical_or(*memberships(squared(Z, b), w)))
        words = f"J = {J:.2f}. In the boundary: {u.any(axis=1).sum()} of {len(X)}."
        if not u.any():
            words += f" This is k-means, whose own J is {J / w:.2f}."
        elif np.allclose(b, b[0]):
            words += " The stars have merged."
        elif w >= 0.85 and merged - J > 1e-6:
            words += f" Solved: merged stars would have J = {merged:.2f}."
        yield plane, words


lab(
    "rough-type-2",
    view,
    X=Points(overlap, most=600),
    start=Handles("start", talk_start),
    w=Dial("weight w", 0.75, np.arange(50, 100) / 100),
    question="as the lower weight $w$ grows, will the tinted lower approximations grow or shrink?",
    challenge="Turn w up to 0.85, where this start ends with the stars merged. Then "
    "drag the rings until the run keeps two clusters, and ends at a lower J.",
    caption="A point in a tinted region is a lower point, and one outside them is a "
    "boundary point. Because w is a penalty, the tinted regions shrink as it grows.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Peters's ratio test is inside the objective"}
# ### The ratio test
#
# <span>In the test for a boundary point, move $(1 - w)\, d_{(1)}^2$ to the right:</span>
#
# $$
# (1 - w)\, d_{(2)}^2 \le (2w - 1)\, d_{(1)}^2 .
# $$
#
# <span>For $w \le 1/2$, no distance above zero can pass. Otherwise divide, and take square roots:</span>
#
# $$
# d_{(2)} \le \alpha\, d_{(1)}, \qquad \alpha = \sqrt{\frac{2w - 1}{1 - w}} .
# $$
#
# This is **Peters's ratio test**. It was [a sensible guess](../rough/rough-c-means.ipynb#four-thresholds)
# in rough c-means, and is here the exact way to lower an objective.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Below w = 2/3, RCM-II is k-means"}
# <span>Since $d_{(2)} \ge d_{(1)}$, the test needs $\alpha \ge 1$, which means
# $2w - 1 \ge 1 - w$, or $w \ge 2/3$. With a smaller weight every point is a lower point,
# and $J$ is $w$ times the $J$ of k-means.</span> So **for $w < 2/3$, RCM-II is k-means**, and at
# $2/3$ itself only exact ties are in the boundary. We check this on the three groups.

# %% slideshow={"slide_type": "fragment"}
home = KMeans(n_clusters, init=start, tol=0).fit(X).cluster_centers_
hard = {
    w: fit_anyway(TypeIIRoughCMeans(n_clusters, lower_weight=w, init=home), X)
    for w in (0.65, 0.8, 0.97)
}
np.testing.assert_allclose(hard[0.65].cluster_centers_, home)
sizes = [f"{run.boundary_.mean():.0%} at $w$ = {w}" for w, run in hard.items()]
say(f"<span>The boundary holds {sizes[0]}, {sizes[1]} and {sizes[2]}.</span>")

# %% [markdown]
# In classification, declining to label a doubtful point is called the **reject option**. A
# boundary does the same, and also names the two clusters between which the point is torn.
#
# RCM-II still differs from Peters's rule in two ways. It keeps only the two nearest
# clusters, where the rule keeps every cluster within the ratio. And it fixes how much a
# boundary point counts in a mean: $(1 - w)/w$ times as much as a lower point.
#
# ## Now restarts can be ranked
#
# We go back to the starts of the first figure, and answer our opening question.

# %%
runs = [
    fit_anyway(TypeIIRoughCMeans(len(b), lower_weight=lower_weight, init=b), X)
    for b in starts
]
runs.sort(key=lambda run: run.objective_)
ends = [run.objective_ for run in runs]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Now restarts can be ranked"}
fig, (left, right) = plot.panels("Where each run ends", "The run we keep", height=3.4)
left.plot(range(1, n_starts + 1), ends, "o", markersize=4)
left.set(xlabel="run, from best to worst", ylabel="J")
left.locator_params(axis="x", integer=True)
plot.rough(X, runs[0].upper_, runs[0].cluster_centers_, ax=right)
show(
    fig,
    "<span>RCM-II can have local minima too, but it can tell them apart.</span> In the library, "
    "`n_init` sets the number of runs, and the lowest J is kept.",
)
claim(
    "What an objective-based method finds depends strongly on its start, and the "
    "objective says which result is better. Lingras's rough k-means is not built on an "
    "objective, and so lacks that guide.",
    f"From {n_starts} starts with 4 prototypes, RCM-II ended at $J$ from {ends[0]:.1f} "
    f"to {ends[-1]:.1f}. From the same starts, rough k-means with the classic update "
    f"gave {counted(answers, 'partition')}, and no number to rank by.",
    computed=[answers > 1, ends[-1] > 1.01 * ends[0]],
    expected=[True, True],
    source="The paper",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "RFCM-II lets a boundary point lean"}
# ## A fuzzy boundary
#
# A hard boundary point is in two clusters equally, even if it leans toward one. <span>Give a
# boundary point's row of $u$ degrees that sum to 1, as in [fuzzy c-means](../cmeans/fuzzy-c-means.ipynb) (FCM).</span>
# Lower points stay as they were. <span>With a fuzzifier $m > 1$, put $g_{ci} = u_{ci}^m$ in the place of $u_{ci}$:</span>
#
# $$
# J = \sum_{i=1}^{n} \sum_{c=1}^{C}
# \bigl(w\, N_{ci} + (1 - w)\, g_{ci}\bigr)\, d_{ci}^2 .
# $$
#
# This is type-II rough fuzzy c-means, **RFCM-II**. We call $g$ the **boundary weight**; for a hard
# boundary it is just $u$. The prototypes are weighted means again, with $g$ for $u$.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A boundary point takes FCM's degrees"}
# The costs $\ell$ and $s$ have not changed. <span>Dropping the index $i$, a boundary point must
# minimise $\sum_c u_c^m s_c$, which is [FCM's problem](../cmeans/fuzzy-c-means.ipynb#two-updates)
# with $s_c$ for $d_c^2$.</span> So
#
# $$
# u_c = \frac{s_c^{-1/(m-1)}}{Z}, \quad Z = \sum_k s_k^{-1/(m-1)} .
# $$
#
# <span>The factor $1 - w$ cancels, so these are exactly FCM's degrees.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "What a fuzzy boundary row costs"}
# <span>Raising the formula for $u_c$ to the power $m - 1$ gives $u_c^{m-1} s_c = Z^{1-m}$, the same
# for every $c$. So the whole row costs</span>
#
# $$
# \sum_c u_c^m s_c = \sum_c u_c\, Z^{1-m} = Z^{1-m} .
# $$
#
# <span>We may read $Z^{1-m}$ off the nearest cluster, which has the largest degree, $u_{\max}$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Certainty is a threshold on the largest degree"}
# <span>The boundary row costs $u_{\max}^{m-1} (1 - w)\, d_{(1)}^2$, against $w\, d_{(1)}^2$ for the
# lower approximation. The distance cancels, and the point is a lower point when</span>
#
# $$
# u_{\max} > \Bigl(\frac{w}{1 - w}\Bigr)^{1/(m-1)} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The weight has three ranges"}
# **A point is certain when its largest FCM degree passes a threshold.** <span>The largest degree lies
# between $1/C$ and 1. The threshold is 1 at $w = 1/2$, and $1/C$ when $(1 - w)/w = C^{m-1}$.</span>
#
# | Weight | Threshold | RFCM-II is |
# |---|---|---|
# | $w < 1/(1 + C^{m-1})$ | below $1/C$: all pass | k-means |
# | in between | some may pass | rough |
# | $w \ge 1/2$ | 1 or more: none pass | FCM |

# %%
settings = {"n_clusters": n_clusters, "boundary": "fuzzy", "m": m, "init": home}
with quoting_warnings():
    fuzzy = TypeIIRoughCMeans(lower_weight=fuzzy_weight, **settings).fit(X)

edge = 1 / (1 + n_clusters ** (m - 1))
grid = np.linspace(0.02, 0.6, 59).round(2)
scan = [fit_anyway(TypeIIRoughCMeans(lower_weight=w, **settings), X) for w in grid]
shares = np.array([run.boundary_.mean() for run in scan])

assert not shares[grid < edge].any()
for w, run in zip(grid, scan):
    if w > 0.5:  # only a point exactly on a prototype is lower, as we explain below
        assert np.allclose(squared(X, run.cluster_centers_)[run.lower_], 0)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "RFCM-II runs from k-means to FCM"}
fig, (left, right) = plot.panels(
    f"RFCM-II at w = {fuzzy_weight:g}, m = {m:g}", "Points in the boundary", height=3.4
)
plot.rough(X, fuzzy.upper_, fuzzy.cluster_centers_, ax=left)
for low, high, name in ((0, edge, "k-means"), (0.5, 0.6, "FCM")):
    right.axvspan(low, high, color="#eeeeee")
    if high - low > 0.03:  # room for the name
        right.text((low + high) / 2, 50, name, ha="center", va="center", rotation=90)
right.plot(grid, 100 * shares, ".-")
right.set(xlabel="lower weight, w", ylabel="%", xlim=(0, 0.6), ylim=(-3, 103))
show(
    fig,
    (
        "Left: each diamond holds FCM's degrees. "
        if fuzzy.boundary_.any()
        else "Left: every point passes the threshold, so there is no boundary. "
    )
    + "<span>Right: the grey ranges come from the derivation, and the curve from fitting.</span> "
    f"The method can be rough only between w = {edge:g} and 0.5.",
)

# %% [markdown]
# ### A trace of membership
#
# C3 wants a boundary point in two clusters or more, so a fuzzy row such as $(1, 0)$
# breaks it although it sums to 1. Yet that is the best row when one cost is zero, and it
# also appears when $m$ is so near 1 that the other degrees round to zero.
#
# If a lower approximation costs no more, the library puts the point there, which is why
# a point exactly on a prototype is a lower point even for $w \ge 1/2$. Otherwise it gives
# the runner-up a **trace** of membership, $10^{-30}$. The row is then legal, and $J$ is
# the same to every digit that the computer keeps. `boundary_membership_` holds the traces, and
# `membership_` leaves them out.
#
# ### Why $N$ must be 0 or 1
#
# The paper's constraints for RFCM-II ask only that no membership be negative, and that
# $\sum_c (N_{ci} + u_{ci}) = 1$. So a point could give a part $t$ of itself to a lower
# approximation, and share the rest by FCM's degrees. That is not rough in the sense of C1 to C3,
# so we keep $N$ at 0 or 1, but it can cost less than either choice that the update compares.

# %%
w, d2 = 0.4, np.array([1, 4])
t = np.linspace(0, 1, 601)
shared = np.outer(1 - t, [0.8, 0.2])  # the rest, by FCM's degrees at m = 2
cost = w * t * d2[0] + (1 - w) * shared**2 @ d2

# %% tags=["hide-input"]
claim(
    "RFCM-II's membership update minimises its objective under the stated constraints.",
    "It does if lower memberships are 0 or 1, as in the paper's other methods, but the "
    "printed constraints also allow fractions. At $w$ = 0.4 and $m$ = 2, a point at "
    f"distances 1 and 2 costs {cost[-1]:.3f} as a lower point and {cost[0]:.3f} as a "
    f"boundary point, but {cost.min():.3f} with a lower membership of "
    f"{t[cost.argmin()]:.2f}. From there the update would raise $J$.",
    computed=[cost[-1], cost[0], cost.min()],
    expected=[0.4, 0.48, 19 / 60],
    tolerance=1e-9,
    verdict="holds with a qualification",
    source="The paper",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The ratio test also classifies new points"}
# ## The classification function
#
# A **classification function** gives the memberships of an **out-of-sample** point $x$, one that
# the fit never saw. For k-means it is "the nearest prototype": we hold the fitted model still,
# and give $x$ the row that would add least to $J$. The paper's conclusion says that its
# own methods' functions cannot be derived analytically, and leaves them to future work.
#
# But nothing in our membership update needed the point to be one of the data, so the ratio test
# *is* the classification function of RCM-II. <span>A new point $x$, at distances $d_c = \|x - b_c\|$,
# gets these memberships, where a bracket is 1 when true and 0 when false:</span>
#
# $$
# \begin{aligned}
# N_c(x) &= [d_c = d_{(1)}]\; [d_{(2)} > \alpha\, d_{(1)}], \\
# u_c(x) &= [d_c \le d_{(2)}]\; [d_{(2)} \le \alpha\, d_{(1)}] .
# \end{aligned}
# $$
#
# Here tied distances are ranked by index, and $\alpha$ is 0 for $w \le 1/2$. In the same
# way, FCM's degrees and their threshold are the function of RFCM-II. We test the formula
# on new points, by brute force and against the library's `predict_membership`.

# %%
w, new = 0.8, rng.uniform(-2, 5, size=(500, 2))
alpha = np.sqrt((2 * w - 1) / (1 - w))
d = np.sqrt(squared(new, hard[w].cluster_centers_))
first, second = np.sort(d)[:, [0]], np.sort(d)[:, [1]]
doubtful = second <= alpha * first
N, u = (d == first) & ~doubtful, (d <= second) & doubtful

np.testing.assert_array_equal(hard[w].predict_membership(new) > 0, N | u)
wrong = improvable(d**2, N, u, w)

# %% tags=["hide-input"]
claim(
    "The classification functions of its algorithms, which give an unknown point's "
    "membership in each cluster, are impossible to derive analytically, and so cannot "
    "be shown explicitly.",
    "With the fitted prototypes held still, as for k-means and FCM, RCM-II's function "
    f"is the ratio test, in closed form. Of {len(new)} new points, brute force found a "
    f"better row for {wrong}.",
    computed=wrong,
    expected=0,
    verdict="not reproduced",
    source="The paper",
    kind="theorem",
)

# %% [markdown]
# The paper does not define the function by an equation. If it meant the memberships after
# *refitting* with $x$ among the data, we know of no formula for those, even for k-means.
# In the usual sense, [type I](rough-type-1.ipynb#new-points) and the
# [non-metric models](rough-non-metric.ipynb#a-newcomer) have explicit functions too.
#
# ## Where it fails
#
# ### A large weight rewards merged prototypes
#
# If two prototypes lie in the same place, each of their points ties, and costs
# $2\,(1 - w)\, d_{(1)}^2$ as a boundary point. For $w > 2/3$ that is less than
# $w\, d_{(1)}^2$, and the saving can outweigh a much worse fit. Take $C = 2$, and let $T$
# be the sum of squared distances to the mean of all the data. With both prototypes on
# that mean, $J = 2\,(1 - w)\, T$.

# %% slideshow={"slide_type": "slide", "headline": "Where it fails: a large w merges the prototypes"}
T = ((overlap - overlap.mean(axis=0)) ** 2).sum()
grid = np.linspace(0.6, 0.98, 39)
scan = [TypeIIRoughCMeans(2, lower_weight=w, random_state=seed) for w in grid]
found = np.array([fit_anyway(run, overlap).objective_ for run in scan])
merged = 2 * (1 - grid) * T

fig, (ax,) = plot.panels("Two overlapping groups")
ax.plot(grid, found, ".-", label="RCM-II from the k-means start")
ax.plot(grid, merged, label="both prototypes on the mean")
ax.set(xlabel="lower weight, w", ylabel="J", ylim=(0, 1.5 * found.max()))
ax.legend(loc="lower left")
show(
    fig,
    f"<span>From about w = {grid[merged <= found + 1e-6][0]:.2f}, finding no clusters at all "
    "has the lower J, and a little later even a run from k-means slides into it.</span> The "
    "library warns when prototypes merge.",
)

# %% [markdown]
# ### $J$ cannot choose the weight
#
# The same figure shows $J$ falling to zero as $w$ nears 1, where the answer is useless.
# Each $w$ defines a different objective, so compare runs only at the same $w$.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: far away is “in between”"}
# ### Far away is "in between"
#
# <span>Seen from far enough, all prototypes are about equally distant, so an outlier passes the ratio
# test although it lies between no clusters. With many features most points are in that position.</span>
# So the library's [default](../reference/defaults.md#type-ii) lowers the weight when the boundary is too wide.
#
# ### One weight does two jobs
#
# $w$ sets both the width of the boundary and its pull on the prototypes. [Lingras's
# prototype](../rough/rough-c-means.ipynb#two-ways-to-move-the-prototypes) keeps these apart, as you choose
# its mix of the lower and boundary means. The [next chapter](rough-type-1.ipynb) finds an objective for that.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four points lie on a line, at 0, 3, 5 and 9, with prototypes at 1 and 8. At $w = 3/4$,
# find the memberships, then the new prototypes, and $J$ after each update.

# %% [markdown] tags=["hint"]
# **Hint.**
# For each point, compare $3/4$ of the smaller squared distance with $1/4$ of the sum of
# both. The same two fractions are the weights in the means.

# %% [markdown] tags=["solution"]
# **Solution.**
#
# | Point | As a lower point | In the boundary |
# |---|---|---|
# | 0 | **3/4** | (1 + 64)/4 |
# | 3 | **12/4** | (4 + 25)/4 |
# | 5 | 27/4 | **(16 + 9)/4** |
# | 9 | **3/4** | (64 + 1)/4 |
#
# Only the point at 5 joins the boundary, and the bold costs add up to $J = 43/4$. In the
# means a lower point counts three times as much as a boundary point, so the prototypes
# become $(3 \cdot 0 + 3 \cdot 3 + 5)/7 = 2$ and $(5 + 3 \cdot 9)/4 = 8$. Then
# $J = \tfrac34 (4 + 1 + 1) + \tfrac14 (9 + 9) = 9$.

# %% tags=["solution"]
updates = rcm_2(np.array([[0.0], [3], [5], [9]]), np.array([[1.0], [8]]), 3 / 4)
_, N, u, before = next(updates)  # the memberships
b, _, _, after = next(updates)  # the prototypes
np.testing.assert_allclose([*u.any(axis=1), before], [0, 0, 1, 0, 43 / 4])
np.testing.assert_allclose([*b.ravel(), after], [2, 8, 9])
say(f"`rcm_2` agrees: $J$ goes from {before:g} to {after:g}.")

# %% [markdown]
# ### 2. Ask for a boundary of a given size (medium)
#
# As $w$ grows with the prototypes held still, the points enter the boundary one by one.
# Write the function that gives the weight at which each enters. Then use it, with the
# k-means prototypes `home`, to put about a fifth of the points in the boundary in one fit.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_entry_weights(rng, n):
    d2 = rng.integers(1, 40, (rng.integers(1, 5), n)) / 2
    return (d2,), [1 - min(row) / (min(row) + sum(sorted(row)[:2])) for row in d2]


# %% tags=["exercise"]
def entry_weights(d2):
    """Return, for each point, the least w at which it is a boundary point.

    d2 has shape (n, C), and holds the squared distances to the prototypes.
    """
    return ...


def check_entry_weights(entry_weights):
    expect(
        entry_weights(np.array([[1.0, 4], [9, 9]])),
        [5 / 6, 2 / 3],
        "for the squared distances (1, 4) and (9, 9)",
        {
            "d2 is squared already.": [17 / 18, 2 / 3],
            "The costs use squared distances, so take no root.": [3 / 4, 2 / 3],
            "That is 1 − w.": [1 / 6, 1 / 3],
            "That is α². Now solve for w.": [4, 1],
        },
    )
    expect(
        entry_weights(np.array([[6.0, 3, 1]])),
        [4 / 5],
        "for the squared distances (6, 3, 1)",
        {
            "Sort each row first.": [3 / 5],
            "A boundary point joins only its two nearest clusters.": [10 / 11],
        },
    )
    expect(
        entry_weights(np.array([[0.0, 4]])),
        [1],
        "for a point on a prototype, with the squared distances (0, 4)",
    )


exercise("entry-weights", entry_weights, check_entry_weights)

# %% [markdown] tags=["hint"]
# **Hint.**
# A point enters when its two choices cost the same. Solve that equation for $w$, without
# dividing by $d_{(1)}$, which may be zero.

# %% [markdown] tags=["solution"]
# **Solution.**
# Setting $(1 - w)(d_{(1)}^2 + d_{(2)}^2) = w\, d_{(1)}^2$ gives
#
# $$
# w = \frac{d_{(1)}^2 + d_{(2)}^2}{2\, d_{(1)}^2 + d_{(2)}^2} .
# $$
#
# We want the weight that a fifth of these values lie below. The result is approximate,
# because the prototypes then move.


# %% tags=["solution"]
def entry_weights(d2):
    first, second = np.sort(d2, axis=1)[:, :2].T
    return (first + second) / (2 * first + second)


verify(entry_weights)
w = np.quantile(entry_weights(squared(X, home)), 0.2)
with quoting_warnings():
    run = TypeIIRoughCMeans(n_clusters, lower_weight=w, init=home).fit(X)
say(f"$w$ = {w:.3f} puts {run.boundary_.mean():.0%} of the points in the boundary.")

# %% [markdown]
# ### 3. A safe weight (hard)
#
# Let $C = 2$. Using only $T$ and the $J$ of k-means, find a weight below which putting
# both prototypes on the mean can't be the best answer. Compare with the last figure.

# %% [markdown] tags=["hint"]
# **Hint.**
# You need not find the best rough partition. Any one that beats merging will do, and it
# may have an empty boundary.

# %% [markdown] tags=["solution"]
# **Solution.**
# Call the $J$ of k-means $J_\text{k}$. Its clusters, with every point a lower point, are
# a rough partition that costs $w\, J_\text{k}$. Merging costs $2\,(1 - w)\, T$, which is
# more when
#
# $$
# w < \frac{2T}{2T + J_\text{k}} .
# $$
#
# The clearer the clusters, the smaller $J_\text{k}$, and the nearer this is to 1. The
# curves in the figure cross later, because RCM-II's own boundary lowers its $J$ further.

# %% tags=["solution"]
safe = 2 * T / (2 * T + KMeans(2, random_state=seed).fit(overlap).objective_)
assert (found < merged)[grid < safe].all()
say(f"For the overlapping groups, any weight below {safe:.3f} is safe.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - In a rough partition, a point is in one lower approximation or in several boundaries.
# - Type II weights squared distances by $w$ in the first, and by $1 - w$ in the others.
#   <span>Points take the choice that costs less and prototypes move to weighted means, so $J$
#   never rises, and it ranks restarts.</span>
# - <span>RCM-II is k-means below $w = 2/3$. Above, it applies Peters's ratio test, which also
#   classifies new points.</span>
# - <span>RFCM-II puts a threshold on FCM's largest degree.</span> It is rough only for $w$ between
#   $1/(1 + C^{m-1})$ and $1/2$.
#
# **Sources.** The objectives and updates are from section 4 of
# [*Various Types of Objective-Based Rough Clustering*](https://doi.org/10.1007/978-3-319-47557-8_5),
# in *Fuzzy Sets, Rough Sets, Multisets and Clustering* (Springer, Studies in
# Computational Intelligence 671), and the remark on classification functions is from its
# section 6. We worked from its text and equations, without its algorithm listings, and read
# $\arg\min$ where it defines the nearest cluster by a $\min$. The
# [notation page](../reference/notation.md) translates its symbols into ours. The
# loop, the start, the defaults and the analysis of $w$ are ours. Rough k-means is from
# [Lingras and West (2004)](https://doi.org/10.1023/B:JIIS.0000029668.88665.1A), and the
# ratio test from [Peters (2006)](https://doi.org/10.1016/j.patcog.2006.02.002). The
# groups of points and the lab's start are from the live slides of Ubukata's ISCIIA 2026 talk.

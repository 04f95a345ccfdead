# %% [markdown] slideshow={"slide_type": "slide"}
# # An objective for rough c-means
#
# The talk replaces one rule after another by an objective, but it gives none for
# [rough c-means](rough-c-means.ipynb) (RCM). <span>We have seen RCM cycle with a ratio $\alpha > 1$.
# At $\alpha = 1$, with shared points, it seems always to stop. Is there an objective $J$ behind it?</span>
#
# There is none, but a close relative has one. In this chapter you will
#
# - prove that RCM has no objective, with six points and exact arithmetic;
# - find more cycles by linear programming, where random trials fail;
# - derive a method that keeps RCM's equal shares and always stops, and
#   [run the two side by side](#the-rule-beside-the-objective).

# %% tags=["parameters"]
n_trials = 100_000  # random runs of RCM, from 1 to 10,000,000
n_programs = 400  # linear programs that look for a cycle, at least 1
widen = 2.0  # the wide slack on real tables, as a multiple of the default, from 0 to 10
seed = 0  # for the trials, the programs and the starts, at least 0

# %%
import warnings
from fractions import Fraction

import numpy as np
from scipy.optimize import linprog
from scipy.spatial.distance import pdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from protolab import CMeans, KMeans, RoughCMeans, datasets, plot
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
    table,
    verify,
)
from protolab.lesson.studies import labelled_sets

plot.use_style()

# %% tags=["hide-input"]
if not 1 <= n_trials <= 10_000_000:
    raise ValueError(f"n_trials must be from 1 to 10,000,000; got {n_trials}.")
if n_programs < 1:
    raise ValueError(f"n_programs must be at least 1; got {n_programs}.")
if not 0 <= widen <= 10:
    raise ValueError(f"widen must be from 0 to 10; got {widen}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
six = np.array([[30, 0], [36, 80], [0, 44], [36, 46], [20, 15], [75, 9]])
six_start = np.array([[31, 14], [23, 46], [49, 45]])
with quoting_warnings():
    steps = list(RoughCMeans(3, beta=20, init=six_start, tol=0).iter_fit(six))
visited = [step.prototypes for step in steps if step.block == "prototypes"]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Six points on which RCM never stops"}
fig, axes = plot.panels("Odd iterations", "Even iterations", share=True, height=3.6)
for ax, b in zip(axes, visited):
    d = np.linalg.norm(six[:, None] - b, axis=2)
    upper = d <= d.min(axis=1, keepdims=True) + 20
    for i, c in np.argwhere(upper):
        ax.plot(*np.transpose([six[i], b[c]]), "-", color=plot.COLOURS[c], linewidth=1)
    plot.rough(six, upper, b, ax=ax)
show(
    fig,
    "Lingras's rule with β = 20. <span>A line joins each point to every cluster that it may be "
    "in.</span> The update moves the stars from their places on the left to those on the right, "
    "and then back again, for ever.",
    name="rcm-cycle",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The rule: test, share, move to the mean"}
# ## The rule can cycle
#
# Throughout, $\alpha = 1$. <span>With distances $d_{ci}$, a slack $\beta$ and an exponent $p$, point $i$
# is possibly in cluster $c$ if</span>
#
# $$
# d_{ci}^{\,p} \le (d_i^{\min})^p + \beta^p ,
# $$
#
# which is Lingras's rule at $p = 1$. <span>The point is shared equally among the clusters that
# pass, and each prototype moves to its weighted mean.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "One cycle rules out every objective"}
# <span>To prove that a run stops, we would look for a quantity that falls whenever the
# prototypes move, a **Lyapunov function**.</span> In k-means, $J$ is one.
#
# <span>One cycle shows that there is none, since nothing can fall at every step of a round trip.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Check the cycle in exact arithmetic"}
# <span>A cycle on a computer might be an accident of rounding, so we check it with
# fractions.</span> Means of fractions are fractions, and the only trouble is the square root in
# a distance.
#
# <span>Write $e = d_{ci}^2 - (d_i^{\min})^2 - \beta^2$. At $p = 2$ the test is $e \le 0$.</span>
#
# At $p = 1$, square both sides of the test to get $e \le 2 \beta\, d_i^{\min}$. If $e > 0$, both
# sides are at least 0, and we may square again. <span>At $p = 1$ a cluster thus passes if $e \le 0$ or
# $e^2 \le 4 \beta^2 (d_i^{\min})^2$, which needs no root.</span>


# %% slideshow={"slide_type": "slide", "headline": "The rule in NumPy, with no square root"}
def squared_distances(X, b):
    """Return d², as [..., i, c]. Any leading axes count separate problems."""
    return ((X[..., :, None, :] - b[..., None, :, :]) ** 2).sum(axis=-1)


def possible(X, b, beta, p):
    """Return the upper memberships for p = 1 or 2, without taking a root."""
    squared = squared_distances(X, b)
    nearest = squared.min(axis=-1, keepdims=True)
    e = squared - nearest - beta**2
    return e <= 0 if p == 2 else (e <= 0) | (e**2 <= 4 * beta**2 * nearest)


def follow(X, b, upper, weights=1):
    """Share out each point's weight, and return the means. An idle prototype stays."""
    pulls = upper * weights / upper.sum(axis=-1, keepdims=True)
    mass = pulls.sum(axis=-2)[..., None]
    return np.where(mass > 0, pulls.mT @ X / np.where(mass > 0, mass, 1), b)


# %%
def period(X, b, beta, p, weights=1):
    """Return how many iterations apart an exact run repeats. 1 means that it stops."""
    exact = np.vectorize(Fraction, otypes=[object])
    X, b, beta, weights = (exact(each) for each in (X, b, beta, weights))
    seen = []
    while b.tolist() not in seen:
        seen.append(b.tolist())
        b = follow(X, b, possible(X, b, beta, p), weights.reshape(-1, 1))
    return len(seen) - seen.index(b.tolist())


# %% [markdown]
# Here are the six points again, and three more examples. A point of weight $w$ stands for
# $w$ copies of it, so weights are only a short way to write a larger data set. One example
# has eleven points and $p = 2$, where borders are straight, and we will use it again.

# %%
# fmt: off
eleven = np.array([[69, 117], [8, 68], [51, 2], [1, 109], [2, 84], [52, 62],
                   [29, 14], [53, 71], [5, 92], [3, 99], [3, 120]])
eleven_start = np.array([[20, 78], [36, 77], [14, 69]])
examples = {
    "Six points": {"X": six, "b": six_start, "beta": 20, "p": 1},
    "Straight borders": {"X": eleven, "b": eleven_start, "beta": 30, "p": 2},
    "Two clusters": {
        "X": [[-372, 268], [3, -46], [-105, 82], [-97, -390], [-50, -49],
              [398, -368], [-38, -388], [-93, 155], [19, -42]],
        "weights": [347, 913, 999, 33, 200, 1, 141, 986, 904],
        "b": [[-96, 90], [-34, -43]], "beta": 131, "p": 1,
    },
    "On a line": {
        "X": [[0], [28], [34], [80], [96], [106], [108], [144]],
        "weights": [19, 2, 3, 2, 3, 4, 4, 4],
        "b": [[2], [47], [62], [117]], "beta": 20, "p": 1,
    },
}
# fmt: on
periods = {name: period(**example) for name, example in examples.items()}

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "More cycles, each checked exactly"}
say(
    "<span>The **period** is the number of iterations after which the prototypes repeat.</span>"
)
table(
    ["Example", "$C$", "Features", "$p$", "Period"],
    [
        [name, *np.shape(run["b"]), run["p"], periods[name]]
        for name, run in examples.items()
    ],
)

# %% tags=["hide-input"]
claim(
    r"No objective falls at every iteration of RCM with the talk's update and $\alpha = 1$, "
    "at $p = 1$ or at $p = 2$.",
    f"In exact arithmetic, {sum(length > 1 for length in periods.values())} of these "
    f"{len(periods)} runs come back to earlier prototypes without stopping.",
    computed=[*periods.values()],
    expected=[2, 2, 2, 2],
    source="This book",
    kind="theorem",
)

# %% [markdown]
# With only two clusters, there are two cases in which RCM can't cycle. One is $p = 2$, where
# it has the objective of the [last chapter's last exercise](exrcm-shapes.ipynb#exercises).
# The other is $p = 1$ with the points on a line, as Exercise 4 proves. Four clusters on a line
# can cycle, as the table shows. For three, we know of neither a cycle nor a proof that
# there is none.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Cycles are rare
#
# Should you worry? <span>Draw six points and three prototypes at random in the unit square,
# with a random slack, and count the runs that are still moving after 100 iterations.</span>


# %% slideshow={"slide_type": "fragment"}
def still_moving(rng, count):
    X, b = rng.random((count, 6, 2)), rng.random((count, 3, 2))
    beta = rng.uniform(0, 0.5, (count, 1, 1))
    for _ in range(100):
        after = follow(X, b, possible(X, b, beta, p=1))
        moved = (after != b).any(axis=(1, 2))
        X, b, beta = X[moved], after[moved], beta[moved]
    return len(X)


rng = np.random.default_rng(seed)
batches = np.diff([*range(0, n_trials, 10_000), n_trials])  # to save memory
endless = sum(still_moving(rng, count) for count in batches)
say(
    f"<span>Of {counted(n_trials, 'run')}, the number still moving is {endless}.</span>"
)

# %% [markdown] slideshow={"slide_type": "fragment"}
# So in practice RCM nearly always stops, and such trials could easily have persuaded us that
# it must. <span>To find something this rare, we have to build it.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Choose the cycle, then solve for the data"}
# ### A linear program finds them
#
# Turn the problem round: choose the cycle first, and then look for data that produce it.
# <span>Take two nearby sets of prototypes, $b$ and $b'$, and candidate points $x_i$ with
# unknown weights $w_i \ge 0$.</span> The prototypes alone fix each candidate's shares.
# <span>With shares $u$ under $b$ and $u'$ under $b'$, each set leads to the other if, for
# every cluster,</span>
#
# $$
# \begin{aligned}
# \sum_i w_i\, u_{ci}\, (x_i - b'_c) &= 0, \\
# \sum_i w_i\, u'_{ci}\, (x_i - b_c) &= 0 .
# \end{aligned}
# $$
#
# The first says that $b'_c$ is the weighted mean under the shares $u$, and the second that $b_c$
# is the mean under $u'$. <span>Both equations are linear in the weights.</span> To rule out empty clusters, we ask that
# each has a total weight of at least 1, which is a linear inequality. Finding the least
# total weight under such constraints is a **linear program**, and a solver either answers
# it or reports that no weights will do.


# %%
def weights_for_cycle(X, b, other, beta, p):
    """Return weights on X under which b and other lead to each other, or None."""
    balances, masses = [], []
    for here, there in [(b, other), (other, b)]:
        upper = possible(X, here, beta, p)
        u = upper / upper.sum(axis=1, keepdims=True)
        balances.append((u[:, :, None] * (X[:, None] - there)).reshape(len(X), -1))
        masses.append(u)
    balance, mass = np.hstack(balances).T, np.hstack(masses).T
    at_least_one = {"A_ub": -mass, "b_ub": -np.ones(len(mass))}
    balanced = {"A_eq": balance, "b_eq": np.zeros(len(balance))}
    return linprog(np.ones(len(X)), **at_least_one, **balanced).x


found = []
for _ in range(n_programs):
    b = rng.normal(size=(3, 2))
    spacing = pdist(b).mean()
    other = b + rng.normal(0, 0.03 * spacing, b.shape)
    beta = rng.uniform(0.5, 1) * spacing
    pool = rng.normal(b.mean(axis=0), 2 * spacing, (1500, 2))
    # Only points that change clusters can drive a cycle. Keep those, and a few others.
    keep = (possible(pool, b, beta, 1) != possible(pool, other, beta, 1)).any(axis=1)
    keep[:100] = True
    w = weights_for_cycle(pool[keep], b, other, beta, p=1)
    if w is not None:
        found.append(period(pool[keep][w > 0], b, beta, 1, w[w > 0]))
say(
    f"Of {counted(n_programs, 'program')} with three clusters, {len(found)} had a solution. "
    f"Run in exact arithmetic, {found.count(2)} of those did cycle."
)

# %% [markdown]
# Longer searches of this kind gave the examples with $p = 2$ and on a line, which we then
# adjusted until they had few points and whole numbers.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Borrow a reason to share from fuzzy c-means"}
# ## An objective for equal shares
#
# <span>Keep what RCM is for: a point belongs to a *set* of clusters, in equal shares. But
# let an objective choose the set.</span>
#
# <span>The [entropy form of fuzzy c-means](../cmeans/fuzzy-c-means.ipynb#the-entropy-form) already
# rewards shared memberships $u_{ci}$, with a weight $\lambda$:</span>
#
# $$
# J = \sum_i \sum_c u_{ci}\, \bigl(d_{ci}^2 + \lambda \ln u_{ci}\bigr) .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Allow only equal shares"}
# Allow only the memberships that RCM can give. <span>Point $i$ picks a set $S_i$ of $k_i$
# clusters, and has $u_{ci} = 1/k_i$ in those and 0 in the others. Then</span>
#
# $$
# J = \sum_i \Bigl( \underbrace{\frac{1}{k_i} \sum_{c \in S_i} d_{ci}^2}_{\text{mean error}}
# - \underbrace{\lambda \ln k_i}_{\text{reward}} \Bigr) .
# $$
#
# <span>We call this **equal-share c-means**.</span> As in k-means, we lower $J$ by
# [block coordinate descent](../cmeans/kmeans.ipynb#lloyds-algorithm), one block of variables at a time.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the sets, choose the prototypes"}
# **Fix the sets.** <span>The reward has no prototype in it, so by the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity) each prototype moves to the mean
# weighted by $u_{ci}$. That is exactly RCM's update with shared points.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the prototypes, choose the sets"}
# **Fix the prototypes.** Each point chooses alone, among $2^C - 1$ sets. <span>All the sets
# of one size earn the same reward, so the best set of size $k$ holds the $k$ nearest
# prototypes.</span>
#
# <span>Sort the distances, $d_{(1)} \le d_{(2)} \le \dots$, and only $C$ costs are
# left to compare:</span>
#
# $$
# \text{cost}(k) = \frac{d_{(1)}^2 + \dots + d_{(k)}^2}{k} - \lambda \ln k .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Every run stops"}
# <span>Neither update can raise $J$, and $J$ falls whenever a prototype moves.</span>
#
# <span>There are finitely many choices of sets, so the
# [argument for k-means](../cmeans/kmeans.ipynb#lloyds-algorithm) shows that every run stops.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "With two clusters it is ExRCM at p = 2"}
# ### With two clusters it is ExRCM
#
# <span>A point prefers two clusters to one if $\text{cost}(2) \le \text{cost}(1)$, that is, if</span>
#
# $$
# \begin{aligned}
# \tfrac12 \bigl(d_{(1)}^2 + d_{(2)}^2\bigr) - \lambda \ln 2 &\le d_{(1)}^2, \\
# d_{(2)}^2 &\le d_{(1)}^2 + 2 \lambda \ln 2 .
# \end{aligned}
# $$
#
# <span>This is ExRCM's test at $p = 2$, with $\beta^2 = 2 \lambda \ln 2$.</span> So from here on we set
# $\lambda = \beta^2 / (2 \ln 2)$, and give both methods the same slack. With two clusters,
# they can then differ only at a tie, where a point's two choices cost the same.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "Each point's best set, in NumPy"}
def best_sets(squared, beta):
    """Return the upper memberships that minimise J, and each point's part of J."""
    lam, k = beta**2 / (2 * np.log(2)), np.arange(1, squared.shape[1] + 1)
    ranked = np.sort(squared, axis=1)
    costs = ranked.cumsum(axis=1) / k - lam * np.log(k)
    farthest = ranked[np.arange(len(ranked)), costs.argmin(axis=1)]
    return squared <= farthest[:, None], costs.min(axis=1)


# %% [markdown]
# The prototypes follow by a weighted mean, so the base class
# [`CMeans`](../cmeans/your-own-method.ipynb#from-an-objective-to-a-class) can supply all the rest.


# %% slideshow={"slide_type": "slide", "headline": "A base class supplies the rest"}
class EqualShareCMeans(CMeans):
    beta: float = 1.0

    def memberships(self, squared):
        return self.pull(squared)[0]

    def pull(self, squared):
        upper, costs = best_sets(squared, self.beta)
        return upper / upper.sum(axis=1, keepdims=True), costs


# %% [markdown]
# We test it three ways: against a search of every set, against ExRCM at the talk's settings
# for the two overlapping groups, and on the eleven points above, where ExRCM cycles.

# %%
squared, lam = rng.uniform(0, 4, (1000, 5)), 1 / (2 * np.log(2))  # β = 1
every_set = np.array(list(np.ndindex(2, 2, 2, 2, 2))[1:])  # but the empty one
sizes = every_set.sum(axis=1)
every_cost = squared @ every_set.T / sizes - lam * np.log(sizes)
upper, costs = best_sets(squared, beta=1)
np.testing.assert_array_equal(upper, every_set[every_cost.argmin(axis=1)])
np.testing.assert_allclose(costs, every_cost.min(axis=1))

X = datasets.load_overlap()
options = {"beta": 0.9, "init": X[[47, 3]], "tol": 0}
rule, ours = (
    RoughCMeans(2, p=2, **options).fit(X),
    EqualShareCMeans(2, **options).fit(X),
)
unlike = (rule.membership_ != ours.membership_).any(axis=1).sum()

model = EqualShareCMeans(3, beta=30, init=eleven_start, tol=0)
J = [step.objective for step in model.iter_fit(eleven)]
rises = int((np.diff(J) > 1e-9).sum())

# %% tags=["hide-input"]
claim(
    "Equal-share c-means never raises $J$, and with two clusters it is ExRCM at $p = 2$.",
    f"On the overlapping groups, the two differ for {unlike} of {len(X)} points. Where ExRCM "
    f"cycles, $J$ goes from {J[0]:.0f} to {J[-1]:.0f}, and rises in {rises} updates.",
    computed=[unlike, rises],
    expected=[0, 0],
    source="This book",
    kind="theorem",
)

# %% [markdown]
# ## The rule beside the objective
#
# The lab runs both methods on those eleven points, from the same start. Press **Play**.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Try it: the rule beside the objective"}
def picture(title, X, b, upper):
    panel = sketch.plane(title)
    for c, members in enumerate(upper.T):
        panel.lines(X[members], b[c], c)
    return panel.rough(X, upper).stars(b)


def view(X, start, beta):
    by_rule, by_cost, seen = start, start, []
    for iteration in range(60):
        passed = possible(X, by_rule, beta, p=2)
        chosen, costs = best_sets(squared_distances(X, by_cost), beta)
        panels = (
            picture("The rule: ExRCM", X, by_rule, passed).rings(start),
            picture("The objective: equal shares", X, by_cost, chosen).rings(start),
        )
        seen.append(by_rule.tolist())
        by_rule = follow(X, by_rule, passed)
        before, by_cost = by_cost, follow(X, by_cost, chosen)
        stopped, settled = by_rule.tolist() == seen[-1], np.array_equal(before, by_cost)
        cycling = by_rule.tolist() in seen[:-1] and not stopped
        state = "has stopped" if stopped else "cycles" if cycling else "is moving"
        words = (
            f"The rule {state}. The objective {'has stopped' if settled else 'is moving'}, "
            f"at J = {costs.sum():.1f}."
        )
        if stopped and settled:
            same = sorted(passed.T.tolist()) == sorted(chosen.T.tolist())
            words += " They agree." if same else " Solved: their clusters differ."
        yield *panels, words
        if settled and (stopped or (cycling and iteration >= 11)):
            return


lab(
    "rcm-objective",
    view,
    X=Points(eleven, least=3, most=300),
    start=Handles("start", eleven_start),
    beta=Dial("slack β", 30.0, np.arange(0, 82, 2)),
    extent=(-35, 105, -8, 130),
    question="with a much wider slack β, will the objective stop at a higher J or a lower one?",
    challenge="Turn the slack a little, and the cycle is gone. The two methods then tend to "
    "agree. Put a ring on each group, and find a slack at which both stop, but with different clusters.",
    caption="Both runs start at the rings. A line joins each point to every cluster that it may be in. On the left, "
    "a few points keep changing their clusters. On the right, J falls until nothing moves.",
)

# %% [markdown]
# ## How close is it to ExRCM?
#
# ExRCM tests each prototype against the nearest alone, whereas the objective weighs the
# whole set. So they can differ only where a third prototype is near.

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "They differ only where a third prototype is near"}
fixed = np.array([[-1, 0.55], [1, 0.65], [0.05, -0.85]])
places = np.stack(np.meshgrid(*[np.linspace(-1.4, 1.4, 400)] * 2), axis=-1)
flat = places.reshape(-1, 2)
uppers = (
    possible(flat, fixed, 1.1, 2),
    best_sets(squared_distances(flat, fixed), 1.1)[0],
)
fig, axes = plot.panels("ExRCM, p = 2", "Equal shares", share=True, height=3.7)
for ax, upper in zip(axes, uppers):
    count = upper.sum(axis=1).reshape(400, 400)
    shades = ["white", "#d9d9d9", "#8c8c8c"]
    ax.contourf(places[..., 0], places[..., 1], count, [0, 1.5, 2.5, 3], colors=shades)
    plot.prototypes(fixed, ax=ax)
show(
    fig,
    "Three fixed prototypes, with β = 1.1. <span>A place is in one cluster (white), two (light) "
    "or three (dark).</span> The strips are the same, and only their junction differs.",
)

# %% [markdown]
# How much does that matter on real data? We standardise each of the book's labelled tables,
# take one cluster for each class, and run both methods from the same k-means result. We use
# the library's default slack for ExRCM, and then a wider one. A row **differs** if the two
# runs end with it in different sets of clusters.

# %%
runs, counts = {}, {}
for name, (data, classes) in labelled_sets("labelled.npz", "penguins.csv").items():
    Z, C = StandardScaler().fit_transform(data), len(set(classes))
    start = KMeans(C, n_init=1, random_state=seed).fit(Z).cluster_centers_
    counts[name], beta = C, "auto"
    for width in ("default", "wide"):
        options = {"init": start, "tol": 0, "max_iter": 1000}
        # A fit that merges prototypes counts like any other, and the table marks it.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            rule = RoughCMeans(C, beta=beta, p=2, **options).fit(Z)
            ours = EqualShareCMeans(C, beta=rule.beta_, **options).fit(Z)
        runs[name, width], beta = (rule, ours), widen * rule.beta_

differing = {
    key: (rule.upper_ != (ours.membership_ > 0)).any(axis=1).mean()
    for key, (rule, ours) in runs.items()
}


# %% tags=["hide-input"]
def cell(key):
    rule, ours = runs[key]
    shared = (rule.upper_.sum(axis=1) > 1).mean()
    merged = any(pdist(fit.cluster_centers_).min() < 1e-9 for fit in (rule, ours))
    return f"{differing[key]:.1%} ({shared:.0%})" + ", merged" * merged


widths, reasons = ["default", "wide"], [rule.stop_reason_ for rule, _ in runs.values()]
say(
    "Here are the rows that differ and, in brackets, those that ExRCM puts in a boundary. "
    "*Merged* means that in one of the two runs some prototypes ended at the same place."
)
table(
    ["Table", "$C$", "Default slack", f"{widen:g} × that slack"],
    [
        [name, counts[name], *(cell((name, width)) for width in widths)]
        for name in sorted(counts, key=counts.get)
    ],
)

many = [name for name, C in counts.items() if C > 2]
for width in widths:
    worst = max(many, key=lambda name: differing[name, width])
    say(
        f"At the {width} slack, the two agree on every row of "
        f"{sum(differing[name, width] == 0 for name in many)} of the {len(many)} tables with "
        f"more than two clusters. At most {differing[worst, width]:.1%} of a table's rows differ."
    )
say(f"ExRCM cycled in {reasons.count('cycle')} of these {len(reasons)} runs.")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "What the objective adds, and what it does not"}
# <span>While the boundary is thin, few points are near three prototypes, and the two methods give
# nearly the same clusters.</span> So the objective does not promise better ones.
#
# <span>What the objective adds is a
# guarantee that the run stops, and a number by which to rank restarts.</span> With a slack so wide
# that prototypes merge, a small difference can grow, and the two runs may end far apart.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: many clusters widen the boundary"}
# ## Where it fails
#
# ### Many clusters widen the boundary
#
# The reward $\lambda \ln k$ has no limit. <span>Suppose that a point's squared distance from every
# other prototype exceeds that from its nearest by $g$.</span> That is nearly so in
# many dimensions. Joining all $C$ clusters then adds only $g\,(C - 1)/C$ to its mean error.
#
# <span>ExRCM calls the point certain once $g > \beta^2$, but the objective shares it until</span>
#
# $$
# g > \frac{C}{C - 1} \cdot \frac{\ln C}{2 \ln 2}\; \beta^2 .
# $$

# %%
rows = []
for C in (2, 3, 10, 100):
    limit = C / (C - 1) * np.log(C) / (2 * np.log(2))
    either_side = np.outer([0.999 * limit, 1.001 * limit], np.arange(C) > 0)
    assert best_sets(either_side, beta=1)[0].sum(axis=1).tolist() == [C, 1]
    rows.append([C, f"{limit:.2f}"])
table(["$C$", r"Shared until $g / \beta^2$ is"], rows)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: J can't choose the slack"}
# ### $J$ can't choose the slack
#
# <span>A larger $\beta$ raises every shared point's reward, so $J$ keeps falling as $\beta$ grows, even
# after every point is in every cluster and the prototypes have merged. Compare values of $J$
# only at one slack.</span>
#
# Last, this objective matches ExRCM only at $p = 2$. We know of none that draws the curved
# borders of Lingras's rule.
#
# ## Exercises
#
# ### 1. By hand: choose the set (easy)
#
# A point's squared distances from three prototypes are 1, 3.2 and 3.3, and $\beta^2 = 2$.
# Which clusters does it join under ExRCM at $p = 2$, and which under the objective? Use
# $\lambda \ln 3 \approx 1.585$.

# %% [markdown] tags=["hint"]
# **Hint.**
# Here $\lambda \ln 2 = 1$. Work out all three costs, even if the second is above the first.

# %% [markdown] tags=["solution"]
# **Solution.**
# ExRCM's threshold is $1 + 2 = 3$, so the point is certain. The costs are 1, then
# $2.1 - 1 = 1.1$, and then $2.5 - 1.585 = 0.915$, so the objective shares it among all three.
# The cost can rise and fall again, which is why `best_sets` looks at every $k$.

# %% tags=["solution"]
upper, costs = best_sets(np.array([[1, 3.2, 3.3]]), beta=np.sqrt(2))
np.testing.assert_allclose(costs, 0.915, atol=1e-4)
say(f"It joins {upper.sum()} clusters, at a cost of {costs.item():.3f}.")

# %% [markdown]
# ### 2. When does a point stop being certain? (medium)
#
# With the prototypes fixed, find the $\lambda$ at which a point first prefers some larger
# set to its nearest cluster alone.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_first_shared(rng, n):
    squared = 1 + rng.permutation([0, *(4 + rng.permutation(12)[:n] / 2)])
    low, high = 0, 100
    for _ in range(40):
        lam = (low + high) / 2
        upper, _ = best_sets(squared[None], np.sqrt(2 * lam * np.log(2)))
        low, high = (lam, high) if upper.sum() == 1 else (low, lam)
    return (squared,), high


# %% tags=["exercise"]
def first_shared(squared):
    """Return the least λ at which one point is shared.

    squared holds its squared distances from two or more prototypes, in any order.
    """
    return ...


def check_first_shared(first_shared):
    expect(
        first_shared(np.array([5.0, 1])),
        2 / np.log(2),
        "for the squared distances 5 and 1",
        {"Return λ, not β².": 4, "Sort the distances.": -2 / np.log(2)},
    )
    expect(
        first_shared(np.array([1.0, 4, 4])),
        2 / np.log(3),
        "for the squared distances 1, 4 and 4",
        {"A set of three may win before the set of two does.": 1.5 / np.log(2)},
    )


exercise("first-shared", first_shared, check_first_shared)

# %% [markdown] tags=["hint"]
# **Hint.**
# Solve $\text{cost}(k) = \text{cost}(1)$ for $\lambda$, at each $k \ge 2$.

# %% [markdown] tags=["solution"]
# **Solution.**
# The set of size $k$ catches up when $\lambda \ln k$ equals the rise in the mean error, and
# the first set to do so decides. ExRCM looks only at $k = 2$, so at the same prototypes
# every point in its boundary is in the objective's boundary too.


# %% tags=["solution"]
def first_shared(squared):
    k = np.arange(1, len(squared) + 1)
    rise = np.sort(squared).cumsum() / k - squared.min()
    return (rise[1:] / np.log(k[1:])).min()


verify(first_shared)

# %% [markdown]
# ### 3. The price of equal shares (medium)
#
# Let $r_c = e^{-d_c^2/\lambda} / Z$ be one point's degrees in the entropy form, where $Z$
# makes them sum to 1. In a Gaussian mixture they are called *responsibilities*. Show that
# any memberships $u$ cost the point
#
# $$
# -\lambda \ln Z + \lambda \sum_c u_c \ln \frac{u_c}{r_c} .
# $$
#
# The sum is the **Kullback–Leibler divergence** of $u$ from $r$, which is 0 if they are equal
# and positive otherwise. What does that say about the set that the point chooses?

# %% [markdown] tags=["hint"]
# **Hint.**
# Take the logarithm of $r_c$, and solve for $d_c^2$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Put $d_c^2 = -\lambda \ln r_c - \lambda \ln Z$ into $\sum_c u_c\,(d_c^2 + \lambda \ln u_c)$,
# and use $\sum_c u_c = 1$. Only the divergence depends on $u$, so the point takes the equal
# shares that diverge least from its responsibilities. Fitting a mixture with such restricted
# memberships is called **variational EM**, and k-means is the case that allows only $k = 1$.

# %% tags=["solution"]
squared = rng.uniform(0, 4, (1000, 5))
Z = np.exp(-squared / lam).sum(axis=1)
r, u = np.exp(-squared / lam) / Z[:, None], every_set / sizes[:, None]
divergence = -np.log(sizes) - np.log(r) @ u.T  # [point, set]
upper, costs = best_sets(squared, beta=1)
np.testing.assert_allclose(costs, lam * (divergence.min(axis=1) - np.log(Z)))
agree = (upper == every_set[divergence.argmin(axis=1)]).all(axis=1).sum()
say(
    f"The set of least divergence is the chosen one for {agree:,} of {len(r):,} points."
)

# %% [markdown]
# ### 4. Two clusters on a line (hard)
#
# Show that Lingras's rule can't cycle with two clusters on a line.

# %% [markdown] tags=["hint"]
# **Hint.**
# The memberships depend only on the midpoint $m$ of the prototypes. Show that among the
# midpoints of a cycle, a larger $m$ never leads to a smaller next midpoint.

# %% [markdown] tags=["solution"]
# **Solution.**
# Suppose that a run cycles, and write $h = \beta/2$. We go in four steps.
#
# *The midpoint decides.* Prototypes within $\beta$ of each other merge and stop, so in a cycle
# $b_1 - b_0 > 2h$. The shared points are then those within $h$ of the midpoint $m$. A prototype
# that has once moved lies within the range of the data. If both have, each is the nearer to one
# end of the data, so no cluster is empty. (If only one ever moves, it stops at the mean of all
# the points.) So $m$ alone fixes the next prototypes, $b_0(m)$ and $b_1(m)$, and their
# midpoint, $f(m)$.
#
# *A bound.* Raising $m$ to $m'$ only adds weight to the left cluster, at points from $m - h$
# upward. So its mean $b_0(m')$ is at least the smaller of $b_0(m)$ and $m - h$.
#
# *A larger midpoint never leads to a smaller one.* Suppose that $b_0(m) > m - h$ somewhere in
# the cycle. By the bound, every midpoint $m' \ge m$ of the cycle has $b_0(m') \ge m - h$. The
# next prototypes are more than $2h$ apart, so $f(m') > b_0(m') + h \ge m$, and the run never
# returns to $m$, which is impossible in a cycle. So $b_0(m) \le m - h$ throughout, and the bound
# becomes $b_0(m') \ge b_0(m)$. The mirror image of this argument gives $b_1(m') \ge b_1(m)$, and
# hence $f(m') \ge f(m)$.
#
# *So there is no cycle.* Take its least midpoint, $m$. Some $m' \ge m$ leads to it, so
# $f(m) \le f(m') = m$. As $m$ is the least, $f(m) = m$, and the run has stopped.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>RCM can cycle even at $\alpha = 1$, so no objective falls at every step.</span> Such cycles are
#   rare, but a linear program can build them.
# - <span>Restrict the entropy form of FCM to equal shares.</span> <span>A point then takes the $k$ nearest
#   prototypes that minimise their mean $d^2$ less $\lambda \ln k$, and every run stops.</span>
# - <span>With two clusters that is ExRCM at $p = 2$.</span> With more, the two differ where three
#   prototypes are near, and so more often as the slack grows.
#
# **Sources.** The rules are credited in [rough c-means](rough-c-means.ipynb). Equal shares are
# also the update of [Peters (2014)](https://doi.org/10.1016/j.ins.2014.02.073). Restricting the
# memberships of a mixture is a known idea: Neal and Hinton (1998) wrote EM as coordinate
# descent on one objective, and [Lücke and Forster (2017)](https://arxiv.org/abs/1704.04812)
# derive k-means, and variants that keep several nearest clusters, in that way. We know these
# papers from abstracts and from others' accounts. We did not find the cycles or the link to
# ExRCM in print, but our search was limited. A
# [later part](../objective/rough-type-2.ipynb) follows other objectives for rough clusters.

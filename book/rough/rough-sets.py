# %% [markdown] slideshow={"slide_type": "slide"}
# # Rough sets
#
# <span>[Rough c-means](rough-c-means.ipynb) (RCM) doubts a point when two prototypes are about
# equally far from it, and never looks at the points nearby. But if all of those are in
# one cluster, is there really any doubt?</span>
#
# Rough set theory, from which RCM took its words, finds doubt somewhere else: in things
# that we can't tell apart. In this chapter you will
#
# - build Pawlak's approximations on a small table, and then from **neighbourhoods**;
# - grade the doubt with a **rough membership**, which is one matrix product;
# - see where distances and neighbours disagree, and what the radius does.

# %% tags=["parameters"]
quantile = 0.02  # δ makes neighbours of this share of all pairs, above 0 and below 1
beta = 0.35  # the slack of the RCM that we compare with, from 0 to 10
seed = 0  # for the fresh samples, at least 0

# %%
import itertools

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_digits

from protolab import KMeans, RoughCMeans, RoughSetCMeans, datasets, plot
from protolab.lesson import (
    Dial,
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
from protolab.rough import (
    approximations,
    neighbourhoods,
    rough_membership,
    upper_approximation,
)

plot.use_style()

# %% tags=["hide-input"]
if not 0 < quantile < 1:
    raise ValueError(f"quantile must be strictly between 0 and 1; got {quantile}.")
if not 0 <= beta <= 10:
    raise ValueError(f"beta must be from 0 to 10; got {beta}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %% [markdown]
# ## Pawlak's rough sets
#
# Here are eight imaginary plums. We can see each one's colour and feel whether it is
# soft, and we would like to say from those two **attributes** which plums are sweet. Such
# a table, with one column to be predicted from the others, is called a **decision
# table**.

# %% slideshow={"slide_type": "slide", "headline": "Can colour and feel tell which plums are sweet?"}
plums = [
    ("green", "hard"),
    ("green", "hard"),
    ("red", "hard"),
    ("red", "hard"),
    ("red", "hard"),
    ("red", "soft"),
    ("red", "soft"),
    ("green", "soft"),
]
sweet = {3, 5, 6, 7}
table(
    ["Plum", "Colour", "Feel", "Sweet?"],
    [[i, *plum, "yes" if i in sweet else "no"] for i, plum in enumerate(plums)],
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Objects that look alike form an elementary set"}
# ### Indiscernibility and elementary sets
#
# <span>Two objects are **indiscernible** if they agree on every attribute.</span> This is an
# *equivalence relation*: each object is indiscernible from itself (it is *reflexive*),
# the relation runs both ways (*symmetric*), and two objects that are indiscernible from a
# third are indiscernible from each other (*transitive*). Call the set of all our objects the **universe**.
# <span>The relation splits the universe into classes that do not overlap, the
# **elementary sets**.</span> The universe and the relation together are an
# **approximation space**.
#
# Any description that uses only the attributes, such as "red or soft", must take an
# elementary set whole or leave it out. <span>The sets that we can describe exactly are the
# unions of elementary sets, called **composed sets**.</span> They include the empty set, and
# many authors call them **definable sets**.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Enclose the set A of sweet plums between two"}
# ### Lower and upper approximations
#
# The set $A$ of sweet plums is not composed, because plum 3 is sweet and plum 2, which
# looks and feels the same, is not. The best we can do is to enclose $A$ between two sets
# that are.
#
# - <span>The **lower approximation** $\underline A$ is the union of the elementary sets that lie
#   *inside* $A$.</span> Whatever looks like one of its members is certainly in $A$.
# - <span>The **upper approximation** $\overline A$ is the union of those that *meet* $A$.</span>
#   Whatever looks like one of its members is possibly in $A$.
#
# <span>The pair is the **rough set** of $A$, and the upper less the lower is its **boundary**.</span>


# %% slideshow={"slide_type": "slide", "headline": "Pawlak's approximations, in Python"}
def elementary_sets(rows):
    """Group the numbers of the rows that are equal."""
    kinds = dict.fromkeys(rows)
    return [{i for i, row in enumerate(rows) if row == kind} for kind in kinds]


def pawlak(rows, A):
    """Return the lower and upper approximations of the set A."""
    inside = [E for E in elementary_sets(rows) if E.issubset(A)]
    meeting = [E for E in elementary_sets(rows) if E & A]
    return set().union(*inside), set().union(*meeting)


# %% slideshow={"slide_type": "slide", "headline": "Fewer attributes, a wider boundary"}
rows = []
for name, seen in {"Both": plums, "Feel": [feel for _, feel in plums]}.items():
    below, above = pawlak(seen, sweet)
    rows.append([name, " ".join(map(str, elementary_sets(seen))), below, above])
table(["Attributes", "Elementary sets", "Lower", "Upper"], rows)

# %% [markdown] slideshow={"slide_type": "fragment"}
# With both attributes, only the hard red plums are in the boundary. With feel alone the
# elementary sets are coarser and the boundary grows, although the plums are the same.
# <span>A set is rough only relative to what we can observe.</span>
#
# Could other composed sets enclose $A$ more tightly? The paper that we follow here,
# *Various Types of Objective-Based Rough Clustering*, says not. There are few enough for
# us to try them all.

# %%
parts = elementary_sets(plums)
composed = [
    set().union(*chosen)
    for size in range(len(parts) + 1)
    for chosen in itertools.combinations(parts, size)
]
greatest = max((S for S in composed if S.issubset(sweet)), key=len)
least = min((S for S in composed if S.issuperset(sweet)), key=len)

# %% tags=["hide-input"]
claim(
    "The lower approximation of a set is the greatest composed set inside it, and the upper is the least composed set that contains it.",
    f"Of all {len(composed)} composed sets of plums, those two are {greatest} and {least}.",
    computed=(greatest, least) == pawlak(plums, sweet),
    expected=True,
    source="The paper",
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Measured points look alike if they are close"}
# ## Neighbourhoods
#
# Measurements are hardly ever exactly equal, so with real-valued features every point
# would be an elementary set by itself, and no set would be rough. Suppose instead that
# two points that are close look the same. <span>The **neighbourhood** of point $i$
# holds every point within a **radius** $\delta$, itself included:</span>
#
# $$
# \mathcal N_i = \{\, j : \|x_i - x_j\| \le \delta \,\} .
# $$
#
# This relation is still reflexive and symmetric, but a neighbour's neighbour need not be a
# neighbour, which makes it a **tolerance relation**. <span>Neighbourhoods overlap, where
# elementary sets did not, so we must judge each point by its own neighbourhood.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Certain if all neighbours agree, possible if any does"}
# The sets to approximate are now clusters. <span>Give each point a crisp label, here from
# k-means, and write $X_c$ for the set of points with label $c$. Then</span>
#
# $$
# \begin{aligned}
# \underline X_c &= \{\, i : \text{all of } \mathcal N_i \text{ is in } X_c \,\}, \\
# \overline X_c &= \{\, i : \text{some of } \mathcal N_i \text{ is in } X_c \,\} .
# \end{aligned}
# $$
#
# With elementary sets as the neighbourhoods, these are Pawlak's approximations again. As
# before, we call the points of a boundary *undecided*. We choose $\delta$ so that a small
# share of all pairs of points, `quantile`, are neighbours.

# %%
X = datasets.load_overlap()
start = X[[47, 3]]  # the talk's start: two points of the left group
crisp = KMeans(2, init=start).fit(X)
labels = crisp.labels_
delta = np.quantile(pdist(X), quantile)  # pdist lists the distance of every pair


def nearest_other(X, labels):
    """Return each point's distance from the nearest point with another label."""
    return np.where(labels[:, None] != labels, cdist(X, X), np.inf).min(axis=1)


other = nearest_other(X, labels)  # a point is undecided if this is at most δ
sizes = (cdist(X, X) <= delta).sum(axis=1)  # of the neighbourhoods
mixed = np.lexsort((sizes, other <= delta))[-1]  # the most crowded undecided point
pure = np.lexsort((sizes, other > delta))[-1]  # and the certain one

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Judge a point by the labels round it"}
titles = ["All agree" if other[i] > delta else "Some disagree" for i in (mixed, pure)]
fig, (whole, *close) = plot.panels("k-means labels", *titles, height=2.5)
whole.get_gridspec().set_width_ratios([1.6, 1, 1])
plot.clusters(X, labels, ax=whole)
span = max(1.5 * delta, 0.1) * np.array([-1, 1])
for ax, i in zip(close, (mixed, pure)):
    for points in plot.clusters(X, labels, ax=ax).collections:
        points.set_sizes([40])
    plot.circle(X[i], delta, plot.rings(X[[i]], ax))
    plot.circle(X[i], delta, whole, line="-")
    ax.set(xlim=X[i, 0] + span, ylim=X[i, 1] + span, xticks=[], yticks=[])
show(
    fig,
    f"Two neighbourhoods of radius {delta:.2f}, and a close-up of each. <span>The ringed point "
    "is certain if its circle holds one kind of marker only.</span>",
    talk="A point judged by the labels in its neighbourhood",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Three facts follow from the definitions"}
# Three facts follow from these definitions. RCM has them only because its rule builds
# them in.
#
# 1. <span>**The cluster lies between its approximations.**</span> That is,
#    $\underline X_c \subseteq X_c \subseteq \overline X_c$, because each point is its own
#    neighbour.
# 2. <span>**A certain member is possible nowhere else.**</span> Its neighbours all have label
#    $c$, and so none has another.
# 3. <span>**A boundary point is possible in at least two clusters.**</span> One of its
#    neighbours has label $c$, and one has another.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Rough membership: count the neighbours' votes"}
# ## Rough membership
#
# A point is possibly in a cluster whether one of its twenty neighbours has that label, or
# nineteen do. To tell these cases apart, we count. Write $|\cdot|$ for the size of a set.
# <span>The **rough membership** of point $i$ in cluster $c$ is the share of its neighbours that
# have label $c$:</span>
#
# $$
# \mu_{ci} = \frac{|\mathcal N_i \cap X_c|}{|\mathcal N_i|} .
# $$
#
# <span>The lower approximation is where $\mu_{ci} = 1$, and the upper is where $\mu_{ci} > 0$.</span>
# Since each neighbour has exactly one label, $\sum_c \mu_{ci} = 1$, as for a
# [fuzzy membership](../cmeans/fuzzy-c-means.ipynb), but unlike a fuzzy membership a rough
# one is often exactly 0 or 1.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A share is an average over the neighbourhood"}
# A share is an average. <span>Let $u_{cj}$ be 1 if point $j$ has label $c$ and 0 if not, and give
# every neighbour the same weight:</span>
#
# $$
# P_{ij} = \begin{cases} 1/|\mathcal N_i| & \text{if } j \in \mathcal N_i, \\
# 0 & \text{otherwise.} \end{cases}
# $$

# %% [markdown] slideshow={"slide_type": "fragment"}
# <span>The count $|\mathcal N_i \cap X_c|$ is the sum of $u_{cj}$ over the neighbours $j$, so</span>
#
# $$
# \mu_{ci} = \sum_j P_{ij}\, u_{cj} .
# $$
#
# **Rough membership is the crisp membership, averaged over the neighbourhood.**
#
# ## From scratch
#
# One function serves any relation, so we can check it on the plums, against `pawlak`, as
# well as on the points, against the library.


# %% slideshow={"slide_type": "slide", "headline": "One matrix product, in NumPy"}
def distances(X, b):
    """Return d, where d[i, c] is ‖x_i − b_c‖. One feature at a time is fastest."""
    return np.sqrt(sum((X[:, k] - b[:, [k]]) ** 2 for k in range(X.shape[1]))).T


def membership(near, labels, C):
    """Return μ, of shape (n, C). near[i, j] says whether j is a neighbour of i."""
    votes = near @ np.eye(C)[labels]  # [i, c] counts i's neighbours with label c
    return votes / near.sum(axis=1, keepdims=True)  # this is P @ u, with less rounding


# %%
same = np.array([[one == another for another in plums] for one in plums])
sweetness = membership(same, [int(i in sweet) for i in range(len(plums))], 2)[:, 1]
found = set(np.flatnonzero(sweetness == 1)), set(np.flatnonzero(sweetness > 0))
assert found == pawlak(plums, sweet)
say(f"A hard red plum has rough membership {sweetness[2]:.2f} in the sweet ones.")

mu = membership(distances(X, X) <= delta, labels, 2)
lower, upper = mu == 1, mu > 0
undecided = ~lower.any(axis=1)

neighbours = neighbourhoods(X, delta)  # sparse: it stores only the pairs of neighbours
np.testing.assert_allclose(rough_membership(neighbours, labels), mu)
np.testing.assert_array_equal(approximations(neighbours, labels), (lower, upper))
say(rf"On the points, ours and the library's agree, at $\delta$ = {delta:.4f}.")

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Only the boundary lies between 0 and 1"}
fig, (left, right) = plot.panels("Certain and undecided", "Rough membership")
plot.rough(X, upper, ax=left)
plot.rough(np.column_stack([X[:, 0], mu[:, 1]]), upper, ax=right)
right.set(aspect="auto", xlabel="first feature", ylabel="μ in the squares' cluster")
show(
    fig,
    "<span>Left: the lower approximations, with the boundary as white diamonds.</span> Right: the "
    "same points by rough membership, where only the diamonds lie between 0 and 1.",
    talk="Rough membership, and the certain and uncertain regions that it gives",
)

# %% tags=["hide-input"]
wrong = (undecided != (other <= delta)).sum()
claim(
    "Rough membership parts the certain points, whose neighbours all share a cluster, from the boundary points, whose neighbours do not.",
    f"With k-means labels on two overlapping groups and radius {delta:.4f}, the largest "
    f"membership is 1 for {lower.sum()} points, and less for {undecided.sum()}. A direct "
    f"search for a neighbour in the other cluster disagrees on {wrong} of them.",
    computed=[delta, lower.sum(), undecided.sum(), wrong],
    expected=[0.3031, 290, 10, 0],
    tolerance=5e-5,
    kind="definition",
)

# %% [markdown]
# ## Distances against neighbours
#
# We now have two ways to doubt a point. To compare them fairly, hold the k-means
# prototypes fixed and let each way draw its boundary.


# %%
def two_views(X, b, beta, delta):
    """Return the upper approximations by RCM's slack, and by neighbourhoods."""
    d = distances(X, b)
    mu = membership(distances(X, X) <= delta, d.argmin(axis=1), len(b))
    return d <= d.min(axis=1, keepdims=True) + beta, mu > 0


b = crisp.cluster_centers_
library = upper_approximation(X, b, beta=beta), approximations(neighbours, labels)[1]
np.testing.assert_array_equal(two_views(X, b, beta, delta), library)

# %% [markdown]
# In the lab, click or tap a point to see what each way looks at: its two prototypes on the
# left, and its neighbourhood on the right.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Try it: distances against neighbours"}
def view(X, b, beta, delta):
    def prototypes(panel, i):
        panel.lines(X[i], b).rings(X[i])
        return f"The ringed point has a gap of {np.ptp(distances(X[[i]], b)):.2f}."

    def neighbours(panel, i):
        near = X[distances(X, X[[i]])[:, 0] <= delta]
        panel.circle(X[i], delta).rings(X[i])
        votes = np.bincount(distances(near, b).argmin(axis=1), minlength=2)
        return "Its neighbours vote {} to {}.".format(*votes)

    by_slack, by_votes = two_views(X, b, beta, delta)
    one, two = by_slack.all(axis=1), by_votes.all(axis=1)
    first = np.lexsort((-abs(X[:, 1]), one != two))[-1]  # a disputed, central point
    left = sketch.plane("By distance").rough(X, by_slack).stars(b)
    right = sketch.plane("By neighbours").rough(X, by_votes).stars(b)
    counts = (one & two).sum(), (one & ~two).sum(), (two & ~one).sum()
    said = "Undecided: {} both ways, {} by distance only, {} by neighbours only."
    if counts[2] and (beta, delta) == (first_beta, first_delta):
        said += " Solved: a point outside the band has a neighbour across the border."
    left.on_point(X, prototypes, first)
    return left, right.on_point(X, neighbours, first), said.format(*counts)


first_beta, first_delta = beta, delta
assert (
    f" {(library[0] & library[1]).all(axis=1).sum()} both" in view(X, b, beta, delta)[2]
)
lab(
    "rough-sets",
    view,
    X=Points(X, most=450),
    b=b,
    beta=Dial("slack β", beta, np.arange(0, 2.01, 0.05)),
    delta=Dial("radius δ", delta, np.arange(0, 2.01, 0.05)),
    extent=(-1.2, 3.6, -2.1, 2.1),
    question="which way will doubt a point dragged far up the border?",
    challenge="Without turning a dial, move a point so that it is undecided by its neighbours only.",
    caption="The middle of the data, with each way's undecided points as diamonds.",
)

# %% [markdown]
# The talk lets each method place its own prototypes, from the same start. For
# neighbourhoods it uses rough set c-means (RSCM), which labels each point by its nearest
# prototype and then takes the approximations above. The [next chapter](rmcm2.ipynb#two-rules) shows
# how its prototypes move.

# %%
with quoting_warnings():
    rcm = RoughCMeans(2, beta=beta, init=start).fit(X)
    rscm = RoughSetCMeans(2, delta=delta, init=start).fit(X)

by_distance = ~rcm.lower_.any(axis=1)  # undecided: in no lower approximation
by_neighbours = ~rscm.lower_.any(axis=1)
only_distance = by_distance & ~by_neighbours
only_neighbours = by_neighbours & ~by_distance

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Distance doubts points that neighbours do not"}
fig, axes = plot.panels("RCM, by distance", "Rough sets, by neighbours", height=3.9)
for ax, model in zip(axes, (rcm, rscm)):
    plot.rough(X, model.upper_, model.cluster_centers_, ax=ax)
    plot.rings(X[by_distance != by_neighbours], ax=ax).set_xlim(-1, 3.3)
show(
    fig,
    "The middle of the data. <span>A ring marks a point that is undecided in one panel and certain in the other.</span>",
    name="rough-sets-vs-rcm",
    talk="The boundaries of RCM and of rough sets, with the disagreeing points ringed",
)

# %% tags=["hide-input"]
claim(
    "RCM and rough sets give different boundaries: some points are undecided by distance, yet certain by their neighbourhoods.",
    f"RCM with slack {beta:g} leaves {by_distance.sum()} of {len(X)} points undecided. "
    f"Rough sets with radius {delta:.4f} find {only_distance.sum()} of those certain. "
    f"The reverse holds for {only_neighbours.sum()} of the others.",
    computed=[by_distance.sum(), only_distance.sum(), only_neighbours.sum()],
    expected=[16, 6, 0],
    kind="experiment",
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Two prototypes compete, but the neighbours agree"}
if only_distance.any():
    i = (sizes * only_distance).argmax()
    fig, (ax,) = plot.panels("A point that only RCM doubts")
    plot.clusters(X, rscm.labels_, rcm.cluster_centers_, ax)
    ax.plot(*np.insert(rcm.cluster_centers_, 1, X[i], axis=0).T, color=plot.INK, lw=1)
    plot.circle(X[i], delta, plot.rings(X[[i]], ax))
    ax.set(xlim=(-0.8, 3.2), ylim=(min(X[i, 1], 0) - 0.9, max(X[i, 1], 0) + 0.9))
    show(
        fig,
        "Its two distances differ by less than the slack, but its neighbourhood lies in one cluster.",
        talk="One point that distance and neighbourhood judge differently",
    )

# %% [markdown]
# RCM's boundary is a band laid out by the prototypes, whereas the rough-set boundary
# appears only where the two clusters come within $\delta$ of each other. Either can be
# the larger: RCM's with a large $\beta$ and a small $\delta$, and the other in the
# opposite case.
#
# ## What $\delta$ does
#
# Keep the labels fixed and let $\delta$ grow. Because neighbourhoods only gain members,
# each point is certain until $\delta$ reaches the nearest point with another label, and
# undecided from then on. So the boundary starts where the clusters touch, and reaches the
# sparse ends of the border later.

# %%
radii = np.linspace(0, 1.5, 16)
uppers = [approximations(neighbourhoods(X, r), labels)[1] for r in radii]
doubts = np.array(uppers).all(axis=2)  # [k, i]: point i is undecided at radii[k]
counts = doubts.sum(axis=1)
relapses = (doubts[:-1] & ~doubts[1:]).sum()  # undecided, yet certain at a wider radius


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The boundary only grows with the radius δ"}
def draw(k):
    fig, (ax,) = plot.panels("The approximations", height=3.6)
    plot.rough(X, uppers[k], ax=ax).set(xlim=(-2.6, 5), ylim=(-2.8, 2.8))
    return plot.circle(X[mixed], radii[k], ax).figure


slider(
    draw,
    range(len(radii)),
    lambda k: f"δ = {radii[k]:.1f}: {counts[k]} undecided",
    question="which points near the border stay certain longest?",
    caption="The dashed circle is one neighbourhood. The boundary only grows.",
    start=3,
)

# %% tags=["hide-input"]
claim(
    "As the radius shrinks, neighbourhoods become pure and points become certain.",
    f"As the radius fell from {radii[-1]:g} to 0, the boundary went from {counts[-1]} "
    f"points to {counts[0]}. On the way, {relapses} certain points became undecided.",
    computed=[counts[-1] > 0, counts[0], relapses],
    expected=[True, 0, 0],
    kind="theorem",
)

# %% [markdown]
# A radius has the data's units, so the library's [default](../reference/defaults.md#rough-neighbourhoods)
# measures one from the data.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: an isolated point is always certain"}
# ## Where it fails
#
# ### An isolated point is always certain
#
# <span>A point with no neighbour but itself has a pure neighbourhood, even on the border, so
# "certain" means only that no neighbour objects.</span> The thinner the sample, the more points
# are alone. Here we keep the radius that makes neighbours of 2% of the full sample's pairs.

# %% slideshow={"slide_type": "fragment"}
radius = np.quantile(pdist(X), 0.02)
full = neighbourhoods(X, radius).sum(axis=1) == 1
thin = neighbourhoods(X[::5], radius).sum(axis=1) == 1
say(
    f"<span>These points are alone: {full.mean():.0%} of the full sample, and {thin.mean():.0%} "
    "of a sample that keeps every fifth point.</span>"
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: many noisy features"}
# ### Many noisy features
#
# A squared distance is a sum over the features, and chance differences average out.
# <span>With many noisy features, all pairs are about equally far apart.</span> This is the
# *concentration of distances* again. A radius that gives a point any neighbour at all is
# then nearly wide enough to reach the other cluster. To see this, we add 62 features of
# pure noise to two overlapping groups. <span>We take the radius that leaves 15% of the points
# undecided, and count how many are alone.</span>

# %% slideshow={"slide_type": "fragment"}
rng = np.random.default_rng(seed)
plain = datasets.make_overlap(600, random_state=rng)
noise = rng.normal(scale=0.75, size=(600, 62))
cases = {
    "Two groups": (plain, 2),
    "With noise": (np.hstack([plain, noise]), 2),
    "Digits": (load_digits().data, 10),
}

rows = []
for name, (Z, C) in cases.items():
    found = KMeans(C, random_state=seed).fit(Z).labels_
    radius = np.quantile(nearest_other(Z, found), 0.15)
    alone = neighbourhoods(Z, radius).sum(axis=1) == 1
    rows.append([name, Z.shape[1], f"{radius:.3g}", f"{alone.mean():.0%}"])
table(["Data", "Features", "Radius", "Alone"], rows)

# %% [markdown]
# With the noise, the boundary stays modest only because many points are alone. Digits
# suffers less, since its pixels vary together. If many of your points are alone, first
# reduce the number of features, for instance by projecting the data on their few widest
# directions, which is called **principal component analysis** (PCA).
#
# ### The labels come from elsewhere
#
# Rough sets describe a clustering, but they do not find one. The
# [next chapter](rmcm2.ipynb) puts $\mu$ inside the loop.
#
# ## Exercises
#
# ### 1. By hand (easy)
#
# Six points on a line lie at 0, 1, 2, 3, 4 and 8. The first three have label 0, and the
# rest label 1. With $\delta = 1$, find $\mu_{0i}$ for each, and cluster 0's
# approximations.

# %% [markdown] tags=["hint"]
# **Hint.**
# List each neighbourhood first. It includes the point itself, and any at distance
# exactly 1.

# %% [markdown] tags=["solution"]
# **Solution.**
# The points at 0 and 1 see only label 0, and the last two see only label 1. The point at
# 2 sees 1, 2 and 3, so its share is $2/3$, while the point at 3 sees 2, 3 and 4, so its
# share is $1/3$. The lower approximation is $\{0, 1\}$, and the upper is $\{0, 1, 2, 3\}$.

# %% tags=["solution"]
line = np.array([[0], [1], [2], [3], [4], [8]])
share = membership(distances(line, line) <= 1, [0, 0, 0, 1, 1, 1], 2)[:, 0]
np.testing.assert_allclose(share, [1, 1, 2 / 3, 1 / 3, 0, 0])
table(["Point", r"$\mu_{0i}$"], zip(line[:, 0], share.round(2)))

# %% [markdown]
# ### 2. Rows and columns (easy)
#
# Every row of $P$ sums to 1. Does every column, and is $P$ symmetric? Try three points at
# 0, 1 and 2 with $\delta = 1$, and then think about the plums.

# %% [markdown] tags=["hint"]
# **Hint.**
# $P_{ij}$ and $P_{ji}$ are divided by the sizes of different neighbourhoods.

# %% [markdown] tags=["solution"]
# **Solution.**
# On the line, neither holds, because the middle point is one of two in each end's
# neighbourhood, while an end is only one of three in the middle's. For the plums both
# hold, since indiscernible objects have the same elementary set. So the asymmetry comes
# from giving up Pawlak's equivalence relation. It will matter in the next chapter.

# %% tags=["solution"]
P = same / same.sum(axis=1, keepdims=True)
np.testing.assert_array_equal(P, P.T)

near = distances(line[:3], line[:3]) <= 1
P = near / near.sum(axis=1, keepdims=True)
say("On the line, the columns sum to {:.2f}, {:.2f} and {:.2f}.".format(*P.sum(axis=0)))

# %% [markdown]
# ### 3. No point alone (medium)
#
# To cure the isolated points, let each neighbourhood be the $k$ nearest points, the point
# itself included. Compute the rough membership.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_by_nearest(rng, n):
    X, labels = rng.uniform(0, 9, (n + 2, 2)).round(2), rng.permutation(n + 2) % 2
    k = int(rng.integers(1, n + 2))
    share = labels[distances(X, X).argsort()[:, :k]].mean(axis=1)
    return (X, labels, k), np.column_stack([1 - share, share])


# %% tags=["exercise"]
def by_nearest(X, labels, k):
    """Return μ, of shape (n, 2), from each row's k nearest rows. Labels are 0 or 1."""
    return ...


def check_by_nearest(by_nearest):
    X, labels = np.array([[0.0], [1], [3], [9]]), np.array([0, 0, 1, 1])
    case = "for points at 0, 1, 3 and 9, with labels 0, 0, 1 and 1"
    mistakes = {
        "Count the point itself as one of the k.": [[0.5, 0.5], [0.5, 0.5], [1, 0], [0.5, 0.5]],
        "Divide the counts by k.": [[2, 0], [2, 0], [1, 1], [0, 2]],
        "Row i must hold the neighbours of i.": [[1, 0], [2 / 3, 1 / 3], [0, 1], [0, 1]],
    }  # fmt: skip
    two, three = [[2, 0], [2, 0], [1, 1], [0, 2]], [[2, 1], [2, 1], [2, 1], [1, 2]]
    expect(by_nearest(X, labels, 2), np.divide(two, 2), f"{case} and k = 2", mistakes)
    expect(by_nearest(X, labels, 3), np.divide(three, 3), f"{case} and k = 3")


exercise("by-nearest", by_nearest, check_by_nearest, given=[distances, membership])

# %% [markdown] tags=["hint"]
# **Hint.**
# Give each point a radius of its own, which you can read from its sorted distances.

# %% [markdown] tags=["solution"]
# **Solution.**
# Point $i$'s radius is its $k$-th smallest distance, counting the 0 to itself, and any
# points tied at that distance all get in. No point is alone now, but the relation no longer
# runs both ways, since an outlier has neighbours without being anyone's neighbour.


# %% tags=["solution"]
def by_nearest(X, labels, k):
    d = distances(X, X)
    return membership(d <= np.sort(d, axis=1)[:, [k - 1]], labels, 2)


verify(by_nearest)
doubted = by_nearest(X, labels, 7).max(axis=1) < 1
say(f"With $k$ = 7, {doubted.sum()} of the overlapping groups' points are undecided.")

# %% [markdown]
# ### 4. One boundary inside the other (hard)
#
# Fix the prototypes, and label each point by the nearest. Show that the rough-set
# boundary at radius $\delta$ lies inside RCM's boundary at slack $\beta = 2\delta$.

# %% [markdown] tags=["hint"]
# **Hint.**
# By the triangle inequality, a step to a neighbour changes the distance to any prototype
# by at most $\delta$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Write $d_{ci}$ for the distance from point $i$ to prototype $c$. Let $i$
# have label $c$, and a neighbour $j$ with another label $k$, so that
# $d_{kj} \le d_{cj}$. Step from $x_i$ to $x_j$, and back:
#
# $$
# d_{ki} \le d_{kj} + \delta \le d_{cj} + \delta \le d_{ci} + 2\delta .
# $$
#
# So cluster $k$ passes RCM's test. Distance can doubt a point whose neighbours all agree,
# but neighbours can't doubt a point that is far from the border.

# %% tags=["solution"]
gaps = np.ptp(distances(X, b), axis=1)  # the larger distance less the smaller
largest = gaps[undecided].max(initial=0)
assert largest <= 2 * delta
say(f"No undecided point has a gap above {largest:.3f}. The bound is {2 * delta:.3f}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>Indiscernible objects form elementary sets.</span> A set's lower approximation is the union of
#   those inside it, and its upper approximation the union of those that meet it.
# - <span>With neighbourhoods in their place, a point is certainly in a cluster if all its
#   neighbours are, and possibly if any is.</span>
# - <span>The rough membership $\mu_{ci} = \sum_j P_{ij} u_{cj}$ is the neighbours' vote.</span>
# - <span>RCM doubts a band between the prototypes, and rough sets doubt where clusters touch.</span>
# - The boundary grows with $\delta$, and a point with no neighbours is certain for want of
#   evidence.
#
# **Sources.** Rough sets are due to [Pawlak (1982)](https://doi.org/10.1007/BF01001956).
# We follow the account in section 2.1 of
# [*Various Types of Objective-Based Rough Clustering*](https://doi.org/10.1007/978-3-319-47557-8_5),
# which this book calls the paper. Rough membership is from Pawlak and Skowron (1994), and
# RSCM from [Ubukata et al. (2018)](https://doi.org/10.20965/jaciii.2018.p0551). The
# comparison with RCM is from Ubukata's ISCIIA 2026 talk, and its data and settings from the
# talk's live slides.

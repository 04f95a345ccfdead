# %% [markdown] slideshow={"slide_type": "slide"}
# # k-means
#
# <span>You have a few hundred points and no labels, and you may keep just three points to
# stand for them all. Which three?</span>
#
# Those stand-ins are called **prototypes** (or centroids, or code vectors), and this book is
# about learning them. We begin with k-means, because it is the simplest way and sets the
# pattern for the rest. In this chapter you will
#
# - write "the prototypes fit the data" as one number, $J$;
# - derive the two updates that lower $J$, code them, and
#   [run them in a lab](#step-by-step);
# - see why the answer depends on the start, and what to do about it.

# %% tags=["parameters"]
n_clusters = 3  # how many prototypes, C, from 2 to 100 (the size of one group)
n_starts = 100  # how many random starts the survey of local minima tries, at least 2
seed = 0  # for the random starts, at least 0

# %%
import numpy as np

from protolab import KMeans, datasets, plot
from protolab.lesson import (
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
if not 2 <= n_clusters <= 100:
    raise ValueError(f"n_clusters must be from 2 to 100; got {n_clusters}.")
if n_starts < 2:
    raise ValueError(f"n_starts must be at least 2; got {n_starts}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_blobs()  # one point in each row
model = KMeans(n_clusters, random_state=seed).fit(X)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "k-means: a few prototypes stand for all the points", "lecture": true}
show(
    plot.side_by_side(X, {"The data": None, "What k-means finds": model}, height=3.5),
    f"Left: {len(X)} points with no labels. Right: the prototypes, drawn as stars. "
    "Each point has the colour and shape of the prototype that stands for it.",
    talk="Groups of points, each summed up by a prototype",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Points, prototypes and memberships"}
# ## One number for the fit
#
# <span>There are $n$ points $x_1, \dots, x_n$, each a vector of $d$ features.</span>
#
# <span>We want $C$ prototypes $b_1, \dots, b_C$ in the same space.</span>
# The points that share a prototype form
# a **cluster**.
#
# <span>To record who goes where, give point $i$ a **membership** $u_{ci}$ in each cluster
# $c$. It is 1 for the point's own cluster and 0 for the others.</span> Such all-or-nothing
# memberships are called **crisp**, or hard, and the number of a point's cluster is its
# **label**.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "One number says how well the prototypes fit", "lecture": true}
# <span>Replacing $x_i$ by $b_c$ makes an error, which we measure by the squared distance
# $\|x_i - b_c\|^2$.</span> Add up the errors that we really make:
#
# $$
# J = \sum_{i=1}^{n} \sum_{c=1}^{C}
# \underbrace{u_{ci}}_{\text{is } i \text{ in } c\,?} \;
# \underbrace{\|x_i - b_c\|^2}_{\text{the error if so}} .
# $$
#
# $J$ is the **objective**, also called the cost, the distortion, the inertia or the
# **within-cluster sum of squares**. <span>Clustering now means choosing $u$ and $b$ to make it
# small.</span> We can't try every $u$, because there are $C^n$ of them. But if either $u$ or $b$
# is held fixed, the best value of the other is easy to find.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two updates
#
# ### Fix the prototypes, choose the memberships
#
# <span>Since point $i$ appears only in its own term, $\sum_c u_{ci}\|x_i - b_c\|^2$, each
# point can choose alone.</span> Its single 1 picks one of $C$ squared distances, and the best
# pick is the smallest:
#
# $$
# u_{ci} = 1 \;\text{ for }\; c = \arg\min_k \|x_i - b_k\|^2 .
# $$
#
# <span>**Each point joins its nearest prototype.**</span> A tie may go either way without changing
# $J$, so we give it to the lowest index. The part of the space that is nearest to one
# prototype is called its **Voronoi cell**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the memberships, choose the prototypes
#
# <span>Prototype $b_c$ appears only in its own term, $\sum_i u_{ci}\|x_i - b_c\|^2$, and one
# identity shows where that term is least.</span>

# %% [markdown] slideshow={"slide_type": "fragment"}
# ### The mean identity
#
# <span>Call the cluster's size $n_c$ and its mean $\bar x_c$:</span>
#
# $$
# n_c = \sum_i u_{ci}, \qquad \bar x_c = \frac{1}{n_c}\sum_i u_{ci}\, x_i .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Split each error at the mean"}
# Split each error at the mean, $x_i - b_c = (x_i - \bar x_c) + (\bar x_c - b_c)$, and
# expand the square:
#
# $$
# \begin{aligned}
# &\sum_i u_{ci}\|x_i - b_c\|^2 \\
# &\;= \sum_i u_{ci}\|x_i - \bar x_c\|^2 \\
# &\quad + 2\,(\bar x_c - b_c) \cdot \sum_i u_{ci}(x_i - \bar x_c) \\
# &\quad + n_c \|\bar x_c - b_c\|^2 .
# \end{aligned}
# $$
#
# <span>The middle term is zero, because $\sum_i u_{ci} x_i = n_c \bar x_c$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The mean identity"}
# What is left is
# the **mean identity**:
#
# $$
# \begin{aligned}
# &\sum_i u_{ci}\|x_i - b_c\|^2 \\
# &\;= \underbrace{\sum_i u_{ci}\|x_i - \bar x_c\|^2}_{\text{does not depend on } b_c} \\
# &\quad + \underbrace{n_c \|\bar x_c - b_c\|^2}_{\text{zero at } b_c = \bar x_c} .
# \end{aligned}
# $$
#
# <span>**Each prototype moves to the mean of its points.**</span> If it has none, every place is as
# good as any other, and we leave it where it is.
#
# The proof never used that $u_{ci}$ is 0 or 1, so it holds for any weights that are not
# negative. That is why later chapters can use the identity again and again.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Take the two updates in turn, and J never rises"}
# ### Lloyd's algorithm
#
# Take the two updates in turn. One of each makes an **iteration**, and the loop is
# **Lloyd's algorithm**. <span>Each update picks the best value of one **block** of variables,
# $u$ or $b$, and since keeping the old value was among its choices, no update can raise
# $J$.</span> This pattern is called **block coordinate descent**, or **alternating optimisation**,
# and most methods in this book follow it.
#
# <span>The loop also ends.</span> After a prototype update the prototypes are the clusters' means, so $J$
# depends on the memberships alone. If any prototype moved, $J$ has fallen, so no earlier set of
# memberships can come back. <span>There are only finitely many sets of memberships, so sooner or later nothing moves.</span>
#
# ## From scratch
#
# In code we count from 0, and every array about the points has a row for each, so
# $u_{ci}$ would be `u[i, c]`. Subtracting `b` from `X[:, None]` gives every difference
# $x_i - b_c$ at once, in an array of shape $(n, C, d)$.


# %% slideshow={"slide_type": "slide", "headline": "The whole method, in NumPy"}
def squared_distances(X, b):
    """Return the array whose entry [i, c] is ‖x_i − b_c‖²."""
    return ((X[:, None] - b) ** 2).sum(axis=2)


def lloyd(X, b):
    """Run Lloyd's algorithm from b. After each update, yield b, the labels and J."""
    while True:
        squared = squared_distances(X, b)
        labels = squared.argmin(axis=1)  # each point joins its nearest prototype
        yield b, labels, squared.min(axis=1).sum()
        means = b.copy()
        for c in np.unique(labels):  # each prototype moves to its points' mean
            means[c] = X[labels == c].mean(axis=0)
        if np.array_equal(means, b):
            return
        b = means
        yield b, labels, ((X - b[labels]) ** 2).sum()


# %%
def k_means(X, b):
    """Return b, the labels and J at the end of the run."""
    return list(lloyd(X, b))[-1]


# %% [markdown]
# We start it badly on purpose, with the prototypes in a row to one side of the data, and
# then run the library from the same start. `tol=0` tells the library to go on until
# nothing moves, and `say` prints a sentence into the page.

# %%
start = np.linspace([-0.9, 1.4], [0, 3.4], n_clusters)
b, labels, J = k_means(X, start)

with quoting_warnings():  # if the library warns, show it in the page
    library = KMeans(n_clusters, init=start, tol=0).fit(X)
np.testing.assert_allclose(library.cluster_centers_, b)
np.testing.assert_array_equal(library.labels_, labels)
np.testing.assert_allclose(library.objective_, J)
say(f"The two agree, at $J$ = {J:.4f}.")

# %% [markdown]
# ## Step by step
#
# The loop stops when neither update helps *by itself*. Such an end is a **local
# minimum**, and a better answer may still exist. One way to look for it is to let each
# prototype in turn jump to the worst-fitted point, and run again.


# %%
def best_after_a_jump(X, b):
    """Return the lowest J that k-means reaches after one prototype has jumped."""
    worst = X[squared_distances(X, b).min(axis=1).argmax()]
    costs = []
    for c in range(len(b)):
        jumped = b.copy()
        jumped[c] = worst
        _, _, J = k_means(X, jumped)
        costs.append(J)
    return min(costs)


# %% [markdown]
# The lab runs `lloyd` from the rings, which you can drag, and **Step** makes one update
# at a time. At the end it tries those jumps, to tell you whether the run was trapped.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Watch it, one update at a time", "lecture": true}
def view(X, start):
    def cells(P):
        return np.eye(len(b))[squared_distances(P, b).argmin(axis=1)]

    titles = ["Points join the nearest star", "Stars move to their points' mean"]
    costs = []
    for k, (b, labels, J) in enumerate(lloyd(X, start)):
        costs.append(J)
        plane = sketch.plane(titles[k % 2]).regions(cells).clusters(X, labels, 2.4)
        plane.rings(start).lines(start, b).stars(b)
        chart = sketch.chart("The cost, J", "update", {"J": costs})
        words = f"J = {J:.2f}, the sum of squared distances from points to their stars."
        yield plane, chart, words
    plane.title = "Where k-means stops"
    if (better := best_after_a_jump(X, b)) < 0.9 * J - 1e-9:
        words += f" It is trapped, since another start reaches {better:.2f}."
        busy = len(set(labels)) == len(b)
        words += " Solved: no star is idle." if busy else " But a star is idle."
    yield plane, chart, words


lab(
    "kmeans",
    view,
    X=Points(X, most=600),
    start=Handles("start", start),
    extent=(-2.3, 5.6, -1.8, 4.3),
    question="if all three rings start in one group, will k-means still find all three?",
    challenge="Trap k-means, so that two groups share one star. A ring in the top left "
    "corner does it, but leaves a star idle. To use them all, put two rings in the lower "
    "left group, one above the other, and find a place for the third.",
    caption="Each star starts at a ring, and its shaded cell holds the places nearest "
    "to it. No update raises J, but where J ends depends on the start.",
)

# %% [markdown]
# The library shows its steps too: `iter_fit` runs the same loop as `fit`, but hands over
# a snapshot after every update.
#
# The book follows a talk by Seiki Ubukata, which we call *the talk*. Wherever one of its
# statements can be checked, a box marked **Claim** sets it beside what we computed.

# %%
with quoting_warnings():
    steps = list(KMeans(n_clusters, init=start, tol=0).iter_fit(X))
costs = [step.objective for step in steps]
rises = int((np.diff(costs) > 1e-9).sum())


# %% tags=["hide-input"]
def draw(k):
    fig, (left, right) = plot.panels("Points and prototypes", "The objective")
    plot.clusters(X, steps[k].labels, steps[k].prototypes, ax=left)
    plot.objective(steps, ax=right).axvline(k, color=plot.INK, linewidth=1)
    return fig


slider(
    draw,
    [*range(min(len(steps) - 1, 29)), len(steps) - 1],  # 30 frames at most
    lambda k: f"Update {k}: {steps[k].block}, J = {costs[k]:.1f}",
    question="the prototypes start at one side. What could pull any of them across?",
    caption="One update recolours the points, and the other moves the stars. Even "
    "distant points must join some prototype, and their mean drags it toward them.",
    still=True,
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Join the nearest, move to the mean, repeat", "lecture": true}
titles = {0: "Join the nearest", 1: "Move to the mean", -1: "At the end"}
shown = {f"{title}\nJ = {costs[k]:.1f}": steps[k] for k, title in titles.items()}
show(
    plot.side_by_side(X, shown, height=2.9),
    "The first two updates, and the point where neither changes anything.",
    talk="The two updates of k-means",
)
claim(
    "Neither update of k-means ever raises $J$.",
    f"$J$ went from {costs[0]:.1f} to {costs[-1]:.4f}, and rose in {rises} updates.",
    computed=rises,
    expected=0,
    kind="theorem",
)

# %% [markdown]
# ## How many prototypes?
#
# $J$ can't choose $C$ for us, because one more prototype can always take over a point
# and remove its error, until the best $J$ reaches zero at $C = n$. What helps is to
# watch *how fast* it falls.

# %%
counts = range(1, 9)
best = [KMeans(C, random_state=seed).fit(X).objective_ for C in counts]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "J cannot choose C, but its elbow may"}
fig, (ax,) = plot.panels("The best J found for each C")
ax.plot(counts, best, marker="o")
ax.set(xlabel="number of prototypes, C", ylabel="J", ylim=(0, None))
show(
    fig,
    "J drops steeply while a new prototype can take a whole group, and slowly once it "
    "can only split one. The bend is called the elbow. Real data often have none.",
)

# %% [markdown]
# ## Where it fails
#
# ### Local minima
#
# With three clear groups it takes some care to trap k-means, but with more groups it
# happens by accident. Put three copies of the data in a row, ask for nine prototypes,
# one for each group, and run from many random starts.

# %%
wide = np.vstack([X + [7 * copy, 0] for copy in range(3)])
rng = np.random.default_rng(seed)


def survey(init, n_init):
    options = {"init": init, "n_init": n_init, "random_state": rng}
    with quoting_warnings():
        return [KMeans(9, **options).fit(wide) for _ in range(n_starts)]


runs = survey("random", n_init=1)  # each starts on rows picked at random
runs.sort(key=lambda run: run.objective_)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: a poor start ends in a local minimum"}
ends = {"Best": runs[0], "Worst": runs[-1]}
shown = {f"{name} start: J = {run.objective_:.0f}": run for name, run in ends.items()}
show(
    plot.side_by_side(wide, shown, columns=1, height=1.9),
    "Both runs have stopped for good. In a poor minimum, some stars share one group "
    "while others straddle several, and neither update can set that right.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Three remedies"}
# There are three remedies, and the library's [defaults](../reference/defaults.md#the-default-start) use
# them all.
#
# <span>**Spread the start.**</span> The *k-means++* rule picks rows one at a time, each with
# probability proportional to its squared distance from the nearest row already picked.
# <span>A group that has no prototype yet is likely to get the next one.</span>
#
# <span>**Restart.** Run several times and keep the lowest $J$.</span> This is a real benefit of having
# an objective: it says which of two answers is better.
#
# <span>**Move a prototype.** Since the loop can't make a long jump, make one for it, as the lab
# did.</span> The library adds a prototype where it lowers $J$ most, removes the one that is
# least missed, runs again, and keeps the result if $J$ has fallen.

# %% slideshow={"slide_type": "slide", "headline": "What each remedy buys, on nine groups"}
surveys = {
    "random rows, one run": runs,
    "k-means++, one run": survey("k-means++", n_init=1),
    "k-means++, best of ten": survey("k-means++", n_init=10),
    "the default, with moves": survey("auto", n_init="auto"),
}
found = {
    name: np.array([run.objective_ for run in fits]) for name, fits in surveys.items()
}
lowest = min(values.min() for values in found.values())
table(
    ["Start", "Within 1% of the lowest $J$", "Worst $J$"],
    [
        [name, f"{np.mean(values <= 1.01 * lowest):.0%}", f"{values.max():.0f}"]
        for name, values in found.items()
    ],
)

# %% [markdown]
# ### The wrong shape
#
# Restarts can't help when $J$ itself prefers the wrong answer, as it may, because it
# rewards round clusters of similar width and depends on the units of each feature.

# %%
noise = np.random.default_rng(0).normal(size=(300, 2))
bands = noise * [3, 0.25] + np.repeat([[0, -1], [0, 1]], 150, axis=0)
rescaled = bands / bands.std(axis=0)
found = {
    "As measured": KMeans(2, random_state=0).fit_predict(bands),
    "Clustered after rescaling": KMeans(2, random_state=0).fit_predict(rescaled),
}

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: J prefers round clusters"}
show(
    plot.side_by_side(bands, found, columns=1, height=1.5),
    "Two long bands. Top: cutting across them lowers J more than parting them does. "
    "Bottom: the labels found when each feature is first divided by its standard deviation.",
)

# %% [markdown]
# When features come in different units, rescale them first. That goes for every method
# in this book.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: no room for doubt"}
# ### No room for doubt
#
# <span>A point halfway between two prototypes gets the same membership, 1, as a point that
# sits on one, so k-means can't say "I am not sure".</span> The
# [next chapter](fuzzy-c-means.ipynb) starts there.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Four points lie on a line, at 0, 2, 4 and 12, and two prototypes start at 0 and 3. Make
# both updates, and find $J$ after each. Which point will change its cluster next?

# %% [markdown] tags=["hint"]
# **Hint.**
# On a line, the border between two Voronoi cells is the midpoint of their prototypes.
# Keep the old labels when you compute $J$ after the prototypes move.

# %% [markdown] tags=["solution"]
# **Solution.**
# The border is at 1.5, so the clusters are $\{0\}$ and $\{2, 4, 12\}$, and
# $J = 0 + 1 + 1 + 81 = 83$. The prototypes move to the means, 0 and 6, which gives
# $J = 0 + 16 + 4 + 36 = 56$. The border is now at 3, so the point 2 changes sides.

# %% tags=["solution"]
line = np.array([[0.0], [2], [4], [12]])
by_hand = list(lloyd(line, np.array([[0.0], [3]])))[:3]
np.testing.assert_allclose([cost for _, _, cost in by_hand[:2]], [83, 56])
for places, members, cost in by_hand:
    print(f"prototypes {places.ravel()}, labels {members}, J = {cost:g}")

# %% [markdown]
# ### 2. Predict the drop (medium)
#
# Use the [mean identity](#the-mean-identity) to say exactly how much a prototype update
# lowers $J$, without computing any distance from a point.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_drop(rng, n):
    sizes = rng.integers(1, 9, n)
    old, new = rng.integers(-9, 10, (2, n, rng.integers(1, 4))) / 2
    return (sizes, old, new), np.repeat((new - old) ** 2, sizes, axis=0).sum()


# %% tags=["exercise"]
def drop(sizes, old, new):
    """Return the fall in J when clusters of these sizes move from old to their means.

    sizes has shape (C,). old and new have shape (C, d).
    """
    return ...


def check_drop(drop):
    old, new = np.array([[0.0, 0], [5, 5]]), np.array([[3.0, 4], [5, 7]])
    expect(
        drop(np.array([2, 10]), old, new),
        90,
        "when 2 points' prototype moves by (3, 4), and 10 points' by (0, 2)",
        {"Weight each step by its cluster's size.": 29, "Square each step.": 30},
    )
    expect(
        drop(np.array([3]), np.zeros((1, 3)), np.ones((1, 3))),
        9,
        "when 3 points' prototype moves by (1, 1, 1)",
    )


exercise("drop", drop, check_drop)

# %% [markdown] tags=["hint"]
# **Hint.**
# Which term of the identity does the update change, and to what?

# %% [markdown] tags=["solution"]
# **Solution.**
# Before the update, the cost of cluster $c$ has both terms of the identity, and after it
# the second is zero. So $J$ falls by $\sum_c n_c \|\bar x_c - b_c\|^2$: each cluster's
# size times the square of its prototype's step.


# %% tags=["solution"]
def drop(sizes, old, new):
    return sizes @ ((new - old) ** 2).sum(axis=1)


verify(drop)
before, after = steps[0], steps[1]
sizes = np.bincount(before.labels, minlength=n_clusters)
predicted = drop(sizes, before.prototypes, after.prototypes)
J_after = ((X - after.prototypes[before.labels]) ** 2).sum()  # by definition
np.testing.assert_allclose(predicted, before.objective - J_after)
say(f"Predicted and measured, the drop is {predicted:.2f}.")

# %% [markdown]
# ### 3. Why Voronoi cells have straight borders (medium)
#
# Show that the points equally far from $b_1$ and $b_2$ form a straight line (a flat
# plane, with more features). Use that to label the data without any distances.

# %% [markdown] tags=["hint"]
# **Hint.**
# Expand $\|x - b_c\|^2$. Which term is the same for every prototype?

# %% [markdown] tags=["solution"]
# **Solution.**
# Expand: $\|x - b_c\|^2 = \|x\|^2 - 2\,x \cdot b_c + \|b_c\|^2$. The first
# term is the same for every $c$, so the nearest prototype is the one with the largest
# score $2\,x \cdot b_c - \|b_c\|^2$. Two scores are equal where
#
# $$
# 2\,x \cdot (b_1 - b_2) = \|b_1\|^2 - \|b_2\|^2 .
# $$
#
# This equation is linear in $x$, so the border is flat. It is perpendicular to
# $b_1 - b_2$, and the midpoint of the two prototypes satisfies it.

# %% tags=["solution"]
scores = 2 * X @ b.T - (b**2).sum(axis=1)
same = (scores.argmax(axis=1) == labels).sum()
say(f"The linear scores give the k-means label for {same} of {len(X)} points.")

# %% [markdown]
# ### 4. A trap with four points (hard)
#
# Put four points on the corners of a rectangle of width $a > 1$ and height 1. With
# $C = 2$, find a start from which k-means never reaches the best answer. How much worse
# can it be?

# %% [markdown] tags=["hint"]
# **Hint.**
# Pair the corners the wrong way, and put each prototype at the mean of its pair.

# %% [markdown] tags=["solution"]
# **Solution.**
# The best answer pairs the two left points and the two right points. Each point
# is then $1/2$ from its prototype, so $J = 4 \cdot (1/2)^2 = 1$.
#
# Now start at the middles of the top and bottom sides. Each corner is nearer to the
# middle of its own side, and each prototype is already the mean of its two corners.
# So nothing moves, and since $J = 4\,(a/2)^2 = a^2$, a local minimum can be as bad as
# you like.

# %% tags=["solution"]
rows = []
for a in (2, 10, 100):
    corners = np.array([[0.0, 0], [0, 1], [a, 0], [a, 1]])
    _, _, stuck = k_means(corners, np.array([[a / 2, 0], [a / 2, 1]]))
    _, _, good = k_means(corners, np.array([[0, 0.5], [a, 0.5]]))
    rows.append([a, f"{stuck:g}", f"{good:g}"])
table(["Width $a$", "$J$ when trapped", "Best $J$"], rows)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>k-means lowers $J$, the summed squared distance from each point to its prototype.</span>
# - <span>It takes two exact steps in turn: points **attach** to the nearest prototype, and
#   prototypes **follow** to the mean.</span> Every later method changes one or both.
# - <span>$J$ never rises, but the end is only a local minimum.</span> Spread the start, restart or
#   move a prototype, and keep the lowest $J$.
#
# **Sources.** MacQueen (1967) named the method. The loop is that of
# [Lloyd (1982)](https://doi.org/10.1109/TIT.1982.1056489), and k-means++ is due to Arthur and
# Vassilvitskii (2007). The data and the notation are from Ubukata's ISCIIA 2026 talk.

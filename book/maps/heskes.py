# %% [markdown] slideshow={"slide_type": "slide"}
# # Heskes's energy
#
# <span>k-means lowers one number, and that tells us a lot: the loop ends, every step helps, and
# of two answers the lower is better. The [SOM](som.ipynb) has no such number. Can we give
# it one?</span>
#
# We can, by changing a single thing: who wins. In this chapter you will
#
# - see why the obvious objective fails, and derive the winner that repairs it;
# - count the points whose winner changes, and find out what that count depends on;
# - see when training collapses, and prevent it;
# - compute the new winners almost as quickly as the old.

# %% tags=["parameters"]
sigma = 1.0  # the width of h when we compare winners, in lattice steps, 0.01 to 100
n_samples = 200  # how many fresh saddles the survey draws, at least 2
seed = 0  # for those samples, at least 0

# %%
import numpy as np

from protolab import BatchSOM, HeskesSOM, datasets, plot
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
from protolab.maps import heskes_winners

plot.use_style()

# %% tags=["hide-input"]
if not 0.01 <= sigma <= 100:
    raise ValueError(f"sigma must be from 0.01 to 100; got {sigma}.")
if n_samples < 2:
    raise ValueError(f"n_samples must be at least 2; got {n_samples}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_saddle()
start = datasets.flat_start(10)
settings = {"shape": (10, 10), "init": start, "sigma": (3, 0.5), "n_epochs": 60}
som = BatchSOM(**settings).fit(X)  # the last chapter's map
lattice, b = som.lattice_, som.cluster_centers_

nearest = som.labels_
winners = heskes_winners(X, som, sigma, normalize=False)
differ = winners != nearest


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "One map, and two ways to choose a winner"}
def compare(chosen):
    moved = chosen != nearest
    title = f"Points that change node: {moved.sum()} of {len(X)}"
    fig, (left, right) = plot.panels(title, "From nearest node to winner", height=3.8)
    plot.positions(X[:, [1, 0]], classes=moved, ax=left, size=10)
    plot.mesh(b[:, :2], lattice, ax=left).collections[-2].set(color=plot.GREY, zorder=0)
    plot.moves(nearest, chosen, lattice, ax=right)
    return fig


show(
    compare(winners),
    f"One map, two ways to choose a winner, at σ = {sigma:g}. Left: the saddle from above. "
    "<span>Squares are the points whose Heskes winner is not their nearest node.</span> Right: "
    "where any such points go on the lattice. A thicker arrow carries more of them.",
    name="heskes-winners",
    talk="The points whose energy-based winner is not their nearest node",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The parts of a SOM, as before"}
# ## An energy for the SOM
#
# As before, these are the parts of a map:
#
# - <span>Node $c$ has a prototype $b_c$ and a lattice place $r_c$.</span>
# - <span>Point $x_i$ has a winner $w_i$.</span>
# - <span>The neighbourhood function is $h(c, k) = \exp(-\|r_c - r_k\|^2 / (2\sigma^2))$.
#   For now, hold $\sigma$ fixed.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Let the winner's neighbours count too"}
# In k-means a point's cost is its squared distance from one prototype. On a map, let the
# winner's neighbours count too. <span>The cost of giving $x_i$ to node $c$ is the **local error**</span>
#
# $$
# e_{ci} = \sum_k
# \underbrace{h(c, k)}_{\text{is } k \text{ near } c\,?} \;
# \underbrace{\|x_i - b_k\|^2}_{\text{the error of } k} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The energy adds up the local errors"}
# <span>The total of the winners' local errors plays the part of $J$, and is by tradition called the
# **energy**:</span>
#
# $$
# \begin{aligned}
# E &= \sum_i e_{w_i i} \\
# &= \sum_i \sum_k h(w_i, k)\, \|x_i - b_k\|^2 .
# \end{aligned}
# $$
#
# <span>It is low when the prototypes fit the data *and* lattice neighbours agree.</span> Its two blocks of
# variables are the prototypes and the winners, and we lower it by
# [block coordinate descent](../cmeans/kmeans.ipynb#lloyds-algorithm).

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the winners, choose the prototypes
#
# Swap the two sums. <span>Prototype $b_k$ appears only in $\sum_i h(w_i, k)\|x_i - b_k\|^2$.</span>
# This is a weighted sum of squares, so the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity)
# applies. <span>The sum is least at the weighted mean:</span>
#
# $$
# b_k = \frac{\sum_i h(w_i, k)\, x_i}{\sum_i h(w_i, k)} .
# $$
#
# <span>Since $h(w_i, k) = h(k, w_i)$, that is the batch SOM's own update, so half of the SOM
# already lowers $E$.</span>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the prototypes, choose the winners
#
# <span>Winner $w_i$ appears only in the term $e_{w_i i}$, so each point chooses alone and takes
# the smallest local error:</span>
#
# $$
# w_i = \arg\min_c \sum_k h(c, k)\, \|x_i - b_k\|^2 .
# $$
#
# <span>This is **Heskes's winner**: the node whose whole neighbourhood fits the point best.</span> The
# SOM takes the nearest node instead, whose local error need not be the least, and so that step
# can raise $E$. With Heskes's winner both steps are exact, and neither can.
#
# ## From scratch


# %% slideshow={"slide_type": "slide", "headline": "Local errors are one matrix product"}
def squared(A, B):
    """Return the table whose entry [i, c] is ‖A_i − B_c‖²."""
    return ((A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)).clip(0)


def neighbourhood(r, sigma):
    return np.exp(-squared(r, r) / (2 * sigma**2))  # [c, k] is h(c, k)


def local_errors(X, b, h):
    return squared(X, b) @ h.T  # [i, c] is e_ci


# %% slideshow={"slide_type": "slide", "headline": "The two updates, in NumPy"}
def follow(X, w, h):
    weights = h[w]  # [i, k] is h(w_i, k)
    return weights.T @ X / weights.sum(axis=0)[:, None]


def heskes(X, b, h, n_epochs):
    """Return the prototypes, their winners and E."""
    for _ in range(n_epochs):
        b = follow(X, local_errors(X, b, h).argmin(axis=1), h)
    e = local_errors(X, b, h)
    return b, e.argmin(axis=1), e.min(axis=1).sum()


# %% [markdown]
# We check the winners on the trained map, and then thirty epochs of training at
# $\sigma = 1$. `normalize=False` asks the library for $h$ exactly as we have written it.

# %%
r = np.array(list(np.ndindex(10, 10)))  # r[c] is node c's row and column
h = neighbourhood(r, sigma)
e = local_errors(X, b, h)
np.testing.assert_array_equal(e.argmin(axis=1), winners)
np.testing.assert_array_equal(squared(X, b).argmin(axis=1), nearest)

library = HeskesSOM((10, 10), init=start, sigma=(1, 1), n_epochs=30, normalize=False)
library.fit(X)
_, labels, E = heskes(X, start, neighbourhood(r, 1), 30)
np.testing.assert_array_equal(library.labels_, labels)
np.testing.assert_allclose(library.objective_, E)
say(f"The two agree, at $E$ = {E:.4f}.")

# %% [markdown]
# ## How often does the winner change?
#
# The lab takes the map that the batch SOM trained, leaves its prototypes alone, and counts
# the points on which the two rules disagree. Turn $\sigma$, drag the saddle to see it from
# another side, or choose "my drawing" to have a batch SOM trained on a shape that you paint.
# "Normalised" scales each node's $h$ to sum to 1, for a reason that [comes below](#the-form-of-h).


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "How often does the winner change?"}
def view(data, form, sigma, drawing, saddle, b, r):
    X = saddle if data == "the saddle" else drawing
    if X is drawing:  # a short batch SOM, from the saddle's map seen from above
        b = b[:, :2]
        for width in np.geomspace(3, 0.5, 12):
            b = follow(X, squared(X, b).argmin(axis=1), neighbourhood(r, width))
    h = neighbourhood(r, sigma)
    if form == "normalised":
        h = h / h.sum(axis=1, keepdims=True)
    nearest, w = squared(X, b).argmin(axis=1), local_errors(X, b, h).argmin(axis=1)
    moved, won, at = w != nearest, np.unique(w), r[:, ::-1]
    space = (sketch.space if X is saddle else sketch.plane)("Squares change node")
    space.dots(X, size=2).dots(X[moved], 1, 2.2)
    space.mesh(b, np.argwhere(np.triu(squared(r, r) == 1)))
    page = sketch.board("From nearest node to winner").dots(at, size=2)
    page.mesh(at, sorted(set(zip(nearest[moved], w[moved]))), 1)
    count = (
        f"{moved.sum()} of {len(X)} points change node, and {len(won)} nodes win any."
    )
    solved = " Solved: the corners win everything." * (set(won) == {0, 9, 90, 99})
    return space, page.dots(at[won], "ink", 4), count + solved


lab(
    "heskes",
    view,
    data=Choice("data", ["the saddle", "my drawing"]),
    form=Choice("h", ["as written", "normalised"]),
    sigma=Dial("σ", float(sigma), [*np.arange(1, 11) / 10, *np.arange(5, 15) / 4]),
    drawing=Points(datasets.load_ring(), most=300),
    saddle=X,
    b=b,
    r=r,
    extent=(-1.55, 1.55, -1.4, 1.4),
    question="this map's training ended at σ = 0.5. At that width, will most points keep their nearest node?",
    challenge="Find a σ at which four nodes win every point. Which four, and does that "
    "survive normalising h?",
    caption="On the lattice, large dots are the nodes that win a point, and each line "
    "joins some point's nearest node to its winner.",
)
slider(
    lambda width: compare(heskes_winners(X, som, width, normalize=False)),
    sorted({0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, sigma}),
    lambda width: f"σ = {width:g}",
    question="what must the count be as σ → 0? And which nodes will win as σ grows?",
    caption="The same prototypes, with winners chosen at each σ.",
    start=1,
    still=True,
)

# %% [markdown]
# At a small $\sigma$ the local error is the node's own error, so the rules agree. As $\sigma$
# grows, points leave for the border of the lattice and then for its corners. To see one such
# choice, take the points that change node, and pick the one whose gain by it is the median.

# %%
gain = e[np.arange(len(X)), nearest] / e.min(axis=1)  # 1 for a point that stays
largest_first = gain.argsort()[::-1]
i = largest_first[differ.sum() // 2]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "One point's nearest node, and its winner"}
fig, axes = plot.panels("Distance from each prototype", "Local error", height=3.3)
for ax, values in zip(axes, [np.linalg.norm(X[i] - b, axis=1), e[i]]):
    plot.cells(values, lattice, ax=ax, label="", cmap="Greys", norm="log")
    plot.positions(lattice.nodes[[nearest[i], winners[i]]], None, [0, 1], ax, size=90)
show(
    fig,
    f"The lattice, as row {i} of the data sees it. <span>Each rule picks the palest cell of its "
    "own panel: the circle is the nearest node, and the square is Heskes's winner.</span>",
    talk="One point's nearest node and its energy-based winner on the lattice",
)
claim(
    "On the saddle, the energy-based winner differs from the nearest node for 363 of the "
    "800 points, with $h$ of width $\\sigma$ = 1.",
    f"On the batch SOM's 10 × 10 map, with $\\sigma$ = {sigma:g} and $h$ not normalised, "
    f"they differ for {differ.sum()} of {len(X)} points.",
    computed=[differ.sum(), len(X), sigma],
    expected=[363, 800, 1],
    kind="experiment",
)

# %% [markdown]
# Besides the width, that count depends on the sample, on the form of $h$ and on how the map
# was trained, so we vary each in turn.
#
# ### The sample
#
# Draw fresh saddles, train a map on each, and count again.


# %%
def count(X, model, sigma, normalize=False):
    """Return the number of rows whose Heskes winner is not their nearest node."""
    nearest = squared(X, model.cluster_centers_).argmin(axis=1)
    return np.count_nonzero(heskes_winners(X, model, sigma, normalize) != nearest)


rng = np.random.default_rng(seed)
fresh = [datasets.make_saddle(random_state=rng) for _ in range(n_samples)]
counts = np.array([count(Z, BatchSOM(**settings).fit(Z), sigma) for Z in fresh])
say(
    f"The {n_samples} fresh samples give {counts.mean():.0f} on average, with a standard "
    f"deviation of {counts.std():.0f}, where the talk's sample gives {differ.sum()}."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The border wins because it has fewer neighbours"}
# ### The form of h
#
# Why do the points move outward? <span>Call the total weight round node $c$ its **mass**,</span>
#
# $$
# H_c = \sum_k h(c, k) .
# $$
#
# Then $e_{ci}$ is $H_c$ times a weighted *mean* of squared distances. <span>A node on the border
# has less mass, which lowers its local error.</span> That is merely because it has fewer neighbours
# to sum over, and not because it fits better.

# %% [markdown] slideshow={"slide_type": "fragment"}
# <span>The remedy is to **normalise**: use $h(c, k) / H_c$ in place of $h(c, k)$.</span> Now each
# node's weights sum to 1. Both updates still lower the energy, because our derivation used only
# that $h$ is fixed and not negative. But $h$ is no longer symmetric, so the winner must stay
# its first argument.

# %%
mass = h.sum(axis=1)
fair = local_errors(X, b, h / mass[:, None]).argmin(axis=1)
np.testing.assert_array_equal(heskes_winners(X, som, sigma, normalize=True), fair)

on_border = ((r == 0) | (r == 9)).any(axis=1)
say(
    f"At $\\sigma$ = {sigma:g} a corner has a mass of {mass.min():.2f}, and a central node "
    f"{mass.max():.2f}. The border nodes are nearest to {on_border[nearest].sum()} points. They "
    f"win {on_border[winners].sum()} with $h$ as written, and {on_border[fair].sum()} normalised."
)

# %% [markdown]
# Even normalised, a wide $h$ leaves the border some advantage, and exercise 3 shows why.
#
# ### A map trained on the energy
#
# So far we have applied Heskes's rule to a map that another rule trained. Now train with his
# winners throughout, with $h$ normalised and $\sigma$ going from 3 to 0.5 as before, and count
# the points that leave their nearest node on each map.

# %% slideshow={"slide_type": "slide", "headline": "The width matters more than the training"}
own = HeskesSOM(normalize=True, **settings).fit(X)
left_nearest = count(X, own, own.sigma_[1], normalize=True)

rows = []
for width in sorted({0.5, 1, 1.5, sigma}):
    on_batch = count(X, som, width), count(X, som, width, normalize=True)
    rows.append([f"{width:g}", *on_batch, count(X, own, width, normalize=True)])
header = [
    "Batch map, $h$ as written",
    "Batch map, normalised",
    "Heskes's map, normalised",
]
say("<span>The number of points whose winner is not their nearest node:</span>")
table(["$\\sigma$", *header], rows)

claim(
    "A trained, normalised Heskes map gives most points to their nearest node.",
    f"At its last $\\sigma$, 0.5, only {left_nearest} of {len(X)} points go elsewhere.",
    computed=left_nearest,
    expected=69,
    source="This book",
    kind="experiment",
)

# %% [markdown]
# So training on the energy does not make many points leave their nearest node. The counts
# change far more with the width than with the training: at the narrow $\sigma$ where training
# ends, the batch SOM's map moves few points too.
#
# ## Which steps raise the energy?
#
# The talk says that the SOM's updates decrease no known function. No experiment can test
# that, but we can test the natural candidate, $E$, by running both methods from the flat start
# at one fixed $\sigma$ and reading $E$ after every update. A rise would rule out this one
# function as the SOM's objective, though not every function.


# %%
def energy(step):
    e = local_errors(X, step.prototypes, h)
    return e[np.arange(len(X)), step.labels].sum()


fixed = settings | {"sigma": (sigma, sigma), "n_epochs": 30}
methods = {
    "Batch SOM": BatchSOM(**fixed),
    "Heskes": HeskesSOM(normalize=False, **fixed),
}
changes = {
    name: np.diff([energy(step) for step in method.iter_fit(X)])
    for name, method in methods.items()
}
# The updates take turns: first the prototypes, and then the winners.
raised = changes["Batch SOM"] > 1e-9
by_means, by_winners = raised[0::2].sum(), raised[1::2].sum()
rises, n_updates = (changes["Heskes"] > 1e-9).sum(), len(changes["Heskes"])

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The nearest node can raise E; Heskes's winner can't"}
fig, (ax,) = plot.panels(f"The change in E at each update, at σ = {sigma:g}")
ax.set_yscale("symlog", linthresh=0.01)
for (name, change), marker in zip(changes.items(), plot.MARKERS):
    moving = np.flatnonzero(abs(change) > 1e-9)
    ax.scatter(moving + 1, change[moving], s=16, marker=marker, label=name)
ax.axhline(0, color=plot.INK, linewidth=0.8)
ax.set(xlabel="update", yticks=[-100, -1, 0, 1])
ax.legend(loc="lower right", frameon=True)
show(
    fig,
    "<span>A mark above the line raised E.</span> Updates that changed nothing have no mark.",
)
claim(
    "If each winner is chosen by how well its whole lattice neighbourhood fits the point, "
    "learning minimises one energy.",
    f"At a fixed $\\sigma$ = {sigma:g}, $E$ rose in {rises} of {n_updates} updates.",
    computed=rises,
    expected=0,
    kind="theorem",
)
claim(
    "The batch SOM's choice of winners can raise Heskes's energy.",
    f"$E$ rose in {by_winners} choices of winners, and in {by_means} prototype updates. "
    + ("That rules out $E$." if by_winners else "So this run does not rule it out."),
    computed=[by_winners > 0, by_means],
    expected=[True, 0],
    source="This book",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "As written, an epoch takes O(nC²) work"}
# ## The work in one epoch
#
# <span>Each of $n$ points has $C$ candidates, and each candidate sums over $C$ nodes.</span> That is
# $nC^2$ multiplications, on top of the $nCd$ for the distances in $d$ dimensions. We write
# $O(nC^2)$ for work that grows in that proportion.
#
# <span>Most of the work can be done once for all the points. Expand the square:</span>
#
# $$
# \|x_i - b_k\|^2 = \|x_i\|^2 - 2\, x_i \cdot b_k + \|b_k\|^2 .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Three sums, made once, leave O(nCd + C²d)"}
# Multiply by $h(c, k)$, sum over $k$, and take $x_i$ outside the sums:
#
# $$
# \begin{aligned}
# e_{ci} ={}& \|x_i\|^2 \underbrace{\sum_k h(c, k)}_{H_c} \\
# &- 2\, x_i \cdot \underbrace{\sum_k h(c, k)\, b_k}_{\tilde b_c} \\
# &+ \underbrace{\sum_k h(c, k)\, \|b_k\|^2}_{a_c} .
# \end{aligned}
# $$
#
# The mass $H_c$, the **smoothed prototype** $\tilde b_c$ and the number $a_c$ don't depend
# on the point. They take $O(C^2 d)$ work, once, for $d$ features. After that each $e_{ci}$ is one dot
# product, as a plain distance is. The total is $O(nCd + C^2 d)$. The library works this
# way, and a [later chapter](../practice/speed.ipynb#counting-the-work) times both forms. The talk
# compares this work with that of [SOM-OLP](som-olp.ipynb), our next method.


# %%
def fast_local_errors(X, b, h):
    H, smoothed, a = h.sum(axis=1), h @ b, h @ (b**2).sum(axis=1)
    return (X**2).sum(axis=1)[:, None] * H - 2 * X @ smoothed.T + a


fast = fast_local_errors(X, b, h)
np.testing.assert_allclose(fast, e, atol=1e-9)
mismatches = np.count_nonzero(fast.argmin(axis=1) != winners)
claim(
    "Heskes's energy takes $O(nC^2)$ work per iteration, against SOM-OLP's $O(nC)$.",
    "That is the work of the formula as written, but the expanded form needs only "
    f"$O(nCd + C^2 d)$. The two chose different winners for {mismatches} of "
    f"{len(X)} points.",
    computed=mismatches,
    expected=0,
    verdict="holds with a qualification",
    kind="theorem",
)

# %% [markdown]
# ## Where it fails
#
# ### A wide h collapses unless it is normalised
#
# On a finished map the border's advantage only moves some winners, but in training it can
# feed on itself. We train with $h$ as written, from a wide and from a narrow first $\sigma$,
# and count the nodes that win any point at the end.

# %%
wide = HeskesSOM(normalize=False, **settings).fit(X)
narrow = HeskesSOM(normalize=False, **settings).set_params(sigma=(1, 0.5)).fit(X)
n_wide, n_own, n_narrow = (len(set(model.labels_)) for model in (wide, own, narrow))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: a wide h collapses unless normalised"}
fig, axes = plot.panels("h as written", "Normalised", three_d=[0, 1], height=3.5)
for ax, model in zip(axes, [wide, own]):
    plot.mesh(model.cluster_centers_, lattice, X, ax=ax, colours=plot.COLOURS[5])
    winning = model.cluster_centers_[model.labels_].T
    ax.scatter(*winning, s=18, marker="s", color=plot.COLOURS[1], alpha=1, zorder=4)
show(
    fig,
    "<span>Both maps began at σ = 3. Squares are the prototypes that win any point.</span>",
)
claim(
    "Training on Heskes's energy collapses if $h$ is both unnormalised and wide at first.",
    f"From $\\sigma$ = 3, {n_wide} of 100 nodes win any point. Normalised, the "
    f"number is {n_own}, and unnormalised from $\\sigma$ = 1 it is {n_narrow}.",
    computed=[n_wide, n_own, n_narrow > 80],
    expected=[4, 100, True],
    source="This book",
    kind="experiment",
)

# %% [markdown]
# At a wide $\sigma$ the corners have far less mass than the centre, and they win every point.
# The other prototypes, having no points of their own, just copy the nearest corners, and
# narrowing $\sigma$ does not free them. A narrow first $\sigma$ avoids this, but it is poor at
# [unfolding](som.ipynb#the-start-and-the-schedule) a crumpled start, which is why `HeskesSOM` normalises
# by default.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a schedule changes the objective"}
# ### A schedule changes the objective
#
# <span>Each $\sigma$ defines a different $E$, so the proof that $E$ can't rise says nothing about
# the moment when $\sigma$ changes.</span> A narrower $h$ puts its weight on nearer prototypes, so $E$
# falls even if no prototype moves. Under a schedule, then, a fall in the library's `history_`
# need not mean a better map. <span>Compare two maps by their energy only at the same $\sigma$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: points still sit on nodes"}
# ### Points still sit on nodes
#
# <span>We have an objective, but a point's position is still its winner's place, shared with
# other points.</span> The [next chapter](som-olp.ipynb) makes the position a variable of the
# objective, and [a later one](map-rivals.ipynb) softens the winners of this energy instead.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# A chain of three nodes has the prototypes 0, 1 and 2 on a line, and the data are 1.1 and 0.
# Let $h$ be 1 for a node itself, 0.6 for a next-door node, and 0 beyond. Find each point's
# nearest node and its Heskes winner, then the new prototypes, and $E$ before and after they move.

# %% [markdown] tags=["hint"]
# **Hint.**
# List a point's three squared distances. A node's local error is its own entry plus 0.6 times
# those beside it.

# %% [markdown] tags=["solution"]
# **Solution.**
# The point 1.1 has the squared distances 1.21, 0.01 and 0.81, and so the local errors 1.216,
# 1.222 and 0.816. It goes to the last node, although it lies almost on the middle one. The
# point 0 has the local errors 0.6, 3.4 and 4.6, and stays with the first. So $E = 1.416$.
#
# Each end node now has weight on one point alone and moves onto it, while the middle node weights
# both equally and moves to 0.55. Then $E = 2 \times 0.6 \times 0.55^2 = 0.363$.

# %% tags=["solution"]
points, begun = np.array([[1.1], [0]]), np.array([[0.0], [1], [2]])
chain = np.array([[1, 0.6, 0], [0.6, 1, 0.6], [0, 0.6, 1]])
_, chosen, before = heskes(points, begun, chain, 0)
moved, _, after = heskes(points, begun, chain, 1)
np.testing.assert_allclose([*chosen, *moved.ravel()], [2, 0, 0, 0.55, 1.1])
np.testing.assert_allclose([before, after], [1.416, 0.363])
say(f"The code agrees: $E$ falls from {before:.3f} to {after:.3f}.")

# %% [markdown]
# ### 2. Normalised local errors (medium)
#
# Write the local errors for a normalised $h$. Then put a point exactly on the middle prototype of
# exercise 1, and call the next-door weight $t$. For which $t$ does an end node win it, with and
# without normalising?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_fair_errors(rng, n):
    distances = rng.integers(0, 20, (rng.integers(1, 4), n)) / 2
    h = np.maximum(np.eye(n), rng.integers(0, 10, (n, n)) / 10)
    return (distances, h), [[row @ d / row.sum() for row in h] for d in distances]


# %% tags=["exercise"]
def fair_errors(distances, h):
    """Return the local errors, with shape (n, C), after normalising h.

    distances[i, k] is ‖x_i − b_k‖², and h[c, k] is h(c, k) as written. It need not
    equal h[k, c].
    """
    return ...


def check_fair_errors(fair_errors):
    h = np.array([[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]])
    expect(
        fair_errors(np.array([[6.0, 0, 12]]), h),
        [[4, 4.5, 8]],
        "for the squared distances 6, 0 and 12 on a chain with t = 0.5",
        {
            "Divide by each candidate's mass.": [[6, 9, 12]],
            "The weights round the candidate c must sum to 1. Check a transpose.": [
                [4, 6, 8]
            ],
        },
    )
    expect(
        fair_errors(np.array([[2.0, 2, 2], [5, 5, 5]]), h),
        [[2, 2, 2], [5, 5, 5]],
        "for two points that are each equally far from all three prototypes",
    )


exercise("fair-errors", fair_errors, check_fair_errors)

# %% [markdown] tags=["hint"]
# **Hint.**
# A normalised local error is a weighted mean, so divide the sum for candidate $c$ by $H_c$.

# %% [markdown] tags=["solution"]
# **Solution.**
# The squared distances are 1, 0 and 1, so the middle node's local error is $2t$ and an
# end node's is 1. An end therefore wins when $t > 1/2$, although the middle fits perfectly.
#
# Normalised, they are $2t / (1 + 2t)$ and $1 / (1 + t)$, and an end wins when
# $1 + 2t < 2t(1 + t)$, that is, when $t > 1/\sqrt 2$. Normalising shrinks the border's
# advantage without removing it.


# %% tags=["solution"]
def fair_errors(distances, h):
    return distances @ h.T / h.sum(axis=1)


verify(fair_errors)
rows, distances = [], np.array([1, 0, 1])
for t in (0.4, 0.6, 0.8):
    chain = np.array([[1, t, 0], [t, 1, t], [0, t, 1]])
    both = distances @ chain.T, fair_errors(distances, chain)
    rows.append([t, *("middle" if costs.argmin() == 1 else "an end" for costs in both)])
table(["$t$", "Winner, $h$ as written", "Winner, normalised"], rows)

# %% [markdown]
# ### 3. What does the winner measure? (hard)
#
# Let $h$ be normalised, so that $\tilde b_c = \sum_k h(c, k)\, b_k$ is a weighted mean of
# prototypes. Write $e_{ci}$ as a squared distance from $\tilde b_c$, plus a term that does
# not depend on the point. Which nodes does that term favour?

# %% [markdown] tags=["hint"]
# **Hint.**
# $e_{ci}$ is a weighted sum of squared distances from one place, which is what the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity) splits in two.

# %% [markdown] tags=["solution"]
# **Solution.**
# Use the mean identity, with the prototypes as the points, $h(c, k)$ as the
# weights, and $x_i$ as the place we measure from:
#
# $$
# \begin{aligned}
# e_{ci} ={}& \|x_i - \tilde b_c\|^2 \\
# &+ \sum_k h(c, k)\, \|b_k - \tilde b_c\|^2 .
# \end{aligned}
# $$
#
# So Heskes's winner is the nearest *smoothed* prototype, with a penalty: the variance of
# the prototypes round that node. It favours nodes where the sheet is not stretched, and
# also the border a little, since a one-sided neighbourhood has less variance.

# %% tags=["solution"]
weights = neighbourhood(r, 1)
weights /= weights.sum(axis=1, keepdims=True)
smoothed = weights @ b
penalty = (weights * squared(smoothed, b)).sum(axis=1)
np.testing.assert_allclose(squared(X, smoothed) + penalty, local_errors(X, b, weights))
say(
    f"The identity holds. At $\\sigma$ = 1 the mean penalty is "
    f"{penalty[on_border].mean():.3f} on the border and {penalty[~on_border].mean():.3f} inside."
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The batch SOM's prototype update lowers the energy $E$. Its choice of winners may not.
# - <span>Heskes's points **attach** to the node whose whole neighbourhood fits best.</span> Prototypes
#   **follow** as before. <span>At a fixed $\sigma$, $E$ never rises.</span>
# - The two winners differ more often as $\sigma$ grows, and seldom on a finished map, where it
#   is narrow.
# - <span>With $h$ as written the border is favoured, and training from a wide $\sigma$ collapses, so
#   normalise $h$.</span>
# - <span>Smoothing the prototypes once avoids the $O(nC^2)$ work.</span>
#
# **Sources.** The energy is from
# [Heskes (1999)](https://doi.org/10.1016/B978-044450270-4/50024-3). The saddle, the map and
# the count of changed winners are from Ubukata's ISCIIA 2026 talk.

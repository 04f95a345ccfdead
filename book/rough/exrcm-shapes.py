# %% [markdown] slideshow={"slide_type": "slide"}
# # The shapes of ExRCM
#
# <span>A cluster of k-means is a Voronoi cell, which always has straight sides.</span> <span>Under
# [Lingras's rule](rough-c-means.ipynb#four-thresholds), the sides of a cluster's certain
# part bulge outward.</span> The slack changes how much they bulge, but no slack makes them bend
# inward. <span>Can we choose the shape?</span>
#
# The exponent $p$ of ExRCM does that. In this chapter you will
#
# - prove that $p = 2$ gives straight edges, and that other values bend them;
# - compute how far a cluster reaches in each direction;
# - find the shape that a very large $p$ tends to.

# %% tags=["parameters"]
beta = 0.6  # β, the slack, above 0 and at most 0.999 (at 1, no place is certain)
n_neighbours = 5  # how many prototypes surround the central one, from 4 to 100

# %%
import numpy as np

from protolab import RoughCMeans, datasets, plot
from protolab.lesson import (
    Dial,
    Handles,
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
from protolab.rough import upper_approximation

plot.use_style()

# %% tags=["hide-input"]
if not 0 < beta <= 0.999:
    raise ValueError(f"beta must be above 0 and at most 0.999; got {beta}.")
if not 4 <= n_neighbours <= 100:
    raise ValueError(f"n_neighbours must be from 4 to 100; got {n_neighbours}.")


# %%
def direction(angle):
    """Return unit vectors at these angles, measured from straight up."""
    return np.stack([-np.sin(angle), np.cos(angle)], axis=-1)


angles = 2 * np.pi * np.arange(n_neighbours) / n_neighbours
half = np.pi / n_neighbours  # half the angle between two neighbours
b = np.vstack([[0, 0], direction(angles)])  # b[0] is the centre; the rest surround it
cell = direction(angles + half) / (2 * np.cos(half))  # its Voronoi cell's corners
exponents = [1, 2, 4, 16]


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The exponent p shapes the certain part (dark)"}
def shape(ax, p, slack=beta):
    box = (-1.65, 1.65, -1.65, 1.65)
    plot.regions(lambda Z: upper_approximation(Z, b, 1, slack, p), box, ax, only=0)
    shades = ["white", *[plot.GREY] * n_neighbours]
    ax.scatter(*b.T, s=130, marker="*", color=shades, edgecolors=plot.INK)
    ax.set(xlim=box[:2], ylim=box[2:])
    ax.set_axis_off()
    return ax


fig, axes = plot.panels(*(f"p = {p}" for p in exponents), columns=2, height=2.8)
for ax, p in zip(axes, exponents):
    shape(ax, p).set_ylim(-1.6, 1.35)
show(
    fig,
    f"The central cluster with α = 1 and β = {beta:g}, where only p changes. Dark: the lower approximation. Dark and light together: the upper approximation.",
    name="exrcm-shapes",
    talk="The shapes of one cluster for four values of the exponent",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the prototypes, and test every place"}
# ## Where the edge is
#
# No data are needed here, because we fix the prototypes and ask of every place $x$ in the
# plane what would happen to a point there.
#
# <span>The central prototype $b_0$ is at the origin, and its *neighbours* $b_k$ are
# at distance 1.</span> With one point in view we drop the index $i$.
# <span>Write $d_c = \|x - b_c\|$, and $d_{\min}$ for the smallest.</span>
#
# <span>With the ratio $\alpha = 1$ and a slack $\beta$, ExRCM says that $x$ is possibly in cluster $c$ if</span>
#
# $$
# d_c^{\,p} \le d_{\min}^{\,p} + \beta^p .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each neighbour cuts away part of the plane"}
# <span>A place is in the centre's lower approximation if the centre is nearest and every
# neighbour $k$ fails the test:</span>
#
# $$
# d_k^{\,p} > d_0^{\,p} + \beta^p .
# $$
#
# This inequality already makes the centre the nearest, so it is the whole condition. Each
# neighbour cuts away part of the plane, and the lower approximation is what they all
# leave. <span>The **edge** that neighbour $k$ cuts is where $d_k^{\,p} = d_0^{\,p} + \beta^p$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "At p = 2 the edges are straight"}
# ### At $p = 2$ the edges are straight
#
# <span>Expand the square, with $\|b_k\| = 1$ and $\|x\| = d_0$:</span>
#
# $$
# d_k^2 = d_0^2 - 2\, x \cdot b_k + 1 .
# $$

# %% [markdown] slideshow={"slide_type": "fragment"}
# <span>In the condition $d_k^2 > d_0^2 + \beta^2$, the term $d_0^2$ cancels, and what is left
# is linear in $x$:</span>
#
# $$
# x \cdot b_k < \frac{1 - \beta^2}{2} .
# $$
#
# <span>This is a half-plane, whose edge is at right angles to $b_k$.</span> Since the side of the
# Voronoi cell is the line $x \cdot b_k = 1/2$, the slack has just pulled that side in by
# $\beta^2 / 2$. What several half-planes have in common is a convex polygon, and the same
# argument gives flat faces in any number of dimensions.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "For other p, walk along the edge"}
# ### Other exponents bend them
#
# <span>Let $s = x \cdot b_k$ be the *projection* of $x$ on the direction of the neighbour. For
# any $p$, the same expansion gives</span>
#
# $$
# s = \frac{1 + d_0^2 - d_k^2}{2} .
# $$
#
# <span>Walk along the edge from its middle, where it is nearest the centre, so that $d_0$ grows.
# A straight edge would keep $s$ fixed.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Differentiate along the edge, with respect to d₀"}
# To see what $s$ really does, mark the derivative with respect to $d_0$ with a prime.
# <span>Differentiating $d_k^{\,p} = d_0^{\,p} + \beta^p$ gives
# $p\, d_k^{\,p-1} d_k' = p\, d_0^{\,p-1}$.</span>
#
# <span>So $d_k' = (d_0 / d_k)^{p-1}$, and</span>
#
# $$
# \begin{aligned}
# s' &= d_0 - d_k\, d_k' \\
# &= d_0 \left(1 - \Bigl(\frac{d_0}{d_k}\Bigr)^{p-2}\right) .
# \end{aligned}
# $$
#
# <span>Because $d_0 / d_k < 1$ on the edge, $s'$ has the sign of $p - 2$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The sign of p − 2 decides the bend"}
# - <span>For $p < 2$, the ends of the edge fall back from the neighbour, so the side **bulges**.</span>
#   At $p = 1$ it is an arc of a hyperbola, since its two distances differ by a constant.
# - <span>For $p = 2$, and no other exponent, the side is **straight**.</span>
# - <span>For $p > 2$, the ends advance past the middle, so the side **bends inward**.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Measure a shape by its reach"}
# ## From scratch
#
# The test is that of the last chapter, with its $p$-th root taken. What is new is a way to measure a shape.
# <span>The **reach** in a direction is how far you can walk from the centre and stay certain.</span>
#
# <span>We find it by bisection: keep one distance that is inside and one that is outside, test
# their midpoint, and replace one of them.</span> In our arrangement distance 1 is always outside,
# because there some neighbour is nearer than the centre.


# %% slideshow={"slide_type": "slide", "headline": "The test, in NumPy"}
def threshold(d_min, alpha, beta, p):
    """Return how far a prototype may be from a place whose nearest is at d_min."""
    return ((alpha * d_min) ** p + beta**p) ** (1 / p)


def possible(Z, b, alpha=1, beta=0, p=1):
    """Return a table whose [i, c] is True if place i may be in cluster c."""
    d = np.sqrt((Z[:, 0] - b[:, [0]]) ** 2 + (Z[:, 1] - b[:, [1]]) ** 2).T
    d_min = d.min(axis=1, keepdims=True)
    return (d == d_min) | (d <= threshold(d_min, alpha, beta, p))


# %% slideshow={"slide_type": "slide", "headline": "The reach, by bisection"}
def reach(b, directions, **rule):
    """Return how far the lower approximation extends from b[0], up to 1."""
    inside, outside = np.zeros(len(directions)), np.ones(len(directions))
    for _ in range(40):
        middle = (inside + outside) / 2
        upper = possible(b[0] + middle[:, None] * directions, b, **rule)
        certain = ~upper[:, 1:].any(axis=1)
        inside = np.where(certain, middle, inside)
        outside = np.where(certain, outside, middle)
    return inside


# %% [markdown]
# We check it against the library, all the way round. Just short of the reach only the
# centre should be possible, and just past it a neighbour should be too.

# %%
around = direction(np.linspace(0, 2 * np.pi, 721))
edges = {p: reach(b, around, beta=beta, p=p)[:, None] * around for p in exponents}
for p, edge in edges.items():
    just_in = upper_approximation(0.9999 * edge, b, beta=beta, p=p)
    just_out = upper_approximation(1.0001 * edge, b, beta=beta, p=p)
    assert just_in[:, 0].all() and not just_in[:, 1:].any()
    assert just_out[:, 1:].any(axis=1).all()
say(f"The two agree in {len(around) - 1} directions, for each exponent.")

# %% [markdown]
# ## What $p$ does
#
# Two directions sum up a shape: straight *toward* a neighbour, and midway *between* two,
# where the corners are. The lab measures the reach along both, while you drag the
# prototypes and turn the dials. The exponent need not be a whole number, and it may be
# below 1. Since `threshold` is one line in the lab's code, you can also write your own.

# %%
both = direction(np.array([0, half]))  # toward a neighbour, and between two
reaches = {p: reach(b, both, beta=beta, p=p) for p in exponents}


def target(d_min, alpha, beta):
    """Return the threshold at p = 64, whose shape the lab outlines."""
    return ((alpha * d_min) ** 64 + beta**64) ** (1 / 64)


def outline(b, alpha, beta):
    """Return places on the edge of the target's shape, by bisection along 90 rays."""
    angles = np.radians(np.arange(0, 360, 4))
    rays, t = np.column_stack([np.sin(angles), np.cos(angles)]), np.zeros((90, 1))
    for step in 0.5 ** np.arange(-2, 10):  # 4, 2, 1, ½ and so on
        d = np.linalg.norm(b[0] + (t + step) * rays - b[:, None], axis=2)
        still_certain = d[1:].min(axis=0) > target(d[0], alpha, beta)
        t[still_certain] += step
    return b[0] + t * rays


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Try it: turn the exponent and the slack"}
def view(b, both, beta, p, alpha=1):
    rule = {"alpha": alpha, "beta": beta, "p": p}
    lengths = reach(b, both, **rule)
    panel = sketch.plane().regions(lambda Z: possible(Z, b, **rule), only=0)
    panel.dots(b, "ink").lines(b[0], b[0] + lengths[:, None] * both, width=2)
    said = [f"{t:.4f}" if t < 0.99999 else "at least 1" for t in lengths]
    words = "The reaches along the two lines are {} and {}.".format(*said)
    d = np.linspace(0, 1, 21)[:, None]
    if all(
        np.allclose(threshold(d, alpha, slack, power), target(d, alpha, slack), 0.02)
        for slack in (0.3, 0.6, 0.9)
        for power in (1, p)
    ):
        words += " Solved: your threshold gives the dotted shape without p."
    return panel.dots(outline(b, alpha, beta), "ink", 1), words


assert "{:.4f} and {:.4f}".format(*reaches[2]) in view(b, both, beta=beta, p=2)[1]
powers = [0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 10, 16, 64]
lab(
    "exrcm-shapes",
    view,
    b=Handles("prototype", b),
    both=both,
    alpha=Dial("ratio α", 1.0, np.arange(1, 2.01, 0.05)),
    beta=Dial("slack β", beta, np.arange(0, 1.01, 0.05)),
    p=Dial("exponent p", 2.0, powers),
    extent=(-1.65, 1.65, -1.3, 1.3),
    question="with the slack turned down to β = 0.3, will a large p still make a star?",
    challenge="Turn $p$ as high as it goes, and the dark shape fills the dotted outline. Then rewrite `threshold` so that it fills the outline at any $\\beta$, without using $p$ at all.",
    caption="The first prototype's lower approximation is strongly shaded, and the rest of its upper approximation faintly. The dots outline the lower approximation at p = 64.",
)


# %% tags=["hide-input"]
def draw(p):
    fig, (ax,) = plot.panels(f"p = {p:g}", height=4.4)
    shape(ax, p).fill(*cell.T, fill=False, linestyle=":", edgecolor=plot.INK)
    return fig


slider(
    draw,
    powers,
    lambda p: f"p = {p:g}",
    question="as $p$ grows, will the dark region ever fill the dotted Voronoi cell?",
    caption="The lower approximation grows and the upper one shrinks, with the Voronoi cell always between them.",
    start=powers.index(2),
    still=True,
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Two exponents give the reach in closed form"}
# ## The reaches
#
# Two exponents give the reach in closed form. <span>Walk a distance $t$ at an angle $\theta$
# from a neighbour.</span> Then $d_0 = t$, the projection is $t \cos\theta$, and
# $d_k^2 = t^2 - 2t\cos\theta + 1$. At $p = 1$ the edge is $d_k = t + \beta$, and when we
# square it, $t^2$ cancels. At $p = 2$ we already know the projection. <span>You meet the edge at</span>
#
# $$
# \begin{aligned}
# p = 1: \quad t &= \frac{1 - \beta^2}{2\,(\cos\theta + \beta)}, \\
# p = 2: \quad t &= \frac{1 - \beta^2}{2 \cos\theta} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Even the round shape keeps its corners"}
# <span>Divide the reach between neighbours by the reach toward one. A circle would give 1.</span>
# A polygon gives $1 / \cos\theta$ with $\theta$ half the angle between neighbours, and a
# star gives more.

# %% slideshow={"slide_type": "fragment"}
cosines = np.cos([0, half])
np.testing.assert_allclose(reaches[1], (1 - beta**2) / (2 * (cosines + beta)), 1e-6)
np.testing.assert_allclose(reaches[2], (1 - beta**2) / (2 * cosines), 1e-6)

polygon = 1 / np.cos(half)
ratios = {p: between / toward for p, (toward, between) in reaches.items()}
table(
    ["$p$", "Toward", "Between", "Ratio"],
    [[p, *(f"{t:.4f}" for t in [*reaches[p], ratios[p]])] for p in exponents],
)
say(f"<span>For a polygon, the ratio is {polygon:.4f}.</span>")
excess = np.array([ratios[p] / polygon - 1 for p in exponents])
bends = np.sign(excess) * (np.abs(excess) > 0.005)  # a smaller bend can't be seen

# %% tags=["hide-input"]
words = {-1: "bulge", 0: "look straight", 1: "bend inward"}
sides = {p: words[bend] for p, bend in zip(exponents, bends)} | {2: "are straight"}
claim(
    r"With $\alpha = 1$ and one shared $\beta$, ExRCM's exponent $p$ alone makes the lower approximation round, polygonal or star-shaped.",
    rf"With $\beta$ = {beta:g} and {n_neighbours} neighbours at distance 1, its sides "
    f"{', '.join(f'{sides[p]} at $p$ = {p}' for p in exponents)}. But the round shape "
    f"keeps its corners: at $p$ = 1 it reaches {ratios[1]:.3f} times as far between two "
    "neighbours as toward one.",
    computed=[*np.transpose([*reaches.values()]).flat, *bends],
    expected=[0.2, 0.32, 0.3777, 0.3999, 0.2271, 0.3955, 0.5023, 0.5968, -1, 0, 1, 1],
    tolerance=5e-5,
    verdict="holds with a qualification",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "For a large p, the larger term wins"}
# ## The limit of large $p$
#
# <span>With $\alpha = 1$ the test says that $d_c \le T$, where the threshold is</span>
#
# $$
# T = \bigl(d_{\min}^{\,p} + \beta^p\bigr)^{1/p} .
# $$
#
# <span>Let $M$ be the larger of $d_{\min}$ and $\beta$. The sum in the brackets lies between
# $M^p$ and $2M^p$, so</span>
#
# $$
# M \le T \le 2^{1/p} M .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "In the limit: the nearest, and any within β"}
# Here is the answer to the lab's challenge. <span>As $p$ grows, $2^{1/p}$ falls to 1, and the test
# becomes</span>
#
# $$
# d_c \le \max(d_{\min},\, \beta) .
# $$
#
# In words, **a point joins its nearest prototype, and any other that is at most $\beta$
# away.** <span>The lower approximation is then the Voronoi cell less a disc of radius $\beta$
# about each neighbour.</span> The tips of the star are what is left between the discs.
#
# Toward a neighbour, the disc begins at $1 - \beta$ and the cell ends at $1/2$. So the
# discs cut into the cell, and make a star of it, only if $\beta > 1/2$.

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A star is a Voronoi cell with discs cut out"}
fig, axes = plot.panels("p = 200, β = 0.3", "p = 200, β = 0.6", height=3.7)
for ax, slack in zip(axes, [0.3, 0.6]):
    shape(ax, 200, slack).fill(*cell.T, fill=False, linestyle=":", edgecolor=plot.INK)
    for centre in b[1:]:
        plot.circle(centre, slack, ax, shade=plot.GREY)
show(
    fig,
    "<span>The dashed circles have radius β.</span> Left: they miss the dotted Voronoi cell, so "
    "nearly all of it is certain. Right: they cut into it.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: shape and size are tied"}
# ## Where it fails
#
# ### The shape and the size are tied
#
# <span>Raising $p$ at a fixed $\beta$ also thins the boundary, and on data it can vanish.</span> Here
# are the two overlapping groups of the last chapter, with the prototypes free to move,
# under a fixed slack and under the [default](../reference/defaults.md#rough-c-means) one, which grows
# with $p$.

# %% slideshow={"slide_type": "fragment"}
X = datasets.load_overlap()
rows = []
for p in exponents:
    fixed = RoughCMeans(2, beta=0.6, p=p, random_state=0).fit(X)
    auto = RoughCMeans(2, beta="auto", p=p, random_state=0).fit(X)
    sizes = [model.upper_.all(axis=1).sum() for model in (fixed, auto)]
    rows.append([p, *sizes, f"{auto.beta_:.2f}"])
table(["$p$", r"Boundary at $\beta = 0.6$", 'With "auto"', r"Its $\beta$"], rows)

# %% [markdown]
# The limit explains why the boundary vanishes. At a large $p$ the slack hardly matters
# unless a point is within $\beta$ of its second nearest prototype, and the points between
# the groups are far from both. The default's growing slack delays the loss, but does not
# prevent it.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: the shape is not learned"}
# ### The shape is not learned
#
# <span>A star-shaped lower approximation does not mean that the data form a star, for we drew
# every shape without any data.</span>
#
# <span>The tips of the star aim between the
# neighbours, wherever the points of the cluster may lie.</span> All four thresholds judge a
# point by its distances from the prototypes alone, whereas
# [rough sets](rough-sets.ipynb#neighbourhoods) consult the points around it.
#
# ## Exercises
#
# ### 1. By hand (easy)
#
# Two prototypes lie on a line at 0 and 10, with $\alpha = 1$ and $\beta = 6$. Which of the
# points 1, 3 and 4.5 are undecided at $p = 1$, at $p = 2$, and in the limit of large $p$?

# %% [markdown] tags=["hint"]
# **Hint.**
# Each point is nearest to 0, so you need only test the prototype at 10.

# %% [markdown] tags=["solution"]
# **Solution.**
# The far distances are 9, 7 and 5.5. At $p = 1$ the thresholds are 7, 9 and 10.5, so 3
# and 4.5 are undecided. At $p = 2$ the squared thresholds are 37, 45 and 56.25, against
# 81, 49 and 30.25, so only 4.5 is. In the limit every threshold is 6, which again leaves
# only 4.5.

# %% tags=["solution"]
points, pair = np.array([[1, 0], [3, 0], [4.5, 0]]), np.array([[0, 0], [10, 0]])
for p, by_hand in {1: [3, 4.5], 2: [4.5], 100: [4.5]}.items():
    undecided = points[possible(points, pair, beta=6.0, p=p).all(axis=1), 0].tolist()
    assert undecided == by_hand
    say(f"Undecided at $p$ = {p}: {' and '.join(f'{x:g}' for x in undecided)}.")

# %% [markdown]
# ### 2. The polygon without distances (medium)
#
# Keep the centre at the origin, with $\alpha = 1$ and $p = 2$, but let the neighbours lie
# at any distances. Say which places are certain, with one matrix product and no square
# root.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_in_polygon(rng, n):
    Z, b = rng.uniform(-1, 1, (2 * n, 2)).round(3), rng.uniform(-2, 2, (n, 2)).round(2)
    beta = rng.integers(1, 10) / 10
    return (Z, b, beta), [min(((z - b) ** 2).sum(axis=1)) > z @ z + beta**2 for z in Z]


# %% tags=["exercise"]
def in_polygon(Z, neighbours, beta):
    """Return True for each place that is in the lower approximation of the origin.

    Z has shape (n, 2), neighbours has shape (k, 2), and the result has shape (n,).
    """
    return ...


def check_in_polygon(in_polygon):
    Z = np.array([[0.25, 0], [0.375, 0], [0, 0.75], [0, 0.9], [0, 0.95]])
    expect(
        in_polygon(Z, np.array([[1.0, 0], [0, 2]]), 0.5),
        [True, False, True, True, False],
        f"for neighbours at (1, 0) and (0, 2), β = 0.5 and the places {Z.tolist()}",
        {
            "A neighbour need not be at distance 1.": [1, 0, 0, 0, 0],
            "A place exactly on an edge is not certain.": [1, 1, 1, 1, 0],
            "Square the slack.": [0, 0, 1, 0, 0],
            "A place must be inside every half-plane, and the slack narrows each.": [1, 1, 1, 1, 1],
        },
    )  # fmt: skip


exercise("in-polygon", in_polygon, check_in_polygon)

# %% [markdown] tags=["hint"]
# **Hint.**
# Expand $d_k^2$ again, and keep $\|b_k\|^2$ where the chapter has 1.

# %% [markdown] tags=["solution"]
# **Solution.**
# The condition $d_k^2 > d_0^2 + \beta^2$ becomes
# $2\, x \cdot b_k < \|b_k\|^2 - \beta^2$, and it must hold for every $k$.


# %% tags=["solution"]
def in_polygon(Z, neighbours, beta):
    limits = ((neighbours**2).sum(axis=1) - beta**2) / 2
    projections = Z @ neighbours.T
    return (projections < limits).all(axis=1)


verify(in_polygon)
Z = np.random.default_rng(0).uniform(-1, 1, (10_000, 2))
certain = ~upper_approximation(Z, b, beta=beta, p=2)[:, 1:].any(axis=1)
np.testing.assert_array_equal(in_polygon(Z, b[1:], beta), certain)
say(f"It agrees with the library at all {len(Z):,} random places.")

# %% [markdown]
# ### 3. The width of the boundary (medium)
#
# Show that at $p = 2$ the upper approximation is a polygon too. How wide is the boundary
# that faces a neighbour at distance $L$?

# %% [markdown] tags=["hint"]
# **Hint.**
# The centre passes the test against the nearest prototype exactly when it passes against
# every prototype.

# %% [markdown] tags=["solution"]
# **Solution.**
# The centre passes if $d_0^2 \le d_k^2 + \beta^2$ for every $k$. Put in
# $d_k^2 = d_0^2 - 2Ls + L^2$, where $s$ is the projection on the neighbour's direction.
# The two conditions become
#
# $$
# \begin{aligned}
# \text{upper:} \quad s &\le \frac{L}{2} + \frac{\beta^2}{2L}, \\
# \text{lower:} \quad s &< \frac{L}{2} - \frac{\beta^2}{2L} .
# \end{aligned}
# $$
#
# Both are half-planes, and the strip between them has width $\beta^2 / L$, so nearer
# neighbours share a wider boundary.

# %% tags=["solution"]
rows = []
for L in (1, 2, 4):
    s = np.linspace(0, L, 100_001)
    off_axis = np.column_stack([s, np.full_like(s, 3)])  # any parallel line will do
    shared = upper_approximation(off_axis, [[0, 0], [L, 0]], beta=beta, p=2).all(axis=1)
    rows.append([L, f"{beta**2 / L:.3f}", f"{L * shared.mean():.3f}"])
table(["$L$", r"$\beta^2 / L$", "Measured width"], rows)

# %% [markdown]
# ### 4. A hidden objective (hard)
#
# RCM can cycle, so in general it has no objective. But take two clusters, $\alpha = 1$ and
# $p = 2$, with a shared point counting ½ in each cluster. Show that no update raises
#
# $$
# J = \sum_i \sum_c \tilde u_{ci}\, d_{ci}^2 - \frac{\beta^2}{2}\, n_{\text{shared}} ,
# $$
#
# where $\tilde u_{ci}$ is the normalised membership, and $n_{\text{shared}}$ counts the
# points in the boundary.

# %% [markdown] tags=["hint"]
# **Hint.**
# With the prototypes fixed, compare what one point adds to $J$ if it joins the nearer
# cluster with what it adds if it is shared.

# %% [markdown] tags=["solution"]
# **Solution.**
# The second term does not depend on the prototypes, so by the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity) the weighted means minimise $J$.
#
# Now fix the prototypes. A point with distances $d_0 \le d_1$ has cost $d_0^2$ if it joins
# the nearer cluster, and $(d_0^2 + d_1^2 - \beta^2) / 2$ if it is shared. The second is no
# larger when $d_1^2 \le d_0^2 + \beta^2$, which is exactly ExRCM's test. So each update is
# the best for its block, and this is block coordinate descent. The
# [next chapter](rcm-objective.ipynb) extends this $J$ to any number of clusters.

# %% tags=["solution"]
J = []
for step in RoughCMeans(2, beta=0.9, p=2, init=X[[47, 3]], tol=0).iter_fit(X):
    if step.block == "memberships":
        upper = upper_approximation(X, step.prototypes, beta=0.9, p=2)
        shares = upper / upper.sum(axis=1, keepdims=True)
    squared = ((X[:, None] - step.prototypes) ** 2).sum(axis=2)
    J.append((shares * squared).sum() - 0.9**2 / 2 * upper.all(axis=1).sum())

assert (np.diff(J) <= 1e-9).all()
say(f"$J$ went from {J[0]:.1f} to {J[-1]:.1f} in {len(J) - 1} updates, and never rose.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>With $\alpha = 1$, the sides of a lower approximation bend
#   outward below $p = 2$, not at all at $p = 2$, and inward above it.</span>
# - <span>As $p$ grows, the test tends to "the nearest prototype, and any within $\beta$".</span> So the
#   star is the Voronoi cell with discs cut out of it.
# - <span>A larger $p$ also thins the boundary, so choose $\beta$ with it.</span>
# - The shapes come from the prototypes and the rule. <span>The data only place the prototypes.</span>
#
# **Sources.** ExRCM is from
# [Okimoto, Ubukata and Honda (2026)](https://doi.org/10.1007/978-981-92-5644-0_13). The
# arrangement of the prototypes and the four exponents are from the live slides of
# Ubukata's ISCIIA 2026 talk.

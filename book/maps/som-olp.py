# %% [markdown] slideshow={"slide_type": "slide"}
# # SOM-OLP: a position for every point
#
# <span>A [SOM](som.ipynb) draws each point at its winner's node, so points that share a node
# can't be told apart.</span> [Heskes's energy](heskes.ipynb) gave the map an objective, but left
# the points on the nodes. <span>Can each point have a place of its own?</span>
#
# The **SOM with optimized latent positions** (SOM-OLP) makes that place a variable, and
# learns it together with the prototypes. In this chapter you will
#
# - write one objective for three blocks of variables, and derive the best value of each;
# - see what its two weights do, out to their limits;
# - place a new point on a finished map, and see where its position jumps.

# %% tags=["parameters"]
gamma = 3.0  # γ, the weight of the lattice distance, 0 to 1e6
lam = 0.3  # λ, the weight of the entropy, 1e-6 to 1e6
side = 10  # the lattice has side × side nodes, 2 to 32
seed = 0  # for the random start under "Where it fails", at least 0

# %%
import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale

from protolab import SOMOLP, BatchSOM, datasets, metrics, plot
from protolab.lesson import (
    Choice,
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
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 0 <= gamma <= 1e6:
    raise ValueError(f"gamma must be from 0 to 1e6; got {gamma}.")
if not 1e-6 <= lam <= 1e6:
    raise ValueError(f"lam must be from 1e-6 to 1e6; got {lam}.")
if not 2 <= side <= 32:
    raise ValueError(f"side must be from 2 to 32; got {side}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_saddle()  # points on the surface z = x² − y²
flat = datasets.flat_start(side)  # a flat sheet of prototypes

som = BatchSOM((side, side), init=flat, sigma=(3, 0.5)).fit(X)
settings = {"shape": (side, side), "init": flat, "gamma": gamma, "lam": lam}
with quoting_warnings():
    model = SOMOLP(**settings).fit(X)

lattice, r, b = model.lattice_, model.nodes_, model.cluster_centers_
n_places = [len(np.unique(m.embedding_.round(6), axis=0)) for m in (som, model)]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "SOM-OLP frees the points from the nodes", "lecture": true}
shades, titles = plot.heights(X), ["Batch SOM", "SOM-OLP", "", ""]
fig, axes = plot.panels(*titles, columns=2, height=2.8, three_d=[0, 1])
for k, fitted in enumerate([som, model]):
    plot.sheet(fitted.cluster_centers_, lattice, X, ax=axes[k])
    plot.positions(fitted.embedding_, lattice, ax=axes[k + 2], colours=shades, size=12)
show(
    fig,
    "Two maps of the saddle, with points coloured by height. Top: the sheet of prototypes "
    "that each has learned. Bottom: where each draws the points on the lattice.",
    talk="The batch SOM's points on nodes, against SOM-OLP's own positions",
)
claim(
    "SOM-OLP gives each point its own continuous position on the lattice, not just a node.",
    f"The saddle's {len(X)} points take {n_places[0]} positions under the batch SOM, and "
    f"{n_places[1]} under SOM-OLP.",
    computed=n_places,
    expected=[100, 800],
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A point gets memberships and a position", "lecture": true}
# ## One objective
#
# <span>As in a SOM, node $c$ has a fixed place $r_c$ on the lattice and a prototype $b_c$ in the space of
# the data.</span> Here the places are scaled to fill the square $[-1, 1]^2$. <span>Point $i$ gets two things:</span>
#
# - <span>**memberships** $u_{ci} \ge 0$ that sum to 1 over the $C$ nodes</span>, in place of one winner;
# - <span>a **latent position** $v_i$, anywhere in the plane of the lattice</span>. *Latent* means that
#   it is not in the data, so that we have to infer it.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "One objective adds up both distances", "lecture": true}
# A point now has an address in each space, just as a node has, so it can be far from a
# node in two ways. <span>The **cost** of node $c$ for point $i$ adds the two distances:</span>
#
# $$
# q_{ci} = \underbrace{\|x_i - b_c\|^2}_{\text{data fit}}
# + \underbrace{\gamma\, \|v_i - r_c\|^2}_{\text{lattice distance}} .
# $$
#
# <span>The objective is that of [entropy fuzzy c-means](../cmeans/fuzzy-c-means.ipynb#the-entropy-form),
# with this cost in place of the squared distance:</span>
#
# $$
# J = \sum_{i=1}^{n} \sum_{c=1}^{C} u_{ci}\,
# \bigl( q_{ci} + \underbrace{\lambda \ln u_{ci}}_{\text{entropy}} \bigr) .
# $$
#
# <span>The weights $\gamma \ge 0$ and $\lambda > 0$ are ours to choose.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Why should neighbours stay together?"}
# There is no neighbourhood function in $J$, so why should the map preserve topology?
#
# - <span>The entropy term rewards a point for sharing itself among several nodes.</span>
# - <span>The data fit is low when those nodes have prototypes near $x_i$.</span>
# - <span>The lattice distance is low when they lie near $v_i$, and so near one another.</span>
#
# All three terms can be low together only if neighbours on the lattice have close prototypes.
#
# ## Three updates
#
# The variables come in three blocks: $v$, $b$ and $u$. We hold two of them fixed, find the best
# value of the third, and go round again. This is **block coordinate descent**.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Update 1: the positions"}
# ### The positions
#
# <span>Position $v_i$ appears only in $\gamma \sum_c u_{ci}\|v_i - r_c\|^2$.</span> By the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), this weighted sum of squares is least at the
# weighted mean of the $r_c$. The weights already sum to 1, so
#
# $$
# v_i = \sum_c u_{ci}\, r_c .
# $$
#
# <span>**Each point moves to the mean of its nodes.**</span> <span>A mean can lie between the nodes, but
# never outside the lattice.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Update 2: the prototypes"}
# ### The prototypes
#
# <span>Prototype $b_c$ appears only in $\sum_i u_{ci}\|x_i - b_c\|^2$.</span> Use the identity again,
# this time over the points:
#
# $$
# b_c = \frac{\sum_i u_{ci}\, x_i}{\sum_i u_{ci}} .
# $$
#
# <span>**Each prototype moves to the mean of its points.** The same memberships make both
# means, and they are the only link between the two spaces.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Update 3: the memberships are a softmax"}
# ### The memberships
#
# <span>Each point chooses alone, so drop the index $i$. We want the $u_c$ that minimise
# $\sum_c u_c\,(q_c + \lambda \ln u_c)$.</span> This is the problem of entropy fuzzy c-means, with
# $q_c$ for the squared distance. <span>The answer is the softmax:</span>
#
# $$
# u^*_c = \frac{e^{-q_c/\lambda}}{Z}, \qquad Z = \sum_k e^{-q_k/\lambda} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The proof: compare any u with the softmax"}
# Here is a second proof, which also tells us the point's term of $J$. <span>Take logarithms, to get
# $q_c = -\lambda \ln u^*_c - \lambda \ln Z$. Put that in, for any $u$ that sums to 1:</span>
#
# $$
# \begin{aligned}
# &\sum_c u_c\,(q_c + \lambda \ln u_c) \\
# &\quad = -\lambda \ln Z + \lambda \sum_c u_c \ln\frac{u_c}{u^*_c} .
# \end{aligned}
# $$
#
# <span>The first term does not depend on $u$.</span> The sum in the second is the **Kullback–Leibler
# divergence** of $u$ from $u^*$, a measure of how much two distributions differ.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "No choice beats the softmax"}
# The divergence is never negative. <span>The logarithm lies below its tangent at 1: $\ln t \le t - 1$.
# With $t = u^*_c / u_c$ this says $\ln(u_c / u^*_c) \ge 1 - u^*_c / u_c$, and so</span>
#
# $$
# \sum_c u_c \ln\frac{u_c}{u^*_c} \ge \sum_c (u_c - u^*_c) = 0 .
# $$
#
# (A term with $u_c = 0$ counts as 0, and obeys the same bound.) <span>The choice $u = u^*$
# reaches 0, so it is the best:</span>
#
# $$
# u_{ci} = \frac{e^{-q_{ci}/\lambda}}{\sum_k e^{-q_{ki}/\lambda}} .
# $$
#
# **Each point shares itself among the nodes of lowest cost,** and its term of $J$ is then
# $-\lambda \ln Z$.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Take the three updates in turn, and J never rises"}
# ### Repeat
#
# <span>At the outset there are prototypes but no positions, so the first memberships use the
# data fit alone.</span>
#
# <span>Then each iteration updates $v$, $b$ and $u$, in that order. Every update is the best for its block,
# so none can raise $J$.</span> Nor can $J$ fall for ever: no cost is negative, so $Z \le C$ and $J \ge -n \lambda \ln C$.
#
# ## From scratch
#
# The exponentials could all round to 0, so we first subtract each row's least cost, which cancels
# in the ratio. The last lines of `som_olp` are the library's [stopping rule](#when-to-stop).


# %% slideshow={"slide_type": "slide", "headline": "The softmax, in NumPy"}
def squared(A, B):
    """Return the table whose entry [i, c] is ‖A_i − B_c‖²."""
    return ((A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)).clip(0)


def share(q, lam):
    """Return the best memberships for the costs q, and each row's −λ ln Z."""
    least = q.min(axis=1)
    weights = np.exp((least[:, None] - q) / lam)
    total = weights.sum(axis=1)
    return weights / total[:, None], least - lam * np.log(total)


# %% slideshow={"slide_type": "slide", "headline": "The whole method, in NumPy"}
def som_olp(X, b, r, gamma, lam, max_iter=100):
    """Train the nodes at r. Yield v, b, u and J, at first and after each iteration."""
    u, terms = share(squared(X, b), lam)  # u has a row for each point
    v, last = u @ r, np.inf
    yield v, b, u, terms.sum() + gamma * (u * squared(v, r)).sum()
    for _ in range(max_iter):
        v = u @ r  # the mean of each point's nodes
        mass = u.sum(axis=0)[:, None]  # a node with none keeps its prototype
        b = np.divide(u.T @ X, mass, out=b.copy(), where=mass > 0)
        u, terms = share(squared(X, b) + gamma * squared(v, r), lam)
        yield v, b, u, terms.sum()
        if last - terms.sum() <= 1e-5 * ((X - X.mean(axis=0)) ** 2).sum():
            return
        last = terms.sum()


# %% [markdown]
# We check it against the library on the talk's map: 10 × 10, with $\gamma = 3$ and $\lambda = 0.3$.

# %%
talks = {"shape": (10, 10), "init": datasets.flat_start(10), "gamma": 3, "lam": 0.3}
library = SOMOLP(**talks).fit(X)
talk_run = list(som_olp(X, talks["init"], library.nodes_, gamma=3, lam=0.3))
v, _, u, J = talk_run[-1]  # the last iteration

np.testing.assert_allclose(library.embedding_, v, atol=1e-8)
np.testing.assert_allclose(library.objective_, J)
say(f"The two agree after {library.n_iter_} iterations, at $J$ = {J:.3f}.")

# %% [markdown]
# ## Turn the two weights
#
# The lab runs `som_olp` on that map for at most 100 iterations, and **Play** shows them one by one.
# Drag the saddle to turn it, or choose "my drawing" and paint a shape of your own. We call a point
# **pinned** if it lies within a tenth of a lattice step of a node, since it is then drawn almost
# on that node, as in a SOM.


# %%
def pinned(v, side=10):
    """Return the share of the positions v that are pinned."""
    steps = (v + 1) * (side - 1) / 2
    return np.mean(np.linalg.norm(steps - steps.round(), axis=1) < 0.1)


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Turn the two weights", "lecture": true}
def view(data, gamma, lam, drawing, saddle, flat, r, edges):
    X = saddle if data == "the saddle" else drawing
    quarter = (X[:, 0] > 0) + 2 * (X[:, 1] > 0)
    for t, (v, b, _, J) in enumerate(som_olp(X, flat[:, : X.shape[1]], r, gamma, lam)):
        space = (sketch.space if X is saddle else sketch.plane)(f"Iteration {t}")
        space.dots(X, size=1).clusters(X, quarter, 2).mesh(b, edges)
        page = sketch.board("Positions").mesh(r[:, ::-1], edges, "grey", 0.5)
        fit, stuck = np.sqrt(squared(X, b).min(axis=1)).mean(), pinned(v)
        words = f"J = {J:.3f}. Quantization error {fit:.3f}, with {stuck:.0%} pinned."
        if X is saddle and round(fit, 3) < 0.1 and round(stuck, 2) < 0.1:
            words += " Solved."
        yield space, page.clusters(v[:, ::-1], quarter, 2.2), words


lab(
    "som-olp",
    view,
    data=Choice("data", ["the saddle", "my drawing"]),
    gamma=Dial("γ", 3.0, [0, 0.1, 0.2, 0.3, 0.5, 1, 2, 5, 10, 30, 100, 300]),
    lam=Dial("λ", 0.3, [0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10]),
    drawing=Points(datasets.load_ring(), most=500),
    saddle=X,
    flat=talks["init"],
    r=library.nodes_,
    edges=library.lattice_.edges(),
    extent=(-1.55, 1.55, -1.4, 1.4),
    pace=0.15,
    question="at γ = 300, will the points lie between the nodes, or stick to them?",
    challenge="On the saddle, bring the quantization error below 0.1 with under 10% of "
    "the points pinned. A smaller λ or a larger γ lowers the error at first, but pins more "
    "points. So at each λ, raise γ until the points just begin to stick to the nodes.",
    caption="Each quarter of the data has a colour. The quantization error is the mean "
    "distance from a point to the nearest prototype.",
)

# %% [markdown]
# ## Checking the theory
#
# ### Each formula is a minimum
#
# Take a tiny problem with random values, $\gamma = 1/2$ and $\lambda = 2$, and let a
# general-purpose optimiser, which knows nothing of our formulas, search each block in turn.

# %%
rng = np.random.default_rng(0)
few, corners = X[:6], np.array([[-1.0, -1], [-1, 1], [1, -1], [1, 1]])
v0, b0 = rng.uniform(-1, 1, (6, 2)), rng.normal(size=(4, 3))
scores0 = rng.normal(size=(6, 4))  # their softmax is u, so any values are allowed


def tiny_J(v=v0, b=b0, scores=scores0):
    u = softmax(scores, axis=1)
    return (u * (squared(few, b) + 0.5 * squared(v, corners) + 2 * np.log(u))).sum()


u0 = softmax(scores0, axis=1)
by_formula = [
    tiny_J(v=u0 @ corners),
    tiny_J(b=u0.T @ few / u0.sum(axis=0)[:, None]),
    tiny_J(scores=-(squared(few, b0) + 0.5 * squared(v0, corners)) / 2),
]
by_search = [
    minimize(lambda z: tiny_J(v=z.reshape(6, 2)), v0.ravel()).fun,
    minimize(lambda z: tiny_J(b=z.reshape(4, 3)), b0.ravel()).fun,
    minimize(lambda z: tiny_J(scores=z.reshape(6, 4)), scores0.ravel()).fun,
]

# %% tags=["hide-input"]
claim(
    "With two of SOM-OLP's blocks fixed, the third has a closed-form minimum: a mean of "
    "nodes, a mean of data, or a softmax.",
    f"On a problem with 6 points and 4 nodes, $J$ began at {tiny_J():.4f}. Each applied "
    f"alone, the three formulas lowered it to {', '.join(f'{j:.4f}' for j in by_formula)}, and a "
    f"numerical search reached {', '.join(f'{j:.4f}' for j in by_search)}.",
    computed=by_formula,
    expected=by_search,
    tolerance=1e-6,
    kind="theorem",
)

# %% [markdown]
# ### Block by block
#
# The library's `iter_fit` hands over a snapshot after every block, so we can see what each gains.

# %%
with quoting_warnings():
    steps = list(SOMOLP(**settings).iter_fit(X))
drops = -np.diff([step.objective for step in steps])
rounding = 1e-13 * len(X) * (1 + gamma + lam)  # in J, whose terms grow with the weights
rises = int((drops < -rounding).sum())

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Each block does part of the work"}
fig, (ax,) = plot.panels("How much each update lowers J", height=3.2)
for k, block in enumerate(["positions", "prototypes", "memberships"]):
    own = np.where(drops > rounding, drops, np.nan)[k::3]
    ax.plot(range(1, len(own) + 1), own, marker=plot.MARKERS[k], ms=4, label=block)
ax.set(xlabel="iteration", ylabel="fall in J", yscale="log")
ax.locator_params(axis="x", integer=True)
ax.legend()
show(
    fig,
    "Each block does part of the work. An update that gains nothing has no mark.",
    talk="SOM-OLP's objective after each block",
)
claim(
    "No block update of SOM-OLP raises $J$.",
    f"On the saddle, $J$ went from {steps[0].objective:.1f} to "
    f"{steps[-1].objective:.1f} in {len(drops)} updates, and rose in {rises} of them.",
    computed=rises,
    expected=0,
    kind="theorem",
)

# %% [markdown]
# ### The work in one iteration
#
# Each update fills or reads a table with one entry for each point and node, and no step pairs
# nodes with nodes. So for a given number of features an iteration takes $O(nC)$ work, as the
# [chapter on speed](../practice/speed.ipynb) measures.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A new point goes where its own term of J is least"}
# ## Placing a new point
#
# A rule that places a new row on a finished map, without refitting, is an **out-of-sample extension**.
# Ours minimises the row's own term of $J$. <span>Hold the prototypes fixed. With the best memberships,
# the term of a new row $x$ is $-\lambda \ln Z$, which depends on its position $v$ alone:</span>
#
# $$
# \begin{aligned}
# F(v) &= -\lambda \ln \sum_c e^{-q_c(v)/\lambda}, \\
# q_c(v) &= \|x - b_c\|^2 + \gamma \|v - r_c\|^2 .
# \end{aligned}
# $$
#
# Taking the membership and position updates in turn goes downhill on $F$, but $F$ can have
# several valleys, so we try every node's place first and set out from the best. The
# library's `transform` does the same, but sets out from the mean of any nodes that almost tie.
# We place two rows, one on the saddle and one high above it.


# %%
def at(x, V):
    """Return the memberships and F of the row x, at each of the positions V."""
    return share(squared(x[None], b) + gamma * squared(V, r), lam)


def place(x):
    _, F = at(x, r)
    V = r[[F.argmin()]]  # the best node's place
    for _ in range(200):
        u, _ = at(x, V)
        V = u @ r
    return V[0]


new = np.array([[0.5, 0.3, 0.16], [0.1, 0.0, 1.5]])  # on the saddle, and high above it
placed = np.array([place(x) for x in new])
apart = abs(model.transform(new) - placed).max()
say(f"Our positions differ from the library's `transform` by at most {apart:.1g}.")

ticks = np.linspace(-1, 1, 61)
everywhere = np.array([[down, across] for down in ticks for across in ticks])
landscapes = [at(x, everywhere)[1].reshape(61, 61).round(9) for x in new]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "F can have more than one valley"}
fig, axes = plot.panels("A point on the saddle", "A point high above it", height=3.4)
for ax, F, end in zip(axes, landscapes, placed):
    levels = np.unique(np.quantile(F, np.linspace(0, 1, 13) ** 2))
    if len(levels) > 1:
        ax.contourf(ticks, ticks, F, levels, cmap="Blues_r", alpha=0.8)
    plot.positions([end], lattice, ax=ax, colours=plot.COLOURS[4], size=70)
show(
    fig,
    "<span>F over the lattice, darker where it is lower. The dot is the position found.</span> "
    + (
        "A point high above the saddle is near both raised ends, and if the sheet reaches "
        "them, each can make a valley."
        if len(levels) > 1
        else "Here F is flat, so no position is better than another."
    ),
)

# %% [markdown]
# ### When a position glides, and when it jumps
#
# A SOM's winner can only hop between nodes, whereas SOM-OLP's position glides as the row changes,
# as long as it follows one valley of $F$. But when another valley becomes the deeper, it jumps
# there, and that happens wherever two distant parts of the sheet fit a row about equally well.
#
# To see it on real data, map scikit-learn's handwritten digits, and fade each of the first
# nine images into the next. If the position were a continuous function of the row, ever finer
# steps would make the longest move shrink toward zero.

# %%
digits = scale(load_digits().data)
digit_map = SOMOLP((16, 16)).fit(digits)
jumps = {}  # the longest move, in lattice steps, for each number of steps in a fade
for n in (100, 1000):
    fades = [np.linspace(digits[k], digits[k + 1], n + 1) for k in range(9)]
    moves = np.diff([digit_map.transform(fade) for fade in fades], axis=1)
    jumps[n] = np.linalg.norm(moves, axis=2).max() / digit_map.lattice_.step

# %% tags=["hide-input"]
claim(
    "The position that `transform` gives a new row can jump as the row changes.",
    f"On Digits, the longest move is {jumps[100]:.1f} lattice steps when each fade has 100 "
    f"steps, and still {jumps[1000]:.1f} when it has 1,000.",
    computed=jumps[1000] > max(2, jumps[100] / 2),
    expected=True,
    source="This book",
    kind="experiment",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The ratio of λ to γ sets a window on the lattice"}
# ## What γ and λ do
#
# <span>Split the softmax into its two factors:</span>
#
# $$
# u_{ci} \;\propto\;
# \underbrace{e^{-\|x_i - b_c\|^2/\lambda}}_{\text{fits the point}} \;
# \underbrace{e^{-\gamma\|v_i - r_c\|^2/\lambda}}_{\text{window round } v_i} .
# $$
#
# The second factor is the SOM's neighbourhood function again, but centred on the
# point's position instead of on a winner. <span>Compare the **window** with the SOM's
# $e^{-\|v_i - r_c\|^2/(2\sigma^2)}$, and you find its width:</span>
#
# $$
# \sigma = \sqrt{\frac{\lambda}{2\gamma}} .
# $$
#
# (This $\sigma$ is on the scale of $r_c$, not in lattice steps.) So the *ratio* of the
# weights sets how far a point reaches on the lattice, while $\lambda$ sets how much a
# difference in fit matters within that reach. Four limits follow.
#
# - **$\gamma = 0$.** The window is flat, and $J$ is that of entropy fuzzy c-means. Any
#   topographic ordering of the map is left over from the start.
# - **$\gamma \to \infty$.** The window holds only the node nearest $v_i$. The point moves
#   onto that node and never leaves, however well another prototype fits.
# - **$\lambda \to 0$.** The node of lowest cost takes all, and again $v_i$ moves onto it. This is
#   k-means with a penalty of $\gamma\|v_i - r_c\|^2$ for changing node.
# - **$\lambda \to \infty$.** All memberships tend to $1/C$. Every prototype goes to the
#   mean of the data, and every position to the centre. The library warns when that
#   happens.
#
# To see them, take the talk's map, and change one weight at a time.

# %%
changes = {
    "γ = 0": {"gamma": 0},
    "γ = 3, λ = 0.3": {},
    "γ = 300": {"gamma": 300},
    "λ = 0.02": {"lam": 0.02},
    "λ = 1": {"lam": 1},
    "λ = 10": {"lam": 10},
}
with quoting_warnings():
    limits = {name: SOMOLP(**talks | new).fit(X) for name, new in changes.items()}

stuck = {name: pinned(fitted.embedding_) for name, fitted in limits.items()}
say(
    f"The share of pinned points is {pinned(v):.0%} on the talk's map, "
    f"{stuck['γ = 300']:.0%} at $\\gamma = 300$, and {stuck['λ = 0.02']:.0%} at "
    "$\\lambda = 0.02$."
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A large γ or a small λ pins the points to the nodes"}
fig, axes = plot.panels(*limits, columns=3, height=2.7)
for ax, fitted in zip(axes, limits.values()):
    plot.positions(fitted.embedding_, fitted.lattice_, ax=ax, colours=shades, size=7)
show(
    fig,
    "Top middle: the talk's map. Each other panel changes one weight. A large γ or a small "
    "λ pins the points to the nodes. A large λ draws them inward, and at last to one spot.",
)

# %% [markdown]
# Both weights carry the data's units, squared, so no fixed values could suit every table, and
# the library's [defaults](../reference/defaults.md#som-olp) take them from the data's spread.
#
# ## When to stop
#
# Like fuzzy c-means, this loop may only slow down and never halt, so we need a rule.
# The code published by SOM-OLP's authors stops when an iteration changes $J$ by at most
# $10^{-4} \max(1, |J|)$. But $J$ carries the data's units, squared, and the 1 does not, so in small
# units the run can end early. The library instead waits for a change of at most
# `tol=1e-5` times $\sum_i \|x_i - \bar x\|^2$, the data's spread, which has the units of $J$.
#
# We score the talk's map where the authors' rule stops it. **Trustworthiness** asks whether
# neighbours on the map are neighbours in the data, and **continuity** asks the reverse.
# Both are 1 at best, and [Real maps](real-maps.ipynb#two-ways-for-a-map-to-mislead) derives them.

# %%
positions, _, _, Js = zip(*talk_run)
small_change = np.abs(np.diff(Js)) <= 1e-4 * np.maximum(1, np.abs(Js[1:]))
stop = 1 + small_change.argmax()  # the first iteration with a small change
trust = metrics.trustworthiness(X, positions[stop])
continuity = metrics.continuity(X, positions[stop])

# %% tags=["hide-input"]
claim(
    "With $\\gamma$ = 3 and $\\lambda$ = 0.3, SOM-OLP maps the saddle onto a 10 × 10 lattice.",
    f"The authors' rule ends the run at iteration {stop}, with $J$ = {Js[stop]:.3f}. "
    f"Trustworthiness is {trust:.4f} and continuity {continuity:.4f}.",
    computed=[stop, Js[stop] / 10, trust, continuity],
    expected=[13, -32.7781, 0.9988, 0.9991],
    tolerance=1e-4,
    source="The talk's live slides",
    kind="experiment",
)

# %% [markdown]
# ## Where it fails
#
# ### A crumpled start
#
# With given weights, the window has one width from beginning to end. If it is narrow, there
# is no wide phase in which a crumpled sheet could unfold, which is why the library's
# default **anneals**: it narrows the window in stages. Here we keep the weights fixed, and start
# each prototype on a random data point. The run still lowers $J$, but only to a local minimum.

# %%
rows = np.random.default_rng(seed).integers(len(X), size=side**2)
with quoting_warnings():
    crumpled = SOMOLP(**settings | {"init": X[rows]}).fit(X)
torn = [metrics.topographic_error(X, fitted) for fitted in (crumpled, model)]
say(
    f"From this start the run ends at $J$ = {crumpled.objective_:.1f}, against "
    f"{model.objective_:.1f} from the flat sheet, and its topographic error is "
    f"{torn[0]:.0%}, against {torn[1]:.0%}."
)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: a crumpled start stays crumpled"}
fig, (space, page) = plot.panels("Prototypes", "Positions", three_d=[0], height=3.2)
plot.sheet(crumpled.cluster_centers_, lattice, X, ax=space)
plot.positions(crumpled.embedding_, lattice, ax=page, colours=shades, size=8)
show(
    fig,
    "<span>The map from a random start. Look for long edges, and for broken colours.</span>",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: the border is squeezed"}
# ### The border is squeezed
#
# <span>A position near the edge has nodes on one side only, so their mean lies inward.</span> Unless the
# points are pinned, the outer band stays empty and they gather just inside it, as on the
# talk's map above. <span>A dense rim on the map is not a cluster.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: every row gets a position"}
# ### Every row gets a position
#
# <span>Memberships must sum to 1, so even a row that is nowhere near the sheet lands on the lattice.</span>
# The map has no **reject option**, no way to say "none of these". <span>Before you trust a new row's
# position, compare its distance to the nearest prototype with those of the training rows.</span>
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Two nodes lie on a line at $r = -1$ and $1$, with the prototypes $-1$ and $1$, and the data are
# also $-1$ and $1$. Take $\gamma = 3$ and $\lambda = 4 / \ln 3$, so that $e^{-4/\lambda} = 1/3$.
# Find the first memberships, and then update $v$, $b$ and $u$.

# %% [markdown] tags=["hint"]
# **Hint.**
# By symmetry you need only the point $-1$. The ratio of its two memberships depends only on the
# difference between its two costs.

# %% [markdown] tags=["solution"]
# **Solution.**
# The point $-1$ has the data fits 0 and 4, so its memberships are as $1 : 1/3$, that is, $3/4$
# and $1/4$. Its position becomes $-3/4 + 1/4 = -1/2$, and so does the first prototype, while the
# other point and prototype go to $1/2$. The costs are now $1/4 + 3/4 = 1$ and
# $9/4 + 27/4 = 9$. They differ by 8, so the memberships are as $1 : 1/9$, or 0.9 and 0.1.

# %% tags=["solution"]
ends = np.array([[-1.0], [1]])
_, (v1, b1, u1, _) = som_olp(ends, ends, ends, 3, 4 / np.log(3), max_iter=1)
np.testing.assert_allclose([*v1[0], *b1[0], *u1[0]], [-0.5, -0.5, 0.9, 0.1])
say(f"The code agrees: the memberships are {u1[0, 0]:.1f} and {u1[0, 1]:.1f}.")

# %% [markdown]
# ### 2. A gradient step in disguise (medium)
#
# Find the gradient of $F$, the vector of its slopes along the two coordinates of $v$, and code
# it. Show that a membership update followed by a position update is one step straight downhill.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_gradient(rng, n):
    v, r = rng.integers(-9, 10, 2) / 10, rng.integers(-9, 10, (n, 2)) / 10
    fits, (gamma, lam) = rng.integers(0, 20, n) / 10, rng.integers(3, 30, 2) / 10
    q = fits + gamma * ((v + 1e-6 * np.eye(3, 2)[:, None] - r) ** 2).sum(axis=2)
    F = -lam * np.log(np.exp(-q / lam).sum(axis=1))  # a step from v each way, and at v
    return (v, fits, r, gamma, lam), (F[:2] - F[2]) / 1e-6


# %% tags=["exercise"]
def gradient(v, fits, r, gamma, lam):
    """Return the gradient of F at the position v. Both have shape (2,).

    fits[c] is ‖x − b_c‖², and r has shape (C, 2).
    """
    return ...


def check_gradient(gradient):
    r = np.array([[-1.0, 0], [1, 0]])
    expect(
        gradient(np.array([0.0, 1]), np.array([0.0, 2]), r, 3, 2 / np.log(3)),
        [3, 6],
        "at (0, 1), with γ = 3 and memberships 3/4 and 1/4 in nodes at (−1, 0) and (1, 0)",
        {
            "That points downhill, and a gradient points uphill.": [-3, -6],
            "The derivative of a square brings a factor of 2.": [1.5, 3],
            "The lattice distance is weighted by γ.": [1, 2],
            "The lower cost should get the larger membership.": [-3, 6],
        },
    )
    expect(
        gradient(np.array([1.0, 0]), np.zeros(2), r, 1, 4 / np.log(3)),
        [1, 0],
        "on the second of those nodes, with equal fits, γ = 1 and λ = 4 / ln 3",
        {"The memberships depend on the lattice distance too.": [2, 0]},
    )


exercise("gradient", gradient, check_gradient, given=[squared, share])

# %% [markdown] tags=["hint"]
# **Hint.**
# Apply the chain rule to $F = -\lambda \ln Z$, and look for the memberships in what you get.

# %% [markdown] tags=["solution"]
# **Solution.**
# The gradient of $q_c$ is $2\gamma\,(v - r_c)$, so by the chain rule
#
# $$
# \begin{aligned}
# \nabla F &= \sum_c \frac{e^{-q_c/\lambda}}{Z}\; 2\gamma\,(v - r_c) \\
# &= 2\gamma \Bigl(v - \sum_c u_c\, r_c\Bigr) .
# \end{aligned}
# $$
#
# The last sum is the new position, which for $\gamma > 0$ is therefore
# $v - \nabla F / (2\gamma)$. Such a step against the gradient is called *gradient
# descent*. Its learning rate is $1/(2\gamma)$, and we did not have to tune it.


# %% tags=["solution"]
def gradient(v, fits, r, gamma, lam):
    q = fits + gamma * ((v - r) ** 2).sum(axis=1)
    weights = np.exp((q.min() - q) / lam)
    return 2 * gamma * (v - weights @ r / weights.sum())


verify(gradient)
fits, nudge = squared(new[:1], b)[0], 1e-5 * np.eye(2)
ahead, behind = (share(fits + 3 * squared(V, r), 0.3)[1] for V in (nudge, -nudge))
predicted = gradient(np.zeros(2), fits, r, 3, 0.3)
np.testing.assert_allclose((ahead - behind) / 2e-5, predicted, atol=1e-5)
say(
    "Take the map's prototypes, with $\\gamma$ = 3 and $\\lambda$ = 0.3 in $F$. Measured "
    f"and predicted, the gradient at the centre is ({predicted[0]:.3f}, {predicted[1]:.3f})."
)

# %% [markdown]
# ### 3. The objective without positions (hard)
#
# Put the best $v_i$ into the lattice term. Show that it becomes
# $\frac{\gamma}{2} \sum_c \sum_k u_{ci}\, u_{ki} \|r_c - r_k\|^2$. What does that form say?
# What do we gain by keeping $v_i$?

# %% [markdown] tags=["hint"]
# **Hint.**
# Apply the mean identity to the nodes' places, measuring from one of them, $r_k$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Drop the index $i$, and write $S = \sum_c u_c \|r_c - v\|^2$, where $v$ is
# the weighted mean of the $r_c$. The mean identity, measured from $r_k$, gives
#
# $$
# \sum_c u_c \|r_c - r_k\|^2 = S + \|v - r_k\|^2 .
# $$
#
# Multiply by $u_k$ and sum over $k$. The right side becomes $S + S$, so the double sum is
# $2S$, while the lattice term is $\gamma S$.
#
# It is a penalty on every *pair* of distant nodes that share a point, which is what makes
# the map preserve topology. But this form has $C^2$ terms for each point, and it ties the
# memberships to one another, whereas keeping $v_i$ leaves $C$ terms and a softmax.

# %% tags=["solution"]
nodes = library.nodes_
with_positions = (u * squared(u @ nodes, nodes)).sum()
with_pairs = (u @ squared(nodes, nodes) * u).sum() / 2
np.testing.assert_allclose(with_positions, with_pairs, atol=1e-9)
say(f"Summed over the points of the talk's map, both give $S$ = {with_pairs:.3f}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>SOM-OLP gives each point a position $v_i$, and one $J$ for data fit, lattice distance
#   and entropy.</span>
# - <span>Points **attach** by a softmax of both distances. Prototypes **follow** to the mean of
#   their points, and positions to the mean of their nodes. $J$ never rises.</span>
# - <span>The ratio $\lambda/\gamma$ sets a window on the lattice.</span> If it is too narrow, points are
#   pinned to the nodes, while a large $\lambda$ shrinks the map to a spot.
# - A new row is placed by the same updates, with the prototypes held fixed. Its position
#   can lie between nodes, but it jumps where two parts of the sheet fit about equally well.
#
# [Another chapter](map-rivals.ipynb) sets SOM-OLP against its rivals.
#
# **Sources.** SOM-OLP is due to Ubukata, Notsu and Honda (IJCNN 2026,
# [arXiv:2604.13622](https://arxiv.org/abs/2604.13622)). The objective and the updates are
# from Ubukata's ISCIIA 2026 talk, and the saddle and its settings from its live slides. The first memberships, the
# order of the updates and the authors' stopping rule follow
# [their code](https://github.com/subukata/som-olp). The library's defaults, its
# stopping rule and its way of placing new rows are this book's choices.

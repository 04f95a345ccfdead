# %% [markdown]
# # Is SOM-OLP the best map?
#
# [SOM-OLP](som-olp.ipynb) has an objective, prototypes, and a position for every point. So
# do two older methods. And for a picture alone, many people would first try
# [t-SNE](real-maps.ipynb#scores-need-rivals). Which should you use?
#
# In this chapter you will
#
# - derive **soft topographic vector quantization** (STVQ) from Heskes's energy, and see
#   SOM-OLP as a simplified form of it;
# - make STVQ's iteration as fast as SOM-OLP's;
# - meet the **generative topographic mapping** (GTM);
# - compare six methods on real tables, with equal tuning and with intervals.

# %% tags=["parameters"]
sigma = 0.5  # STVQ's final width in the worked example, in lattice steps, 0.3 to 5
lam = 2.0  # its λ, the weight of the entropy, 0.1 to 100
remake = False  # True runs the whole study again, which takes several minutes

# %%
import time
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import logsumexp, softmax, xlogy
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from protolab import SOMOLP, BatchSOM, metrics, plot
from protolab.lesson import claim, exercise, expect, say, show, table, verify
from protolab.lesson.studies import labelled_sets, stored_study
from protolab.maps import Lattice

plot.use_style()

# %% tags=["hide-input"]
if not 0.3 <= sigma <= 5:
    raise ValueError(f"sigma must be from 0.3 to 5; got {sigma}.")
if not 0.1 <= lam <= 100:
    raise ValueError(f"lam must be from 0.1 to 100; got {lam}.")

# %%
digits = load_digits()
X, digit = scale(digits.data)[:400], digits.target[:400]
side = 12
lattice = Lattice((side, side))
r = lattice.nodes  # the nodes' places, which fill the square [−1, 1]²


def untied(V):
    """Part the points that share a node, so that their ranks are defined."""
    return V + np.random.default_rng(0).normal(0, 1e-5, V.shape)


def order(X, V, k=5):
    """Return the trustworthiness and continuity of the positions V."""
    V = untied(V)
    return metrics.trustworthiness(X, V, k), metrics.continuity(X, V, k)


pictures = {
    "PCA": PCA(2, svd_solver="full").fit_transform(X),
    "SOM-OLP": SOMOLP(lattice.shape).fit(X).embedding_,
    "t-SNE": TSNE(max_iter=500, random_state=0).fit_transform(X),
}


# %% tags=["hide-input"]
def gallery(maps):
    titles = ["{}\nT = {:.3f}, C = {:.3f}".format(m, *order(X, maps[m])) for m in maps]
    fig, axes = plot.panels(*titles, height=3.7)
    for ax, (name, V) in zip(axes, maps.items()):
        plot.positions(V, None if name in ("PCA", "t-SNE") else lattice, digit, ax=ax)
        ax.set(adjustable="datalim", box_aspect=1)
    marks = axes[0].get_legend_handles_labels()
    style = {"handletextpad": 0, "columnspacing": 0.8, "markerscale": 1.6}
    fig.legend(*marks, loc="outside lower center", ncols=10, **style)
    return fig


show(
    gallery(pictures),
    f"Three untuned maps of {len(X)} handwritten digits. PCA lays the digits over one "
    "another, while SOM-OLP and t-SNE both part them. One table can't tell us which is "
    "better in general, or what else each method can do.",
)

# %% [markdown]
# T and C are the [trustworthiness](real-maps.ipynb#trustworthiness) and
# [continuity](real-maps.ipynb#continuity) of the last chapter. In this chapter, a map's
# **order** is their mean.
#
# ## From Heskes's energy to STVQ
#
# In [Heskes's energy](heskes.ipynb#an-energy-for-the-som), the cost of node $c$ for point
# $i$ is the local error
#
# $$
# e_{ci} = \sum_k h(c, k)\, \|x_i - b_k\|^2 ,
# $$
#
# where $h$ is a Gaussian of width $\sigma$ on the lattice, normalised so that
# $\sum_k h(c, k) = 1$. Each point takes the one node with the least cost. Now soften that
# choice, just as [entropy fuzzy c-means](../cmeans/fuzzy-c-means.ipynb#the-entropy-form)
# softens k-means, with memberships that sum to 1 and an entropy term:
#
# $$
# J = \sum_i \sum_c u_{ci}\, (e_{ci} + \lambda \ln u_{ci}) .
# $$
#
# This is STVQ's objective. With the prototypes fixed, it is the problem that entropy fuzzy
# c-means has already solved, so the best memberships are a softmax:
#
# $$
# u_{ci} = \frac{\exp(-e_{ci}/\lambda)}{\sum_k \exp(-e_{ki}/\lambda)} .
# $$
#
# With the memberships fixed, prototype $b_k$ appears only in a sum of the squares
# $\|x_i - b_k\|^2$, with the weights $\sum_c u_{ci}\, h(c, k)$. By the
# [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), the best $b_k$ is their
# weighted mean:
#
# $$
# b_k = \frac{\sum_i \sum_c u_{ci}\, h(c, k)\, x_i}{\sum_i \sum_c u_{ci}\, h(c, k)} .
# $$
#
# Both steps are exact, so neither can raise $J$, and as $\lambda \to 0$ they become Heskes's.
# Positions are not variables of this $J$, but we can draw each point at the mean of its
# nodes, $\sum_c u_{ci}\, r_c$, which may lie between them.


# %%
def squared(A, B):
    """Entry [i, c] is ‖A_i − B_c‖²."""
    return (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)


def dense_step(X, b, h, lam):
    """One iteration of STVQ, as the formulas are written."""
    u = softmax(-squared(X, b) @ h.T / lam, axis=1)
    weights = u @ h
    return weights.T @ X / weights.sum(axis=0)[:, None]


# %% [markdown]
# Each product with `h` pairs every node with every other, for every point. For $n$ points
# and $C$ nodes that is $O(nC^2)$ work, and there are two ways to avoid it: change the
# objective, or rearrange the sums.
#
# ## SOM-OLP as a surrogate
#
# SOM-OLP's authors change the objective. They replace the local error by a **surrogate**, a
# simpler cost of the same local shape. To see that shape, suppose that near the point $x$
# the sheet of prototypes is flat and evenly stretched, so that a distance of 1 on the
# lattice is a distance of $a$ in the data. Let $p$ be the spot on the sheet nearest to $x$,
# and $v$ its place on the lattice. By Pythagoras,
#
# $$
# \|x - b_k\|^2 = \|x - p\|^2 + a^2 \|v - r_k\|^2 .
# $$
#
# Average this over $k$, with the weights $h(c, k)$. Away from the border their mean place is
# $r_c$, so the mean identity gives
#
# $$
# \begin{aligned}
# e_c ={}& \underbrace{\|x - p\|^2}_{\text{data fit}}
# + \underbrace{a^2 \|v - r_c\|^2}_{\text{lattice distance}} \\
# &+ a^2 \sum_k h(c, k)\, \|r_k - r_c\|^2 .
# \end{aligned}
# $$
#
# The last term measures the width of $h$, and is the same for every inner node. What
# remains is a data fit plus a quadratic bowl on the lattice, centred on a position $v$ that
# need not be a node. Keep that form, but let the node's own prototype stand for $p$, let
# $v$ be a variable, and let a weight $\gamma$ stand for $a^2$:
#
# $$
# q_{ci} = \|x_i - b_c\|^2 + \gamma\, \|v_i - r_c\|^2 .
# $$
#
# This is SOM-OLP's cost. No node's cost involves another node, so an iteration takes
# $O(nCd)$ work in $d$ dimensions. The last step was a modelling choice and not an identity,
# so the two methods learn different maps. Exercise 4 finds an exact link between them.


# %%
def olp_step(X, b, v, r, gamma, lam):
    """One iteration of SOM-OLP, which we shall time beside STVQ's."""
    u = softmax(-(squared(X, b) + gamma * squared(v, r)) / lam, axis=1)
    return u.T @ X / u.sum(axis=0)[:, None], u @ r


# %% [markdown]
# ## STVQ without the quadratic cost
#
# The other way keeps the objective. To **smooth** a table with one row for each node is to
# replace each row by the $h$-weighted sum of the rows. Expanding the square in $e_{ci}$,
# [as we did for Heskes's winners](heskes.ipynb#the-work-in-one-epoch), leaves only smoothed
# tables that all the points share:
#
# $$
# \begin{aligned}
# e_{ci} = \|x_i\|^2 &- 2\, x_i \cdot \sum_k h(c, k)\, b_k \\
# &+ \sum_k h(c, k)\, \|b_k\|^2 .
# \end{aligned}
# $$
#
# In the prototype update, likewise, sum over the points first and smooth afterwards:
#
# $$
# b_k = \frac{\sum_c h(c, k) \sum_i u_{ci}\, x_i}{\sum_c h(c, k) \sum_i u_{ci}} .
# $$
#
# No point now meets $h$, so the work is $O(nCd + C^2 d)$. The second term shrinks too,
# because a Gaussian is **separable**: since $e^{-(y^2 + z^2)} = e^{-y^2} e^{-z^2}$, $h$ is
# the product of a weight between the two nodes' rows and a weight between their columns. We
# can therefore smooth along the lattice's rows and then along its columns, with one small
# table $g$. On a square lattice each pass sums $\sqrt C$ terms for each node, which makes
# the total
#
# $$
# O\bigl(nCd + C^{3/2} d\bigr) .
# $$
#
# Strictly, that is not linear in $C$. But the second term is the smaller whenever there are
# more points than nodes along one side of the lattice, and then the work grows as SOM-OLP's does.
#
# ### From scratch


# %%
def kernel(sigma, side=side):
    """Return g, the normalised Gaussian along one side of the lattice."""
    g = np.exp(-(np.subtract.outer(range(side), range(side)) ** 2) / (2 * sigma**2))
    return g / g.sum(axis=1, keepdims=True)


def smooth(g, values):
    """Return h @ values, without making h."""
    across = g @ values.reshape(len(g), len(g), -1)
    return (g @ across.reshape(len(g), -1)).reshape(values.shape)


def local_errors(X, b, g):
    lengths = smooth(g, (b**2).sum(axis=1))
    return (X**2).sum(axis=1)[:, None] - 2 * X @ smooth(g, b).T + lengths


def stvq_step(X, b, g, lam):
    u = softmax(-local_errors(X, b, g) / lam, axis=1)
    sums, mass = smooth(g.T, u.T @ X), smooth(g.T, u.sum(axis=0))[:, None]
    return np.divide(sums, mass, out=b.copy(), where=mass > 0)


def flat_sheet(X, r=r):
    """Spread the nodes over ±2 standard deviations of the first two principal axes."""
    pca = PCA(2, svd_solver="full").fit(X)
    return pca.inverse_transform(2 * r * np.sqrt(pca.explained_variance_))


def stvq(X, sigma, lam):
    """Narrow h from 3 steps to sigma. Return b, and a function that places rows."""
    b = flat_sheet(X)
    for g in map(kernel, np.geomspace(3, sigma, 60)):
        b = stvq_step(X, b, g, lam)
    return b, lambda Z: softmax(-local_errors(Z, b, g) / lam, axis=1) @ r


# %% [markdown]
# We check the fast form against the dense one, whose $h$ we build from the distances on the
# lattice. We also compute $J$ from its definition, to see that it never rises at a fixed
# $\sigma$.

# %%
h = softmax(-squared(lattice.steps, lattice.steps) / (2 * sigma**2), axis=1)
fast = dense = flat_sheet(X)
J = []
for _ in range(20):
    fast, dense = stvq_step(X, fast, kernel(sigma), lam), dense_step(X, dense, h, lam)
    e = squared(X, fast) @ h.T
    u = softmax(-e / lam, axis=1)
    J.append((u * e + lam * xlogy(u, u)).sum())

np.testing.assert_allclose(fast, dense, atol=1e-7)
assert np.diff(J).max() < 1e-6
print(f"The two forms agree. J went from {J[0]:.1f} to {J[-1]:.1f}, and never rose.")

# %% [markdown]
# ### The time of one iteration
#
# All three steps are written in the same plain NumPy, so their times can be compared.


# %%
def milliseconds(step, *arguments):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        step(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


timings = {}
for width in (8, 16, 32, 48):
    places, g = Lattice((width, width)).nodes, kernel(width / 8, width)
    b, v = flat_sheet(X, places), np.zeros((len(X), 2))
    timings[width**2] = {
        "STVQ, dense": milliseconds(dense_step, X, b, np.kron(g, g), 20),
        "STVQ, smoothed": milliseconds(stvq_step, X, b, g, 20),
        "SOM-OLP": milliseconds(olp_step, X, b, v, places, 20, 20),
    }

# %% tags=["hide-input"]
fig, (ax,) = plot.panels(f"One iteration on {len(X)} digits", height=3.2)
for k, name in enumerate(timings[64]):
    times = [row[name] for row in timings.values()]
    ax.loglog(list(timings), times, marker=plot.MARKERS[k], label=name)
ax.set(xlabel="nodes, C", ylabel="milliseconds")
ax.legend()
show(
    fig,
    "Times on the machine that ran this page. On these axes a steeper line is a higher "
    "power of C. The dense form pulls away, while the smoothed form stays near SOM-OLP.",
)
claim(
    "STVQ's neighbourhood-coupled computations become expensive as the number "
    "of nodes grows, whereas an iteration of SOM-OLP is linear in points and in nodes.",
    "That is true of STVQ's formulas as written, which take $O(nC^2)$. But with a Gaussian "
    "$h$ on a square lattice, the same prototypes, to seven decimals after 20 iterations, take "
    "$O(nCd + C^{3/2} d)$. "
    + "At {:,} nodes an iteration took {:.0f} ms as written, {:.0f} ms smoothed, and "
    "{:.0f} ms for SOM-OLP.".format(48**2, *timings[48**2].values()),
    computed=abs(fast - dense).max(),
    expected=0,
    tolerance=1e-7,
    verdict="holds with a qualification",
    source="Ubukata, Notsu and Honda (2026)",
    kind="theorem",
)

# %% [markdown]
# ## GTM: a map as a mixture
#
# GTM gets its order in a third way, by allowing only smooth sheets. Put $m \times m$ broad
# Gaussian bumps on the lattice, and let $\phi_c$ list their heights at node $c$, followed by
# $r_c$ and a 1. Every prototype must be the same linear function of its node's list,
# $b_c = W^\top \phi_c$, so nodes that are close have close prototypes.
#
# GTM then supposes that each row was made by picking a node at random, and adding Gaussian
# noise of variance $s^2$ to each coordinate of its prototype. It seeks the $W$ and $s^2$
# under which the data are most probable, with a penalty $\alpha$ on large weights. Apart from
# a constant, that means lowering
#
# $$
# \begin{aligned}
# J ={}& \sum_{i, c} u_{ci} \Bigl( \frac{\|x_i - b_c\|^2}{2s^2} + \ln u_{ci} \Bigr) \\
# &+ \frac{nd}{2} \ln s^2 + \frac{\alpha}{2} \|W\|^2 .
# \end{aligned}
# $$
#
# The first line is entropy fuzzy c-means again, with $\lambda = 2s^2$, so the memberships are
# a softmax. Setting the derivative in $s^2$ to zero makes it the mean squared error of one
# coordinate, which means that GTM *learns* its $\lambda$. And $J$ is quadratic in $W$, whose
# derivative vanishes at the solution of the linear system
#
# $$
# \begin{aligned}
# &\Bigl( \sum_{i, c} u_{ci}\, \phi_c \phi_c^\top + \alpha s^2 I \Bigr) W \\
# &\quad = \sum_{i, c} u_{ci}\, \phi_c\, x_i^\top .
# \end{aligned}
# $$


# %%
def gtm_steps(X, m, alpha, n_iterations=60):
    """Yield the prototypes, s² and W after each iteration."""
    bumps = Lattice((m, m))  # each is as wide as the gap between two of them
    heights = np.exp(-squared(r, bumps.nodes) / (2 * bumps.step**2))
    phi = np.column_stack([heights, r, np.ones(len(r))])
    errors = squared(X, flat_sheet(X))
    s2 = np.linalg.eigvalsh(np.cov(X.T))[-3]  # the largest variance off the flat sheet
    for _ in range(n_iterations):
        u = softmax(-errors / (2 * s2), axis=1)
        system = phi.T * u.sum(axis=0) @ phi + alpha * s2 * np.eye(phi.shape[1])
        W = np.linalg.solve(system, phi.T @ (u.T @ X))
        errors = squared(X, b := phi @ W)
        s2 = (u * errors).sum() / X.size
        yield b, s2, W


def gtm(X, m, alpha):
    """Return b, and a function that places rows."""
    *_, (b, s2, _) = gtm_steps(X, m, alpha)
    return b, lambda Z: softmax(-squared(Z, b) / (2 * s2), axis=1) @ r


# %% [markdown]
# For a check that shares none of this algebra, let SciPy compute the log probability of the
# data under the mixture. Less the penalty, it must rise at every iteration.

# %%
few, fits = X[:100], []
for b, s2, W in gtm_steps(few, 5, 1.0, 10):
    densities = stats.norm.logpdf(few[:, None], b, np.sqrt(s2)).sum(axis=2)
    fits.append(logsumexp(densities, b=1 / len(b), axis=1).sum() - (W**2).sum() / 2)
assert np.diff(fits).min() > 0
print(f"It rose at every iteration, from {fits[0]:.0f} to {fits[-1]:.0f}.")

rivals = {
    "Batch SOM": BatchSOM(lattice.shape).fit(X).embedding_,
    "STVQ": stvq(X, sigma, lam)[1](X),
    "GTM": gtm(X, 6, 1.0)[1](X),
}

# %% tags=["hide-input"]
show(
    gallery(rivals),
    f"The digits of the first figure, with σ = {sigma:g} and λ = {lam:g} for STVQ. GTM's "
    "points may lie between the nodes, but with 64 features its learned λ is small beside "
    "the distances, so most of them sit on a node, like the batch SOM's.",
)

# %% [markdown]
# ## A fair contest
#
# ### The entrants
#
# Each entrant takes a table and a setting, and returns its positions, its prototypes and a
# way to place new rows. All start from the principal axes, and the four lattice maps have
# 12 × 12 nodes. Each has **twelve settings** to choose from, except PCA, which has nothing
# to tune. Since $\lambda$ has the data's units, we give it as a multiple of their largest
# variance. Eight of SOM-OLP's settings use the library's
# [default](../reference/defaults.md#som-olp) $\gamma$, with its
# [annealed start](som-olp.ipynb#a-start-with-no-order), and four fix $\gamma/\lambda$ and
# start as its authors do.
#
# Two entrants need special treatment. PCA and t-SNE have **no prototypes**, so they are left
# out of the comparison of quantization, and not ranked last. And t-SNE has **no formula for
# a new row**, so we lend it a simple one: the median position of the three nearest training
# rows. That needs the whole training table to be kept, and a cleverer rule might do better.


# %%
def run_olp(X, ratio, lam):
    lam *= np.linalg.eigvalsh(np.cov(X.T))[-1]
    gamma = "auto" if ratio == "auto" else ratio * lam
    fit = SOMOLP(lattice.shape, gamma=gamma, lam=lam, max_iter=5000).fit(X)
    return fit.embedding_, fit.cluster_centers_, fit.transform


def run_stvq(X, sigma, lam):
    b, place = stvq(X, sigma, lam * np.linalg.eigvalsh(np.cov(X.T))[-1])
    return place(X), b, place


def run_gtm(X, m, alpha):
    b, place = gtm(X, m, alpha)
    return place(X), b, place


def run_som(X, first, last):
    fit = BatchSOM(lattice.shape, sigma=(first, last)).fit(X)
    return fit.embedding_, fit.cluster_centers_, fit.transform


def run_pca(X):
    fit = PCA(2, svd_solver="full").fit(X)
    return fit.transform(X), None, fit.transform


def run_tsne(X, perplexity):  # roughly, how many neighbours each point attends to
    V = TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(X)
    return V, None, lambda Z: np.median(V[squared(Z, X).argsort(axis=1)[:, :3]], axis=1)


annealed = product(["auto"], [0.3, 0.6, 1, 2, 3, 5, 8, 12])
entrants = {
    "SOM-OLP": (run_olp, [*annealed, *product([4, 30], [0.5, 2])]),
    "STVQ": (run_stvq, [*product([0.3, 0.5, 0.8], [0.03, 0.08, 0.2, 0.4])]),
    "GTM": (run_gtm, [*product([4, 7, 10], [0.1, 1, 5, 25])]),
    "Batch SOM": (run_som, [*product([3, 6, 9], [0.3, 0.6, 1, 1.5])]),
    "PCA": (run_pca, [()]),
    "t-SNE": (run_tsne, [*product([4, 6, 8, 10, 12, 15, 18, 22, 26, 30, 40, 50])]),
}

# %% [markdown]
# ### The rules
#
# We standardise a table, draw at most 600 of its rows, and cut them into two halves. On the
# **tuning half**, a method keeps the setting whose map has the best order, which is also how
# SOM-OLP's authors tune. Everything that we rank comes from the **test half**:
#
# - **Order.** Map the test half afresh with the chosen setting, and score that map.
# - **New rows.** Place the test half on the map of the tuning half. Score the order of the
#   placed rows, and how often their 5 nearest tuning rows on the map vote for the right class.
# - **Quantization.** Find the mean distance from a test row to the nearest prototype of that
#   same map, as a share of the mean distance to the centre of the data.
# - **Time.** Count the processor's seconds for the fit to the test half.

# %%
tables = labelled_sets("labelled.npz", "penguins.csv")


def trial(name, split, method):
    data, classes = tables[name]
    rows = np.random.default_rng(split).permutation(len(data))[:600]
    tuning, test = np.array_split(rows, 2)
    A, B = scale(data)[tuning], scale(data)[test]

    run, settings = entrants[method]
    fits = [run(A, *setting) for setting in settings]
    tuned = [np.mean(order(A, V)) for V, _, _ in fits]
    setting, (V, b, place) = settings[np.argmax(tuned)], fits[np.argmax(tuned)]

    start = time.process_time()
    fresh = run(B, *setting)[0]
    seconds = time.process_time() - start
    trust, continuity = order(B, fresh)
    voters = KNeighborsClassifier(5).fit(untied(V), classes[tuning])
    errors = np.nan if b is None else squared(B, b).min(axis=1).clip(0) ** 0.5
    return {
        "setting": " ".join(map(str, setting)) or "none",
        "tuning_order": max(tuned),
        "trustworthiness": trust,
        "continuity": continuity,
        "wide_order": np.mean(order(B, fresh, k=30)),
        "new_order": np.mean(order(B, place(B))),
        "new_accuracy": voters.score(place(B), classes[test]),
        "quantization": np.mean(errors) / np.linalg.norm(B, axis=1).mean(),
        "seconds": seconds,
    }


def trials(names, splits, methods):
    return pd.DataFrame(
        {"data": name, "split": split, "method": method} | trial(name, split, method)
        for name, split, method in product(names, splits, methods)
    )


# %% [markdown]
# Three random splits of every table take several minutes, so the results are stored in
# `book/data/map-rivals.csv`. Here we rerun one split of one table to check them, without
# t-SNE, whose output varies between machines. Set `remake` to run everything.

# %%
checked = ["tuning_order", "trustworthiness", "continuity", "new_order", "quantization"]
study = stored_study(
    "map-rivals.csv",
    whole=lambda: trials(tables, [1, 2, 3], entrants),
    part=lambda: trials(["Wine"], [1], [m for m in entrants if m != "t-SNE"]),
    keys=["data", "split", "method"],
    tolerances=dict.fromkeys(checked, 0.002),
    remake=remake,
)

# %% [markdown]
# ## The results
#
# The splits of one table share rows, so they are not independent evidence. We average them,
# and treat each *table* as one observation. Some tables are much harder than others, so we
# compare each method with SOM-OLP table by table, and put a 95% interval (Student's $t$)
# round the mean difference. It reaches a little over two standard errors either way, and in the
# text it follows the mean in brackets.

# %%
study["order"] = (study["trustworthiness"] + study["continuity"]) / 2
means = study.groupby(["data", "method"]).mean(numeric_only=True)


def by_table(measure):
    """One row for each table, and one column for each method that has the measure."""
    return means[measure].unstack()[list(entrants)].dropna(axis=1)


def lead(measure):
    """Each rival's score less SOM-OLP's, table by table."""
    scores = by_table(measure)
    return scores.drop(columns="SOM-OLP").sub(scores["SOM-OLP"], axis=0)


def interval(values):
    """Return the mean, and the two ends of its 95% interval."""
    reach = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return np.mean(values) + np.array([0, -reach, reach])


ranks = by_table("order").rank(axis=1, ascending=False)  # 1 is the best
without_tsne = ranks.drop(columns="t-SNE").rank(axis=1)
wins = (lead("order") > 0).sum()  # the tables on which each rival beats SOM-OLP
seconds = by_table("seconds").median()
annealed_share = (
    study.query("method == 'SOM-OLP'")["setting"].str.contains("auto").mean()
)

# %% tags=["hide-input"]
titles = {
    "order": "Order (higher is better)",
    "new_order": "Order of new rows (higher is better)",
    "new_accuracy": "Vote on new rows (higher is better)",
    "quantization": "Quantization error (lower is better)",
}
fig, axes = plot.panels(*titles.values(), columns=2, height=2.6)
for ax, measure in zip(axes, titles):
    gaps = lead(measure)
    for k, name in enumerate(gaps):
        middle, low, high = interval(gaps[name])
        ax.scatter(gaps[name], np.full(len(gaps), k + 0.25), s=9, c=plot.GREY, lw=0)
        ax.errorbar(middle, k, xerr=high - middle, fmt="o", ms=4, c=plot.COLOURS[0])
    ax.axvline(0, color=plot.INK, linewidth=0.8)
    ax.set_yticks(range(gaps.shape[1]), gaps.columns)
    ax.locator_params(axis="x", nbins=4)
    ax.set(ylim=(4.6, -0.5), xlabel="difference from SOM-OLP")
show(
    fig,
    f"Each grey dot is one of the {len(ranks)} tables, and each bar is the 95% interval of "
    "their mean. Where a bar crosses the vertical line, the study can't tell that method "
    "from SOM-OLP.",
)


def spread(values):
    return "{:+.3f} ({:+.3f} to {:+.3f})".format(*interval(values))


def signs(measure):
    """For each rival, 1 or −1 if its interval is above or below zero, and else 0."""
    ends = lead(measure).apply(interval).iloc[1:]
    return (np.sign(ends).sum() / 2).astype(int)


table(
    ["Method", "Order", "Mean rank", "Median fit"],
    [
        [m, f"{score:.3f}", f"{ranks[m].mean():.1f}", f"{1000 * seconds[m]:.0f} ms"]
        for m, score in by_table("order").mean().items()
    ],
)

# %% [markdown]
# ### Order

# %% tags=["hide-input"]
gaps, n_tables = lead("order"), len(ranks)
claim(
    "On 16 benchmark data sets, SOM-OLP has the best average rank among the methods "
    "compared.",
    f"Our {n_tables} tables, rivals and rules are our own, so this tests the conclusion and "
    "does not repeat the experiment. Among the four lattice maps and PCA, SOM-OLP's mean "
    f"rank in order is {without_tsne['SOM-OLP'].mean():.2f}, and STVQ's is "
    f"{without_tsne['STVQ'].mean():.2f}. That lead is narrow: STVQ is ahead on "
    f"{wins['STVQ']} of the tables, and differs by {spread(gaps['STVQ'])}, an "
    "interval that only just clears zero. Besides, SOM-OLP had "
    f"this book's annealed start, which tuning chose in {annealed_share:.0%} of "
    f"the trials. GTM differs by {spread(gaps['GTM'])}, and the batch SOM by "
    f"{spread(gaps['Batch SOM'])}.",
    computed=[without_tsne.mean().idxmin() == "SOM-OLP", *signs("order").iloc[:4]],
    expected=[True, -1, -1, -1, -1],
    verdict="holds with a qualification",
    source="Ubukata, Notsu and Honda (2026)",
    kind="experiment",
)
claim(
    "For a picture of the rows at hand, t-SNE keeps near neighbours better than SOM-OLP.",
    f"In the stored study it is ahead on {wins['t-SNE']} of the {n_tables} tables, by "
    f"{spread(gaps['t-SNE'])}, and its mean rank among all six methods is "
    f"{ranks['t-SNE'].mean():.1f}.",
    computed=signs("order")["t-SNE"],
    expected=1,
    source="This book",
    kind="experiment",
)

# %% [markdown]
# That should not surprise us, because t-SNE's objective is about neighbours and nothing else,
# whereas a lattice map must also pass one connected sheet of prototypes through the data. That
# sheet becomes useful when new rows arrive.
#
# ### New rows, quantization and time

# %% tags=["hide-input"]
new, errors = lead("new_order"), lead("quantization")
claim(
    "SOM-OLP keeps the order of new rows better than these rivals, although its map "
    "predicts their classes no better than the other nonlinear maps.",
    f"In the order of new rows, STVQ differs from it by {spread(new['STVQ'])}, GTM by "
    f"{spread(new['GTM'])}, and t-SNE, with the rule that we lent it, by "
    f"{spread(new['t-SNE'])}. In the vote, SOM-OLP gets "
    f"{by_table('new_accuracy')['SOM-OLP'].mean():.0%} right, and only PCA can be told apart "
    f"from it, at {by_table('new_accuracy')['PCA'].mean():.0%}.",
    computed=[signs("new_order"), signs("new_accuracy")],
    expected=[[-1, -1, -1, -1, -1], [0, 0, 0, -1, 0]],
    source="This book",
    kind="experiment",
)
say(
    f"SOM-OLP's quantization error averages {by_table('quantization')['SOM-OLP'].mean():.3f}. "
    f"STVQ's differs by {spread(errors['STVQ'])}, the batch SOM's by "
    f"{spread(errors['Batch SOM'])}, and GTM's by "
    f"{spread(errors['GTM'])}. Remember that all were tuned for order, and not for this.\n\n"
    f"A fit of SOM-OLP took {seconds['SOM-OLP'] / seconds['STVQ']:.1f} times as long as "
    f"STVQ's, and t-SNE took {seconds['t-SNE'] / seconds['SOM-OLP']:.1f} times as long as "
    "SOM-OLP. These times compare programs as much as methods: SOM-OLP runs until it "
    "converges, while the other lattice maps stop after 60 iterations and t-SNE after 500."
)

# %% [markdown]
# ## Where it fails
#
# ### The ranking depends on what "near" means
#
# We scored five neighbours. The study also scored the same maps with thirty, which asks more
# about the arrangement of whole groups.

# %%
lead("wide_order").apply(interval).set_axis(["mean", "low", "high"]).T.round(3)

# %% [markdown]
# At that scale t-SNE's lead is gone, and even PCA can't be told from SOM-OLP. No method was
# tuned for thirty neighbours, but the lesson stands: a ranking belongs to its score.
#
# ### A small study has a short reach
#
# Our maps had at most 300 rows and one size of lattice, so they say nothing of a million
# rows, where [speed](../practice/speed.ipynb) may decide. Twelve settings are a small budget,
# and we drew up every method's list after pilot runs on these same tables, some of which also
# helped to choose SOM-OLP's defaults. The tables are well-known ones and no random sample, so
# an interval shows how consistent a difference is among them. And with so many intervals, one
# that only just clears zero may do so by chance, a warning that applies to SOM-OLP's lead over
# STVQ, and to its lead over GTM on new rows.
#
# Equal numbers of settings are not equal effort either, since SOM-OLP ran to convergence while
# the other lattice maps had 60 iterations. And a method that often chooses the end of its list
# might have done better with a longer one.

# %%
chosen = study.set_index("method")["setting"].str.split().str[-1]
say(
    f"GTM took the largest of its four α in {np.mean(chosen['GTM'] == '25'):.0%} "
    f"of the trials, and STVQ the smallest of its four λ in {np.mean(chosen['STVQ'] == '0.03'):.0%}."
)

# %% [markdown]
# ### GTM's learned λ is not the one for a picture
#
# GTM chooses $s^2$ to make the data probable, which is a different aim from spreading points
# between the nodes. With many features, the nearest prototype takes nearly all of a point.

# %%
*_, (b, s2, _) = gtm_steps(X, 6, 1.0)
top = softmax(-squared(X, b) / (2 * s2), axis=1).max(axis=1)
print(
    f"λ = {2 * s2:.2f}, and {np.mean(top > 0.9):.0%} of the digits give one node over 0.9."
)

# %% [markdown]
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Two nodes have the prototypes 0 and 4, and the data are the two points 0 and 4. Let $h$ be
# 3/4 for a node itself and 1/4 for the other, and let $\lambda = 8 / \ln 3$. Where does one
# iteration of STVQ put the prototypes?

# %% [markdown] tags=["hint"]
# **Hint.**
# Find the two local errors of the point 0, then its memberships, and then its weights
# $\sum_c u_c\, h(c, k)$. The other point is its mirror image.

# %% [markdown] tags=["solution"]
# **Solution.**
# The point 0 has squared distances 0 and 16, so its local errors are 4 and 12. They differ by
# $\lambda \ln 3$, which makes its memberships 3/4 and 1/4, and its weights 5/8 and 3/8. The
# prototypes therefore move to 1.5 and 2.5. Although they fitted perfectly, both the entropy
# and the neighbourhood draw them together.

# %% tags=["solution"]
two = np.array([[0.0], [4.0]])
moved = dense_step(two, two, np.array([[3, 1], [1, 3]]) / 4, 8 / np.log(3))
np.testing.assert_allclose(moved, [[1.5], [2.5]])
moved.ravel()

# %% [markdown]
# ### 2. Sum first, smooth afterwards (medium)
#
# Write STVQ's prototype update for any $h$, which need be neither separable nor symmetric.
# Avoid the product `u @ h`, which takes $O(nC^2)$ work.


# %% tags=["exercise"]
def prototypes(X, u, h):
    """Return STVQ's new prototypes, with shape (C, d).

    X has shape (n, d), and u has shape (n, C). h[c, k] is h(c, k).
    """
    return ...


def check_prototypes(prototypes):
    h = np.array([[0.75, 0.25], [0.5, 0.5]])
    mistakes = {
        "Prototype k needs column k of h, so transpose it.": [[3], [6]],
        "Divide by the smoothed mass.": [[6], [6]],
        "Smooth the sums and the masses with h.": [[0], [12]],
    }
    got = prototypes(np.array([[0.0], [12]]), np.eye(2), h)
    expect(got, [[4.8], [8]], "for the points 0 and 12, one on each node", mistakes)
    X, u = np.array([[0.0, 1], [4, 1], [8, 1]]), np.array([[1, 0], [0.5, 0.5], [0, 1]])
    expect(
        prototypes(X, u, h), [[52 / 15, 1], [44 / 9, 1]], "for three points in a plane"
    )


exercise("stvq-prototypes", prototypes, check_prototypes)

# %% [markdown] tags=["hint"]
# **Hint.**
# `u.T @ X` has one row for each node, and so has `u.sum(axis=0)`. In the formula for $b_k$,
# which of the two indices of $h(c, k)$ is summed?

# %% [markdown] tags=["solution"]
# **Solution.**
# The sum runs over the first index, so we need the transpose. The brackets decide the cost,
# because they sum over the points before $h$ is used.


# %% tags=["solution"]
def prototypes(X, u, h):
    return h.T @ (u.T @ X) / (h.T @ u.sum(axis=0))[:, None]


verify(prototypes)

# %% [markdown]
# ### 3. Where does t-SNE gain? (medium)
#
# Order is the mean of two scores. Is t-SNE's lead mostly in trustworthiness or in continuity?
# Guess from the way that a sheet must fold, and then ask the stored study.

# %% [markdown] tags=["hint"]
# **Hint.**
# `lead` takes the name of any column of `study`.

# %% [markdown] tags=["solution"]
# **Solution.**
# In continuity. The likely reason is that a sheet that folds to fill many dimensions passes
# some regions twice, so two neighbours can go to different folds and land far apart,
# whereas t-SNE's objective penalises just that kind of tear.

# %% tags=["solution"]
for score in ("trustworthiness", "continuity"):
    print(score, "{:+.3f} ({:+.3f} to {:+.3f})".format(*interval(lead(score)["t-SNE"])))

# %% [markdown]
# ### 4. An exact link (hard)
#
# Fix one point and its position $v$. Instead of SOM-OLP's best memberships, give it a Gaussian
# round $v$ that ignores the data: $u_k = e^{-\gamma \|v - r_k\|^2 / \lambda} / H$, where $H$
# makes them sum to 1. Show that the point's term of SOM-OLP's objective becomes a local error
# of Heskes's kind, less $\lambda \ln H$. What happens to the best memberships as $\lambda$ and
# $\gamma$ grow in proportion?

# %% [markdown] tags=["hint"]
# **Hint.**
# Write out $\lambda \ln u_k$, and see which part of $q_k$ it cancels.

# %% [markdown] tags=["solution"]
# **Solution.**
# Since $\lambda \ln u_k = -\gamma \|v - r_k\|^2 - \lambda \ln H$, the lattice distance cancels:
#
# $$
# \begin{aligned}
# &\sum_k u_k\, (q_k + \lambda \ln u_k) \\
# &\quad = \sum_k u_k \|x - b_k\|^2 - \lambda \ln H .
# \end{aligned}
# $$
#
# The sum is a local error whose $h$ is centred on $v$, and $H$ hardly depends on $v$ away from
# the border, provided that the Gaussian covers several nodes. The best memberships can only do
# better. They are this Gaussian times $e^{-\|x - b_k\|^2 / \lambda}$, renormalised, and that
# factor tends to 1 as $\lambda$ grows. So at a large $\lambda$, SOM-OLP is nearly Heskes's
# method with a winner that may lie between the nodes.

# %% tags=["solution"]
fit = squared(X[:1], flat_sheet(X))[0]
exponent = -20 * squared(np.array([[0.1, -0.2]]), r)[0]  # γ/λ = 20
shortfalls = []
for weight in (1, 10, 100, 1000):  # λ
    bound = softmax(exponent) @ fit - weight * logsumexp(exponent)
    best = -weight * logsumexp(exponent - fit / weight)
    shortfalls.append(bound - best)
    print(f"λ = {weight}: the best memberships do better by {bound - best:.4f}")
assert 0 < shortfalls[-1] < shortfalls[0] / 100

# %% [markdown]
# ## Recap
#
# - STVQ is Heskes's energy with soft memberships. SOM-OLP replaces its local error by a
#   surrogate, and GTM gets order by allowing only smooth sheets.
# - Summing over the points before smoothing removes STVQ's $O(nC^2)$, so the work in an
#   iteration is no reason to prefer SOM-OLP.
# - At five neighbours, SOM-OLP was ahead of STVQ in order by a margin that could be chance, and
#   clearly ahead of GTM, the batch SOM and PCA.
# - For one picture of near neighbours, t-SNE was better than all of them. Choose SOM-OLP or STVQ
#   when you also want prototypes to look at, or a map on which to place new rows. On those rows
#   SOM-OLP led by a small margin in order, and STVQ in quantization.
#
# **Sources.** STVQ is due to Burger, Graepel and Obermayer (1997), GTM to Bishop, Svensén and
# Williams (1998), and t-SNE to van der Maaten and Hinton (2008). That SOM-OLP's cost is a
# surrogate built on the local quadratic form of STVQ's is from the abstract of Ubukata, Notsu
# and Honda ([arXiv:2604.13622](https://arxiv.org/abs/2604.13622)), as is their result on
# ranks. We did not read the rest of that paper, so the steps of the derivation are our own, and
# its rivals and scores may differ from ours. Their tuning criterion is from
# [their code](https://github.com/subukata/som-olp). `book/data/labelled.md` credits the tables.

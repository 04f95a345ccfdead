# %% [markdown] slideshow={"slide_type": "slide"}
# # Fuzzy c-means
#
# <span>Two groups overlap, and a point lies halfway between them. [k-means](kmeans.ipynb)
# gives it wholly to one side, and if it moves by a hair, wholly to the other. Can a
# method say "half and half"?</span>
#
# **Fuzzy c-means** (FCM) can, because it lets a membership be any **degree** from 0 to 1.
# In this chapter you will
#
# - see why degrees need a new objective, and derive its two updates;
# - set it [beside k-means in a lab](#k-means-against-fcm), with an outlier to drag;
# - derive a second form, which uses entropy;
# - watch the usual setting fail on real data, predict when it will, and avoid it.

# %% tags=["parameters"]
m = 2.0  # the fuzzifier, above 1 and at most 1000 (soon after, (1/2)^m rounds to 0)
lam = 1.0  # λ, the weight of the entropy term, above 0
seed = 0  # for the starts on the other data sets, at least 0

# %%
import warnings

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from protolab import EntropyFuzzyCMeans, FuzzyCMeans, KMeans, datasets, plot
from protolab.cmeans import critical_m
from protolab.lesson import (
    Dial,
    Handles,
    claim,
    exercise,
    expect,
    lab,
    quoting_warnings,
    say,
    show,
    sketch,
    slider,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 1 < m <= 1000:
    raise ValueError(f"m must be above 1 and at most 1000; got {m}.")
if not 0 < lam < np.inf:
    raise ValueError(f"lam must be finite and above 0; got {lam}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %% slideshow={"slide_type": "slide", "headline": "Fuzzy c-means (FCM) shares a point by degrees", "lecture": true}
X = datasets.load_overlap()
start = X[[47, 3]]  # the talk's start: two points of the left group

crisp = KMeans(2, init=start, tol=0).fit(X)
fuzzy = FuzzyCMeans(2, m=m, init=start, tol=1e-10, max_iter=1000).fit(X)
unsure = fuzzy.membership_.max(axis=1) < 0.65
show(
    plot.side_by_side(X, {"k-means: 0 or 1": crisp, f"FCM, m = {m:g}: degrees": fuzzy}),
    "Left: the colour flips along a line. <span>Right: the paler a point, the more evenly "
    f"it is shared.</span> Both degrees are between 0.35 and 0.65 for {unsure.sum()} of the "
    f"{len(X)} points.",
    name="kmeans-vs-fcm",
    talk="The crisp boundary of k-means beside the degrees of FCM",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Each point shares out one unit"}
# ## An objective for degrees
#
# As before, there are $n$ points $x_i$ with $d$ features, and $C$ prototypes $b_c$.
# <span>Write $d_{ci} = \|x_i - b_c\|$ for the distance from point $i$ to prototype $c$.
# Each point shares out its membership in degrees $u_{ci}$:</span>
#
# $$
# u_{ci} \ge 0, \qquad \sum_{c=1}^{C} u_{ci} = 1 .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Merely allowing degrees changes nothing"}
# Merely allowing degrees changes nothing. <span>In k-means, point $i$ costs
# $\sum_c u_{ci} d_{ci}^2$, an average of its squared distances. No average is below the
# smallest of them, so the point would still give everything to its nearest prototype.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A power makes sharing pay", "lecture": true}
# <span>To make sharing lower the cost, raise each degree to a power $m > 1$, the **fuzzifier**:</span>
#
# $$
# J = \sum_{i=1}^{n} \sum_{c=1}^{C} u_{ci}^{\,m} \, \underbrace{\|x_i - b_c\|^2}_{d_{ci}^2} .
# $$
#
# <span>Take $m = 2$ and a point at distance 1 from two prototypes. Picking one costs
# $1^2 + 0^2 = 1$, whereas sharing equally costs $(1/2)^2 + (1/2)^2 = 1/2$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the prototypes: the best degrees have equal slopes"}
# ## Two updates
#
# ### Fix the prototypes, choose the degrees
#
# <span>Each point can again choose alone, so we drop the index $i$.</span> Suppose for now that no
# distance is zero. <span>Subject to $\sum_c u_c = 1$, we must minimise</span>
#
# $$
# f(u) = \sum_c u_c^m d_c^2 .
# $$
#
# The slope $\partial f / \partial u_c$ is the marginal cost of membership in cluster $c$.
# <span>If two slopes differed, we could lower $f$ by moving a little membership from the
# steeper cluster to the other.</span> So at the best $u$ all the slopes are equal.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Set every slope to ν, and solve"}
# <span>The slopes' common value, $\nu$, is called a **Lagrange multiplier**.</span> The usual way to write
# this is to set each slope of the *Lagrangian*, $f(u) - \nu\,(\sum_c u_c - 1)$, to zero:
#
# $$
# m\, u_c^{m-1} d_c^2 - \nu = 0 .
# $$
#
# <span>Solve for $u_c$:</span>
#
# $$
# u_c = \underbrace{(\nu / m)^{1/(m-1)}}_{\text{the same for every } c} \;
# d_c^{-2/(m-1)} .
# $$
#
# <span>The degrees sum to 1, so the first factor must be $1 / \sum_k d_k^{-2/(m-1)}$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The nearer the prototype, the larger the degree", "lecture": true}
# Put the index $i$ back. <span>Point $i$'s best degree in cluster $c$ is</span>
#
# $$
# u_{ci} = \frac{d_{ci}^{-2/(m-1)}}{\sum_k d_{ki}^{-2/(m-1)}} .
# $$
#
# **The nearer the prototype, the larger the degree.** <span>At $m = 2$ a degree is proportional to
# one over the squared distance.</span> No degree is negative, though we never enforced that.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "No other degrees cost less"}
# Is this really the minimum? <span>For $m > 1$ the curve $t^m$ bends upward, so it lies above
# its tangent at $u_c$: $t^m \ge u_c^m + m\,u_c^{m-1}(t - u_c)$.</span> <span>Put any other degrees
# $t_c$ for $t$, multiply by $d_c^2$, and add up.</span> Each slope becomes $m\,u_c^{m-1} d_c^2 = \nu$, so
#
# $$
# f(t) \ge f(u) + \nu \sum_c (t_c - u_c) = f(u) .
# $$
#
# <span>The last sum is zero because both sets of degrees sum to 1.</span> So nothing beats $u$.
#
# The one case left is a point that sits exactly on a prototype. It gives that prototype
# degree 1, at no cost, which is also the formula's limit as the distance shrinks to zero.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the degrees: prototypes go to weighted means"}
# ### Fix the degrees, choose the prototypes
#
# <span>The terms with $b_c$ in them are $\sum_i u_{ci}^m \|x_i - b_c\|^2$, a sum of squares
# with weights $u_{ci}^m$. By the [mean identity](kmeans.ipynb#the-mean-identity), it is
# least at the weighted mean:</span>
#
# $$
# b_c = \frac{\sum_i u_{ci}^{\,m}\, x_i}{\sum_i u_{ci}^{\,m}} .
# $$
#
# <span>Each update is the best for its block, so $J$ never rises.</span> This is
# [block coordinate descent](kmeans.ipynb#lloyds-algorithm) again. But
# degrees can change by ever smaller amounts, so we stop when the prototypes hardly move.
#
# ## From scratch
#
# k-means and FCM differ only in how they turn distances into weights, so one loop can
# serve both. Since multiplying all of a point's distances by one number leaves its
# degrees alone, we measure them against the smallest, and no power can overflow. For a
# point on a prototype, $0/0$ counts as 1.


# %% slideshow={"slide_type": "slide", "headline": "One loop serves both k-means and FCM"}
def squared_distances(X, b):
    return ((X[:, None] - b) ** 2).sum(axis=2)


def alternate(X, b, weigh):
    """Move b to the means weighted by weigh(squared distances), until it settles."""
    spread = np.sqrt(X.var(axis=0).sum())  # the scale by which a step is judged
    for _ in range(1000):
        weights = weigh(squared_distances(X, b))
        before = b
        b = weights.T @ X / weights.sum(axis=0)[:, None]
        if np.linalg.norm(b - before, axis=1).max() <= 1e-10 * spread:
            break
    return b


def nearest(squared):
    """Return the memberships of k-means, where [i, c] is u_ci."""
    return np.eye(squared.shape[1])[squared.argmin(axis=1)]


# %% slideshow={"slide_type": "slide", "headline": "The two methods differ only in their weights"}
def degrees(squared, m):
    """Return the memberships of FCM."""
    least = squared.min(axis=1, keepdims=True)
    ratio = np.divide(least, squared, out=np.ones_like(squared), where=squared > 0)
    u = ratio ** (1 / (m - 1))
    return u / u.sum(axis=1, keepdims=True)


def k_means(X, b):
    """Run k-means from the prototypes b. Return b, u and J."""
    b = alternate(X, b, nearest)
    squared = squared_distances(X, b)
    return b, nearest(squared), squared.min(axis=1).sum()


def fuzzy_c_means(X, b, m):
    """Run FCM from the prototypes b. Return b, u and J."""
    b = alternate(X, b, lambda squared: degrees(squared, m) ** m)
    squared = squared_distances(X, b)
    u = degrees(squared, m)
    return b, u, (u**m * squared).sum()


# %% [markdown]
# We check both against the library, and follow the library's $J$ update by update.

# %%
ours = {crisp: k_means(X, start), fuzzy: fuzzy_c_means(X, start, m)}
for model, (b, u, J) in ours.items():
    np.testing.assert_allclose(model.cluster_centers_, b, atol=1e-6)
    np.testing.assert_allclose(model.membership_, u, atol=1e-5)
    np.testing.assert_allclose(model.objective_, J)
    print(f"{type(model).__name__}: J = {J:.7g}, prototypes {b.round(4).tolist()}")
if np.allclose(fuzzy.cluster_centers_, start):  # as happens at a very large m
    print("FCM has not moved: each prototype sits on a point, which has weight 1,")
    print(f"and the other points weigh about (1/2)^m = {0.5**m:.0e}.")

# %%
costs = [step.objective for step in fuzzy.iter_fit(X)]
rises = int((np.diff(costs) > 1e-12 * costs[-1]).sum())
claim(
    "Neither update of FCM ever raises $J$.",
    f"On two overlapping groups with $m$ = {m:g}, $J$ went from "
    f"{costs[0]:.4g} to {costs[-1]:.7g}, and rose in {rises} updates.",
    computed=rises,
    expected=0,
    kind="theorem",
)

# %% [markdown]
# ## k-means against FCM
#
# The lab runs both functions. Its ring holds the highest point of the data, for you to drag.

# %%
highest = X[:, 1].argmax()
others = np.delete(X, highest, axis=0)


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "k-means against FCM, with an outlier to drag", "lecture": true}
def view(others, ringed, m, start):
    X = np.vstack([others, ringed])
    runs = {"k-means": k_means(X, start), "FCM": fuzzy_c_means(X, start, m)}
    shown = []
    for name, (b, u, J) in runs.items():
        shown.append(sketch.plane(name).memberships(X, u).rings(ringed).stars(b))
        shown.append(
            f"{name}: J = {J:.2f}, and the ringed point has memberships {u[-1, 0]:.2f} and {u[-1, 1]:.2f}."
        )
    if m <= 2 and u[-1].max() < 0.52 and squared_distances(ringed, b).min() > 4**2:
        shown.append("Solved: FCM can't tell “far from both” from “between the two”.")
    return shown


lab(
    "fuzzy-c-means",
    view,
    others=others,
    ringed=Handles("ringed point", X[highest]),
    m=Dial("fuzzifier, m", m, [1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 4, 6]),
    start=start,
    extent=(-3.6, 6, -2.5, 5.5),
    question="what degrees will FCM give the ringed point, if you drag it far from both groups?",
    challenge="With m at most 2, take the ringed point near the top of the picture, far "
    "from every other, and find where FCM still calls it half and half.",
    caption="The paler a point, the more evenly it is shared. k-means is sure of every "
    "point, whereas FCM's doubt spreads from the border as m grows.",
)

# %% [markdown]
# Call a point a *close call* if its distances from the two k-means prototypes differ by
# at most 0.35. What does each method say about those points? We also ask about two new
# points, a hair to either side of the middle. Placing points that the fit never saw is
# called **out-of-sample** prediction.

# %%
distances = np.sqrt(squared_distances(X, crisp.cluster_centers_))
nearer = distances[:, 0] - distances[:, 1]  # positive where prototype 1 is nearer
close = np.abs(nearer) <= 0.35
shared = fuzzy.membership_[close, 1]

hair = np.array([[0.5001, 0.4999], [0.4999, 0.5001]]) @ crisp.cluster_centers_
flipped = crisp.predict_membership(hair)[:, 1]
sizes = np.bincount(crisp.labels_)[crisp.cluster_centers_[:, 0].argsort()]

u = fuzzy.membership_
favour_nearest = (u.argmax(axis=1) == fuzzy.transform(X).argmin(axis=1)).sum()
sum_to_one = np.isclose(u.sum(axis=1), 1).sum()

# %% tags=["hide-input"]
fig, axes = plot.panels("k-means", f"FCM, m = {m:g}", share=True, height=2.8)
for ax, model in zip(axes, (crisp, fuzzy)):
    ax.axvspan(-0.35, 0.35, color="#e6e6e6", zorder=0)
    plot.clusters(np.c_[nearer, model.membership_[:, 1]], model.labels_, ax=ax)
    ax.set(xlabel="$d_{0i} - d_{1i}$", aspect="auto")
axes[0].set_ylabel("membership in cluster 1")
show(
    fig,
    "Membership in cluster 1, against how much nearer a point is to that cluster's "
    "k-means prototype. The grey band holds the close calls, and k-means jumps inside it.",
    talk="Points in the boundary get degrees near one half",
)
claim(
    "k-means splits clusters with a crisp boundary, so a point halfway must pick one.",
    f"Two points {pdist(hair)[0]:.4f} apart, on either side of the middle, have "
    f"memberships {flipped[0]:g} and {flipped[1]:g} in one cluster.",
    computed=flipped,
    expected=[0, 1],
    kind="definition",
)
claim(
    "On the overlapping groups, k-means ends at $J$ = 313.37.",
    f"It ends at {crisp.objective_:.4f}, with {sizes[0]} and {sizes[1]} points.",
    computed=crisp.objective_,
    expected=313.37,
    tolerance=0.005,
    source="The talk's live slides",
    kind="experiment",
)
claim(
    "FCM gives the points in the boundary degrees near 0.5.",
    f"With $m$ = {m:g}, the {close.sum()} close calls get degrees from "
    f"{shared.min():.2f} to {shared.max():.2f}.",
    computed=[shared.min(), shared.max()],
    expected=[0.5, 0.5],
    tolerance=0.15,
    kind="experiment",
)
claim(
    "In FCM the nearer prototype gets the larger degree, and a point's degrees sum to 1.",
    f"Of {len(X)} points, the first holds for {favour_nearest} and the second for {sum_to_one}.",
    computed=[favour_nearest, sum_to_one],
    expected=[300, 300],
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The fuzzifier m sets how soft the degrees are"}
# ## What $m$ does
#
# <span>Divide two degrees of one point, and the sum in the formula cancels:</span>
#
# $$
# \frac{u_{ci}}{u_{ki}} = \left(\frac{d_{ki}}{d_{ci}}\right)^{2/(m-1)} .
# $$
#
# <span>As $m$ falls to 1, the nearest prototype takes everything, as in k-means.</span> That is because
# the exponent grows without limit. <span>As $m$ grows, the exponent falls to 0, and the degrees
# even out.</span> Each tends to $1/C$, except on a prototype itself.

# %%
by_m = {}
for value in [1.05, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 4, 6]:
    by_m[value] = FuzzyCMeans(2, m=value, init=crisp.cluster_centers_).fit(X)

# To see the effect of m alone, hold the prototypes fixed.
top = [degrees(distances**2, value).max(axis=1).mean() for value in by_m]
falls = int((np.diff(top) < 0).sum())


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Turn m, and watch the doubt spread"}
def draw(value):
    fig, (left, right) = plot.panels("The points", "Degrees along a line")
    plot.memberships(X, by_m[value].membership_, by_m[value].cluster_centers_, ax=left)
    plot.profile(by_m[value], -6, 8.4, ax=right)
    return fig


slider(
    draw,
    by_m,
    lambda value: f"m = {value:g}",
    question="as $m$ grows, does any place keep a degree of 1?",
    caption="A small m gives the step of k-means. A large m pushes the degrees toward "
    "one half, except in a spike at each prototype.",
    start=list(by_m).index(2),
)
claim(
    "The larger FCM's fuzzifier $m$, the softer the degrees.",
    f"A point's larger degree averages {top[0]:.3f} at $m$ = {min(by_m)} and "
    f"{top[-1]:.3f} at $m$ = {max(by_m)}, and falls at {falls} of {len(top) - 1} steps.",
    computed=falls,
    expected=len(top) - 1,
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The entropy form: another way to reward sharing"}
# ## The entropy form
#
# So far we have used the **power form** of FCM. <span>The **entropy form** keeps the cost of k-means,
# and adds a term.</span> Papers call this **entropy regularisation**, or maximum-entropy clustering.
#
# The **entropy** of a point's degrees is $-\sum_c u_{ci} \ln u_{ci}$, where $0 \ln 0$
# counts as 0. It is 0 when one cluster takes all, and $\ln C$ when all share equally.
# <span>Subtract each point's entropy, with a weight $\lambda > 0$:</span>
#
# $$
# J = \sum_i \sum_c \Bigl( \underbrace{u_{ci}\, d_{ci}^2}_{\text{fit}}
# + \underbrace{\lambda\, u_{ci} \ln u_{ci}}_{\text{favours sharing}} \Bigr) .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Equal slopes now give a softmax"}
# **The degrees.** Take one point again. <span>The slope of $u \ln u$ is $\ln u + 1$, so "all
# slopes are equal" now reads</span>
#
# $$
# d_c^2 + \lambda\,(\ln u_c + 1) = \nu .
# $$
#
# <span>Solve it: $u_c = e^{\nu/\lambda - 1}\, e^{-d_c^2/\lambda}$. The first factor is the same
# for every $c$, and the sum to 1 fixes it:</span>
#
# $$
# u_{ci} = \frac{e^{-d_{ci}^2/\lambda}}{\sum_k e^{-d_{ki}^2/\lambda}} .
# $$
#
# This is called the **softmax** of $-d_{ci}^2/\lambda$. The curve $t \ln t$ also bends
# upward, so the tangent argument again shows that it is the minimum.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The prototypes are weighted means, with no power"}
# **The prototypes.** <span>The entropy does not contain $b_c$, so the mean identity applies with
# weights $u_{ci}$, and no power:</span>
#
# $$
# b_c = \frac{\sum_i u_{ci}\, x_i}{\sum_i u_{ci}} .
# $$
#
# In code we first subtract each point's smallest squared distance, which cancels in the
# fraction but keeps the sum from rounding to zero. The loop is the same as before.


# %%
def softmax_degrees(squared, lam):
    u = np.exp((squared.min(axis=1, keepdims=True) - squared) / lam)
    return u / u.sum(axis=1, keepdims=True)


def entropy_c_means(X, b, lam):
    return alternate(X, b, lambda squared: softmax_degrees(squared, lam))


with quoting_warnings():  # if the library warns, show it in the page
    entropic = EntropyFuzzyCMeans(2, lam=lam, init=start, tol=1e-10).fit(X)
b = entropy_c_means(X, start, lam)
np.testing.assert_allclose(entropic.cluster_centers_, b, atol=1e-6)
say(f"Ours and the library's agree, at $J$ = {entropic.objective_:.4f}.")

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Far away, only the power form turns back"}
fig, axes = plot.panels(f"Power form, m = {m:g}", f"Entropy form, λ = {lam:g}")
plot.profile(fuzzy, -6, 8.4, ax=axes[0]).set_ylabel("degree")
plot.profile(entropic, -6, 8.4, ax=axes[1]).legend(loc=(0.62, 0.6))
flat = np.allclose(entropic.membership_, 0.5, atol=0.01)
show(
    fig,
    "<span>The curves follow a point that moves from left to right through both groups.</span> "
    "The power form peaks near each prototype and then sinks back toward one half, "
    "the sooner the larger m is. The entropy form never turns back."
    + (" Here its prototypes have merged, so it stays at one half." if flat else ""),
)

# %% [markdown]
# The power form looks at *ratios* of distances, which tend to 1 far away, whereas
# the entropy form looks at *differences* of squared distances. For the same reason $m$ has
# no units, while $\lambda$ has those of a squared distance. The entropy form too becomes
# k-means as $\lambda$ falls to 0, and we will meet it again in
# [SOM-OLP](../maps/som-olp.ipynb#one-objective), where it builds a map.
#
# ## The collapse
#
# The customary fuzzifier is $m = 2$. Try it on Digits: scans of handwritten digits,
# each of $8 \times 8$ pixels, and so a point in 64 dimensions. A prototype is then a
# picture too. We give FCM a good start, the answer of k-means, and also try `m="auto"`,
# one of the library's [defaults](../reference/defaults.md#fuzzy-c-means).
#
# Do the clusters match the true digits? The **adjusted Rand index** (ARI) compares two
# partitions: it is 1 if they are the same, and near 0 if they agree only by chance.

# %%
digits, true_digit = load_digits(return_X_y=True)
pilot = KMeans(10, tol=0, random_state=seed).fit(digits)

with quoting_warnings():
    usual = FuzzyCMeans(10, m=2, init=pilot.cluster_centers_).fit(digits)
    auto = FuzzyCMeans(10, m="auto", init=pilot.cluster_centers_).fit(digits)
fits = {"k-means": pilot, "FCM, m = 2": usual, f'FCM, "auto" m = {auto.m_:.2f}': auto}
ari = {name: adjusted_rand_score(true_digit, fits[name].labels_) for name in fits}
off_mean = np.abs(usual.cluster_centers_ - digits.mean(axis=0)).max()

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "On handwritten digits, m = 2 collapses"}
titles = [f"{name}: ARI {ari[name]:.2f}" for name in fits]
fig, axes = plot.panels(*titles, columns=1, height=0.95)
for ax, model in zip(axes, fits.values()):
    pictures = model.cluster_centers_.reshape(10, 8, 8)
    ax.imshow(np.hstack(pictures), cmap="gray_r", vmin=0, vmax=16)
    ax.axis("off")
show(
    fig,
    "<span>Each method's ten prototypes, and its match with the true digits (ARI).</span> At m = 2 "
    f"all ten are the mean of the data: no pixel is more than {off_mean:.1g} from it, out of 16. That "
    "ARI means little, as its labels come from the tiny differences that are left.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Why the prototypes collapse"}
# Why does this **collapse** happen? <span>In many dimensions a point is about equally far from
# all the prototypes, so its degrees are about equal too.</span> <span>Every weighted mean then lies near
# the overall mean, which makes the distances still more alike.</span> The mean draws in all
# nearby prototypes once $m$ passes a **critical value** $m^*$, which `critical_m`
# computes from the data alone.

# %%
m_star = critical_m(digits)
say(f"For Digits, $m^*$ = {m_star:.3f}, well below the customary 2.")

sweep = np.array([1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.35, 1.4, 1.45, 1.5, 1.6, 1.8, 2])
apart = []  # for each m, the distances between all pairs of prototypes
with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
    for value in sweep:
        model = FuzzyCMeans(10, m=value, init=pilot.cluster_centers_).fit(digits)
        apart.append(pdist(model.cluster_centers_))
widest, closest = np.max(apart, axis=1), np.min(apart, axis=1)
merged = 0.01 * widest[0]  # prototypes closer than this count as one
first_pair, all_ten = sweep[closest < merged][0], sweep[widest < merged][0]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Past a critical m*, the mean traps the prototypes"}
fig, (ax,) = plot.panels("FCM on Digits, started from k-means", height=3.3)
ax.plot(sweep, widest, marker="o", label="farthest pair")
ax.plot(sweep, closest, marker="s", label="closest pair")
ax.axvline(m_star, color=plot.GREY, linestyle=":", label="$m^*$")
ax.set(xlabel="m", ylabel="distance between prototypes")
ax.legend()
show(
    fig,
    f"Of the values tried, a pair first merges at m = {first_pair:g}, and all ten at "
    f"{all_ten:g}. The critical value describes only what happens near the mean, so a "
    "pair can merge below it, and a far-out prototype can survive a little above it.",
)

# %% [markdown]
# The entropy form collapses too, once $\lambda$ passes $\lambda^*$, which is twice the
# variance of the data along their widest direction. In practice, stay well below either
# critical value, and check that the prototypes have stayed apart.
#
# ## Stability analysis (optional)
#
# Deriving $m^*$ takes some linear algebra. You may skip to [where it fails](#where-it-fails).
#
# Shift the data so that their mean is 0. If every prototype is at 0, every degree is
# $1/C$, and nothing moves: this is a **fixed point** of the loop. Now nudge each $b_c$ a little
# way from 0. If one iteration shrinks every such nudge, the fixed point is **stable**.
#
# The nudges are small, so we drop their squares, and use $(1 + z)^a \approx 1 + az$ for
# small $z$. First the distances, for points that are not at 0 themselves:
#
# $$
# d_{ci}^2 \approx \|x_i\|^2 \left(1 - \frac{2\, x_i \cdot b_c}{\|x_i\|^2}\right) .
# $$
#
# Raise this to the power $-1/(m-1)$. The factor in front is the same for every cluster,
# so it will cancel. The bracket becomes $1 + z_c$, where
#
# $$
# z_c = \frac{2}{m-1}\, \frac{x_i \cdot b_c}{\|x_i\|^2} .
# $$
#
# The sum over the clusters is $C\,(1 + \bar z)$, where a bar marks a mean over the
# clusters. Dividing by it gives about $(1 + z_c - \bar z)/C$, that is,
#
# $$
# u_{ci} \approx \frac{1}{C} \left(1 + \frac{2}{m-1}\,
# \frac{x_i \cdot (b_c - \bar b)}{\|x_i\|^2}\right) .
# $$
#
# Raise that to the power $m$ to get the weights:
#
# $$
# u_{ci}^m \approx \frac{1}{C^m} \left(1 + \frac{2m}{m-1}\,
# \frac{x_i \cdot (b_c - \bar b)}{\|x_i\|^2}\right) .
# $$
#
# Now take the weighted mean. In its numerator the 1 contributes $\sum_i x_i = 0$. What
# is left is already small, so in the denominator only the leading $n / C^m$ matters.
# Write $x_i\,(x_i \cdot v)$ as $x_i x_i^\top v$, and the sum becomes a matrix:
#
# $$
# \begin{gathered}
# b_c^{\text{new}} \approx \frac{2m}{m-1}\, M\,(b_c - \bar b), \\[1ex]
# M = \frac{1}{n} \sum_i \frac{x_i x_i^\top}{\|x_i\|^2} .
# \end{gathered}
# $$
#
# $M$ is a symmetric $d \times d$ matrix. The most it can stretch a vector is by its top
# eigenvalue, $\rho$, so every nudge dies away if $2m\rho / (m-1) < 1$, that is, if
# $m\,(1 - 2\rho) > 1$. For $\rho < 1/2$ this says
#
# $$
# m > m^* = \frac{1}{1 - 2\rho} .
# $$
#
# Above $m^*$, the mean traps prototypes that all come near it. If $\rho \ge 1/2$, it never does.
#
# The eigenvalues of $M$ sum to its trace, which is 1, because the trace of
# $x_i x_i^\top$ is $\|x_i\|^2$. In the plane there are two eigenvalues, so
# $\rho \ge 1/2$ always. **Examples in the plane will never show you this trap.** But if
# the data spread equally in $d$ directions, then $\rho = 1/d$ and $m^* = d/(d - 2)$, which
# is below 2 from five dimensions on.

# %%
centred = digits - digits.mean(axis=0)
unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
rho = np.linalg.eigvalsh(unit.T @ unit / len(unit))[-1]
np.testing.assert_allclose(1 / (1 - 2 * rho), m_star)
say(rf"For Digits, $\rho$ = {rho:.4f}, which gives the library's $m^*$ = {m_star:.3f}.")

# %% [markdown]
# ## Where it fails
#
# FCM keeps the faults of k-means: local minima, a taste for round clusters, and a
# dependence on each feature's units. It adds the collapse, and two more.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: one half can mean two things"}
# ### One half can mean two things
#
# <span>Because degrees must sum to 1, they can't say "none of these". As the lab showed, a point
# that fits both clusters and a point that fits neither can get the same answer.</span>
# [Possibilistic c-means](your-own-method.ipynb#possibilistic-c-means) sets out to mend that.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a degree is not a decision"}
# ### A degree is not a decision
#
# <span>Is a point with degree 0.7 in the cluster or not? The number is not a probability, and
# by changing $m$ we can make it almost anything from 0.5 to 1.</span> Often we want a plainer
# answer: yes, no or perhaps. In classification, the right to answer "perhaps" is called the
# **reject option**. [Rough c-means](../rough/rough-c-means.ipynb) brings it to clustering.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# Three points lie on a line, at 0, 1 and 3, and two prototypes start at 0 and 3. With
# $m = 2$, find the degrees and then the new prototypes.

# %% [markdown] tags=["hint"]
# **Hint.**
# At $m = 2$ a degree is proportional to $1/d^2$. Square the degrees before you average.

# %% [markdown] tags=["solution"]
# **Solution.**
# The points 0 and 3 sit on prototypes, so their degrees are $(1, 0)$ and $(0, 1)$. The
# point 1 has squared distances 1 and 4, which give degrees $(4/5, 1/5)$ and weights
# $(16/25, 1/25)$. The new prototypes are
#
# $$
# \begin{aligned}
# b_1 &= \frac{1 \cdot 0 + \frac{16}{25} \cdot 1}{1 + \frac{16}{25}} = \frac{16}{41}, \\[1ex]
# b_2 &= \frac{\frac{1}{25} \cdot 1 + 1 \cdot 3}{\frac{1}{25} + 1} = \frac{38}{13} .
# \end{aligned}
# $$
#
# k-means would give $1/2$ and 3, since there the middle point pulls on one prototype only.

# %% tags=["solution"]
line = np.array([[0.0], [1], [3]])
weights = degrees(squared_distances(line, np.array([[0.0], [3]])), 2) ** 2
moved = weights.T @ line[:, 0] / weights.sum(axis=0)
np.testing.assert_allclose(moved, [16 / 41, 38 / 13])
print("The new prototypes are", moved.round(4))

# %% [markdown]
# ### 2. Any degree you like (easy)
#
# A point is nearer to one of two prototypes. Write a function that finds the $m$ at which
# its larger degree is any value that you ask for, between 0.5 and 1.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_fuzzifier(rng, n):
    near, degree = rng.integers(1, 30) / 10, rng.integers(65, 96) / 100
    far = near + rng.integers(1, 11) * near / 5
    return (near, far, degree), 1 + np.log((near / far) ** 2) / np.log(1 / degree - 1)


# %% tags=["exercise"]
def fuzzifier(near, far, degree):
    """Return the m at which a point at distances near < far has this larger degree."""
    return ...


def check_fuzzifier(fuzzifier):
    expect(
        fuzzifier(1.0, 2.0, 0.8),
        2,
        "for distances 1 and 2 and a degree of 0.8",
        {
            "You have found m − 1.": 1,
            "These are distances, so the exponent is 2/(m − 1).": 1.5,
            "The larger degree goes with the smaller distance.": 0,
        },
    )
    expect(fuzzifier(2.0, 6.0, 0.75), 3, "for distances 2 and 6 and a degree of 0.75")


exercise("fuzzifier", fuzzifier, check_fuzzifier, given=[degrees])

# %% [markdown] tags=["hint"]
# **Hint.**
# If one degree is $u$, the other is $1 - u$. Take the logarithm of their ratio.

# %% [markdown] tags=["solution"]
# **Solution.**
# Call the larger degree $u$, and let $r$ be the larger distance divided by the smaller.
# The ratio of the degrees is $u / (1 - u) = r^{2/(m-1)}$, so
#
# $$
# m = 1 + \frac{2 \ln r}{\ln\bigl(u / (1 - u)\bigr)} .
# $$


# %% tags=["solution"]
def fuzzifier(near, far, degree):
    return 1 + 2 * np.log(far / near) / np.log(degree / (1 - degree))


verify(fuzzifier)
needed = fuzzifier(near=1, far=2, degree=0.51)
say(f"At distances 1 and 2, $m$ = {needed:.1f} brings the larger degree down to 0.51.")

# %% [markdown]
# ### 3. Predict a collapse (hard)
#
# Repeat the [stability analysis](#stability-analysis-optional) for the entropy form, to
# find $\lambda^*$. Predict where the prototypes of the overlapping groups merge, and test it.

# %% [markdown] tags=["hint"]
# **Hint.**
# The factor $e^{-\|x_i\|^2/\lambda}$ cancels in the softmax, and $e^z \approx 1 + z$ for small $z$.

# %% [markdown] tags=["solution"]
# **Solution.**
# Now $z_c = 2\, x_i \cdot b_c / \lambda$, so
#
# $$
# u_{ci} \approx \frac{1}{C}\left(1 + \frac{2}{\lambda}\, x_i \cdot (b_c - \bar b)\right) .
# $$
#
# The weighted mean is then
#
# $$
# \begin{gathered}
# b_c^{\text{new}} \approx \frac{2}{\lambda}\, S\,(b_c - \bar b), \\[1ex]
# S = \frac{1}{n}\sum_i x_i x_i^\top .
# \end{gathered}
# $$
#
# $S$ is the covariance matrix, and its top eigenvalue is the variance of the data along their
# widest direction. The mean is a trap once $\lambda$ exceeds twice that, even in the plane.

# %% tags=["solution"]
lam_star = 2 * np.linalg.eigvalsh(np.cov(X.T, bias=True))[-1]
for ratio in (0.5, 0.9, 0.98, 1.02, 1.1):
    b = entropy_c_means(X, start, ratio * lam_star)
    print(f"λ = {ratio:.2f} × {lam_star:.2f}: prototypes {pdist(b)[0]:.3f} apart")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>Degrees appear only if sharing lowers the cost, which FCM arranges with a power $m$,
#   or with an entropy term of weight $\lambda$.</span>
# - <span>Points **attach** by degrees, and prototypes **follow** to weighted means.</span> The degrees
#   come from a Lagrange multiplier, and $J$ never rises.
# - <span>Too much softness merges the prototypes.</span> In many dimensions $m = 2$ is often too
#   much. The critical value can be computed beforehand.
# - <span>A degree depends on $m$ as much as on the data, so it is hard to act on.</span>
#
# **Sources.** FCM is from [Bezdek (1981)](https://doi.org/10.1007/978-1-4757-0450-1), and
# the entropy form from Miyamoto and Mukaidono (1997). The critical $m$ is due to Yu, Cheng
# and Huang (2004). The overlapping groups and the comparison with k-means are from
# Ubukata's ISCIIA 2026 talk. Digits is the copy that ships with scikit-learn.

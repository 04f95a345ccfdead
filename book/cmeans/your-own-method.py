# %% [markdown] slideshow={"slide_type": "slide"}
# # Your own method
#
# Two faults are left over from earlier chapters: [FCM](fuzzy-c-means.ipynb#one-half-can-mean-two-things)
# can give a far outlier the same degrees as a point between two groups, and
# [k-means](kmeans.ipynb#the-wrong-shape) cuts across long groups. <span>Suppose that you think of a better
# objective. How do you get from that formula to an estimator that you can trust?</span>
#
# In this chapter you will
#
# - derive possibilistic c-means, write it as one short class, and test it;
# - derive the Gustafson–Kessel method, in which each cluster learns its own distance;
# - find that a method you already know is a Gaussian mixture under another name.

# %% tags=["parameters"]
m = 1.5  # the fuzzifier of possibilistic c-means, from 1.1 to 4
lam = 1.0  # λ, the weight of the entropy in the third part, from 0.1 to 10
seed = 0  # for the starts, from 0 to 1,000,000

# %%
import warnings
from collections import Counter

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.covariance import shrunk_covariance
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from protolab import CMeans, EntropyFuzzyCMeans, FuzzyCMeans, KMeans, datasets, plot
from protolab.lesson import (
    claim,
    exercise,
    expect,
    quoting_warnings,
    say,
    show,
    slider,
    table,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 1.1 <= m <= 4:
    raise ValueError(f"m must be from 1.1 to 4; got {m}.")
if not 0.1 <= lam <= 10:
    raise ValueError(f"lam must be from 0.1 to 10; got {lam}.")
if not 0 <= seed <= 1_000_000:
    raise ValueError(f"seed must be from 0 to 1,000,000; got {seed}.")

# %%
X = datasets.load_overlap()
fcm = FuzzyCMeans(2, m=2, random_state=seed).fit(X)
middle = fcm.cluster_centers_.mean(axis=0)
outlier = middle + [0, 7]

noise = np.random.default_rng(0).normal(size=(300, 2))  # as in the k-means chapter
bands = noise * [3, 0.25] + np.repeat([[0, -1], [0, 1]], 150, axis=0)
truth = np.repeat([0, 1], 150)
across = KMeans(2, random_state=seed).fit(bands)
near, far = fcm.predict_membership([middle, outlier]).max(axis=1)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Two faults to mend"}
fig, (left, right) = plot.panels("FCM and an outlier", "k-means and two bands")
plot.memberships(X, fcm.membership_, fcm.cluster_centers_, ax=left)
plot.rings([middle, outlier], ax=left)
left.scatter(*np.transpose([middle, outlier]), s=14, color=plot.INK, zorder=5)
left.set(xlim=(-6, 8.4), ylim=(-3, 8))
plot.clusters(bands, across.labels_, across.cluster_centers_, ax=right)
right.set_ylim(-8.3, 8.3)
show(
    fig,
    f"<span>Left: the two ringed points have largest degrees of {near:.2f} and {far:.2f}.</span> "
    "Yet one is among the data and one is far from them. <span>Right: each cluster takes "
    "part of each band.</span>",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Our objectives all have one form"}
# ## From an objective to a class
#
# <span>All our objectives so far have one form, with $d_{ci} = \|x_i - b_c\|$:</span>
#
# $$
# J = \sum_i \sum_c \underbrace{a_{ci}}_{\text{pull}} \, d_{ci}^2
# + \underbrace{R}_{\text{has no } b_c} .
# $$
#
# <span>The **pull** $a_{ci}$ is point $i$'s weight in the mean of cluster $c$: $u_{ci}$ in
# k-means, and $u_{ci}^m$ in FCM.</span> Whatever it is, the
# [mean identity](kmeans.ipynb#the-mean-identity) sends each prototype to the weighted
# mean, so the prototype update and the loop need be written only once.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "You write only what is new"}
# <span>The class `CMeans` has the loop, and a subclass supplies the rest:</span>
#
# | You write | It receives | It returns |
# |---|---|---|
# | `memberships` | `squared[i, c]`, which is $d_{ci}^2$ | the best $u$ for those distances |
# | `pull` | the same | the pulls, and each point's part of $J$ |
# | `settle` | `pilot`, the result of k-means | values to hold fixed during the fit |
# | `reshape`, `measure` | the offsets $x_i - b_c$ | a distance of your own |
#
# Only the first is required. The first two get rows in blocks, so must treat each row alone.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Possibilistic c-means drops the sum to 1"}
# ## Possibilistic c-means
#
# ### The objective
#
# The outlier gets one half because its degrees must sum to 1, so we drop that constraint.
# <span>We ask only that $0 \le u_{ci} \le 1$, and call such a membership a **typicality**.</span>
#
# But now FCM's objective is least when every $u_{ci}$ is 0, so staying out of a cluster
# needs a penalty. <span>**Possibilistic c-means** (PCM) gives each cluster a **scale**
# $\eta_c > 0$, and lowers</span>
#
# $$
# \begin{aligned}
# J = \sum_i \sum_c \Bigl( &\underbrace{u_{ci}^m\, d_{ci}^2}_{\text{cost of joining}} \\
# &+ \underbrace{\eta_c\,(1 - u_{ci})^m}_{\text{penalty for staying out}} \Bigr) .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Fix the prototypes: each typicality is chosen alone"}
# ### The updates
#
# Fix the prototypes. No constraint ties one $u_{ci}$ to another, so we need no Lagrange
# multiplier. <span>Drop both indices, and minimise $f(u) = u^m d^2 + \eta\,(1 - u)^m$. Set
# its slope to zero:</span>
#
# $$
# m\,u^{m-1} d^2 - m\,\eta\,(1 - u)^{m-1} = 0 .
# $$
#
# <span>Divide by $m\,\eta\,u^{m-1}$, and take the root:</span>
#
# $$
# \begin{aligned}
# \left(\frac{1 - u}{u}\right)^{m-1} &= \frac{d^2}{\eta}, \\[1ex]
# \frac{1}{u} - 1 &= \left(\frac{d^2}{\eta}\right)^{1/(m-1)} .
# \end{aligned}
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A typicality fades with distance"}
# Add 1, turn the fraction over, and put the indices back:
#
# $$
# u_{ci} = \frac{1}{1 + \bigl(d_{ci}^2 / \eta_c\bigr)^{1/(m-1)}} .
# $$
#
# For $m > 1$ both terms of $f$ bend upward, so this is the minimum. <span>It is 1 on the
# prototype, one half where $d_{ci}^2 = \eta_c$, and near 0 far away.</span>
#
# Now fix the typicalities. <span>The penalty has no $b_c$, so the pulls are $u_{ci}^m$, as in FCM.</span>
#
# We can't choose $\eta_c$ by lowering $J$, because that would send it to 0. <span>We settle
# $\eta_c$ before the loop, as the mean squared distance within cluster $c$ of k-means.</span>
#
# ### The class
#
# A parameter is an annotated attribute with a default. In the pilot, `scatters` holds
# each cluster's sum of squared distances, and `sizes` its number of points. Either can
# be 0, so we keep them just above it.


# %% slideshow={"slide_type": "slide", "headline": "PCM is one short class, with no loop"}
class Possibilistic(CMeans):
    m: float = 1.5

    def settle(self, pilot):
        if not self.m > 1:
            raise ValueError(f"m must be above 1; got {self.m}.")
        return {"eta": pilot.scatters.clip(1e-12) / pilot.sizes.clip(1e-12)}

    def memberships(self, squared):
        return 1 / (1 + (squared / self.eta) ** (1 / (self.m - 1)))

    def pull(self, squared):
        u = self.memberships(squared)
        costs = u**self.m * squared + self.eta * (1 - u) ** self.m
        return u**self.m, costs.sum(axis=1)


# %% [markdown]
# ### From scratch
#
# The first test of a new method is a plain loop that shares no code with it. Both start
# from k-means. What `settle` returned as `eta` is kept as `eta_`.


# %% slideshow={"slide_type": "slide", "headline": "First test: a plain loop must agree with the class"}
def possibilistic_c_means(X, b, eta, m, n_iter=1000):
    for iteration in range(n_iter + 1):  # the last round only measures u and J
        squared = ((X[:, None] - b) ** 2).sum(axis=2)
        u = 1 / (1 + (squared / eta) ** (1 / (m - 1)))
        if iteration == n_iter:
            return b, u, (u**m * squared + eta * (1 - u) ** m).sum()
        b = (u**m).T @ X / (u**m).sum(axis=0)[:, None]


# %%
crisp = KMeans(2, tol=0, random_state=seed).fit(X)
start = crisp.cluster_centers_
eta = [X[crisp.labels_ == c].var(axis=0).sum() for c in range(2)]
b, u, J = possibilistic_c_means(X, start, np.array(eta), m)

options = {"m": m, "init": start, "tol": 0, "max_iter": 1000}
with quoting_warnings():
    pcm = Possibilistic(2, **options).fit(X)
np.testing.assert_allclose(pcm.eta_, eta)
np.testing.assert_allclose(pcm.cluster_centers_, b, atol=1e-9)
np.testing.assert_allclose(pcm.membership_, u, atol=1e-9)
np.testing.assert_allclose(pcm.objective_, J)
say(f"The loop and the class agree, at $J$ = {J:.4f}.")

# %% [markdown]
# ### What it mends

# %%
methods = {"FCM, m = 2": fcm, f"PCM, m = {m:g}": pcm}
between, outside = pcm.predict_membership([middle, outlier]).max(axis=1)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "PCM can say “none of these”"}
across_page, up_page = np.meshgrid(np.linspace(-5, 7.4, 200), np.linspace(-4, 8, 200))
places = np.column_stack([across_page.ravel(), up_page.ravel()])
levels = np.linspace(0, 1, 11)
fig, axes = plot.panels(*methods, share=True, height=3.4)
for ax, model in zip(axes, methods.values()):
    top = model.predict_membership(places).max(axis=1).reshape(200, 200)
    shade = ax.contourf(across_page, up_page, top, levels, cmap="Greys", alpha=0.7)
    plot.prototypes(model.cluster_centers_, ax=ax)
    plot.rings([outlier], ax=ax)
fig.colorbar(shade, ax=axes, label="largest membership")
merged = pdist(pcm.cluster_centers_)[0] < 0.1
note = " At this m its prototypes coincide. We return to that below." if merged else ""
show(
    fig,
    "<span>The largest membership at each place.</span> FCM's never falls below one half. PCM's fades "
    f"with distance, from {between:.2g} between the groups to {outside:.2g} at the ringed "
    f"outlier, so it can say: none of these.{note}",
)

# %% [markdown]
# ### What the class inherits
#
# We wrote no loop, yet the class has `n_init` for restarts, and `iter_fit`, which gives
# a second test: **$J$ must never rise.** A slip in a derivation often shows here.

# %%
with quoting_warnings():
    values = [step.objective for step in Possibilistic(2, **options).iter_fit(X)]
rises = int((np.diff(values) > 1e-12 * J).sum())

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Second test: J must never rise"}
claim(
    "Neither update of possibilistic c-means ever raises $J$.",
    f"$J$ went from {values[0]:.2f} to {values[-1]:.2f}, and rose in {rises} updates.",
    computed=rises,
    expected=0,
    source="This book",
    kind="theorem",
)

# %% [markdown]
# The class also takes [weights and missing values](gaps.ipynb). scikit-learn has its own tests
# of an estimator, which try cloning, pickling, bad input, weights against repeated rows, and
# much else. Their tiny data sets leave clusters empty, so we silence that warning.

# %%
with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
    checks = check_estimator(Possibilistic(), on_fail=None, on_skip=None)
count = Counter(check["status"] for check in checks)
say(
    f"Passed: {count['passed']}. Failed: {count['failed']}. Skipped: {count['skipped']}."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Gustafson–Kessel: each cluster has its own distance"}
# ## Gustafson–Kessel
#
# ### The objective
#
# Now the bands. <span>A step along a band should cost less than a step across it. We keep
# FCM's objective, but give each cluster a **shape** $A_c$, and measure with that:</span>
#
# $$
# \begin{aligned}
# J &= \sum_i \sum_c u_{ci}^m\, d_{ci}^2, \\
# d_{ci}^2 &= (x_i - b_c)^\top A_c\,(x_i - b_c) .
# \end{aligned}
# $$
#
# <span>$A_c$ is a symmetric $d \times d$ matrix with positive eigenvalues.</span> Such a $d_{ci}$ is
# called a **Mahalanobis distance**. The points at distance 1 from $b_c$ form an ellipse,
# which is a circle if $A_c$ is the identity, $I$.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A cluster may turn and stretch, but not grow"}
# <span>Again there is a useless way to lower $J$: scale $A_c$ down toward 0. The
# **Gustafson–Kessel** method (GK) forbids it by asking that $\det A_c = 1$.</span> The ellipse's
# volume is proportional to $1/\sqrt{\det A_c}$, so it may turn and stretch, but not grow.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Of three updates, only the shapes are new"}
# ### Three updates
#
# <span>**The degrees** are FCM's, whose derivation holds for any distances.</span>
#
# <span>**The prototypes** are FCM's too.</span> Write $A_c = L^\top L$, so that
# $d_{ci} = \|L x_i - L b_c\|$. By the mean identity, the best $L b_c$ is the weighted
# mean of the $L x_i$. So, whatever the shape, $b_c$ is that of the $x_i$.
#
# <span>**The shapes** are new.</span> The trace, $\operatorname{tr}$, is the sum of a matrix's
# diagonal. For any vector $v$, both $v^\top A v$ and $\operatorname{tr}(A\, v v^\top)$
# are $\sum_{j,k} A_{jk} v_j v_k$. Add up over the points. <span>Cluster $c$ costs $\operatorname{tr}(A_c S_c)$,
# where $S_c$ is its **scatter matrix**:</span>
#
# $$
# S_c = \sum_i u_{ci}^m\,(x_i - b_c)(x_i - b_c)^\top .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The best shape undoes the scatter"}
# Drop the index, and suppose for now that $S$ has an inverse. <span>With $A = L^\top L$, the
# eigenvalues of $L S L^\top$ have sum $\operatorname{tr}(AS)$ and product $\det S$.</span> That is
# because the sum is the trace, $\operatorname{tr}(L^\top L S)$, and the product is the determinant,
# $\det A \det S$, whichever shape we choose. The matrix is symmetric, and they are all positive.
#
# <span>Positive numbers with a fixed product have the least sum when they are all equal.</span>
# (This is the inequality of the arithmetic and geometric means.) So each eigenvalue
# should be $(\det S)^{1/d}$, and $L S L^\top = (\det S)^{1/d} I$. Multiply by $L^\top$
# on the left and by its inverse on the right, to get $AS = (\det S)^{1/d} I$. That is,
#
# $$
# A_c = (\det S_c)^{1/d}\, S_c^{-1} .
# $$
#
# <span>**A step counts for less in the directions in which the cluster spreads.**</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "For a flat cluster, shrink the shape"}
# ### When there is no inverse
#
# $S_c$ is **singular**, with no inverse, if the cluster is flat. A feature may be
# constant, or there may be no more points than features. Then an ever thinner ellipse brings
# the cost ever closer to 0, and no shape is best.
#
# We could patch the update, but then $J$ might rise. It is safer to change the objective,
# and derive the update again. <span>**Shrinkage** by a small $\varepsilon$ mixes a matrix with a
# multiple of $I$ that has the same trace:</span>
#
# $$
# \tilde A = (1 - \varepsilon)\,A + \varepsilon\,\frac{\operatorname{tr} A}{d}\, I .
# $$
#
# Keep $\det A = 1$, and let every direction count. Measured with $\tilde A$, the cost is
#
# $$
# \begin{aligned}
# \operatorname{tr}(\tilde A S) &= (1 - \varepsilon) \operatorname{tr}(AS) \\
# &\quad + \frac{\varepsilon}{d} \operatorname{tr} A \operatorname{tr} S \\
# &= \operatorname{tr}(A \tilde S) .
# \end{aligned}
# $$
#
# <span>The problem is the same, with $\tilde S$ for $S$.</span> And $\tilde S$ has
# an inverse unless $S = 0$, when every shape has zero cost and we take a round one.
#
# ### The class
#
# We inherit the degrees and the pulls from `FuzzyCMeans`. The first memberships use
# round clusters. After each move of the prototypes, `reshape` returns the shapes, and `measure`
# the squared distances. A method with its own distance refuses missing values.
#
# `offsets[i, c]` is $x_i - b_c$. In `einsum`, each letter is an index, and those
# missing after the arrow are summed over. The determinant's logarithm avoids overflow.


# %% slideshow={"slide_type": "slide", "headline": "GK is FCM with a distance of its own"}
class GustafsonKessel(FuzzyCMeans):
    m: float = 2.0
    shrinkage: float = 1e-6

    def reshape(self, offsets, pulls):
        d = offsets.shape[2]
        S = np.einsum("ic,icj,ick->cjk", pulls, offsets, offsets)
        S[~S.any(axis=(1, 2))] = np.eye(d)  # where S = 0, take a round shape
        S = shrunk_covariance(S, self.shrinkage)
        root = np.exp(np.linalg.slogdet(S).logabsdet / d)  # the d-th root of det S
        A = root[:, None, None] * np.linalg.inv(S)
        return shrunk_covariance(A, self.shrinkage)

    def measure(self, offsets, shapes):
        return np.einsum("icj,cjk,ick->ic", offsets, shapes, offsets)


# %%
gk = GustafsonKessel(2, random_state=seed)
with quoting_warnings():
    values = [step.objective for step in gk.iter_fit(bands)]
rises = int((np.diff(values) > 1e-12 * gk.objective_).sum())
ari = adjusted_rand_score(truth, gk.labels_)

moments = np.unique(np.linspace(1, gk.n_iter_, 12).astype(int))
with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
    cut_short = {  # the same fit, stopped early on purpose
        k: GustafsonKessel(2, max_iter=k, random_state=seed).fit(bands) for k in moments
    }


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "GK on the two bands, iteration by iteration"}
def ellipses(data, model, ax):
    """Draw the clusters, and the points at distance 1.5 from each prototype."""
    plot.clusters(data, model.labels_, model.cluster_centers_, ax=ax)
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = 1.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    for centre, shape in zip(model.cluster_centers_, model.shapes_):
        outline = centre + circle @ np.linalg.inv(np.linalg.cholesky(shape))
        ax.plot(*outline.T, "-", color=plot.INK, linewidth=1.2)


def draw(k):
    fig, (ax,) = plot.panels("GK on the bands", height=2.3)
    ellipses(bands, cut_short[k], ax)
    ax.set(xlim=(-12.5, 10), ylim=(-3, 3))
    return fig


slider(
    draw,
    moments,
    lambda k: f"Iteration {k}: J = {cut_short[k].objective_:.1f}",
    question="GK starts from the wrong answer of k-means. Can it get out?",
    caption="<span>Each ellipse joins points equally far from its prototype.</span> The two tilt, "
    "slide past each other and stretch along the bands. Their areas stay the same.",
)
claim(
    "With a shape for each cluster, FCM's objective can find long clusters.",
    f"On the bands, the adjusted Rand index (ARI) is {ari:.2f}, against "
    f"{adjusted_rand_score(truth, across.labels_):z.2f} for k-means. $J$ fell to "
    f"{gk.objective_:.2f}, and rose in {rises} updates.",
    computed=[ari, rises],
    expected=[1, 0],
    source="This book",
    kind="experiment",
)

# %% [markdown]
# ### Starts and rivals
#
# Since one success proves little, we also try a sharper $m$, and two simple rivals. One
# **whitens** the data before k-means: it turns them so that the features are uncorrelated,
# and rescales each to variance 1. The other is a Gaussian mixture,
# [defined below](#the-entropy-form-is-a-gaussian-mixture), with a covariance matrix for each
# cluster. We also turn the bands by 45°, and make them flat by adding a constant feature.

# %% slideshow={"slide_type": "slide", "headline": "Try other starts, and simple rivals"}
tilted = bands @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
flat = np.column_stack([bands, np.zeros(len(bands))])
restarts = {"init": "random", "n_init": 5, "random_state": seed}
whiten = PCA(2, whiten=True)
rivals = {
    "GK, from k-means": GustafsonKessel(2, random_state=seed),
    "GK, $m$ = 1.2, from k-means": GustafsonKessel(2, m=1.2, random_state=seed),
    "GK, $m$ = 1.2, best of 5 random starts": GustafsonKessel(2, m=1.2, **restarts),
    "k-means, whitened": make_pipeline(whiten, KMeans(2, random_state=seed)),
    "Mixture": GaussianMixture(2, random_state=seed),
    "Mixture, `tol=1e-6`": GaussianMixture(
        2, tol=1e-6, max_iter=999, random_state=seed
    ),
}


def score(model, data):
    return f"{adjusted_rand_score(truth, model.fit_predict(data)):z.2f}"


with quoting_warnings():
    rows = [
        [name, *(score(model, data) for data in (bands, tilted, flat))]
        for name, model in rivals.items()
    ]
table(["ARI (1 is a perfect match)", "Bands", "Turned", "Flat"], rows)

# %% [markdown]
# With a sharper $m$, or on the flat bands, GK can end in a local minimum. Random restarts may
# get it out, though five are not always enough. More runs of k-means would only cut across the
# bands again. Whitening is the simplest cure here, but its one shape for all clusters suits only
# parallel bands. The mixture also starts from k-means, and leaves it so slowly that its default
# tolerance stops it too soon. Give a rival its best chance before you claim to beat it.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Is your method new? Rewrite its J"}
# ## The entropy form is a Gaussian mixture
#
# Before you name a new method, check that it is new. <span>Take the
# [entropy form of FCM](fuzzy-c-means.ipynb#the-entropy-form), and call its best degrees</span>
#
# $$
# r_{ci} = \frac{e^{-d_{ci}^2/\lambda}}{Z_i}, \quad Z_i = \sum_k e^{-d_{ki}^2/\lambda} .
# $$
#
# <span>Take logarithms: $d_{ci}^2 = -\lambda \ln r_{ci} - \lambda \ln Z_i$.</span> Put that into $J$, for any
# degrees $u$, and use that a point's degrees sum to 1:
#
# $$
# \begin{aligned}
# J &= \sum_i \sum_c u_{ci}\,(d_{ci}^2 + \lambda \ln u_{ci}) \\
# &= \lambda \sum_i \Bigl( \sum_c u_{ci} \ln \frac{u_{ci}}{r_{ci}} - \ln Z_i \Bigr) .
# \end{aligned}
# $$
#
# The sum over $c$ is the **Kullback–Leibler (KL) divergence** of $u$ from $r$, the usual
# measure of how two distributions differ. It is zero at $u = r$, and positive otherwise.
# <span>At the best degrees, then, $J = -\lambda \sum_i \ln Z_i$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A Gaussian mixture has the same sum in it"}
# <span>A **Gaussian mixture** makes each point by picking one of $C$ clusters at random, and
# adding to $b_c$ normal noise of variance $\sigma^2$ in each feature.</span> A cluster's chance of
# being picked is its **mixing weight**, here $1/C$. <span>The density at $x_i$ is</span>
#
# $$
# p(x_i) = \frac{1}{C} \sum_c \frac{e^{-d_{ci}^2 / (2\sigma^2)}}{(2\pi\sigma^2)^{d/2}} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The entropy form is a Gaussian mixture"}
# <span>With $\sigma^2 = \lambda/2$, we have
# $Z_i = C\,(\pi\lambda)^{d/2}\, p(x_i)$. Put that into $J$:</span>
#
# $$
# \begin{aligned}
# J ={}& -\lambda \underbrace{\sum_i \ln p(x_i)}_{\text{log-likelihood}} \\
# &- \underbrace{n \lambda \Bigl(\ln C + \frac{d}{2} \ln \pi\lambda\Bigr)}_{\text{constant}} .
# \end{aligned}
# $$
#
# <span>**To lower $J$ is to raise the likelihood.**</span> The steps match too. A mixture is fitted
# by **expectation–maximisation** (EM). Its E step finds the probability that cluster
# $c$ made $x_i$, which is called the cluster's **responsibility** for the point. By Bayes's rule
# that is term $c$ of $p(x_i)$ divided by the whole sum, which is $r_{ci}$. Its M step moves each
# $b_c$ to the mean weighted by the responsibilities. So EM is block coordinate descent on $J$.
#
# scikit-learn's EM would also learn the mixing weights and the variances, so we let it
# take one step at a time, and set those back before each. A *precision* is one over a
# variance, and `lower_bound_` is the mean log-likelihood before the step.


# %%
def em_step(b, mixing=(0.5, 0.5)):
    """Take one step of EM from b. Return the new b, and the old log-likelihood."""
    given = {"weights_init": mixing, "means_init": b, "precisions_init": [2 / lam] * 2}
    mixture = GaussianMixture(2, covariance_type="spherical", max_iter=1, **given)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(X)  # it warns that one step is not convergence
    return mixture.means_, len(X) * mixture.lower_bound_


n, d = X.shape
constant = n * lam * (np.log(2) + d / 2 * np.log(np.pi * lam))
with quoting_warnings():
    steps = list(EntropyFuzzyCMeans(2, lam=lam, init=X[:2]).iter_fit(X))

means, errors = X[:2], []
for step in steps:
    if step.block == "memberships":
        apart = np.abs(step.prototypes - means).max()
        means, likelihood = em_step(means)
        errors.append([apart, abs(step.objective + lam * likelihood + constant)])
worst = np.max(errors, axis=0)

# %% tags=["hide-input"]
claim(
    r"The entropy form is EM for a mixture with equal weights and variance $\lambda/2$.",
    f"Over {len(errors) - 1} iterations from one start, the prototypes and scikit-learn's "
    f"means differ by at most {worst[0]:.0e}. The two sides of the formula for $J$ differ "
    f"by at most {worst[1]:.0e}.",
    computed=worst,
    expected=[0, 0],
    tolerance=1e-9,
    source="This book",
    kind="theorem",
)

# %% [markdown]
# So $\lambda$ is twice the variance that we assume for a cluster. Rose, Gurewitz and
# Fox came to the same degrees from physics, where $\lambda$ is a temperature and $J$ a
# free energy. Their **deterministic annealing** starts hot, with all the prototypes
# merged, and lowers $\lambda$, so that clusters split at critical values.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: PCM's clusters coincide"}
# ## Where it fails
#
# ### PCM's clusters coincide
#
# <span>PCM's $J$ is a sum of one term for each cluster, and no variable appears in two of them.
# Each prototype therefore seeks a dense place by itself, and nothing stops two from
# choosing the same one.</span>

# %% slideshow={"slide_type": "fragment"}
with quoting_warnings():
    for value in (1.4, 1.7, 2):
        b = Possibilistic(2, m=value, init=start).fit(X).cluster_centers_
        print(f"At m = {value}, from k-means, the two end {pdist(b)[0]:.2f} apart.")

# %% [markdown]
# A larger $m$ lets each prototype feel more of the other group, which is why our default is
# below FCM's customary 2. Restarts make things worse: with equal scales the lowest $J$ has *every*
# prototype at the one best place, so the answer that we want is only a local minimum. Start PCM
# from another method's clusters, run it once, and check that the prototypes stayed apart.
#
# ### GK's clusters have equal volumes
#
# The constraint $\det A_c = 1$ lets a cluster choose its shape, but not its size. Put a
# wide group beside a tight one.

# %%
uneven = np.vstack([1.5 * noise[:150], 0.25 * noise[150:] + [4, 0]])
equal = GustafsonKessel(2, **restarts).fit(uneven)
free = GaussianMixture(2, random_state=seed).fit_predict(uneven)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Where it fails: GK's clusters have equal volumes"}
fig, (left, right) = plot.panels(
    f"GK: ARI {adjusted_rand_score(truth, equal.labels_):.2f}",
    f"Gaussian mixture: ARI {adjusted_rand_score(truth, free):.2f}",
    share=True,
)
ellipses(uneven, equal, left)
plot.clusters(uneven, free, ax=right)
show(
    fig,
    "GK's two ellipses have the same area, so the tight group's cluster takes part of the "
    "wide group. The mixture learns each cluster's volume as well as its shape.",
)

# %% [markdown]
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# PCM works even with a single prototype. Start one at 1, among points at 0, 1 and 3 on a
# line, with $m = 2$ and $\eta = 1$. Find the typicalities and the new prototype. Does it
# move toward the mean of the points?

# %% [markdown] tags=["hint"]
# **Hint.**
# With these settings $u = 1/(1 + d^2)$, and a point's pull is $u^2$.

# %% [markdown] tags=["solution"]
# **Solution.**
# The squared distances are 1, 0 and 4, so the typicalities are $1/2$, 1 and $1/5$, and the
# pulls are $1/4$, 1 and $1/25$. The prototype moves to
#
# $$
# b = \frac{0 + 1 + \frac{3}{25}}{\frac{1}{4} + 1 + \frac{1}{25}} = \frac{112}{129} .
# $$
#
# That is *away* from the mean, $4/3$, because the far point hardly pulls.

# %% tags=["solution"]
line, begun = np.array([[0.0], [1], [3]]), np.array([[1.0]])
moved, _, _ = possibilistic_c_means(line, begun, eta=1, m=2, n_iter=1)
np.testing.assert_allclose(moved, 112 / 129)
print(f"The prototype moves to {moved.item():.4f}")

# %% [markdown]
# ### 2. Shapes that can't turn (medium)
#
# A full shape has $d\,(d + 1)/2$ entries to learn. Allow only diagonal shapes, still
# with determinant 1, and suppose that no cluster is flat. Derive the update and code it
# below. Then, in a notebook, build a class on it. Does it find the bands, turned or not?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_diagonal_shapes(rng, n):
    spreads = rng.integers(1, 40, (rng.integers(1, 4), n)) / 2
    return (spreads,), [row.prod() ** (1 / n) / row for row in spreads]


# %% tags=["exercise"]
def diagonal_shapes(spreads):
    """Return the diagonal of each cluster's best shape, as an array of shape (C, d).

    spreads[c] is the diagonal of the scatter matrix of cluster c.
    """
    return ...


def check_diagonal_shapes(diagonal_shapes):
    expect(
        diagonal_shapes(np.array([[16.0, 1], [9, 9]])),
        [[0.25, 4], [1, 1]],
        "for two clusters with spreads (16, 1) and (9, 9)",
        {
            "Scale each row so that its product is 1.": [[1 / 16, 1], [1 / 9, 1 / 9]],
            "A wide direction should count for less.": [[4, 0.25], [1, 1]],
            "Use the geometric mean.": [[8.5 / 16, 8.5], [1, 1]],
            "Take a mean for each cluster alone.": [[6 / 16, 6], [6 / 9, 6 / 9]],
        },
    )
    expect(
        diagonal_shapes(np.array([[1.0, 2, 4]])),
        [[2, 1, 0.5]],
        "for one cluster with spreads (1, 2, 4)",
        {"With d features, take the d-th root.": 8**0.5 / np.array([[1, 2, 4]])},
    )


exercise("diagonal-shapes", diagonal_shapes, check_diagonal_shapes)

# %% [markdown] tags=["hint"]
# **Hint.**
# Write $\operatorname{tr}(AS)$ as a sum of $d$ terms. What is their product?

# %% [markdown] tags=["solution"]
# **Solution.**
# Now $\operatorname{tr}(AS) = \sum_j A_{jj} S_{jj}$. These terms have the fixed product
# $\prod_j S_{jj}$, so again they should be equal, which makes $A_{jj}$ the geometric mean of
# the diagonal of $S$, divided by $S_{jj}$. Each cluster rescales the features for
# itself, and that can't follow a band at an angle.


# %% tags=["solution"]
def diagonal_shapes(spreads):
    return np.exp(np.log(spreads).mean(axis=1, keepdims=True)) / spreads


class Diagonal(FuzzyCMeans):
    m: float = 2.0

    def reshape(self, offsets, pulls):
        return diagonal_shapes(np.einsum("ic,icj->cj", pulls, offsets**2))

    def measure(self, offsets, shapes):
        return (shapes * offsets**2).sum(axis=2)


verify(diagonal_shapes)
found = [score(Diagonal(2, **restarts), data) for data in (bands, tilted)]
say(f"Its ARI is {found[0]} on the bands, and {found[1]} on the turned bands.")

# %% [markdown]
# ### 3. Unequal mixing weights (hard)
#
# Give cluster $c$ a fixed mixing weight $p_c$, and put $\ln(u_{ci}/p_c)$ for $\ln u_{ci}$ in the
# entropy form's $J$, so that its second term is a KL divergence. Derive the degrees, and write
# the class on `CMeans`. Check that EM with those weights leaves your prototypes where they are.

# %% [markdown] tags=["hint"]
# **Hint.**
# Split the logarithm, and move $-\lambda \ln p_c$ into the squared distance.

# %% [markdown] tags=["solution"]
# **Solution.**
# Point $i$ costs $\sum_c u_{ci}\,(d_{ci}^2 - \lambda \ln p_c + \lambda \ln u_{ci})$.
# This is the entropy form with $d_{ci}^2 - \lambda \ln p_c$ in place of $d_{ci}^2$. So
# $u_{ci}$ is proportional to $p_c\, e^{-d_{ci}^2/\lambda}$, which is Bayes's rule
# again. The point's cost is $-\lambda$ times the logarithm of the sum of those terms.


# %% tags=["solution"]
class Unequal(CMeans):
    lam: float = 1.0
    mixing: tuple = (0.8, 0.2)

    def memberships(self, squared):
        return self.pull(squared)[0]

    def pull(self, squared):
        logs = np.log(self.mixing) - squared / self.lam
        total = np.logaddexp.reduce(logs, axis=1)
        return np.exp(logs - total[:, None]), -self.lam * total


with quoting_warnings():
    model = Unequal(2, lam=lam, init=start, tol=1e-10, max_iter=10_000).fit(X)
moves = em_step(model.cluster_centers_, model.mixing)[0] - model.cluster_centers_
say(f"A step of EM changes no coordinate by more than {np.abs(moves).max():.0e}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>Write the objective, and look for a useless way to lower it.</span> Forbid that with a penalty,
#   as PCM does, or a constraint, as GK does. Then minimise one block at a time.
# - On `CMeans`, a class is its memberships, its pulls and perhaps its distance. <span>Test a method
#   against a plain loop, check that $J$ never rises, and compare it with simple rivals.</span>
# - <span>PCM can say "none of these", but its clusters may coincide. GK learns shapes, not volumes.</span>
# - <span>The entropy form fits a Gaussian mixture.</span> It is EM, with equal weights and variance $\lambda/2$.
#
# **Sources.** PCM is from
# [Krishnapuram and Keller (1993)](https://doi.org/10.1109/91.227387), and GK from
# [Gustafson and Kessel (1978)](https://doi.org/10.1109/CDC.1978.268028). We know both
# at second hand, from the manuals of the packages ppclust, fclust and fuzzy-c-means.
# PCM's scales usually come from FCM, where ours come from k-means. Deterministic
# annealing is from
# [Rose, Gurewitz and Fox (1990)](https://doi.org/10.1103/PhysRevLett.65.945), of which
# we saw only the abstract.

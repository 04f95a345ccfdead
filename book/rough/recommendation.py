# %% [markdown] slideshow={"slide_type": "slide"}
# # Recommendation
#
# People with similar tastes like similar things, so a film site can offer each user what
# similar users like. This is **collaborative filtering**, and one way to do it is to
# cluster the users. <span>A person can enjoy both westerns and musicals. While k-means
# must put that person in one cluster, a rough method can put them in both.</span>
#
# <span>Does that give better recommendations?</span> In this chapter you will
#
# - turn clusters into recommendations, on a small table that you can edit;
# - measure a list of recommendations, and tune a method without fooling yourself;
# - test on real film ratings whether overlap helps, and whether it has to be rough.

# %% tags=["parameters"]
beta = 1.5  # the slack of rough c-means on the small table, at least 0
n_splits = 5  # how many test splits of MovieLens, from 2 to 100
liked = 4.0  # the fewest stars, from 0.5 to 5, that make a hidden rating a hit
seed = 0  # for the splits and the starts, at least 0

# %%
import hashlib
import itertools
import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from scipy.spatial.distance import cdist, pdist
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from protolab import (
    ClusterRecommender,
    KMeans,
    RoughCMeans,
    RoughMembershipCMeans,
    RoughMembershipCMeans2,
    datasets,
    plot,
)
from protolab.comparison import compare, forest, worded
from protolab.lesson import (
    Dial,
    Grid,
    claim,
    data_file,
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
from protolab.recommend import user_points

plot.use_style()

# %% tags=["hide-input"]
if not 0 <= beta < np.inf:
    raise ValueError(f"beta must be finite and at least 0; got {beta}.")
if not 2 <= n_splits <= 100:
    raise ValueError(f"n_splits must be from 2 to 100; got {n_splits}.")
if not 0.5 <= liked <= 5:
    raise ValueError(f"liked must be from 0.5 to 5; got {liked}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %%
X = datasets.load_ratings()  # a row for each user; 0 means "not rated"
start = np.array([X[:3].mean(axis=0), X[4:].mean(axis=0)])  # users 1–3, and 5–7
rcm = RoughCMeans(2, beta=beta, init=start)
with quoting_warnings():
    small = ClusterRecommender(rcm, normalize=False).fit(X)
upper = small.clusterer_.upper_  # [i, c] says whether user i is in cluster c
picks = [small.favourites(i) for i in range(len(X))]
plain_means = upper.T @ X / upper.sum(axis=0)[:, None]


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "A user in two clusters gets an offer from each"}
fig, (ax,) = plot.panels("Seven users rate six items", height=4.2)
for i, j in np.ndindex(X.shape):
    text = f"{X[i, j]:.0f}" if X[i, j] else "–"
    ax.text(j, i, text, ha="center", va="center", color=plot.INK)
for c in range(2):
    style = {"color": plot.COLOURS[c], "marker": plot.MARKERS[c], "s": 55}
    rows = np.append(np.flatnonzero(upper[:, c]), 7.4 + c)
    ax.scatter(np.full(len(rows), -1.3 + 0.4 * c), rows, **style)
    for j, mean in enumerate(plain_means[c]):
        ax.text(j, 7.4 + c, f"{mean:.1f}", ha="center", va="center")
for i, items in enumerate(picks):
    ax.scatter(items, [i] * len(items), s=330, facecolors="none", edgecolors=plot.INK)
ax.axhline(6.7, color=plot.GREY, linewidth=0.8)
ax.set(xlim=(-1.6, 5.5), ylim=(9, -0.6))
ax.set_xticks(range(6), "ABCDEF")
names = [f"user {i + 1}" for i in range(7)] + [f"mean of cluster {c}" for c in (0, 1)]
ax.set_yticks([*range(7), 7.4, 8.4], names)
ax.tick_params(length=0, labeltop=True, labelbottom=False)
ax.spines[:].set_visible(False)
show(
    fig,
    "A dash means not rated. <span>The circle and the square mark the members of the two "
    "clusters.</span> Each cluster offers a member its best item among those that the member "
    "has not rated. <span>The offers are ringed.</span>",
    talk="A table of ratings, two overlapping clusters, and the items they recommend",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A user is a point, so cluster the users"}
# ## From clusters to recommendations
#
# There are $n$ users and $d$ items. <span>User $i$ is a point $x_i$, whose entry $x_{ij}$ is
# their rating of item $j$, or 0 if there is none.</span> We number the seven users from 1, as
# the talk does, so user 4 is row 3 in code.
#
# **Cluster the users.** <span>Any method will do, if it gives memberships $u_{ci}$ that sum
# to 1 for each user.</span> Here we use [rough c-means](rough-c-means.ipynb) (RCM) with a
# slack $\beta$, and $u_{ci}$ is its
# [normalised membership](rough-c-means.ipynb#two-ways-to-move-the-prototypes). <span>In rough c-means, a user in
# two clusters counts ½ in each.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A cluster's taste is its mean row of ratings"}
# **Find each cluster's taste.** <span>Which single row of ratings stands best for a cluster?
# By the [mean identity](../cmeans/kmeans.ipynb#the-mean-identity), it is the weighted
# mean of its members' rows, which we call the **taste** $t_c$:</span>
#
# $$
# t_{cj} = \frac{\sum_i u_{ci}\, x_{ij}}{\sum_i u_{ci}} .
# $$
#
# On this table the taste is just the prototype $b_c$. It gets its own name because we
# will later cluster rescaled rows, but still average the original ratings.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The zeros count, and that is useful"}
# The zeros count, and that is useful. <span>Let $n_{cj}$ be the sum of $u_{ci}$ over the
# users who rated item $j$, and multiply and divide by it:</span>
#
# $$
# t_{cj} =
# \underbrace{\frac{n_{cj}}{\sum_i u_{ci}}}_{\text{share who rated it}} \cdot
# \underbrace{\frac{\sum_i u_{ci}\, x_{ij}}{n_{cj}}}_{\text{their mean rating}} .
# $$
#
# So one enthusiast is not enough. <span>An item scores well only if many members chose it
# *and* they liked it.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Offer a favourite from each cluster, or blend them"}
# **Recommend.** The talk takes one item from each of the user's clusters. <span>A cluster's
# **favourite** for a user is the unrated item with the highest $t_{cj}$.</span>
#
# A real site needs a ranked list, so it needs one score for each item. <span>The **blend** is the
# average of the tastes of the user's clusters, weighted by the memberships:</span>
#
# $$
# s_{ij} = \sum_c u_{ci}\, t_{cj} .
# $$
#
# <span>Rank the unrated items by $s_{ij}$.</span> For a user with one cluster, the first on the list
# is the favourite.
#
# ## From scratch
#
# Because the tastes of this table are its prototypes, one function serves both to
# cluster the users and to recommend.


# %% slideshow={"slide_type": "slide", "headline": "Tastes and rough memberships, in NumPy"}
def tastes(X, u):
    """Return each cluster's weighted mean row. u[i, c] is i's membership in c."""
    return (u.T @ X) / u.sum(axis=0).clip(1e-12)[:, None]


def rough_memberships(X, b, beta):
    """Run rough c-means from the prototypes b, and return u."""
    for _ in range(100):  # a rule might never stop
        distances = np.linalg.norm(X[:, None] - b, axis=2)
        upper = distances <= distances.min(axis=1, keepdims=True) + beta
        u = upper / upper.sum(axis=1, keepdims=True)
        moved = np.where(upper.any(axis=0)[:, None], tastes(X, u), b)  # empty ones stay
        if np.array_equal(moved, b):
            break
        b = moved
    return u


# %% slideshow={"slide_type": "slide", "headline": "Two ways to recommend, in NumPy"}
def favourites(X, u, i):
    """Return the best unrated item (the first, in a tie) of each of i's clusters."""
    unrated = np.flatnonzero(X[i] == 0)
    offers = tastes(X, u)[u[i] > 0][:, unrated]
    return np.unique(unrated[offers.argmax(axis=1)]) if len(unrated) else unrated


def blend(X, u):
    """Return every user's score for every item."""
    return u @ tastes(X, u)


# %%
u = rough_memberships(X, start, beta)
np.testing.assert_allclose(small.membership_, u)
np.testing.assert_allclose(small.tastes_, tastes(X, u))
for i in range(len(X)):
    np.testing.assert_array_equal(small.favourites(i), favourites(X, u, i))
    ranked = np.sort(blend(X, u)[i, X[i] == 0])[::-1]
    np.testing.assert_allclose(blend(X, u)[i, small.recommend(i)], ranked)
say("The library gives the same memberships, tastes, favourites and ranked lists.")

# %% [markdown]
# ## Edit the ratings
#
# The lab runs these functions on whatever ratings you enter, always starting from the
# means of users 1 to 3 and of users 5 to 7. Watch how one person's rating changes what
# other people are offered.


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Change the ratings, and the overlap"}
def view(X, beta, original):
    start = np.array([X[:3].mean(axis=0), X[4:].mean(axis=0)])
    u = rough_memberships(X, start, beta)
    t, items = tastes(X, u).T, np.array(list("ABCDEF"))
    users, clusters = [f"user {i + 1}" for i in range(7)], ["cluster 0", "cluster 1"]
    offers = [
        ["".join(items[favourites(X, u[:, [c]], i)]) for c in (0, 1)] for i in range(7)
    ]
    gets = " and ".join(items[favourites(X, u, 3)]) or "nothing"
    place = "both clusters" if u[3].all() else clusters[u[3].argmax()]
    edited = np.nonzero(original != X)[0]  # the user of each changed rating
    solved = len(edited) == 1 and edited[0] != 3 and "D" in offers[3]
    return (
        sketch.table("Who is offered what", users, clusters, offers, u, [0, 1]),
        sketch.table("Tastes", items, clusters, np.char.mod("%.2f", t), t / 5, [0, 1]),
        f"User 4 is in {place}, and gets {gets}.",
        "Solved: someone else's rating changed user 4's offer." if solved else "",
    )


lab(
    "recommendation",
    view,
    X=Grid(
        "Ratings (0 is not rated)",
        X,
        [f"user {i}" for i in range(1, 8)],
        "ABCDEF",
        range(6),
    ),
    beta=Dial("slack β", beta, np.arange(0, 4.1, 0.25)),
    original=X,
    question="at the largest slack, everyone is in both clusters. Does user 4 then get more items, or fewer?",
    challenge="Get item D offered to user 4, by changing just one rating of another user.",
    caption="In the first table a cell is shaded by the user's membership, and holds the "
    "item that the cluster offers them. That is the item with the highest taste, in the "
    "second table, among those that they have not rated.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The small table owes much to its start"}
# ## When user 4 gets two items
#
# User 4 is in both clusters when their gap, the distance to the farther prototype less that
# to the nearer, is at most $\beta$. <span>The prototypes depend on the start, and ours was a
# generous one, made from the very groups that we hoped to find.</span> So we also try every
# start on a pair of users, which needs no such knowledge.

# %%
pairs = list(itertools.combinations(X, 2))
successes = 0
for pair in pairs:
    ends = rough_memberships(X, np.array(pair), beta)
    members = {tuple(np.flatnonzero(cluster)) for cluster in ends.T}
    successes += members == {(0, 1, 2, 3), (3, 4, 5, 6)}  # users 1 to 4, and 4 to 7

# %% tags=["hide-input"] slideshow={"slide_type": "fragment"}
letters = [" and ".join("ABCDEF"[j] for j in items) for items in picks]
claim(
    "With two overlapping clusters on the table of 7 users and 6 items, user 4 belongs "
    "to both and is recommended two items.",
    f"Rough c-means at $\\beta$ = {beta:g} puts user 4 in {upper[3].sum()} of the 2 clusters "
    f"and recommends {letters[3]}, if it starts from the means of users 1 to 3 and "
    "5 to 7, which are the groups that it should find. <span>Of the "
    f"{len(pairs)} starts on two users, {successes} end with users 1 to 4 and 4 to 7 as "
    "the clusters.</span> The table illustrates the idea, and the talk does not say that a "
    "run produced it.",
    computed=[*letters, str(np.flatnonzero(upper.all(axis=1)) + 1), successes],
    expected=["C", "B", "A", "C and F", "F", "E", "D", "[4]", 0],
    verdict="holds with a qualification",
    kind="experiment",
)

# %% [markdown]
# The first figure shows plain means, as the talk's slide does, in which each member
# counts in full. The lab's tastes count a shared user as a half in each cluster.

# %%
differ = abs(plain_means - small.tastes_).max()
same = sum(np.array_equal(favourites(X, 1.0 * upper, i), picks[i]) for i in range(7))

# %% tags=["hide-input"]
means = " and ".join(f"({', '.join(f'{v:.3g}' for v in row)})" for row in plain_means)
effect = f"so its prototypes differ from them by up to {differ:.2f}"
claim(
    "On the table of 7 users, the prototypes are each cluster's mean rating of each "
    "item, with unrated items counted as 0.",
    f"The plain means are {means}. Rough c-means counts a shared user as a half, "
    f"{effect if differ > 1e-9 else 'but here that changes nothing'}. "
    f"The two give the same items to {same} of the 7 users.",
    computed=[*plain_means.ravel(), same],
    expected=[3.5, 2, 2.5, 0.5, 1.5, 0.5, 1.5, 0.5, 0.5, 2, 3.5, 2.5, 7],
    verdict="holds with a qualification",
    kind="definition",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does overlap really help?
#
# <span>Seven users can show the mechanism, but not that it works. For that we need real
# ratings, some of which we hide and then try to find again.</span>
#
# <span>We use MovieLens, from the GroupLens Research Group at the University of Minnesota.</span>
# **These data are not under the book's MIT licence.** They are for research use, and
# commercial use needs GroupLens's permission. The full terms ship beside the data, in
# `book/data/movielens.md`.

# %% slideshow={"slide_type": "fragment"}
path = data_file("movielens.csv.xz")
checksum = "6cada424d0527ea7e00ec85ed8e2979ecf923747ff1de1f689a500e062e984bd"
if hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
    raise ValueError(f"{path} fails its checksum. Restore it, or reinstall protolab.")

user_ids, film_ids, stars = np.loadtxt(path, delimiter=",", skiprows=1).T
user = np.unique(user_ids, return_inverse=True)[1]
film = np.unique(film_ids, return_inverse=True)[1]
n, d = user.max() + 1, film.max() + 1
say(f"<span>There are {len(stars):,} ratings of {d:,} films by {n} users.</span>")

# %% [markdown] slideshow={"slide_type": "slide", "headline": "nDCG scores a list: early hits earn more"}
# ### One number for a list
#
# Each user gets ten films. <span>A **hit** is a film that the user liked, in a rating
# that we hid.</span> A hit near the top matters more, so a hit in place $k$ earns
# $1/\log_2(k + 1)$. <span>Let $g_k$ be 1 if place $k$ is a hit and 0 if not. Divide by the most
# that a user with $H$ hidden likes could earn, from $\min(H, 10)$ hits:</span>
#
# $$
# \text{nDCG@10} =
# \frac{\sum_{k=1}^{10} g_k / \log_2(k + 1)}
#      {\sum_{k=1}^{\min(H, 10)} 1 / \log_2(k + 1)} .
# $$
#
# This is the **normalised discounted cumulative gain**. It is 1 for a perfect list and 0
# for a list with no hit. We average it over the users who have $H > 0$.


# %%
def ndcg(lists, likes):
    """lists[i] is user i's ten films. likes[i, j] says whether j would be a hit."""
    earns = 1 / np.log2(np.arange(1, 11) + 1)
    H = np.count_nonzero(likes, axis=1)
    gain = np.take_along_axis(likes, lists, axis=1) @ earns
    perfect = earns.cumsum()[H.clip(1, 10) - 1]
    return np.mean(gain / perfect, where=H > 0)


def top_ten(scores, train):
    """Return each user's ten best unrated films. This overwrites scores."""
    scores += 1e-12 * np.bincount(train.indices, minlength=d)  # ties go to the popular
    scores[train.nonzero()] = -np.inf
    # argpartition puts a row's ten highest scores last, without sorting them.
    ten = np.array([row.argpartition(-10)[-10:].copy() for row in scores])
    best_first = np.argsort(-np.take_along_axis(scores, ten, axis=1), axis=1)
    return np.take_along_axis(ten, best_first, axis=1)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Tune on one part, test on the others
#
# <span>If we try many settings and report the best score, part of that score is luck.</span> So the
# ratings that choose the settings must not be the ones that judge them.
#
# <span>Deal the ratings at random into equal **folds**.</span> A **split** hides one fold and trains
# on the rest. <span>Fold 0 is for **validation**: it chooses the settings. Each other fold is
# a **test**, scored once with those settings.</span> The idea is that of **cross-validation**.

# %%
fold = np.random.default_rng(seed).permutation(len(stars)) % (n_splits + 1)


def split(k):
    """Return the sparse table to train on, and the likes that fold k hides."""
    seen, hits = fold != k, (fold == k) & (stars >= liked)
    likes = np.zeros((n, d), dtype=bool)
    likes[user[hits], film[hits]] = True
    return sparse.csr_array((stars[seen], (user[seen], film[seen])), (n, d)), likes


train, likes = split(0)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### First, give the rows one length
#
# <span>Expand the squared distance between two users:</span>
#
# $$
# \begin{aligned}
# \|x_i - x_{i'}\|^2
# ={}& \underbrace{\|x_i\|^2 + \|x_{i'}\|^2}_{\text{how much they rate}} \\
# &- \underbrace{2\, x_i \cdot x_{i'}}_{\text{what they share}} .
# \end{aligned}
# $$
#
# <span>Two users share few films, so the first part swamps the second.</span> Clusters then sort
# users by how busy they are. <span>The cure is to scale every row to the same length $L$.</span> With
# $\theta$ the angle between the two rows, the squared distance becomes
# $2L^2(1 - \cos\theta)$, which depends only on their **cosine similarity**, $\cos\theta$.
#
# `ClusterRecommender` does this unless you pass `normalize=False`, with the mean length as
# $L$. So does `user_points`, which also rotates the $n$ rows into at most $n$ dimensions,
# to save work without changing any distance.

# %%
points = user_points(train)
counts = [3, 5, 7, 10, 14, 20, 28, 40, 56]  # the numbers of clusters to try
crisp = {C: KMeans(C, random_state=seed).fit(points) for C in counts}
unscaled = KMeans(10, random_state=seed).fit(user_points(train, normalize=False))


def validate(u):
    return ndcg(top_ten(blend(train, u), train), likes)


both = {"Rows as given": unscaled, "Rows of one length": crisp[10]}
both_scores = [validate(model.membership_) for model in both.values()]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Unscaled, clusters sort users by how much they rate"}
rated = np.diff(train.indptr)
fig, axes = plot.panels(
    *(f"{name}\nnDCG@10 = {score:.3f}" for name, score in zip(both, both_scores)),
    share=True,
    height=3.3,
)
jitter = np.random.default_rng(0).uniform(-0.3, 0.3, n)
for ax, model in zip(axes, both.values()):
    members = [model.labels_ == c for c in range(10)]
    for c, rows in enumerate(sorted(members, key=lambda rows: np.median(rated[rows]))):
        style = {"color": plot.COLOURS[c], "marker": plot.MARKERS[c], "linewidths": 0}
        ax.scatter(c + jitter[rows], rated[rows], s=11, **style)
    ax.set(yscale="log", xlabel="cluster", xticks=range(10))
axes[0].set_ylabel("films rated")
show(
    fig,
    "<span>Each mark is a user, in one of ten k-means clusters.</span> Left: the light users are "
    "lumped together, and the busiest have clusters almost to themselves. Right: after "
    "scaling, the users are shared out more evenly. The scores are on the validation fold.",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Four ways to share a user
#
# <span>We try three rough methods: RCM, [RMCM and RMCM2](rmcm2.ipynb).</span> Each starts from the
# k-means prototypes, and RCM uses [Peters's rule](rough-c-means.ipynb#four-thresholds).
# A larger ratio $\alpha$ gives the first more overlap, and a larger radius $\delta$ the
# others. The ratios are close to 1 because, in hundreds of dimensions, a user is almost
# equally far from every prototype.
#
# <span>If they beat k-means, is that because they are rough, or only because they blend?</span>
#
# <span>To find out, we add a rival that shares each user among the k-means prototypes by a
# **softmax**.</span> The prototypes stay where they are, and the degrees are those of FCM's
# [entropy form](../cmeans/fuzzy-c-means.ipynb#the-entropy-form), in which $u_{ci}$ is
# proportional to $\exp(-\|x_i - b_c\|^2 / \lambda)$.
#
# A method that tries more settings has more chances to find a good one, so each gets nine
# tries: nine values of $C$ for k-means, and for each other method three values of $C$ with
# three amounts of overlap.


# %%
def memberships(name, overlap, k_means, points):
    """Return u by the named method, starting from a fitted k-means."""
    C, b = k_means.n_clusters, k_means.cluster_centers_
    if name.startswith("k-means"):
        return k_means.membership_
    if name == "Softmax":
        return softmax(-cdist(points, b, "sqeuclidean") / overlap, axis=1)
    model = {
        "RCM": RoughCMeans(C, alpha=overlap, beta=0, init=b),
        "RMCM": RoughMembershipCMeans(C, delta=overlap, init=b),
        "RMCM2": RoughMembershipCMeans2(C, delta=overlap, init=b),
    }[name]
    # Wide overlap can merge prototypes or make a rule cycle. We score such fits too.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(points).membership_


radii = np.quantile(pdist(points), [0.01, 0.03, 0.1])  # joining 1, 3 and 10% of pairs
overlaps = {
    "RCM": [1.03, 1.04, 1.06],
    "RMCM": radii,
    "RMCM2": radii,
    "Softmax": [25, 50, 100],
}
settings = {"k-means": [(C, None) for C in counts]}
for name, amounts in overlaps.items():
    settings[name] = list(itertools.product([10, 20, 40], amounts))

validation, chosen, best = {}, {}, {}
for name, tries in settings.items():
    fits = [memberships(name, overlap, crisp[C], points) for C, overlap in tries]
    validation[name] = np.array([validate(u) for u in fits])
    winner = validation[name].argmax()
    chosen[name], best[name] = tries[winner], fits[winner]

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Two baselines without clusters
#
# A score means little alone. <span>**Popularity** offers everyone the films with the most
# ratings.</span> A method that can't beat it has gained nothing by knowing the user.
#
# <span>The **truncated singular value decomposition** (SVD) projects each user's row on a few
# directions, which fills the zeros with scores.</span> It is a standard rival. We scale the rows to
# one length, and take the directions that hold most of their sum of squares. The number of
# directions, the **rank**, gets nine tries on the same validation fold.


# %%
def popularity(train):
    return top_ten(np.zeros((n, d)), train)  # all films tie


def svd(train, ranks):
    """Return everyone's lists, for each of the ranks."""
    unit = sparse.diags_array((train * train).sum(axis=1) ** -0.5) @ train
    _, strengths, directions = svds(unit, max(ranks), random_state=0)
    V = directions[np.argsort(-strengths)]
    return {rank: top_ten(unit @ V[:rank].T @ V[:rank], train) for rank in ranks}


by_rank = svd(train, counts)
rank = max(by_rank, key=lambda rank: ndcg(by_rank[rank], likes))

# %% [markdown]
# ### The tests
#
# With the settings fixed, we fit each method afresh on every test split. We also test
# k-means at its second best $C$, in case the validation fold picked a weak rival by chance.

# %%
chosen["k-means, second"] = settings["k-means"][validation["k-means"].argsort()[-2]]


def run_tests(k):
    train, likes = split(k)
    points = user_points(train)
    lists = {"Popularity": popularity(train), "SVD": svd(train, [rank])[rank]}
    needed = {C for C, _ in chosen.values()}
    crisp = {C: KMeans(C, random_state=seed + k).fit(points) for C in needed}
    for name, (C, overlap) in chosen.items():
        u = memberships(name, overlap, crisp[C], points)
        lists[name] = top_ten(blend(train, u), train)
    return {name: ndcg(lists[name], likes) for name in lists}


results = [run_tests(k) for k in range(1, n_splits + 1)]
tests = {name: np.array([result[name] for result in results]) for name in results[0]}

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "The test scores, after nine tries at the settings"}
words = {"Popularity": "", "SVD": f"rank {rank}"}
for name, (C, overlap) in chosen.items():
    symbol = {"Softmax": "λ", "RCM": "α"}.get(name, "δ")
    words[name] = f"$C$ = {C}" + (f", {symbol} = {overlap:.3g}" if overlap else "")
means = {name: scores.mean() for name, scores in tests.items()}
rows = [
    [name, words[name], f"{means[name]:.3f}"] for name in sorted(means, key=means.get)
]
table(["Method", "Setting", "Mean test nDCG@10"], rows)

# %% [markdown]
# Some splits are easier than others for every method, so we take differences *within*
# each split, which is [pairing](../practice/comparing-methods.ipynb#pair-the-scores).
# We set each rough method against both settings of k-means and against the softmax. That
# makes nine chances of a fluke, so we call a difference significant only after
# [Holm's correction](../practice/comparing-methods.ipynb#many-comparisons).

# %%
rough, rivals = ["RCM", "RMCM", "RMCM2"], ["k-means", "k-means, second", "Softmax"]
differences = {
    (rival, name): tests[name] - tests[rival] for rival in rivals for name in rough
}
result = compare(differences)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Does a rough method beat the simple rivals?"}
fig, axes = plot.panels(*(f"Minus {r}" for r in rivals), share=True, height=2)
for ax, rival in zip(axes, rivals):
    forest(result.loc[rival], ax).set_xlabel("nDCG@10")
show(
    fig,
    "Mean paired differences, with uncorrected 95% intervals. <span>Right of the line, the rough "
    "method did better. A filled mark is significant after Holm's correction for all nine.</span>",
)
wins = {rival: (result.loc[rival, "sign"] > 0).sum() for rival in rivals}
gains = ", ".join(f"{k} {gain}" for k, gain in worded(result.loc["k-means"]).items())
claim(
    "Recommendations got better when the clusters allowed for uncertainty.",
    f"On MovieLens, over {n_splits} test splits, tuned k-means has an nDCG@10 of "
    f"{means['k-means']:.3f}, and the gains on it are {gains}. After Holm's correction, "
    f"{wins['k-means']} of the 3 are significant. The count is "
    f"{wins['k-means, second']} against k-means at its second best $C$, and {wins['Softmax']} "
    f"against a softmax on k-means clusters, which scores {means['Softmax']:.3f}. A truncated "
    f"SVD scores {means['SVD']:.3f}. This is our own experiment, not the one that the talk cites.",
    computed=[
        *(count > 0 for count in wins.values()),
        max(means, key=means.get) == "SVD",
    ],
    expected=[True, False, False, True],
    verdict="holds with a qualification",
    kind="experiment",
)
if not wins["Softmax"]:
    say(
        "<span>We have no evidence that a rough method shares users better than a softmax does.</span> "
        "What it still offers is a short list of each user's clusters."
    )

# %% [markdown]
# The intervals cover the luck of the split and of the start, but not that of the tuning,
# which you can see by changing `seed`. The splits share most of their training ratings,
# which tends to make intervals too narrow and $p$-values too small. And a random split
# lets a method learn from ratings made *after* the hidden ones, which a real site never
# can.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: popularity bias"}
# ## Where it fails
#
# **Popularity bias.** <span>A taste is a mean over many users, so only widely rated films reach
# the top of it, and most films are never offered to anyone.</span>

# %% slideshow={"slide_type": "fragment"}
offered = np.unique(top_ten(blend(train, best["RCM"]), train))
say(
    f"<span>All of RCM's lists together hold only {len(offered)} of the {d:,} films.</span>"
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: the zeros"}
# <span>**Cold start.** A new film, which nobody has rated, scores 0 in every taste.</span> A new user
# has no ratings to cluster by, so the library offers them the most popular films.
#
# <span>**Unrated is not disliked.** We count a missing rating as 0, below the worst real one.</span>
# That suits the question "what will this user watch and like?", but it makes $s_{ij}$
# useless as a forecast of their stars.
#
# ## Exercises
#
# ### 1. By hand: from ratings to a score (easy)
#
# Three users rate four items: $(4, 0, 3, 0)$, $(1, 0, 0, 0)$ and $(1, 5, 0, 2)$. The first
# is in cluster 0, the last is in cluster 1, and the middle one is half in each. Find the
# two tastes, and the middle user's ranked list. If their only hidden like is the third
# item, what is the nDCG of that list?

# %% [markdown] tags=["hint"]
# **Hint.**
# The memberships of each cluster sum to $3/2$. With one hidden like, a perfect list earns 1.

# %% [markdown] tags=["solution"]
# **Solution.**
# Add half of the middle row to each of the others, and divide by $3/2$. The tastes are
# $(3, 0, 2, 0)$ and $(1, 10/3, 0, 4/3)$, and the blend is their average,
# $(2, 5/3, 1, 2/3)$. The first item is already rated, so the list is the second, the
# third and the fourth. The hit is in place 2, and earns $1/\log_2 3$.

# %% tags=["solution"]
three = np.array([[4, 0, 3, 0], [1, 0, 0, 0], [1, 5, 0, 2]])
middle = blend(three, np.array([[1, 0], [0.5, 0.5], [0, 1]]))[1]
np.testing.assert_allclose(middle, [2, 5 / 3, 1, 2 / 3])
say("The blend is ({:.2f}, {:.2f}, {:.2f}, {:.2f}).".format(*middle))

lists = np.arange(1, 11)[None]  # items 1, 2 and 3, counted from 0, and seven more
hidden = np.arange(11)[None] == 2
np.testing.assert_allclose(ndcg(lists, hidden), 1 / np.log2(3))
say(f"The nDCG is {ndcg(lists, hidden):.4f}.")

# %% [markdown]
# ### 2. The limit of overlap (easy)
#
# What does RCM recommend when $\alpha$ is so large that every user is in every cluster?

# %% [markdown] tags=["hint"]
# **Hint.**
# Put the same $u_{ci}$ for every user into the formula for a taste.

# %% [markdown] tags=["solution"]
# **Solution.**
# Every $u_{ci}$ is $1/C$, so every taste is the mean of all the rows, and
# so is every blend. All users get one ranking, by each film's total stars. That is
# nearly popularity again, which is why overlap can't keep helping as it grows.

# %% tags=["solution"]
everywhere = blend(train, np.full((n, 10), 1 / 10))
np.testing.assert_allclose(everywhere[0], train.sum(axis=0) / n)
say(
    f"Full overlap scores {ndcg(top_ten(everywhere, train), likes):.3f} on the "
    f"validation fold, and popularity {ndcg(popularity(train), likes):.3f}."
)

# %% [markdown]
# ### 3. Blend, or take the best offer? (medium)
#
# Another way to turn favourites into a list is to score each item by its *highest* taste
# among the user's clusters. Write that rule. Which of our methods should suffer most
# when it replaces the blend?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_best_offer(rng, n):
    member = rng.permutation(n) <= rng.integers(n)
    u, t = member * rng.integers(1, 9, n) ** 2, rng.integers(0, 11, (n, 3)) / 2
    return (u / u.sum(), t), [max(item[member]) for item in t.T]


# %% tags=["exercise"]
def best_offer(u, t):
    """Return each item's highest taste among the clusters of one user.

    u has shape (C,), and is 0 for a cluster that the user is not in. t has shape (C, d).
    """
    return ...


def check_best_offer(best_offer):
    u, t = np.array([0.75, 0.25, 0]), np.array([[4.0, 0], [2, 2], [1, 5]])
    expect(
        best_offer(u, t),
        [4, 2],
        "for memberships (0.75, 0.25, 0) and tastes (4, 0), (2, 2) and (1, 5)",
        {
            "Leave out the clusters that the user is not in.": [4, 5],
            "That is the blend. Take a maximum, not a sum.": [3.5, 0.5],
            "Don't weight the tastes by the memberships.": [3, 0.5],
            "Use all the user's clusters, not just the main one.": [4, 0],
        },
    )
    expect(
        best_offer(np.array([0.5, 0.5]), np.array([[1.0, 3, 0], [2, 1, 0]])),
        [2, 3, 0],
        "for a user in two clusters, of tastes (1, 3, 0) and (2, 1, 0)",
        {"Take the maximum over clusters, not over items.": [3, 2]},
    )


exercise("best-offer", best_offer, check_best_offer)

# %% [markdown] tags=["hint"]
# **Hint.**
# `u > 0` picks rows of `t`. For the question, ask which method puts a user in the most
# clusters, however faintly.

# %% [markdown] tags=["solution"]
# **Solution.**
# The highest taste ignores how strongly the user belongs, which matters least in RCM,
# where all of a user's clusters count equally anyway. In RMCM and RMCM2 a single
# neighbour brings in a cluster, which then counts as much as the user's main one. The
# softmax has most to lose, because it puts everyone in every cluster. The table's scores
# are on the validation fold.


# %% tags=["solution"]
def best_offer(u, t):
    return t[u > 0].max(axis=0)


verify(best_offer)
rows = []
for name in overlaps:
    t = tastes(train, best[name]).copy()  # the copy's rows are quicker to pick
    highest = top_ten(np.array([best_offer(u, t) for u in best[name]]), train)
    rows.append([name, f"{validation[name].max():.3f}", f"{ndcg(highest, likes):.3f}"])
table(["Method", "Blend", "Highest taste"], rows)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>A cluster's taste is its mean row of ratings.</span> A user in several clusters gets a
#   favourite from each, or a list ranked by the blend of their tastes.
# - <span>Scale the rows to one length first, or the clusters will be about how much people rate.</span>
# - Give every method the same number of tries on one fold, and compare them split by
#   split on others. <span>Include the simplest rival that could explain a gain, and allow for the
#   number of comparisons.</span>
#
# So far a shared point has told us about that point. In the
# [next chapter](prototype-graph.ipynb), shared points tell us how the clusters connect.
#
# **Sources.** The small table and the favourites are from Ubukata's ISCIIA 2026 talk,
# which cites Kim, Ubukata, Notsu and Honda (ISIS 2021) for the benefit of overlap. The
# blend and the experiment are ours. The MovieLens ratings are described by
# [Harper and Konstan (2015)](https://doi.org/10.1145/2827872).

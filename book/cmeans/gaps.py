# %% [markdown] slideshow={"slide_type": "slide"}
# # Missing values
#
# <span>When a scale breaks or a question goes unanswered, the table has a **missing value**,
# which NumPy writes as NaN. How far is such an incomplete row from a prototype?</span>
#
# You could drop the row, although you would lose the values that it has. You could
# **impute**, which means filling the cell with a guess, or you could just skip the cell.
# In this chapter you will
#
# - derive k-means for a table with missing values, and code it;
# - compare skipping with dropping and imputing, on real data;
# - see which form of fuzzy c-means grows less sure as a row loses its values.

# %% tags=["parameters"]
gap_rate = 0.3  # a cell's chance of going missing in the examples, from 0.05 to 0.7
n_masks = 8  # how many patterns of missing cells each comparison tries, from 3 to 100
n_neighbors = 5  # how many rows the nearest-neighbour imputer averages, from 1 to 50
seed = 0  # for the missing cells and the starts, at least 0

# %%
import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.metrics import adjusted_rand_score

from protolab import EntropyFuzzyCMeans, FuzzyCMeans, KMeans, plot
from protolab.comparison import compare, worded
from protolab.lesson import (
    claim,
    data_file,
    exercise,
    expect,
    quoting_warnings,
    say,
    show,
    table,
    verify,
)

plot.use_style()

# %% tags=["hide-input"]
if not 0.05 <= gap_rate <= 0.7:
    raise ValueError(f"gap_rate must be from 0.05 to 0.7; got {gap_rate}.")
if not 3 <= n_masks <= 100:
    raise ValueError(f"n_masks must be from 3 to 100; got {n_masks}.")
if not 1 <= n_neighbors <= 50:
    raise ValueError(f"n_neighbors must be from 1 to 50; got {n_neighbors}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")

# %% [markdown]
# We take two real tables, each with three known classes: wines of three cultivars, and
# penguins of three species. We hide values ourselves, so we know what was lost.

# %%
wine, cultivar = load_wine(return_X_y=True)
measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
birds = pd.read_csv(data_file("penguins.csv")).dropna(subset=measures)
penguins, species = birds[measures].to_numpy(), birds["species"].to_numpy()
rng = np.random.default_rng(seed)


def hide(X, chance):
    """Hide each cell with this chance. A row that loses all its cells gets one back."""
    missing = rng.random(X.shape) < chance
    empty = np.flatnonzero(missing.all(axis=1))
    missing[empty, rng.integers(X.shape[1], size=len(empty))] = False
    return np.where(missing, np.nan, X)


def standardise(X):
    """Give each feature mean 0 and variance 1, from its observed values alone."""
    return (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0)


pair = hide(penguins[:, [2, 0]], gap_rate)  # flipper and bill length
pair_filled = SimpleImputer(strategy="mean").fit_transform(pair)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Filling with the mean invents a cross"}
fig, axes = plot.panels("What we have", "Filled with the mean", share=True)
whole = ~np.isnan(pair).any(axis=1)
for ax in axes:
    ax.scatter(*pair[whole].T, s=12, color=plot.GREY, linewidths=0)
    ax.set_xlabel("flipper length (mm)")
for f, (edge, tick) in enumerate([(30, "|"), (168, "_")]):
    ticks = np.nan_to_num(pair[np.isnan(pair[:, 1 - f])], nan=edge)
    axes[0].scatter(*ticks.T, marker=tick, color=plot.COLOURS[1], linewidths=0.8)
axes[1].scatter(*pair_filled[~whole].T, s=16, marker="x", color=plot.COLOURS[1])
axes[0].set_ylabel("bill length (mm)")
show(
    fig,
    f"<span>Two features of {len(pair)} penguins. Left: {(~whole).sum()} lack one, so each "
    "is only a tick on one axis.</span> Right: filling with the mean puts them on a cross "
    "through the middle, wherever their groups lie.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Skip the terms that you cannot compute"}
# ## An objective that skips missing values
#
# <span>Write $x_{if}$ for feature $f$ of row $i$. Let the **mask** $o_{if}$ be 1 if that cell
# is observed, and 0 if it is missing.</span> Since a squared distance is a sum with one term for
# each feature, we can keep just the terms that we are able to compute:
#
# $$
# d_{ci}^2 = \sum_{f=1}^{d} o_{if}\,(x_{if} - b_{cf})^2 .
# $$
#
# <span>This **partial distance** from prototype $b_c$ ignores whatever a missing cell really held.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The objective is that of k-means, with a mask"}
# <span>Prototypes have every feature, and the objective is that of [k-means](kmeans.ipynb)
# with the new distance. As there, $u_{ci}$ is 1 if row $i$ is in cluster $c$, and 0 if not:</span>
#
# $$
# J = \sum_{i,\,c,\,f} u_{ci}\, o_{if}\,(x_{if} - b_{cf})^2 .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the prototypes, choose the memberships
#
# <span>Row $i$ appears only in $\sum_c u_{ci}\, d_{ci}^2$, and its single 1 picks one term.</span>
#
# <span>**Each row joins the prototype that is nearest in the features it has.**</span> The comparison
# is fair, because all $C$ distances of a row use the same features.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Fix the memberships, choose the prototypes
#
# <span>The number $b_{cf}$ appears only in $\sum_i u_{ci}\, o_{if}\,(x_{if} - b_{cf})^2$.</span> So we
# can choose each feature of each prototype alone. That term is a sum of squares in one
# dimension, with weights $u_{ci}\, o_{if}$, and by the
# [mean identity](kmeans.ipynb#the-mean-identity) it is least at the weighted mean:
#
# $$
# \begin{aligned}
# n_{cf} &= \sum_i u_{ci}\, o_{if}, \\
# b_{cf} &= \frac{1}{n_{cf}} \sum_i u_{ci}\, o_{if}\, x_{if} .
# \end{aligned}
# $$
#
# Here $n_{cf}$ counts the cluster's rows that have the feature. <span>**Each feature of a
# prototype moves to the mean of the members that have it.**</span> If none has, $J$ does not
# depend on $b_{cf}$, and we leave it where it is.
#
# Both updates are exact, so neither can raise $J$, and on complete data they are Lloyd's.
#
# ## From scratch
#
# Zero times NaN is still NaN, so we put zeros in the missing cells before we multiply.


# %% slideshow={"slide_type": "slide", "headline": "k-means that skips, in NumPy"}
def k_means_skipping(X, b):
    """Run k-means from the prototypes b. Return b, the labels and each iteration's J."""
    seen = ~np.isnan(X)  # [i, f] is o_if
    values = np.where(seen, X, 0)
    history = []
    while True:
        squared = (seen[:, None] * (values[:, None] - b) ** 2).sum(axis=2)
        labels = squared.argmin(axis=1)
        history.append(squared.min(axis=1).sum())
        means = b.copy()
        for c in np.unique(labels):
            counts = seen[labels == c].sum(axis=0)  # [f] is n_cf
            has = counts > 0  # the other features stay where they are
            means[c, has] = values[labels == c].sum(axis=0)[has] / counts[has]
        if np.array_equal(means, b):
            return b, labels, history
        b = means


# %% [markdown]
# The library needs no option for this: give `KMeans` a table with NaN in it.

# %%
X = standardise(hide(wine, gap_rate))
start = rng.normal(size=(3, X.shape[1]))
b, labels, history = k_means_skipping(X, start)

with quoting_warnings():
    library = KMeans(3, init=start, tol=0).fit(X)
np.testing.assert_allclose(library.cluster_centers_, b, atol=1e-12)
np.testing.assert_array_equal(library.labels_, labels)
np.testing.assert_allclose(library.objective_, history[-1])

rises = int((np.diff(history) > 1e-9).sum())

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Both updates are exact, so J never rises"}
claim(
    "With missing values skipped, no iteration of k-means raises $J$.",
    f"On Wine with {np.isnan(X).mean():.0%} of its cells missing, $J$ went from "
    f"{history[0]:.1f} to {history[-1]:.1f} and rose {rises} times. The library ends "
    "at the same prototypes and labels.",
    computed=rises,
    expected=0,
    source="This book",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A mask is a weight, and a row can have one too"}
# ### Weights
#
# The mask is a weight on one cell, and the mean identity holds for any weights that are
# not negative. <span>To give a whole row a weight $\omega_i$, replace $o_{if}$ with
# $\omega_i\, o_{if}$.</span>
#
# <span>A weight of 3 counts the row's terms three times, just as three copies of the row would,
# and a weight of 0 removes it.</span> The library calls this `sample_weight`.

# %%
copies = rng.integers(0, 4, size=len(X))
with quoting_warnings():
    weighted = KMeans(3, init=start, tol=0).fit(X, sample_weight=copies)
repeated = k_means_skipping(np.repeat(X, copies, axis=0), start)[0]
np.testing.assert_allclose(weighted.cluster_centers_, repeated, atol=1e-12)
say(
    f"From the same start, {len(X)} weighted rows and {copies.sum()} repeated rows "
    "give the same prototypes."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Skipping has three simple rivals"}
# ## Skip, drop or impute?
#
# Skipping has three simple rivals, each of which ends in the same k-means, with its restarts.
#
# - <span>**Drop** fits the complete rows only.</span> Statisticians call that **complete-case analysis**.
#   We then give each other row its nearest prototype by partial distance. With fewer complete
#   rows than clusters there is no answer, and we score it 0, the score of a guess.
# - <span>**Mean** fills each missing cell with its feature's mean.</span>
# - <span>**Neighbours** fills it with the mean over the nearest rows that have the feature.</span>
#
# <span>The score is the [adjusted Rand index](fuzzy-c-means.ipynb#the-collapse) (ARI) of all
# rows against the known classes.</span> All four get the same masks, and we standardise *after*
# hiding, so that nothing leaks from the lost values.

# %%
imputers = {"mean": SimpleImputer(), "neighbours": KNNImputer(n_neighbors=n_neighbors)}
methods = ["skip", "drop", *imputers]
data = {"Wine": (wine, cultivar), "Penguins": (penguins, species)}


def cluster(X, method):
    """Return every row's label, or None if there is no answer."""
    if method in imputers:
        X = imputers[method].fit_transform(X)
    rows = X[~np.isnan(X).any(axis=1)] if method == "drop" else X
    if len(rows) < 3:
        return None
    return KMeans(3, random_state=seed).fit(rows).predict(X)


def trials(X, classes, chance):
    """Return the ARI, with a row for each mask and a column for each method."""
    ari = pd.DataFrame(0.0, index=range(n_masks), columns=methods)
    for mask in range(n_masks):
        incomplete = standardise(hide(X, chance))
        for method in methods:
            found = cluster(incomplete, method)
            if found is not None:
                ari.loc[mask, method] = adjusted_rand_score(classes, found)
    return ari


# %% [markdown] slideshow={"slide_type": "slide", "headline": "What does the chance of going missing depend on?"}
# ### Why values go missing
#
# Statisticians tell three mechanisms apart, by what a cell's chance of going missing depends on.
#
# - <span>**Missing completely at random** (MCAR): on nothing in the data.</span> We try four such chances.
# - <span>**Missing at random** (MAR): only on values that were observed.</span> Short-billed birds
#   may be weighed less often, say. Despite the name, the complete rows may then be no fair sample.
# - <span>**Missing not at random** (MNAR): on something unobserved. We try two kinds: losing
#   *large values*, and losing those of *one class*.</span> In the first, most of each feature's top
#   third goes missing. In the second, the first class loses most of its values in the first half
#   of the features, and no method is told the classes.

# %%
rates = [0.1, 0.3, 0.5, 0.7]
scores = {
    (name, f"MCAR, {p:.0%}"): trials(*data[name], p) for name in data for p in rates
}
for name, (full, classes) in data.items():
    large = full > np.quantile(full, 2 / 3, axis=0)  # each feature's top third
    first_half = np.arange(full.shape[1]) < full.shape[1] // 2
    one_class = np.outer(classes == classes[0], first_half)
    scores[name, "large values"] = trials(full, classes, 0.9 * large)
    scores[name, "one class"] = trials(full, classes, 0.8 * one_class)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "With many features, dropping soon runs out of rows"}
titles = [f"{name}: {full.shape[1]} features" for name, (full, _) in data.items()]
fig, axes = plot.panels(*titles, share=True, height=3.5)
for ax, name in zip(axes, data):
    for method, marker in zip(methods, plot.MARKERS):
        means = [scores[name, f"MCAR, {p:.0%}"][method].mean() for p in rates]
        ax.plot(rates, means, marker=marker, markersize=5, label=method)
    ax.set(xlabel="chance that a cell is missing", xticks=rates, ylim=(-0.05, 1))
axes[0].set_ylabel("ARI")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
show(
    fig,
    f"<span>Values missing completely at random: means over {n_masks} masks.</span> Dropping fails much "
    "sooner on Wine, because a row is complete only if every one of its features survives. "
    f"At a chance of 0.3, that leaves about {0.7 ** penguins.shape[1]:.0%} of the penguins and "
    f"{0.7 ** wine.shape[1]:.0%} of the wines.",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Compare each rival with skipping, mask by mask"}
# ### Who wins?
#
# Because the methods shared their masks, we can compare them mask by mask. <span>Subtract
# skipping's score from a rival's. **A positive number means that the rival won.**</span>
#
# <span>Each mean has a 95% interval, and is bold if it is significant after Holm's
# correction.</span> The correction covers both tables together. A
# [later chapter](../practice/comparing-methods.ipynb) explains these statistics.

# %%
gains = {key: ari[methods[1:]].sub(ari["skip"], axis=0) for key, ari in scores.items()}
result = compare(pd.concat(gains, axis=1))

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Wine: each rival's gain on skipping"}
entries = worded(result, digits=2, bold=True).to_dict()
rows_of = {name: [] for name in data}
for (name, kind), ari in scores.items():
    gain = [entries[name, kind, rival] for rival in methods[1:]]
    rows_of[name].append([f"{kind} ({ari['skip'].mean():.2f})", *gain])
table(["Wine (ARI of skip)", *methods[1:]], rows_of["Wine"])

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Penguins: each rival's gain on skipping"}
table(["Penguins (ARI of skip)", *methods[1:]], rows_of["Penguins"])

# %% [markdown] slideshow={"slide_type": "slide", "headline": "How can a guess compete with skipping?"}
# The intervals cover the luck of the masks, not the choice of data.
#
# How can a guess compete with skipping? <span>Neighbours use the correlations between features,
# which a partial distance ignores.</span>
#
# <span>When one class has most of the missing values, the
# fact that a value is missing is itself a clue to the class.</span> Filling with the mean gives those
# rows one shared value, which may set them apart, or may push them toward another class.
# What skipping offers is one objective, with no second model to choose.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Does less evidence bring more doubt?"}
# ## Less evidence, more doubt?
#
# A row with one value left should be harder to place than a complete row. Do
# [fuzzy memberships](fuzzy-c-means.ipynb) say so? Both the power form, FCM for short,
# and the [entropy form](fuzzy-c-means.ipynb#the-entropy-form) accept partial distances.
# <span>Compare a row's degrees in two clusters, in the two forms of fuzzy c-means:</span>
#
# $$
# \begin{aligned}
# \text{FCM:}\quad \frac{u_{ci}}{u_{ki}}
# &= \left(\frac{d_{ki}^2}{d_{ci}^2}\right)^{1/(m-1)}, \\[1ex]
# \text{entropy:}\quad \frac{u_{ci}}{u_{ki}} &= e^{(d_{ki}^2 - d_{ci}^2)/\lambda} .
# \end{aligned}
# $$
#
# <span>The entropy form reads a *difference*, to which each feature adds a term.</span> With half
# the features it is half as large on average, so the degrees draw together. <span>FCM reads a
# *ratio*, and missing values shrink its top and its bottom alike.</span>
#
# To test this, we fit both to the complete wines, and then ask them about the same wines
# with only some features kept, picked at random for each row.

# %%
complete = standardise(wine)
fuzzy = {
    "FCM": FuzzyCMeans(3, random_state=seed).fit(complete),
    "Entropy FCM": EntropyFuzzyCMeans(3, random_state=seed).fit(complete),
}
many = np.tile(complete, (20, 1))  # each wine many times, to lose different features
shuffled = rng.random(many.shape).argsort(axis=1)  # each row holds 0 to 12, shuffled
kept = range(1, wine.shape[1] + 1)
reduced = [np.where(shuffled < k, many, np.nan) for k in kept]
sure, same = {}, {}
for name, model in fuzzy.items():
    degrees = [model.predict_membership(rows) for rows in reduced]
    sure[name] = [u.max(axis=1).mean() for u in degrees]
    same[name] = [np.mean(u.argmax(axis=1) == model.predict(many)) for u in degrees]

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "With fewer features, FCM grows more sure"}
fig, axes = plot.panels(*fuzzy, share=True, height=3.2)
for ax, name in zip(axes, fuzzy):
    ax.plot(kept, sure[name], marker="o", label="mean top degree")
    ax.plot(kept, same[name], marker="s", label="share that keep their label")
    ax.set(xlabel="features kept", xticks=kept[::2], ylim=(0.3, 1.03))
axes[1].legend(loc="lower right")
show(
    fig,
    "<span>Read each panel from right to left, as the wines lose features.</span> The labels grow less reliable "
    "in both forms. The entropy form's top degree falls with them, but FCM's rises.",
)
fcm, entropy = sure.values()
say(
    f"From all {kept[-1]} features down to one, the entropy form's mean top degree goes "
    f"from {entropy[-1]:.2f} to {entropy[0]:.2f}. FCM's goes from {fcm[-1]:.2f} to "
    f"{fcm[0]:.2f}, although only {same['FCM'][0]:.0%} of those rows keep their label."
)

# %% [markdown]
# FCM is surest when only one feature is left. On a single axis a row often lies very near
# some prototype by luck, and the ratio is then huge. So if degrees are to show missing
# evidence, use the entropy form. Even there it holds only on average: a row that loses a
# misleading feature grows surer.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: the lost values are unlike the rest"}
# ## Where it fails
#
# ### The lost values are unlike the rest
#
# <span>Suppose that the penguins' scale can't weigh a bird of over 5 kg.</span> Mass is then missing
# not at random.
#
# <span>All four methods average observed values, so no prototype can weigh more than 5 kg,
# however heavy its birds are.</span> More rows would not help: we would need a model of the lost values.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: skipping can be biased under MCAR"}
# ### Skipping can be biased even under MCAR
#
# <span>Take two groups that lie far apart in feature 1. Feature 2 is standard normal noise in
# both, so the two prototypes should agree on it. Each cell goes missing with chance $p$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Noise pulls the prototypes apart"}
# <span>A row that lacks feature 1 must choose by its noise, so it joins the higher prototype if
# its noise is high, and then pulls that prototype higher.</span> Such rows are a share $p$ of
# those that have feature 2, and each half of the noise has mean $\pm\sqrt{2/\pi}$.
#
# <span>In feature 2, the prototypes should end about $2p\sqrt{2/\pi}$ apart, however many rows
# there are.</span>

# %% slideshow={"slide_type": "slide", "headline": "More rows do not cure the bias"}
centres = np.array([[-4.0, 0], [4, 0]])
rows = []
for n in (1_000, 10_000, 100_000):
    Z = centres[rng.integers(2, size=n)] + rng.normal(size=(n, 2))
    Z[rng.random(Z.shape) < gap_rate] = np.nan
    seen = ~np.isnan(Z)
    skipping = KMeans(2, init=centres, tol=0).fit(Z[seen.any(axis=1)])
    dropping = KMeans(2, init=centres, tol=0).fit(Z[seen.all(axis=1)])
    skipped = np.ptp(skipping.cluster_centers_[:, 1])
    dropped = np.ptp(dropping.cluster_centers_[:, 1])
    rows.append([f"{n:,}", f"{skipped:.3f}", f"{dropped:.3f}"])
table(["Rows", "Apart when skipping", "Apart when dropping"], rows)

predicted = 2 * gap_rate * np.sqrt(2 / np.pi)
standard_error = 2 / np.sqrt(n * (1 - gap_rate))
say(f"<span>At $p$ = {gap_rate:g}, the formula gives {predicted:.3f}.</span>")

# %% tags=["hide-input"]
claim(
    "Even with values missing completely at random, k-means that skips them need not "
    "approach the k-means of the complete data as the sample grows.",
    f"With {n:,} rows, and started on the true centres, the prototypes end "
    f"{skipped:.3f} apart in a feature where the groups do not differ. We predicted "
    f"{predicted:.3f}. Dropping leaves them {dropped:.3f} apart.",
    computed=skipped,
    expected=predicted,
    tolerance=4 * standard_error,
    source="Terada and Guan (2024)",
    kind="theorem",
)

# %% [markdown]
# Here dropping is right, because under MCAR the complete rows are a fair sample. With few
# features and many rows, it is then a sound way to find prototypes.
#
# Last, a row with no values at all is at distance zero from every prototype, and a feature
# with none has no mean, so the library refuses both with a `ValueError`.
#
# ## Exercises
#
# ### 1. One iteration by hand (easy)
#
# The rows are $(0, 0)$, $(2, ?)$, $(?, 4)$ and $(6, 8)$, and two prototypes start at
# $(0, 1)$ and $(5, 5)$. Make both updates, and find $J$ after each.

# %% [markdown] tags=["hint"]
# **Hint.**
# A row with one value has one term in its distance, and counts toward one feature's mean.

# %% [markdown] tags=["solution"]
# **Solution.**
# The squared partial distances from the two prototypes are 1 and 50, 4 and 9, 9 and 1,
# and 85 and 10. So the first two rows join the first prototype, the others join the
# second, and $J = 1 + 4 + 1 + 10 = 16$. The means of the observed values are $(1, 0)$ and
# $(6, 6)$, where $J = 1 + 1 + 4 + 4 = 10$.

# %% tags=["solution"]
four = np.array([[0, 0], [2, np.nan], [np.nan, 4], [6, 8]])
moved, _, costs = k_means_skipping(four, np.array([[0.0, 1], [5, 5]]))
np.testing.assert_allclose(moved, [[1, 0], [6, 6]])
np.testing.assert_allclose(costs, [16, 10])
print(f"J goes from {costs[0]:g} to {costs[1]:g}, with prototypes {moved.tolist()}")

# %% [markdown]
# ### 2. What the mean does to a prototype (easy)
#
# Standardise, fill the missing cells with the mean, and hold the labels fixed. Where does each
# prototype go, compared with skipping?

# %% [markdown] tags=["hint"]
# **Hint.**
# After standardising, what value fills a cell? Follow a cluster's sum and its count.

# %% [markdown] tags=["solution"]
# **Solution.**
# The mean is 0, so the filled cells add nothing to a cluster's sum, although they
# do add to its count. Each $b_{cf}$ is therefore multiplied by $n_{cf} / n_c$: it shrinks
# toward the middle of the data, by the share of the cluster's rows that lack it.

# %% tags=["solution"]
rows = []
for c in np.unique(labels):
    members = X[labels == c]
    shrunk = np.nan_to_num(members).mean(axis=0)
    np.testing.assert_allclose(shrunk, b[c] * (~np.isnan(members)).mean(axis=0))
    rows.append([c, f"{np.linalg.norm(b[c]):.2f}", f"{np.linalg.norm(shrunk):.2f}"])
table(["Wine cluster", "From the middle: skip", "From the middle: mean"], rows)

# %% [markdown]
# ### 3. Skipping is a kind of imputing (medium)
#
# Write a function that fills each missing cell from the row's nearest prototype. Then show that,
# after a fit that skips those cells, ordinary k-means on the filled table moves no prototype
# and has the same $J$.


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_fill(rng, n):
    X, b = rng.uniform(-9, 9, (n, 4)).round(1), rng.uniform(-9, 9, (3, 4)).round(1)
    lost = rng.random((n, 4)).argsort() < rng.integers(0, 3, (n, 1))
    nearest = [((b - x) ** 2 @ ~mask).argmin() for x, mask in zip(X, lost)]
    return (np.where(lost, np.nan, X), b), np.where(lost, b[nearest], X)


# %% tags=["exercise"]
def fill(X, b):
    """Return X with each NaN filled from the prototype nearest by partial distance.

    X has shape (n, d), and b has shape (C, d).
    """
    return ...


def check_fill(fill):
    expect(
        fill(np.array([[np.nan, 4], [2, np.nan]]), np.array([[0.0, 1], [5, 5]])),
        [[5, 4], [2, 1]],
        "for the rows (NaN, 4) and (2, NaN), and prototypes (0, 1) and (5, 5)",
        {
            "Leave a NaN out of the distance; don't count it as 0.": [[0, 4], [2, 1]],
            "Keep the values that a row has.": [[5, 5], [0, 1]],
        },
    )
    expect(
        fill(np.array([[3, 3, np.nan]]), np.array([[3.0, 8, 1], [0, 0, 2]])),
        [[3, 3, 2]],
        "for the row (3, 3, NaN), and prototypes (3, 8, 1) and (0, 0, 2)",
        {"Square the differences before you add them.": [[3, 3, 1]]},
    )


exercise("fill", fill, check_fill)

# %% [markdown] tags=["hint"]
# **Hint.**
# `np.nansum` leaves out the terms that are NaN. For the proof, ask what a filled cell adds
# to the distance from the row's own prototype, and what it adds to the others.

# %% [markdown] tags=["solution"]
# **Solution.**
# A filled cell adds zero to the distance from the row's own prototype, and
# zero or more to every other distance, so the labels stay and so does $J$. The values
# added to a cluster equal its mean, so the mean stays too. The k-POD algorithm lowers our
# $J$ in this way: it fills, runs k-means, and repeats.


# %% tags=["solution"]
def fill(X, b):
    nearest = np.nansum((X[:, None] - b) ** 2, axis=2).argmin(axis=1)
    return np.where(np.isnan(X), b[nearest], X)


verify(fill)
filled = fill(X, b)
with quoting_warnings():
    again = KMeans(3, init=b, tol=0).fit(filled)
np.testing.assert_allclose(again.cluster_centers_, b, atol=1e-12)
say(f"$J$ is {history[-1]:.2f} when skipping, and {again.objective_:.2f} when filled.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - <span>A missing value is a zero weight on one cell.</span> Distances use the features that a row has,
#   and means use the rows that have the feature. $J$ still never rises.
# - Dropping runs out of rows when there are many features, and the mean shrinks prototypes
#   toward the middle. <span>Imputing from neighbours is a serious rival, so try it too.</span>
# - <span>On average, the entropy form grows less sure as a row loses values. FCM does not.</span>
# - <span>Skipping can be biased even when values are missing completely at random.</span> None of these
#   methods recovers values that went missing because they were extreme.
#
# **Sources.** This chapter goes beyond the talk. k-POD is by
# [Chi, Chi and Baraniuk (2016)](https://doi.org/10.1080/00031305.2015.1086685), and
# [Terada and Guan (2024)](https://arxiv.org/abs/2410.00546) showed its bias. Hathaway and
# Bezdek (2001) give four ways to run FCM on incomplete data. We read little more than these
# three abstracts, and know k-POD's loop from others' implementations. The three mechanisms are
# Rubin's (1976), as [van Buuren](https://stefvanbuuren.name/fimd/sec-MCAR.html) sets them out.
# The derivation and the examples are our own. The imputers and Wine are scikit-learn's. The
# penguins are from Gorman, Williams and Fraser (2014).

# %% [markdown]
# # Is doubt useful?
#
# A rough method declines to place some rows, and puts them in a boundary. That is a
# service only if they are the rows that it would have placed wrongly. Plain k-means can
# decline too, because a row that is almost as near to a second prototype as to its own is
# an obvious suspect. **Does a rough boundary find the mistakes any better than that?**
#
# To tell, we need data with known classes. We ask for as many clusters as there are
# classes, pair the two so that most rows match, and call a row **wrong** if its cluster is
# not the one paired with its class. No method sees the classes while it is fitted.

# %% tags=["parameters"]
dataset = "Penguins"  # for the first look: any name in labelled_sets(), such as "Wine"
seed = 0  # for the first look's starts, at least 0
boundary = 20  # the target, in % of the rows, that we discuss: 10, 20, 30, 40 or 50
remake = False  # True runs the whole study again, which takes a few minutes

# %%
import warnings

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import StandardScaler

import protolab as pl
from protolab import plot
from protolab.lesson import (
    claim,
    exercise,
    expect,
    quoting_warnings,
    say,
    show,
    table,
    verify,
)
from protolab.lesson.studies import labelled_sets, stored_study

plot.use_style()
sets = labelled_sets("labelled.npz", "penguins.csv")

# %% tags=["hide-input"]
if dataset not in sets:
    raise ValueError(f"dataset must be one of {', '.join(sets)}; got {dataset!r}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")
if boundary not in (10, 20, 30, 40, 50):
    raise ValueError(f"boundary must be 10, 20, 30, 40 or 50; got {boundary}.")

# %% [markdown]
# The rival's doubt is the **gap** $d_2 - d_1$ between a row's distances to its second
# nearest and its nearest prototype: the smaller the gap, the greater the doubt. Here it is
# beside one rough method, the fuzzy non-metric model
# [RFNM](../objective/rough-non-metric.ipynb#two-fuzzy-boundaries), with both setting aside
# the same number of rows.


# %%
def paired(labels, y, C):
    """For each cluster, the class that it stands for, so that most rows match."""
    shared = np.eye(C)[labels].T @ np.eye(C)[y]
    return linear_sum_assignment(shared, maximize=True)[1]


def gap(Z, prototypes):
    d = np.sort(cdist(Z, prototypes), axis=1)
    return d[:, 1] - d[:, 0]


X, y = sets[dataset]
Z, C = StandardScaler().fit_transform(X), y.max() + 1
flat = PCA(2, svd_solver="full").fit_transform(Z)

k_means = pl.KMeans(C, random_state=seed).fit(Z)
place = gap(Z, k_means.cluster_centers_).argsort().argsort()  # 0 for the smallest gap
with quoting_warnings():
    rfnm = pl.RoughNonMetricModel(C, boundary="fuzzy", random_state=seed).fit(Z)
aside = rfnm.boundary_.sum()

# %% tags=["hide-input"]
fig, axes = plot.panels("RFNM's boundary", "k-means' smallest gaps", share=True)
left = []
for ax, model, out in zip(axes, (rfnm, k_means), (rfnm.boundary_, place < aside)):
    guess = paired(model.labels_, y, C)[model.labels_]
    plot.rough(flat, np.eye(C, dtype=bool)[guess] | out[:, None], ax=ax)
    plot.rings(flat[(guess != y) & ~out], ax=ax)
    ax.set(xticks=[], yticks=[])
    left.append(((guess != y) & ~out).sum())
show(
    fig,
    f"The {dataset} data, standardised and seen along two principal components. Each "
    f"method sets aside {aside} of the {len(Z)} rows (white diamonds). Rings mark the "
    f"rows that are kept and wrong: {left[0]} on the left, and {left[1]} on the right.",
    name="doubt",
)

# %% [markdown]
# ## Error against coverage
#
# The **coverage** is the share of the rows that a method keeps, and its **error** is the
# share of those that are wrong. Setting rows aside at random leaves the error as it was,
# on average, whereas useful doubt lowers it. Since declining more often usually lowers it
# further, two methods can be compared only at equal coverage.
#
# The next function keeps the rows with the least doubt and counts the wrong ones. Where
# the cut falls among rows of equal doubt, it counts what a random choice would keep on
# average. We try it on eight points on a line, with prototypes at 0 and 10.


# %%
def kept_wrong(wrong, doubt, kept):
    """How many of the `kept` least doubtful rows are wrong."""
    edge = np.sort(doubt)[max(kept - 1, 0)]
    below, tied = doubt < edge, doubt == edge
    return wrong[below].sum() + (kept - below.sum()) * wrong[tied].mean()


x = np.array([0, 2, 3.5, 4.5, 6, 7.5, 9, 10])
misplaced = (x > 5) != np.array([0, 0, 0, 1, 1, 1, 0, 1])  # cluster against class
gaps = gap(x[:, None], [[0], [10]])
print("gaps:", gaps, "\nwrong:", x[misplaced])
for kept in (8, 7, 6, 4, 2):
    print(f"keep {kept}: error {kept_wrong(misplaced, -gaps, kept) / kept:.0%}")

# %% [markdown]
# The point at 4.5 has the smallest gap, so the first refusal removes a mistake. The point
# at 9 is a mistake of another kind, because it lies deep inside the other class's cluster,
# and the error climbs again while correct points are thrown away on the way to it.
#
# ## Some boundaries are a plain score
#
# Before running anything, we can see that several contests must be close. With the
# prototypes held fixed, these boundaries are thresholds on scores that need no rough sets.
#
# - [RCM](../rough/rough-c-means.ipynb#four-thresholds) gives a row a second cluster when
#   $d_2 \le d_1 + \beta$, which says that the gap is at most $\beta$. Peters's rule, which
#   we call **Ratio RCM**, cuts $d_2 / d_1$ instead, and ExRCM with $p = 2$ and $\alpha = 1$
#   cuts $d_2^2 - d_1^2$.
# - [RCM-II](../objective/rough-type-2.ipynb#the-ratio-test), with the lower weight $w$, cuts the
#   ratio again: a row is in the boundary when $d_2^2 / d_1^2$ is below $(2w - 1) / (1 - w)$.
# - [RFCM-II](../objective/rough-type-2.ipynb#a-fuzzy-boundary) with $m = 2$ puts a row in the
#   boundary when its top degree in [FCM](../cmeans/fuzzy-c-means.ipynb) is below $w / (1 - w)$.


# %%
def scores(Z, prototypes):
    """Each row's two smallest distances, and its top degree in FCM with m = 2."""
    d = np.sort(cdist(Z, prototypes), axis=1).clip(1e-12)
    return d[:, 0], d[:, 1], 1 / ((d[:, :1] / d) ** 2).sum(axis=1)


with quoting_warnings():
    rcm = pl.RoughCMeans(C, random_state=seed).fit(Z)
    hard = pl.TypeIIRoughCMeans(C, random_state=seed).fit(Z)
    fuzzy = pl.TypeIIRoughCMeans(C, boundary="fuzzy", random_state=seed).fit(Z)

by_gap = gap(Z, rcm.cluster_centers_) <= rcm.beta_
w, (d1, d2, _) = hard.lower_weight_, scores(Z, hard.cluster_centers_)
by_ratio = (d2 / d1) ** 2 < (2 * w - 1) / (1 - w)
w, (_, _, top) = fuzzy.lower_weight_, scores(Z, fuzzy.cluster_centers_)
by_degree = top < w / (1 - w)
differing = [
    int((model.boundary_ != cut).sum())
    for model, cut in [(rcm, by_gap), (hard, by_ratio), (fuzzy, by_degree)]
]

# %% tags=["hide-input"]
claim(
    "Given their prototypes, the boundaries of RCM, RCM-II and RFCM-II are thresholds "
    "on the gap, on the ratio of the two distances and on FCM's top degree.",
    f"The thresholds and the fitted boundaries differ on {differing[0]}, {differing[1]} "
    f"and {differing[2]} of the {len(Z)} rows.",
    computed=differing,
    expected=[0, 0, 0],
    source="This book",
    kind="theorem",
)

# %% [markdown]
# These methods can still gain by where they put the prototypes. The others have a signal
# of their own: [RSCM, RMCM and RMCM2](../rough/rmcm2.ipynb) doubt a row whose neighbours
# disagree, while [type I](../objective/rough-type-1.ipynb) (the names that end in -I) and the
# [non-metric models](../objective/rough-non-metric.ipynb) (those that end in NM)
# weigh its distances to all the members of each region.
#
# ## A first look, with default settings
#
# Each rough method now draws its boundary with its [defaults](../reference/defaults.md)
# (Ratio RCM has none, so we give it $\alpha = 1.2$), and k-means sets aside equally many
# rows. The two are judged on the same rows, so a mistake that both keep says nothing about
# which is better. What counts is the mistakes that only one of them keeps. If neither were
# better, each of those would be as likely to be one's as the other's, and a **sign test**
# gives the probability $p$ of a split at least as uneven as ours.

# %%
TypeI, NonMetric = pl.TypeIRoughCMeans, pl.RoughNonMetricModel
rough = {
    "RCM": pl.RoughCMeans(),
    "Ratio RCM": pl.RoughCMeans(alpha=1.2, beta=0),
    "ExRCM": pl.RoughCMeans(p=2),
    "RSCM": pl.RoughSetCMeans(),
    "RMCM": pl.RoughMembershipCMeans(),
    "RMCM2": pl.RoughMembershipCMeans2(),
    "RCM-II": pl.TypeIIRoughCMeans(),
    "RFCM-II": pl.TypeIIRoughCMeans(boundary="fuzzy"),
    "RCM-I": TypeI(),
    "SRCM-I": TypeI(sequential=True),
    "RFCM-I": TypeI(boundary="fuzzy"),
    "ERFCM-I": TypeI(boundary="entropy"),
    "RNM": NonMetric(),
    "RFNM": NonMetric(boundary="fuzzy"),
    "ERFNM": NonMetric(boundary="entropy"),
}

first_look = {}
k_means_wrong = paired(k_means.labels_, y, C)[k_means.labels_] != y
for name, method in rough.items():
    with quoting_warnings():
        model = clone(method).set_params(n_clusters=C, random_state=seed).fit(Z)
    own = (paired(model.labels_, y, C)[model.labels_] != y) & ~model.boundary_
    rival = k_means_wrong & (place >= model.boundary_.sum())
    only_own, disputed = (own & ~rival).sum(), (own != rival).sum()
    p = stats.binomtest(only_own, disputed).pvalue if disputed else 1.0
    first_look[name] = (~model.boundary_).sum(), own.sum(), rival.sum(), p

# %% tags=["hide-input"]
table(
    ["Method", "Rows kept", "Wrong", "k-means' wrong", "$p$"],
    [
        [name, *counts, f"{p:.3f}" if p >= 0.001 else "< 0.001"]
        for name, (*counts, p) in first_look.items()
    ],
)


def listed(names):
    *others, last = list(names) or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


clear = {name: a - b for name, (_, a, b, p) in first_look.items() if p < 0.05}
say(
    f"On {dataset}, at $p < 0.05$, the methods that keep fewer mistakes than k-means "
    f"are: {listed(name for name in clear if clear[name] < 0)}. Those that keep more "
    f"are: {listed(name for name in clear if clear[name] > 0)}. With {len(rough)} tests, "
    "one such result could well be chance, and one data set with untuned settings can't "
    "rank the methods in any case."
)

# %% [markdown]
# ## The study
#
# A fair trial needs many data sets, tuned methods and rows that played no part in the
# tuning. We deal each data set into four parts, of which two **fit** the models, one
# **tunes** them and one **tests** them. The roles then rotate, so that every row is tested
# once. Two more rivals join the gap: FCM and a
# [Gaussian mixture](../cmeans/your-own-method.ipynb#the-entropy-form-is-a-gaussian-mixture),
# each of which doubts the rows whose top degree is lowest.
#
# Every method starts from the same k-means prototypes and may try twelve settings, except
# that the gap has nothing to tune. Where we know how a parameter sets the boundary's size,
# its twelve values are quantiles of the score that it cuts, so they suit any data.


# %%
def grids(Z, k_means):
    """The twelve settings that each method may try on the rows Z."""
    d1, d2, top = scores(Z, k_means.cluster_centers_)
    foreign = k_means.labels_[:, None] != k_means.labels_
    to_foreign = np.where(foreign, cdist(Z, Z), np.inf).min(axis=1)
    beta, ratio, squares, degree, delta = np.quantile(
        [d2 - d1, d2 / d1, d2**2 - d1**2, top, to_foreign],
        np.geomspace(0.03, 0.6, 12),
        axis=1,
    ).T
    degree = degree.clip(max=0.999)
    few, J = [0.25, 0.5, 0.75], k_means.inertia_ / k_means.n_clusters
    return {
        "RCM": {"beta": beta},
        "Ratio RCM": {"alpha": ratio},
        "ExRCM": {"beta": np.sqrt(squares)},
        **dict.fromkeys(["RSCM", "RMCM", "RMCM2"], {"delta": delta}),
        "RCM-II": {"lower_weight": (1 + ratio**2) / (2 + ratio**2)},
        "RFCM-II": {"lower_weight": degree / (1 + degree)},
        **dict.fromkeys(
            ["RCM-I", "SRCM-I"], {"lower_weight": np.linspace(0.02, 0.98, 12)}
        ),
        "RFCM-I": {"lower_weight": few, "m": [1.2, 1.3, 1.5, 2]},
        "ERFCM-I": {"lower_weight": few, "lam": J * np.array([0.4, 0.7, 1, 2])},
        "RNM": {"lower_weight": np.linspace(0.1, 0.9, 12)},
        "RFNM": {"lower_weight": np.geomspace(0.001, 0.4, 12)},
        "ERFNM": {"lower_weight": np.geomspace(0.02, 0.5, 12)},
        "Gap": {},
        "FCM": {"m": 1 + np.geomspace(0.05, 1.5, 12)},
        "Mixture": {
            "covariance_type": ["spherical", "diag", "tied", "full"],
            "reg_covar": [0.001, 0.03, 0.3],
        },
    }


def fitted(name, setting, Z, start):
    if name == "Mixture":  # "random" starts every covariance near that of all the rows
        options = {"means_init": start, "init_params": "random", "random_state": 0}
        return GaussianMixture(len(start), **options, **setting).fit(Z)
    method = (rough | {"Gap": pl.KMeans(), "FCM": pl.FuzzyCMeans()})[name]
    return clone(method).set_params(n_clusters=len(start), init=start, **setting).fit(Z)


def doubt_of(name, model, Z):
    if name == "Gap":
        return -gap(Z, model.cluster_centers_)
    u = np.sort(model.predict_proba(Z), axis=1)
    rest = u[:, :-1].sum(axis=1)  # 1 − the top degree, without rounding it to 0
    return 1.0 * (rest > 0) if name in rough else rest


# %% [markdown]
# We aim in turn at boundaries of 10% to 50% of the rows. For each target, a method takes
# the setting that keeps the fewest wrong tuning rows at that size. A rough method chooses
# among the settings whose boundary comes within five points of the target, or else takes
# the closest. On the test rows its boundary is whatever size it turns out to be, and
# every rival then sets aside exactly as many. A fit that cycles or runs out of iterations
# is judged as it stands.
#
# The whole study takes minutes, so its table is stored, and this page reruns one rotation
# of Wine to check it. `protolab run is-doubt-useful -p remake True` makes the table again.

# %%
rivals, targets = ["Gap", "FCM", "Mixture"], [10, 20, 30, 40, 50]


def trial(set_name, fold):
    """Fit, tune and test every method on one rotation of one data set."""
    X, y = sets[set_name]
    role = (np.random.default_rng(0).permutation(len(X)) + fold) % 4
    fit, tune, test = role < 2, role == 2, role == 3
    Z, C = StandardScaler().fit(X[fit]).transform(X), y.max() + 1
    k_means = pl.KMeans(C, random_state=0).fit(Z[fit])

    tried = {name: [] for name in [*rough, *rivals]}
    for name, grid in grids(Z[fit], k_means).items():
        for setting in ParameterGrid(grid):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = fitted(name, setting, Z[fit], k_means.cluster_centers_)
            labels = model.predict(Z)
            wrong = paired(labels[fit], y[fit], C)[labels] != y
            tried[name].append((wrong, doubt_of(name, model, Z), model))

    def tuned(name, target):
        def loss(run):
            wrong, doubt = run[0][tune], run[1][tune]
            miss = abs(100 * doubt.mean() - target) if name in rough else 0
            kept = len(wrong) * (100 - target) // 100
            return max(miss, 5), kept_wrong(wrong, doubt, kept)

        wrong, doubt, model = min(tried[name], key=loss)
        return wrong[test], doubt[test], model

    for target in targets:
        best = {name: tuned(name, target) for name in tried}
        for name, (wrong, doubt, model) in best.items():
            n = len(wrong)
            kept = (doubt == 0).sum() if name in rough else n * (100 - target) // 100
            b = model.means_ if name == "Mixture" else model.cluster_centers_
            yield {
                **{"set": set_name, "fold": fold, "method": name, "target": target},
                **{"rows": n, "wrong": wrong.sum(), "kept": kept},
                "own": kept_wrong(wrong, doubt, kept),
                "own gap": kept_wrong(wrong, -gap(Z[test], b), kept),
                **{rival: kept_wrong(*best[rival][:2], kept) for rival in rivals},
            }


counts = ["rows", "wrong", "kept", "own", "own gap", *rivals]
study = stored_study(
    "is-doubt-useful.csv",
    whole=lambda: pd.DataFrame(
        row for name in sets for fold in range(4) for row in trial(name, fold)
    ),
    part=lambda: pd.DataFrame(trial("Wine", 0)),
    keys=["set", "fold", "method", "target"],
    tolerances=dict.fromkeys(counts, 0.001),
    remake=remake,
)

# %% [markdown]
# We pool the four rotations and turn the counts into percentages. Since data sets differ
# far more than methods do, we subtract two methods' errors *within* each set, and give the
# mean of those differences with its 95% $t$ interval. A difference is **clear** if the
# interval excludes zero.

# %%
totals = study.groupby(["target", "method", "set"])[counts].sum()
error = 100 * totals[["own", "own gap", *rivals]].div(totals["kept"], axis=0)
error["all"] = 100 * totals["wrong"] / totals["rows"]
error["coverage"] = 100 * totals["kept"] / totals["rows"]


def interval(differences):
    """Each method's mean over the data sets, and the ends of its 95% interval."""
    each = differences.groupby("method")
    mean, half = each.mean(), each.sem() * stats.t.ppf(0.975, each.count() - 1)
    return pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half})


def against(rival, target):
    return interval((error["own"] - error[rival]).loc[target])


verdicts = {rival: against(rival, boundary) for rival in rivals}
every_target = {
    rival: pd.concat(against(rival, target).loc[list(rough)] for target in targets)
    for rival in rivals
}

# %% [markdown]
# Among so many intervals, a few may exclude zero by chance. So we also count the wins that
# survive **Bonferroni's correction**, which shares the 5% risk among a rival's comparisons.

# %%
levels = [0.975, 1 - 0.025 / (len(rough) * len(targets))]
usual, corrected = stats.t.ppf(levels, len(sets) - 1)
sure_wins = [
    int((x["mean"] + (x["high"] - x["mean"]) * corrected / usual < 0).sum())
    for x in every_target.values()
]

# %% [markdown]
# ## What the study finds
#
# The first figure is only an overview, because it averages over data sets on which a rough
# boundary has different sizes. The second makes the comparison at equal coverage.

# %% tags=["hide-input"]
families = {
    "Cuts on distances": ["RCM", "Ratio RCM", "ExRCM", "RCM-II", "RFCM-II"],
    "Neighbourhoods": ["RSCM", "RMCM", "RMCM2"],
    "Sums over pairs": list(rough)[8:],
}
curves = error.groupby(["method", "target"])[["coverage", "own"]].mean()
fig, axes = plot.panels(*families, share=True, height=4.2)
for ax, family in zip(axes, families.values()):
    for k, name in enumerate(family):
        style = {
            "marker": plot.MARKERS[k],
            "color": plot.COLOURS[k],
            "ms": 4,
            "lw": 0.8,
        }
        ax.plot(*curves.loc[name].to_numpy().T, ls="-", label=name, **style)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, fontsize=8)
    for name, dashes in zip(rivals, ["-", "--", ":"]):
        ax.plot(*curves.loc[name].to_numpy().T, dashes, color=plot.INK, label=name)
    ax.set_xlabel("Coverage (%)")
axes[0].set_ylabel("Error among the kept rows (%)")
fig.legend(handles=axes[0].lines[-3:], loc="outside upper center", ncols=3)
show(
    fig,
    f"Error against coverage at the five targets, averaged over {len(sets)} data sets. "
    "Lower is better. The three rivals, in black, are the same in every panel. Type I "
    "has no parameter that gives it every size, so its marks bunch together.",
    name="error-coverage",
)


def forest(results, caption):
    names = [*rough, "FCM", "Mixture"]
    fig, axes = plot.panels(*results, share=True, height=4.2)
    for ax, result in zip(axes, results.values()):
        for k, (mean, low, high) in enumerate(result.loc[names].to_numpy()):
            shade = plot.COLOURS[int(low > 0)] if low * high > 0 else plot.GREY
            face = shade if low * high > 0 else "white"
            ax.plot([low, high], [k, k], "-", color=shade)
            ax.plot(mean, k, "o", ms=5, color=shade, mfc=face)
        ax.axvline(0, color=plot.INK, lw=0.8)
        ax.set_xlabel("Extra error (points)")
        ax.tick_params(labelleft=ax is axes[0])
    axes[0].set(yticks=range(len(names)), yticklabels=names, ylim=(len(names), -1))
    show(fig, caption)


def sides(result):
    """Name the rough methods that are clearly better, and those clearly worse."""
    own = result.loc[list(rough)]
    better, worse = own.index[own["high"] < 0], own.index[own["low"] > 0]
    return f"Clearly better: {listed(better)}. Clearly worse: {listed(worse)}."


def points(result):
    return "{:+.1f} points ({:+.1f} to {:+.1f})".format(*result).replace("-", "−")


spoken = dict(zip(rivals, ["the gap", "FCM", "the mixture"]))
forest(
    {f"Against {spoken[rival]}": verdicts[rival] for rival in rivals},
    f"Each method's error minus a rival's at equal coverage, with the {boundary}% target "
    "and 95% intervals. Left of the line, the method is better. Filled marks are clear.",
)
wins = [int((every_target[rival]["high"] < 0).sum()) for rival in rivals]
losses = [int((every_target[rival]["low"] > 0).sum()) for rival in rivals]
say(
    f"With a target of {boundary}%, the rough methods fare as follows.\n\n"
    + "\n".join(f"- **Against {spoken[r]}.** {sides(verdicts[r])}" for r in rivals)
    + f"\n\nFCM itself differs from the gap by {points(verdicts['Gap'].loc['FCM'])}, and "
    f"the mixture by {points(verdicts['Gap'].loc['Mixture'])}."
)
claim(
    "At equal boundary size, no rough method keeps clearly fewer wrong rows than "
    "k-means' gap, FCM's top degree or a Gaussian mixture's, once we allow for the "
    "number of comparisons.",
    f"Each rival meets {len(rough)} methods at {len(targets)} targets. Of those "
    f"{len(rough) * len(targets)} comparisons, the rough method clearly wins {wins[0]} "
    f"and loses {losses[0]} against the gap, wins {wins[1]} and loses {losses[1]} against "
    f"FCM, and wins {wins[2]} and loses {losses[2]} against the mixture. With the "
    f"correction, {sum(sure_wins)} of those wins remain.",
    computed=sure_wins,
    expected=[0, 0, 0],
    source="This book",
    kind="experiment",
)

# %% [markdown]
# ## The clusters, or the doubt?
#
# A method can keep few mistakes either because it makes few, or because it knows which
# they are. To judge the **clusters** alone, we make it label every test row and compare
# its error with that of k-means. To judge the **doubt** alone, we hold its labels fixed
# and change only which rows are set aside: first a random choice of as many, and then
# those with the smallest gap between the method's own prototypes.

# %%
at = error.loc[boundary]
clusters = interval(at["all"] - at["all"]["Gap"])
over_chance, over_gap = against("all", boundary), against("own gap", boundary)

# %% tags=["hide-input"]
forest(
    {
        "Clusters, against k-means": clusters,
        "Doubt, against chance": over_chance,
        "Doubt, against own gap": over_gap,
    },
    "The two ingredients apart. On the left, no row is set aside. In the other panels, "
    "both sides have the same labels and set aside equally many rows.",
)
useful = over_chance.loc[list(rough)]
say(
    f"- **The clusters.** {sides(clusters)} The mixture differs from k-means by "
    f"{points(clusters.loc['Mixture'])}, and FCM by {points(clusters.loc['FCM'])}.\n"
    f"- **The doubt, against chance.** It is clearly better for "
    f"{(useful['high'] < 0).sum()} of the {len(rough)} rough methods, whose errors fall "
    f"by {-useful['mean'].max():.1f} to {-useful['mean'].min():.1f} points. The largest "
    "falls come with the widest boundaries. For k-means' gap, the fall is "
    f"{-over_chance.loc['Gap', 'mean']:.1f}.\n"
    f"- **The doubt, against the method's own gap.** {sides(over_gap)} The mixture's top "
    f"degree differs from its own gap by {points(over_gap.loc['Mixture'])}, and FCM's by "
    f"{points(over_gap.loc['FCM'])}."
)

# %% [markdown]
# The right-hand panel is the direct answer to our question, because there nothing differs
# but the signal. (RCM's signal is its own gap, so its mark must be at zero.) The panel also
# suggests that any lead of FCM and the mixture comes mostly from their clusters, since the
# plain gap between their own prototypes does about as well as their degrees do.
#
# ## Where it fails
#
# Doubt of this kind finds mistakes that lie *between* clusters. When the clusters are not
# the classes, most mistakes lie deep inside a cluster, like the point at 9 in our small
# example, and the distances to the prototypes can't reveal them. The table shows how many
# of k-means' mistakes its gap finds.

# %%
own = totals.loc[boundary, "Gap"]
caught = 100 * (1 - own["own"] / own["wrong"])  # the share of the mistakes set aside
k_means_error = at["all"]["Gap"]
easy = k_means_error.index[k_means_error < 20]

# %% tags=["hide-input"]
table(
    ["Data set", "k-means' error", "Mistakes set aside"],
    [
        [name, f"{k_means_error[name]:.0f}%", f"{caught[name]:.0f}%"]
        for name in k_means_error.sort_values().index
    ],
)
say(
    f"A random choice would set aside {boundary}% of the mistakes. On the {len(easy)} "
    f"sets where k-means is wrong on under a fifth of the rows, the gap sets aside "
    f"{caught[easy].mean():.0f}% of them on average, but on the other "
    f"{len(sets) - len(easy)} only {caught.drop(easy).mean():.0f}%. A row outside the "
    "boundary is therefore certain of its cluster, which need not make it right."
)

# %% [markdown]
# The study has limits of its own.
#
# - **No clear difference does not mean no difference.** Thirteen small tables leave
#   intervals several points wide, and they are not a random sample of all data. We have
#   not widened the intervals for the number of comparisons, so distrust a lone result.
# - **Tuning used the classes**, which a user seldom has, and equal budgets are not equally
#   useful. A rough method spends most of its settings on reaching the target size, whereas
#   FCM and the mixture can spend all twelve on better clusters. The gap uses none.
# - **The test rows are new rows.** A new row has no vote in its own neighbourhood, and one
#   with no neighbours counts as certain, which may hurt RSCM, RMCM and RMCM2.
# - **Finding mistakes is only one use of a boundary.** It also says *which* clusters a row
#   may belong to, which is what the [graph of prototypes](../rough/prototype-graph.ipynb)
#   is built from, and the non-metric models work where there are no coordinates.
#
# ## Exercises
#
# ### 1. By hand (easy)
#
# Prototypes lie at 0 and 8. The points 1, 3 and 4.5 are of the first class, and 2, 5 and 7
# are of the second. Find RCM's boundary for $\beta = 2.5$, its coverage, and the error
# before and after it is set aside.

# %% [markdown] tags=["hint"]
# **Hint.**
# Between the prototypes, a point's gap is twice its distance from the midpoint.

# %% [markdown] tags=["solution"]
# **Solution.**
# The gaps are 6, 2 and 1 for the first class, and 4, 2 and 6 for the second, so the
# boundary holds 3, 4.5 and 5, and the coverage is one half. The wrong points are 4.5 and
# 2. One of them remains among the three that are kept, so the error is a third both
# before and after: this boundary does no better than chance.

# %% tags=["solution"]
x, classes = np.array([1, 3, 4.5, 2, 5, 7]), np.array([0, 0, 0, 1, 1, 1])
certain = pl.rough.upper_approximation(x[:, None], [[0], [8]], beta=2.5).sum(1) == 1
misplaced = (x > 4) != classes
np.testing.assert_array_equal(x[~certain], [3, 4.5, 5])
print(f"before: {misplaced.mean():.0%}, after: {misplaced[certain].mean():.0%}")

# %% [markdown]
# ### 2. Perfect doubt (easy)
#
# An oracle knows which rows are wrong. What error does it have among the rows that it
# keeps? No doubt signal can do better with the same labels.


# %% tags=["exercise"]
def oracle(rows, wrong, kept):
    """Return the least error, from 0 to 1, if `wrong` of the rows are wrong."""
    return ...


def check_oracle(oracle):
    expect(
        oracle(100, 30, 80),
        0.125,
        "when 30 of 100 rows are wrong and 80 are kept",
        {"Divide by the number of rows that are kept.": 0.1},
    )
    expect(
        oracle(100, 10, 80),
        0,
        "when 10 of 100 rows are wrong and 80 are kept",
        {"It can't set aside more mistakes than there are.": -0.125},
    )


exercise("oracle", oracle, check_oracle)

# %% [markdown] tags=["hint"]
# **Hint.**
# The oracle keeps a wrong row only when it has run out of right ones.

# %% [markdown] tags=["solution"]
# **Solution.**
# Each refusal removes one mistake until none is left.


# %% tags=["solution"]
def oracle(rows, wrong, kept):
    return np.maximum(wrong - (rows - kept), 0) / kept


verify(oracle)
ideal = 100 * oracle(own["rows"], own["wrong"], own["kept"])
say(
    f"Over the data sets, k-means' mean error of {k_means_error.mean():.1f}% falls to "
    f"{at['own']['Gap'].mean():.1f}% with the gap, and to {ideal.mean():.1f}% with the "
    "oracle."
)

# %% [markdown]
# ### 3. Only where clustering works (medium)
#
# Perhaps the rough methods are let down by data whose classes are not clusters. Repeat the
# comparison with the gap on the sets in `easy`, and then on the others. Why should you trust
# this less than the main result?

# %% [markdown] tags=["hint"]
# **Hint.**
# `at` has a row for each method and data set, and `interval` takes any part of a column.

# %% [markdown] tags=["solution"]
# **Solution.**
# Each half has fewer sets. Moreover, we chose the halves by k-means' own test error, which
# favours k-means in the first half and its competitors in the second.

# %% tags=["solution"]
extra = at["own"] - at["Gap"]
is_easy = extra.index.isin(easy, level="set")
for title, part in [("easy sets", extra[is_easy]), ("other sets", extra[~is_easy])]:
    result = interval(part).loc[list(rough)]
    print(title)
    print("  better than the gap:", list(result.index[result["high"] < 0]))
    print("  worse:", list(result.index[result["low"] > 0]))

# %% [markdown]
# ### 4. The best possible score (hard)
#
# Two equally likely classes are round Gaussians with the same variance $\sigma^2$, centred
# on the prototypes. Which function of $d_1$ and $d_2$ should measure doubt? Test it against
# the gap and the ratio on simulated points.

# %% [markdown] tags=["hint"]
# **Hint.**
# Write the probability that a row is wrong by Bayes' rule. Which rows would you give up
# first?

# %% [markdown] tags=["solution"]
# **Solution.**
# The expected number of kept mistakes is the sum of the kept rows' probabilities of being
# wrong, so it is least if we give up the rows where that probability is greatest. This is
# Chow's rule. Here the probability is
#
# $$
# \frac{1}{1 + e^{(d_2^2 - d_1^2) / 2\sigma^2}} ,
# $$
#
# so the best score is $d_2^2 - d_1^2$, the one that ExRCM cuts at $p = 2$. Its boundary is
# a straight band, whereas those of the gap and the ratio widen away from the line through
# the prototypes, although a row is no more ambiguous there.

# %% tags=["solution"]
rng, b = np.random.default_rng(seed), np.array([[-1.0, 0], [1, 0]])
classes = rng.integers(2, size=400_000)
cloud = b[classes] + rng.normal(size=(len(classes), 2))
misplaced, (d1, d2, _) = (cloud[:, 0] > 0) != classes, scores(cloud, b)
kept = len(cloud) * 7 // 10
for name, doubt in {"squares": d1**2 - d2**2, "gap": d1 - d2, "ratio": d1 / d2}.items():
    print(f"{name}: {kept_wrong(misplaced, doubt, kept) / kept:.2%} at 70% coverage")

# %% [markdown]
# ## Recap
#
# - Compare doubt only at equal coverage, on the same rows, and against the plain gap.
# - For fixed prototypes, the boundaries of RCM and type II are thresholds on plain scores.
# - In this study a rough boundary finds mistakes better than chance, but not clearly better
#   than the gap, FCM or a mixture. If you want only a list of suspect rows, sort by the gap,
#   and spend your effort on the clusters.
# - Doubt can't rescue clusters that are not the classes.
#
# **Sources.** The trade between error and rejection, and the best rule for it, are from
# [Chow (1970)](https://research.ibm.com/publications/on-optimum-recognition-error-and-reject-tradeoff).
# Eight data sets come from the UCI Machine Learning Repository (CC BY 4.0), four come with
# scikit-learn, and the penguins (CC0) are from
# [Gorman, Williams and Fraser (2014)](https://doi.org/10.1371/journal.pone.0090081).
# `book/data/labelled.md` credits the people who made and labelled each. The methods'
# chapters give their sources.

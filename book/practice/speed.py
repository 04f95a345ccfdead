# %% [markdown]
# # Speed
#
# A method that takes a second on Iris may take a day on your data. Which ones will?
#
# In this chapter you will
#
# - count the work in an iteration, and test the count with a clock;
# - compare this library with others, as people call them;
# - look at a map of 70,000 pictures.
#
# The first part is measured whenever the chapter runs, so its times depend on the
# computer, and on what else it is doing. The others take minutes, so by default they show
# **stored** results, each with the command that made it.

# %% tags=["parameters"]
n_rows = 2000  # n, while the number of nodes varies, 2 to 20,000
side = 16  # the map is side × side, while the number of rows varies, 2 to 32
n_features = 16  # d, 1 to 1,000
fashion = ""  # a folder of Fashion-MNIST's IDX files, to make the last map afresh

# %%
import gzip
import json
import time
import timeit
from pathlib import Path

import numpy as np
from matplotlib.ticker import NullFormatter
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from protolab import SOMOLP, BatchSOM, HeskesSOM, plot
from protolab.lesson import claim, data_file, export_file, say, show, table
from protolab.maps import Lattice, heskes_winners

plot.use_style()

# %% tags=["hide-input"]
if not 2 <= n_rows <= 20_000:  # the formula as written holds two n × C tables
    raise ValueError(f"n_rows must be from 2 to 20,000; got {n_rows}.")
if not 2 <= side <= 32:
    raise ValueError(f"side must be from 2 to 32; got {side}.")
if not 1 <= n_features <= 1000:
    raise ValueError(f"n_features must be from 1 to 1,000; got {n_features}.")
for part in ("train", "t10k"):
    for name in (f"{part}-images-idx3-ubyte.gz", f"{part}-labels-idx1-ubyte.gz"):
        if fashion and not Path(fashion, name).is_file():
            raise ValueError(
                f"fashion must be empty, or a folder that holds {name}; got {fashion!r}."
            )

# %% [markdown]
# ## Counting the work
#
# An iteration of the [batch SOM](../maps/som.ipynb#all-the-points-at-once) measures the distance from each of
# $n$ points to each of $C$ nodes, in $d$ dimensions, which takes $nCd$ multiplications.
# [SOM-OLP](../maps/som-olp.ipynb) also takes $nC$ exponentials, and $nCd$ more
# multiplications for its weighted means. With $d$ fixed, both are $O(nC)$: twice the
# nodes, twice the work.
#
# [Heskes's winner](../maps/heskes.ipynb#fix-the-prototypes-choose-the-winners) needs a sum over all nodes for every candidate, so
# as written it is $O(nC^2)$: twice the nodes, four times the work. The library avoids that with
# the expanded form of that chapter, which smooths the prototypes once for all points.
#
# A clock can test these counts. If the time is $t = aC^k$, then $\log t = \log a + k \log C$,
# so on logarithmic axes the times lie on a line whose **slope** is the exponent $k$. We time
# each method on one thread, and keep the least of a few tries, since noise can only add time.


# %%
def seconds(work):
    """Time a call on one thread."""
    with threadpool_limits(1):
        return min(timeit.repeat(work, timer=time.thread_time, number=1, repeat=3))


def winners_as_written(X, b, lattice):
    h = np.exp(-cdist(lattice.steps, lattice.steps, "sqeuclidean") / 2)  # σ = 1
    h[h < 1e-100] = 0  # numbers near underflow would slow the processor down
    h /= h.sum(axis=1, keepdims=True)
    return lambda: (cdist(X, b, "sqeuclidean") @ h.T).argmin(axis=1)


def iteration(model, X):
    """Return a call that takes a model through one more iteration."""
    steps = model.iter_fit(X)
    next(steps)
    return lambda: next(step for step in steps if step.block == "memberships")


def measure(n, side):
    """Return each method's time, and how often Heskes's two forms disagree."""
    rng = np.random.default_rng(0)
    X, b = rng.normal(size=(n, n_features)), rng.normal(size=(side**2, n_features))
    common = {"shape": (side, side), "init": b}
    som = BatchSOM(n_epochs=1, sigma=(1, 1), **common).fit(X)
    as_written = winners_as_written(X, som.cluster_centers_, som.lattice_)
    work = {
        "Heskes, as written": as_written,
        "SOM-OLP": iteration(SOMOLP(gamma=3, lam=3, tol=0, **common), X),
        "Heskes, expanded": iteration(HeskesSOM(sigma=(1, 1), **common), X),
        "Batch SOM": iteration(BatchSOM(sigma=(1, 1), **common), X),
    }
    differ = np.count_nonzero(as_written() != heskes_winners(X, som, 1))
    return {name: seconds(call) for name, call in work.items()}, differ


sides, sizes = np.array([8, 12, 16, 24, 32, 48, 64]), 1000 * 2 ** np.arange(7)
by_nodes = [measure(n_rows, int(s)) for s in sides]
by_rows = [measure(n, side) for n in sizes]
differ = sum(count for _, count in by_nodes + by_rows)


def curve(results, name):
    return np.array([times[name] for times, _ in results]).clip(1e-6)


def slope(x, t):
    """Fit a line to the four largest sizes, on logarithmic axes."""
    return np.polyfit(np.log(x[-4:]), np.log(t[-4:]), 1)[0]


slopes = {
    name: (slope(sides**2, curve(by_nodes, name)), slope(sizes, curve(by_rows, name)))
    for name in by_nodes[0][0]
}

# %% tags=["hide-input"]
fig, axes = plot.panels(f"n = {n_rows:,}", f"C = {side**2:,}", height=3.5)
panels = (sides**2, by_nodes, "nodes, C"), (sizes, by_rows, "rows, n")
for ax, (x, results, label) in zip(axes, panels):
    for name, marker in zip(slopes, plot.MARKERS):
        ax.loglog(x, 1000 * curve(results, name), marker=marker, ms=5, label=name)
    ax.set(xlabel=label, ylabel="milliseconds")
axes[0].legend()
show(
    fig,
    "The time of one iteration; for the formula as written, of the winners alone. A "
    "steeper line has a larger exponent. On the left, see whether the formula as written "
    "pulls away from the rest. It needs many more nodes than features to do so.",
)
table(
    ["Method", "Slope in $C$", "Slope in $n$"],
    [[name, f"{in_c:.2f}", f"{in_n:.2f}"] for name, (in_c, in_n) in slopes.items()],
)
say(
    "Slopes are fitted to the four largest sizes. Small problems hide the exponent, "
    "because a call has a fixed cost. The formula as written also includes the distances, "
    "which grow only as $C$. The more features, the more they lower its slope."
)
largest = by_nodes[-1][0]
claim(
    "An iteration of SOM-OLP costs $O(nC)$, and one with Heskes's energy $O(nC^2)$.",
    f"In this run, the time grew as $C$ to the power {slopes['SOM-OLP'][0]:.1f} for "
    f"SOM-OLP, and {slopes['Heskes, as written'][0]:.1f} for Heskes's formula as "
    f"written. Expanded, the power was {slopes['Heskes, expanded'][0]:.1f}, and at "
    f"{sides[-1] ** 2:,} nodes an iteration took "
    f"{largest['Heskes, expanded'] / max(largest['SOM-OLP'], 1e-6):.2f} of SOM-OLP's "
    f"time. The two forms disagreed on {differ} of the winners. They are equal but for "
    "rounding, so the extra factor of $C$ belongs to the formula and not to the method. "
    "The build checks the number of disagreements, and not the times.",
    computed=differ,
    expected=0,
    verdict="holds with a qualification",
    source="The talk",
    kind="theorem",
)

# %% [markdown]
# ## Beside other libraries
#
# A count of multiplications doesn't say how long a program takes, so we race this library
# against these rivals.
#
# | Rival | What it is |
# |---|---|
# | [scikit-learn](https://scikit-learn.org) | The usual library for k-means. Its default is one run from k-means++, and *best of ten* is `n_init=10`. It has two algorithms: Lloyd's, and Elkan's, which skips distances that can't matter. Its *radius search* finds each row's neighbours, and clusters nothing |
# | [Faiss](https://github.com/facebookresearch/faiss) | A library for searching vectors, whose k-means makes large codebooks. By default it runs 25 iterations from random rows, and labels nothing |
# | [umap-learn](https://umap-learn.readthedocs.io) | UMAP, a popular way to place a large table in the plane. It has no prototypes |
# | [UbuKit](https://github.com/subukata/ubukit) | The speaker's own library, with most of the talk's methods |
# | [scikit-fuzzy](https://github.com/scikit-fuzzy/scikit-fuzzy) | A fuzzy-logic toolbox that includes FCM |
# | [MiniSom](https://github.com/JustGlowing/minisom) | A small online SOM in NumPy |
# | Two bare products | No library, only the two matrix products of an iteration: one for the distances and one for the means |
#
# The results are kept as plain JSON, which you can query for yourself.

# %%
stored = json.loads(data_file("benchmark.json").read_bytes())
fits, races = stored["defaults"], stored["races"]  # whole fits, and equal iterations


def spread(ratios, digits=1):
    low, middle, high = np.quantile(ratios, [0, 0.5, 1])
    return f"{middle:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def duration(t):
    return f"{t:.1f} s" if t >= 1 else f"{1000 * t:.{(t < 1e-2) + (t < 1e-4)}f} ms"


# %% tags=["hide-input"]
versions = ", ".join(f"{name} {v}" for name, v in stored["versions"].items())
say(
    "The results from here on are stored. `make bench` made them, in a clone of the "
    f"repository, on this hardware: {stored['hardware']}. It used {versions}. The rivals "
    "take turns in one process, on all cores, for 7 rounds; a slow race has as few as 3. "
    "The data are float64 unless it says otherwise."
)


def race_line(r):
    ratio = spread(r["ratios"], 2 if np.median(r["ratios"]) < 2 else 1)
    aim = f"{r['target']:.2g}" if r["target"] else "none"
    aim += " **missed**" * ("profile" in r)
    return f"{r['work']}; *{r['rival']}*", duration(r["seconds"][0]), ratio, aim


def race_table(races, last, cell):
    header = ["Work; *rival*", "Our time", "Ratio", "Aim", last]
    table(header, [[*race_line(r), cell(r)] for r in races])


# %% [markdown]
# ### Whole default fits
#
# This is what people call: `fit(X)`, with 10 clusters or a 16×16 map and nothing else set.
# Most of such a fit goes into finding a start, and the library does that
# [on a sample](../reference/defaults.md#the-default-start). *Blobs* are ten well-separated
# groups. The *cloud* is one normal group, on which every method converges slowly. *Fashion*
# is the pictures at the end of this chapter, and *Digits* is a small table of pictures.
#
# - **Our time** is the median of the rounds. Clusterers get a new seed in each, except RMCM2.
# - **Ratio** is the rival's time over ours, so above 1 we are the faster. The least and the
#   greatest of the rounds follow the median.
# - **Aim** is the least ratio that this project wants. If it lies inside the range, another
#   run may fall on its other side.
# - **Our result** compares our fit's quality with the rival's. For k-means it is $J$, so lower is better. For
#   maps it is [neighbourhood preservation](../maps/real-maps.ipynb#continuity), on every twentieth
#   row, so higher is better. RMCM2's neighbours are checked to be the same.


# %%
def result(race):
    """Compare the quality of our fit with the rival's, where both have a score."""
    if "scores" not in race:
        return ""
    ours, theirs = race["scores"]
    if race["work"].startswith("k-means"):
        return f"$J$ {ours / theirs - 1:+z.2%}".replace("-", "−")
    return f"{ours / 2:.3f} against {theirs / 2:.3f}"  # stored as a sum of two scores


# %% tags=["hide-input"]
fig, (ax,) = plot.panels("", height=0.25 * len(fits) + 0.8)
fig.set_figwidth(7.6)
for row, race in enumerate(fits):
    ax.plot([min(race["ratios"]), max(race["ratios"])], [row, row], "-", c=plot.GREY)
    ax.plot(np.median(race["ratios"]), row, "o", c=plot.COLOURS[0])
short = {"scikit-learn, best of ten": "ten runs", "scikit-learn's default": "one run"}
short |= {"scikit-learn's radius search": "radius search"}
labels = [
    f"{', '.join(r['work'].split(', ')[:2])}: {short.get(r['rival'], r['rival'])}"
    for r in fits
]
ax.set_yticks(range(len(fits)), labels, fontsize=9)
ax.axvline(1, color=plot.INK, linewidth=0.8)
ax.set(xscale="log", xlabel="the rival's time over ours", ylim=(len(fits), -1))
ax.set_xticks(ticks := [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32], map(str, ticks))
ax.xaxis.set_minor_formatter(NullFormatter())
show(
    fig,
    "Right of the line, protolab is the faster. Grey bars span the rounds. One run and ten "
    "runs are of scikit-learn's k-means. The lead comes on large tables. On a small one, "
    "our search for a good start takes longer than scikit-learn's single run.",
)
race_table(fits, "Our result", result)

# %% [markdown]
# ### Many clusters
#
# The oldest use of prototypes is **vector quantization**: replace each row by the nearest of
# hundreds of prototypes, and store only its number. *Components* are the principal components
# of the Fashion pictures, and *pixels* are the colours of one photograph. With so many
# clusters our search for a good start gains little, so it is kept short. Faiss stops well before its prototypes are at rest,
# and a loose `tol` makes ours do likewise. We chose its values on this table, to just reach
# Faiss's $J$. On yours, they may stop a little above or below it.

# %% tags=["hide-input"]
race_table(stored["many"], "Our result", result)

# %% [markdown]
# A method should also have no **cliff**, where a slightly larger problem takes far longer. We
# start from 8,000 rows of the cloud, 8 features, and 16 clusters or 64 nodes, and vary one of
# those over a range of 256 to 1. Each entry is the most that one doubling multiplied the time.

# %%
steps = {}
for row in stored["doubling"]:
    worst = np.exp(np.diff(np.log(row["seconds"])).max())
    steps.setdefault(row["method"], []).append(f"{worst:.1f}")
table(["Method", "Rows", "Features", "Prototypes"], [[k, *v] for k, v in steps.items()])

# %% [markdown]
# ### The same iterations from the same start
#
# Two programs can do the same count of multiplications in very different times, mostly
# because of how they move numbers between memory and processor. This library takes the
# rows a block at a time, finishes with a block while it is still in the processor's cache,
# and keeps only sums. Each core takes its own blocks.

# %% tags=["hide-input"]
say(
    f"Each time is of {stored['iterations']} iterations or epochs; 10 for the online SOM and "
    "for clusters of Iris. The prototypes must agree to 8 decimals, except where † marks "
    "another algorithm. **Peak MB** is the memory that Python's `tracemalloc` sees during a "
    "fit, beyond the data: ours, and then the rival's."
)
race_table(
    [r | {"rival": r["rival"] + " †" * (not r["agrees"])} for r in races],
    "Peak MB",
    lambda r: " / ".join(f"{mb:.{2 if mb < 1 else 0}f}" for mb in r["peak_mb"]),
)

# %% [markdown]
# ### Where an aim was missed
#
# A profiler ran each such fit on one thread. The last column names the three source files in
# which it spent longest, counting the time of the NumPy calls that they make.

# %%
missed = []
for race in fits + stored["many"] + races:
    if "profile" in race:  # kept only for a race that missed its aim
        over_aim = np.median(race["ratios"]) / race["target"]
        files = ", ".join(f"`{k}` {share:.0%}" for k, share in race["profile"].items())
        missed.append([f"{race['work']}; *{race['rival']}*", f"{over_aim:.2f}", files])
table(["Work; *rival*", "Ratio over aim", "Shares of our time"], missed)

# %% [markdown]
# ## Every method, on your kind of table
#
# These are whole default fits, with no rival. *Small* is Wine, *wide* is Fashion, and the
# other two are overlapping blobs. The last column is the worst that float32, weights or 10%
# missing values did to the time of a fit, on the three large tables.

# %%
sizes = {row["table"]: row["size"] for row in stored["survey"]}
calls = {(row["method"], row["table"]): row["seconds"] for row in stored["survey"]}
methods = [name for name in dict.fromkeys(name for name, _ in calls) if name]


def worst_variant(name):
    """Return the most that float32, weights or missing values slowed a method's fit."""
    factor, variant = max(
        (times[variant] / times["fit"], variant)
        for times in (calls[name, kind] for kind in sizes if kind != "small")
        for variant in times.keys() & {"float32", "weights", "gaps"}
    )
    return f"×{factor:.1f}, {variant}".replace("gaps", "missing values")


heads = [f"{kind.title()}: {n:,}×{d}" for kind, (n, d, _, _) in sizes.items()]
lines = [["*Clusters; map*", *(f"*{C}; {s}×{s}*" for *_, C, s in sizes.values()), ""]]
for name in methods:
    fitting = [duration(calls[name, kind]["fit"]) for kind in sizes]
    lines.append([name, *fitting, worst_variant(name)])
table(["Method", *heads, "At worst"], lines)

# %% [markdown]
# The other calls follow, on the same rows. Where several methods have a call, we give the
# slowest of them. Because trustworthiness and continuity rank all pairs, they got at most
# 5,000 rows. The graph has four times the clusters, up to 100.


# %%
def slowest(call, kind):
    t, name = max((calls[m, kind].get(call, 0), m) for m in methods)
    return f"{duration(t)}, {name}"


lines = []
for call in ("predict", "transform", "predict_proba"):
    lines.append([f"`{call}`", *(slowest(call, kind) for kind in sizes)])
for call in calls["", "small"]:  # these belong to no method
    lines.append([f"`{call}`", *(duration(calls["", kind][call]) for kind in sizes)])
table(["Call", *map(str.title, sizes)], lines)

# %% [markdown]
# ### Ten times the rows
#
# A method on vectors should take about ten times as long for ten times the rows. A whole fit
# can do better, since its start is found on a sample. It can also do worse, as when the search for
# neighbours in RSCM, RMCM and RMCM2 grows faster than the rows. These fits go from 30,000 rows
# of the tall table to all 300,000.

# %%
table(
    ["Method", "Times as long"],
    [[row["method"], spread(row["ratios"])] for row in stored["whole_growth"]],
)
each = {row["method"]: np.median(row["ratios"]) for row in stored["growth"]}
least, most = min(each, key=each.get), max(each, key=each.get)

# %% tags=["hide-input"]
say(
    "One iteration, from 50,000 to 500,000 rows in 3 dimensions, took from "
    f"{each[least]:.1f} times as long ({least}) to {each[most]:.1f} ({most}). The radius "
    "$\\delta$ shrank, so that a point kept about 10 neighbours."
)

# %% [markdown]
# ### One object at a time
#
# The [type-I](../objective/rough-type-1.ipynb) and
# [non-metric](../objective/rough-non-metric.ipynb) methods sum over pairs of points, which
# would be $O(n^2)$. Running sums bring a sweep down to $O(nCd)$, like k-means. These times
# are on 100,000×8 with $C = 5$.

# %%
table(
    ["Method", "A sweep", "Share in the one-by-one loop"],
    [
        [row["method"], duration(row["seconds"]), f"{row['sequential']:.0%}"]
        for row in stored["sweeps"]
    ],
)

# %% [markdown]
# The last column, from a profiler, shows where the time goes. k-means treats its points
# independently, so it can use every core, and several points in each instruction. In a
# sweep, however, each object must see the moves of those before it, which leaves one core and one
# object at a time, with three sums over the features where k-means has one. The fuzzy and
# entropy forms add powers or exponentials for each cluster.
#
# ### Memory, precision and the first call

# %% tags=["hide-input"]
(million,), (single,), (placing,) = map(stored.get, ("million", "precision", "placing"))
uses = [
    f"{name.replace('_', ' ')} ({duration(t)})"
    for name, t in million["seconds"].items()
]
compiling = [row["seconds"] for row in stored["compilation"]]
say(
    "- **A million rows.** Default SOM-OLP on 1,000,000×16 blobs with a 32×32 map has 8 GB of "
    f"memberships, and never holds them. The whole process peaked at "
    f"{million['peak_mb']:.0f} MB, through these calls: {'; '.join(uses)}.\n"
    f"- **Out of sample.** SOM-OLP's `transform` places 50,000×16 new rows on a 16×16 map in "
    f"{duration(placing['seconds'])}.\n"
    "- **float32** data stay float32, and an iteration of SOM-OLP takes "
    f"{spread(single['ratios'], 2)} of the time. The blocks' sums are added in float64.\n"
    "- **The first call** after an install compiles the loops that it needs. That took "
    f"from {min(compiling):.0f} to {max(compiling):.0f} s, by method, and is in none of "
    "the times above. The result is kept on disk."
)

# %% [markdown]
# ## A map of 70,000 pictures
#
# Fashion-MNIST has 70,000 grey pictures of clothes, each 28×28 pixels, in ten classes. We
# give the pixels to SOM-OLP with its defaults, and keep the classes only to check.
#
# **Unless you set `fashion`, this map is a stored one.** To make it again, get the four IDX
# files, which Debian's package `dataset-fashion-mnist` has, and run:
#
# ```sh
# protolab run speed -p fashion /usr/share/datasets/fashion-mnist
# ```


# %%
def read_idx(kind, dimensions):
    """Join the training and test files. After a short header, they are plain bytes."""
    paths = (
        Path(fashion, f"{part}-{kind}-idx{dimensions}-ubyte.gz")
        for part in ("train", "t10k")
    )
    data = (gzip.decompress(path.read_bytes())[4 + 4 * dimensions :] for path in paths)
    return np.frombuffer(b"".join(data), dtype=np.uint8)


if fashion:
    classes = read_idx("labels", 1)
    pixels = read_idx("images", 3).reshape(len(classes), 28 * 28).astype(np.float32)
    started = time.perf_counter()
    model = SOMOLP((16, 16)).fit(pixels)
    made = {
        "seconds": time.perf_counter() - started,
        "iterations": model.n_iter_,
        "positions": model.embedding_.astype(np.float16),
        "prototypes": model.cluster_centers_.round().astype(np.uint8),
        "classes": classes,
    }
    np.savez_compressed(export_file("fashion-map.npz"), **made)
else:
    with np.load(data_file("fashion-map.npz")) as file:
        made = dict(file)

# %% [markdown]
# Have two coordinates kept what matters in 784 pixels? To find out, we guess the class of each of
# the 10,000 test pictures from the training pictures that lie nearest to it on the map. The map
# has seen the pixels of both, but no class.

# %%
names = ["T-shirt", "Trouser", "Pullover", "Dress", "Coat"]
names += ["Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"]
V, classes = made["positions"].astype(float), made["classes"]
train, test = slice(-10_000), slice(-10_000, None)
guesses = KNeighborsClassifier(5).fit(V[train], classes[train]).predict(V[test])
truth = classes[test]
right = np.bincount(truth, guesses == truth) / np.bincount(truth)  # by class

# %% tags=["hide-input"]
fig, (ax,) = plot.panels("The prototypes", height=6.2)
fig.set_figwidth(6.4)
plot.images(made["prototypes"], Lattice((16, 16)), (28, 28), ax=ax)
show(
    fig,
    "Each node's prototype as a picture. Follow a row, and watch one shape turn into the next.",
)

show(
    plot.class_densities(V, classes, names, columns=5),
    "Where each class lies on the same map; darker is denser. Look for classes that have a "
    "region to themselves, and for those that share one.",
)
where = "" if fashion else ", on two cores of an AMD EPYC"
say(
    f"Fitting all {len(V):,} pictures took {made['seconds']:.0f} s{where}, for the "
    f"annealed start and {made['iterations']} more iterations. From its two coordinates "
    "alone, a vote of the 5 nearest training pictures names the class of "
    f"{right.mean():.0%} of the test pictures. That ranges from {right.max():.0%} for "
    f"*{names[right.argmax()]}* to {right.min():.0%} for *{names[right.argmin()]}*."
)

# %% [markdown]
# The pictures and their classes are Zalando's, under the MIT licence (Xiao, Rasul and
# Vollgraf, 2017).
#
# ## Recap
#
# - Every method here costs $O(nCd)$ an iteration on vectors, and Heskes's $O(nC^2)$ comes
#   only from how its formula is written.
# - Read an exponent as a slope on logarithmic axes, and only at large sizes.
# - A whole fit is mostly the search for a start, and a sample will do for that. The
#   iterations gain from working in blocks, except where objects move one at a time.

# %% [markdown] slideshow={"slide_type": "slide"}
# # Barcodes
#
# The [last chapter](prototype-graph.ipynb) counted loops at one slack, and in a small sample the
# count was often wrong. <span>Too little slack breaks a real loop of the nerve or leaves
# a false one open, and too much fills everything. Must we choose a slack at all?</span>
#
# In this chapter you will
#
# - follow each loop from its birth to its death, and compute its bar from scratch;
# - see that the talk's prototype graph is a *witness complex*, a standard tool of
#   topological data analysis;
# - look for a loop in 256 dimensions, against older methods and two controls.

# %% tags=["parameters"]
n_points = 240  # in each sample of a shape, from 50 to 5,000
n_trials = 30  # fresh samples of each shape, at least 1
seed = 0  # for those samples, at least 0
remake = False  # True runs the whole study of turned digits, which takes minutes

# %%
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import ndimage, stats
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.metrics import euclidean_distances

from protolab import KMeans, datasets, plot
from protolab.comparison import compare, worded
from protolab.graph import filtration_barcode, loop_barcode
from protolab.lesson import claim, exercise, expect, say, show, table, verify
from protolab.lesson.studies import stored_study
from protolab.rough import upper_approximation

plot.use_style()

# %% tags=["hide-input"]
if not 50 <= n_points <= 5000:
    raise ValueError(f"n_points must be from 50 to 5,000; got {n_points}.")
if n_trials < 1:
    raise ValueError(f"n_trials must be at least 1; got {n_trials}.")
if seed < 0:
    raise ValueError(f"seed must be at least 0; got {seed}.")


# %%
def prototypes_of(X, C):
    return KMeans(C, n_init=1, random_state=0).fit(X).cluster_centers_


X = datasets.make_ring(n_points, noise=0.15, random_state=seed)  # a thick ring
b = prototypes_of(X, 20)
bars = loop_barcode(X, b)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Follow each loop through all the slacks"}
slacks = [0.05, 0.2, 0.4, 0.9]
fig, axes = plot.panels(*(f"β = {slack}" for slack in slacks), height=4)
grid = fig.add_gridspec(2, 4, height_ratios=[1.2, 1])
for k, ax in enumerate(axes):
    ax.set_subplotspec(grid[0, k])
for ax, slack in zip(axes, slacks):
    members = [np.flatnonzero(row) for row in upper_approximation(X, b, beta=slack)]
    ax.scatter(*X.T, s=3, color=plot.GREY, linewidths=0)
    for trio in {trio for row in members for trio in combinations(row, 3)}:
        ax.fill(*b[list(trio)].T, color=plot.COLOURS[4], lw=0, ls="-", zorder=0)
    for edge in {edge for row in members for edge in combinations(row, 2)}:
        ax.plot(*b[list(edge)].T, "-", color=plot.INK, linewidth=0.7)
    ax.scatter(*b.T, marker="*", s=45, color=plot.INK, zorder=3)
    ax.set_aspect("equal")
    ax.set_axis_off()
below = plot.barcode(bars, ax=fig.add_subplot(grid[1, :]))
below.set_xlim(0, max(1, bars.max(initial=0)))
for slack in slacks:
    below.axvline(slack, color=plot.INK, linewidth=0.8, linestyle=":")
show(
    fig,
    "The nerve of a thick ring as the slack grows, with its filled triangles shaded. Below "
    "is its barcode. <span>Each loop is a bar over the slacks at which it exists.</span> The dotted lines mark the four "
    "pictures, and each crosses one bar for each of that picture's loops.",
    name="filtration",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Every edge and triangle has a birth"}
# ## Filtrations and bars
#
# Hold the prototypes still. Throughout this chapter they are those of k-means, which is
# rough c-means with no slack. <span>Point $i$ enters cluster $c$ when the slack reaches its gap,
# $g_{ci} = d_{ci} - d_i^{\min}$, the extra distance beyond its nearest prototype.
# An edge or a triangle, $\sigma$, appears as soon as one
# point, its witness, has entered all of its clusters:</span>
#
# $$
# \beta_\sigma = \min_i \, \max_{c \in \sigma} \, g_{ci} .
# $$

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The growing nerve is a filtration"}
# <span>As the slack grows, nothing ever leaves the nerve, and no triangle comes before its sides.</span>
#
# <span>A complex that grows in this way is a **filtration**, and the number that drives it is the
# *filtration value*, or **level** for short.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A bar runs from birth to death"}
# <span>A loop is **born** when an edge closes it, and **dies** when triangles cover it.</span> The length
# of its bar is its **persistence**, and the study of such bars is **persistent homology**.
#
# <span>If triangles fill the space between two loops, they become one, and we say that the younger
# has died. This is the **elder rule**.</span>

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Which loop does a triangle kill?
#
# We [counted loops](prototype-graph.ipynb#loops-as-a-rank) by the rank of the boundary matrix,
# whose rows are the rims of the triangles. <span>The elimination that counts the loops also
# finds the bars, if we number the edges by age and take the triangles as they appear.</span>
#
# <span>A new triangle's rim is a closed walk, which is now covered. Look at its *youngest* edge.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Cancel the youngest edge until it is new"}
# - <span>If no row kept so far has the same youngest edge, the loop born with that edge
#   dies now. Keep the rim as a new row.</span>
# - <span>If one has, subtract a multiple of it to cancel that edge, and look again.</span> What is left
#   is a closed walk of older edges, and it is covered too.
# - <span>If nothing is left, the triangle covers nothing new.</span>
#
# ## From scratch
#
# A filtration is a dictionary from each edge and triangle to the level at which it is born.


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the births"}
def groups(C, size):
    return list(combinations(range(C), size))


def births(entry, size):
    """Return when each group of clusters meets, if point i enters c at entry[i, c]."""
    faces = groups(entry.shape[1], size)
    levels = entry.T.copy()[np.array(faces)].max(axis=1).min(axis=1)
    return dict(zip(faces, levels.tolist()))


def nerve(entry):
    return births(entry, 2) | births(entry, 3)


def gaps(d):
    return d - d.min(axis=1, keepdims=True)


# %% slideshow={"slide_type": "slide", "headline": "From scratch: the bars"}
def barcode(born):
    """Return the (birth, death) of each loop that is filled in the end."""
    faces = sorted(born, key=born.get)
    edges = [face for face in faces if len(face) == 2]
    column = {edge: age for age, edge in enumerate(edges)}
    rows, bars = {}, []  # rows are kept under their youngest edge
    for c, k, j in (face for face in faces if len(face) == 3):
        rim = np.zeros(len(edges))
        rim[[column[c, k], column[k, j], column[c, j]]] = 1, 1, -1
        while rim.any():
            youngest = np.flatnonzero(rim)[-1]
            if youngest not in rows:
                rows[youngest] = rim / rim[youngest]
                bars.append((born[edges[youngest]], born[c, k, j]))
                break
            rim -= rim[youngest] * rows[youngest]
    return [(birth, death) for birth, death in bars if birth < death]


# %% [markdown]
# The library has two quicker versions: `filtration_barcode` takes any such dictionary, and
# `loop_barcode` goes straight from the points and the prototypes.

# %%
born = nerve(gaps(cdist(X, b)))
ours = sorted(barcode(born))
np.testing.assert_allclose(ours, sorted(filtration_barcode(born).tolist()))
np.testing.assert_allclose(ours, sorted(loop_barcode(X, b).tolist()))
lengths = ", ".join(f"{death - birth:.2f}" for birth, death in bars)
say(f"All three agree. The bars' lengths are {lengths}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Trust the long bars
#
# A missing witness delays a birth or a death a little. That can change the count at one
# slack, but it hardly changes the length of a bar. So take the last chapter's three shapes.
# <span>To count a shape's loops, count the bars longer than 0.5, half the radius of the rings. We compare
# that with the count at the talk's slack, and at the slack that does best on these very samples.</span>

# %%
shapes = {  # how to draw a sample, how many prototypes, how many loops
    "Ring": (datasets.make_ring, 12, 1),
    "Figure eight": (datasets.make_figure_eight, 20, 2),
    "Disc": (datasets.make_disc, 16, 0),
}
candidates = np.arange(1, 21) / 20
at_slack = {name: np.zeros(len(candidates), dtype=int) for name in shapes}
by_length = dict.fromkeys(shapes, 0)
for (name, (make, C, truth)), trial in product(shapes.items(), range(n_trials)):
    Z = make(n_points, random_state=seed * n_trials + trial)
    birth, death = loop_barcode(Z, prototypes_of(Z, C)).T
    at_slack[name] += [((birth <= s) & (s < death)).sum() == truth for s in candidates]
    by_length[name] += (death - birth > 0.5).sum() == truth

talk, best = candidates.searchsorted(0.15), sum(at_slack.values()).argmax()

# %% tags=["hide-input"] slideshow={"slide_type": "fragment"}
table(
    [
        f"Right, of {n_trials}",
        r"At $\beta$ = 0.15",
        rf"At the best $\beta$, {candidates[best]:g}",
        "By long bars",
    ],
    [
        [name, at_slack[name][talk], at_slack[name][best], by_length[name]]
        for name in shapes
    ],
)

# %% [markdown]
# A well-chosen slack can do as well as the bars, but we chose it by knowing the answers. A count
# at one slack gives no sign of how near it is to changing, whereas the barcode shows the whole
# range over which it holds. We still need one number, the least length that counts.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Topologists let points witness landmarks"}
# ## The nerve is a witness complex
#
# The talk offers its graph as a concept. Topologists use the same construction for another
# reason: a complex with a node for every point is too large to compute. So de Silva
# and Carlsson (2004) take a few **landmarks** as the nodes, and let the points testify which
# of them belong together. We use the form in the library GUDHI.
# <span>A point $x$ is a **strong witness** of a set $\sigma$ of landmarks, *relaxed* by $\beta$, if</span>
#
# $$
# \|x - b_c\|^2 \le \|x - b_k\|^2 + \beta^2
# $$
#
# <span>for every $c$ in $\sigma$ and every landmark $k$. The sets that have such a witness form the
# **relaxed strong witness complex**.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "The nerve is a witness complex"}
# <span>The inequality holds for every $k$ just when it holds for the nearest. That is ExRCM's test
# with $\alpha = 1$ and $p = 2$.</span>
#
# <span>**The nerve of ExRCM is the relaxed strong witness complex, with the prototypes as its
# landmarks.**</span> What rough c-means adds is a way to move the landmarks.

# %%
d = cdist(X, b)
entry = np.sqrt(gaps(d**2))  # the slack at which ExRCM admits each point, at p = 2
from_exrcm = {face for face, level in nerve(entry).items() if level <= 0.6}

testifies = (d[:, :, None] ** 2 <= d[:, None, :] ** 2 + 0.6**2).all(axis=2)  # [i, c]
witnessed = {face for face in born if testifies[:, face].all(axis=1).any()}
np.testing.assert_allclose(filtration_barcode(nerve(entry)), loop_barcode(X, b, p=2))

# %% tags=["hide-input"]
claim(
    r"ExRCM's nerve at $\alpha = 1$ and $p = 2$ is the relaxed strong witness complex.",
    rf"On the thick ring at $\beta$ = 0.6, the complex has {len(witnessed)} edges and "
    f"triangles, and the nerve differs from it in {len(witnessed ^ from_exrcm)}. The "
    "library's tests also compare the two, and their barcodes, with GUDHI's own.",
    computed=len(witnessed ^ from_exrcm),
    expected=0,
    source="This book",
    kind="theorem",
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Three rough filtrations"}
# ## Rival filtrations
#
# <span>The talk also proposes [RMCM2](rmcm2.ipynb), whose level is the radius $\delta$. Hold the
# labels still, and a point enters cluster $c$ when $\delta$ reaches the nearest point with
# that label.</span>
#
# <span>The other two rough filtrations grow by slack: Lingras's rule ($p = 1$), and ExRCM, which from
# here on means $p = 2$.</span>

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Two rivals from competitive Hebbian learning"}
# An older relative is the **competitive Hebbian learning** of Martinetz and Schulten (1994).
# <span>*Each point joins its two nearest prototypes by an edge.*</span> That gives one graph, and it would
# be unfair to set one graph against a whole barcode. <span>We let the graph grow, in two ways.</span>
#
# - <span>**By slack.** A point also joins any prototypes within a slack of its *second* nearest.</span>
#   This is de Silva and Carlsson's *lazy* witness complex. (If we measured the slack from the
#   nearest prototype instead, we would get the edges of Lingras's rule.)
# - <span>**By votes.** The edges with the most witnesses come first.</span> An edge that has $W$ of the
#   $n$ points as witnesses is born at the level $\ln\bigl((n + 1)/(W + 1)\bigr)$.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A third rival needs no witnesses"}
# The simplest rival of all uses no witnesses. <span>The **Vietoris–Rips** filtration joins two
# prototypes when the level reaches the distance between them.</span>
#
# <span>These three rivals define only edges, so each fills a triangle as soon as it has all three
# sides. That is called a **flag complex**.</span>


# %%
def flag(edges, C):
    """Add each triangle at the birth of its last side."""
    return edges | {
        (c, k, j): max(edges[c, k], edges[k, j], edges[c, j])
        for c, k, j in groups(C, 3)
    }


def filtrations(X, b):
    """Return all six, by name."""
    C, d = len(b), cdist(X, b)
    labels, second = d.argmin(axis=1), np.sort(d, axis=1)[:, [1]]
    apart = euclidean_distances(X)
    to_label = np.column_stack([apart[:, labels == c].min(axis=1) for c in range(C)])
    two_nearest = (d <= second).astype(int)
    by_votes = np.log((len(X) + 1) / (two_nearest.T @ two_nearest + 1))
    between = cdist(b, b)
    return {
        "Lingras": nerve(gaps(d)),
        "ExRCM": nerve(np.sqrt(gaps(d**2))),
        "RMCM2": nerve(to_label),
        "Hebbian by slack": flag(births((d - second).clip(0), 2), C),
        "Hebbian by votes": flag({e: by_votes[e].item() for e in groups(C, 2)}, C),
        "Rips": flag({e: between[e].item() for e in groups(C, 2)}, C),
    }


# %% [markdown] slideshow={"slide_type": "slide"}
# ## A loop in many dimensions
#
# In the plane we could have seen the loops for ourselves. Here is a real test. <span>Turn a picture of a
# handwritten digit. Each angle gives a point with one coordinate for each pixel, and a full turn
# gives a closed curve.</span>
#
# <span>Part of a turn gives an open arc. That is a **control**.</span> A method that finds a loop there is
# making it up. <span>The easy control is a third of a turn, and the hard one three quarters.</span>
# So each original picture gives three samples, of 360 points each. We try them all both clean
# and with noise added to every pixel.

# %%
digits = load_digits()
noises = {"Clean": 0.0, "Noisy": 0.3}  # standard deviations, where full ink is 1
turns = {"full": 1, "easy": 1 / 3, "hard": 3 / 4}


def turned(picture, angles):
    """Return a row of 16 × 16 pixels, from 0 to 1, for each angle."""
    side = np.linspace(-5, 5, 16)  # wide enough to hold the corners as they turn
    grid = side[:, None] + 1j * side  # as complex numbers, which a product turns
    at = np.outer(np.exp(1j * np.array(angles)), grid) + (3.5 + 3.5j)
    image = digits.images[picture] / 16
    return ndimage.map_coordinates(
        image, [at.real, at.imag], order=1, mode="grid-constant"
    )


def sample_turn(picture, share, noise):
    """Draw 360 angles from this share of a turn, add noise, and scale to radius 1."""
    rng = np.random.default_rng(picture)
    Z = rng.normal(turned(picture, rng.uniform(0, 2 * np.pi * share, 360)), noise)
    return Z / np.sqrt(Z.var(axis=0).sum())


# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Each picture is one point in 256 dimensions"}
rng, eighths = np.random.default_rng(0), np.arange(8) * np.pi / 4
strips = [turned(4, eighths), turned(1, eighths), rng.normal(turned(4, eighths), 0.3)]
fig, axes = plot.panels("A 4", "A 1", "The 4 with noise", columns=1, height=0.95)
for ax, strip in zip(axes, strips):
    ax.imshow(np.hstack(strip.reshape(8, 16, 16)), cmap="gray_r", vmin=0, vmax=1)
    ax.set_axis_off()
show(
    fig,
    "A full turn in eight steps. Each picture is one point in 256 dimensions. <span>The 1 looks "
    "almost the same after half a turn, so its curve runs close beside itself.</span>",
)

# %% [markdown]
# ### A fair contest
#
# All six filtrations get the same samples and the same prototypes. To tell whether a barcode
# has no long bar, one, or more, we need only the lengths of its two longest.

# %%
sizes = [8, 16, 32]  # numbers of prototypes
keys = ["picture", "noise", "C", "method"]
by_digit = [np.flatnonzero(digits.target == digit) for digit in range(10)]
tuning = np.concatenate([pictures[:5] for pictures in by_digit])
testing = np.concatenate([pictures[15::8][:20] for pictures in by_digit])


def two_longest(born):
    lengths = np.diff(filtration_barcode(born)).ravel().round(4).tolist()
    return [*lengths, 0, 0][:2]


def survey(pictures, noises):
    """Return each turn's longest bar, and the full turn's second longest."""
    rows = {}
    for picture, noise, (turn, share) in product(pictures, noises, turns.items()):
        Z = sample_turn(picture, share, noise)
        for C in sizes:
            for method, born in filtrations(Z, prototypes_of(Z, C)).items():
                row = rows.setdefault((picture, noise, C, method), {})
                row[turn], second = two_longest(born)
                if turn == "full":
                    row["second"] = second
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(keys).reset_index()


# %% [markdown]
# The whole study takes minutes, so its table ships with the book, and here we run a slice
# of it again as a check. `protolab run barcodes -p remake True` makes all of it.

# %%
study = stored_study(
    "turned-barcodes.csv",
    whole=lambda: survey([*tuning, *testing], noises.values()),
    part=lambda: survey([4], [0.3]),
    keys=keys,
    tolerances=dict.fromkeys([*turns, "second"], 2e-4),
    remake=remake,
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "A fair contest"}
# <span>A method gets a picture **right** if its full turn has exactly one long bar, and its controls
# have none.</span>
#
# <span>Each method tunes the number of prototypes, $C$, and the length that counts as long, on 5 pictures
# of every digit, and is then tested on 20 others.</span> We hold the contest twice: with the easy control
# alone, and with both.

# %%
thresholds = np.array([0, *np.geomspace(0.01, 6, 80)])
contests = {"easy control": ["easy"], "both controls": ["easy", "hard"]}
methods = list(study.method.unique())
rough, rivals = methods[:3], methods[3:]
tables = {key: rows.set_index("picture") for key, rows in study.groupby(keys[1:])}


def is_right(rows, controls, least):
    """Return a table of pictures by thresholds."""
    unwanted = rows[["second", *controls]].to_numpy().max(axis=1, keepdims=True)
    return (unwanted <= least) & (least < rows[["full"]].to_numpy())


def tuned(noise, method, controls):
    """Return the best C and threshold. Of several as good, take the middle one."""
    by_size = [tables[noise, C, method].loc[tuning] for C in sizes]
    wins = np.array(
        [is_right(rows, controls, thresholds).sum(axis=0) for rows in by_size]
    )
    winners = np.argwhere(wins == wins.max())
    size, threshold = winners[len(winners) // 2]
    return sizes[size], thresholds[threshold]


right, invented, chosen = {}, {}, {}
for case in product(noises, contests, methods):
    kind, contest, method = case
    chosen[case], least = tuned(noises[kind], method, contests[contest])
    rows = tables[noises[kind], chosen[case], method].loc[testing]
    right[case] = is_right(rows, contests[contest], least).ravel()
    invented[case] = (rows["hard"] > least).to_numpy()
right, invented = 100 * pd.DataFrame(right), 100 * pd.DataFrame(invented)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "Noise and a hard control defeat every method"}
fig, axes = plot.panels(
    *(f"{kind} pictures" for kind in noises), share=True, height=3.6
)
for ax, kind in zip(axes, noises):
    for k, contest in enumerate(contests):
        scores, y = right[kind][contest], np.arange(len(methods)) + 0.3 * k - 0.15
        for height, method in zip(y, methods):
            test = stats.binomtest(np.count_nonzero(scores[method]), len(testing))
            ax.hlines(height, *100 * np.array(test.proportion_ci()), plot.COLOURS[k])
        style = {"marker": plot.MARKERS[k], "color": plot.COLOURS[k], "label": contest}
        ax.scatter(scores.mean()[methods], y, **style)
    ax.axhline(len(rough) - 0.5, color=plot.GREY, linewidth=0.8)
    ax.set(xlim=(0, 102), ylim=(5.6, -0.6), xlabel="test pictures right (%)")
    ax.set_yticks(range(len(methods)), methods)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    fig,
    f"The share of {len(testing)} test pictures that each filtration gets right, with 95% "
    "intervals. <span>The rough filtrations are above the line, and their rivals below it.</span>",
    name="turned-digits",
)

# %% [markdown]
# Now compare each rough filtration with the best rival, [paired](../practice/comparing-methods.ipynb#pair-the-scores)
# picture by picture. We pick that rival after seeing its test score, which favours it.

# %%
best_rival, differences = {}, {}
for kind, contest in product(noises, contests):
    scores = right[kind][contest]
    best_rival[kind, contest] = scores[rivals].mean().idxmax()
    for method in rough:
        differences[kind, contest, method] = (
            scores[method] - scores[best_rival[kind, contest]]
        )
leads = compare(differences)

# %% tags=["hide-input"] slideshow={"slide_type": "slide", "headline": "ExRCM is never significantly behind the best rival"}
cells = worded(leads, digits=1, bold=True)
table(
    ["Pictures", "Best rival", *rough],
    [
        [", ".join(case), rival, *(cells[*case, m] for m in rough)]
        for case, rival in best_rival.items()
    ],
)
say(
    "<span>Each lead is in percentage points, with its 95% interval. Bold ones are significant after "
    f"[Holm's correction](../practice/comparing-methods.ipynb#many-comparisons) for all {len(leads)}.</span>"
)
score = right.mean().sort_index()
hardest = score["Noisy", "both controls"].max()


def percent(contest):
    clean, noisy = (score[kind, contest, "ExRCM"] for kind in noises)
    return f"{clean:.1f}% of clean and {noisy:.1f}% of noisy pictures"


def significant(sign):
    cases = leads.index[leads["sign"] == sign]
    named = [
        f"{m} on {kind.lower()} pictures ({contest})" for kind, contest, m in cases
    ]
    return ", ".join(named) or "none"


claim(
    "As a concept, the overlaps between clusters could reveal the topology of the data.",
    f"In 256 dimensions, ExRCM's long bars are right for {percent('easy control')} with the "
    f"easy control, and for {percent('both controls')} with both. Significantly ahead of "
    f"the best rival: {significant(1)}. Significantly behind it: {significant(-1)}. With "
    f"noise and both controls, no method is right for more than {hardest:.0f}%.",
    computed=[hardest < 50, *leads["sign"]],
    expected=[True, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, 0, 0],
    verdict="holds with a qualification",
    kind="experiment",
)
say(
    "The intervals cover the luck of the test pictures, but not that of the tuning. That chose "
    f"the largest $C$ on offer in {[*chosen.values()].count(max(sizes))} of {len(chosen)} cases, so "
    "more prototypes might change the ranking. And we check only that there is one loop, not "
    "where it runs."
)

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: a long bar is not always a loop"}
# ## Where it fails
#
# ### A long bar is not always a loop
#
# <span>Suppose that we tune with the easy control alone. How often does each
# method then report a loop in three quarters of a turn?</span> A 0, 1 or 8 often looks nearly the
# same upside down, and for such a picture that arc really does come back close to itself. So we
# also split the pictures into a *more alike* half and a *less alike* half. <span>Likeness is the
# correlation between a picture and itself upside down.</span>

# %% slideshow={"slide_type": "fragment"}
likeness = np.array([np.corrcoef(turned(p, [0, np.pi]))[0, 1] for p in testing])
alike = likeness > np.median(likeness)
rows = []
for method in methods:
    clean, noisy = (invented[kind, "easy control", method] for kind in noises)
    parts = clean, noisy, noisy[alike], noisy[~alike]
    rows.append([method, *(f"{part.mean():.0f}%" for part in parts)])
table(["False loops", "Clean", "Noisy", "Noisy, more alike", "Noisy, less alike"], rows)

# %% [markdown]
# The more alike half gives more false loops, but the other half has them too. Once the level is
# high enough for an edge to bridge an arc's opening, the filtration sees a loop, as Exercise 3
# shows. So choose a control that is easy to mistake for a loop.

# %% [markdown] slideshow={"slide_type": "slide", "headline": "Where it fails: one stray point"}
# ### One stray point
#
# Moving the points a little changes the bars a little (Exercise 4), but *adding* a point can
# change them entirely. <span>A point at the centre of a ring has nearly the same distance from every
# prototype, so it witnesses every triangle at a small slack.</span> The
# [last chapter's exercises](prototype-graph.ipynb#exercises) have a remedy.

# %% slideshow={"slide_type": "fragment"}
ring = datasets.make_ring(n_points, random_state=seed)
centres, stray = prototypes_of(ring, 12), np.vstack([ring, [0, 0]])
without, with_stray = (
    np.diff(loop_barcode(Z, centres)).max(initial=0) for Z in (ring, stray)
)
say(
    f"<span>One point in {len(stray)} takes the longest bar from a length of {without:.2f} to "
    f"{with_stray:.2f}.</span>"
)

# %% [markdown]
# ## Exercises
#
# ### 1. By hand: two bars (easy)
#
# The sides 01, 12, 23 and 03 of a square are born at the levels 1, 2, 3 and 4, and its
# diagonal 02 at 5. The triangle 012 is filled at 6, and 023 at 9. Find the bars.

# %% [markdown] tags=["hint"]
# **Hint.**
# Which edges close a loop? Which is the youngest edge in the rim of 012?

# %% [markdown] tags=["solution"]
# **Solution.**
# The edges 03 and 02 close loops. The rim of 012 ends in 02, so that loop lasts from 5 to 6.
# The rim of 023 also ends in 02. Cancel it with the first rim, and the square is left, whose
# youngest edge is 03. So the older loop lasts from 4 to 9.

# %% tags=["solution"]
square = {
    (0, 1): 1,
    (1, 2): 2,
    (2, 3): 3,
    (0, 3): 4,
    (0, 2): 5,
    (0, 1, 2): 6,
    (0, 2, 3): 9,
}
assert barcode(square) == [(5, 6), (4, 9)]
say(f"`barcode` gives {barcode(square)}.")

# %% [markdown]
# ### 2. Let the bars choose (medium)
#
# Can we do without a threshold? Sort the lengths from the longest down, put a 0 at the end,
# and cut where they drop the most. Code that rule. For which of our shapes must it fail?


# %% tags=["exercise", "hide-input", "remove-cell"]
# Random cases for the check below. Run this cell, but opening it gives the answer away.
def random_count_long(rng, n):
    drops = (rng.permutation(9)[:n] + 1) / 4
    lengths, birth = rng.permutation(drops.cumsum()), rng.integers(0, 30, n)
    return (np.column_stack([birth, birth + lengths]),), n - drops.argmax()


# %% tags=["exercise"]
def count_long(bars):
    """Return how many bars come before the largest drop in length.

    bars has one or more rows (birth, death), in any order.
    """
    return ...


def check_count_long(count_long):
    expect(
        count_long(np.array([[0.0, 1], [2, 9], [1, 9], [7, 9], [5, 8]])),
        2,
        "for bars of lengths 1, 7, 8, 2 and 3",
        {"Count the bars above the drop.": 3, "Sort the lengths, and count from 1.": 1},
    )
    expect(
        count_long(np.array([[0.0, 6], [1, 6]])),
        2,
        "for bars of lengths 6 and 5",
        {"The last drop is to 0.": 1},
    )


exercise("count-long", count_long, check_count_long)

# %% [markdown] tags=["hint"]
# **Hint.**
# `np.diff` gives the steps between neighbours, and a drop is a negative step.

# %% [markdown] tags=["solution"]
# **Solution.**
# The rule never answers 0, so it fails on the disc whenever that has any bar at all. To say
# that there is no loop, you need a scale from outside the barcode, such as a control.


# %% tags=["solution"]
def count_long(bars):
    lengths = np.sort(bars[:, 1] - bars[:, 0])[::-1]
    return np.diff(lengths, append=0).argmin() + 1


verify(count_long)

# %% [markdown]
# ### 3. The loop in an arc (medium)
#
# Put many prototypes evenly along three quarters of the unit circle. At what level does the
# Vietoris–Rips filtration close a loop, and at about what level does it fill it? How does
# that bar differ from the whole circle's?

# %% [markdown] tags=["hint"]
# **Hint.**
# How far apart are the arc's ends? Which triangle round the centre has the shortest longest side?

# %% [markdown] tags=["solution"]
# **Solution.**
# The ends are $\sqrt 2$ apart, so the loop is born then. It dies when a triangle first covers
# the centre, and the best is the equilateral one, with sides of $\sqrt 3$. The whole circle's
# loop dies then too, but it is born almost at once. So look at where a bar begins, as well as at
# its length: a late birth warns that an edge may have bridged empty space.

# %% tags=["solution"]
angles = np.arange(24) * np.pi / 12
circle, rows = np.column_stack([np.cos(angles), np.sin(angles)]), []
for name, C in {"Three quarters": 19, "The whole circle": 24}.items():
    between = cdist(circle[:C], circle[:C]).round(9)  # equal distances stay equal
    found = filtration_barcode(flag({e: between[e] for e in groups(C, 2)}, C))
    rows += [[name, f"{birth:.3f}", f"{death:.3f}"] for birth, death in found]
table(["Prototypes on", "Birth", "Death"], rows)

# %% [markdown]
# ### 4. Why the bars are steady (hard)
#
# Keep the prototypes, and move every point by at most $\varepsilon$. Show that under Lingras's
# rule no edge or triangle changes its birth by more than $2\varepsilon$.

# %% [markdown] tags=["hint"]
# **Hint.**
# If every number in a list changes by at most $\varepsilon$, what happens to the least of them?

# %% [markdown] tags=["solution"]
# **Solution.**
# By the triangle inequality each $d_{ci}$ changes by at most $\varepsilon$, and so does their
# minimum. So a gap changes by at most $2\varepsilon$, and a maximum or a minimum of gaps can't
# change by more. The **stability theorem** of persistent homology carries this over to the bars:
# their ends move by at most $2\varepsilon$, and only bars no longer than $4\varepsilon$ can appear
# or vanish.

# %% tags=["solution"]
headings = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(X))
shaken = X + 0.05 * np.column_stack([np.cos(headings), np.sin(headings)])
before, after = (nerve(gaps(cdist(Z, b))) for Z in (X, shaken))
change = max(abs(after[face] - before[face]) for face in before)
assert change <= 2 * 0.05
say(rf"With $\varepsilon$ = 0.05, the largest change in a birth is {change:.3f}.")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - As the slack grows, the nerve is a filtration, and elimination pairs each loop's birth with
#   its death. <span>A long bar is a loop that does not depend on a lucky slack.</span>
# - <span>ExRCM's nerve at $\alpha = 1$ and $p = 2$ is the relaxed strong witness complex.</span>
# - On turned digits it is never significantly behind the best of three rivals, whereas
#   Lingras's rule falls behind in one contest. With noise, no method reliably tells a full turn
#   from three quarters of one.
# - <span>A long bar can come from an open arc, and one stray point can destroy a real one. Tune with
#   a control that is hard.</span>
#
# Here the links between prototypes were found afterwards. The [self-organizing
# map](../maps/som.ipynb) fixes them first, and keeps linked prototypes close together.
#
# **Sources.** Persistence and its algorithm are from
# [Edelsbrunner, Letscher and Zomorodian (2002)](https://doi.org/10.1007/s00454-002-2885-2), and
# witness complexes from [de Silva and Carlsson (2004)](https://doi.org/10.2312/SPBG/SPBG04/157-166).
# We know both at second hand: the relaxed strong complex is as the manual of
# [GUDHI](https://gudhi.inria.fr/python/latest/) defines it, and the lazy one as the source of
# JavaPlex does. Competitive Hebbian learning is from Martinetz and Schulten (1994), and its
# filtration by votes is our addition. The digits are scikit-learn's copy of those of Alpaydin (1998).

# The threshold is tested as it is printed, so rounding sometimes drops the k-th point.
# %% entry_slack
def entry_slack(D, alpha, p):
    unit = np.where(D > 0, D, 1)
    free = alpha * D.min(axis=1, keepdims=True)
    return unit * np.maximum((D / unit) ** p - (free / unit) ** p, 0) ** (1 / p)


# %% discounted_means
def discounted_means(X, upper, w, b):
    counts = upper.sum(axis=1)
    weights = upper.T * np.where(counts > 1, w / counts, 1)
    return [np.average(X, 0, u) if u.any() else old for u, old in zip(weights, b)]


# %% dent_share
import itertools


def dent_share(inside, Z):
    middles = [(x + y) / 2 for x, y in itertools.combinations(Z[inside(Z)], 2)]
    return np.mean(~inside(np.array(middles))) if middles else 0


# %% experiment
exponents = [1, 2, 4, 16]


def spend(D, k, p):
    beta = np.sort(np.sort(entry_slack(D, 1, p))[:, 1])[k - 1]
    return D**p <= D.min(axis=1, keepdims=True) ** p + beta**p, beta


def budget_c_means(X, b, k, p, w, n_steps):
    for _ in range(n_steps):
        upper, beta = spend(distances(X, b), k, p)
        b = np.array(discounted_means(X, upper, w, b))
    return b, beta


slacks = [budget_c_means(X, start, 50, p, 0.5, 10)[1] for p in exponents]

# %% break_it
for ruinous_k in range(1, len(X) + 1):
    upper = spend(distances(X, start), ruinous_k, 1)[0]
    if not upper[upper.sum(axis=1) == 1].any(axis=0).all():
        break
absurd_beta = min(np.hypot(*(start[1:] - start[0]).T))

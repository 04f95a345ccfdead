# %% rank_weights
def rank_weights(X, k):
    """Return P, of shape (n, n)."""
    X = np.asarray(X, dtype=float)
    gap = X[:, None] - X
    key = np.einsum("ijd,ijd->ij", gap, gap) - np.eye(len(X))
    rank = key.argsort(axis=1, kind="stable").argsort(axis=1)
    votes = np.maximum(k - rank, 0)
    return votes * (1 / votes.sum(axis=1, keepdims=True))


# %% approximations
def approximations(P, labels, n_clusters, t):
    """Return mu, lower and upper, each of shape (n, n_clusters)."""
    mu = np.einsum("ij,jc->ic", P, np.eye(n_clusters)[labels])
    others = mu @ (1 - np.eye(n_clusters))
    return mu, others <= t, mu > t


# %% relabel_costs
def relabel_costs(X, P, b, labels):
    """Return a table of shape (n, C). A negative entry means that J falls."""
    X, P, b = (np.asarray(table, dtype=float) for table in (X, P, b))
    old = b[labels]
    step = b - old[:, None]
    mass = P.sum(axis=0)
    pull = np.einsum("ij,ijd->jd", P, X[:, None] - old)
    # |x - new|² - |x - old|² = step · (step - 2 (x - old))
    return np.einsum("jcd,jcd->jc", step, mass[:, None, None] * step) - 2 * np.einsum(
        "jcd,jd->jc", step, pull
    )


# %% experiment
counts = [1, 5, 20, 60, 120]


def regret(X, b, k):
    """Return the number of labels that change, and the fall in J (at least 0)."""
    X, b = np.asarray(X, dtype=float), np.asarray(b, dtype=float)
    a = b - b[0]
    labels = ((X - b[0]) @ a.T - 0.5 * np.einsum("cd,cd->c", a, a)).argmax(axis=1)
    savings = abs(relabel_costs(X, rank_weights(X, k), b, labels).min(axis=1))
    return int(np.count_nonzero(savings)), float(np.sort(savings).sum())


falls = [regret(X, start, k)[1] for k in counts]

# %% break_it
points_z = X @ [1, 1j]
apart = abs(points_z[:, None] - points_z)
to_stranger = np.where(nearest[:, None] != nearest, apart, np.inf).min(axis=1)
doubted_at = 1 + np.count_nonzero(apart < to_stranger[:, None], axis=1)
emptied_at = np.zeros(len(start), dtype=int)
np.maximum.at(emptied_at, nearest, doubted_at)
swallowing_k = int(emptied_at.min())

# The points that pay for row 0's label have their weighted mean beyond start[1].
trap = start[0] + np.outer([0, 5, 6], start[1] - start[0])

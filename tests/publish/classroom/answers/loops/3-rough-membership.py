# %% rank_weights
import math


def rank_weights(X, k):
    """Return P, of shape (n, n)."""
    points = X.tolist()
    n = len(points)
    P = np.zeros((n, n))
    for i in range(n):
        others = [(math.dist(points[i], points[j]), j) for j in range(n) if j != i]
        order = ([i] + [j for _, j in sorted(others)])[:k]
        total = sum(k - rank for rank in range(len(order)))
        for rank, j in enumerate(order):
            P[i, j] = (k - rank) / total
    return P


# %% approximations
def approximations(P, labels, n_clusters, t):
    """Return mu, lower and upper, each of shape (n, n_clusters)."""
    labels = [int(label) for label in labels]
    mu = np.zeros((len(P), n_clusters))
    lower = np.zeros((len(P), n_clusters), dtype=bool)
    upper = np.zeros((len(P), n_clusters), dtype=bool)
    for i, row in enumerate(P.tolist()):
        for c in range(n_clusters):
            own, other = 0.0, 0.0
            for weight, label in zip(row, labels):
                if label == c:
                    own += weight
                else:
                    other += weight
            mu[i, c] = own
            upper[i, c] = own > t
            lower[i, c] = other <= t
    return mu, lower, upper


# %% relabel_costs
def relabel_costs(X, P, b, labels):
    """Return a table of shape (n, C). A negative entry means that J falls."""
    d2, rows = squared_distances(X, b).tolist(), P.tolist()
    costs = np.zeros((len(X), len(b)))
    for j in range(len(X)):
        old = int(labels[j])
        for c in range(len(b)):
            change = 0.0
            for i in range(len(X)):
                change += rows[i][j] * (d2[i][c] - d2[i][old])
            costs[j, c] = change
    return costs


# %% experiment
counts = [1, 5, 20, 60, 120]


def regret(X, b, k):
    """Return the number of labels that change, and the fall in J (at least 0)."""
    labels = [row.index(min(row)) for row in squared_distances(X, b).tolist()]
    changed, fall = 0, 0.0
    for row in relabel_costs(X, rank_weights(X, k), b, np.array(labels)).tolist():
        if min(row) < 0:
            changed += 1
            fall -= min(row)
    return changed, fall


# Set falls.
falls = []
for count in counts:
    falls.append(regret(X, start, count)[1])


# %% break_it
# Set swallowing_k, and trap, of shape (n, 2).
def swallows(k):
    _, lower, _ = approximations(rank_weights(X, k), nearest, len(start), 0)
    return any(not any(lower[:, c]) for c in range(len(start)))


# Lower approximations only shrink as k grows, so halve the range.
safe_k, swallowing_k = 0, len(X)
while swallowing_k - safe_k > 1:
    middle = (safe_k + swallowing_k) // 2
    if swallows(middle):
        swallowing_k = middle
    else:
        safe_k = middle

towards = start[1] - start[0]
for reach in range(1, 100):
    trap = np.array([start[0] + s * towards for s in (0, reach, reach + 0.25)])
    trap_labels = np.array([0, 1, 1])
    if min(relabel_costs(trap, rank_weights(trap, 3), start, trap_labels)[0]) < 0:
        break

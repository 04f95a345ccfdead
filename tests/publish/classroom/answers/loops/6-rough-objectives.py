# %% best_rows
import math


def best_rows(d2, w):
    """d2[i, c] is d_ci², and w has shape (C,). Return N and u, each like d2."""
    n, C = d2.shape
    N, u = np.zeros((n, C), dtype=int), np.zeros((n, C), dtype=int)
    for i in range(n):
        lower = sorted((w[c] * d2[i, c], c) for c in range(C))
        boundary = sorted(((1 - w[c]) * d2[i, c], c) for c in range(C))
        if C == 1 or lower[0][0] <= boundary[0][0] + boundary[1][0]:
            N[i, lower[0][1]] = 1
        else:
            u[i, boundary[0][1]] = 1
            u[i, boundary[1][1]] = 1
    return N, u


# %% best_prototypes
def best_prototypes(X, N, u, w, b):
    """Return the new prototypes, of shape (C, d), and J."""
    points, lower, boundary = X.tolist(), N.tolist(), u.tolist()
    n = len(points)
    new = np.array(b, dtype=float)
    J = 0.0
    for c in range(len(b)):
        w_c = float(w[c])
        weights = [w_c * lower[i][c] + (1 - w_c) * boundary[i][c] for i in range(n)]
        if sum(weights) > 0:
            for j in range(X.shape[1]):
                top = sum(weights[i] * points[i][j] for i in range(n))
                new[c, j] = top / sum(weights)
        prototype = new[c].tolist()
        for i in range(n):
            J += weights[i] * math.dist(points[i], prototype) ** 2
    return new, J


# %% merger_cost
def merger_cost(D, N, u, w, a, c):
    """Return J after the merger minus J before it."""

    def objective(N, u):
        table = D.tolist()
        J = 0.0
        for k in range(len(N[0])):
            for i in range(len(N)):
                for j in range(len(N)):
                    weight = w * N[i][k] * N[j][k] + (1 - w) * u[i][k] * u[j][k]
                    J += weight * table[i][j]
        return J

    others = [k for k in range(N.shape[1]) if k not in (a, c)]
    merged_N, merged_u = [], []
    for lower, boundary in zip(N.tolist(), u.tolist()):
        certain = 1 if lower[a] or lower[c] else 0
        doubtful = 1 if boundary[a] or boundary[c] else 0
        if boundary[a] and boundary[c] and not any(boundary[k] for k in others):
            certain, doubtful = 1, 0
        merged_N.append([lower[k] for k in others] + [certain])
        merged_u.append([boundary[k] for k in others] + [doubtful])
    return objective(merged_N, merged_u) - objective(N.tolist(), u.tolist())


# %% experiment
cautions = [0.3, 0.6, 0.75, 0.85, 0.95]


def weighted_rcm(X, b, w, n_steps):
    """Return the prototypes, N, u and J, as the last step leaves them."""
    for _ in range(n_steps):
        N, u = best_rows(squared_distances(X, b), w)
        b, J = best_prototypes(X, N, u, w, b)
    return b, N, u, J


# Set certain_counts.
certain_counts = []
for caution in cautions:
    final_N = weighted_rcm(X, start, np.array([caution, 0.75, 0.75]), 20)[1]
    certain_counts.append(sum(1 for row in final_N if row[0] == 1))


# %% break_it
# Set greedy_w, and cheat, of shape (3,).
def takes_everything(w0):
    N, _ = best_rows(squared_distances(X, start), np.array([w0, 0.75, 0.75]))
    return all(row[0] == 1 for row in N)


greedy_w, too_dear = 0.0, 1.0
for _ in range(60):
    middle = (greedy_w + too_dear) / 2
    if takes_everything(middle):
        greedy_w = middle
    else:
        too_dear = middle

for nines in range(1, 13):
    cheat = np.array(3 * [1 - 10.0**-nines])
    if weighted_rcm(X, start, cheat, 20)[3] < 0.01:
        break

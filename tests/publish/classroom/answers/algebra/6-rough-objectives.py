# %% best_rows
def best_rows(d2, w):
    """d2[i, c] is d_ci², and w has shape (C,). Return N and u, each like d2."""
    d2 = np.asarray(d2, dtype=float)
    sure = d2 * w
    unit = np.eye(d2.shape[1], dtype=int)
    N = unit[sure.argmin(axis=1)]
    if d2.shape[1] == 1:
        return N, 0 * N
    unsure = d2 - sure
    u = unit[unsure.argsort(axis=1, kind="stable")[:, :2]].sum(axis=1)
    doubt = (np.einsum("ic,ic->i", u, unsure) < sure.min(axis=1))[:, None]
    return N * ~doubt, u * doubt


# %% best_prototypes
def best_prototypes(X, N, u, w, b):
    """Return the new prototypes, of shape (C, d), and J."""
    X, N, u, b = (np.asarray(table, dtype=float) for table in (X, N, u, b))
    weight = u + (N - u) * w
    mass, origin = weight.sum(axis=0), X.mean(axis=0)
    Y = X - origin
    sums = np.einsum("ic,id->cd", weight, Y)
    means = sums * (1 / np.where(mass > 0, mass, 1))[:, None]
    J = np.einsum("ic,id,id->", weight, Y, Y) - np.einsum("cd,cd->", sums, means)
    return np.where(mass[:, None] > 0, origin + means, b), max(float(J), 0.0)


# %% merger_cost
def merger_cost(D, N, u, w, a, c):
    """Return J after the merger minus J before it."""
    D, N, u = (np.asarray(table, dtype=float) for table in (D, N, u))
    both = u[:, a] * u[:, c]
    freed = both * (u.sum(axis=1) == 2)
    lower = N[:, a] + N[:, c] + freed
    boundary = u[:, a] + u[:, c] - both - freed
    sets = np.array([lower, N[:, a], N[:, c], boundary, u[:, a], u[:, c]])
    signs = np.kron([w, 1 - w], [1, -1, -1])
    return float(np.einsum("ij,ij->", (sets.T * signs) @ sets, D))


# %% experiment
cautions = [0.3, 0.6, 0.75, 0.85, 0.95]


def weighted_rcm(X, b, w, n_steps):
    """Return the prototypes, N, u and J, as the last step leaves them."""
    X, b = np.asarray(X, dtype=float), np.array(b, dtype=float)
    N = u = J = None
    for _ in range(n_steps):
        gap = X[:, None] - b
        N, u = best_rows(np.einsum("icd,icd->ic", gap, gap), w)
        b, J = best_prototypes(X, N, u, w, b)
    return b, N, u, J


certain_counts = [
    int(weighted_rcm(X, start, np.array([w0, 0.75, 0.75]), 20)[1][:, 0].sum())
    for w0 in cautions
]

# %% break_it
squares = abs((X @ [1, 1j])[:, None] - start @ [1, 1j]) ** 2
ratios = squares[:, 1:] * (1 / squares[:, :1])
rival = ratios.min()
# The other offers: a lower approximation, the boundary {1, 2}, a boundary with 0.
limit = min(0.75 * rival, 0.25 * ratios.sum(axis=1).min(), 0.5 + 0.125 * rival)
greedy_w = float(limit * (1 - 1e-9))  # at the limit itself, two offers tie

# J never rises, and it starts below (1 - w) times the sum of all the squares.
cheat = np.full(3, 1 - 0.005 / squares.sum())

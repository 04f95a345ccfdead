# %% ring_kernel
def ring_kernel(n_nodes, sigma):
    """Return h, of shape (C, C)."""
    if sigma == 0:
        return np.eye(n_nodes)
    nodes = np.arange(n_nodes)
    steps = 0.5 * n_nodes - abs(nodes - 0.5 * n_nodes)
    with np.errstate(over="ignore"):
        logit = -0.5 * np.square(steps / sigma)
    return np.exp(logit - np.logaddexp.reduce(logit))[nodes - nodes[:, None]]


# %% gappy_epoch
def gappy_epoch(X, b, h):
    """Return the winners, of shape (n,), and the new prototypes."""
    X, b, h = (np.asarray(table, dtype=float) for table in (X, b, h))
    seen, origin = 1.0 - np.isnan(X), b[0]
    Y, a = np.nan_to_num(X - origin), b - origin
    energy = (
        np.outer(np.einsum("ij,ij->i", Y, Y), h.sum(axis=1))
        - 2 * Y @ (h @ a).T
        + seen @ (h @ (a * a)).T
    )
    winners = energy.argmin(axis=1)
    won = np.eye(len(b))[winners].T
    sums, mass = h.T @ (won @ Y), h.T @ (won @ seen)
    return winners, origin + np.divide(sums, mass, out=a, where=mass > 0)


# %% ring_positions
def ring_positions(X, b, u, gamma, lam):
    """Return v, of shape (n, 2), and the new u, of shape (n, C)."""
    X, b = np.asarray(X, dtype=float), np.asarray(b, dtype=float)
    nodes = np.exp(2j * np.pi * np.arange(len(b)) / len(b))
    v = np.exp(1j * np.angle(u @ nodes))
    a = b - b[0]
    # Terms that are the same for every node cancel from the memberships.
    gain = 2 * ((X - b[0]) @ a.T + gamma * np.outer(v, nodes.conj()).real)
    gain -= np.einsum("cd,cd->c", a, a)
    with np.errstate(over="ignore"):
        logit = (gain - gain.max(axis=1, keepdims=True)) / lam
    new_u = np.exp(logit - np.logaddexp.reduce(logit, axis=1, keepdims=True))
    return np.column_stack([v.real, v.imag]), new_u


# %% experiment
widths = [0.3, 0.7, 1.5, 3.0, 6.0]


def train_ring(X, b, sigmas):
    """Return the final prototypes."""
    b = np.array(b, dtype=float)
    for sigma in sigmas:
        b = gappy_epoch(X, b, ring_kernel(len(b), sigma))[1]
    return b


lengths = [float(ring_length(train_ring(X, start, 20 * [s]))) for s in widths]


# %% break_it
def trained_length(b, sigma):
    """Return the length after 20 epochs from b."""
    return ring_length(train_ring(X, b, 20 * [sigma]))


# Each stride that is prime to 12 visits every node, and draws a polygon or a star.
orders = [s * np.arange(12) % 12 for s in range(1, 12) if np.gcd(s, 12) == 1]
tangle = max(orders, key=lambda order: trained_length(start[order], 0.3))

full_length, bracket, misses = trained_length(start, 0.3), np.log([0.3, 12.0]), {}
for _ in range(16):
    trial = float(np.exp(bracket.mean()))
    miss = trained_length(start, trial) / full_length - 0.5
    bracket[int(miss < 0)] = bracket.mean()
    misses[trial] = abs(miss)
tight_sigma = min(misses, key=misses.get)

# %% ring_kernel
import math
import random


def ring_kernel(n_nodes, sigma):
    """Return h, of shape (C, C)."""
    h = []
    for c in range(n_nodes):
        row = []
        for k in range(n_nodes):
            steps = min(abs(c - k), n_nodes - abs(c - k))
            if sigma**2 == 0:
                row.append(1.0 if steps == 0 else 0.0)
            else:
                row.append(math.exp(-(steps**2) / (2 * sigma**2)))
        total = sum(row)
        h.append([value / total for value in row])
    return np.array(h)


# %% gappy_epoch
def gappy_epoch(X, b, h):
    """Return the winners, of shape (n,), and the new prototypes."""
    points, prototypes, kernel = X.tolist(), b.tolist(), h.tolist()
    C, n_features = b.shape
    winners = []
    top = [[0.0] * n_features for _ in range(C)]
    bottom = [[0.0] * n_features for _ in range(C)]
    for x in points:
        seen = [j for j in range(n_features) if not math.isnan(x[j])]
        d2 = [0.0] * C
        for j in seen:
            for k in range(C):
                d2[k] += (x[j] - prototypes[k][j]) ** 2
        energies = []
        for row in kernel:
            energy = 0.0
            for k in range(C):
                energy += row[k] * d2[k]
            energies.append(energy)
        winner = energies.index(min(energies))
        winners.append(winner)
        for k, weight in enumerate(kernel[winner]):
            for j in seen:
                top[k][j] += weight * x[j]
                bottom[k][j] += weight
    new = np.array(b, dtype=float)
    for k in range(C):
        for j in range(n_features):
            if bottom[k][j] > 0:
                new[k, j] = top[k][j] / bottom[k][j]
    return np.array(winners), new


# %% ring_positions
def ring_positions(X, b, u, gamma, lam):
    """Return v, of shape (n, 2), and the new u, of shape (n, C)."""
    C = len(b)
    angles = [2 * math.pi * c / C for c in range(C)]
    r = [(math.cos(angle), math.sin(angle)) for angle in angles]
    v, new_u = [], []
    for i in range(len(X)):
        across = sum(u[i, c] * r[c][0] for c in range(C))
        up = sum(u[i, c] * r[c][1] for c in range(C))
        norm = math.hypot(across, up)
        v.append([across / norm, up / norm])
        costs = []
        for c in range(C):
            in_data = math.dist(X[i], b[c]) ** 2
            on_lattice = math.dist(v[i], r[c]) ** 2
            costs.append(in_data + gamma * on_lattice)
        least = min(costs)
        shares = [math.exp(-(cost - least) / lam) for cost in costs]
        total = sum(shares)
        new_u.append([share / total for share in shares])
    return np.array(v), np.array(new_u)


# %% experiment
widths = [0.3, 0.7, 1.5, 3.0, 6.0]


def train_ring(X, b, sigmas):
    """Return the final prototypes."""
    for sigma in sigmas:
        _, b = gappy_epoch(X, b, ring_kernel(len(b), sigma))
    return b


# Set lengths.
lengths = []
for width in widths:
    lengths.append(ring_length(train_ring(X, start, 20 * [width])))


# %% break_it
# Set tangle and tight_sigma.
def final_length(b, sigma):
    return ring_length(train_ring(X, b, 20 * [sigma]))


L = final_length(start, 0.3)

shuffler = random.Random(0)
tangle = list(range(12))
for _ in range(100):
    shuffler.shuffle(tangle)
    if final_length(start[tangle], 0.3) > 1.5 * L:
        break

too_narrow, too_wide = 0.3, 6.0
for _ in range(30):
    tight_sigma = (too_narrow + too_wide) / 2
    reached = final_length(start, tight_sigma)
    if 0.49 * L < reached < 0.51 * L:
        break
    if reached > 0.5 * L:
        too_narrow = tight_sigma
    else:
        too_wide = tight_sigma

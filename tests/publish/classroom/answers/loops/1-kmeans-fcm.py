# %% trimmed_step
import math


def trimmed_step(X, b, k):
    """Return the new prototypes, of shape (C, d)."""
    points, prototypes = X.tolist(), b.tolist()
    labels, gaps = [], []
    for x in points:
        d = [math.dist(x, prototype) for prototype in prototypes]
        labels.append(d.index(min(d)))
        gaps.append(min(d))
    kept = sorted(range(len(points)), key=lambda i: gaps[i])[: len(points) - k]
    new = np.array(b, dtype=float)
    for c in range(len(prototypes)):
        members = [points[i] for i in kept if labels[i] == c]
        if members:
            for j in range(X.shape[1]):
                new[c, j] = sum(x[j] for x in members) / len(members)
    return new


# %% noise_memberships
def noise_memberships(X, b, m, rho):
    """Return u, of shape (n, C + 1)."""
    prototypes = b.tolist()
    u = []
    for x in X.tolist():
        d = [math.dist(x, prototype) for prototype in prototypes] + [rho]
        least = min(d)
        if least == 0:
            shares = [1.0 if d_c == 0 else 0.0 for d_c in d]
        else:
            shares = [(least / d_c) ** (2 / (m - 1)) for d_c in d]
        total = sum(shares)
        u.append([share / total for share in shares])
    return np.array(u)


# %% noise_step
def noise_step(X, u, m, rho):
    """Return the prototypes, of shape (C, d), and J."""
    points, rows = X.tolist(), u.tolist()
    n, C = len(points), u.shape[1] - 1
    b = []
    for c in range(C):
        weights = [rows[i][c] ** m for i in range(n)]
        prototype = []
        for j in range(X.shape[1]):
            top = sum(weights[i] * points[i][j] for i in range(n))
            prototype.append(top / sum(weights))
        b.append(prototype)
    J = 0.0
    for i in range(n):
        for c in range(C):
            J += rows[i][c] ** m * math.dist(points[i], b[c]) ** 2
        J += rows[i][C] ** m * rho**2
    return np.array(b), J


# %% experiment
radii = [0.1, 0.5, 2.0, 8.0, 100.0]


def noise_c_means(X, b, m, rho, n_steps):
    """Return the prototypes after n_steps steps."""
    for _ in range(n_steps):
        u = noise_memberships(X, b, m, rho)
        b, _J = noise_step(X, u, m, rho)
    return b


# Set errors.
errors = []
for radius in radii:
    found = noise_c_means(X, start, 2, radius, 30)
    misses = [math.dist(found[c], truth[c]) for c in range(len(truth))]
    errors.append(sum(misses) / len(misses))


# %% break_it
# Set lure, of shape (2,), and bad_rho.
def closest(x, prototypes):
    d = [math.dist(x, prototype) for prototype in prototypes]
    return d.index(min(d))


def find_lure():
    b = np.array([sum(clean[i : i + 50]) / 50 for i in (0, 50, 100)])
    members = [x for x in clean if closest(x, b) == 0]
    away = b[0] - (b[1] + b[2]) / 2
    for degrees in range(360):
        angle = math.atan2(away[1], away[0]) + math.radians(degrees)
        target = b[0] + 0.5 * np.array([math.cos(angle), math.sin(angle)])
        # Three copies are trimmed, and the fourth joins the mean.
        point = (len(members) + 1) * target - sum(members)
        moved = trimmed_step(np.vstack([clean] + 4 * [point]), b, 3)
        if abs(math.dist(moved[0], b[0]) - 0.5) <= 0.01 * 0.5:
            return point
    raise ValueError("No direction works.")


def noise_share(rho):
    count = 0
    for row in noise_memberships(clean, truth, 2, rho):
        if row[-1] > 1 / 2:
            count += 1
    return count / len(clean)


lure = find_lure()
bad_rho = min(
    (step / 200 for step in range(1, 301)),
    key=lambda rho: abs(noise_share(rho) - 0.5),
)

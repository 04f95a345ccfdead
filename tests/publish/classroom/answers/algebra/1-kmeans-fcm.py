# %% trimmed_step
def trimmed_step(X, b, k):
    """Return the new prototypes, of shape (C, d)."""
    X, b = np.asarray(X, dtype=float), np.asarray(b, dtype=float)
    Y, a = X - b[0], b - b[0]
    score = np.einsum("cd,cd->c", a, a) - 2 * np.einsum("id,cd->ic", Y, a)
    own = score.min(axis=1) + np.einsum("id,id->i", Y, Y)
    kept = np.argsort(-own, kind="stable")[k:]
    labels = score.argmin(axis=1)[kept]
    pull = np.zeros(b.shape)
    np.add.at(pull, labels, X[kept] - b[labels])
    size = np.bincount(labels, minlength=len(b))
    return b + pull * (1 / np.maximum(size, 1))[:, None]


# %% noise_memberships
def noise_memberships(X, b, m, rho):
    """Return u, of shape (n, C + 1)."""
    gap = np.asarray(X, dtype=float)[:, None] - b
    d = np.column_stack([np.hypot.reduce(abs(gap), axis=2), np.full(len(gap), rho)])
    hit = d == 0
    logit = np.log(np.where(hit, 1, d)) * (2 / (1 - m))
    u = np.exp(logit - np.logaddexp.reduce(logit, axis=1, keepdims=True))
    return np.where(hit.any(axis=1, keepdims=True), hit, u)


# %% noise_step
def noise_step(X, u, m, rho):
    """Return the prototypes, of shape (C, d), and J."""
    X = np.asarray(X, dtype=float)
    with np.errstate(divide="ignore"):
        logs = m * np.log(np.asarray(u, dtype=float))
    log_mass = np.logaddexp.reduce(logs[:, :-1], axis=0)
    b = np.einsum("ic,id->cd", np.exp(logs[:, :-1] - log_mass), X)
    gap, weight = X[:, None] - b, np.exp(logs)
    scatter = np.einsum("ic,icd,icd->", weight[:, :-1], gap, gap)
    return b, float(scatter + rho * weight[:, -1].sum() * rho)


# %% experiment
radii = [0.1, 0.5, 2.0, 8.0, 100.0]


def noise_c_means(X, b, m, rho, n_steps):
    """Return the prototypes after n_steps steps."""
    b = np.array(b, dtype=float)
    for _ in range(n_steps):
        b = noise_step(X, noise_memberships(X, b, m, rho), m, rho)[0]
    return b


errors = [
    float(abs((noise_c_means(X, start, 2.0, r, 30) - truth) @ [1, 1j]).mean())
    for r in radii
]

# %% break_it
clean_z = clean @ [1, 1j]
means_z = clean_z.reshape(3, 50).mean(axis=1)
members_z = clean_z[abs(clean_z[:, None] - means_z).argmin(axis=1) == 0]
away = np.exp(1j * np.angle(means_z[0] - means_z[1:])).sum()
goal = means_z[0] + 0.5 * away / abs(away)
# Three copies are trimmed, and the fourth brings the members' mean to the goal.
lure_z = goal + (goal - members_z).sum()
lure = np.array([lure_z.real, lure_z.imag])

# At m = 2, the noise has more than half exactly when 1/rho² > sum of 1/d².
closeness = (abs(clean_z[:, None] - truth @ [1, 1j]) ** -2.0).sum(axis=1)
bad_rho = float(np.exp(-0.5 * np.median(np.log(closeness))))

# %% entry_slack
def entry_slack(D, alpha, p):
    """From the distances D, of shape (n, C), return E, of the same shape."""
    D = np.asarray(D, dtype=float)
    reach = alpha * D.min(axis=1, keepdims=True)
    ratio = np.divide(reach, D, out=np.ones(D.shape), where=reach < D)
    with np.errstate(divide="ignore"):
        return D * np.exp(np.log(abs(np.expm1(p * np.log(ratio)))) * (1 / p))


# %% discounted_means
def discounted_means(X, upper, w, b):
    """upper is a boolean table of shape (n, C). Return the new prototypes."""
    upper, b = np.asarray(upper, dtype=float), np.asarray(b, dtype=float)
    count = upper.sum(axis=1)
    share = np.where(count > 1, w * (1 / np.maximum(count, 1)), 1.0)
    mass = share @ upper
    pull = np.einsum("i,ic,icd->cd", share, upper, np.asarray(X)[:, None] - b)
    return b + pull * (1 / np.where(mass > 0, mass, 1))[:, None]


# %% dent_share
def dent_share(inside, Z):
    """Return a number from 0 to 1."""
    Z = np.asarray(Z, dtype=float)
    kept = Z[np.asarray(inside(Z), dtype=bool)]
    if len(kept) < 2:
        return 0.0
    i, j = np.tril_indices(len(kept), -1)
    held = np.count_nonzero(inside(kept[i] + 0.5 * (kept[j] - kept[i])))
    return 1 - 2 * held / (len(kept) * (len(kept) - 1))


# %% experiment
exponents = [1, 2, 4, 16]


def budget_c_means(X, b, k, p, w, n_steps):
    """Return the prototypes and beta."""
    X, b, beta = np.asarray(X, dtype=float), np.array(b, dtype=float), 0.0
    for _ in range(n_steps):
        E = entry_slack(np.hypot.reduce(abs(X[:, None] - b), axis=2), 1, p)
        beta = np.partition(np.partition(E, 1, axis=1)[:, 1], k - 1)[k - 1]
        b = discounted_means(X, beta >= E, w, b)
    return b, float(beta)


slacks = [budget_c_means(X, start, 50, p, 0.5, 10)[1] for p in exponents]

# %% break_it
start_z = start @ [1, 1j]
ranges = abs((X @ [1, 1j])[:, None] - start_z)
margins = np.diff(np.sort(ranges, axis=1), axis=1)[:, 0]
widest = np.zeros(len(start))
np.maximum.at(widest, ranges.argmin(axis=1), margins)
ruinous_k = 1 + int(np.count_nonzero(margins < widest.min()))

# d_c - d_0 is at most |b_c - b_0|, with equality for every c at b_0.
absurd_beta = float(abs(start_z[1:] - start_z[0]).min())

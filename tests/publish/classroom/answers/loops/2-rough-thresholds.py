# %% entry_slack
import math


def entry_slack(D, alpha, p):
    """From the distances D, of shape (n, C), return E, of the same shape."""
    E = []
    for row in D.tolist():
        free = alpha * min(row)
        for d in row:
            if d <= free:
                E.append(0.0)
            else:
                # d is taken out of the root, so that no power overflows.
                E.append(d * (1 - (free / d) ** p) ** (1 / p))
    return np.array(E).reshape(D.shape)


# %% discounted_means
def discounted_means(X, upper, w, b):
    """upper is a boolean table of shape (n, C). Return the new prototypes."""
    points, rows = X.tolist(), upper.tolist()
    new = np.array(b, dtype=float)
    for c in range(len(b)):
        top, bottom = [0.0] * X.shape[1], 0.0
        for x, row in zip(points, rows):
            if row[c]:
                weight = 1 if sum(row) == 1 else w / sum(row)
                bottom += weight
                for j in range(len(x)):
                    top[j] += weight * x[j]
        if bottom > 0:
            new[c] = [value / bottom for value in top]
    return new


# %% dent_share
def dent_share(inside, Z):
    """Return a number from 0 to 1."""
    kept = [z for z, is_in in zip(Z.tolist(), inside(Z)) if is_in]
    if len(kept) < 2:
        return 0.0
    outside, pairs = 0, 0
    for i in range(len(kept) - 1):
        midpoints = []
        for j in range(i + 1, len(kept)):
            midpoints.append([(s + t) / 2 for s, t in zip(kept[i], kept[j])])
        for is_in in inside(np.array(midpoints)):
            pairs += 1
            if not is_in:
                outside += 1
    return outside / pairs


# %% experiment
exponents = [1, 2, 4, 16]


def is_upper(d, d_min, beta, p):
    if p > 50 and d > 0:  # change the unit, to keep the powers in range
        unit = max(d, beta)
        d, d_min, beta = d / unit, d_min / unit, beta / unit
    return d**p <= d_min**p + beta**p


def spend_budget(D, k, p):
    """Return the least beta with k boundary points, and its upper table."""
    prices = sorted(sorted(row)[1] for row in entry_slack(D, 1, p).tolist())
    beta = prices[k - 1]
    nudge = math.ulp(beta)
    while True:
        upper = []
        for row in D.tolist():
            d_min = min(row)
            upper.append([is_upper(d, d_min, beta, p) for d in row])
        if sum(1 for row in upper if sum(row) >= 2) >= k:
            return beta, np.array(upper)
        # Rounding left the k-th point just outside.
        beta += nudge
        nudge *= 2


def budget_c_means(X, b, k, p, w, n_steps):
    """Return the prototypes and beta."""
    beta = 0.0
    for _ in range(n_steps):
        beta, upper = spend_budget(distances(X, b), k, p)
        b = discounted_means(X, upper, w, b)
    return b, beta


# Set slacks.
slacks = []
for exponent in exponents:
    slacks.append(budget_c_means(X, start, 50, exponent, 0.5, 10)[1])


# %% break_it
# Set ruinous_k and absurd_beta.
def starves(k):
    _, upper = spend_budget(distances(X, start), k, 1)
    certain = [0] * len(start)
    for row in upper.tolist():
        if sum(row) == 1:
            certain[row.index(True)] += 1
    return 0 in certain


ruinous_k = 1
while not starves(ruinous_k):
    ruinous_k += 1

# d_c - d_0 is at most the distance between b_c and b_0, and equals it at b_0.
absurd_beta = min(math.dist(start[0], start[c]) for c in range(1, len(start)))

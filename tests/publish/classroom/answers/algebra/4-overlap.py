# %% shrunk_tastes
def shrunk_tastes(R, u, s):
    """u[i, c] is i's membership in c. Return t, of shape (C, n_films)."""
    R, u = np.asarray(R, dtype=float), np.asarray(u, dtype=float)
    rated = np.sign(R)
    mean = R.sum() * (1 / rated.sum())
    votes = s + np.einsum("ic,ij->cj", u, rated)
    excess = np.einsum("ic,ij->cj", u, R - mean * rated)
    return mean + excess * (1 / np.where(votes > 0, votes, 1))


# %% overlap_strengths
def overlap_strengths(upper):
    """upper is a boolean table of shape (n, C). Return W, of shape (C, C)."""
    U = np.asarray(upper, dtype=float)
    either = len(U) - np.einsum("ia,ic->ac", 1 - U, 1 - U)
    W = np.einsum("ia,ic->ac", U, U) * (1 / np.maximum(either, 1))
    np.fill_diagonal(W, 0)
    return W


# %% pieces_and_cycles
def pieces_and_cycles(W, t):
    """W is symmetric, with a zero diagonal. Return the two counts."""
    A = (np.asarray(W) > t).astype(float)
    laplacian = np.diag(A.sum(axis=1)) - A
    # A Laplacian's nonzero eigenvalues are at least 4 / C².
    rank = int(np.count_nonzero(np.linalg.eigvalsh(laplacian) * len(A) ** 2 > 1))
    return len(A) - rank, int(np.trace(laplacian)) // 2 - rank


# %% experiment
slacks = [0, 0.2, 0.5, 0.9, 1.4, 2]


def rating_error(train, test, upper, s):
    """Return one number."""
    test, upper = np.asarray(test, dtype=float), np.asarray(upper, dtype=float)
    u = upper * (1 / np.maximum(upper.sum(axis=1, keepdims=True), 1))
    i, j = np.nonzero(test)
    guess = np.einsum("nc,cn->n", u[i], shrunk_tastes(train, u, s)[:, j])
    return float(np.linalg.norm(guess - test[i, j]) * len(i) ** -0.5)


errors = [rating_error(R, held_out, upper_at(beta), 0.5) for beta in slacks]


# %% break_it
def rigged_scores(fakes, film):
    """Return cluster 0's tastes times the number of ratings, a row for each count."""
    # One division of whole numbers, so that equal tastes stay exactly equal.
    club, fakes = R[upper_at(0)[:, 0]], fakes[:, None]
    added = fakes * (np.arange(R.shape[1]) == film)
    total, number = R.sum() + 5 * fakes, np.count_nonzero(R) + fakes
    top = 2 * total + number * (club.sum(axis=0) + 5 * added)
    return top / (2 + np.count_nonzero(club, axis=0) + added)


flop = int(rigged_scores(np.array([0]), 0)[0].argmin())
rigged = rigged_scores(np.arange(5000), flop)
best_rival = np.delete(rigged, flop, axis=1).max(axis=1)
n_fakes = int(np.flatnonzero(rigged[:, flop] > best_rival)[0])

# Three clusters with no tie among them give three new edges within one piece.
untied = np.triu(overlap_strengths(upper_at(0.3)) == 0, 1).astype(int)
trio = np.argwhere(np.einsum("ab,bc,ac->abc", untied, untied, untied))[-1]
forger = np.bincount(trio, minlength=8) > 0

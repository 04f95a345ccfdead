# %% shrunk_tastes
import itertools
import math


def shrunk_tastes(R, u, s):
    """u[i, c] is i's membership in c. Return t, of shape (C, n_films)."""
    ratings, shares = R.tolist(), u.tolist()
    given = [rating for row in ratings for rating in row if rating != 0]
    mean = sum(given) / len(given)
    t = np.zeros((u.shape[1], R.shape[1]))
    for c in range(u.shape[1]):
        for j in range(R.shape[1]):
            score, votes = 0.0, 0.0
            for i in range(len(ratings)):
                if ratings[i][j] != 0:
                    score += shares[i][c] * ratings[i][j]
                    votes += shares[i][c]
            if s + votes == 0:
                t[c, j] = mean
            else:
                t[c, j] = (s * mean + score) / (s + votes)
    return t


# %% overlap_strengths
def overlap_strengths(upper):
    """upper is a boolean table of shape (n, C). Return W, of shape (C, C)."""
    rows, C = upper.tolist(), upper.shape[1]
    W = np.zeros((C, C))
    for a in range(C):
        for c in range(C):
            both, either = 0, 0
            for row in rows:
                if row[a] and row[c]:
                    both += 1
                if row[a] or row[c]:
                    either += 1
            if a != c and either > 0:
                W[a, c] = both / either
    return W


# %% pieces_and_cycles
def pieces_and_cycles(W, t):
    """W is symmetric, with a zero diagonal. Return the two counts."""
    C = len(W)
    piece_of = list(range(C))
    cycles = 0
    for a in range(C):
        for c in range(a + 1, C):
            if W[a, c] > t:
                keep, drop = piece_of[a], piece_of[c]
                if keep == drop:
                    cycles += 1
                else:
                    piece_of = [keep if name == drop else name for name in piece_of]
    return len(set(piece_of)), cycles


# %% experiment
slacks = [0, 0.2, 0.5, 0.9, 1.4, 2]


def rating_error(train, test, upper, s):
    """Return one number."""
    n, C = upper.shape
    u = np.zeros((n, C))
    for i in range(n):
        clusters = [c for c in range(C) if upper[i, c]]
        for c in clusters:
            u[i, c] = 1 / len(clusters)
    t = shrunk_tastes(train, u, s)
    squares = []
    for i in range(n):
        for j in range(test.shape[1]):
            if test[i, j] != 0:
                prediction = sum(u[i, c] * t[c, j] for c in range(C))
                squares.append((prediction - test[i, j]) ** 2)
    return math.sqrt(sum(squares) / len(squares))


# Set errors.
errors = []
for slack in slacks:
    errors.append(rating_error(R, held_out, upper_at(slack), 0.5))


# %% break_it
# Set n_fakes, and forger, of shape (8,).
def count_fakes():
    ratings = R.tolist()
    u = [[1.0 if row[0] else 0.0] for row in upper_at(0)]  # cluster 0's column
    tastes = shrunk_tastes(np.array(ratings), np.array(u), 2)[0].tolist()
    film = tastes.index(min(tastes))
    rivals = [j for j in range(len(tastes)) if j != film]
    fakes = 0
    while not all(tastes[film] > tastes[j] for j in rivals):
        fakes += 1
        ratings.append([5.0 if j == film else 0.0 for j in range(len(tastes))])
        u.append([1.0])
        tastes = shrunk_tastes(np.array(ratings), np.array(u), 2)[0].tolist()
    return fakes


def find_forger():
    upper = upper_at(0.3)
    for trio in itertools.combinations(range(8), 3):
        row = np.array([c in trio for c in range(8)])
        if pieces_and_cycles(overlap_strengths(np.vstack([upper, row])), 0)[1] == 4:
            return row
    raise ValueError("No three clusters work.")


n_fakes = count_fakes()
forger = find_forger()

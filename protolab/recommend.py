"""Recommendation from clusters of users."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dpstrf
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_array, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from protolab._fast.threads import Workers
from protolab.cmeans.clusterer import Clusterer
from protolab.core.declared import checked_state, stamped_state
from protolab.core.validation import check_choice, check_count, check_memory

_RATINGS = {"accept_sparse": "csr", "dtype": np.float64, "ensure_non_negative": True}


class ClusterRecommender(BaseEstimator):
    r"""Recommend what a user's clusters like. See :doc:`/book/rough/recommendation`.

    A cluster's taste :math:`t_c` is its members' mean row of ratings, weighted by
    membership, with "not rated" counted as 0. User i's scores are
    :math:`\sum_c u_{ci} t_c`. A tie goes to the item that more users have rated, so
    a user with no ratings, who joins no cluster, gets the most rated items.

    Parameters
    ----------
    clusterer : a protolab clusterer
        A copy is fitted to the users.
    normalize : bool
        Cluster the rows after scaling each to their mean length. Without it, users
        are grouped mostly by how much they rate. Either way, the clusterer's
        ``beta``, ``delta`` and ``init`` are in the units of the ratings.

    Attributes
    ----------
    membership_ : ndarray of shape (n_users, C)
    tastes_ : ndarray of shape (C, n_items)
    n_features_in_ : int
        The number of items.
    feature_names_in_ : ndarray of shape (n_items,)
        The items' names, if the ratings had any.
    clusterer_ : the fitted copy
        It has seen only the users with ratings. If there are more items than such
        users, and ``init`` is a name, it has seen them as
        :func:`~protolab.recommend.user_points`.

    Examples
    --------
    >>> from protolab import ClusterRecommender, KMeans
    >>> ratings = [[5, 4, 0, 0], [5, 0, 0, 0], [0, 0, 4, 5]]
    >>> ClusterRecommender(KMeans(2)).fit(ratings).recommend(1, n=1)
    array([1])
    """

    __getstate__, __setstate__ = stamped_state, checked_state

    def __init__(self, clusterer: Any, *, normalize: bool = True) -> None:
        self.clusterer = clusterer
        self.normalize = normalize

    def fit(self, ratings: Any, y: Any = None) -> Self:
        """Fit to a dense or sparse users x items table, where 0 means not rated."""
        if not isinstance(self.clusterer, Clusterer):
            raise ValueError(
                "clusterer must be a protolab clusterer, such as KMeans(10); "
                f"got {self.clusterer!r}."
            )
        if get_tags(self.clusterer).input_tags.pairwise:
            raise ValueError(
                "clusterer must take rows, not precomputed dissimilarities."
            )
        self.__dict__.pop("tastes_", None)  # a fit that fails leaves it unfitted
        table = _tidy(validate_data(self, ratings, **_RATINGS))
        active = np.flatnonzero(np.diff(table.indptr))
        model = clone(self.clusterer)
        model.fit(_points(table[active], self.normalize, isinstance(model.init, str)))

        u = np.zeros((table.shape[0], model.n_clusters))
        u[active] = model.membership_
        self._belongs = np.zeros(u.shape, dtype=bool)
        if hasattr(model, "upper_"):
            self._belongs[active] = model.upper_
        else:
            self._belongs[active, model.labels_] = True
        self._ratings, self.clusterer_, self.membership_ = table, model, u
        self._popularity = np.bincount(table.indices, minlength=table.shape[1])
        mass = u.sum(axis=0)
        self.tastes_ = np.ascontiguousarray((table.T @ u / np.where(mass, mass, 1)).T)
        return self

    def recommend(self, user: int, n: int = 10) -> np.ndarray:
        """Return the ``n`` best items that row ``user`` has not rated, best first.

        Items are column indices. There are fewer if fewer are unrated.
        """
        unrated = self._unrated(user)
        scores = self.membership_[user] @ self.tastes_
        return self._best(scores, unrated, check_count("n", n))

    def favourites(self, user: int) -> np.ndarray:
        """Return the best unrated item of each of the user's clusters, once each.

        With a rough clusterer, these are the clusters whose upper approximation
        holds the user. With any other, a user has the one cluster of their label.
        """
        unrated = self._unrated(user)
        picks = [self._best(t, unrated, 1) for t in self.tastes_[self._belongs[user]]]
        return np.unique(np.array(picks, dtype=np.intp))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tastes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _unrated(self, user: int) -> np.ndarray:
        if not self.__sklearn_is_fitted__():  # the full check is slow for each user
            check_is_fitted(self)
        table = self._ratings
        n_users, n_items = table.shape
        whole = isinstance(user, Integral) and not isinstance(user, bool)
        if not whole or not 0 <= user < n_users:
            raise ValueError(
                f"user must be a row from 0 to {n_users - 1}; got {user!r}."
            )
        rated = table.indices[table.indptr[user] : table.indptr[user + 1]]
        return np.delete(np.arange(n_items), rated)

    def _best(self, scores: np.ndarray, items: np.ndarray, n: int) -> np.ndarray:
        if n < len(items):  # sort only those that tie with the n-th best, or beat it
            offered = scores[items]
            items = items[offered >= np.partition(offered, -n)[-n]]
        return items[np.lexsort((-self._popularity[items], -scores[items]))[:n]]


def user_points(ratings: Any, normalize: bool = True) -> np.ndarray:
    """Return each user as a dense point, with no more coordinates than users.

    The distances are those between the rows of ``ratings``, after ``normalize`` as
    in :class:`ClusterRecommender`. A table with more items than users is rotated
    into the space that its rows span, so it is never made dense.
    """
    table = _tidy(check_array(ratings, input_name="ratings", **_RATINGS))
    return _points(table, normalize, rotate=True)


def _tidy(ratings: Any) -> sparse.csr_array:
    """Return a copy that stores each rating once, and no zeros."""
    table = sparse.csr_array(ratings, copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    if not table.nnz:
        raise ValueError("ratings must hold at least one rating; all entries are 0.")
    return table


def _points(table: sparse.csr_array, normalize: bool, rotate: bool) -> np.ndarray:
    check_choice("normalize", normalize, (True, False))
    n, d = table.shape
    rotate = rotate and d > n
    needed = 40.0 * n * n if rotate else 8.0 * n * d
    what = f"Clustering {n:,} users by {d:,} items"
    check_memory(needed, what, "Use fewer users or items")
    if normalize:
        lengths = np.sqrt((table * table).sum(axis=1))
        common = lengths[lengths > 0].mean()
        # A user is equally far from all rows of one length that share no item with
        # theirs. Keeping a trace of the old lengths stops rounding deciding the ties.
        factors = (common / np.where(lengths, lengths, common)) ** (1 - 1e-6)
        table = sparse.diags_array(factors) @ table
    if not rotate:
        return table.toarray()
    products = (table @ table.T).toarray()
    with Workers():  # one BLAS thread, so that the thread count can't matter
        factor, order, rank, _ = dpstrf(products, lower=True)
    # Any rows with the same dot products will do, and Cholesky's are the cheapest.
    points = np.tril(factor)[np.argsort(order), :rank]
    # Users with the same ratings must stay the same point, to the last digit.
    first: dict[bytes, int] = {}
    return points[[first.setdefault(p.tobytes(), i) for i, p in enumerate(products)]]

"""The scikit-learn side of every method: parameters in, attributes out."""

import copy
import inspect
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, dataclass_transform

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from protolab._fast.nearest import nearest
from protolab._fast.threads import Workers
from protolab.core.declared import checked_state, stamped_state, with_inherited
from protolab.core.loop import Plan, Snapshot, State, at_rest, best_run, spread
from protolab.core.rows import Rows
from protolab.core.validation import own_generator, read_rows


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(field,))
@dataclass(eq=False, repr=False, kw_only=True)
class PrototypeModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Base of all methods. A subclass's annotated attributes are its parameters.

    A fit works on a copy of the estimator, in which each "auto" has become a number.
    That copy is all that prediction reads, so no later change can reach it.

    Parameters
    ----------
    random_state : int, Generator or None
        A seed or a generator. NumPy's global generator is never used.
    verbose : bool
        Show a progress bar.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (C, d)
        The prototypes.
    labels_ : ndarray of shape (n,)
        What ``predict`` gives for the training rows.
    n_iter_ : int
        The iterations of the run that was kept.
    stop_reason_ : str
        "converged", "max_iter", "cycle" or "n_epochs".
    n_features_in_ : int
        The number of features, d.
    feature_names_in_ : ndarray of shape (d,)
        The columns' names, if ``X`` had any.
    """

    random_state: Any = None
    verbose: bool = False

    _takes_nans = _takes_weights = _may_cycle = True
    __getstate__, __setstate__ = stamped_state, checked_state

    def __init_subclass__(cls, shares: str = "", **options: Any) -> None:
        """Write ``__init__``. The docstring gains its bases' entries and ``shares``."""
        super().__init_subclass__(**options)
        own, bases = cls.__doc__ or "", cls.__bases__
        if inspect.get_annotations(cls):
            dataclass(eq=False, repr=False, kw_only=True)(cls)
        texts = [b.__doc__ or "" for b in bases if issubclass(b, PrototypeModel)]
        cls.__doc__ = with_inherited(own, [shares, *texts])

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit to the rows of ``X``, of shape (n, d). ``y`` is ignored."""
        with Workers():
            for _ in self._steps(*self._set_up(X, sample_weight)):
                pass
        return self

    def iter_fit(self, X: Any, sample_weight: Any = None) -> Iterator[Snapshot]:
        """Fit, and yield a :class:`~protolab.Snapshot` after each block update.

        This is the loop that ``fit`` runs. The estimator is fitted once the
        iterator is used up.
        """
        with Workers():
            method, rows, plan = self._set_up(X, sample_weight)
        steps = self._steps(method, rows, plan)

        def advance() -> Snapshot | None:
            with Workers():  # not held while the caller's code runs
                if (state := next(steps, None)) is None:
                    return None
                shown = vars(state) | method._shown(rows, state)
            return Snapshot(*(_frozen(shown.get(name)) for name in Snapshot._fields))

        return iter(advance, None)

    def fit_predict(self, X: Any, y: Any = None, **options: Any) -> np.ndarray:
        """Fit, and return ``labels_``."""
        return self.fit(X, **options).labels_

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's cluster or node, with shape (n,)."""
        method, rows, prototypes = judging(self, X)
        return method._labels_at(rows, prototypes)

    def score_samples(self, X: Any) -> np.ndarray:
        """Return minus each row's squared distance to its nearest prototype."""
        method, rows, prototypes = judging(self, X)
        return -method._nearest_to(rows, prototypes)[1]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the sum of ``score_samples``. It always favours more prototypes."""
        method, rows, prototypes = judging(self, X, sample_weight)
        return -rows.total(method._nearest_to(rows, prototypes)[1])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.allow_nan = self._takes_nans
        return tags

    def _set_up(self, X: Any, sample_weight: Any) -> tuple[Self, Rows, Plan]:
        for name in [k for k in vars(self) if k == "_fit" or k.endswith("_")]:
            delattr(self, name)  # a fit that stops early leaves it unfitted
        if sample_weight is not None and not self._takes_weights:
            raise ValueError(
                f"{type(self).__name__} takes one row at a time, and no sample_weight. "
                "BatchSOM, TypeIIRoughCMeans and the other methods do."
            )
        rng = own_generator(self.random_state)
        method = self._with(**copy.deepcopy(self.get_params(deep=False)), _used={})
        rows = read_rows(self, X, sample_weight, nans=self._takes_nans, training=True)
        plan = method._prepare(rows, rng)
        self._publish(copy.deepcopy(method._used))
        return method, rows, plan

    def _steps(self, method: Self, rows: Rows, plan: Plan) -> Iterator[State]:
        def retry(rows: Rows, state: State) -> bool:
            if again := plan.retry(rows, state):
                self._publish(copy.deepcopy(method._used))
            return again

        state = yield from best_run(method, rows, Plan(plan.starts, retry))
        b = state.prototypes.astype(rows.X.dtype)
        results = method._finish(rows, state, b) | {"cluster_centers": b.copy()}
        results |= {"n_iter": state.iteration, "stop_reason": state.stop_reason}
        if state.objective is not None:
            results["objective"] = float(state.objective)
            results["history"] = np.array(state.history)
        self._publish(results)
        self._fit = method, b
        ending = _ENDINGS.get(state.stop_reason, "").format(state.iteration)
        for problem in filter(None, [ending, method._problem(rows, results)]):
            message = f"{type(self).__name__} {problem}"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def _publish(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            setattr(self, f"{name}_", value)

    def _with(self, **values: Any) -> Self:
        """Return a shallow copy that has these attributes."""
        other = object.__new__(type(self))
        other.__dict__.update(vars(self), **values)
        return other

    # The rest is what a method is. It is called on the fit's own copy.

    def _prepare(self, rows: Rows, rng: np.random.Generator) -> Plan:
        """Check the parameters, and `_use` a value for each "auto"."""
        raise NotImplementedError

    def _use(self, **values: Any) -> None:
        """Fit with these values, and report each under its name and an underscore."""
        self.__dict__.update(values, _used=self._used | values)

    def _begin(self, rows: Rows, prototypes: np.ndarray) -> State:
        """Return the state of a run that starts from these prototypes."""
        self._attach(rows, state := State(prototypes))
        return state

    def _updates(self) -> dict[str, Callable[[Rows, State], None]]:
        """The updates of one iteration, in order."""
        return {"prototypes": self._follow, "memberships": self._attach}

    def _stop_reason(self, rows: Rows, state: State) -> str | None:
        steps = state.prototypes - state.before
        steps[abs(steps) <= 1e-14 * abs(state.before)] = 0  # rounding is not progress
        step, tol = np.vecdot(steps, steps).max() ** 0.5, max(self.tol, 1e-15)
        return "converged" if at_rest(step, tol, state, partial(spread, rows)) else None

    def _shown(self, rows: Rows, state: State) -> dict[str, Any]:
        """Return those fields of a snapshot that the state does not hold."""
        return {}

    def _finish(self, rows: Rows, state: State, b: np.ndarray) -> dict[str, Any]:
        """Keep what prediction needs. Return the fitted attributes, as `_use` takes."""
        raise NotImplementedError

    def _problem(self, rows: Rows, results: dict[str, Any]) -> str | None:
        """Describe what the user should know about the results, if anything."""
        return None

    def _nearest_to(self, rows: Rows, prototypes: np.ndarray) -> list[np.ndarray]:
        return nearest(rows, prototypes)

    def _labels_at(self, rows: Rows, prototypes: np.ndarray) -> np.ndarray:
        return self._nearest_to(rows, prototypes)[0]


def fit_unweighted(self: Any, X: Any, y: Any = None, **refused: Any) -> Any:
    """Fit to the rows of ``X``, of shape (n, d). ``y`` is ignored."""
    # For a method that takes no weights. scikit-learn goes by the signature.
    return PrototypeModel.fit(self, X, y, **refused)


def _frozen(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.copy()
        value.flags.writeable = False
    return value


def judging(
    fitted: Any, X: Any, sample_weight: Any = None
) -> tuple[Any, Rows, np.ndarray]:
    """Return a fitted model's own copy, the rows of ``X``, and its prototypes."""
    if not hasattr(fitted, "_fit"):  # the full check is slow
        check_is_fitted(fitted)
        raise ValueError(
            f"Pass one of protolab's methods, not {type(fitted).__name__}."
        )
    method, prototypes = fitted._fit
    rows = read_rows(fitted, X, sample_weight, nans=method._takes_nans, training=False)
    if rows.X.shape[1] != prototypes.shape[1]:
        raise ValueError(f"X must have the {prototypes.shape[1]} features of the fit.")
    return method, rows, prototypes


_ENDINGS = {
    "max_iter": "reached max_iter={} before it converged. Raise max_iter or tol.",
    "cycle": "entered a cycle at iteration {}: its rule keeps returning to earlier "
    "prototypes. The result is one state of the cycle. Narrow the boundary, or try "
    "another init or random_state.",
}

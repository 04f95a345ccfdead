"""What the reader of a lab can change. Each becomes an argument of the lab's view."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


class Control:
    """A value, and what the page needs in order to offer it. By default it is fixed."""

    def __init__(self, value: Any, dtype: Any = None, **details: Any) -> None:
        array = np.asarray(value, dtype)
        numeric = array.dtype.kind in "biuf"
        self.spec = {
            "type": "fixed",
            "value": array.tolist(),
            "dtype": type(array.dtype.type().item()).__name__ if numeric else None,
            **details,
        }


class Points(Control):
    """Points in the plane, to move, paint and erase: from ``least`` to ``most``."""

    def __init__(self, X: Any, least: int = 2, most: int = 1000) -> None:
        super().__init__(X, float, type="points", least=least, most=max(most, len(X)))


class Handles(Control):
    """A fixed number of places to drag, of shape (k, 2), each named by ``label``."""

    def __init__(self, label: str, places: Any) -> None:
        places = np.reshape(places, (-1, 2))
        super().__init__(places, float, type="handles", label=label)


class Dial(Control):
    """A number, on a slider that stops at ``values`` and at the first ``value``."""

    def __init__(self, label: str, value: float, values: Iterable[float]) -> None:
        stops = np.array([value, *values])
        rounded = {float(f"{stop:.3g}") for stop in stops[1:]}
        others = {stop for stop in rounded if f"{stop:.3g}" != f"{value:.3g}"}
        options = np.array(sorted({value, *others}), stops.dtype).tolist()
        super().__init__(value, stops.dtype, type="dial", label=label, options=options)


class Choice(Control):
    """One of some words. The lab opens on the first."""

    def __init__(self, label: str, options: Sequence[str]) -> None:
        super().__init__(options[0], type="choice", label=label, options=list(options))


class Grid(Control):
    """A table of numbers, each of which can be set to any of ``options``."""

    def __init__(
        self, label: str, values: Any, rows: Any, columns: Any, options: Iterable[float]
    ) -> None:
        names = {"rows": list(map(str, rows)), "columns": list(map(str, columns))}
        choices = list(map(float, options))
        super().__init__(
            values, float, type="grid", label=label, options=choices, **names
        )

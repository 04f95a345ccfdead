"""What is done to an estimator's class: its docstring, and its pickles."""

import inspect
import re
import warnings
from typing import Any

from sklearn.base import BaseEstimator

import protolab

_SECTIONS = ("Parameters", "Attributes")


def stamped_state(self: Any) -> dict[str, Any]:
    """An estimator's ``__getstate__``, which notes the version."""
    version = {"_protolab_version": protolab.__version__}
    return BaseEstimator.__getstate__(self) | version


def checked_state(self: Any, state: dict[str, Any]) -> None:
    """Its ``__setstate__``, which warns if another version pickled it."""
    if (written := state.pop("_protolab_version", "0.1.0")) != protolab.__version__:
        warnings.warn(
            f"This {type(self).__name__} was pickled by protolab {written}, "
            f"and this is version {protolab.__version__}. Fit it again.",
            stacklevel=2,
        )
    BaseEstimator.__setstate__(self, state)


def with_inherited(text: str, others: list[str]) -> str:
    """Add to a docstring the parameters and attributes of these others."""
    opening, own = _split(text)
    bases = [_split(other)[1] for other in others]
    parts = [opening]
    for title in dict.fromkeys([*_SECTIONS, *own]):
        body = own.get(title, "")
        if title in _SECTIONS:
            bodies = [body, *(sections.get(title, "") for sections in bases)]
            entries: dict[str, str] = {}
            for entry in re.finditer(r"^(\w+) :.*(\n .*)*", "\n".join(bodies), re.M):
                entries.setdefault(entry[1], entry[0])
            body = "\n".join(entries.values())
        if body:
            parts.append(f"{title}\n{'-' * len(title)}\n{body}")
    return "\n\n".join(parts)


def _split(text: str) -> tuple[str, dict[str, str]]:
    opening, *rest = re.split(r"\n\n(\w+)\n-+\n", inspect.cleandoc(text))
    return opening, dict(zip(rest[::2], rest[1::2]))

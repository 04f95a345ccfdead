"""What is done to an estimator's class: its docstring, and its pickles."""

import inspect
import re
import warnings
from typing import Any, TypeVar

from sklearn.base import BaseEstimator

import protolab

T = TypeVar("T", bound=type)
_SECTIONS = ("Parameters", "Attributes")


def versioned(cls: T) -> T:
    """Make an estimator warn if it is unpickled by another version."""

    def __getstate__(self: Any) -> dict[str, Any]:
        version = {"_protolab_version": protolab.__version__}
        return BaseEstimator.__getstate__(self) | version

    def __setstate__(self: Any, state: dict[str, Any]) -> None:
        written = state.pop("_protolab_version", "0.1.0")
        if written != protolab.__version__:
            warnings.warn(
                f"This {type(self).__name__} was pickled by protolab {written}, "
                f"and this is version {protolab.__version__}. Fit it again.",
                stacklevel=2,
            )
        BaseEstimator.__setstate__(self, state)

    for method in (__getstate__, __setstate__):
        setattr(cls, method.__name__, method)
    return cls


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

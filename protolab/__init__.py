"""Prototype-based learning: k-means, fuzzy and rough clustering, and maps.

Names load on first use. A chapter then imports only the methods it runs, which is
how the build knows what a change to the library affects.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from protolab.cmeans import CMeans, EntropyFuzzyCMeans, FuzzyCMeans, KMeans
    from protolab.core.loop import Snapshot
    from protolab.maps import SOM, SOMOLP, BatchSOM, HeskesSOM
    from protolab.recommend import ClusterRecommender
    from protolab.rough import (
        RoughCMeans,
        RoughMembershipCMeans,
        RoughMembershipCMeans2,
        RoughNonMetricModel,
        RoughSetCMeans,
        TypeIIRoughCMeans,
        TypeIRoughCMeans,
    )

__version__ = "0.3.0.dev0"
_HOMES = {
    "CMeans": "cmeans",
    "KMeans": "cmeans",
    "FuzzyCMeans": "cmeans",
    "EntropyFuzzyCMeans": "cmeans",
    "RoughCMeans": "rough",
    "RoughSetCMeans": "rough",
    "RoughMembershipCMeans": "rough",
    "RoughMembershipCMeans2": "rough",
    "TypeIRoughCMeans": "rough",
    "TypeIIRoughCMeans": "rough",
    "RoughNonMetricModel": "rough",
    "SOM": "maps",
    "BatchSOM": "maps",
    "HeskesSOM": "maps",
    "SOMOLP": "maps",
    "ClusterRecommender": "recommend",
    "Snapshot": "core.loop",
}
_MODULES = ("cmeans", "datasets", "graph", "maps", "metrics", "plot", "rough")
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"protolab.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"protolab.{name}")
    raise AttributeError(f"module 'protolab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_MODULES]

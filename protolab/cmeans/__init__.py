"""k-means, its fuzzy relatives, and the class on which to write another."""

from protolab.cmeans.base import CMeans
from protolab.cmeans.fuzzy_cmeans import EntropyFuzzyCMeans, FuzzyCMeans, critical_m
from protolab.cmeans.kmeans import KMeans
from protolab.cmeans.start import Pilot

__all__ = [
    "CMeans",
    "EntropyFuzzyCMeans",
    "FuzzyCMeans",
    "KMeans",
    "Pilot",
    "critical_m",
]

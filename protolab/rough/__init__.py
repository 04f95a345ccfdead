"""Rough clustering: by distance, by neighbourhood and by objective."""

from protolab.rough.neighbourhoods import (
    approximations,
    neighbourhoods,
    rough_membership,
)
from protolab.rough.non_metric import RoughNonMetricModel
from protolab.rough.rough_cmeans import RoughCMeans, upper_approximation
from protolab.rough.rough_membership_cmeans import (
    RoughMembershipCMeans,
    RoughMembershipCMeans2,
)
from protolab.rough.rough_set_cmeans import RoughSetCMeans
from protolab.rough.type_1 import TypeIRoughCMeans
from protolab.rough.type_2 import TypeIIRoughCMeans

__all__ = [
    "RoughCMeans",
    "RoughMembershipCMeans",
    "RoughMembershipCMeans2",
    "RoughNonMetricModel",
    "RoughSetCMeans",
    "TypeIIRoughCMeans",
    "TypeIRoughCMeans",
    "approximations",
    "neighbourhoods",
    "rough_membership",
    "upper_approximation",
]

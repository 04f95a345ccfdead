"""Self-organizing maps."""

from protolab.maps.batch_som import BatchSOM
from protolab.maps.heskes import HeskesSOM, heskes_winners
from protolab.maps.lattice import Lattice
from protolab.maps.som import SOM
from protolab.maps.som_olp import SOMOLP

__all__ = ["SOM", "SOMOLP", "BatchSOM", "HeskesSOM", "Lattice", "heskes_winners"]

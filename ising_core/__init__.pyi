from .graphs.graph import Graph as Graph
from .graphs.lattices import lattice as lattice
from .graphs.named import named_graph as named_graph
from .inputs import IsingError as IsingError
from .model import Model as Model
from .worlds import State as State
from .worlds import log_weight as log_weight

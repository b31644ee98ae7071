"""To and from dimod's binary quadratic models, whose signs are the opposite of ours."""

from typing import Any

import numpy as np

from ising_core.graphs.graph import Graph
from ising_core.inputs import IsingError, require_number
from ising_core.model import Model, require_model


def to_dimod(model: Model) -> Any:
    """The ``BinaryQuadraticModel`` whose energy is minus the log of the spins' weight.

    β and the field are folded in, so sample it at dimod's ``beta=1``.
    """
    if require_model(model).has_locks:
        raise IsingError("dimod has no infinite biases. Make beta, the locks and the pins finite.")
    first, second = model.graph.edges.T
    return _dimod().BinaryQuadraticModel.from_numpy_vectors(
        -model.fields,
        (first, second, -model.couplings[: len(first)]),
        0.0,
        "SPIN",
        variable_order=model.graph.nodes,
    )


def from_dimod(quadratic: Any, beta: float = 1.0) -> Model:
    """The model whose law is ``exp(−beta × energy)``. A binary variable's 1 is spin up."""
    if not isinstance(quadratic, _dimod().BinaryQuadraticModel):
        raise IsingError(f"Expected a dimod BinaryQuadraticModel, not a {type(quadratic).__name__}.")
    labels = list(quadratic.variables)
    spin = quadratic.change_vartype("SPIN", inplace=False)
    linear, (first, second, biases), _ = spin.to_numpy_vectors(labels)
    fields = np.multiply(-require_number(beta, "beta"), linear, out=np.zeros(len(labels)), where=linear != 0)
    return Model(Graph(labels, np.column_stack([first, second]), weights=-biases, fields=fields), beta)


def _dimod() -> Any:
    try:
        import dimod
    except ImportError:
        raise IsingError("This needs dimod: pip install dimod.") from None
    return dimod

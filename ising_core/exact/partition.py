"""The exact log partition function."""

from ising_core.exact.enumeration import can_enumerate, enumerate_law
from ising_core.inputs import IsingError
from ising_core.model import Model


def log_partition(model: Model, *, world: str = "spins") -> float:
    """The log of the sum of the weights of all states of one world."""
    return enumerate_law(model, world=world).log_z


def partition_method(model: Model) -> str:
    """The name of the method that ``log_partition`` would use."""
    if not can_enumerate(model):
        raise IsingError("No exact method reaches this model. Use estimate_log_partition.")
    return "enumeration"

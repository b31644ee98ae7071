"""Sweeps over β, field and size."""

from ising_core.analysis.sweeps.sweeper import Sweeper, sweep

__all__ = ["Sweeper", "sweep"]

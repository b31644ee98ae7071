"""Numba loops that see only arrays."""

"""Reductions, chains and perfect draws."""

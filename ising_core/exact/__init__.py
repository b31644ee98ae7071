"""Exact answers. Nothing here imports the kernels, because this is their check."""

"""Reductions and chains, told a step at a time. The kernels' records decide everything."""

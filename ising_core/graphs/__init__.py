"""Graphs: lattices, named graphs, layouts, and their files."""

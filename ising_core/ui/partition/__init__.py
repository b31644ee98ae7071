"""The Partition function page: a module for each view."""

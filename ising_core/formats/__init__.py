"""Saved set-ups, links, sample files and other libraries' models."""

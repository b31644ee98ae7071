"""What to draw, and its Matplotlib rendering."""

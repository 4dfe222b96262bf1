"""Tells a page from what stands in its place: a wall, a stub or an empty shell."""

"""From text to a tree, within the limits."""

"""The cascade of a page's own styles. Linked sheets are never fetched, and nothing is laid out."""

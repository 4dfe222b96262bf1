"""Ranks the pieces of documents for a query."""

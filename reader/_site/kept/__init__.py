"""Whole sites that the operator keeps: crawling them, indexing them, and answering from them."""

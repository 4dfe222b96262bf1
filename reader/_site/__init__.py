"""Research on one documentation site, with no search engine."""

from reader._site.crawl import crawl

__all__ = ["crawl"]

"""Search, research and summaries, over the providers and the one pipeline."""

from reader._providers.choice import provider_status
from reader._search.options import ResearchOptions, SearchOptions, SummaryOptions
from reader._search.researcher import research
from reader._search.results import Research, SearchResult, Summary
from reader._search.summary import summarize
from reader._search.web import search

__all__ = [
    "Research",
    "ResearchOptions",
    "SearchOptions",
    "SearchResult",
    "Summary",
    "SummaryOptions",
    "provider_status",
    "research",
    "search",
    "summarize",
]

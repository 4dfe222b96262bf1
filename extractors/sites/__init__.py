"""Site rules: sites whose API or raw files beat their pages. A rule names requests, and `reader` makes them."""

from extractors.sites._registry import SOURCES, SiteRule, SiteSource, find_rule, with_sheet_in_query
from extractors.sites._rule import SourceFailed, SourceReply, SourceRequest
from extractors.sites._running import Answer, Step, next_step, read_saved_page, wants_rules

__all__ = [
    "SOURCES",
    "Answer",
    "SiteRule",
    "SiteSource",
    "SourceFailed",
    "SourceReply",
    "SourceRequest",
    "Step",
    "find_rule",
    "next_step",
    "read_saved_page",
    "wants_rules",
    "with_sheet_in_query",
]

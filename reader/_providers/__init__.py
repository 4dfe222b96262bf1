"""Search engines, remote readers and models: one thin adapter for each, over our own client."""

from reader._providers import (
    brave,
    duckduckgo,
    firecrawl,
    jina,
    ollama,
    openai,
    perplexity,
    searxng,
    serpapi,
    tavily,
    vertex,
    wigolo,
)
from reader._providers.contract import Provider

# The default order: the free ones, those with a free allowance, and those that are always paid for.
PROVIDERS: tuple[Provider, ...] = (
    duckduckgo.PROVIDER,
    searxng.PROVIDER,
    wigolo.PROVIDER,
    openai.PROVIDER,
    brave.PROVIDER,
    tavily.PROVIDER,
    serpapi.PROVIDER,
    jina.PROVIDER,
    ollama.PROVIDER,
    firecrawl.PROVIDER,
    perplexity.PROVIDER,
    vertex.PROVIDER,
)

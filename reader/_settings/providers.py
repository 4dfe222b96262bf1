"""The settings of each provider. None may come from a project's file."""
# ruff: noqa: RUF009  (it cannot see that an aliased Literal is immutable)

from dataclasses import dataclass
from typing import Literal

from reader._declared import declare

Thinking = Literal["default", "minimal", "low", "medium", "high", "xhigh"]


@dataclass(kw_only=True, repr=False, eq=False)
class EndpointSettings:
    url: str | None = declare(None, "The provider's base URL.")


@dataclass(kw_only=True, repr=False, eq=False)
class DuckDuckGoSettings(EndpointSettings):
    paced: bool = declare(True, "Space the requests. Turn it off only if url is a gateway that does so itself.")


@dataclass(kw_only=True, repr=False, eq=False)
class KeyedSettings(EndpointSettings):
    key: str | None = declare(None, "The provider's key.", secret=True)
    key_env: str | None = declare(None, "The environment variable that holds the key, if not the usual one.")


@dataclass(kw_only=True, repr=False, eq=False)
class ModelSettings(KeyedSettings):
    model: str | None = declare(None, "The model that writes answers and summaries.")
    max_input_chars: int | None = declare(None, "The most characters of page text that the model is sent.", least=1000)


@dataclass(kw_only=True, repr=False, eq=False)
class VertexSettings(KeyedSettings):
    """The table `[vertex]`."""

    project: str | None = declare(None, "The Google Cloud project.")
    region: str = declare("global", "The location that serves requests, such as global, eu or us-central1.")
    service_account: str | None = declare(None, "The service account that gcloud impersonates.")
    tier: Literal["standard", "flex"] = declare("standard", "Flex halves the price of tokens, and may be slow.")
    search_model: str = declare("gemini-3.5-flash-lite", "The model for search.")
    search_thinking: Thinking = declare("default", "Its thinking level.")
    research_model: str = declare("gemini-3.5-flash", "The model for research.")
    research_thinking: Thinking = declare("default", "Its thinking level.")
    read_model: str = declare("gemini-3.1-flash-lite", "The model for reading and summaries.")
    read_thinking: Thinking = declare("default", "Its thinking level.")
    rates: tuple[str, ...] = declare((), "Dollars per million tokens, each as model=input/output.")
    query_rate: float = declare(14.0, "Dollars per thousand search queries.", least=0)


# The one list of providers. Each name is a table of settings, and a module of `reader._providers`.
# This is also their default order: the free ones, those with a free allowance, and those that are always paid for.
PROVIDER_TABLES: dict[str, type[EndpointSettings]] = {
    "duckduckgo": DuckDuckGoSettings,
    "searxng": EndpointSettings,
    "wigolo": KeyedSettings,
    "parallel": KeyedSettings,
    "openai": ModelSettings,
    "brave": KeyedSettings,
    "tavily": KeyedSettings,
    "serpapi": KeyedSettings,
    "exa": KeyedSettings,
    "jina": KeyedSettings,
    "ollama": KeyedSettings,
    "firecrawl": KeyedSettings,
    "wayback": EndpointSettings,
    "perplexity": ModelSettings,
    "vertex": VertexSettings,
}

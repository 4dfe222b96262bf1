"""What a model may be shown."""

from collections.abc import Iterable

from reader._errors import BlockedAddress
from reader._net.guard import is_private_name, why_private
from reader._page import Page
from reader._providers.call import Call
from reader._urls import parse_url


def check_may_see(call: Call, pages: Iterable[Page]) -> None:
    """Raises if a private page's text would leave the operator's own network."""
    endpoint = parse_url(call.base)
    is_local = why_private(endpoint.host) if endpoint.numeric else is_private_name(endpoint.host)
    private = next((page for page in pages if page.private), None)
    if private and not (call.provider.self_hosted and is_local):
        raise BlockedAddress(
            f"{call.name} may not see {parse_url(private.final_url).host}, which is private. "
            "Use a local model through openai.url, or read the page without a model."
        )


def input_limit(call: Call) -> int:
    return getattr(call.settings.tables.get(call.name), "max_input_chars", None) or call.provider.max_input_chars

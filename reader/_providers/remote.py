"""Reading a public page through a third party."""

from extractors import Document
from reader._deadline import Deadline
from reader._errors import ProviderError
from reader._providers.call import Call, CallContext
from reader._providers.choice import choose
from reader._providers.failover import Failover


async def read_remotely(
    context: CallContext, href: str, provider: str | None, deadline: Deadline, *, refresh: bool, to_quote: bool
) -> Document:
    """The page from the named reader, or the first enabled one that can read it. `href` must be public."""
    providers = choose(context.settings, "read", provider)
    if not providers:
        raise ProviderError("No remote reader is enabled. The operator can set remote_readers.", "not_configured")
    if not (providers := [each for each in providers if not (each.reads_with_model and to_quote)]):
        raise ProviderError("Each retells a page through a model, which cannot be quoted.", "not_configured")

    async def work(call: Call) -> Document:
        assert call.provider.read
        return await call.provider.read(call, href)

    _, document = await Failover(context, deadline, fresh=refresh).first(providers, "read", work)
    return document

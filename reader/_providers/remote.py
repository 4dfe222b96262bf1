"""Reading a public page through a third party."""

from extractors import Document
from reader._deadline import Deadline
from reader._errors import ProviderError
from reader._options import ReadOptions
from reader._providers.call import Call, CallContext, Provider
from reader._providers.choice import choose
from reader._providers.failover import Failover
from reader._settings import Settings


def remote_readers(settings: Settings, name: str | None = None, *, archives: bool = False) -> list[Provider]:
    """The named reader, or else the enabled ones: those that read the live page, or the archives."""
    return [provider for provider in choose(settings, "read", name) if name or provider.is_archive == archives]


async def read_remotely(
    context: CallContext,
    href: str,
    providers: list[Provider],
    options: ReadOptions,
    deadline: Deadline,
    *,
    to_quote: bool,
) -> Document:
    """The page from the first of `providers` that can read it. `href` must be public."""
    if not (providers := [each for each in providers if not (each.reads_with_model and to_quote)]):
        raise ProviderError("Each retells a page through a model, which cannot be quoted.", "not_configured")

    async def work(call: Call) -> Document:
        assert call.provider.read
        call.extraction = options.extraction()
        return await call.provider.read(call, href)

    _, document = await Failover(context, deadline, fresh=options.refresh).first(providers, "read", work)
    return document

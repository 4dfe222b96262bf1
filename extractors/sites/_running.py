"""Runs a rule as far as the answers to its requests take it."""

from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType
from urllib.parse import parse_qsl, unquote, urlsplit

from extractors._document import Document, ExtractOptions
from extractors._errors import AccessWall, BotWall, EmptyShell, TooComplex
from extractors.sites._registry import SiteRule, find_rule
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, SourceRequest, Target
from extractors.text import decode

Answer = SourceReply | SourceFailed
Step = SourceRequest | Document | SourceFailed | None
"""A rule's next request, its document, why it gave up, or None if it leaves the address to the ordinary reader."""


def next_step(
    url: str, options: ExtractOptions, page: bytes | None, answers: Sequence[Answer], *, has_key: bool = False
) -> Step:
    """What the rule for `url` does after `answers`, which belong to its earlier requests, in order.

    The rule starts afresh each time, so that any process can take the next step and none waits for the network.
    Raises `NoContent` when the address stands for a file that is empty, binary, or a PDF (`Moved`).
    """
    rule = find_rule(url, page)
    if rule is None or not hasattr(_module(rule), "read") or not (target := _target(url, options, page, has_key)):
        return None
    remaining = iter(answers)
    return _run(_module(rule).read(target), lambda request: next(remaining, None))


def read_saved_page(body: bytes, url: str, content_type: str, options: ExtractOptions) -> Document | None:
    """What a rule makes of its site's page alone, or None if no rule knows the page."""
    rule = find_rule(url) or find_rule(url, body, is_saved=True)
    if rule is None or not rule.reads_saved_pages or not wants_rules(options):
        return None
    from extractors._formats import sniff  # Imported on use: the settings import this package.

    # The address of a file's page ends like the file's name, and so says nothing of the type.
    if sniff(body, content_type, "") != "html" or not (target := _target(url, options, None, has_key=False)):
        return None

    def answer(request: SourceRequest) -> Answer:
        if request.is_page:
            return SourceReply(url, {"content-type": content_type}, body)
        return SourceFailed("only the page itself was read")

    module = _module(rule)
    if hasattr(module, "read_page"):
        step = module.read_page(target, decode(body, content_type))
    else:
        step = _run(module.read(target), answer)
    return step if isinstance(step, Document) else None


def wants_rules(options: ExtractOptions) -> bool:
    """Whoever asks for the whole page, its markup or the other engine wants the page itself."""
    return not (options.whole_page or options.needs_markup) and options.engine == "default"


def _run(steps: DocumentSteps | None, answer: Callable[[SourceRequest], Answer | None]) -> Step:
    """Stops at the first request that has no answer."""
    if steps is None:
        return None
    try:
        request = next(steps)
        while (given := answer(request)) is not None:
            request = steps.throw(given) if isinstance(given, SourceFailed) else steps.send(given)
    except StopIteration as end:
        document: Document | None = end.value
        return document
    except SourceFailed as failure:
        return failure
    except (AccessWall, BotWall, EmptyShell, TooComplex):
        return SourceFailed("the site's other edition of it could not be read")
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        return SourceFailed("the site's data was not in the expected form")
    return request


def _module(rule: SiteRule) -> ModuleType:
    return import_module(f"extractors.sites.{rule.name}")


def _target(url: str, options: ExtractOptions, page: bytes | None, has_key: bool) -> Target | None:
    address = urlsplit(url)
    parts = tuple(part for part in address.path.split("/") if part)
    # Segments are copied into requests, some of which carry a token.
    if any(piece in (".", "..") for part in parts for piece in unquote(part).split("/")):
        return None
    return Target(
        url=url,
        origin=f"{address.scheme}://{address.netloc}",
        host=(address.hostname or "").rstrip("."),
        parts=parts,
        query=dict(parse_qsl(address.query)),
        options=options,
        page=page,
        has_key=has_key,
    )

"""Runs a rule as far as the answers to its requests take it."""

from collections.abc import Sequence
from importlib import import_module
from urllib.parse import parse_qsl, unquote, urlsplit

from extractors._document import Document, ExtractOptions
from extractors._errors import AccessWall, BotWall, EmptyShell, TooComplex
from extractors.sites._registry import find_rule
from extractors.sites._rule import DocumentSteps, SourceFailed, SourceReply, SourceRequest, Target

Answer = SourceReply | SourceFailed
Step = SourceRequest | Document | SourceFailed | None
"""A rule's next request, its document, why it gave up, or None if it leaves the address to the ordinary reader."""


def next_step(url: str, options: ExtractOptions, page: bytes | None, answers: Sequence[Answer]) -> Step:
    """What the rule for `url` does after `answers`, which belong to its earlier requests, in order.

    The rule starts afresh each time, so that any process can take the next step and none waits for the network.
    Raises `NoContent` when the address stands for a file that is empty, binary, or a PDF (`Moved`).
    """
    if (steps := _start(url, options, page)) is None:
        return None
    try:
        request = next(steps)
        for answer in answers:
            request = steps.throw(answer) if isinstance(answer, SourceFailed) else steps.send(answer)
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


def _start(url: str, options: ExtractOptions, page: bytes | None) -> DocumentSteps | None:
    if (rule := find_rule(url, page)) is None:
        return None
    address = urlsplit(url)
    parts = tuple(part for part in address.path.split("/") if part)
    # Segments are copied into requests, some of which carry a token.
    if any(piece in (".", "..") for part in parts for piece in unquote(part).split("/")):
        return None
    target = Target(
        url=url,
        origin=f"{address.scheme}://{address.netloc}",
        host=(address.hostname or "").rstrip("."),
        parts=parts,
        query=dict(parse_qsl(address.query)),
        options=options,
        page=page,
    )
    steps: DocumentSteps | None = import_module(f"extractors.sites.{rule.name}").read(target)
    return steps

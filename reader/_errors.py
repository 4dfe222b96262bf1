"""Every failure that a caller can meet. Each message names the cause and the next step.

ReaderError
├── UsageError            invalid_option
│   └── SettingsError     invalid_settings
├── InvalidURL            invalid_url
├── BlockedAddress        blocked_address
├── NetworkError          network
├── Timeout               timeout
├── Overloaded            overloaded
├── TooLarge              too_large
├── TooManyRedirects      too_many_redirects
├── HTTPStatusError       http_status
├── NoContent             no_content
│   ├── EmptyShell        no_content
│   ├── BotWall           bot_wall
│   ├── AccessWall        access_wall
│   └── UnsupportedType   unsupported_type
├── SectionNotFound       section_not_found
├── ProviderError         not_configured, bad_key, no_credit, throttled, challenged, provider_failed
├── CacheError            cache: from inspecting or clearing it, or from a kept site; never from a fetch
└── InternalError         internal: a defect of ours, not of the site
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import extractors

ProviderFault = Literal["not_configured", "bad_key", "no_credit", "throttled", "challenged", "provider_failed"]


class ReaderError(Exception):
    kind = "error"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.url: str | None = None
        """The address that was asked for, when the failure belongs to one."""

    def to_dict(self) -> dict[str, object]:
        return {"url": self.url, "error": {"kind": self.kind, "message": self.message}}


class UsageError(ReaderError):
    kind = "invalid_option"


class SettingsError(UsageError):
    kind = "invalid_settings"


class InvalidURL(ReaderError):
    kind = "invalid_url"


class BlockedAddress(ReaderError):
    kind = "blocked_address"


class NetworkError(ReaderError):
    kind = "network"


class Timeout(ReaderError):
    kind = "timeout"


class Overloaded(ReaderError):
    kind = "overloaded"


class TooLarge(ReaderError):
    kind = "too_large"


class TooManyRedirects(ReaderError):
    kind = "too_many_redirects"


class HTTPStatusError(ReaderError):
    kind = "http_status"

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NoContent(ReaderError):
    kind = "no_content"


class EmptyShell(NoContent):
    pass


class BotWall(NoContent):
    kind = "bot_wall"


class AccessWall(NoContent):
    kind = "access_wall"


class UnsupportedType(NoContent):
    kind = "unsupported_type"


class SectionNotFound(ReaderError):
    kind = "section_not_found"


class ProviderError(ReaderError):
    def __init__(self, message: str, kind: ProviderFault = "provider_failed") -> None:
        super().__init__(message)
        self.kind = kind


class CacheError(ReaderError):
    kind = "cache"


class InternalError(ReaderError):
    kind = "internal"


_BY_NAME = {error.__name__: error for error in (EmptyShell, BotWall, AccessWall, UnsupportedType)}


@contextmanager
def translating(url: str | None = None) -> Iterator[None]:
    """Let nothing but a ReaderError out, and tell it which address it belongs to."""
    try:
        try:
            yield
        except ReaderError:
            raise
        except extractors.BadOption as error:
            raise UsageError(str(error)) from None
        except extractors.TooComplex as error:
            raise TooLarge(str(error)) from None
        except extractors.NoContent as error:
            raise _BY_NAME.get(type(error).__name__, NoContent)(str(error)) from None
        except Exception as error:
            # The exception's own text could quote a key or a page, so only its type is shown.
            raise InternalError(
                f"The reader failed with {type(error).__name__}. This is our defect: please report it."
            ) from error
    except ReaderError as error:
        error.url = url or error.url
        raise


def missing_extra(name: str) -> str:
    """The next step when an optional part is not installed."""
    return f'Install the {name} extra: `pip install ".[{name}]"` in a clone of smart-fetch-reader.'

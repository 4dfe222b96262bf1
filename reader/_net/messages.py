"""The values that cross the one seam to the network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from reader._deadline import Deadline
from reader._errors import NetworkError
from reader._net.identity import PLAIN


class ConnectionLost(NetworkError):
    """A reset or a cut reply, which is worth another try."""


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes
    fragment: str = ""
    may_be_cut: bool = False
    """It stated no length and the connection just closed, which a server that died would do too."""

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


@dataclass(slots=True, eq=False, repr=False)
class Trail:
    """What one read gathers as it goes from address to address."""

    redirects: list[Response] = field(default_factory=list)
    """The replies that pointed onward. Their cache headers bind the page that they led to."""
    left_origin: bool = False
    cookies: list[bytes] = field(default_factory=list)
    private: set[tuple[str, int, str | None]] = field(default_factory=set)
    """Each host, port and address that was reached only thanks to the allow list."""
    reached: set[tuple[str, int, str | None]] = field(default_factory=set)
    """The same for every host, so that a later change of the operator's lists holds for a cached page too."""
    credentials: dict[str, str] = field(default_factory=dict)
    """Each origin that was sent its `host_headers`, with their digest."""

    def branch(self) -> "Trail":
        """For a request of its own within the same read. What that reaches counts for the whole."""
        return Trail(private=self.private, reached=self.reached, credentials=self.credentials)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Request:
    """One request, with the redirects that it may follow."""

    url: str
    deadline: Deadline
    method: str = "GET"
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """Sent until a redirect leaves the first origin."""
    identity: str = PLAIN
    follow: bool = True
    retry: bool = True
    """Try again after a reset, a 429 or a 503. Turn it off for a request that costs money."""
    trusted: bool = False
    """The operator chose this address, so it may be private. The trust never extends to a redirect."""
    with_host_headers: bool = False
    """Each hop gets what the operator gave its host. Whoever sets this must heed `Trail.credentials`."""
    validators: tuple[str, Mapping[str, str]] | None = None
    """An address, and conditional headers for the hop that reaches it."""
    inspect: Callable[[Response], None] | None = None
    """Sees the first bytes of a long successful reply, and may raise to stop the download."""
    on_redirect: Callable[[str], None] | None = None
    """Sees each address that a reply points on to, and may raise to keep it from being asked for."""
    on_chunk: Callable[[bytes], None] | None = None
    """Sees a successful reply's body as it arrives."""

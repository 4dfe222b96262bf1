"""The settings of the HTTP service."""

from dataclasses import dataclass

from reader._declared import declare


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class ServerSettings:
    """The table `[server]`."""

    host: str = declare("127.0.0.1", "The address to listen on. Any but loopback needs a token.")
    port: int = declare(8000, "The port to listen on; 0 picks a free one.", least=0, most=65_535)
    token: str | None = declare(None, "The bearer token that callers must send.", secret=True)
    names: tuple[str, ...] = declare((), "Host names by which callers reach the service, besides loopback's.")
    share_credentials: bool = declare(False, "Let callers read with host_headers and github_token.")
    max_in_flight: int = declare(512, "Reads in progress or waiting, beyond which callers get 503.", least=1)
    max_batch: int = declare(100, "The most addresses in one batch.", least=1)
    max_request_bytes: int = declare(1_000_000, "The largest request body.", least=1)
    access_log: bool = declare(True, "Log a line for each request.")

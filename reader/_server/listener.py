"""Opens the port, and runs the service until it is told to stop."""

import signal
import socket
from collections.abc import Mapping
from ipaddress import ip_address

import uvicorn

from reader._errors import SettingsError
from reader._server.app import build_app
from reader._server.connection import Connection
from reader._server.service import Service
from reader._server.telemetry import log, start_logging

_SHORTEST_PUBLIC_TOKEN = 16
_BACKLOG = 2048
# Longer than a load balancer's usual minute, so that it never reuses a connection that we are closing.
_KEEP_ALIVE_SECONDS = 75
_MOST_HEAD_BYTES = 65_536


def serve(settings: Mapping[str, object]) -> None:
    """Returns after SIGINT or SIGTERM, once the reads in flight are finished. Raises `SettingsError`."""
    service = Service(settings)
    with _listen(service) as listener:
        host, port = listener.getsockname()[:2]
        service.runtime.network.own_ports.add(port)
        config = uvicorn.Config(
            build_app(service, loopback=ip_address(host).is_loopback),
            # uvloop saves no time here, and under load it leaves new connections waiting for seconds.
            loop="asyncio",
            http=Connection,
            h11_max_incomplete_event_size=_MOST_HEAD_BYTES,
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=_BACKLOG,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=int(service.settings.max_timeout) + 5,
        )
        server = uvicorn.Server(config)
        # uvicorn raises the signal again when it has finished, which would turn a clean stop into a failure.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        start_logging()
        for warning in service.settings.warnings:
            log.warning(warning)
        log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        server.run([listener])


def _listen(service: Service) -> socket.socket:
    host, port, token = service.limits.host.strip("[]"), service.limits.port, service.limits.token
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        if not ip_address(address[0]).is_loopback and len(token or "") < _SHORTEST_PUBLIC_TOKEN:
            raise SettingsError(
                f"Listening on {host} needs a token. "
                f"Set READER_SERVER_TOKEN to at least {_SHORTEST_PUBLIC_TOKEN} random characters."
            )
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        cause = (getattr(error, "strerror", None) or "not a host name").partition(" (")[0]
        raise SettingsError(f"Could not listen on {host!r}, port {port}: {cause}. Choose another.") from None
    # Connections inherit this. asyncio would not set it, since the socket does not name its protocol.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

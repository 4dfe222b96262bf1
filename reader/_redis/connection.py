"""A connection to Redis or Valkey that fails quickly while the server is away, and notices its return."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from reader._errors import CacheError, SettingsError, missing_extra

if TYPE_CHECKING:
    from redis import Redis

T = TypeVar("T")

_TIMEOUT_SECONDS = 0.5
_PROBE_SECONDS = 1
_log = logging.getLogger("reader.redis")


class Link:
    """Safe to share between threads. No message quotes the URL or the library's errors, which may hold a password."""

    def __init__(self, url: str) -> None:
        self._client = _client_for(url)
        parts = urlsplit(url)
        self.location = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._outage = threading.Lock()
        self._cause = ""

    @property
    def up(self) -> bool:
        return not self._outage.locked()

    def run(self, command: "Callable[[Redis], T]") -> T:
        """Raises CacheError: after one timeout at most, and from then on at once, until the server answers again."""
        import redis

        if not self.up:
            raise self._failure(self._cause)
        try:
            return command(self._client)
        except redis.ResponseError as error:
            raise self._failure(f"it refused a command ({type(error).__name__})") from None
        except (redis.RedisError, OSError) as error:
            denied = isinstance(error, redis.AuthenticationError)
            self._cause = "it refused the credentials" if denied else "it does not answer"
            if self._outage.acquire(blocking=False):
                _log.warning("%s", self._failure(self._cause))
                threading.Thread(target=self._await_return, daemon=True).start()
            raise self._failure(self._cause) from None

    def _await_return(self) -> None:
        import redis

        while not self.up:
            time.sleep(_PROBE_SECONDS)
            self._client.connection_pool.disconnect(inuse_connections=False)
            try:
                self._client.ping()
            except (redis.RedisError, OSError):
                continue
            _log.info("Redis at %s is back.", self.location)
            self._outage.release()
            return

    def _failure(self, cause: str) -> CacheError:
        return CacheError(
            f"Redis at {self.location} cannot be used: {cause}. Reads still work. Check the server and redis_url."
        )


@cache
def link_to(url: str) -> Link:
    """The cache and the gate share one link, so that an outage is paid for once."""
    return Link(url)


def _client_for(url: str) -> "Redis":
    try:
        from redis import Redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry
    except ImportError:
        raise SettingsError(f"redis_url needs a Redis client. {missing_extra('redis')}") from None
    try:
        parts = urlsplit(url)
        # An unescaped `/`, `?` or `#` in a password would turn its start into the host, and show it.
        if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
        client: Redis = Redis.from_url(
            url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 0)
        )
        # This finds unknown parameters, and connects to nothing.
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)
    except (ValueError, TypeError):
        raise SettingsError(
            "redis_url must be like redis://[:password@]host:6379/0, rediss://... or unix:///path, "
            "with the password percent-encoded."
        ) from None
    return client

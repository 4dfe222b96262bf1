"""The service's own errors, and the HTTP status of every error."""

from reader._errors import HTTPStatusError, ReaderError

STATUSES = {
    "invalid_option": 400,
    "invalid_url": 400,
    "unauthorized": 401,
    "blocked_address": 403,
    "foreign_request": 403,
    "not_found": 404,
    "section_not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "over_budget": 409,
    "request_too_large": 413,
    "foreign_host": 421,
    "access_wall": 422,
    "bot_wall": 422,
    "no_content": 422,
    "too_large": 422,
    "too_many_redirects": 422,
    "unsupported_type": 422,
    "throttled": 429,
    "internal": 500,
    "invalid_settings": 500,
    "not_configured": 501,
    "bad_key": 502,
    "challenged": 502,
    "http_status": 502,
    "network": 502,
    "no_credit": 502,
    "provider_failed": 502,
    "overloaded": 503,
    "timeout": 504,
}
_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "30"}, 503: {"retry-after": "1"}}


class ServiceError(ReaderError):
    def __init__(self, kind: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.headers = headers or {}


def status_of(error: ReaderError) -> int:
    # A site's own 4xx is no fault of ours, and clients and load balancers would retry a 502.
    if isinstance(error, HTTPStatusError) and 400 <= error.status < 500:
        return {404: 404, 410: 404, 429: 429}.get(error.status, 422)
    return STATUSES.get(error.kind, 500)


def headers_of(error: ReaderError) -> dict[str, str]:
    return _HEADERS.get(status_of(error), {}) | (error.headers if isinstance(error, ServiceError) else {})

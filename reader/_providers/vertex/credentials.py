"""Google Cloud credentials, in order: a token, an API key, application default credentials, then gcloud."""

import asyncio
import os
import shutil
import subprocess
import time
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from reader._errors import ReaderError
from reader._net.messages import Request
from reader._providers.call import Call
from reader._settings import Settings
from reader._settings.providers import VertexSettings

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_TOKEN_SECONDS = 180
"""gcloud hands out the token that it holds until a few minutes before its end."""
_SIGN_IN = (
    "Set VERTEX_ACCESS_TOKEN or vertex.key, run `gcloud auth login`, "
    "or use application default credentials with the vertex extra."
)

# In memory only: the cache's folder is no place for a token.
_tokens: dict[tuple[str | None, ...], tuple[float, dict[str, str]]] = {}


def project_of(settings: Settings) -> str:
    variables = map(os.environ.get, ("VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"))
    return next(filter(None, (settings.table("vertex", VertexSettings).project, *variables)), "").strip()


def missing_setup(settings: Settings, key: str) -> str | None:
    token = os.environ.get("VERTEX_ACCESS_TOKEN")
    if not project_of(settings) and (token or not key):
        return "Set its project with `reader config set vertex.project ID`."
    return None if token or key or _has_google_auth() or shutil.which("gcloud") else _SIGN_IN


async def authorization(call: Call) -> dict[str, str]:
    if token := os.environ.get("VERTEX_ACCESS_TOKEN", "").strip():
        headers = _bearer(token)
    elif call.key:
        return {"x-goog-api-key": call.key}
    else:
        account = call.settings.table(call.name, VertexSettings).service_account
        who = (account, *map(os.environ.get, ("GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG")))
        if who not in _tokens or _tokens[who][0] < time.monotonic():
            async with call.deadline.enforce("Google Cloud credentials"):
                signed_in = await asyncio.to_thread(_sign_in, call, account, asyncio.get_running_loop())
            _tokens[who] = time.monotonic() + _TOKEN_SECONDS, signed_in
        headers = _tokens[who][1]
    call.secrets.append(headers["Authorization"].removeprefix("Bearer "))
    return headers


def _sign_in(call: Call, account: str | None, loop: asyncio.AbstractEventLoop) -> dict[str, str]:
    # Default credentials would act as someone other than the account that the operator named.
    default = _application_default(call, loop) if _has_google_auth() and not account else None
    return default or _from_gcloud(call, account)


def _application_default(call: Call, loop: asyncio.AbstractEventLoop) -> dict[str, str] | None:
    auth, errors = import_module("google.auth"), import_module("google.auth.exceptions")

    def send(
        url: str, method: str = "GET", body: Any = None, headers: Mapping[str, str] | None = None, **_: Any
    ) -> Any:
        """google-auth's transport, over our client, so that the proxy and the deadline hold."""
        payload = body.encode() if isinstance(body, str) else body
        request = Request(
            url=url, deadline=call.deadline, method=method, body=payload, headers=headers or {}, trusted=True
        )
        try:
            response = asyncio.run_coroutine_threadsafe(call.client.send(request), loop).result(call.deadline.seconds)
        except (ReaderError, TimeoutError) as error:
            raise errors.TransportError(str(error)) from None
        return SimpleNamespace(status=response.status, headers=response.headers, data=response.body)

    def send_unless_probing(url: str, headers: Mapping[str, str] | None = None, **rest: Any) -> Any:
        # Away from Google Cloud, probing for its metadata server takes seconds. google-auth knows its machines anyway.
        probing = "metadata-flavor" in map(str.lower, headers or {})
        return SimpleNamespace(status=404, headers={}, data=b"") if probing else send(url, headers=headers, **rest)

    try:
        credentials = auth.default(scopes=_SCOPES, request=send_unless_probing)[0]
        credentials.refresh(send)
    except errors.GoogleAuthError as error:
        if isinstance(error, errors.DefaultCredentialsError) and not os.environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
            return None
        detail = f"the application default credentials gave {type(error).__name__}"
        raise call.error(
            "bad_key", detail, "Run `gcloud auth application-default login`, or check their file."
        ) from None
    billed = credentials.quota_project_id
    return _bearer(credentials.token) | ({"x-goog-user-project": billed} if billed else {})


def _from_gcloud(call: Call, account: str | None) -> dict[str, str]:
    if not (gcloud := shutil.which("gcloud")):
        raise call.error("not_configured", "no Google Cloud credentials were found", _SIGN_IN)
    command = [gcloud, "auth", "print-access-token", *([f"--impersonate-service-account={account}"] if account else [])]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=call.deadline.remaining)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise call.error("not_configured", f"gcloud gave {type(error).__name__}", _SIGN_IN) from None
    if done.returncode or not done.stdout.split():
        raise call.error("bad_key", f"gcloud said: {done.stderr.decode(errors='replace')}", "Run `gcloud auth login`.")
    return _bearer(done.stdout.split()[-1].decode(errors="replace"))


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _has_google_auth() -> bool:
    return bool(find_spec("google") and find_spec("google.auth"))

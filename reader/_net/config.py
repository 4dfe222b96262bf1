"""What the operator has decided about the network."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class NetworkConfig:
    """Each field is the setting of the same name."""

    allow_hosts: tuple[str, ...]
    block_hosts: tuple[str, ...]
    only_hosts: tuple[str, ...]
    host_headers: Mapping[str, Mapping[str, str]]
    proxy: str | None
    http_proxy: str | None
    https_proxy: str | None
    all_proxy: str | None
    no_proxy: tuple[str, ...]
    ca_bundle: str | None
    max_bytes: int
    per_host: int

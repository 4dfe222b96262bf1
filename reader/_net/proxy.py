"""Which of the operator's proxies serves an address."""

from ipaddress import ip_address, ip_network

from reader._net.config import NetworkConfig
from reader._urls import URL


def proxy_for(url: URL, config: NetworkConfig) -> str | None:
    proxy = config.proxy or (config.https_proxy if url.scheme == "https" else config.http_proxy)
    proxy = proxy or config.all_proxy
    # A proxy's loopback is not the one that the operator meant, and browsers skip the proxy for it too.
    local = ip_address(url.host).is_loopback if url.numeric else url.host.rpartition(".")[2] == "localhost"
    if not proxy or (local and not config.proxy) or any(_covers(entry, url) for entry in config.no_proxy):
        return None
    return proxy


def _covers(entry: str, url: URL) -> bool:
    try:
        return ip_address(url.host) in ip_network(entry, strict=False)
    except ValueError:
        name = entry.lower().lstrip("*.")
        return entry == "*" or any(f".{host}".endswith(f".{name}") for host in (url.host, url.authority))

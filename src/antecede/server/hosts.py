"""The host names and origins that a server accepts."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

from antecede.errors import AntecedeError

_LOOPBACK_NAMES = {"127.0.0.1", "::1", "localhost"}


class AllowedHosts:
    """Only known `Host` headers are accepted, which prevents DNS rebinding."""

    def __init__(self, host: str = "127.0.0.1", url: str | None = None) -> None:
        self.is_wildcard = host in ("0.0.0.0", "::")
        self.is_local = host in _LOOPBACK_NAMES
        self.name = socket.gethostname() if self.is_wildcard else host
        self.names = {*_LOOPBACK_NAMES, self.name.lower()}
        self.url = url and url.rstrip("/")
        self.origin = None
        if url:
            match = re.fullmatch(r"(https?)://([^/?#@\s]+)(?:/[^?#\s]*)?", url.lower())
            if not match or not (name := _parse_host_name(match[2])):
                raise AntecedeError(f"--url must look like https://example.org/path, not {url}")
            default_port = ":443" if match[1] == "https" else ":80"
            self.origin = f"{match[1]}://{match[2].removesuffix(default_port)}"
            self.names.add(name)

    def get_base_url(self, port: int) -> str:
        return self.url or f"http://{f'[{self.name}]' if ':' in self.name else self.name}:{port}"

    def validate_request(self, host: str, origin: str | None) -> str | None:
        """Return why a request with these headers is rejected, or None if it is accepted."""
        name = _parse_host_name(host)
        if name not in self.names and not (self.is_wildcard and _is_ip_address(name)):
            return "this server does not answer to that host name; see --host and --url"
        if origin is not None and origin.lower() not in (f"http://{host.lower()}", self.origin):
            return "this request comes from another site; behind a proxy, pass --url"
        return None


def _parse_host_name(host: str) -> str:
    try:
        return "" if re.search(r"[@/?#]", host) else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_ip_address(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False

"""Keeps every connection off private networks.

A name is resolved once, every address in the answer is checked, and the connection is made to a
checked address. Neither a redirect nor a second DNS answer can therefore lead elsewhere.
"""

import socket
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx

Resolver = Callable[[str, int], list[str]]

# Spelled out, because is_private and is_global vary between Python releases and each has gaps.
_NOT_PUBLIC = tuple(
    ip_network(network)
    for network in (
        "0.0.0.0/8",
        "10.0.0.0/8",
        "100.64.0.0/10",  # carrier NAT, and some clouds' metadata
        "127.0.0.0/8",
        "168.63.129.16/32",  # Azure's host agent
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.88.99.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",  # multicast, reserved and broadcast
        "2001::/23",  # protocol assignments, Teredo among them
        "2001:db8::/32",
        "3fff::/20",
    )
)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


class Refused(OSError):
    """The guard will not connect there. The message is for the user."""


def system_resolver(host: str, port: int) -> list[str]:
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if embedded := address.ipv4_mapped or address.sixtofour:
            return is_public(embedded)
        if address not in _GLOBAL_UNICAST:
            return False
    return not any(address in network for network in _NOT_PUBLIC)


class Guard:
    def __init__(
        self, allowed_hosts: Iterable[tuple[str, int]] = (), resolver: Resolver = system_resolver
    ) -> None:
        self._allowed = {(host.lower().strip("[]"), port) for host, port in allowed_hosts}
        self._resolver = resolver

    def addresses(self, host: str, port: int) -> list[str]:
        """Where a connection to the host may go. Blocks on DNS; raises Refused or OSError."""
        try:
            found = [str(ip_address(host))]
        except ValueError:
            found = self._resolve(host, port)
        if (host.lower(), port) in self._allowed or all(is_public(ip_address(a)) for a in found):
            return found
        pair = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        raise Refused(
            f"{pair} is a private or local address, which the network guard refuses; "
            f"to allow it, add {pair} to ALTSPOT_ALLOW_HOSTS."
        )

    def _resolve(self, host: str, port: int) -> list[str]:
        try:
            return self._resolver(host, port)
        except UnicodeError as error:  # an empty or overlong label
            raise socket.gaierror(socket.EAI_NONAME, "Not a host name") from error


def guarded_client(
    allowed_hosts: Iterable[tuple[str, int]] = (), resolver: Resolver = system_resolver
) -> "httpx.Client":
    """A client whose every connection, redirects included, passes the guard or raises Refused."""
    from crawler.guarded_httpx import client_behind

    return client_behind(Guard(allowed_hosts, resolver))

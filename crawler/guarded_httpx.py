"""httpx behind the network guard, for requests outside a crawl."""

from collections.abc import Iterable
from contextlib import suppress

import httpcore
import httpx

from crawler.guard import Guard, Refused
from crawler.plan import USER_AGENT

TIMEOUT_SECONDS = 20


class _Backend(httpcore.SyncBackend):
    def __init__(self, guard: Guard) -> None:
        self._guard = guard

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        try:
            *others, last = self._guard.addresses(host, port)
        except Refused:
            raise
        except OSError as error:
            raise httpcore.ConnectError(f"The name {host} was not found.") from error
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return super().connect_tcp(address, port, timeout, local_address, socket_options)
        return super().connect_tcp(last, port, timeout, local_address, socket_options)


class _Transport(httpx.HTTPTransport):
    def __init__(self, guard: Guard) -> None:
        # httpx has no argument for the backend, so its pool is built here instead.
        self._pool = httpcore.ConnectionPool(
            ssl_context=httpx.create_ssl_context(), network_backend=_Backend(guard)
        )


def client_behind(guard: Guard) -> httpx.Client:
    return httpx.Client(
        transport=_Transport(guard),
        trust_env=False,  # a proxy would resolve names where the guard cannot see
        timeout=TIMEOUT_SECONDS,
        headers={"User-Agent": USER_AGENT},
    )

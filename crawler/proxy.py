"""A forward proxy on loopback that puts Chromium's own connections behind the network guard."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from crawler.addresses import host_and_port, origin_of, resolve
from crawler.guard import Refused

HEAD_SECONDS = 10
CONNECTION_SECONDS = 120
MAX_RELAYED_BYTES = 32 * 2**20  # in each direction

Lookup = Callable[[str, int], Awaitable[list[str]]]
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Proxy:
    """Adds no header and holds no secret, so another local user gains nothing from it."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._server: asyncio.Server | None = None

    async def address(self) -> str:
        """Starts listening when first asked."""
        self._server = self._server or await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        if self._server:
            self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # asyncio 3.11 logs a traceback for a handler that ends cancelled.
        with closing(writer), suppress(asyncio.CancelledError):
            try:
                async with asyncio.timeout(HEAD_SECONDS):
                    upstream = await self._open(await reader.readuntil(b"\r\n\r\n"), writer)
            except Refused:
                writer.write(_refusal("403 Forbidden"))
            except (OSError, ValueError, EOFError, asyncio.LimitOverrunError):
                writer.write(_refusal("502 Bad Gateway"))
            else:
                await _relay((reader, writer), upstream)

    async def _open(self, head: bytes, browser: asyncio.StreamWriter) -> Streams:
        request, *fields = head.decode("latin-1").rstrip().split("\r\n")
        method, target, version = request.split(" ")
        address = f"https://{target}" if method == "CONNECT" else target
        url = resolve(address, address)
        if url is None:
            raise Refused("Not a web address.")
        reader, writer = await self._connect(*host_and_port(url))
        if method == "CONNECT":
            browser.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        else:
            # One request a connection, because the browser's next may be for another host.
            kept = [
                line for line in fields if not line.lower().startswith(("proxy-", "connection:"))
            ]
            first = f"{method} {url.removeprefix(origin_of(url))} {version}"
            writer.write("\r\n".join([first, *kept, "Connection: close\r\n\r\n"]).encode("latin-1"))
        return reader, writer

    async def _connect(self, host: str, port: int) -> Streams:
        *others, last = await self._lookup(host, port)
        for address in others:
            with suppress(OSError):
                return await asyncio.open_connection(address, port)
        return await asyncio.open_connection(last, port)


def _refusal(status: str) -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode()


async def _relay(browser: Streams, upstream: Streams) -> None:
    directions = [
        asyncio.create_task(_pump(browser[0], upstream[1])),
        asyncio.create_task(_pump(upstream[0], browser[1])),
    ]
    try:
        await asyncio.wait(
            directions, timeout=CONNECTION_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )
    finally:
        upstream[1].close()
        for direction in directions:
            direction.cancel()


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    relayed = 0
    with suppress(OSError):
        while relayed < MAX_RELAYED_BYTES and (chunk := await reader.read(2**16)):
            relayed += len(chunk)
            writer.write(chunk)
            await writer.drain()

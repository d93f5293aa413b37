"""Serves the bundled demo site on loopback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).parent / "site"


class _Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Python 3.11 knows these types only where the system lists them.
    extensions_map = {".webp": "image/webp", ".woff2": "font/woff2"}

    def handle(self) -> None:
        with suppress(ConnectionError):  # browsers hang up without warning
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving_demo(port: int = 0) -> Iterator[str]:
    """Yields the home page's address. Port 0 takes a free one; a busy one raises OSError."""
    with _Server(("127.0.0.1", port), partial(_Files, directory=str(SITE))) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()

"""A file whose age tells a container's health check that a worker or the tick is alive."""

import os
from contextlib import suppress
from pathlib import Path

BEAT_SECONDS = 10


def beat() -> None:
    if path := os.environ.get("ALTSPOT_HEARTBEAT_FILE"):
        with suppress(OSError):  # then the file ages, which is the right answer
            Path(path).touch()

"""The folder that holds one installation's data."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from platformdirs import user_data_path

KEY_FILE = "secret.key"


def open_home() -> Path:
    home = Path(os.environ.get("ALTSPOT_HOME") or user_data_path("altspot")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / KEY_FILE
    if not path.exists():
        # Linking a finished file lets two first starts agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(64))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def replace_secret_key(home: Path, key: str) -> None:
    with written_whole(home / KEY_FILE) as file:
        file.write(key.encode())


@contextmanager
def written_whole(path: Path, *, durably: bool = True) -> Iterator[IO[bytes]]:
    """Replaces a file in one step, so that no reader, kill or full disk meets half of it.

    Only its owner can read it. Durably means that it also outlasts a power cut.
    """
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            if durably:
                file.flush()
                os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)

"""Downloads pinned files into Hugging Face's cache, and finds them there afterwards.

The hub's own client retries for minutes on a dead link and checks no hash, so this asks directly.
"""

import hashlib
import logging
import os
import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path

from spotting.errors import SpotterUnavailable
from spotting.models.pins import Pin, Repository

OWNER = "PaddlePaddle"
ANSWER_SECONDS = 4
STALL_SECONDS = 10

logger = logging.getLogger(__name__)


class HubUnreachable(Exception):
    """The hub is switched off, out of reach or refusing."""


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def snapshot_of(repository: Repository) -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or caches / "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()
    return cache / f"models--{OWNER}--{repository.name}" / "snapshots" / repository.revision


def missing_files(repository: Repository) -> list[str]:
    """Those that the cache lacks, or holds in a damaged state."""
    folder = snapshot_of(repository)
    return [
        name
        for name, pin in repository.files.items()
        if not os.access(folder / name, os.R_OK) or sha256_of(folder / name) != pin.sha256
    ]


def fetch(repository: Repository) -> Path:
    """The repository's folder. The network is used only for what the cache lacks."""
    folder = snapshot_of(repository)
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    for name in missing_files(repository):
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes"):
            raise HubUnreachable("HF_HUB_OFFLINE is set")
        url = f"{endpoint}/{OWNER}/{repository.name}/resolve/{repository.revision}/{name}"
        _Download(url, repository.files[name], folder / name, f"{repository.name}/{name}").wait()
    return folder


class _Download:
    """Runs on a thread of its own, because no socket time-out covers a name look-up that hangs."""

    def __init__(self, url: str, pin: Pin, target: Path, label: str) -> None:
        self.url, self.pin, self.target, self.label = url, pin, target, label
        self.answered = threading.Event()
        self.outcome: Future[None] = Future()

    def wait(self) -> None:
        import httpx  # noqa: F401  (so that loading it does not count against the hub)

        threading.Thread(target=self._run, daemon=True).start()
        if not self.answered.wait(ANSWER_SECONDS):
            raise HubUnreachable(f"the model hub did not answer within {ANSWER_SECONDS} seconds")
        self.outcome.result()

    def _run(self) -> None:
        try:
            self._download()
            self.outcome.set_result(None)
        except Exception as error:
            self.outcome.set_exception(error)
        self.answered.set()

    def _download(self) -> None:
        import httpx

        try:
            with httpx.stream(
                "GET", self.url, follow_redirects=True, timeout=STALL_SECONDS
            ) as response:
                if response.status_code != 200:
                    raise HubUnreachable(f"the model hub answered {response.status_code}")
                if "html" in response.headers.get("content-type", ""):
                    raise HubUnreachable("a web page answered in place of the model hub")
                self.answered.set()
                # A warning, so that the wait is explained where no logging is set up.
                logger.warning("Downloading %s (%.1f MB)", self.label, self.pin.size / 1e6)
                self._store(response.iter_bytes())
        # The last two come from a proxy setting that httpx cannot use.
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, ImportError) as error:
            raise HubUnreachable(f"the model hub is out of reach: {error}") from error

    def _store(self, chunks: Iterable[bytes]) -> None:
        try:
            self.target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.target.parent) as drafts:
                draft = Path(drafts, self.target.name)
                with draft.open("wb") as file:
                    for chunk in chunks:
                        file.write(chunk)
                        if file.tell() > self.pin.size:
                            break
                if sha256_of(draft) != self.pin.sha256:
                    raise SpotterUnavailable(
                        f"The download of {self.label} does not have its pinned SHA-256 hash, so it"
                        " was discarded. Try again, or set ALTSPOT_MODELS to a model folder."
                    )
                draft.replace(self.target)
        except OSError as error:
            raise SpotterUnavailable(
                f"The models cannot be saved in {self.target.parent} ({error.strerror})."
                " Set HF_HOME to a folder that can be written to."
            ) from error

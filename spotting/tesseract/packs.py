"""Which of Tesseract's language packs are installed."""

import shutil
import subprocess
import time
from functools import lru_cache

REFRESH_SECONDS = 30  # so that a running worker notices a newly installed pack


def installed_packs() -> frozenset[str]:
    program = shutil.which("tesseract")
    return _listed(program, time.monotonic() // REFRESH_SECONDS) if program else frozenset()


@lru_cache(maxsize=1)
def _listed(program: str, period: float) -> frozenset[str]:
    done = subprocess.run([program, "--list-langs"], capture_output=True, text=True)
    return frozenset(done.stdout.splitlines()[1:])

"""Where Chromium is and how to start it. Imports nothing heavy."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

# The headless shell comes first: with no window or toolbar to keep, it is far lighter.
_COMMANDS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
)
_MAC_APPS = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_PLAYWRIGHT_BUILDS = (
    "chromium_headless_shell-*/*/chrome-headless-shell",
    "chromium_headless_shell-*/*/headless_shell",
    "chromium-*/chrome-linux*/chrome",
    "chromium-*/chrome-mac*/*.app/Contents/MacOS/*",
)
# Some services have no switch to turn them off. Chromium refuses port 1 without trying it.
_NOWHERE = "https://nowhere.invalid:1/"
_QUIET = (
    f"--autofill-server-url={_NOWHERE}",
    f"--component-updater=url-source={_NOWHERE}",
    f"--gaia-url={_NOWHERE}",
    f"--gcm-checkin-url={_NOWHERE}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--dns-prefetch-disable",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-pings",
)


class MissingChromium(Exception):
    """There is no browser to start. The message says how to get one."""


def find_chromium() -> Path | None:
    """ALTSPOT_CHROMIUM, else a browser on PATH or in /Applications, else Playwright's own."""
    if chosen := os.environ.get("ALTSPOT_CHROMIUM"):
        names: tuple[str, ...] = (str(Path(chosen).expanduser()),)
    else:
        names = (*_COMMANDS, *_MAC_APPS, *_playwright_builds())
    return next((Path(found) for name in names if (found := shutil.which(name))), None)


def launch_options() -> dict[str, Any]:
    """Keyword arguments for Playwright's `chromium.launch`. Raises MissingChromium."""
    program = find_chromium()
    if program is None:
        if chosen := os.environ.get("ALTSPOT_CHROMIUM"):
            raise MissingChromium(f"ALTSPOT_CHROMIUM is {chosen}, which is not a program.")
        raise MissingChromium(
            "Chromium was not found: install it, run `playwright install chromium`, "
            "or set ALTSPOT_CHROMIUM."
        )
    return {
        "executable_path": str(program),
        "headless": True,
        "chromium_sandbox": os.geteuid() != 0,  # the sandbox refuses to start as root
        "args": list(_QUIET),
    }


def _playwright_builds() -> list[str]:
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    if sys.platform == "darwin":
        caches = "~/Library/Caches"
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or f"{caches}/ms-playwright")
    return [
        str(build)
        for pattern in _PLAYWRIGHT_BUILDS
        for build in sorted(folder.expanduser().glob(pattern), reverse=True)
    ]

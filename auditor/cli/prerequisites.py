"""Installs the programs that pip cannot: Chromium and Tesseract."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence

from crawler.rendering.chromium import find_chromium

Command = Sequence[str]

INSTALL_COMMANDS = {
    "apt-get": "apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
    "zypper": "zypper --non-interactive install",
    "brew": "brew install",
}
CHROMIUM_PACKAGES = dict.fromkeys(INSTALL_COMMANDS, "chromium") | {"brew": "--cask google-chrome"}
TESSERACT_PACKAGES = {
    "apt-get": "tesseract-ocr tesseract-ocr-eng",
    "dnf": "tesseract tesseract-langpack-eng",
    "pacman": "tesseract tesseract-data-eng",
    "zypper": "tesseract-ocr tesseract-ocr-traineddata-english",
    "brew": "tesseract",
}
PLAYWRIGHT = (sys.executable, "-m", "playwright")
STANDARD_ERROR = 2


def ensure_chromium() -> bool:
    """Whether a Chromium that starts is there, after installing one if need be."""
    if _starts(find_chromium()):
        return True
    if chosen := os.environ.get("ALTSPOT_CHROMIUM"):  # it would hide whatever was installed
        _say(f"ALTSPOT_CHROMIUM is {chosen}, which does not start.")
        return False
    _say("Chromium is needed to render pages. Downloading Playwright's build.")
    if _run([*PLAYWRIGHT, "install", "--only-shell", "chromium"]):
        if _starts(find_chromium()):
            return True
        if shutil.which("apt-get"):
            # Ubuntu's own Chromium is a snap, which does not run in a container.
            _say("That build needs some of the system's libraries.")
            _run_as_root([[*PLAYWRIGHT, "install-deps", "chromium"]])
            return _reported("Chromium", _starts(find_chromium()))
    _say("Playwright's build cannot be used. Trying the system's package.")
    _install(CHROMIUM_PACKAGES)
    return _reported("Chromium", _starts(find_chromium()))


def ensure_tesseract() -> bool:
    """Whether Tesseract is on PATH, after installing it if need be."""
    if shutil.which("tesseract"):
        return True
    _say("Tesseract is needed to read images when the models cannot be had.")
    _install(TESSERACT_PACKAGES)
    return _reported("Tesseract", shutil.which("tesseract") is not None)


def _starts(browser: str | os.PathLike[str] | None) -> bool:
    if browser is None:
        return False
    try:
        subprocess.run([browser, "--version"], capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _install(packages: Mapping[str, str]) -> None:
    manager = next(filter(shutil.which, INSTALL_COMMANDS), None)
    if manager is None:
        _say(f"No package manager was found ({', '.join(INSTALL_COMMANDS)}).")
        return
    install = f"{INSTALL_COMMANDS[manager]} {packages[manager]}".split()
    if manager == "brew":  # refuses to run as root
        _run(install)
    elif manager == "apt-get":  # a fresh machine has no package lists
        _run_as_root([["apt-get", "update"], install])
    else:
        _run_as_root([install])


def _run_as_root(commands: Sequence[Command]) -> None:
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            _say(f"To install it, run as root: {_as_typed(commands)}")
            return
        commands = [["sudo", *command] for command in commands]
        if not _user_agrees(f"Run `{_as_typed(commands)}`?"):
            _say(f"To install it, run: {_as_typed(commands)}")
            return
    # One unreachable source fails `apt-get update`, yet the install may still work.
    for command in commands:
        _run(command)


def _user_agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in {"y", "yes"}


def _run(command: Command) -> bool:
    _say(f"Running: {shlex.join(command)}")
    try:
        # Standard output belongs to the command that the user ran, and may be JSON.
        finished = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=STANDARD_ERROR)
    except OSError as error:
        _say(f"Could not run {command[0]}: {error.strerror}.")
        return False
    return finished.returncode == 0


def _as_typed(commands: Sequence[Command]) -> str:
    return " && ".join(map(shlex.join, commands))


def _reported(program: str, installed: bool) -> bool:
    _say(f"{program} is installed." if installed else f"{program} was not installed.")
    return installed


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    ensure = {"chromium": ensure_chromium, "tesseract": ensure_tesseract}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", choices=ensure)
    missing = [name for name in parser.parse_args(arguments).programs if not ensure[name]()]
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())

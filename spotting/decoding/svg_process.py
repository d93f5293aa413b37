"""Run as a script: SVG on standard input, PNG on standard output, under a memory cap."""

import resource
import shutil
import subprocess
import sys
from contextlib import suppress

import resvg_py

MAX_MEMORY = 400_000_000
GENERIC_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


def installed_family() -> str:
    """resvg leaves out text whose font is missing, so every fallback must name a real one."""
    if sys.platform == "darwin":
        return "Helvetica"
    if not shutil.which("fc-match"):
        sys.exit("its text needs fontconfig and a font to be installed")
    command = ["fc-match", "--format=%{family[0]}", "sans-serif"]
    family = subprocess.run(command, capture_output=True, text=True).stdout
    return family or sys.exit("its text needs a font to be installed")


def main() -> None:
    with suppress(ValueError):  # a tighter cap is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    family = installed_family() if "--fonts" in sys.argv else None
    fonts: dict = {f"{generic}_family": family for generic in GENERIC_FAMILIES}
    svg = sys.stdin.buffer.read().decode()
    try:
        png = resvg_py.svg_to_bytes(svg, dpi=96, skip_system_fonts=family is None, **fonts)
    except ValueError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()

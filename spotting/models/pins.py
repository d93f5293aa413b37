"""The exact files that may be downloaded."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Pin(NamedTuple):
    size: int
    sha256: str


class Repository(NamedTuple):
    name: str
    revision: str
    files: dict[str, Pin]


@cache
def repositories() -> dict[str, Repository]:
    listed = tomllib.loads(files(__package__).joinpath("pins.toml").read_text(encoding="utf-8"))
    return {
        name: Repository(name, entry["revision"], {f: Pin(*p) for f, p in entry["files"].items()})
        for name, entry in listed.items()
    }

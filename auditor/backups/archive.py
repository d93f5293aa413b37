"""The layout of a backup, which is a ZIP file. Every later release must be able to read it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

import msgspec

FORMAT = 1
MANIFEST, KEY, FILES = "manifest.json", "secret.key", "files/"


class BackupError(Exception):
    """The message says why, in one line."""


class Manifest(msgspec.Struct, frozen=True):
    format: int
    version: str  # of altspot
    migrations: list[tuple[str, str]]  # the newest of each app: the shape that the tables have
    rows: dict[str, int]  # by the model's label
    files: int


def table_path(label: str) -> str:
    return f"tables/{label}.jsonl"


def stored_files(archive: ZipFile) -> list[str]:
    return [name.removeprefix(FILES) for name in archive.namelist() if name.startswith(FILES)]


@contextmanager
def opened(file: IO[bytes]) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads every byte first, so that damage shows before anything is written."""
    try:
        archive = ZipFile(file)
        manifest = _verified(archive)
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, zlib.error, OSError) as error:
        cause = str(error).strip('"').rstrip(".")
        raise BackupError(f"This is no backup of altspot's, or a damaged one: {cause}.") from None
    with archive:
        yield archive, manifest


def _verified(archive: ZipFile) -> Manifest:
    fields = msgspec.json.decode(archive.read(MANIFEST), type=dict)
    if msgspec.convert(fields["format"], int) > FORMAT:
        raise from_newer_release(fields["version"])
    manifest = msgspec.convert(fields, Manifest)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged!r} fails its checksum")
    for name in (KEY, *map(table_path, manifest.rows)):
        archive.getinfo(name)
    files = stored_files(archive)
    if len(files) != manifest.files:
        raise BadZipFile(f"it has {len(files)} of its {manifest.files} files")
    if stray := next((name for name in files if {"", ".."} & set(name.split("/"))), None):
        raise BadZipFile(f"{stray!r} is no name for a stored file")
    return manifest


def from_newer_release(version: str) -> BackupError:
    return BackupError(f"This backup is from a newer release, {version!r}: upgrade altspot first.")

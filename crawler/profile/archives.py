"""Walking files, folders and archives. Nothing is ever extracted under its own name."""

import gzip
import io
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from crawler.profile.records import ProfileError
from crawler.profile.resources import one_line

HEAD_BYTES = 512
MOST_ENTRIES = 100_000
MOST_NESTED = 3  # archives within archives
MOST_EXPANDED = 50_000_000_000
# Photos hardly shrink, so an honest archive stays far below this multiple of its own size.
MOST_GROWTH, FREE_BYTES = 20, 100_000_000
TAR_HEADER_BYTES = 1_000_000

_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, gzip.BadGzipFile, EOFError)
_ZIP, _GZIP = (b"PK\x03\x04", b"PK\x05\x06"), b"\x1f\x8b"


@dataclass(frozen=True, slots=True)
class Entry:
    """A plain file, which can be read until the walk moves on."""

    path: PurePosixPath
    size: int
    head: bytes
    rest: IO[bytes]

    def read(self) -> bytes:
        return self.head + self.rest.read(max(0, self.size - len(self.head)))


def files_under(root: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The file at `root`, or each one below it, named from the root's own name on."""

    def refuse(error: OSError) -> None:
        raise error

    def paths() -> Iterator[Path]:
        yield root
        for folder, folders, names in os.walk(root, onerror=refuse) if root.is_dir() else ():
            folders.sort()
            yield from (Path(folder, name) for name in sorted(names))

    try:
        root.stat()
        for path in filter(Path.is_file, paths()):
            with path.open("rb") as file:
                yield path.relative_to(root.parent).as_posix(), file
    except OSError as error:
        raise ProfileError(f"Cannot read {error.filename}: {error.strerror}.") from None


class Walk:
    """One upload, whose limits are shared by all the archives in it."""

    def __init__(self) -> None:
        self._entries = 0
        self._expanded = 0
        self._allowed = FREE_BYTES

    def entries(self, name: str, file: IO[bytes]) -> Iterator[Entry]:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self._allowed = min(self._allowed + MOST_GROWTH * size, MOST_EXPANDED)
        path = PurePosixPath(one_line(name))
        self._count(path, 0)
        return self._inside(Entry(path, size, file.read(HEAD_BYTES), file), depth=0)

    def _inside(self, entry: Entry, depth: int) -> Iterator[Entry]:
        if not _is_archive(entry):
            yield entry
        elif depth == 0:
            yield from self._unpacked(entry.path, entry.rest, depth)
        elif depth == MOST_NESTED:
            raise _refused(entry.path, f"archives are nested more than {MOST_NESTED} deep")
        else:
            with TemporaryFile() as copy:  # a ZIP is read from its end
                copy.write(entry.head)
                copy.writelines(iter(lambda: entry.rest.read(1 << 20), b""))
                yield from self._unpacked(entry.path, copy, depth)

    def _unpacked(self, path: PurePosixPath, file: IO[bytes], depth: int) -> Iterator[Entry]:
        file.seek(0)
        members = self._zip if file.read(4) in _ZIP else self._tar
        file.seek(0)
        try:
            for name, size, member in members(path, file):
                content = _Guarded(path, member)
                entry = Entry(path / one_line(name), size, content.read(HEAD_BYTES), content)
                yield from self._inside(entry, depth + 1)
        except (*_DAMAGE, NotImplementedError, ValueError, OSError):
            raise _damaged(path) from None

    def _zip(self, path: PurePosixPath, file: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes]]]:
        with zipfile.ZipFile(file) as archive:
            for info in archive.infolist():  # all are checked before any is opened
                _check_name(path, info.filename, is_link=stat.S_ISLNK(info.external_attr >> 16))
                self._count(path, info.file_size)  # zipfile reads no further than this
                if info.flag_bits & 1:
                    raise _refused(path, "it has a password; pack it again without one")
                # zipfile expands the other methods without bound.
                if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise _refused(path, "its compression is unusual; pack it as an ordinary ZIP")
            for info in archive.infolist():
                if not info.is_dir():
                    with archive.open(info) as member:
                        yield info.filename.replace("\\", "/"), info.file_size, member

    def _tar(self, path: PurePosixPath, file: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes]]]:
        is_gzipped = file.read(2) == _GZIP
        file.seek(0)
        # tarfile holds a header in memory, however long that header claims to be.
        stream = _Guarded(path, gzip.GzipFile(fileobj=file) if is_gzipped else file)
        stream.allowance = TAR_HEADER_BYTES
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for info in archive:
                _check_name(path, info.name, is_link=info.issym() or info.islnk())
                self._count(path, info.size)
                stream.allowance = info.size + TAR_HEADER_BYTES
                if info.isfile() and (member := archive.extractfile(info)):
                    yield info.name, info.size, member

    def _count(self, path: PurePosixPath, size: int) -> None:
        self._entries += 1
        self._expanded += size
        if self._entries > MOST_ENTRIES:
            raise _refused(path, f"there are over {MOST_ENTRIES:,} files")
        if self._expanded > self._allowed:
            raise _refused(path, "it expands to far more than photos would")


class _Guarded(io.BytesIO):
    """Reads from a stream, and names the archive when that fails or passes its allowance."""

    def __init__(self, path: PurePosixPath, stream: IO[bytes] | gzip.GzipFile) -> None:
        self._path, self._stream = path, stream
        self.allowance = MOST_EXPANDED

    def read(self, size: int | None = -1) -> bytes:
        try:
            chunk = self._stream.read(-1 if size is None else size)
        except _DAMAGE:
            raise _damaged(self._path) from None
        self.allowance -= len(chunk)
        if self.allowance < 0:
            raise _refused(self._path, "it expands to far more than photos would")
        return chunk


def _is_archive(entry: Entry) -> bool:
    """A document or a gzipped log is packed the same way, and holds no photo of the profile."""
    if entry.head.startswith(_GZIP):
        return entry.path.suffix != ".gz" or entry.path.name.endswith(".tar.gz")
    is_document = entry.head[30:].startswith((b"[Content_Types].xml", b"mimetype", b"_rels/"))
    return (entry.head.startswith(_ZIP) and not is_document) or entry.head[257:262] == b"ustar"


def _check_name(path: PurePosixPath, name: str, *, is_link: bool) -> None:
    if is_link or _ESCAPES.search(name.replace("\\", "/")):
        raise _refused(path, f"“{one_line(name)[:100]}” leads outside its folder")


def _damaged(path: PurePosixPath) -> ProfileError:
    return _refused(path, "it is damaged or incomplete; download or pack it again")


def _refused(path: PurePosixPath, cause: str) -> ProfileError:
    return ProfileError(f"{path.name} was refused: {cause}.")

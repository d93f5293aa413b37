"""Making a backup, also while the server runs."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.migrations.loader import MigrationLoader

from auditor.backups import tables
from auditor.backups.archive import FILES, FORMAT, KEY, MANIFEST, Manifest

MADE_AGAIN = ("exports", "previews")  # when someone asks for them


def write_backup(file: IO[bytes]) -> Manifest:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        rows = tables.dump(archive, apps)
        # A file is stored before its row, so those found now cover the rows above.
        files = sum(_copy(name, archive) for name in _stored(""))
        archive.writestr(KEY, settings.SECRET_KEY)
        manifest = Manifest(FORMAT, version("altspot"), newest_migrations(), rows, files)
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest


def newest_migrations() -> list[tuple[str, str]]:
    leaves = MigrationLoader(None).graph.leaf_nodes()
    return [leaf for leaf in leaves if leaf[0] not in tables.APPS_LEFT_OUT]


def _stored(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):  # nothing has been stored yet
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(files) if not name.startswith("."))
        for name in sorted(folders):
            if folder + name not in MADE_AGAIN:
                yield from _stored(f"{folder}{name}/")


def _copy(name: str, archive: ZipFile) -> bool:
    try:
        source = default_storage.open(name)
    except FileNotFoundError:  # deleted since it was listed
        return False
    uncompressed = ZipInfo(FILES + name)  # images do not shrink
    with source, archive.open(uncompressed, "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member)
    return True

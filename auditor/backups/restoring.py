"""Restoring a backup into an empty installation: all of it, or nothing."""

import os
from contextlib import ExitStack
from typing import IO
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, transaction

from auditor.backups import tables
from auditor.backups.archive import FILES, KEY, BackupError, Manifest, opened, stored_files
from auditor.backups.upgrading import current_tables
from auditor.home import replace_secret_key
from auditor.models import Client, User
from auditor.outages import first_line


def holds_data() -> bool:
    """All else belongs to a client, or takes a person to enter it."""
    return Client.objects.exists() or User.objects.exists()


def restore_backup(file: IO[bytes]) -> Manifest:
    _require_empty()
    with opened(file) as (archive, manifest), ExitStack() as on_failure:
        key = archive.read(KEY).decode()
        if os.environ.get("ALTSPOT_SECRET_KEY") and key != settings.SECRET_KEY:
            raise BackupError(
                "ALTSPOT_SECRET_KEY is not the backup's key, so stored secrets would be lost."
                f" Unset it, or set it to what `unzip -p FILE {KEY}` prints."
            )
        try:
            with current_tables(archive, manifest) as rows:
                _copy_files(archive, on_failure)
                with transaction.atomic():
                    _require_empty()
                    tables.load(rows, apps)
                    replace_secret_key(settings.HOME, key)
        except (DataError, IntegrityError) as error:
            raise BackupError(f"The database refused the rows: {first_line(error)}") from error
        on_failure.pop_all()
    return manifest


def _require_empty() -> None:
    if holds_data():
        raise BackupError(
            "This installation has clients or people, which a restore would overwrite."
            " Restore into a new ALTSPOT_HOME, or an empty database."
        )


def _copy_files(archive: ZipFile, on_failure: ExitStack) -> None:
    for name in stored_files(archive):
        # A bucket may be the one that the backup came from, whose files are not ours to undo.
        if not default_storage.exists(name):
            on_failure.callback(default_storage.delete, name)
        with archive.open(FILES + name) as member:
            default_storage.save(name, File(member))

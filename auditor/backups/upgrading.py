"""Bringing an earlier release's tables to this one's shape, by the migrations of an upgrade."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.utils import ConnectionHandler

from auditor.backups import tables
from auditor.backups.archive import Manifest, from_newer_release
from auditor.backups.making import newest_migrations


@contextmanager
def current_tables(archive: ZipFile, manifest: Manifest) -> Iterator[ZipFile]:
    if sorted(manifest.migrations) == sorted(newest_migrations()):
        yield archive
        return
    if not set(manifest.migrations) <= MigrationLoader(None).graph.nodes.keys():
        raise from_newer_release(manifest.version)
    with TemporaryDirectory(dir=settings.HOME, prefix=".restoring-") as folder:
        converted = Path(folder, "tables.zip")
        with _scratch_database(Path(folder, "scratch.sqlite3")):
            earlier = MigrationExecutor(connection).migrate(manifest.migrations)
            with transaction.atomic():
                tables.load(archive, earlier.apps)
            executor = MigrationExecutor(connection)
            executor.migrate(executor.loader.graph.leaf_nodes())
            with ZipFile(converted, "w", ZIP_DEFLATED, compresslevel=1) as target:
                tables.dump(target, apps)
        with ZipFile(converted) as result:
            yield result


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """Stands in as the default database, since that is the one that a data migration uses."""
    scratch = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    real = connections["default"]
    connections["default"] = ConnectionHandler({"default": scratch})["default"]
    try:
        yield
    finally:
        connection.close()
        connections["default"] = real

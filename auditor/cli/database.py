"""Bringing up Django and its database for a command."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from auditor.cli.errors import CommandError


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "auditor.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error


@contextmanager
def migrated() -> Iterator[None]:
    try:
        with (settings.HOME / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
        yield
    except OperationalError as error:
        raise CommandError(f"The database failed: {str(error).splitlines()[0]}") from error

"""`altspot restore`: a backup into an empty installation."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings

from auditor.backups.archive import BackupError
from auditor.backups.restoring import restore_backup
from auditor.cli.backup import contents
from auditor.cli.errors import CommandError
from auditor.cli.serve import nobody_else_serving


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")


def run(arguments: argparse.Namespace) -> int:
    # A running server would go on with the key that it started with.
    with nobody_else_serving(), _seekable(arguments.file) as file:
        try:
            manifest = restore_backup(file)
        except BackupError as error:
            raise CommandError(str(error)) from error
    print(f"Restored {contents(manifest)}.", file=sys.stderr)
    return 0


@contextmanager
def _seekable(name: str) -> Iterator[IO[bytes]]:
    if name != "-":
        with Path(name).open("rb") as file:
            yield file
    else:
        with tempfile.TemporaryFile(dir=settings.HOME) as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
            yield copy

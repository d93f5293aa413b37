"""`altspot backup`: the database, the images and the key, in one file."""

import argparse
import sys
from pathlib import Path

from django.conf import settings

from auditor.backups.archive import Manifest
from auditor.backups.making import write_backup
from auditor.backups.restoring import holds_data
from auditor.cli.errors import CommandError
from auditor.home import written_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a new file, or - for standard output")


def run(arguments: argparse.Namespace) -> int:
    # A nightly job with the wrong environment would otherwise save nothing, and report success.
    if not holds_data():
        raise CommandError(f"There is nothing to back up: check ALTSPOT_HOME ({settings.HOME}).")
    if arguments.file != "-":
        manifest = _write_to(Path(arguments.file))
    elif sys.stdout.isatty():
        raise CommandError("A backup is not for a terminal: name a file, or redirect it.")
    else:
        manifest = write_backup(sys.stdout.buffer)
    print(f"Backed up {contents(manifest)}.", file=sys.stderr)
    return 0


def contents(manifest: Manifest) -> str:
    rows = manifest.rows
    return (
        f"sites: {rows['auditor.site']:,}, audits: {rows['auditor.audit']:,},"
        f" files: {manifest.files:,}, and the secret key"
    )


def _write_to(path: Path) -> Manifest:
    if path.exists():
        raise CommandError(f"{path} exists already: choose a new name.")
    try:
        with written_whole(path) as file:
            return write_backup(file)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror or error}") from error

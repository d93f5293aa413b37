"""Stores a small home from this release, and a backup of it, which later releases must open.

Run it once for each release, and commit what it writes. It needs the models and Chromium.

usage: python tools/make_release_fixture.py [FOLDER]   (default: tests/releases/VERSION)
"""

import os
import shutil
import socket
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parents[1]
KEY = "the key of a test fixture, which guards nothing"


def fill(folder: Path) -> None:
    """Two audits of the demo, with some of what people add."""
    from django.db import connection

    from auditor import demo
    from auditor.backups.making import write_backup
    from auditor.cli.audit import audit_now
    from auditor.demo.server import serving_demo
    from auditor.models import Client, Site, User
    from auditor.models.fields import seal
    from auditor.pipeline import schedules, timetables, triage
    from auditor.pipeline.reading import Reader
    from auditor.reports.formats import FORMATS
    from spotting.engines import Options, choose_engine

    reader = Reader(choose_engine(Options.from_environment()))
    if reader.engine.reduced:
        sys.exit(reader.engine.advice)
    client = Client.objects.create(name=demo.NAME)
    person = User(email="admin@agency.example", role=User.Role.ADMINISTRATOR)
    person.set_password(KEY)
    person.save()
    person.clients.add(client)
    with serving_demo() as address:
        facts = {"phone": demo.PHONE, "address": demo.ADDRESS, "country": demo.COUNTRY}
        access = seal({"headers": {"X-Preview": "yes"}})
        site = Site.objects.create(client=client, url=address, sealed_access=access, **facts)
        first = audit_now(site, reader, resume=False, rate=0)
        triage.dismiss(first, first.findings.filter(rule="missing-name"), person, "Being replaced.")
        audit = audit_now(Site.objects.get(), reader, resume=False, rate=0)
    schedules.set_schedule(Site.objects.get(), timetables.parse("weekly"))

    with (folder / "audit.json").open("wb") as file:
        FORMATS["json"].write(audit, file)
    with (folder / "backup.zip").open("wb") as file:
        write_backup(file)
    connection.cursor().execute("VACUUM")  # free pages still hold old leases, which name the host
    connection.close()


def require_anonymous(archive_path: Path, home: Path) -> None:
    marks = (f"{socket.gethostname()}:{os.getpid()}", str(home), str(ROOT), str(Path.home() / "."))
    with ZipFile(archive_path) as archive:
        for name in archive.namelist():
            if mark := next((one for one in marks if one.encode() in archive.read(name)), None):
                sys.exit(f"{name} in {archive_path.name} names {mark}.")


def main(target: Path) -> None:
    if target.exists():
        sys.exit(f"{target} exists. A release's fixture never changes.")
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "fixture")
        home.mkdir()
        folder.mkdir()
        (home / "secret.key").write_text(KEY)
        for name in ("DATABASE_URL", "ALTSPOT_SECRET_KEY", "ALTSPOT_S3_BUCKET"):
            os.environ.pop(name, None)
        os.environ["ALTSPOT_HOME"] = str(home)
        from auditor.cli.database import migrated, start_django

        start_django()
        with migrated():
            fill(folder)
        with ZipFile(folder / "home.zip", "w", ZIP_DEFLATED) as archive:
            for path in sorted(home.rglob("*")):
                if path.is_file() and path.suffix != ".lock":
                    archive.write(path, path.relative_to(home))
        for path in folder.glob("*.zip"):
            require_anonymous(path, home)
        shutil.copytree(folder, target)
    print(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "tests" / "releases" / version("altspot"))

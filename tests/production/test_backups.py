import io
import json
import shutil
import stat
import threading
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from auditor import migrations
from auditor.backups import tables
from auditor.backups.archive import MANIFEST, BackupError
from auditor.backups.making import newest_migrations, write_backup
from auditor.backups.restoring import restore_backup
from auditor.models import Client, Image, Site
from tests.production.shop import INJECTED
from tests.production.systems import Deployment
from tests.support.audits import make_site

LATER_MIGRATION = """
from django.db import migrations
from django.db.models.functions import Upper

def shout(apps, editor):
    apps.get_model("auditor", "Site").objects.update(address=Upper("address"))

class Migration(migrations.Migration):
    dependencies = {}
    operations = [migrations.RunPython(shout)]
"""
ADD_WHAT_PEOPLE_DO = """
from auditor.models.fields import seal
access = seal({"basic_auth": ["staging", "sesame"]})
Site.objects.update(address="1 Mill Lane", sealed_access=access)
User.objects.create(email="staff@agency.example").clients.add(Client.objects.get())
"""


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(files):
    return {
        name: [json.loads(line) for line in content.splitlines()]
        for name, content in files.items()
        if name.startswith("tables/")
    }


@pytest.fixture(scope="session")
def backup(audited, tmp_path_factory):
    path = tmp_path_factory.mktemp("backups") / "night.zip"
    audited.python(ADD_WHAT_PEOPLE_DO)
    made = audited.run("backup", path)
    assert made.returncode == 0, made.stderr
    return path


def test_a_backup_is_private_and_overwrites_nothing(audited, backup):
    before = backup.read_bytes()

    again = audited.run("backup", backup)

    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert (again.returncode, "exists already" in again.stderr) == (2, True)
    assert (backup.read_bytes(), list(backup.parent.iterdir())) == (before, [backup])


def test_everything_moves_from_sqlite_to_postgresql(backup, postgres, tmp_path, undisturbed):
    altspot = Deployment(tmp_path / "home", None, DATABASE_URL=postgres.new_database())

    restored = altspot.run("restore", backup)
    altspot.run("backup", tmp_path / "again.zip")

    assert restored.returncode == 0, restored.stderr
    assert altspot.outcome() == undisturbed
    before, after = contents(backup), contents(tmp_path / "again.zip")
    assert rows(after) == rows(before)
    assert all(after[name] == before[name] for name in before.keys() - rows(before))
    going_on = "print(Site.objects.get().access, Client.objects.create(name='Next').pk)"
    assert altspot.python(going_on) == "{'basic_auth': ['staging', 'sesame']} 2\n"


def test_a_later_release_migrates_the_backup_as_it_restores(backup, tmp_path, undisturbed):
    folder = shutil.copytree(migrations.__path__[0], tmp_path / "later_migrations")
    (folder / "9999_later.py").write_text(LATER_MIGRATION.format(newest_migrations()))
    later = {"PYTHONPATH": INJECTED, "TEST_LATER_MIGRATIONS": str(folder)}
    altspot = Deployment(tmp_path / "home", None, **later)

    restored = altspot.run("restore", backup)
    downgraded = Deployment(altspot.home, None).run("login-link")

    assert restored.returncode == 0, restored.stderr
    assert altspot.rows("select address from auditor_site") == [("1 MILL LANE",)]
    assert altspot.outcome() == undisturbed
    assert (downgraded.returncode, "newer release" in downgraded.stderr) == (2, True)


@pytest.mark.django_db(transaction=True)
def test_a_backup_shows_one_moment_and_holds_up_no_writer(monkeypatch):
    make_site()
    dump, file, added = tables._dump, io.BytesIO(), []

    def add_a_site():
        added.append(make_site(f"https://shop-{len(added)}.example/"))
        connection.close()

    def dump_while_others_write(archive, model):
        count = dump(archive, model)
        writer = threading.Thread(target=add_a_site)
        writer.start()
        writer.join()
        return count

    monkeypatch.setattr(tables, "_dump", dump_while_others_write)
    counts = write_backup(file).rows

    assert (counts["auditor.client"], counts["auditor.site"]) == (1, 1)
    assert Site.objects.count() == 1 + len(counts)


def rezipped(files):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_manifest(files, **changes):
    return rezipped(files | {MANIFEST: json.dumps(json.loads(files[MANIFEST]) | changes)})


def an_image(files):
    return next(name for name in files if name.startswith("files/images/"))


def renamed(files, name):
    content = files.pop(an_image(files))
    return rezipped(files | ({name: content} if name else {}))


SPOILERS = {
    "empty": (lambda files: b"", "damaged"),
    "cut short": (lambda files: rezipped(files)[:-100], "damaged"),
    "one changed byte": (lambda files: rezipped(files).replace(b"IHDR", b"IHDX", 1), "checksum"),
    "another zip": (lambda files: rezipped({"notes.txt": ""}), "no backup"),
    "an image missing": (lambda files: renamed(files, None), "5 of its 6 files"),
    "a name that climbs": (lambda files: renamed(files, "files/../x"), "no name"),
    "newer format": (lambda files: with_manifest(files, format=2), "newer"),
    "newer tables": (lambda files: with_manifest(files, migrations=[["auditor", "9"]]), "newer"),
    "rows that do not fit": (
        lambda files: rezipped(files | {"tables/auditor.client.jsonl": '["id"]'}),
        "refused",
    ),
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("how", SPOILERS)
def test_a_spoilt_backup_is_refused_and_changes_nothing(backup, how, settings):
    spoil, cause = SPOILERS[how]
    files, key = contents(backup), settings.HOME / "secret.key"
    image, key_before = an_image(files).removeprefix("files/"), key.read_text()

    with pytest.raises(BackupError, match=cause):
        restore_backup(io.BytesIO(spoil(files)))

    assert not (Site.objects.exists() or Image.objects.exists() or default_storage.exists(image))
    assert key.read_text() == key_before


@pytest.mark.django_db
def test_a_restore_overwrites_neither_data_nor_a_chosen_key(backup, monkeypatch):
    monkeypatch.setenv("ALTSPOT_SECRET_KEY", "another key")
    with backup.open("rb") as file, pytest.raises(BackupError, match="not the backup's key"):
        restore_backup(file)

    Client.objects.create(name="Already here")
    with backup.open("rb") as file, pytest.raises(BackupError, match="overwrite"):
        restore_backup(file)

"""Profiles to audit, with given readings in place of the networks."""

import io
import json
import zipfile
from unittest import mock

from auditor.models import Audit, GoogleConnection, Image, Reading
from auditor.models.fields import seal
from auditor.models.work import State
from auditor.pipeline.judging import judge_audit
from auditor.pipeline.profile.importing import import_photos
from auditor.pipeline.profile.syncing import sync_profile
from tests.rules.builders import page, reading
from tests.support.audits import banner, make_site, stored_audit
from tests.support.google import ACCOUNT, listing

COPY = "Alder Bakery\nCall (212) 555-0142\n12 Mill Lane\nSourdough loaf $6.50"
_lines = {}


def photo(*lines):
    """Bytes that `audited` reads as these lines."""
    content = banner(*lines).ljust(12_000, b"\0")
    _lines[content] = lines
    return content


def old_number():
    return photo("Alder Bakery", "Call us on (212) 555-0117")


def linked_site(google, numbers=(222,), **fields):
    site = make_site(country="US", **fields)
    token = seal(google.issue_refresh_token())
    connection = GoogleConnection.objects.create(account=ACCOUNT, sealed_token=token)
    for number in numbers:
        name = f"locations/{number}"
        site.locations.create(connection=connection, google_account=ACCOUNT, google_name=name)
    return site


def audited(site, pages=None, readings=None, should_yield=lambda: False):
    """A stored audit, with the real profile stage before its judging."""

    def sync_and_judge(audit, lease):
        while not sync_profile(audit, lease, wake_reader=lambda: None, should_yield=should_yield):
            pass
        waiting = audit.files.waiting()
        for digest in set(waiting.values_list("image", flat=True)):
            row, _ = Reading.objects.get_or_create(image_id=digest, engine="test")
            row.keep(reading(*_lines.get(Image(digest=digest).content(), ())))
            row.save()
            waiting.filter(image=digest).settle(State.DONE, reading=row)
        judge_audit(Audit.objects.get(pk=audit.pk), lease)

    with mock.patch("tests.support.audits.judge_audit", sync_and_judge):
        return stored_audit(site, pages or [page(copy=COPY)], readings)


def statuses(audit, rule="profile-fact-conflict"):
    return sorted(audit.findings.filter(rule=rule).values_list("status", flat=True))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, body in files.items():
            archive.writestr(name, json.dumps(body) if isinstance(body, dict) else body)
    return content.getvalue()


def takeout_folder(number, photos, **fields):
    folder = f"Takeout/Google Business Profile/account-111/location-{number}"
    files = {"data.json": listing(number, **fields), "reviews.json": {"reviews": []}, **photos}
    return {f"{folder}/{name}": body for name, body in files.items()}


def upload(site, files, **options):
    return import_photos(
        site, [(name, io.BytesIO(body)) for name, body in files.items()], **options
    )

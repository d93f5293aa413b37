"""Photos, folders, ZIP files and Takeout archives."""

import gzip
import io
import os
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.models import UploadedPhoto
from auditor.pipeline.profile.importing import import_photos
from crawler.profile import archives
from crawler.profile.hours import DAYS, Period, Time, weekly_hours
from crawler.profile.records import ProfileError
from crawler.profile.uploads import read_upload
from tests.profile.support import (
    audited,
    old_number,
    photo,
    statuses,
    takeout_folder,
    upload,
    zipped,
)
from tests.rules.builders import SITE
from tests.support.audits import make_site

HEIC = Path(__file__).parents[1] / "spotting" / "files" / "turned.heic"


@pytest.fixture
def site(db):
    return make_site(country="US")


def names(site):
    return sorted(UploadedPhoto.objects.filter(location__site=site).values_list("name", flat=True))


def tarred(files, **attributes):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz", compresslevel=1) as archive:
        for name, body in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(body)
            for attribute, value in attributes.items():
                setattr(info, attribute, value)
            archive.addfile(info, io.BytesIO(body))
    return content.getvalue()


def test_photos_are_found_by_content_at_any_depth(site):
    files = {
        "a/b/c/no-ending": photo("One"),
        "a/phone.heic": HEIC.read_bytes(),
        "a/inner.zip": zipped({"deep/two.txt": photo("Two")}),
        "a/more.tgz": tarred({"three.png": photo("Three")}),
        "a/notes.jpg": b"not a photo",
        "a/clip.mp4": b"\0\0\0\x18ftypmp42" + bytes(50),
        "__MACOSX/a/._phone.heic": b"\0\5\x16\7" + bytes(50),
    }

    outcome = upload(site, {"photos.zip": zipped(files)})

    assert names(site) == ["no-ending", "phone.heic", "three.png", "two.txt"]
    assert outcome == "4 photos added, 3 other files left out."


def test_takeout_gives_each_location_its_facts_and_photos(site):
    services = [
        {
            "freeFormServiceItem": {"label": {"displayName": "Cake tasting"}},
            "price": {"currencyCode": "USD", "units": "12", "nanos": 500_000_000},
        }
    ]
    credit = {"mediaFormat": "PHOTO", "attribution": {"profileName": "Sam"}}
    photos = {"a.jpeg": photo("A"), "media-a.json": credit, "localPost-7/b.jpeg": photo("B")}
    archive = takeout_folder(222, photos, websiteUri=SITE, serviceItems=services)
    archive |= takeout_folder(333, {"c.jpeg": photo("C")}, title="Alder West", websiteUri=SITE)

    upload(site, {"takeout.zip": zipped(archive)})

    first, second = site.locations.order_by("pk")
    listing = first.listing()
    assert (listing.name, listing.phones) == ("Alder Bakery", ("(212) 555-0142",))
    assert listing.address == "12 Mill Lane, Springfield"
    assert listing.hours == ("Mon-Fri 09:00-17:30",)
    assert listing.services == ("Cake tasting: 12.50 USD",)
    origins = dict(first.uploads.values_list("name", "origin"))
    assert origins == {"a.jpeg": "customer", "b.jpeg": "post"}
    assert (str(second), second.uploads.get().name) == ("Alder West", "c.jpeg")


def test_another_clients_location_in_an_agencys_takeout_is_left_out(site):
    others = takeout_folder(333, {"b.jpeg": photo("B")}, websiteUri="https://garage.example/")
    ours = takeout_folder(222, {"a.jpeg": photo("A")}, websiteUri="https://www.bakery.example/")
    unknown = takeout_folder(444, {"c.jpeg": photo("C")}, websiteUri="https://salon.example/")

    assert "1 location that does not give" in upload(site, {"t.zip": zipped(ours | others)})
    with pytest.raises(ProfileError, match="several businesses"):
        upload(site, {"t.zip": zipped(unknown | others)})
    assert names(site) == ["a.jpeg"]


def test_a_broken_data_file_costs_no_photo(site):
    archive = takeout_folder(222, {"a.jpeg": photo("A"), "data.json": "{not json"})

    assert "data.json could not be read" in upload(site, {"t.zip": zipped(archive)})
    assert names(site) == ["a.jpeg"]


def test_a_field_in_an_unknown_form_costs_no_other_fact(site):
    files = {"a.jpeg": photo("A"), "product-1/data.json": {"title": "Rye loaf"}}
    archive = takeout_folder(222, files, regularHours="9 to 5")

    assert "regularHours in data.json" in upload(site, {"t.zip": zipped(archive)})
    listing = site.locations.get().listing()
    assert (listing.name, listing.hours) == ("Alder Bakery", ())


def test_uploading_again_doubles_nothing_and_keeps_typed_facts(site):
    archive = {"t.zip": zipped(takeout_folder(222, {"a.jpeg": old_number()}))}
    upload(site, archive)
    site.locations.update(typed={"name": "Alder"})
    first = audited(site)

    assert upload(site, archive | {"copy.png": old_number()}) == "0 photos added, 1 already there."
    assert str(site.locations.get()) == "Alder"
    assert (statuses(first), statuses(audited(site))) == (["new"], ["open"])


def test_a_folder_that_is_given_again_drops_the_photos_that_left_it(site, tmp_path):
    def add_folder():
        return import_photos(site, archives.files_under(tmp_path), source_path=str(tmp_path))

    upload(site, {"from-the-dashboard.png": photo()})
    (tmp_path / "card.png").write_bytes(old_number())
    os.mkfifo(tmp_path / "pipe")
    add_folder()
    assert statuses(audited(site)) == ["new"]
    (tmp_path / "card.png").write_bytes(photo("Alder Bakery", "Call us on (212) 555-0142"))

    assert add_folder() == "1 photo added, 1 removed."
    assert names(site) == ["card.png", "from-the-dashboard.png"]
    assert statuses(audited(site)) == ["fixed"]


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else zipped({"a.png": photo()})


def with_password():
    content = bytearray(zipped({"a.png": photo()}))
    content[content.rindex(b"PK\1\2") + 8] |= 1
    return bytes(content)


def with_long_header():
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 5_000_000
    return gzip.compress(header.tobuf() + b"a" * 5_000_000, 1)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped({"../a.png": photo()}), "leads outside"),
        (lambda: zipped({"/etc/a.png": photo()}), "leads outside"),
        (lambda: zipped({"a\\..\\..\\a.png": photo()}), "leads outside"),
        (lambda: tarred({"a/../../a.png": photo()}), "leads outside"),
        (lambda: tarred({"a": b""}, type=tarfile.SYMTYPE, linkname="/etc"), "leads outside"),
        (lambda: zipped({"zeros": bytes(5_000_000)}), "expands"),
        (lambda: zipped({"inner.zip": zipped({"zeros": bytes(5_000_000)})}), "expands"),
        (lambda: tarred({"zeros": bytes(5_000_000)}), "expands"),
        (with_long_header, "expands"),
        (lambda: nested(3), "nested more than 3"),
        (lambda: zipped({f"{number}": b"" for number in range(60)}), "over 50 files"),
        (lambda: zipped({"a.png": photo()})[:-40], "damaged"),
        (lambda: tarred({"a.png": photo("A")})[:-900], "damaged"),
        (with_password, "password"),
        (lambda: zipped({"a.png": photo()}, zipfile.ZIP_BZIP2), "ordinary ZIP"),
    ],
)
def test_a_bad_archive_is_refused_and_changes_nothing(site, monkeypatch, archive, cause):
    monkeypatch.setattr(archives, "FREE_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "MOST_ENTRIES", 50)
    upload(site, {"earlier.png": photo("Earlier")})

    with pytest.raises(ProfileError, match=f"was refused: .*{cause}"):
        upload(site, {"good.png": photo("Good"), "bad.bin": archive()}, replace=True)
    assert names(site) == ["earlier.png"]


def test_no_photo_or_no_such_path_is_an_error(site, tmp_path):
    with pytest.raises(ProfileError, match="No photo was found"):
        upload(site, {"empty.zip": zipped({}), "empty.jpg": b""})
    with pytest.raises(ProfileError, match=r"Cannot read .*missing: No such file"):
        import_photos(site, archives.files_under(tmp_path / "missing"))
    assert not site.locations.exists()


_WHOLE = {"a/data.json": b'{"title": "A", "phoneNumbers": {}}', "a/b.png": b"PNG" * 99}


@given(st.sampled_from([zipped, tarred]), st.dictionaries(st.integers(0, 999), st.integers(0, 255)))
def test_damage_anywhere_in_an_archive_gives_a_plain_refusal_at_worst(pack, damage):
    content = bytearray(pack(_WHOLE))
    for place, byte in damage.items():
        content[place % len(content)] = byte
    kept = []

    with suppress(ProfileError):
        files = [("a.bin", io.BytesIO(content))]
        read_upload(files, is_image=lambda head: head.startswith(b"PNG"), keep=kept.append)

    assert all(len(one) <= len(_WHOLE["a/b.png"]) for one in kept)


def period(day, opens, close_day, closes):
    return Period(DAYS[day], Time(opens), DAYS[close_day], Time(closes))


@pytest.mark.parametrize(
    ("periods", "lines"),
    [
        ([period(4, 18, 5, 2)], ("Fri 18:00-02:00",)),
        ([period(6, 18, 6, 24), period(0, 0, 0, 2)], ("Sun 18:00-02:00",)),
        ([period(0, 9, 0, 12), period(0, 13, 0, 17)], ("Mon 09:00-12:00, 13:00-17:00",)),
        ([period(day, 0, day, 24) for day in range(7)], ("Mon-Sun 00:00-24:00",)),
        ([period(0, 0, 4, 24)], ("Mon-Fri 00:00-24:00",)),
    ],
)
def test_opening_periods_are_written_as_a_sign_would(periods, lines):
    assert weekly_hours(periods) == lines


_DAY, _HOUR = st.integers(0, 6), st.integers(0, 24)


@given(st.lists(st.builds(period, _DAY, _HOUR, _DAY, _HOUR), max_size=8), st.randoms())
def test_the_order_of_opening_periods_does_not_matter(periods, random):
    lines = weekly_hours(periods)
    random.shuffle(periods)

    assert weekly_hours(periods) == lines
    assert bool(lines) == bool(periods)

from collections.abc import Iterator

from auditor.rules.findings import Outcome, Severity
from auditor.rules.frame import INAPPLICABLE, PASSED, Edit, Need, Rule, Verdict
from auditor.rules.profile.photos import Photo, on_photos
from crawler.profile.records import Origin

FORMATS = ("jpeg", "png")
# Google does not say how it counts a kilobyte, so each bound takes the lenient reading.
LEAST_BYTES, MOST_BYTES = 10_000, 5 * 1024 * 1024
LEAST_SIDE, ADVISED_SIDE = 250, 720


@on_photos
def check(photo: Photo) -> Verdict:
    if photo.file.reading is None or photo.entry.origin is Origin.CUSTOMER:
        return INAPPLICABLE
    faults = list(_faults(photo))
    if not faults:
        return PASSED
    return Verdict(
        Outcome.FAILED, f"The photo is outside Google's requirements: {'; '.join(faults)}."
    )


def _faults(photo: Photo) -> Iterator[str]:
    """Google serves a copy in a format and size of its own choosing, which proves nothing."""
    entry, reading, size = photo.entry, photo.reading, photo.file.delivery.size
    width, height = (reading.width, reading.height) if entry.is_original else entry.stated_size
    if 0 < min(width, height) < LEAST_SIDE:
        yield f"it is {width} × {height} pixels, and each side needs {LEAST_SIDE}"
    if not entry.is_original:
        return
    if reading.format not in FORMATS:
        yield f"it is in {reading.format.upper()} format, not JPG or PNG"
    if size < LEAST_BYTES:
        yield f"at {size:,} bytes it is under 10 KB"
    elif size > MOST_BYTES:
        yield f"at {size / 1_000_000:.1f} MB it is over 5 MB"


RULE = Rule(
    id="profile-photo-spec",
    title="Profile photo is outside Google's requirements",
    summary="An owner's photo is not a JPG or PNG, is outside 10 KB to 5 MB, or is under 250 "
    "pixels on a side. Of a photo fetched from Google, only the original's stated size is judged.",
    source="Google's photo requirements",
    advice=f"Replace it with a JPG or PNG of 10 KB to 5 MB, best {ADVISED_SIDE} pixels or more "
    "on each side.",
    severity=Severity.LOW,
    score=None,
    edit=Edit.FILE,
    check=check,
    needs=frozenset({Need.PROFILE, Need.FILE}),
    urgency=0.2,
)

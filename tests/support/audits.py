"""Sites and audits in the test database."""

import io
from itertools import count

from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont, PngImagePlugin

from auditor.models import Audit, Client, Image, Reading, Site
from auditor.models.work import Lease, State
from auditor.pipeline.foreground import run_audit
from auditor.pipeline.judging import judge_audit
from auditor.pipeline.lending import StoredHistory
from auditor.pipeline.reading import Reader
from auditor.pipeline.recording import Recorder
from auditor.pipeline.starting import foreground_audit
from crawler.events import ImageFetched, PageRead, Validators
from crawler.records import Delivery
from spotting.engines import Options, choose_engine
from tests.rules.builders import SITE

_readers = {}
_serial = count(1)


def make_site(url=f"{SITE}/", client=None, **fields):
    client, _ = Client.objects.get_or_create(name=client or f"Client {next(_serial)}")
    return Site.objects.create(client=client, url=url, **fields)


def banner(*lines, size=(800, 400)):
    """A PNG with these lines where tests.rules.builders.reading puts them."""
    picture = Pillow.new("RGB", size, "#fdf3dc")
    pen = ImageDraw.Draw(picture)
    for row, line in enumerate(lines):
        pen.text((20, 20 + 60 * row), line, fill="#20304a", font=ImageFont.load_default(40))
    note = PngImagePlugin.PngInfo()
    note.add_text("lines", "\n".join(lines))  # glyphs that the font lacks all look the same
    file = io.BytesIO()
    picture.save(file, "PNG", pnginfo=note)
    return file.getvalue()


def stored_audit(site, pages, readings=None, *, events=(), at=None, engine="test", **overrides):
    """Records, judges and tracks given pages and readings, with no crawl and no spotter.

    Build `pages` and `readings` (by image address) with tests.rules.builders. `events` adds skips.
    """
    site.refresh_from_db()
    audit = foreground_audit(site, resume=False, **overrides)
    if at:
        audit.created_at = at
        audit.save()
    with Lease(Audit.objects.all()) as lease:
        lease.claim([audit.pk])
        recorder = Recorder(audit, lease, StoredHistory(audit, desk=None))
        for page in pages:
            recorder.add(PageRead(page, Validators()))
        for url, reading in (readings or {}).items():
            lines = [line.text for line in reading.lines()]
            content = banner(*lines, size=(reading.width, reading.height))
            recorder.add(ImageFetched(url, content, Delivery(size=len(content)), Validators()))
        for event in events:
            recorder.add(event)
        recorder.flush()
        for file in audit.files.waiting():
            _give_reading(file, readings[file.url], engine)
        audit.files.unfinished().settle(State.DONE, reason="unreachable", detail="No answer.")
        judge_audit(audit, lease)
    if at:
        Audit.objects.filter(pk=audit.pk).update(finished_at=at)
    site.refresh_from_db()
    return Audit.objects.get(pk=audit.pk)


def reader_for(models_folder):
    if models_folder not in _readers:
        _readers[models_folder] = Reader(choose_engine(Options(models=models_folder)))
    return _readers[models_folder]


def audit_for_real(site, models_folder, **overrides):
    """Crawls, reads and judges. It uses threads, so the test needs `transactional_db`."""
    site.refresh_from_db()
    audit = foreground_audit(site, **{"rate": 0, "render": "never"} | overrides)
    run_audit(audit, reader_for(models_folder))
    site.refresh_from_db()
    return audit


def _give_reading(file, result, engine):
    image = Image.objects.get(pk=file.image_id)
    reading, _ = Reading.objects.get_or_create(
        image=image, engine=engine, reduced=engine == "tesseract"
    )
    reading.keep(result)
    reading.save()
    file.reading, file.state = reading, State.DONE
    file.save()

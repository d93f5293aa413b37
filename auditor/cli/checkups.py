"""What `altspot doctor` tries. Each returns what it found, or raises with the cause."""

import io
import secrets
import shutil
import subprocess
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.core import mail
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import Error, connection
from django.utils import timezone
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright

from auditor.celery import app
from auditor.cli.database import pending_migrations
from auditor.cli.errors import CommandError
from auditor.models import Audit, Site
from auditor.models.fields import SecretUnreadable, unseal
from auditor.models.work import State
from crawler.rendering.chromium import launch_options
from spotting.engines import Options, choose_engine
from spotting.tesseract.packs import installed_packs

LEAST_FREE_BYTES = 500_000_000
LONGEST_IDLE = timedelta(minutes=15)
SAMPLE = "Fresh bread"


class Advice(Exception):
    """Audits work, but something could be better."""


def home() -> str:
    free = shutil.disk_usage(settings.HOME).free
    if free < LEAST_FREE_BYTES:
        raise CommandError(f"{settings.HOME} has {free // 10**6} MB free: make room.")
    return f"{settings.HOME}, {free / 1e9:.1f} GB free"


def database() -> str:
    name = f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}"
    if pending_migrations():
        raise Advice(f"{name}; the next command will create or migrate its tables.")
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            if (result := cursor.fetchone()[0]) != "ok":
                raise CommandError(f"It is damaged, so restore a backup: {result}")
    return name


def broker() -> str:
    if not settings.BROKER_URL:
        return "embedded, for one machine"
    with app.connection_for_write() as link:
        link.ensure_connection(max_retries=0)
        return str(link.as_uri())  # without its password


def storage() -> str:
    name = default_storage.save(f".doctor-{secrets.token_hex(8)}", ContentFile(b"."))
    default_storage.open(name).close()
    default_storage.delete(name)
    return f"bucket {settings.S3_BUCKET}" if settings.S3_BUCKET else str(settings.MEDIA_ROOT)


def key() -> str:
    _require_tables()
    sealed = Site.objects.exclude(sealed_access="").values_list("url", "sealed_access")
    for url, access in sealed:
        try:
            unseal(access)
        except SecretUnreadable:
            raise CommandError(
                f"The login for {url} was saved under another key. Give every host the same"
                " ALTSPOT_SECRET_KEY, or enter the login again."
            ) from None
    return f"opens all stored logins ({len(sealed)})"


def work() -> str:
    _require_tables()
    now, queued = timezone.now(), Audit.objects.unfinished().filter(foreground=False)
    if queued.lapsed(now - timedelta(minutes=1)).exists():
        raise CommandError("Lost work is not being recovered: start `altspot serve` or the tick.")
    lately = now - LONGEST_IDLE
    at_work = queued.filter(state=State.RUNNING) | queued.filter(last_read_at__gt=lately)
    if queued.exists() and not at_work.exists():
        raise CommandError("Audits wait, but none moves: start `altspot serve` or the workers.")
    return f"unfinished audits: {queued.count()}"


def reading() -> str:
    engine = choose_engine(Options.from_environment())
    if engine.reduced:
        raise Advice(f"Reduced reading. {engine.advice}")
    picture, content = Image.new("RGB", (320, 80), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((20, 16), SAMPLE, "black", ImageFont.load_default(40))
    picture.save(content, "PNG")
    if (text := engine.open().spot(content.getvalue()).text) != SAMPLE:
        raise CommandError(f"{engine.name} read {SAMPLE!r} as {text!r}.")
    return f"{engine.name} on {engine.torch_device or 'cpu'}"


def tesseract() -> str:
    if not (packs := installed_packs()):
        raise Advice("Not installed. It reads some scripts, and stands in for the models.")
    return " ".join(sorted(packs))


def browser() -> str:
    options = launch_options()
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(**options)
        except Exception as error:
            if options["chromium_sandbox"] and "sandbox" in str(error).lower():
                raise CommandError(
                    "Chromium's sandbox is barred: see docs/deployment.md."
                ) from None
            raise
        with chromium:
            chromium.new_page(offline=True)
            if not options["chromium_sandbox"]:
                raise Advice("As root, Chromium has no sandbox: run altspot as another user.")
            return f"Chromium {chromium.version}, in its sandbox"


def fonts() -> str:
    if not shutil.which("fc-list"):
        raise Advice("Not checked, for want of fc-list.")
    samples = {"ar": "Arabic", "hi": "Devanagari", "ja": "Japanese", "zh-cn": "Chinese"}
    if missing := [
        script
        for code, script in samples.items()
        if not subprocess.check_output(["fc-list", f":lang={code}", "family"])
    ]:
        raise Advice(f"PDFs cannot show {', '.join(missing)}: add fonts-noto-core, fonts-noto-cjk.")
    return "cover " + ", ".join(samples.values())


def address() -> str:
    if settings.PUBLIC_URL and not settings.PUBLIC_URL.startswith("https:"):
        raise Advice(f"{settings.PUBLIC_URL} sends passwords in the clear: add a TLS proxy.")
    return settings.PUBLIC_URL or "this machine only (ALTSPOT_URL is not set)"


def mail_server() -> str:
    if not settings.HAS_MAIL_SERVER:
        raise Advice("None, so no invitation or alert is mailed: set EMAIL_URL.")
    with mail.get_connection():
        return f"{settings.EMAIL_HOST} answers"


def _require_tables() -> None:
    try:
        if not pending_migrations():
            return
    except (Error, CommandError):
        pass
    raise Advice("Not checked, as the database is not ready.")


CHECKUPS: dict[str, Callable[[], str]] = {
    "home": home,
    "database": database,
    "broker": broker,
    "storage": storage,
    "key": key,
    "work": work,
    "reading": reading,
    "tesseract": tesseract,
    "browser": browser,
    "fonts": fonts,
    "address": address,
    "mail": mail_server,
}

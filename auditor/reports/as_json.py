"""An audit as JSON, written one entry at a time. docs/reports.md describes it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec
from django.db.models import QuerySet

from auditor.models import Audit, ImageUse, Place
from auditor.models.bulk import batches
from auditor.models.findings import RAISED, Status
from auditor.reports.caveats import caveats
from auditor.reports.edits import edits
from crawler.events import Reason

COVERAGE = (
    *("complete", "extent", "reduced_reading", "pages_read", "pages_skipped"),
    *("images_read", "images_from_cache", "images_unread"),
)
FINDING = (
    *("rule", "outcome", "severity", "status", "status_detail"),
    *("message", "fix", "proposal", "where"),
)
Entry = dict[str, Any]


def write(audit: Audit, file: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    head = {
        "site": {"url": audit.site.url, "client": audit.site.client.name},
        "audit": {"id": audit.pk, "started_at": audit.created_at, "finished_at": audit.finished_at},
        "coverage": {name: getattr(audit, name) for name in COVERAGE},
        "scores": {
            "accessibility": audit.accessibility,
            "crawlability": audit.crawlability,
            "withheld_because": audit.unscored_because or None,
        },
        "caveats": [f"{one.headline} {one.text}" for one in caveats(audit)],
        "notices": [{key: one[key] for key in ("text", "leaves_gap")} for one in audit.notices],
    }
    unread = audit.files.exclude(reason__in=("", Reason.SPACER))
    lists: dict[str, Iterable[object]] = {
        "images": _images(audit),
        "findings": _findings(audit, *RAISED),
        "fixed": _findings(audit, Status.FIXED),
        "not_rechecked": _findings(audit, Status.NOT_RECHECKED),
        "skipped_pages": _with_reasons(audit.pages.exclude(reason="")),
        "unread_images": _with_reasons(unread),
        "edits": (edit for edit, _ in edits(audit)),
    }
    file.write(encode(head).removesuffix(b"}"))
    for name, entries in lists.items():
        file.write(b"," + encode(name) + b":[")
        for index, entry in enumerate(entries):
            file.write(b"," + encode(entry) if index else encode(entry))
        file.write(b"]")
    file.write(b"}\n")


def _images(audit: Audit) -> Iterator[Entry]:
    rows = audit.files.filter(reason="").order_by("pk").values("pk", "url", "text", "role")
    return _with_pages(rows, ImageUse.objects.all(), "file", "page__url")


def _findings(audit: Audit, *statuses: str) -> Iterator[Entry]:
    findings = audit.findings.filter(status__in=statuses, dismissed=False).ranked()
    rows = findings.values("pk", "track__key", "file__url", *FINDING)
    for row in _with_pages(rows, Place.objects.all(), "finding", "use__page__url"):
        yield {"id": row.pop("track__key"), "image": row.pop("file__url")} | row


def _with_pages(rows: QuerySet, places: QuerySet, owner: str, address: str) -> Iterator[Entry]:
    for batch in batches(rows.iterator(), 100):
        pages: dict[int, dict[str, None]] = defaultdict(dict)
        of_batch = places.filter(**{f"{owner}__in": [row["pk"] for row in batch]})
        for pk, page in of_batch.order_by("pk").values_list(owner, address).iterator():
            pages[pk][page] = None
        for row in batch:
            row["pages"] = list(pages[row.pop("pk")])
            yield row


def _with_reasons(rows: QuerySet) -> Iterator[Entry]:
    return rows.order_by("pk").values("url", "reason", "detail").iterator()

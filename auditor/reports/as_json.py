"""An audit as JSON."""

from collections import defaultdict
from typing import Any, BinaryIO

import msgspec

from auditor.models import Audit, ImageUse, Place
from auditor.models.findings import RAISED, Status

COVERAGE = (
    *("complete", "extent", "reduced_reading", "pages_read", "pages_skipped"),
    *("images_read", "images_from_cache", "images_unread"),
)


def write(audit: Audit, file: BinaryIO) -> None:
    image_pages: dict[int | None, dict[str, None]] = defaultdict(dict)
    uses = ImageUse.objects.filter(page__audit=audit).order_by("pk")
    for file_id, page in uses.values_list("file", "page__url"):
        image_pages[file_id][page] = None
    finding_pages: dict[int, dict[str, None]] = defaultdict(dict)
    places = Place.objects.filter(finding__audit=audit).order_by("pk")
    for finding_id, page in places.values_list("finding", "use__page__url"):
        finding_pages[finding_id][page] = None

    def findings(*statuses: str) -> list[dict[str, Any]]:
        rows = audit.findings.filter(status__in=statuses, dismissed=False).ranked()
        return [
            {
                "id": finding.track.key,
                "image": finding.file.url if finding.file else None,
                "pages": list(finding_pages[finding.pk]),
                **{
                    name: getattr(finding, name)
                    for name in ("rule", "outcome", "severity", "status", "message", "fix")
                },
            }
            for finding in rows.select_related("track", "file")
        ]

    document = {
        "coverage": {name: getattr(audit, name) for name in COVERAGE},
        "images": [
            {"url": row.url, "text": row.text, "role": row.role, "pages": list(image_pages[row.pk])}
            for row in audit.files.filter(reason="")
        ],
        "findings": findings(*RAISED),
        "fixed": findings(Status.FIXED),
        "not_rechecked": findings(Status.NOT_RECHECKED),
    }
    file.write(msgspec.json.encode(document) + b"\n")

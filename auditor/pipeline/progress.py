"""How far a running audit has come."""

from dataclasses import dataclass

from auditor.models import Audit


@dataclass(frozen=True, slots=True)
class Progress:
    pages_done: int
    pages_known: int
    images_done: int
    images_known: int


def progress_of(audit: Audit) -> Progress:
    pages_done, images_known = audit.pages_read + audit.pages_skipped, audit.files.count()
    return Progress(
        pages_done=pages_done,
        pages_known=pages_done + audit.pages_waiting,
        images_done=images_known - audit.files.unfinished().count(),
        images_known=images_known,
    )

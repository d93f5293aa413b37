"""The reading stage. It has leases of its own, so it overlaps the crawl."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from time import monotonic
from typing import Any

from django.db import transaction

from auditor.models import Audit, Image, ImageFile, Reading
from auditor.models.work import Lease, State
from crawler.events import Reason
from spotting.engines import Engine
from spotting.errors import CorruptImage, ImageTooLarge, UnreadableImage
from spotting.results import Spotting

CLAIM_SIZE = 16
FLUSH_SECONDS = 0.5


class Reader:
    """Keeps the networks loaded from audit to audit, and loads none while the cache answers."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @cached_property
    def spotter(self) -> Any:
        return self.engine.open()

    def read(self, audit: Audit, should_stop: Callable[[], bool]) -> bool:
        """Reads the audit's waiting images. False if there were none."""
        waiting = audit.files.waiting()
        # One of the images that a dead worker held may have killed it. Alone, it harms no other.
        suspect = waiting.filter(attempts__gt=0).values_list("pk", flat=True).first()
        if suspect is None and not waiting.exists():
            return False

        def claims() -> Iterator[list[int]]:
            if suspect is not None:
                yield [suspect]
                return
            fresh = waiting.filter(attempts=0).values_list("pk", flat=True)
            while not should_stop() and (ids := list(fresh[:CLAIM_SIZE])):
                yield ids

        with Lease(audit.files.all()) as lease:
            _Run(self, audit, lease).read(claims())
        return True


class _Run:
    def __init__(self, reader: Reader, audit: Audit, lease: Lease) -> None:
        self._reader, self._lease = reader, lease
        self._languages = sorted(audit.site.languages)
        self._key = {
            "engine": reader.engine.name_for(self._languages),
            "languages": ",".join(self._languages),
        }
        self._in_flight: deque[str] = deque()
        self._unsaved: list[Reading] = []

    def read(self, claims: Iterator[list[int]]) -> None:
        contents = self._uncached(claims)
        first = next(contents, None)
        if first is None:
            return
        flush_at = monotonic() + FLUSH_SECONDS
        for result in self._reader.spotter.spot_many(chain([first], contents), self._languages):
            self._unsaved.append(self._reading(self._in_flight.popleft(), result))
            if monotonic() > flush_at:
                self._flush()
                flush_at = monotonic() + FLUSH_SECONDS
        self._flush()

    def _uncached(self, claims: Iterator[list[int]]) -> Iterator[bytes]:
        for ids in claims:
            with transaction.atomic():
                self._lease.claim(ids)
                claimed = set(self._lease.held().filter(pk__in=ids).values_list("image", flat=True))
                claimed -= self._attach(claimed)
            claimed -= {*self._in_flight, *(reading.image_id for reading in self._unsaved)}
            for digest in sorted(claimed):
                try:
                    content = Image(digest=digest).content()
                except FileNotFoundError:
                    self._lease.held().filter(image=digest).settle(
                        State.DONE,
                        reason=Reason.FAILED,
                        detail="Its stored copy is missing or damaged; the next audit fetches it.",
                    )
                    continue
                self._in_flight.append(digest)
                yield content

    def _reading(self, digest: str, result: Spotting | UnreadableImage) -> Reading:
        reading = Reading(image_id=digest, reduced=self._reader.engine.reduced, **self._key)
        if isinstance(result, Spotting):
            reading.keep(result)
        else:
            reading.error, reading.reason = str(result), _reason(result)
        return reading

    @transaction.atomic
    def _flush(self) -> None:
        # A failure of ours may pass, so it stays out of the cache.
        for reading in self._unsaved:
            if reading.reason == Reason.FAILED:
                held = self._lease.held().filter(image=reading.image_id)
                held.settle(State.DONE, reason=reading.reason, detail=reading.error)
        lasting = [reading for reading in self._unsaved if reading.reason != Reason.FAILED]
        Reading.objects.bulk_create(lasting, ignore_conflicts=True)
        self._attach({reading.image_id for reading in lasting})
        self._unsaved.clear()

    def _attach(self, digests: set[str]) -> set[str]:
        """Finishes the held files whose bytes have a reading, and returns those digests."""
        readings = Reading.objects.filter(image__in=digests, **self._key)
        found = set()
        for pk, digest, reason, error in readings.values_list("pk", "image", "reason", "error"):
            held = self._lease.held().filter(image=digest)
            held.settle(State.DONE, reading=pk, reason=reason, detail=error)
            found.add(digest)
        return found


def _reason(error: UnreadableImage) -> str:
    if isinstance(error, CorruptImage):
        return ImageFile.CORRUPT
    return Reason.TOO_LARGE if isinstance(error, ImageTooLarge) else Reason.FAILED

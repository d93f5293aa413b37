"""What the database lends a crawl: the previous crawl, and turns shared with other workers."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from django.db import Error, connections, transaction
from django.db.models import F
from django.db.models.functions import Greatest
from msgspec import convert

from auditor.models import Audit, HostTurn, Page
from crawler import records
from crawler.events import Validators

T = TypeVar("T")


class Desk:
    """Runs the queries of a crawl's many threads on one thread, and so on one connection."""

    def __init__(self, thread: ThreadPoolExecutor) -> None:
        self._thread = thread
        self._failure: Error | None = None

    def ask(self, query: Callable[[], T]) -> T:
        try:
            return self._thread.submit(query).result()
        except Error as error:
            self._failure = error
            raise

    def raise_any_failure(self) -> None:
        """The crawl blames any error on the address in hand, and that must never be stored."""
        if self._failure:
            raise self._failure


@contextmanager
def open_desk() -> Iterator[Desk]:
    with ThreadPoolExecutor(1, "desk") as thread:
        try:
            yield Desk(thread)
        finally:
            thread.submit(connections.close_all)


class StoredHistory:
    def __init__(self, audit: Audit, desk: Desk) -> None:
        self._desk = desk
        self._pages: dict[str, tuple[int, Validators]] = {}
        self.images: dict[str, tuple[str, Validators]] = {}  # by address: digest, validators
        previous = audit.site.current_audit
        if previous is None:
            return
        files = previous.files.filter(reading__isnull=False)
        for url, digest, validators in files.values_list("url", "image", "validators"):
            self.images[url] = (digest, convert(validators, Validators))
        # A record made by other code, or under another mode, may lack what this crawl would find.
        if (previous.version, previous.options["render"]) == (
            audit.version,
            audit.options["render"],
        ):
            whole = previous.pages.filter(reason="", detail="")
            for url, pk, validators in whole.values_list("url", "pk", "validators"):
                self._pages[url] = (pk, convert(validators, Validators))

    def page_validators(self, url: str) -> Validators | None:
        return self._pages[url][1] if url in self._pages else None

    def image_validators(self, url: str) -> Validators | None:
        return self.images[url][1] if url in self.images else None

    def page(self, url: str) -> records.Page:
        pk = self._pages[url][0]
        return self._desk.ask(lambda: Page.objects.get(pk=pk)).record_with_links()


class SharedPacer:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._held_until: dict[str, float] = {}

    def reserve(self, host: str, interval: float) -> float:
        if interval:
            turn = self._desk.ask(lambda: _push_back(host, time.time(), interval)) - interval
        else:  # with the limit lifted there are no turns to share
            turn = self._held_until.get(host, 0)
        return max(0, turn - time.time())

    def hold(self, host: str, seconds: float) -> None:
        until = time.time() + seconds
        self._held_until[host] = max(until, self._held_until.get(host, 0))
        self._desk.ask(lambda: _push_back(host, until, 0))


@transaction.atomic
def _push_back(host: str, earliest: float, interval: float) -> float:
    turns = HostTurn.objects.filter(host=host)
    while not turns.update(free_at=Greatest(F("free_at"), earliest) + interval):
        HostTurn.objects.bulk_create([HostTurn(host=host)], ignore_conflicts=True)
    return turns.get().free_at

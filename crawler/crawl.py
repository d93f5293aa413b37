"""A crawl, as ordinary synchronous code sees it."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty
from typing import Self

from crawler.events import Event
from crawler.guard import Guard, Resolver, system_resolver
from crawler.ledger import Ledger, Outbox
from crawler.plan import History, Pacer, Plan
from crawler.run import Run
from crawler.tools import open_tools

IDLE_SECONDS = 0.2
CLOSING_SECONDS = 15


class Crawl:
    """with Crawl(plan) as crawl: for event in crawl.events(): ..."""

    def __init__(
        self,
        plan: Plan,
        *,
        history: History | None = None,
        pacer: Pacer | None = None,
        checkpoint: bytes | None = None,
        resolver: Resolver = system_resolver,
    ) -> None:
        self._plan = plan
        self._ledger = Ledger.from_bytes(checkpoint)
        self._earlier = Ledger.from_bytes(checkpoint)  # the loop's own copy
        self._outbox = Outbox()
        guard = Guard(plan.allowed_hosts, resolver)
        self._tools = open_tools(plan, guard, history, pacer, self._outbox.room)
        self._run: Run | None = None
        self._has_ended = False
        self._stop: Future[None] = Future()
        self._thread = threading.Thread(target=self._work, name="crawl", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set_result(None)
        self._thread.join(CLOSING_SECONDS)

    @property
    def pages_waiting(self) -> int:
        return self._run.pages_waiting if self._run and not self._has_ended else 0

    def events(self) -> Iterator[Event | None]:
        """None is a sign of life while nothing happens. A slow caller slows the crawl."""
        while not self._has_ended:
            while self._ledger.owed:
                yield self._ledger.owed.pop()
            try:
                step = self._outbox.take(IDLE_SECONDS)
            except Empty:
                yield None
                continue
            if step is None:
                self._has_ended = True
            else:
                self._ledger.enter(step)
                if not self._ledger.owed:
                    yield None

    def checkpoint(self) -> bytes:
        """A Crawl given this yields just what this one has not yet. It holds no secret."""
        return self._ledger.to_bytes()

    def _work(self) -> None:
        try:
            asyncio.run(self._crawl_until_stopped())
        except Exception as error:
            self._outbox.end(error)
        else:
            self._outbox.end(None)

    async def _crawl_until_stopped(self) -> None:
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # the loop has finished already
                loop.call_soon_threadsafe(stopped.set)

        self._stop.add_done_callback(wake)
        async with self._tools as tools:
            if self._earlier.home:
                tools.scope.move_to(self._earlier.home)
            self._run = Run(self._plan, tools, self._outbox, self._earlier)
            crawling = asyncio.create_task(self._run.crawl())
            crawling.add_done_callback(lambda _: stopped.set())
            await stopped.wait()
            if crawling.done():
                crawling.result()

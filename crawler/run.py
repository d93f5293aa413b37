"""The crawl loop, which runs on an event loop in a thread of its own."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from msgspec.structs import replace

from crawler.addresses import page_address, resolve
from crawler.events import ImageSkipped, Notice, PageRead, Reason
from crawler.extraction.assets import asset_of
from crawler.frontier import Frontier
from crawler.images import Images
from crawler.ledger import Ledger, Outbox, State, Step
from crawler.pages import Reading
from crawler.plan import Plan
from crawler.records import ImageUse, Placement
from crawler.replies import Skip
from crawler.routes import Route
from crawler.sitemaps import MAX_ENTRIES, Sitemaps
from crawler.tools import TASKS_AT_ONCE, Tools

PAGES_AT_ONCE_WHEN_PACED = 12
SLOW_CRAWL_DELAY = 2.0

log = logging.getLogger(__name__)


class Run:
    """A step changes the frontier and enters the outbox with no await between the two, so that
    the ledger always learns of an address before any later step takes it as known."""

    def __init__(self, plan: Plan, tools: Tools, outbox: Outbox, earlier: Ledger) -> None:
        self._plan = plan
        self._tools = tools
        self._scope = tools.scope
        self._outbox = outbox
        self._earlier = earlier
        self._frontier = Frontier(tools.scope, plan.max_pages, earlier)
        self._images = Images(
            tools.web, tools.resources, tools.memory, tools.scope, plan.max_images, earlier
        )
        # With patterns or a recheck, the pages that matter may be listed anywhere.
        is_selective = plan.only or plan.include or plan.exclude
        enough = MAX_ENTRIES if is_selective else 1000 + 20 * plan.max_pages
        self._sitemaps = Sitemaps(tools.web, tools.scope, outbox.tell, enough)
        self._redirecting: set[str] = set()
        self._page_tasks: set[asyncio.Task[None]] = set()
        self._image_tasks: set[asyncio.Task[None]] = set()
        self._ended: list[asyncio.Task[None]] = []
        self._task_ended = asyncio.Event()
        self._most_pages = min(TASKS_AT_ONCE, PAGES_AT_ONCE_WHEN_PACED + (plan.rate or 1000))

    @property
    def pages_waiting(self) -> int:
        return min(
            len(self._frontier) + len(self._page_tasks),
            max(0, self._plan.max_pages - self._frontier.pages_read),
        )

    async def crawl(self) -> None:
        if self._earlier.home or self._plan.only:
            await self._survey()
        elif not await asyncio.create_task(self._read_start()):
            return
        self._add_unlinked()
        await self._work_through()
        step = Step()
        self._frontier.abandon(step)
        self._images.settle_spacers(step)
        if problem := self._tools.browser.problem:
            step.events.append(Notice(problem, leaves_gap=True))
        self._outbox.put(step)

    async def _read_start(self) -> bool:
        """Whether there is a site to crawl."""
        url = self._tools.start_url
        if not self._frontier.claim(url):
            return False  # resumed after it had failed
        route = Route(self._frontier, None, self._redirecting, [url])
        outcome = await self._read(url, route)
        step = Step()
        if isinstance(outcome, Reading):
            if self._tools.credentials and not self._scope.holds(route.end):
                text = f"The site moved to {route.end}, which was not sent its headers or login."
                step.events.append(Notice(text, leaves_gap=False))
            step.home = route.end
            self._scope.move_to(step.home)
            await self._survey()
        self._settle(route, outcome, step)
        return bool(step.home)

    async def _survey(self) -> None:
        robots = await self._tools.web.robots(self._scope.origin)
        self._frontier.robots = robots
        if robots.crawl_delay >= SLOW_CRAWL_DELAY:
            text = (
                f"robots.txt slows the crawl to one request every {robots.crawl_delay:g} seconds."
            )
            self._outbox.tell(Notice(text, leaves_gap=False))
        await self._sitemaps.read()

    def _add_unlinked(self) -> None:
        step = Step()
        for given in self._plan.only or self._plan.revisit:
            url = resolve(given, given)
            name = url and self._scope.page_for(url)
            if name:
                self._frontier.add_unlinked(name, step)
            if (not url or name != page_address(url)) and self._frontier.claim(given):
                moved = Skip(Reason.REDIRECTED, f"It is now read as {name}.")
                outside = Skip(Reason.OFF_SITE, "It is no longer an address of this site.")
                self._frontier.skip(given, moved if name else outside, step)
        for url in () if self._plan.only else self._sitemaps.pages:
            self._frontier.add_unlinked(url, step)
        self._outbox.put(step)

    async def _work_through(self) -> None:
        while True:
            await self._outbox.room()
            step = Step()
            while len(self._page_tasks) < self._most_pages and (
                url := self._frontier.take(len(self._page_tasks), step)
            ):
                self._start(self._visit(url), self._page_tasks)
            if step.pages:
                self._outbox.put(step)
            while len(self._image_tasks) < TASKS_AT_ONCE and self._images.waiting:
                self._start(self._fetch_image(self._images.waiting.popleft()), self._image_tasks)
            if not (self._page_tasks or self._image_tasks):
                return
            await self._task_ended.wait()
            self._task_ended.clear()
            while self._ended:
                task = self._ended.pop()
                self._page_tasks.discard(task)
                self._image_tasks.discard(task)
                task.result()

    def _start(self, work: Coroutine[Any, Any, None], tasks: set[asyncio.Task[None]]) -> None:
        task = asyncio.create_task(work)
        task.add_done_callback(self._note_end)
        tasks.add(task)

    def _note_end(self, task: asyncio.Task[None]) -> None:
        self._ended.append(task)
        self._task_ended.set()

    async def _visit(self, url: str) -> None:
        route = Route(self._frontier, self._scope, self._redirecting, [url])
        self._settle(route, await self._read(url, route), Step())

    async def _read(self, url: str, route: Route) -> Reading | Skip:
        try:
            reading = await self._tools.pages.read(url, route.arrive)
        except Exception as error:
            return _as_skip(url, error)
        # A page that redirected for one request and not for the next belongs to the first.
        return reading if route.end in route.claimed else Skip(Reason.REDIRECTED, "")

    def _settle(self, route: Route, outcome: Reading | Skip, step: Step) -> None:
        had_new_image = False
        if isinstance(outcome, Skip):
            route.fail(outcome, step)
        elif outcome.walled:
            detail = "The page shows nothing but a consent wall, so it was not audited."
            route.fail(Skip(Reason.WALLED, detail), step)
        else:
            route.succeed(step)
            had_new_image = self._accept(outcome, step)
        if isinstance(outcome, Reading) and not self._plan.only:
            self._frontier.add_links(outcome.page.links, step)
        self._frontier.traps.record(route.claimed[0], had_new_image=had_new_image)
        self._outbox.put(step)

    def _accept(self, reading: Reading, step: Step) -> bool:
        page = reading.page
        if listed := self._sitemaps.pages.get(page.url):
            uses = (ImageUse(placement=Placement.SITEMAP, url=u, asset=asset_of(u)) for u in listed)
            page = replace(page, images=(*page.images, *uses))
        self._frontier.pages_read += 1
        step.pages[page.url] = State.SETTLED
        step.events.append(PageRead(page, reading.validators))
        return self._images.add(page, reading.inline, step)

    async def _fetch_image(self, url: str) -> None:
        step = Step(images={url: State.SETTLED})
        try:
            step.events.append(await self._images.fetch(url))
        except Exception as error:
            skip = _as_skip(url, error)
            step.events.append(ImageSkipped(url, skip.reason, skip.detail))
        self._outbox.put(step)


def _as_skip(url: str, error: Exception) -> Skip:
    """One bad address never ends a crawl."""
    if isinstance(error, Skip):
        return Skip(error.reason, error.detail)
    log.debug("Could not read %s", url, exc_info=error)
    return Skip(Reason.FAILED, f"The crawler failed on this address ({type(error).__name__}).")

"""The previous crawl, as the event loop asks it."""

from crawler.events import Validators
from crawler.plan import History
from crawler.records import Page
from crawler.threads import Threads


class Memory:
    def __init__(self, history: History | None, thread: Threads) -> None:
        self._history = history
        self._thread = thread

    async def page_validators(self, url: str) -> Validators | None:
        if self._history is None:
            return None
        return await self._thread.run(self._history.page_validators, url)

    async def image_validators(self, url: str) -> Validators | None:
        if self._history is None:
            return None
        return await self._thread.run(self._history.image_validators, url)

    async def page(self, url: str) -> Page:
        assert self._history is not None
        return await self._thread.run(self._history.page, url)

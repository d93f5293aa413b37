"""How events leave a crawl, and the account of them from which it can go on.

The event loop runs ahead of the caller. It hands over steps, and only a step that the caller has
reached is entered in the ledger. So a checkpoint never claims work that the caller has not seen.
"""

import asyncio
import zlib
from enum import IntEnum
from queue import SimpleQueue

import msgspec
from msgspec import Struct

from crawler.events import Event, ImageFetched, Notice, PageRead

OUTBOX_BYTES = 32 * 2**20
STEP_BYTES = 2**16  # the least that a step counts for, which bounds their number too


class State(IntEnum):
    """An address only ever moves up."""

    SPACER = 0  # an image seen only as a spacer so far
    WAITING = 1
    SETTLED = 2


class Step(Struct):
    """Events, with what they settle and what they bring to light."""

    events: list[Event] = []
    pages: dict[str, State] = {}
    images: dict[str, State] = {}
    home: str = ""

    def weight(self) -> int:
        return STEP_BYTES + sum(map(_weight, self.events))


def _weight(event: Event) -> int:
    if isinstance(event, PageRead):
        page = event.page
        return 2 * len(page.copy) + 100 * len(page.links) + 1000 * len(page.images)
    return len(event.content or b"") if isinstance(event, ImageFetched) else 0


class Ledger(Struct):
    home: str = ""  # where the start address led; "" until it has been read
    pages: dict[str, State] = {}
    images: dict[str, State] = {}
    pages_read: int = 0
    notices: set[str] = set()
    owed: list[Event] = []  # the rest of the step being handed over, last first

    def enter(self, step: Step) -> None:
        self.home = step.home or self.home
        for known, news in ((self.pages, step.pages), (self.images, step.images)):
            for url, state in news.items():
                known[url] = max(state, known.get(url, state))
        for event in reversed(step.events):
            self.pages_read += isinstance(event, PageRead)
            if isinstance(event, Notice):
                if event.text in self.notices:
                    continue
                self.notices.add(event.text)
            self.owed.append(event)

    def to_bytes(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self), 1)

    @classmethod
    def from_bytes(cls, checkpoint: bytes | None) -> "Ledger":
        if not checkpoint:
            return cls()
        try:
            return msgspec.msgpack.decode(zlib.decompress(checkpoint), type=cls)
        except (zlib.error, msgspec.DecodeError):
            raise ValueError("The crawl's checkpoint is damaged; start a new audit.") from None


class Outbox:
    """Each counter has one writing thread, so neither needs a lock."""

    def __init__(self) -> None:
        self._steps: SimpleQueue[Step | Exception | None] = SimpleQueue()
        self._put = 0
        self._taken = 0

    def put(self, step: Step) -> None:
        self._put += step.weight()
        self._steps.put(step)

    def tell(self, notice: Notice) -> None:
        self.put(Step([notice]))

    def end(self, error: Exception | None) -> None:
        self._steps.put(error)

    def take(self, timeout: float) -> Step | None:
        """None at the end. Raises queue.Empty after the timeout, or what ended the crawl."""
        step = self._steps.get(timeout=timeout)
        if isinstance(step, Exception):
            raise step
        self._taken += step.weight() if step else 0
        return step

    async def room(self) -> None:
        while self._put - self._taken > OUTBOX_BYTES:
            await asyncio.sleep(0.02)

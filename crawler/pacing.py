"""How hard one host is pressed: its rate, its open requests, and backing off."""

import asyncio
import math
import threading
import time
from collections import defaultdict, deque
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from crawler.plan import Pacer
from crawler.replies import Skip
from crawler.threads import Threads

MIN_WINDOW = 3
MAX_WINDOW = 64
TOP_RATE = 1000  # what a window is sized for when the rate limit is lifted
MAX_PAUSE_SECONDS = 120
MAX_SLOWED_INTERVAL = 5.0
FAILURES_BEFORE_PAUSING = 4
FAILURES_BEFORE_GIVING_UP = 12
CHALLENGES_BEFORE_GIVING_UP = 30


class MemoryPacer:
    """Turns shared by the crawls of one process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at: dict[str, float] = {}

    def reserve(self, host: str, interval: float) -> float:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._free_at.get(host, now))
            self._free_at[host] = turn + interval
        return turn - now

    def hold(self, host: str, seconds: float) -> None:
        with self._lock:
            self._free_at[host] = max(self._free_at.get(host, 0), time.monotonic() + seconds)


class Window:
    """Keeps just enough requests open to reach the rate at the host's best recent latency.

    A host that slows under load therefore gets fewer requests a second, not more connections.
    """

    def __init__(self, rate: float) -> None:
        self._rate = min(rate or TOP_RATE, TOP_RATE)
        self._latencies: deque[float] = deque(maxlen=256)
        self._size = MIN_WINDOW
        self._places = asyncio.Semaphore(MIN_WINDOW)

    async def __aenter__(self) -> None:
        await self._places.acquire()

    async def __aexit__(self, *exception: object) -> None:
        wanted = math.ceil(min(self._latencies, default=0) * self._rate)
        step = (self._size < min(wanted, MAX_WINDOW)) - (self._size > max(wanted, MIN_WINDOW))
        self._size += step
        for _ in range(1 + step):
            self._places.release()

    def observe(self, latency: float) -> None:
        self._latencies.append(latency)


class Host:
    def __init__(self, name: str, rate: float, pacer: Pacer, thread: Threads) -> None:
        self.name = name
        self.interval = 1 / rate if rate else 0.0
        self.windows: dict[str, Window] = defaultdict(lambda: Window(rate))  # by kind of file
        self.has_answered = False
        self._pacer = pacer
        self._thread = thread
        self._slowed_interval = 0.0
        self._paused_until = 0.0
        self._failures = 0  # in a row
        self._challenges = 0  # in a row
        self._failed_at = 0.0
        self._given_up: Skip | None = None
        self._queue = asyncio.Lock()
        self._next_in_line = asyncio.Lock()

    async def turn(self, *, urgent: bool) -> None:
        """An urgent request, which a page is waiting on, jumps the queue but keeps to the rate."""
        if urgent:
            await self._take_turn()
        else:
            async with self._queue:
                await self._take_turn()

    async def _take_turn(self) -> None:
        # One turn is reserved at a time, so a pause also binds the requests already waiting.
        async with self._next_in_line:
            while self._given_up is None:
                if (pause := self._paused_until - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                    continue
                if interval := max(self.interval, self._slowed_interval):
                    wait = await self._thread.run(self._pacer.reserve, self.name, interval)
                    await asyncio.sleep(wait)
                if self._given_up is None and self._paused_until <= time.monotonic():
                    return
            raise Skip(self._given_up.reason, self._given_up.detail)

    async def pause(self, seconds: float) -> None:
        seconds = min(seconds, MAX_PAUSE_SECONDS)
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        await self._thread.run(self._pacer.hold, self.name, seconds)

    def succeeded(self) -> None:
        self.has_answered = True
        self._failures = self._challenges = 0
        self._slowed_interval *= 0.95 if self._slowed_interval > 0.01 else 0

    async def failed(self, skip: Skip, sent_at: float, *, too_fast: bool = False) -> None:
        """A request was lost in a way that points at the whole host."""
        if sent_at < self._failed_at:
            return  # requests that were in flight together fail together, and count once
        self._failed_at = time.monotonic()
        self._failures += 1
        if too_fast:
            doubled = 2 * max(self._slowed_interval, self.interval, 0.025)
            self._slowed_interval = min(doubled, MAX_SLOWED_INTERVAL)
        excess = self._failures - FAILURES_BEFORE_PAUSING
        if self._failures >= FAILURES_BEFORE_GIVING_UP or (excess > 0 and not self.has_answered):
            self.give_up(skip)
        elif excess > 0:
            await self.pause(min(2**excess, 15))  # long enough, in all, for a server to restart

    def challenged(self, skip: Skip) -> None:
        self._challenges += 1
        if self._challenges >= CHALLENGES_BEFORE_GIVING_UP:
            self.give_up(skip)

    def give_up(self, skip: Skip) -> None:
        self._given_up = Skip(skip.reason, f"Not tried, after earlier failures. {skip.detail}")


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After field asks for."""
    if value.strip().isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())

"""Shares the cores between images, or between the parts of one when others stand idle."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from spotting.backends.base import Network

Item = TypeVar("Item")
Result = TypeVar("Result")

# Results wait their turn, so a slow image would idle the other streams without some slack.
QUEUED_PER_STREAM = 4


class Streams:
    def __init__(self, count: int) -> None:
        self.count = max(1, count)
        self._busy = 0
        self._lock = threading.Lock()
        self._spare = ThreadPoolExecutor(self.count, "spot-part")

    @contextmanager
    def occupied(self) -> Iterator[None]:
        with self._lock:
            self._busy += 1
        try:
            yield
        finally:
            with self._lock:
                self._busy -= 1

    def shared(self, network: Network) -> Network:
        """The same network, with each call's tensors dealt among the idle streams."""

        def run(tensors: Sequence[np.ndarray]) -> list[np.ndarray]:
            hands = min(len(tensors), self.count // max(1, self._busy))
            if hands < 2:
                return network(tensors) if tensors else []
            order = sorted(range(len(tensors)), key=lambda index: -tensors[index].size)
            deals = [order[hand::hands] for hand in range(hands)]
            outputs: dict[int, np.ndarray] = {}
            for dealt in self._spare.map(
                lambda deal: zip(deal, network([tensors[i] for i in deal]), strict=True), deals
            ):
                outputs.update(dealt)
            return [outputs[index] for index in range(len(tensors))]

        return run

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in order, taking items only a little ahead of the caller."""
        pool = ThreadPoolExecutor(self.count, "spot")
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                while pending and (
                    pending[0].done() or len(pending) >= QUEUED_PER_STREAM * self.count
                ):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

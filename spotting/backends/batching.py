"""Gathers the tensors of many threads into batches for one device."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import numpy as np

from spotting.errors import ImageTooLarge

Job = tuple[np.ndarray, Future[np.ndarray]]
RECOVERY_BATCHES = 200  # memory that another program took may have come back by then


class Batcher:
    """A Network over a function of equal-sized tensors, which raises MemoryError when it must.

    Nothing waits for a batch to fill: whoever gets the device runs all that queued meanwhile.
    """

    def __init__(
        self, run: Callable[[list[np.ndarray]], Sequence[np.ndarray]], max_values: int
    ) -> None:
        self._run = run
        self._budget = self._max_budget = max_values  # input values in one batch
        self._untroubled = 0
        self._queued: list[Job] = []
        self._queue_lock, self._device = threading.Lock(), threading.Lock()

    def __call__(self, tensors: Sequence[np.ndarray]) -> list[np.ndarray]:
        jobs: list[Job] = [(tensor, Future()) for tensor in tensors]
        with self._queue_lock:
            self._queued += jobs
        with self._device:
            if not all(future.done() for _, future in jobs):
                self._drain()
        return [future.result() for _, future in jobs]

    def _drain(self) -> None:
        with self._queue_lock:
            jobs, self._queued = self._queued, []
        by_shape = defaultdict(list)
        for job in jobs:
            by_shape[job[0].shape].append(job)
        try:
            for alike in by_shape.values():
                while alike:
                    del alike[: self._run_some(alike)]
        except BaseException as error:
            # Other threads wait on these, and must hear of the failure too.
            for _, future in jobs:
                if not future.done():
                    future.set_exception(error)

    def _run_some(self, jobs: list[Job]) -> int:
        """Runs as many as fit, and says how many are done."""
        size = jobs[0][0].size
        batch = jobs[: max(1, self._budget // size)]
        try:
            outputs = self._run([tensor for tensor, _ in batch])
        except MemoryError:
            self._untroubled = 0
            if len(batch) > 1:
                self._budget = len(batch) // 2 * size
                return 0
            batch[0][1].set_exception(ImageTooLarge("the GPU has too little free memory for it"))
            return 1
        self._untroubled += 1
        if self._untroubled % RECOVERY_BATCHES == 0:
            self._budget = min(self._max_budget, 2 * self._budget)
        for (_, future), output in zip(batch, outputs, strict=True):
            future.set_result(output)
        return len(batch)

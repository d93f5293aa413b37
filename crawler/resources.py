"""Style sheets, scripts and images, fetched once for extraction, Chromium and the audit alike."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping

from crawler.fetch import MB, Kind
from crawler.replies import Reply, Skip
from crawler.web import Web

CACHE_BYTES = 48 * MB
ENTRY_BYTES = 2048  # the rough weight of headers and bookkeeping


class Resources:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._kept: OrderedDict[str, Reply | Skip] = OrderedDict()  # least recently used first
        self._coming: dict[str, asyncio.Task[Reply | Skip]] = {}
        self._bytes = 0

    def __contains__(self, url: str) -> bool:
        return url in self._kept or url in self._coming

    async def get(self, url: str, kind: Kind, headers: Mapping[str, str]) -> Reply:
        if url in self._kept:
            self._kept.move_to_end(url)
            outcome = self._kept[url]
        else:
            if url not in self._coming:
                self._coming[url] = asyncio.create_task(self._load(url, kind, headers))
            outcome = await asyncio.shield(self._coming[url])
        if isinstance(outcome, Skip):
            raise Skip(outcome.reason, outcome.detail)
        return outcome

    async def _load(self, url: str, kind: Kind, headers: Mapping[str, str]) -> Reply | Skip:
        outcome: Reply | Skip
        try:
            outcome = await self._web.get(url, kind, headers)
        except Skip as skip:
            outcome = Skip(skip.reason, skip.detail)  # without the frames, which may hold a body
        finally:
            del self._coming[url]
        self._keep(url, outcome)
        if isinstance(outcome, Reply):
            self._keep(outcome.url, outcome)
        return outcome

    def _keep(self, url: str, outcome: Reply | Skip) -> None:
        if url not in self._kept:
            self._kept[url] = outcome
            self._bytes += _weight(outcome)
        while self._bytes > CACHE_BYTES:
            self._bytes -= _weight(self._kept.popitem(last=False)[1])


def _weight(outcome: Reply | Skip) -> int:
    return ENTRY_BYTES + (len(outcome.body) if isinstance(outcome, Reply) else 0)

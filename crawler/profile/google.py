"""The Business Profile APIs. Every call is a GET."""

import random
from collections.abc import Iterator
from time import monotonic, sleep
from typing import TypeVar

import httpx

from crawler.profile import errors, resources
from crawler.profile.oauth import App, decoded, send
from crawler.profile.records import Account, Item, Listing, Origin, ProfileError

T = TypeVar("T")

PACE_SECONDS = 0.2  # the project's quota is 300 requests a minute
PAUSES = (1, 2, 4, 8, 16, 32)  # together longer than the minute that a quota is counted in
MOST_PAGES = 500


class Google:
    def __init__(
        self, app: App, http: httpx.Client, refresh_token: str, pauses: tuple[int, ...] = PAUSES
    ) -> None:
        self._app, self.http, self._refresh_token = app, http, refresh_token
        self._pauses = pauses
        self._access_token = ""
        self._next_turn = 0.0

    def accounts(self) -> list[Account]:
        """The person's own account comes first."""
        pages = self._pages(f"{self._app.hosts.accounts}/v1/accounts", 20)
        return [
            Account(account.name, resources.one_line(account.account_name))
            for page in pages
            for account in page.accounts
        ]

    def locations(self, account: str) -> dict[str, Listing]:
        """By name, such as "locations/2"."""
        url = f"{self._app.hosts.information}/v1/{account}/locations"
        pages = self._pages(url, 100, readMask=resources.LOCATION_FIELDS)
        return {location.name: location.listing() for page in pages for location in page.locations}

    def listing(self, location: str) -> Listing:
        url = f"{self._app.hosts.information}/v1/{location}"
        return self._get(url, {"readMask": resources.LOCATION_FIELDS}, resources.Location).listing()

    def items(self, account: str, location: str) -> Iterator[Item]:
        """A post's image may come twice, under one key. Addresses expire, so fetch them soon."""
        base = f"{self._app.hosts.media}/v4/{account}/{location}"
        for page in self._pages(f"{base}/media", 2500):
            yield from (media.item(Origin.OWNER) for media in page.media_items)
        for page in self._pages(f"{base}/media/customers", 200):
            yield from (media.item(Origin.CUSTOMER) for media in page.media_items)
        for page in self._pages(f"{base}/localPosts", 100):
            yield from (item for post in page.local_posts for item in post.items())

    def _pages(self, url: str, size: int, **query: str) -> Iterator[resources.Page]:
        """A page may be short or even empty; only a missing token ends the list."""
        query["pageSize"] = str(size)
        tokens: set[str] = set()
        while True:
            page = self._get(url, query, resources.Page)
            yield page
            if not page.next_page_token:
                return
            if page.next_page_token in tokens or len(tokens) >= MOST_PAGES:
                raise ProfileError("Google's list never came to an end. Try again later.")
            tokens.add(page.next_page_token)
            query["pageToken"] = page.next_page_token

    def _get(self, url: str, query: dict[str, str], kind: type[T]) -> T:
        for pause in self._pauses:
            try:
                return self._get_once(url, query, kind)
            except errors.Passing:
                sleep(pause * random.uniform(1, 1.5))
        return self._get_once(url, query, kind)

    def _get_once(self, url: str, query: dict[str, str], kind: type[T]) -> T:
        response = self._authorised(url, query)
        if response.status_code == 401:  # an access token lasts for about an hour
            self._access_token = ""
            response = self._authorised(url, query)
        return decoded(response, kind)

    def _authorised(self, url: str, query: dict[str, str]) -> httpx.Response:
        if not self._access_token:
            self._access_token = self._app.access_token(self.http, self._refresh_token)
        sleep(max(0, self._next_turn - monotonic()))
        self._next_turn = monotonic() + PACE_SECONDS
        headers = {
            "Authorization": f"Bearer {self._access_token}",
            "X-GOOG-API-FORMAT-VERSION": "2",  # errors then carry their details
        }
        return send(self.http, "GET", url, params=query, headers=headers)

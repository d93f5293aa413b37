"""Fetching a listed photo. No credential goes with the request."""

from time import monotonic
from typing import NamedTuple

import httpx

from crawler.events import Reason
from crawler.guard import Refused
from crawler.profile.records import MOST_BYTES, Item

MOST_SECONDS = 120


class Missed(NamedTuple):
    reason: Reason
    detail: str

    @property
    def may_pass(self) -> bool:
        """Whether a fresh address, or a later try, may do better."""
        return self.reason in (Reason.SERVER_ERROR, Reason.UNREACHABLE)


TOO_LARGE = Missed(Reason.TOO_LARGE, f"It is over {MOST_BYTES // 1_000_000} MB.")
NO_ANSWER = Missed(Reason.UNREACHABLE, "Its host did not answer in time.")


def download(http: httpx.Client, item: Item) -> bytes | Missed:
    result: bytes | Missed = Missed(Reason.SERVER_ERROR, "Google gave no address for it.")
    for address in item.addresses:
        try:
            result = _body(http, address)
        except Refused as error:
            return Missed(Reason.REFUSED, str(error))
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            return NO_ANSWER
        if isinstance(result, bytes):
            break
    return result


def _body(http: httpx.Client, address: str) -> bytes | Missed:
    deadline = monotonic() + MOST_SECONDS
    headers = {"Accept-Encoding": "identity"}
    with http.stream("GET", address, headers=headers, follow_redirects=True) as response:
        is_a_page = response.headers.get("Content-Type", "").startswith("text/")
        if response.status_code != 200 or is_a_page:
            # Never Reason.GONE: an address that has expired says nothing about the photo.
            detail = f"Its address gave no photo (status {response.status_code})."
            return Missed(Reason.SERVER_ERROR, f"{detail} The next audit tries again.")
        body = bytearray()
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > MOST_BYTES:
                return TOO_LARGE
            if monotonic() > deadline:
                return NO_ANSWER
    return bytes(body)

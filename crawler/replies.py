"""The two ways in which a request ends."""

from msgspec import Struct

from crawler.events import Reason

HTML_TYPES = ("text/html", "application/xhtml+xml", "")  # with no type, the body decides


class Reply(Struct, frozen=True):
    url: str  # after redirects
    status: int
    headers: dict[str, str]  # lower-case names; repeated fields are joined by commas
    body: bytes = b""  # decompressed
    charset: str | None = None
    robots_tags: tuple[str, ...] = ()  # X-Robots-Tag fields, kept apart as each may name a crawler

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()


class Skip(Exception):
    """An address that is not read."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail  # one sentence for the user

    def __str__(self) -> str:
        return self.detail

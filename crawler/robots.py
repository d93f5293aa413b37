"""robots.txt, by RFC 9309."""

from dataclasses import dataclass

from protego import Protego

from crawler.causes import challenger, refusal
from crawler.events import Reason
from crawler.plan import ROBOTS_NAME
from crawler.replies import Reply, Skip

MAX_CRAWL_DELAY = 30.0


@dataclass(frozen=True, slots=True)
class Robots:
    rules: Protego | None = None  # None: there is no file, so all is allowed
    failure: Skip | None = None  # the file may exist but could not be had, so nothing is

    @classmethod
    def from_reply(cls, reply: Reply) -> "Robots":
        if reply.status == 429 or (reply.status >= 500 and challenger(reply)):
            return cls(failure=refusal(reply))
        if 500 <= reply.status < 600:
            detail = (
                f"{reply.url} answers HTTP {reply.status}, and no crawler may read a site while "
                "its robots.txt fails; try again later."
            )
            return cls(failure=Skip(Reason.SERVER_ERROR, detail))
        if reply.status >= 300:
            return cls()
        return cls(Protego.parse(reply.body.decode("utf-8-sig", errors="replace")))

    def objection(self, url: str) -> Skip | None:
        if self.failure:
            return Skip(self.failure.reason, self.failure.detail)
        if self.rules and not self.rules.can_fetch(url, ROBOTS_NAME):
            return Skip(
                Reason.ROBOTS,
                "robots.txt disallows this address; the owner can add a group with "
                f'"User-agent: {ROBOTS_NAME}" and "Allow: /".',
            )
        return None

    def bars_google_images(self, url: str) -> bool:
        # Protego matches a group by prefix, so this falls back to "Googlebot" as Google does.
        return self.rules is not None and not self.rules.can_fetch(url, "Googlebot-Image")

    @property
    def crawl_delay(self) -> float:
        asked = self.rules.crawl_delay(ROBOTS_NAME) if self.rules else None
        return min(asked, MAX_CRAWL_DELAY) if asked and asked > 0 else 0.0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps) if self.rules else []

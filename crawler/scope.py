"""Which addresses are the site's pages."""

import re
from collections.abc import Iterable

from protego import Protego

from crawler.addresses import origin_of, page_address, site_of, split
from crawler.events import Reason
from crawler.replies import Skip

_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|ics|vcf|zip|gz|tgz|rar|7z|dmg|exe|apk"
    r"|mp[34]|m4[av]|mov|avi|wmv|webm|ogg|wav|woff2?|ttf|eps|psd)$",
    re.IGNORECASE,
)
# Shops and forums put these behind plain links, although they change something.
_ACTION = re.compile(
    r"/(?:log-?out|log-?off|sign[-_]?out|wp-admin|wp-login|add[-_]to[-_]cart|cdn-cgi"
    r"|(?:cart|basket|wishlist)/(?:add|change|clear|remove|update))(?:\.\w+)?(?:[/?]|$)"
    r"|[?&](?:add[-_]to[-_](?:cart|wishlist)|remove_item|_wpnonce|replytocom)="
    r"|[?&]action=(?:logout|delete|remove|add)(?:&|$)",
    re.IGNORECASE,
)


class Patterns:
    """Matches paths as robots.txt does: by prefix, with * for anything and $ for the end."""

    def __init__(self, patterns: Iterable[str]) -> None:
        lines = [
            f"Disallow: {_from_root(pattern.strip())}" for pattern in patterns if pattern.strip()
        ]
        self._rules = Protego.parse("\n".join(["User-agent: *", *lines])) if lines else None

    def __bool__(self) -> bool:
        return self._rules is not None

    def match(self, url: str) -> bool:
        return self._rules is not None and not self._rules.can_fetch(url, "*")


def _from_root(pattern: str) -> str:
    if pattern.startswith(("http://", "https://")):
        return pattern.removeprefix(origin_of(pattern)) or "/"
    return pattern if pattern.startswith(("/", "*")) else f"/{pattern}"


class Scope:
    def __init__(self, home: str, include: Iterable[str], exclude: Iterable[str]) -> None:
        self._include = Patterns(include)
        self._exclude = Patterns(exclude)
        self.move_to(home)

    def move_to(self, home: str) -> None:
        self.origin = origin_of(home)
        self._site = site_of(self.origin)

    def holds(self, url: str) -> bool:
        return site_of(origin_of(url)) == self._site

    def page_for(self, link: str) -> str | None:
        """The page that a link means, with the site's own scheme and www. None: off site."""
        origin = origin_of(link)
        if site_of(origin) != self._site:
            return None
        return page_address(self.origin + link[len(origin) :])

    def objection(self, url: str) -> Skip | None:
        """Why a page of the site is not to be asked for."""
        if self._exclude.match(url):
            return Skip(Reason.EXCLUDED, "It matches one of the site's exclude patterns.")
        if self._include and not self._include.match(url):
            return Skip(Reason.EXCLUDED, "It matches none of the site's include patterns.")
        if _ACTION.search(url, len(origin_of(url))):
            return Skip(Reason.EXCLUDED, "It is an action, such as logging out or filling a cart.")
        if ending := _FILE.search(split(url)[1]):
            return Skip(Reason.NOT_HTML, f"It is a {ending[0].lower()} file, not a page.")
        return None

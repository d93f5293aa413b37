"""The site's secret headers, and the one host that may see them."""

import re
from base64 import b64encode

from crawler.addresses import origin_of, site_of
from crawler.plan import Plan

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


class Credentials:
    def __init__(self, plan: Plan, start_url: str) -> None:
        for name, value in plan.headers.items():
            if not _NAME.fullmatch(name) or _CONTROL.search(value):
                raise ValueError("One of the site's headers has a bad name or a line break.")
        self._headers = {name.lower(): value for name, value in plan.headers.items()}
        if plan.basic_auth:
            login = b64encode(":".join(plan.basic_auth).encode()).decode()
            self._headers["authorization"] = f"Basic {login}"
        self._site = site_of(origin_of(start_url))
        self._needs_tls = start_url.startswith("https:")

    def __bool__(self) -> bool:
        return bool(self._headers)

    def headers_for(self, origin: str) -> dict[str, str]:
        """Once the site is known to speak https, nothing goes to it over plain http."""
        if site_of(origin) != self._site:
            return {}
        self._needs_tls |= (is_secure := origin.startswith("https:"))
        return self._headers if is_secure or not self._needs_tls else {}

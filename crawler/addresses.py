"""Web addresses, parsed as browsers parse them (WHATWG URL) and kept in that normal form."""

import re
from functools import lru_cache
from ipaddress import ip_address

from ada_url import URL, join_url

_DEFAULT_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # not host:port
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|\[.+\]")
_NORMAL_FORM = re.compile(r"(https?://[^/]+)([^?]*)\??(.*)")
_LOGIN = re.compile(r"^(https?://)[^/]*@")
_TRACKING = re.compile(
    r"(?:utm_\w+|hsa_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|mc_[ce]id|_hs(?:enc|mi)"
    r"|__hs(?:tc|sc|fp)|_g[al]|[dg]clid|gclsrc|gad_\w+|[gw]braid|fbclid|msclkid|t[tw]clid|yclid"
    r"|igshid|srsltid|mkt_tok|phpsessid|jsessionid|_pos|_sid|_ss|_fid|pr_(?:prod_strat|rec_\w+"
    r"|ref_pid|seq))(?:=|$)",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


def start_address(typed: str) -> str:
    """The address that a person meant. Raises ValueError with the cause."""
    text = typed.strip()
    if not text:
        raise ValueError("The site's address is empty.")
    has_scheme = bool(_SCHEME.match(text))
    shown = repr(text.rpartition("@")[2][:200])  # never a password
    if has_scheme and not text.lower().startswith(("http:", "https:")):
        raise ValueError(f"{shown} is not a web address: it must start with http:// or https://.")
    try:
        url = URL(text if has_scheme else f"https://{text.removeprefix('//')}")
    except ValueError:
        raise ValueError(f"{shown} is not a web address: its host or port is not valid.") from None
    if url.username or url.password:
        raise ValueError("Leave the login out of the address; give it as the site's basic auth.")
    if not _HOST_NAME.fullmatch(url.hostname) or url.pathname.startswith("//"):
        raise ValueError(f"{shown} is not a web address: its host name is not valid.")
    if not has_scheme and _is_development_server(url):
        url.protocol = "http:"
    return page_address(url.href.partition("#")[0])


def resolve(reference: str, base: str) -> str | None:
    """The http(s) address that a reference leads to, without fragment or login."""
    try:
        url = join_url(base, reference).partition("#")[0]
    except ValueError:
        return None
    return without_login(url) if url.startswith(("https://", "http://")) else None


def without_login(url: str) -> str:
    return _LOGIN.sub(r"\1", url) if "@" in url else url


def page_address(url: str) -> str:
    """One spelling for each page. Only parameters known to track visitors are dropped."""
    origin, path, query = split(_ESCAPE.sub(_normal_escape, url))
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return origin + _PATH_SESSION.sub("", path) + (f"?{kept}" if kept else "")


def split(url: str) -> tuple[str, str, str]:
    """The origin, path and query of an address in normal form."""
    match = _NORMAL_FORM.match(url)
    if match is None:
        raise ValueError(f"{url[:200]!r} is not an http or https address.")
    return match[1], match[2] or "/", match[3]


def origin_of(url: str) -> str:
    return split(url)[0]


def host_and_port(url: str) -> tuple[str, int]:
    """In lower case and punycode, and without the brackets of an IPv6 address."""
    parsed = URL(url)
    return parsed.hostname.strip("[]"), int(parsed.port or _DEFAULT_PORTS[parsed.protocol[:-1]])


@lru_cache(maxsize=1024)
def site_of(origin: str) -> str:
    """The same for an origin and its twins: http or https, with or without www."""
    return origin.partition("://")[2].removeprefix("www.")


def _normal_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    is_unreserved = character.isascii() and (character.isalnum() or character in "-_~")
    return character if is_unreserved else match[0].upper()


def _is_development_server(url: URL) -> bool:
    if url.port:
        return url.port != "8443"
    try:
        return not ip_address(url.hostname.strip("[]")).is_global
    except ValueError:
        return url.hostname == "localhost"

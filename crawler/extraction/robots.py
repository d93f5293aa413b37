"""Indexing directives, from robots meta tags and X-Robots-Tag headers."""

from collections.abc import Iterable

GOOGLE = frozenset({"googlebot", "googlebot-image"})
_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def google_directives(values: Iterable[str]) -> tuple[str, ...]:
    """The directives that bind Google, leaving out those addressed to another crawler."""
    found: dict[str, None] = {}
    for value in values:
        binding = True
        for directive in value.lower().split(","):
            agent, colon, rest = (part.strip() for part in directive.partition(":"))
            if colon and agent not in _WITH_VALUES and " " not in agent:
                binding, directive = agent in GOOGLE, rest
            if binding and directive.strip():
                found[directive.strip().replace(": ", ":")] = None
    return tuple(found)

"""Which pages `auto` renders. It learns from each rendering, and is safe in any thread."""

import threading
from collections import Counter
from dataclasses import replace

from msgspec import structs

from crawler.extraction import Extracted
from crawler.extraction.signs import is_inert
from crawler.records import ImageUse, Page, Placement

PROBES = 2  # renderings that must show nothing new before a sign is taken as harmless
MEASURED_PAGES = 40  # rendered for the sizes of their images alone
SPOT_CHECK = 50  # one page in so many is rendered in spite of harmless signs
_NEW_COPY = 8  # characters
_DRAWN = (Placement.IMG, Placement.BACKGROUND, Placement.ROLE_IMG, Placement.IMAGE_BUTTON)


class Policy:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._harmless: Counter[str] = Counter()
        self._needy: set[str] = set()  # templates in which scripts add things without a sign
        self._skipped: Counter[str] = Counter()
        self._measured: dict[tuple[str | None, str], ImageUse] = {}
        self._measurings = 0

    def claim(self, static: Extracted) -> bool:
        """Whether to render the page."""
        with self._lock:
            if static.template in self._needy or self._is_doubtful(static):
                return True
            if self._measurings < MEASURED_PAGES and any(map(self._is_new, static.page.images)):
                self._measurings += 1
                return True
            self._skipped[static.template] += bool(static.signs)
            return bool(static.signs) and self._skipped[static.template] % SPOT_CHECK == 0

    def learn(self, static: Extracted, rendered: Page) -> None:
        adds = _adds_anything(static.page, rendered)
        with self._lock:
            if not adds and not rendered.shortfall:
                self._harmless.update(static.signs)
            elif adds and not self._is_doubtful(static):
                self._needy.add(static.template)
            for use in filter(self._is_new, rendered.images):
                self._measured[use.asset, use.selector] = use
            for use in filter(self._is_new, static.page.images):  # a script has moved it
                self._measured[use.asset, use.selector] = next(
                    (each for each in rendered.images if each.asset == use.asset), use
                )

    def may_skip(self, template: str) -> bool:
        with self._lock:
            probed = is_inert(template) or self._harmless[f"template {template}"] >= PROBES
            return probed and template not in self._needy

    def with_known_sizes(self, static: Extracted) -> Extracted:
        """Lends the page what was measured of the same images in the same places elsewhere."""
        images = tuple(map(self._sized, static.page.images))
        return replace(static, page=structs.replace(static.page, images=images))

    def _sized(self, use: ImageUse) -> ImageUse:
        known = self._measured.get((use.asset, use.selector))
        if known is None:
            return use
        return structs.replace(
            use,
            desktop_size=known.desktop_size,
            phone_size=known.phone_size,
            backdrop=known.backdrop,
            has_dimensions=known.has_dimensions,
        )

    def _is_doubtful(self, static: Extracted) -> bool:
        return any(self._harmless[sign] < PROBES for sign in static.signs)

    def _is_new(self, use: ImageUse) -> bool:
        if not use.url or use.spacer or use.placement not in _DRAWN:
            return False
        return (use.asset, use.selector) not in self._measured


def _adds_anything(static: Page, rendered: Page) -> bool:
    """Whether a rule or the crawl could tell the two records apart, sizes aside."""

    def judged(page: Page) -> set[tuple[object, ...]]:
        return {
            (
                use.asset,
                use.name,
                use.role,
                use.hidden,
                use.has_src,
                use.control and use.control.name,
            )
            for use in page.images
            if not use.spacer
        }

    # Without spaces, since the browser knows better where blocks end.
    served = "".join(static.copy.split())
    new_words = set((rendered.rendered_copy or "").split()) - set(static.copy.split())
    new_copy = sum(len(word) for word in list(new_words)[:500] if word not in served)
    return (
        new_copy >= _NEW_COPY
        or judged(static) != judged(rendered)
        or len(rendered.links) > len(static.links)
        or (static.structured_data, static.robots) != (rendered.structured_data, rendered.robots)
    )

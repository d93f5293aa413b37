"""Weighs whether drawn words are a brand's mark or a badge."""

import re

from auditor.rules.evidence import Business
from auditor.rules.matching.tokens import fold, squash
from auditor.rules.roles import vocabulary
from auditor.rules.roles.sight import Sight
from crawler.records import Placement

MOST_WORDS = 14  # a badge's wording, or a name with its slogan
EMBLEM_SIDE = 260  # CSS pixels
BANNER_WIDTH = 500
MARK_HEIGHT = 400  # a mark is often uploaded at twice the size that it is shown at
FEW_WORDS = 8
FOOTER_MARK_WIDTH = 320
HEADING_WORDS, LINES_BESIDE = 6, 3
NUMBER_BUT_YEAR = re.compile(r"\b(?!(?:18|19|20)\d\d\b)\d{3}|\d\d[ .:-]\d\d")
# On a site of one page, every button leads to a section of the front page.
_FRONT_PAGE = re.compile(
    r"https?://[^/]+/(?:[a-z]{2}/)?(?:(?:index|home|default)\.\w+)?(?:#(?:.*top|home|hero)?)?"
)


def logo_odds(sight: Sight, business: Business) -> float:
    """Log odds. A word or two with no hint either way comes out near even, and so in doubt."""
    odds = _from_page(sight) - 1.4
    own = _from_words(sight, business) + _from_shape(sight)
    # Its slogan, its registration number and the size of its file then say little.
    if _stands_as_a_mark(sight):
        return odds + max(own, 0) + 3
    return odds + own


def _could_be_a_mark(sight: Sight) -> bool:
    """A few words, and no offer among them."""
    is_slight = sight.word_count <= FEW_WORDS and sight.shown_size[1] <= MARK_HEIGHT
    return is_slight and not sight.promotes and not sight.states_a_fact


def _stands_as_a_mark(sight: Sight) -> bool:
    """A well-known mark, one under "Our partners", or a header's own."""
    use = sight.use
    if not _could_be_a_mark(sight):
        return False
    if vocabulary.COMMON_MARKS.search(sight.text) and sight.shown_size[0] < BANNER_WIDTH:
        return True
    if use is None or vocabulary.ARTWORK.search(sight.path):
        return False
    if use.landmark == "banner" and _leads_home(sight):
        return True
    beside = use.nearby_text.split("\n", LINES_BESIDE)[:LINES_BESIDE]
    headings = fold(" ".join(line for line in beside if line.count(" ") < HEADING_WORDS))
    # A heading drawn as an image says "Our partners" itself.
    introduces = vocabulary.INTRODUCES_MARKS.search
    return bool(introduces(headings)) and not introduces(sight.text)


def _leads_home(sight: Sight) -> bool:
    control = sight.use.control if sight.use else None
    return bool(control and _FRONT_PAGE.fullmatch(control.href or "")) and "home" not in sight.text


def _from_page(sight: Sight) -> float:
    use = sight.use
    if use is None:
        return 0.0
    described = f"{sight.path} {sight.name} {sight.hints} {use.json_ld_property.lower()}"
    odds = 0.0
    if vocabulary.LOGO.search(described):
        odds += 6
    elif vocabulary.BADGE.search(described):
        odds += 3
    elif vocabulary.ARTWORK.search(f"{sight.path} {sight.name}"):
        odds -= 2
    if use.landmark == "contentinfo" and sight.shown_size[0] <= FOOTER_MARK_WIDTH:
        odds += 1
    if _leads_home(sight):
        odds += 4 if use.landmark in ("banner", "navigation") else 2.5
    if _names_a_host(sight, use.control.href if use.control else None, use.url):
        odds += 3
    return odds - 3 * (use.placement is Placement.IMAGE_BUTTON)


def _names_a_host(sight: Sight, *addresses: str | None) -> bool:
    """A logo spells the site that it links to, or the site that it is on."""
    hosts = squash(" ".join("".join((address or "").split("/")[2:3]) for address in addresses))
    names = [squash(line.text) for line in sight.lines]
    return sight.word_count <= MOST_WORDS and any(len(n) > 3 and n in hosts for n in names)


def _from_words(sight: Sight, business: Business) -> float:
    odds = -0.3 * min(12, max(0, sight.word_count - MOST_WORDS // 2))
    if sight.promotes or any(sign in sight.reading.text for sign in "$£€₹%@"):
        odds -= 3.5
    elif NUMBER_BUT_YEAR.search(sight.text) or not any(map(str.isalpha, sight.text)):
        odds -= 2
    elif vocabulary.MARK_WORDS.search(sight.text) or {"®", "™"} & set(sight.reading.text):
        odds += 1.5
    elif vocabulary.SITE_WORDS.search(sight.text):
        odds -= 2
    elif sight.word_count <= 5:
        odds += 0.9 if sight.word_count <= 3 else 0.4
    name, letters = squash(business.name), squash(sight.text)
    if name and (letters in name or name in letters) and len(name) < 3 * len(letters):
        odds += 3 if len(letters) <= 2 * len(name) else 0.5
    return odds


def _from_shape(sight: Sight) -> float:
    width, height = sight.shown_size
    traits = sight.reading.traits
    cut_out = traits.transparent_share > 0.05
    on_white = traits.white_border > 0.95 and sight.word_count <= 3
    if width >= BANNER_WIDTH and not (cut_out or on_white):
        return -2.0
    is_emblem = max(width, height) <= EMBLEM_SIDE and width < 1.8 * height
    return 1.3 * is_emblem + 0.4 * cut_out

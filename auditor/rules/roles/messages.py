"""Looks for evidence that drawn words tell the visitor something, as a name or a mark does not."""

from auditor.rules.matching.tokens import fold
from auditor.rules.roles import vocabulary
from auditor.rules.roles.logos import BANNER_WIDTH, NUMBER_BUT_YEAR
from auditor.rules.roles.sight import Sight
from crawler.records import Placement

NAME_WORDS = 4
NAME_AND_SLOGAN_WORDS = 10
HEADLINE = 0.8  # of the tallest line's height
FLAT_ARTWORK = 0.85  # share of the pixels in the four commonest colours
BANNER_SHAPE = 1.8  # width to height


def is_a_message(sight: Sight) -> bool:
    if sight.promotes or sight.states_a_fact or sight.word_count > NAME_AND_SLOGAN_WORDS:
        return True
    if NUMBER_BUT_YEAR.search(sight.text):  # such as a phone number that is partly letters
        return True
    return _leads_with_a_phrase(sight) or _stands_as_a_message(sight)


def _leads_with_a_phrase(sight: Sight) -> bool:
    """A slogan is a phrase too, but it is set smaller than the name above it."""
    tallest = max(line.height for line in sight.lines)
    headline = " ".join(line.text for line in sight.lines if line.height >= HEADLINE * tallest)
    first, *others = headline.split()
    in_sentence_case = not first.islower() and any(word.islower() for word in others)
    label = fold(headline) if sight.word_count >= NAME_WORDS else sight.text  # no room for a slogan
    return (
        in_sentence_case
        or len(others) >= NAME_WORDS
        or headline.endswith(("?", "!", "？", "！", "。"))
        or vocabulary.SITE_WORDS.search(label) is not None
    )


def _stands_as_a_message(sight: Sight) -> bool:
    """A button, an entry in the menu, a file named as a banner, or words across a wide picture."""
    use = sight.use
    if use and (use.placement is Placement.IMAGE_BUTTON or use.landmark == "navigation"):
        return True
    width, height = sight.shown_size
    is_wide = width >= max(BANNER_WIDTH, BANNER_SHAPE * height)
    is_pictorial = sight.reading.traits.palette_share <= FLAT_ARTWORK
    return (is_wide and is_pictorial) or vocabulary.ARTWORK.search(sight.path) is not None

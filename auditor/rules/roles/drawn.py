"""Weighs whether an image's words were drawn on it or photographed with it."""

from auditor.rules.roles import vocabulary
from auditor.rules.roles.sight import Sight, slant
from crawler.records import Placement


def drawn_odds(sight: Sight) -> float:
    """Log odds."""
    traits = sight.reading.traits
    return (
        3 * traits.palette_share
        + 3 * traits.levelness
        + 3 * traits.contrast
        - 5
        - min(2, slant(sight.lines[0]))
        + _from_context(sight)
    )


def _from_context(sight: Sight) -> float:
    odds = 1.0 * sight.promotes
    if vocabulary.LOGO.search(sight.path):
        odds += 2
    if sight.use and sight.use.placement is Placement.IMAGE_BUTTON:
        odds += 2
    return odds

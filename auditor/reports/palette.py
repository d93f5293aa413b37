"""An agency's colours, and versions of them that can be read."""

from dataclasses import dataclass

from auditor.rules.checks.low_contrast_text import contrast_ratio

Colour = tuple[int, int, int]

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
LEAST_CONTRAST = 4.5
TINT = 0.94  # the share of white in a panel's background


@dataclass(frozen=True, slots=True)
class Palette:
    """CSS colours."""

    plain: str  # as chosen, for bands and rules
    on_plain: str  # black or white, for text on a band
    ink: str  # dark enough for text on white and on any tint, and for white text on it
    tint: str


def palette(chosen: str) -> Palette:
    red, green, blue = bytes.fromhex(chosen.removeprefix("#"))
    colour = red, green, blue
    darkest_tint = _mixed(BLACK, WHITE, TINT)
    shades = (_mixed(colour, BLACK, step / 50) for step in range(51))
    ink = next(one for one in shades if contrast_ratio(one, darkest_tint) >= LEAST_CONTRAST)
    on_plain = WHITE if contrast_ratio(colour, WHITE) >= LEAST_CONTRAST else BLACK
    return Palette(_css(colour), _css(on_plain), _css(ink), _css(_mixed(colour, WHITE, TINT)))


def _mixed(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def _css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"

"""Turns the DOM's exact words into lines as a detector might give them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from spotting.results import Appearance, Bezier, Colour, Line
from training.rendering import DrawnWord, Graphic

Warp = Callable[[np.ndarray], np.ndarray]  # of points as complex numbers


@dataclass(frozen=True, slots=True)
class Detected:
    line: Line
    words: list[DrawnWord]

    @property
    def paragraph(self) -> int:
        return Counter(word.paragraph for word in self.words).most_common(1)[0][0]


def detect(graphic: Graphic, random: Random, warped: bool = True) -> list[Detected]:
    """Loose, shaken, split, joined, sometimes missed, and on a page that may be tilted or bent."""
    looseness, shake = random.uniform(0, 0.33), random.uniform(0.02, 0.1)
    follows_ink = random.uniform(0.3, 1)
    warp = _warp(graphic, random) if warped else np.asarray
    colour_error = random.choice((None, 2, 6, 15))
    caseless = random.random() < 0.12  # as in most scripts but Latin

    found = []
    for words in _runs(graphic.words, random):
        if random.random() < 0.02:
            continue
        size, baseline = words[0].size, words[0].baseline
        top = follows_ink * min(word.top for word in words)
        top += (1 - follows_ink) * (baseline - 0.78 * size)
        bottom = follows_ink * max(word.bottom for word in words)
        bottom += (1 - follows_ink) * (baseline + 0.15 * size)
        pads = [size * max(random.gauss(looseness, shake), -0.03) for _ in range(4)]
        along = np.linspace(words[0].left - pads[0], words[-1].right + pads[1], 4)
        tilt = np.linspace(-1, 1, 4) * random.gauss(0, shake * size / 2)
        edges = along + 1j * (tilt + np.array([[top - pads[2]], [bottom + pads[3]]]))

        text = " ".join(word.text for word in words)
        if random.random() < 0.04:  # a leader, or an icon read as a letter
            text = random.choice((f"{text}....", f"..{text}", f"o {text}", f"{text} >"))
        if caseless:
            text = "".join("क" if letter.isalpha() else letter for letter in text)
        appearance = None
        if colour_error:
            ink = _misjudge(words[0].ink, 1.5 * colour_error, random)
            appearance = Appearance(ink, _misjudge(words[0].background, colour_error, random), 0, 1)
        found.append(Detected(line_through(text, warp(edges), appearance), words))
    return found


_TO_CONTROLS = np.linalg.inv(
    np.array([[27, 0, 0, 0], [8, 12, 6, 1], [1, 6, 12, 8], [0, 0, 0, 27]]) / 27
)


def line_through(text: str, edges: np.ndarray, appearance: Appearance | None = None) -> Line:
    """The line whose top and bottom edges pass through [2, 4] evenly spaced complex points."""
    controls = (edges @ _TO_CONTROLS.T).view(float).reshape(8, 2)
    corner, size = controls.min(axis=0), np.maximum(np.ptp(controls, axis=0), 1)
    shares = tuple(map(tuple, ((controls - corner) / size).tolist()))
    bezier = Bezier((*corner.tolist(), *size.tolist()), shares[:4], shares[4:])
    outline = tuple((z.real, z.imag) for z in edges[0].tolist() + edges[1, ::-1].tolist())
    return Line(text, 1.0, outline, bezier, abs(edges[0, 1] - edges[1, 1]), (), appearance)


def _runs(words: list[DrawnWord], random: Random) -> list[list[DrawnWord]]:
    """Words on one baseline, parted at wide gaps whether or not a paragraph ends there."""
    widest, stray_split = random.uniform(0.7, 1.7), random.choice((0, 0, 0.02, 0.08))
    follows_leaders = random.random() < 0.06
    runs: list[list[DrawnWord]] = []
    for word in sorted(words, key=lambda word: (round(word.baseline), word.left)):
        last = runs[-1][-1] if runs else None
        if (
            last is not None
            and round(last.baseline) == round(word.baseline)
            and (
                word.left - last.right
                < widest * min(word.size, last.size) * random.uniform(0.8, 1.2)
                or (follows_leaders and last.paragraph == word.paragraph)
            )
            and random.random() >= stray_split
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _warp(graphic: Graphic, random: Random) -> Warp:
    """Turning a page changes no feature, so only slant, perspective and bending are needed."""
    centre = complex(graphic.width, graphic.height) / 2
    extent = max(graphic.width, graphic.height)
    kind = random.random()
    if kind < 0.08:
        radius = random.choice((-1, 1)) * extent * random.uniform(0.6, 2)
        return lambda z: (
            -1j * (radius - (z - centre).imag) * np.exp(1j * (z - centre).real / radius)
        )
    if kind < 0.25:
        lean = complex(random.gauss(0, 0.15), random.gauss(0, 0.15)) / extent
        slant, squeeze = random.gauss(0, 0.08), random.uniform(0.7, 1.1)
        return lambda z: (
            (z.real * squeeze + z.imag * (slant + 1j)) / (1 + ((z - centre) * lean).real)
        )
    return lambda z: z


def _misjudge(colour: Colour, error: float, random: Random) -> Colour:
    red, green, blue = (min(max(round(random.gauss(part, error)), 0), 255) for part in colour)
    return red, green, blue

"""What the affinity model sees of each line and its four neighbours. Changes need retraining."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spotting.paragraphs import neighbours
from spotting.paragraphs.arcs import Arcs
from spotting.results import Line

_WIDE = re.compile(r"[\u2e80-\ud7af\uff01-\uff60]")
_MONEY = re.compile(r"[$£¥€₹₪₩円元]|\d[.,]\d\d(?!\d)")
_TIME = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|\dh\b|\d ?[-–] ?\d", re.IGNORECASE)
_BULLET = re.compile(r"[•·*–✓-]|\d\d?[.)] ?[^\d\s]")


@dataclass(frozen=True, slots=True)
class Graph:
    features: np.ndarray  # [line, feature]
    neighbours: np.ndarray  # [line, side]; the line itself where that side is empty

    @property
    def present(self) -> np.ndarray:
        return self.neighbours != np.arange(len(self.neighbours))[:, None]


def measure(lines: Sequence[Line], arcs: Arcs, direction: int, image_side: int) -> Graph:
    own = np.arange(len(lines))[:, None]
    others = neighbours.find(arcs, direction)
    at = neighbours.place(arcs, own, others, direction)

    # Letter pitch tells type sizes apart where a box's height hangs on one descender.
    cells = np.array([len(line.text) + len(_WIDE.findall(line.text)) + 0.5 for line in lines])
    sizes = np.log([arcs.height, arcs.length / cells, arcs.length])
    growth = (sizes[:, others] - sizes[:, own]) * 2
    colours = np.array([_colours(line) for line in lines])
    known = colours[:, 0] >= 0
    change = abs(colours[others] - colours[own]) * (known[others] & known[own])[..., None]

    distances = np.arcsinh(
        [
            *(2 * np.array([at.start, at.end, (at.start + at.end) / 2])),
            4 * at.drop - 4 * np.array([-1, 1, 0, 0]),
            *growth,
            at.gap,
            at.bow,
            4 * at.turn,
            change[..., :3].max(axis=2) / 40,
            change[..., 3:].max(axis=2) / 40,
        ]
    )
    mutual = others[others, neighbours.OPPOSITE] == own
    pairs = np.concatenate([distances, abs(distances[:7]), [mutual, others != own]])
    pairs *= others != own
    shape = [
        sizes[2] - sizes[0] - 1.5,
        sizes[1] - sizes[0] + 0.8,
        sizes[0] - sizes[0].mean(),
        (sizes[0] - np.log(max(image_side, 1)) + 3.5) / 2,
        known,
    ]
    features = np.hstack(
        [
            pairs.swapaxes(0, 1).reshape(len(lines), -1),
            np.transpose(shape),
            [_wording(line.text) for line in lines],
        ]
    )
    return Graph(features.astype(np.float32), others)


def _colours(line: Line) -> tuple[int, ...]:
    if line.appearance is None:
        return (-1,) * 6
    return line.appearance.ink + (line.appearance.background or (255, 255, 255))


def _wording(text: str) -> tuple[float, ...]:
    """The form of the text, never its words, so that every language is served alike."""
    return (
        sum(map(str.isdigit, text)) / max(len(text), 1),
        min(sum(map(str.isalpha, text)), 12) / 12,
        text.isupper(),
        text.istitle(),
        text[:1].isupper(),
        text[:1].islower(),
        text[:1].isdigit(),
        text[-1:].isdigit(),
        text.endswith((".", "!", "?", "。", "।")),
        text.endswith((",", "&", "-", "、", "，")),
        text.endswith((":", "：")),
        bool(_MONEY.search(text)),
        bool(_TIME.search(text)),
        bool(_BULLET.match(text)),
    )

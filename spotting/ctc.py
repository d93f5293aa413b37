"""Turns the recogniser's steps into characters with their places along the line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BLANK = 0
# The network often lets the blank beat a space that it has plainly seen.
SPACE_BELIEF = 0.1


@dataclass(frozen=True, slots=True, eq=False)
class Transcript:
    text: str  # one space between words, none at the ends
    confidences: np.ndarray  # for each character of the text
    centres: np.ndarray  # from 0 to 1 along the crop

    @property
    def confidence(self) -> float:
        letters = [c for c, letter in zip(self.confidences, self.text, strict=True) if letter != " "]
        return float(np.mean(letters)) if letters else 0.0


def transcribe(steps: np.ndarray, characters: Sequence[str]) -> Transcript:
    """`steps` holds a row of class probabilities for each step; the last class is the space."""
    best = steps.argmax(axis=1)
    best[(best == BLANK) & (steps[:, -1] > SPACE_BELIEF)] = steps.shape[1] - 1
    belief = steps[np.arange(len(best)), best]
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    peaks = np.maximum.reduceat(belief, starts)
    text, kept = "", []
    for run, index in enumerate(best[starts].tolist()):
        if index == BLANK:
            continue
        letter = " " if characters[index].isspace() else characters[index]
        if letter != " " or text[-1:] not in ("", " "):
            text += letter
            kept.append(run)
    text = text.rstrip()
    del kept[len(text) :]
    return Transcript(text, peaks[kept], (starts + ends)[kept] / (2 * len(best)))

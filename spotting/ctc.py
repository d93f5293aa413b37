"""Turns the recogniser's steps into characters with their places along the line."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

BLANK = 0
# The network often lets the blank beat a space that it has plainly seen.
SPACE_BELIEF = 0.05
SURE_ACCENT = 0.85
SPELT_OUT = re.compile(r"(?<!\S)(?:[^\s\d|][.,]? ){4,}[^\s\d|][.,]?(?!\S)")


@dataclass(frozen=True, slots=True, eq=False)
class Transcript:
    text: str  # one space between words, none at the ends
    confidences: np.ndarray  # for each character of the text
    centres: np.ndarray  # from 0 to 1 along the crop
    letters: np.ndarray = field(init=False)  # the confidences of the letters and digits alone
    confidence: float = field(init=False)  # their mean

    def __post_init__(self) -> None:
        chosen = np.fromiter(map(str.isalnum, self.text), bool, len(self.text))
        object.__setattr__(self, "letters", np.asarray(self.confidences)[chosen])
        object.__setattr__(self, "confidence", float(self.letters.mean()) if chosen.any() else 0.0)

    def spliced(
        self, first: int, last: int, part: "Transcript", span: tuple[float, float]
    ) -> "Transcript":
        """With the characters from `first` up to `last` replaced by a reading of that span."""
        centres = span[0] + part.centres * (span[1] - span[0])
        return Transcript(
            self.text[:first] + part.text + self.text[last:],
            np.concatenate([self.confidences[:first], part.confidences, self.confidences[last:]]),
            np.concatenate([self.centres[:first], centres, self.centres[last:]]),
        )


def summarise(probabilities: np.ndarray) -> np.ndarray:
    """For each step: the best class, its probability, and that of the space, which is last."""
    best = probabilities.argmax(axis=1)
    columns = best, probabilities[np.arange(len(best)), best], probabilities[:, -1]
    return np.stack(columns, axis=1, dtype=np.float32)


def transcribe(steps: np.ndarray, characters: Sequence[str]) -> Transcript:
    best = steps[:, 0].astype(int)
    best[(best == BLANK) & (steps[:, 2] > SPACE_BELIEF)] = len(characters) - 1
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    peaks = np.maximum.reduceat(steps[:, 1], starts)
    text, kept = "", []
    for run, index in enumerate(best[starts].tolist()):
        if index == BLANK:
            continue
        letter = " " if characters[index].isspace() else characters[index]
        # A bar always parts words, though the network seldom sees the spaces round it.
        for part in " | " if letter == "|" else letter:
            if part != " " or text[-1:] not in ("", " "):
                text += part
                kept.append(run)
    text = text.rstrip()
    del kept[len(text) :]
    for index in _tracking(text, (starts + ends)[kept]):
        text = text[:index] + text[index + 1 :]
        del kept[index]
    return Transcript(
        _without_specks(text, peaks[kept]), peaks[kept], (starts + ends)[kept] / (2 * len(best))
    )


def _without_specks(text: str, confidences: np.ndarray) -> str:
    """A line's only accent, if doubtful, is more often the tail of a letter in the line above."""
    odd = [index for index, letter in enumerate(text) if letter.isalpha() and not letter.isascii()]
    if len(odd) != 1 or confidences[odd[0]] > SURE_ACCENT:
        return text
    plain = unicodedata.normalize("NFD", text[odd[0]])[0]
    return text.replace(text[odd[0]], plain) if plain.isascii() else text


def _tracking(text: str, places: np.ndarray) -> list[int]:
    """The spaces, last first, that are only the wide letter spacing of "S A L O N"."""
    spaces = []
    for run in SPELT_OUT.finditer(text):
        inner = np.array([index for index in range(*run.span()) if text[index] == " "])
        gaps = places[inner + 1] - places[inner - 1]
        spaces += inner[gaps < 1.45 * np.median(gaps)].tolist()
    return spaces[::-1]

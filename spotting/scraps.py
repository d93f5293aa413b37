"""Tells text from the scraps that the networks find in buttons, foliage and hair."""

import re
from collections.abc import Sequence

import numpy as np

from spotting.ctc import Transcript
from spotting.readings import Reading

# By the count of letters and digits: the fewer there are, the likelier a chance likeness.
MIN_CONFIDENCE = {1: 0.95, 2: 0.9}
MIN_LONG_CONFIDENCE = 0.8
MIN_WORD_CONFIDENCE = 0.8
MIN_SCORE = 0.6
MIN_ONLY_CONFIDENCE = 0.99  # for a character that is all the text there is
PLAIN_SPREAD, PLAIN_SHARE = 4, 0.55  # grey levels, and the share of a crop within them


def worth_keeping(readings: Sequence[Reading], pixels: np.ndarray) -> list[bool]:
    counts = [len(reading.transcript.letters) for reading in readings]
    credible = [
        reading.transcript.confidence > MIN_CONFIDENCE.get(count, MIN_LONG_CONFIDENCE)
        and (reading.score > MIN_SCORE or reading.sure)
        for reading, count in zip(readings, counts, strict=True)
    ]
    has_words = any(
        believed and count > 1 for believed, count in zip(credible, counts, strict=True)
    )
    return [
        believed and (count > 1 or _stands_alone(reading, pixels, has_words))
        for reading, count, believed in zip(readings, counts, credible, strict=True)
    ]


def without_guesses(line: Transcript) -> Transcript:
    """Drops words that are likelier wrong than right. Numbers stay, to be reviewed."""
    kept: list[int] = []
    for word in re.finditer(r"(\S+) ?", line.text):
        sure = line.confidences[slice(*word.span(1))].mean() > MIN_WORD_CONFIDENCE
        if sure or not word[1].isalpha():
            kept += range(*word.span())
    if len(kept) == len(line.text) or not any(line.text[index].isalnum() for index in kept):
        return line
    text = "".join(line.text[index] for index in kept).rstrip()
    return Transcript(text, line.confidences[kept[: len(text)]], line.centres[kept[: len(text)]])


def _stands_alone(reading: Reading, pixels: np.ndarray, has_words: bool) -> bool:
    """A lone character counts only when drawn on a plain ground, as a price or a step is."""
    crop = reading.ribbon.flatten(pixels, 16, 16).mean(axis=2)
    plain = np.mean(np.abs(crop - np.median(crop)) < PLAIN_SPREAD) > PLAIN_SHARE
    return plain and (has_words or reading.transcript.confidence > MIN_ONLY_CONFIDENCE)

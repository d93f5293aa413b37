"""Tells text from the scraps that the networks find in buttons, foliage and hair."""

from collections.abc import Sequence

import numpy as np

from spotting.readings import Reading

# By the count of letters and digits: the fewer there are, the likelier a chance likeness.
MIN_CONFIDENCE = {1: 0.9, 2: 0.85}
MIN_LONG_CONFIDENCE = 0.75
MIN_SCORE = 0.5
PLAIN_SPREAD = 6  # grey levels


def worth_keeping(readings: Sequence[Reading], pixels: np.ndarray) -> list[bool]:
    counts = [len(reading.transcript.letters) for reading in readings]
    credible = [
        reading.transcript.confidence > MIN_CONFIDENCE.get(count, MIN_LONG_CONFIDENCE)
        and (reading.score > MIN_SCORE or reading.sure)
        for reading, count in zip(readings, counts, strict=True)
    ]
    return [
        believed and (count > 1 or _on_plain_ground(reading, pixels))
        for reading, count, believed in zip(readings, counts, credible, strict=True)
    ]


def _on_plain_ground(reading: Reading, pixels: np.ndarray) -> bool:
    crop = reading.ribbon.flatten(pixels, 16, 16).mean(axis=2)
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    return np.median(np.abs(rim - np.median(rim))) < PLAIN_SPREAD

"""Tells when the default recogniser has met a script that it does not know.

It does not say so. It gives nothing, or a few doubtful look-alikes, for lettering that is crisp.
"""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from spotting.ctc import Transcript
from spotting.ribbons import Ribbon

MIN_HEIGHT = 13  # pixels; below it, any script may fail
MIN_ASPECT = 1.5
FAILED_CONFIDENCE, SPARSE_CONFIDENCE = 0.78, 0.95
SURE_CONFIDENCE, SURE_LETTER = 0.98, 0.85
MAX_GAP = 2.2  # line heights without a character
MIN_LETTERS_PER_HEIGHT = 0.4
MIN_CONTRAST = 70
MIN_TWO_TONE = 0.82  # the share of a crop's variance that lies between its ink and its paper
# The more of an image's text is in another script, the surer its other lines must be: (share, bar).
NEAR_MISSES = ((0.3, 0.92), (0.6, SURE_CONFIDENCE))
# The recogniser has these letters, but too few of their fellows to spell Greek or Vietnamese.
HALF_KNOWN = re.compile(r"[ơưƠƯ]|[Α-ω]\S*[Α-ω]|[A-Za-z]{2}[Α-λν-ω]|[ΓΘΞΠΣΦΨ][A-Z]{2}")


def is_sure(transcript: Transcript, ribbon: Ribbon) -> bool:
    """Read confidently from end to end."""
    gaps = np.diff([0, *transcript.centres, 1]) * ribbon.length / ribbon.height
    sure = transcript.confidence >= SURE_CONFIDENCE and transcript.letters.min() >= SURE_LETTER
    return bool(sure and gaps.max() < MAX_GAP)


def foreign_lines(
    transcripts: Sequence[Transcript], ribbons: Sequence[Ribbon], pixels: np.ndarray
) -> set[int]:
    """The indices of the lines that seem to be in another script."""
    lines = dict(enumerate(zip(transcripts, ribbons, strict=True)))
    foreign = {
        index
        for index, (transcript, ribbon) in lines.items()
        if _failed(transcript, ribbon) and _is_crisp(ribbon, pixels)
    }
    if len(foreign) < 2:
        return foreign
    share = sum(ribbons[index].length for index in foreign) / sum(r.length for r in ribbons)
    bar = max((bar for least, bar in NEAR_MISSES if share >= least), default=0)
    return foreign | {
        index
        for index, (transcript, ribbon) in lines.items()
        if transcript.confidence < bar and ribbon.length >= ribbon.height >= MIN_HEIGHT
    }


def _is_crisp(ribbon: Ribbon, pixels: np.ndarray) -> bool:
    """Plain ink on plain paper, unlike blur or the textures that fool the detector."""
    if ribbon.height < MIN_HEIGHT or ribbon.length < MIN_ASPECT * ribbon.height:
        return False
    crop = ribbon.flatten(pixels, min(640, round(32 * ribbon.length / ribbon.height)), 32)
    grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1] > 0
    if light.all() or not light.any():
        return False
    contrast = grey[light].mean() - grey[~light].mean()
    between = light.mean() * (1 - light.mean()) * contrast**2
    return contrast >= MIN_CONTRAST and between >= MIN_TWO_TONE * grey.var()


def _failed(transcript: Transcript, ribbon: Ribbon) -> bool:
    sparse = len(transcript.text) < MIN_LETTERS_PER_HEIGHT * ribbon.length / ribbon.height
    return (
        transcript.confidence < (SPARSE_CONFIDENCE if sparse else FAILED_CONFIDENCE)
        or HALF_KNOWN.search(transcript.text) is not None
    )

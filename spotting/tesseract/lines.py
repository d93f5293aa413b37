"""Reads lines that the detector found, with Tesseract's language packs."""

from collections.abc import Sequence

import cv2
import numpy as np

from spotting.ctc import Transcript
from spotting.recognition import Pyramid
from spotting.ribbons import Ribbon
from spotting.tesseract import command

HEIGHT = 48
MAX_WIDTH = 4000
MARGIN = 10
HEADROOM = 0.1  # of the line's height, for vowel signs and tone marks
NEIGHBOUR_REACH = 0.3  # ink that enters from above or below and ends within this is not the line's


def read_lines(
    ribbons: Sequence[Ribbon], pixels: np.ndarray, packs: Sequence[str]
) -> list[list[Transcript]]:
    """Two readings of each line: binarised, and in grey, which keeps thin strokes."""
    image = Pyramid(pixels)
    pages = [
        page
        for ribbon in ribbons
        for page in (
            _binarised(_ink(ribbon.part(0, 1, -HEADROOM, 1 + HEADROOM), image)),
            _ink(ribbon, image),
        )
    ]
    # With English beside it, a pack does not force Latin words into its own letters.
    found = command.read([*map(_with_margin, pages)], [*packs, "eng"], command.ONE_LINE)
    transcripts = [
        command.transcript_of([w for line in lines for w in line], MARGIN, MARGIN + page.shape[1])
        for page, lines in zip(pages, found, strict=True)
    ]
    return [transcripts[start : start + 2] for start in range(0, len(transcripts), 2)]


def _ink(ribbon: Ribbon, image: Pyramid) -> np.ndarray:
    """The line as dark on light, along the axis on which its colours differ most."""
    width = int(np.clip(HEIGHT * ribbon.length / ribbon.height, 8, MAX_WIDTH))
    colours = image.flatten(ribbon, width, HEIGHT).reshape(-1, 3).astype(np.float32)
    shades = colours @ np.linalg.eigh(np.cov(colours.T))[1][:, -1]
    grey = ((shades - shades.min()) * 255 / max(np.ptp(shades), 1)).astype(np.uint8)
    grey = grey.reshape(HEIGHT, width)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    return grey if rim.mean() + light.mean() > 1 else ~grey


def _binarised(grey: np.ndarray) -> np.ndarray:
    page = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.bitwise_not(page))
    top = boxes[:, cv2.CC_STAT_TOP] / HEIGHT
    bottom = (boxes[:, cv2.CC_STAT_TOP] + boxes[:, cv2.CC_STAT_HEIGHT]) / HEIGHT
    stray = (top == 0) & (bottom < NEIGHBOUR_REACH) | (bottom == 1) & (top > 1 - NEIGHBOUR_REACH)
    page[stray[labels]] = 255
    return page


def _with_margin(page: np.ndarray) -> np.ndarray:
    return np.pad(page, MARGIN, constant_values=np.percentile(page, 75))

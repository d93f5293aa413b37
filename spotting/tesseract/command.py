"""Runs the Tesseract program on grey images."""

import os
import subprocess
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from spotting.bidi import reorder
from spotting.ctc import Transcript
from spotting.errors import UnreadableImage

SCATTERED_TEXT, ONE_LINE, RAW_LINE = 11, 7, 13  # page segmentation modes
MAX_SECONDS = 90


class Found(NamedTuple):
    """A word, in pixels of the image that Tesseract was given."""

    left: float
    top: float
    right: float
    bottom: float
    text: str
    confidence: float  # 0 to 1


def read(pages: Sequence[np.ndarray], packs: Sequence[str], mode: int) -> list[list[list[Found]]]:
    """The lines of words on each page. One run takes them all, since starting is the slow part."""
    first, *rest = map(Image.fromarray, pages)
    document = BytesIO()
    first.save(document, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    command = ["tesseract", "-", "-", "-l", "+".join(packs), "--psm", str(mode)]
    try:
        done = subprocess.run(
            [*command, "-c", "tessedit_create_tsv=1"],
            input=document.getvalue(),
            capture_output=True,
            check=True,
            timeout=MAX_SECONDS,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only fight our streams
        )
    except subprocess.TimeoutExpired:
        raise UnreadableImage(f"Tesseract took over {MAX_SECONDS} seconds") from None
    except (OSError, subprocess.CalledProcessError) as error:
        raise UnreadableImage("Tesseract failed on this image") from error

    lines: list[dict[tuple[str, ...], list[Found]]] = [{} for _ in pages]
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        fields = row.split("\t")
        if len(fields) == 12 and (text := "".join(fields[11].split()).strip("\u200e\u200f")):
            left, top, width, height, confidence = map(float, fields[6:11])
            word = Found(left, top, left + width, top + height, text, max(0, confidence) / 100)
            lines[int(fields[1]) - 1].setdefault(tuple(fields[2:5]), []).append(word)
    return [list(page.values()) for page in lines]


def transcript_of(words: Sequence[Found], left: float, right: float) -> Transcript:
    """As a network would give it: in visual order. Letters share their word's width evenly."""
    text, confidences, centres = "", [], []
    for word in sorted(words):
        letters = "".join(word.text[index] for index in reorder(word.text))
        places = (np.arange(len(letters)) + 0.5) / len(letters) * (word.right - word.left)
        if text:
            letters, places = f" {letters}", np.insert(places, 0, -places[0])
        text += letters
        confidences += [word.confidence] * len(letters)
        centres += (word.left + places).tolist()
    along = (np.maximum.accumulate(centres) - left) / (right - left)
    return Transcript(text, np.array(confidences), along.clip(0, 1))

"""Runs the Tesseract program on grey images."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from spotting.bidi import reorder
from spotting.ctc import Transcript
from spotting.errors import UnreadableImage

SCATTERED_TEXT, ONE_LINE = 11, 7  # page segmentation modes
MAX_SECONDS = 90
# The table breaks up Korean, Thai and their neighbours; only the plain text has the true spaces.
SPLIT_BY_SYLLABLE = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3]")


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
    table, plain = _run(pages, packs, mode)
    lines: list[dict[tuple[str, ...], list[Found]]] = [{} for _ in pages]
    position = 0
    for row in table.split("\n")[1:]:
        fields = row.split("\t")
        if len(fields) != 12 or not (text := "".join(fields[11].split()).strip("\u200e\u200f")):
            continue
        left, top, width, height, confidence = map(float, fields[6:11])
        word = Found(left, top, left + width, top + height, text, max(0, confidence) / 100)
        line = lines[int(fields[1]) - 1].setdefault(tuple(fields[2:5]), [])
        if line and SPLIT_BY_SYLLABLE.match(text) and plain.startswith(text, position):
            word = _joined(line.pop(), word)
        if (found := plain.find(text, position)) >= 0:
            position = found + len(text)
        line.append(word)
    return [list(page.values()) for page in lines]


def _joined(first: Found, second: Found) -> Found:
    text = first.text + second.text
    certainty = sum(part.confidence * len(part.text) for part in (first, second))
    corner = min(first.left, second.left), min(first.top, second.top)
    opposite = max(first.right, second.right), max(first.bottom, second.bottom)
    return Found(*corner, *opposite, text, certainty / len(text))


def _run(pages: Sequence[np.ndarray], packs: Sequence[str], mode: int) -> tuple[str, str]:
    first, *rest = map(Image.fromarray, pages)
    with tempfile.TemporaryDirectory(prefix="altspot-") as folder:
        document = Path(folder, "pages.tif")
        first.save(document, save_all=True, append_images=rest, dpi=(300, 300))
        command = ["tesseract", document.name, "pages", "-l", "+".join(packs), "--psm", str(mode)]
        for setting in ("tessedit_create_tsv", "tessedit_create_txt", "preserve_interword_spaces"):
            command += ["-c", f"{setting}=1"]
        try:
            subprocess.run(
                command,
                cwd=folder,
                capture_output=True,
                check=True,
                timeout=MAX_SECONDS,
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only fight our streams
            )
            table, plain = (
                document.with_suffix(suffix).read_text("utf-8", "replace")
                for suffix in (".tsv", ".txt")
            )
        except subprocess.TimeoutExpired:
            raise UnreadableImage(f"Tesseract took over {MAX_SECONDS} seconds") from None
        except (OSError, subprocess.CalledProcessError) as error:
            raise UnreadableImage("Tesseract failed on this image") from error
    return table, plain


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

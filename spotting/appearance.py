"""Gives each line its colours and its prominence."""

from collections.abc import Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from spotting import colours
from spotting.decoding.picture import Frame
from spotting.results import Appearance, Line

MAP_SIDE = 48
# Size should decide between a headline and small print, so saliency may at most halve a score.
LEAST_SALIENCY = 0.5
_FROM_CENTRE = np.linspace(-1, 1, MAP_SIDE, dtype=np.float32) ** 2
_CENTRE_BIAS = 1 - (_FROM_CENTRE + _FROM_CENTRE[:, None]) / 2


def describe(lines: Sequence[Line], frame: Frame, width: int | None = None) -> tuple[Line, ...]:
    """`width` is the image's width in the lines' units, where that is not the frame's own."""
    if not lines:
        return ()
    pixels = frame.pixels()
    scale = pixels.shape[1] / width if width else 1.0
    measured = [colours.measure(line, pixels, frame.alpha, scale) for line in lines]
    scores = np.array([_text_saliency(*pair) for pair in zip(lines, measured, strict=True)])
    if len(lines) > 1:
        scores *= _general_saliency(lines, pixels, scale)
    prominences = (scores / scores.max()).round(3).tolist()
    return tuple(
        replace(
            line,
            appearance=Appearance(
                found.ink, found.background, found.spread, prominence, found.hairline
            ),
        )
        for line, found, prominence in zip(lines, measured, prominences, strict=True)
    )


def _text_saliency(line: Line, found: colours.Colours) -> float:
    """Large, clear lettering that differs from its ground; a lone letter counts for less."""
    standing_out = min(0.1 + 2 * found.difference, 1) ** 0.5
    wordiness = min((len(line.text) + 1) / 6, 1) ** 0.5
    return max(line.height * line.confidence * standing_out * wordiness, 1e-6)


def _general_saliency(lines: Sequence[Line], pixels: np.ndarray, scale: float) -> np.ndarray:
    """How far each line's place draws the eye, whatever is written there."""
    attention = (2 * _spectral_residual(pixels) + _CENTRE_BIAS) / 3
    cells = MAP_SIDE * scale / np.array(pixels.shape[1::-1])
    boxes = np.array([line.bezier.box for line in lines])
    corners = (np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]) * np.tile(cells, 2)).clip(
        0, MAP_SIDE - 1
    )
    means = [
        cv2.mean(attention[top : bottom + 1, left : right + 1])[0]
        for left, top, right, bottom in corners.astype(int).tolist()
    ]
    return LEAST_SALIENCY + (1 - LEAST_SALIENCY) * np.array(means)


def _spectral_residual(pixels: np.ndarray) -> np.ndarray:
    """Hou and Zhang's saliency: what is left when a picture's smooth spectrum is taken away."""
    sampled = cv2.resize(pixels, (2 * MAP_SIDE,) * 2, interpolation=cv2.INTER_NEAREST)
    grey = cv2.pyrDown(cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY))
    spectrum = np.fft.rfft2(grey.astype(np.float32))
    expected = np.exp(cv2.blur(np.log1p(abs(spectrum)), (3, 3)))
    surprise = cv2.GaussianBlur(np.fft.irfft2(spectrum / expected) ** 2, (0, 0), 2)
    return np.sqrt(surprise / max(surprise.max(), 1e-12))

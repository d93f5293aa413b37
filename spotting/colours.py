"""The ink and background colours of one line of text."""

from dataclasses import dataclass

import cv2
import numpy as np

from spotting.results import Colour, Line

ROWS, COLUMNS = 20, 144  # the most samples taken from a line
CLUSTERED_SAMPLES = 300
LEAST_SHARE = 0.02  # of the crop; a smaller cluster is a speck or a neighbour's edge
BUSY = 96  # levels by which a background strays from its colour at a spread of 1
OPAQUE = 230
SOLID_STROKES = 0.5  # the share of ink that is still ink one pixel further along the diagonal
# Strokes in small type seldom fill a pixel, so only the very deepest show the ink. In large type
# the deepest are compression noise. By line height in pixels: the share of ink to pass over.
HEIGHTS, DEEPEST_SHARES = (14, 24, 60), (0.0, 0.04, 0.25)


@dataclass(frozen=True, slots=True)
class Colours:
    ink: Colour
    background: Colour | None
    spread: float
    difference: float  # between ink and background: 0 for none, 1 for black on white
    hairline: bool = False


def measure(line: Line, pixels: np.ndarray, alpha: np.ndarray | None, scale: float) -> Colours:
    """`scale` is the BGR pixels' size over the size that the line is measured in."""
    y, x = _sample_places(line, scale, pixels.shape)
    crop = pixels[y, x]
    rows = _between_clear_rows(crop)
    crop, y, x = crop[rows], y[rows], x[rows]
    rim = crop[[0, -1]]
    residual = _residual(crop, rim)
    direction = _ink_direction(residual, len(crop))

    depth = residual @ direction
    by_depth = depth.argsort()
    peak = depth[by_depth[-1 - len(depth) // 200]]
    inked = max(1, int(np.count_nonzero(depth > peak / 2)))
    passed = round(inked * np.interp(line.height * scale, HEIGHTS, DEEPEST_SHARES))
    core = by_depth[::-1][passed : passed + 3 + inked // 50]

    samples = crop.reshape(-1, 3)
    ink = _median(samples[core])
    bare = samples[abs(depth) <= peak / 5]
    background = _median(bare[::3] if len(bare) else samples)
    spread = _spread(samples[::5], rim, ink, background)
    difference = float(np.linalg.norm(ink - background)) / (255 * 3**0.5)

    if alpha is not None:
        opacity = alpha[y, x]
        behind = float(np.median(opacity[[0, -1]]))
        if behind < OPAQUE:
            # The pixels are blended onto a backdrop; alpha says by just how much.
            cover = (opacity.ravel()[core].mean() - behind) / (255 - behind)
            unblended = background + (ink - background) / max(cover, 0.25)
            return Colours(_rgb(unblended), None, spread, difference)

    # Where strokes are narrower than a pixel, no pixel holds the ink and it cannot be known.
    diagonal = pixels[(y[::2] - 1).clip(0), (x[::2] - 1).clip(0)]
    here, there = (((np.array([crop[::2], diagonal]) - background) @ direction).clip(0)).reshape(
        2, -1
    )
    hairline = bool(here @ there < SOLID_STROKES * (here @ here))
    return Colours(_rgb(ink), _rgb(background), spread, difference, hairline)


def _sample_places(
    line: Line, scale: float, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Whole pixels on a grid along the line. Interpolating would mix ink with background."""
    left, top, width, height = line.bezier.box
    controls = (np.array([line.bezier.top, line.bezier.bottom]) * (width, height) + (left, top)).T
    # Small type takes more samples, as few of its pixels are pure ink.
    most = COLUMNS if line.height * scale < ROWS else COLUMNS // 2
    columns = min(max(round(max(width, height) * scale), 8), most)
    rows = min(max(round(line.height * scale), 4), ROWS)
    t = (np.arange(columns) + 0.5) / columns
    u = 1 - t
    edges = scale * controls.swapaxes(1, 2) @ [u * u * u, 3 * t * u * u, 3 * t * t * u, t * t * t]
    down = (np.arange(rows) + 0.5) / rows
    x, y = (np.array([1 - down, down]).T @ edges).astype(int)
    return y.clip(0, shape[0] - 1), x.clip(0, shape[1] - 1)


def _between_clear_rows(crop: np.ndarray) -> slice:
    """From the barest row above the letters to the barest below.

    A loose box's own edges often lie in the next line, or off the button that the text is on.
    """
    rows = len(crop)
    busyness = cv2.absdiff(crop[:, 1:], crop[:, :-1]).sum(axis=(1, 2), dtype=np.int32)
    usual = _median(crop[rows // 4 : -rows // 4, ::3].reshape(-1, 3))
    strangeness = abs(cv2.reduce(crop, 1, cv2.REDUCE_AVG)[:, 0] - usual).sum(axis=1)
    cost = busyness / max(busyness.max(), 1) + 0.3 * strangeness / max(strangeness.max(), 90)
    reach = rows // 3
    return slice(cost[:reach].argmin(), rows - cost[::-1][:reach].argmin())


def _residual(crop: np.ndarray, rim: np.ndarray) -> np.ndarray:
    """Each sample less the ground there, so that a gradient is not taken for ink."""
    rows, columns = crop.shape[:2]
    stretches = min(6, columns // 8)
    pieces = rim[:, : columns // stretches * stretches].reshape(2, stretches, -1, 3)
    grounds = np.sort(pieces, axis=2)[:, :, pieces.shape[2] // 2].astype(np.float32)
    # A stretch that jumps away from those beside it has run into a letter or an ornament.
    even = cv2.medianBlur(cv2.copyMakeBorder(grounds, 0, 0, 1, 1, cv2.BORDER_REFLECT_101), 3)
    return (crop - cv2.resize(even[:, 1:-1], (columns, rows))).reshape(-1, 3)


def _ink_direction(residual: np.ndarray, rows: int) -> np.ndarray:
    """The unit step in colour from ground to ink, by k-means with three clusters."""
    picked = np.arange(0, len(residual), len(residual) // CLUSTERED_SAMPLES | 1)
    samples = residual[picked]
    # Starting from dark, middling and light thirds makes the result the same on every run.
    tone = samples.sum(axis=1)
    labels = ((tone - tone.min()) * (3 / (np.ptp(tone) + 1))).astype(np.int32)[:, None]
    criteria = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 5, 2.0)
    _, found, centres = cv2.kmeans(samples, 3, labels, criteria, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    members = found.ravel()
    counts = np.bincount(members, minlength=3)
    distances = np.sqrt((centres * centres).sum(axis=1))
    _, rival, ink = np.argsort(distances * (counts >= LEAST_SHARE * len(members)))

    opposed = centres[ink] @ centres[rival] < 0 and distances[rival] > distances[ink] / 4
    if opposed and counts[rival] >= LEAST_SHARE * len(members):
        # Outlines, shadows and photos reach further out, or lower down, than the letters do.
        level = picked // (len(residual) // rows) / rows
        straying = np.bincount(members, (level - 0.35) ** 2, 3) / np.maximum(counts, 1)
        if straying[rival] < 0.8 * straying[ink]:
            ink = rival
    return centres[ink] / max(distances[ink], 1e-6)


def _spread(samples: np.ndarray, rim: np.ndarray, ink: np.ndarray, background: np.ndarray) -> float:
    """How badly two flat colours describe the line."""
    towards_ink = ink - background
    offsets = samples - background
    mix = (offsets @ towards_ink / max(towards_ink @ towards_ink, 1)).clip(0, 1)
    unexplained = _stray(offsets - mix[:, None] * towards_ink, 0.9)
    around = _stray(rim.reshape(-1, 3) - background, 0.75)
    return round(min(max(unexplained, around) / BUSY, 1.0), 3)


def _stray(offsets: np.ndarray, quantile: float) -> float:
    squares = np.sort(np.einsum("ij,ij->i", offsets, offsets))
    return float(squares[int(quantile * len(squares))] / 3) ** 0.5


def _median(samples: np.ndarray) -> np.ndarray:
    return np.sort(samples, axis=0, kind="stable")[len(samples) // 2].astype(np.float32)


def _rgb(bgr: np.ndarray) -> Colour:
    blue, green, red = (min(max(round(part), 0), 255) for part in bgr.tolist())
    return red, green, blue

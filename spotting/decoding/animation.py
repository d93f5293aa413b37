"""Chooses the frames of an animation that are worth reading."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from spotting.decoding.limits import check_animation
from spotting.decoding.picture import Frame, frame_of, planes_of, shrink

MAX_KEPT = 12
MAX_KEPT_PIXELS = 48_000_000
HELD_MS = 300  # shown for long enough to be meant for reading
MOVING_SAMPLE_MS = 1000
SKETCH_SIDE = 192  # fine enough to tell "20% off" from "30% off"
VISIBLE_CHANGE = 40  # in grey levels, above dithering


@dataclass(slots=True)
class Scene:
    index: int  # of its first frame
    sketch: np.ndarray
    milliseconds: float = 0


def distinct_frames(image: Image.Image, count: int) -> tuple[Frame, ...]:
    """The frame shown longest comes first, as the one that stands for the picture."""
    limit = min(MAX_KEPT, MAX_KEPT_PIXELS // (image.width * image.height))
    chosen = _choose(_scenes(image, count), limit)
    frames = {}
    for index in sorted(scene.index for scene in chosen):
        image.seek(index)
        frames[index] = frame_of(*planes_of(image))
    cover = max(reversed(chosen), key=lambda scene: scene.milliseconds, default=None)
    if cover is None:
        return (frame_of(*planes_of(image)),)
    return (frames.pop(cover.index), *frames.values())


def _scenes(image: Image.Image, count: int) -> list[Scene]:
    scenes: list[Scene] = []
    # An animated PNG may open with a still that only viewers without animation show.
    for index in range(bool(image.info.get("default_image")), count):
        image.seek(index)
        check_animation(image.size, count)  # a GIF's frame can enlarge its canvas
        pixels = frame_of(*planes_of(image)).pixels()
        sketch = shrink(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), SKETCH_SIDE)
        if np.ptp(sketch) < VISIBLE_CHANGE // 4:
            continue
        # Looking a little way back also catches what blinks.
        scene = next((seen for seen in scenes[-MAX_KEPT:] if _alike(seen.sketch, sketch)), None)
        if scene is None:
            scenes.append(scene := Scene(index, sketch))
        duration = image.info.get("duration") or 0
        scene.milliseconds += duration if duration > 10 else 100  # as browsers do
    return scenes


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and cv2.norm(first, second, cv2.NORM_INF) < VISIBLE_CHANGE


def _choose(scenes: list[Scene], limit: int) -> list[Scene]:
    if len(scenes) <= limit:
        return scenes
    held = [scene for scene in scenes if scene.milliseconds >= HELD_MS]
    held = sorted(held, key=lambda scene: -scene.milliseconds)[:limit]
    # Fades and slides show words in part, so they are only sampled, counting back from the end.
    moving = [scene for scene in scenes if scene.milliseconds < HELD_MS]
    wanted = sum(scene.milliseconds for scene in moving) // MOVING_SAMPLE_MS
    samples = min(limit - len(held), len(moving), max(int(wanted), 0 if held else 4))
    places = np.linspace(len(moving) - 1, 0, samples, endpoint=False).astype(int)
    return sorted(held + [moving[place] for place in places], key=lambda scene: scene.index)

"""Reads candidate lines: once cheaply, and again only where there is doubt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from spotting.ctc import Transcript
from spotting.recognition import Pyramid, Recogniser, View
from spotting.ribbons import Ribbon
from spotting.territory import Territory
from spotting.tracing import Candidate

QUICK_ROWS, QUICK_STRETCH = 32, 1.2
FULL_ROWS, FULL_STRETCH = 48, 0.9
SURE = 0.8  # for every letter of a line
CROWDED = 1.45  # steps for each character; with fewer, double letters and spaces go missing
ROOMY = 2.4
TURN_BELOW = 0.88
BREAK_EVEN, LOW_PENALTY = 0.7, 0.02
EXTRA_END = 0.15  # in heights, for a letter that the map left out
TALL = 1.4
RIVAL_OVERLAP = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    view: View
    transcript: Transcript
    score: float  # the detector's

    @property
    def ribbon(self) -> Ribbon:
        return self.view.ribbon

    @property
    def merit(self) -> float:
        """Grows with each sure letter and falls with each guess, so whole lines beat parts."""
        letters = self.transcript.letters
        # A low crop is read with more confidence than it deserves.
        even = BREAK_EVEN + (LOW_PENALTY if self.view.rows < FULL_ROWS else 0)
        return float((letters - even).sum()) if len(letters) else -np.inf

    @property
    def promising(self) -> bool:
        """More than a chance likeness, even if it is no word."""
        count, confidence = len(self.transcript.letters), self.transcript.confidence
        return count > 2 or confidence > (0.5 if count == 2 else 0.9)

    @property
    def sure(self) -> bool:
        letters, text = self.transcript.letters, self.transcript.text
        return len(letters) > 1 and letters.min() > SURE and self.view.steps > CROWDED * len(text)


class Reader:
    def __init__(self, recogniser: Recogniser, pixels: np.ndarray, *, thrifty: bool) -> None:
        """A thrifty reader first reads low crops, which do well enough on graphics."""
        self._recogniser, self._thrifty = recogniser, thrifty
        self.image = Pyramid(pixels)

    def best_of(self, choices: Sequence[tuple[Sequence[View], float]]) -> list[Reading]:
        """The best reading for each set of views, given with its detector score."""
        views = [view for options, _ in choices for view in options]
        transcripts = iter(self._recogniser.read(self.image, views))
        return [
            _best(Reading(view, next(transcripts), score) for view in options)
            for options, score in choices
        ]

    def glance(self, candidates: Sequence[Candidate]) -> list[Reading]:
        view = quick if self._thrifty else _full
        return self.best_of(
            [([view(way) for way in _ways(found.ribbon)], found.score) for found in candidates]
        )

    def reconsider(self, readings: Sequence[Reading]) -> list[Reading]:
        for views_for in (_closer, _upside_down, _sheared):
            readings = self._retry(readings, views_for)
        return list(readings)

    def _retry(
        self, readings: Sequence[Reading], views_for: Callable[[Reading], list[View]]
    ) -> list[Reading]:
        options = [views_for(old) if old.promising and not old.sure else [] for old in readings]
        choices = [
            (views, old.score) for views, old in zip(options, readings, strict=True) if views
        ]
        fresh = iter(self.best_of(choices))
        return [
            _best((old, next(fresh))) if views else old
            for views, old in zip(options, readings, strict=True)
        ]


def quick(ribbon: Ribbon) -> View:
    return View(ribbon, QUICK_ROWS, QUICK_STRETCH)


def _full(ribbon: Ribbon) -> View:
    extra = EXTRA_END * ribbon.height / ribbon.length
    return View(ribbon.part(-extra, 1 + extra), FULL_ROWS, FULL_STRETCH)


def _best(readings: Iterable[Reading]) -> Reading:
    return max(readings, key=lambda reading: reading.merit)


def _ways(ribbon: Ribbon) -> list[Ribbon]:
    """A tall box holds a line running down or up, or one narrow character."""
    tallness = ribbon.height / ribbon.length
    if tallness < TALL or not ribbon.straight:
        return [ribbon]
    down = ribbon.sideways()
    return [down, down.turned()] + ([ribbon] if tallness < 2.5 else [])


def _roomy(reading: Reading, ribbon: Ribbon) -> View:
    wanted = ROOMY * len(reading.transcript.text) / View(ribbon, FULL_ROWS, 1).steps
    return View(ribbon, FULL_ROWS, float(np.clip(wanted, FULL_STRETCH, 1.6)))


def _closer(reading: Reading) -> list[View]:
    view = _roomy(reading, reading.ribbon)
    differs = view.rows != reading.view.rows or view.stretch > 1.1 * reading.view.stretch
    return [view] if differs else []


def _upside_down(reading: Reading) -> list[View]:
    worth = reading.transcript.confidence < TURN_BELOW and reading.score > 0.8
    return [quick(reading.ribbon.turned())] if worth else []


def _sheared(reading: Reading) -> list[View]:
    """A sign seen from one side slopes while its letters stay upright."""
    ribbon = reading.ribbon
    across, down = ribbon.top[-1] - ribbon.top[0]
    if not ribbon.straight or not 0.1 * across < abs(down) < 1.5 * across:
        return []
    half = np.array([0, ribbon.height * ribbon.length / across / 2])
    return [_roomy(reading, Ribbon(ribbon.spine - half, ribbon.spine + half))]


def without_rivals(readings: Sequence[Reading]) -> list[Reading]:
    """Of readings that cover the same text, the best."""
    taken, kept = Territory(), []
    for reading in sorted(readings, key=lambda reading: -reading.merit):
        if taken.share(reading.ribbon) < RIVAL_OVERLAP:
            taken.claim(reading.ribbon)
            kept.append(reading)
    return kept

"""Chooses, line by line, between the default recogniser and those of a site's other scripts."""

import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from spotting.ctc import Transcript
from spotting.languages import Script, needs_of
from spotting.legibility import foreign_lines, is_sure
from spotting.models.characters import read_characters
from spotting.models.readers import Reader, Readers
from spotting.recognition import Pyramid, Recogniser, View
from spotting.ribbons import Ribbon

MIN_WORD, MIN_LINE = 0.3, 0.6  # confidence in words of the other script, each and on average
MIN_LOOSE_WORD = 0.7  # in a Latin word or a number among them
SURE_WORD = 0.95
MIN_OVER_SURE = 0.75  # to overrule a sure word, where the script can pass for Latin
MIN_LETTERS = 2
MIN_ASPECT = 0.8  # a narrower box holds no word


class Scripts:
    def __init__(self, readers: Readers) -> None:
        self._readers = readers
        self._recognisers: dict[Path, Recogniser] = {}
        self._loading = threading.Lock()

    def settle(
        self,
        transcripts: Sequence[Transcript],
        ribbons: Sequence[Ribbon],
        pixels: np.ndarray,
        languages: Sequence[str],
    ) -> list[Transcript | None]:
        """For each line: the same transcript, one in another script, or None for "unread"."""
        readers = self._readers.for_languages(languages)
        unreadable = [
            script
            for script, _ in needs_of(languages)
            if all(reader.script is not script for reader in readers)
        ]
        unread = foreign_lines(transcripts, ribbons, pixels)
        unread |= {i for i, first in enumerate(transcripts) if _disguised(first, unreadable)}
        settled = [None if i in unread else first for i, first in enumerate(transcripts)]

        scripts = [reader.script for reader in readers]
        open_lines = [
            index
            for index, (first, ribbon) in enumerate(zip(transcripts, ribbons, strict=True))
            if readers
            and ribbon.length >= MIN_ASPECT * ribbon.height
            and (index in unread or _disguised(first, scripts) or not is_sure(first, ribbon))
        ]
        best = dict.fromkeys(open_lines, 0.0)
        for used, readings in self._read(readers, [ribbons[i] for i in open_lines], pixels):
            for index, seconds in zip(open_lines, readings, strict=True):
                for second in seconds:
                    merit, merged = _merge(transcripts[index], second, ribbons[index], used)
                    if merit > best[index]:
                        best[index], settled[index] = merit, merged
        return settled

    def _read(
        self, readers: list[Reader], ribbons: list[Ribbon], pixels: np.ndarray
    ) -> Iterator[tuple[list[Script], list[list[Transcript]]]]:
        """The scripts that each reader knows, with its readings of each line."""
        if not ribbons:
            return
        for reader in readers:
            if reader.model:
                yield [reader.script], self._recognise(reader.model.folder, ribbons, pixels)
        if packed := [reader for reader in readers if not reader.model]:
            from spotting.tesseract.lines import read_lines

            packs = [reader.pack for reader in packed]
            yield [reader.script for reader in packed], read_lines(ribbons, pixels, packs)

    def _recognise(
        self, folder: Path, ribbons: list[Ribbon], pixels: np.ndarray
    ) -> list[list[Transcript]]:
        from spotting.backends.onnx import TRAINED_ROWS, open_recogniser

        with self._loading:
            if folder not in self._recognisers:
                network = open_recogniser(folder)
                self._recognisers[folder] = Recogniser(network, read_characters(folder))
        views = [View(ribbon, TRAINED_ROWS, 1.0) for ribbon in ribbons]
        return [[reading] for reading in self._recognisers[folder].read(Pyramid(pixels), views)]


def _disguised(transcript: Transcript, scripts: Sequence[Script]) -> bool:
    return any(s.disguise and re.search(s.disguise, transcript.text) for s in scripts)


def _merge(
    first: Transcript, second: Transcript, ribbon: Ribbon, scripts: Sequence[Script]
) -> tuple[float, Transcript]:
    """The second reading's words in its own script, among the first's Latin words and numbers.

    Comes with the expected number of right letters in that script: 0 when it is not credible.
    """
    own_letters = re.compile(f"[{''.join(script.letters for script in scripts)}]")
    can_overrule = any(script.disguise for script in scripts)
    reach = 0.2 * ribbon.height / ribbon.length  # from a letter's centre to its edge

    def overlap(word: Transcript, others: Sequence[Transcript]) -> float:
        start, end = word.centres[0] - reach, word.centres[-1] + reach
        shared = (
            min(end, o.centres[-1] + reach) - max(start, o.centres[0] - reach) for o in others
        )
        return sum(max(0, length) for length in shared) / (end - start)

    sure = [word for word in _words(first) if word.confidence >= SURE_WORD]
    others = _words(second)
    own = [
        word
        for word in others
        if own_letters.search(word.text)
        if overlap(word, sure) < 0.5 or (can_overrule and word.confidence >= MIN_OVER_SURE)
    ]
    confidences = np.array([c for word in own for c in word.confidences])
    if len(confidences) < MIN_LETTERS or confidences.mean() < MIN_LINE:
        return 0, first
    kept = [word for word in own if word.confidence >= MIN_WORD]
    loose = [w for w in others if w.confidence >= MIN_LOOSE_WORD and not own_letters.search(w.text)]
    for word in (*sure, *loose):
        if overlap(word, kept) < 0.3:
            kept.append(word)
    return float((confidences**2).sum()), _joined(kept)


def _words(transcript: Transcript) -> list[Transcript]:
    spans = (slice(*word.span()) for word in re.finditer(r"\S+", transcript.text))
    return [
        Transcript(transcript.text[span], transcript.confidences[span], transcript.centres[span])
        for span in spans
    ]


def _joined(words: Sequence[Transcript]) -> Transcript:
    ordered = sorted(words, key=lambda word: word.centres[0])
    confidences, centres = [*ordered[0].confidences], [*ordered[0].centres]
    for word in ordered[1:]:
        confidences += [1, *word.confidences]
        centres += [(centres[-1] + word.centres[0]) / 2, *word.centres]
    text = " ".join(word.text for word in ordered)
    return Transcript(text, np.array(confidences), np.maximum.accumulate(centres))

"""Gives characters their boxes, merges them into words and puts both back on the image."""

import re

import numpy as np

from spotting.ctc import Transcript
from spotting.results import Character, Line, Word
from spotting.ribbons import Ribbon, as_polygon


def project(transcript: Transcript, ribbon: Ribbon) -> Line:
    text, centres = transcript.text, transcript.centres
    pitch = np.median(np.diff(centres)) if len(text) > 1 else 1.0
    middles = (centres[1:] + centres[:-1]) / 2
    edges = np.clip([centres[0] - pitch / 2, *middles, centres[-1] + pitch / 2], 0, 1)
    top, bottom = as_polygon(ribbon.at(edges, 0)), as_polygon(ribbon.at(edges, 1))
    confidences = transcript.confidences.astype(float).round(3).tolist()
    words = []
    for match in re.finditer(r"\S+", text):
        start, end = match.span()
        characters = tuple(
            Character(text[i], confidences[i], (top[i], top[i + 1], bottom[i + 1], bottom[i]))
            for i in range(start, end)
        )
        vertices = (top[start], top[end], bottom[end], bottom[start])
        confidence = round(sum(confidences[start:end]) / (end - start), 3)
        words.append(Word(match.group(), confidence, vertices, characters))
    return Line(
        text,
        round(transcript.confidence, 3),
        as_polygon(ribbon.outline),
        ribbon.bezier(),
        round(ribbon.height, 2),
        tuple(words),
    )

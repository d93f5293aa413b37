"""Turns the detector's map into one ribbon for each line."""

from dataclasses import dataclass

import cv2
import numpy as np

from spotting.ribbons import Ribbon

THRESHOLD = 0.25
UNCLIP = 1.5


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    ribbon: Ribbon
    score: float  # the detector's mean belief over the line's core


def trace(belief: np.ndarray) -> list[Candidate]:
    mask = (belief > THRESHOLD).view(np.uint8)
    found = []
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(contour)
        if width * height < 6:
            continue
        inside = np.zeros((height, width), np.uint8)
        cv2.fillPoly(inside, [contour], 1, offset=(-left, -top))
        score = cv2.mean(belief[top : top + height, left : left + width], inside)[0]
        centre, (long, short), degrees = cv2.minAreaRect(contour)
        long, short = long + 1, short + 1
        turns = round(degrees / 90)
        degrees -= 90 * turns
        if turns % 2:
            long, short = short, long
        margin = UNCLIP * long * short / (long + short)
        angle = np.radians(degrees)
        half = np.array([np.cos(angle), np.sin(angle)]) * (long + margin) / 2
        spine = np.array([-half, half]) + centre + 0.5
        found.append(Candidate(Ribbon.around(spine, short + margin), score))
    return found

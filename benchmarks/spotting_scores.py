"""Scores words read against labelled words.

A word is {"text", "polygon"}. One that was read also has "line", its line's polygon; a labelled
one has "ignore".
"""

from collections import Counter

import cv2
import numpy as np


def key(text):
    return "".join(letter for letter in text.casefold() if letter.isalnum())


def tokens(words):
    split = ({**word, "text": key(part)} for word in words for part in word["text"].split())
    return [word for word in split if word["text"]]


def words_of(spotting):
    return [
        {"text": word.text, "polygon": word.vertices, "line": line.vertices}
        for line in spotting.lines()
        for word in line.words
    ]


def box_overlap(first, second):
    """The share of the smaller upright box that the other covers."""
    (a, b), (c, d) = ((np.min(p, axis=0), np.max(p, axis=0)) for p in (first, second))
    shared = np.maximum(np.minimum(b, d) - np.maximum(a, c), 0).prod()
    return shared / max(min((b - a).prod(), (d - c).prod()), 1e-9)


def iou(first, second):
    first, second = (cv2.convexHull(np.array(p, np.float32)) for p in (first, second))
    shared = cv2.intersectConvexConvex(first, second)[0]
    return shared / max(cv2.contourArea(first) + cv2.contourArea(second) - shared, 1e-9)


def match(read, labels, min_iou=None):
    """The number matched, then the words read and the labels that are left over."""
    ignored = [label["polygon"] for label in labels if label["ignore"]]
    wanted = tokens(label for label in labels if not label["ignore"])
    read = tokens(read)
    pairs = [
        (iou(word["polygon"], label["polygon"]), i, j)
        for i, word in enumerate(read)
        for j, label in enumerate(wanted)
        if word["text"] == label["text"]
    ]
    spare, missing = dict(enumerate(read)), dict(enumerate(wanted))
    for overlap, i, j in sorted(pairs, reverse=True):
        if i in spare and j in missing and (min_iou is None or overlap >= min_iou):
            del spare[i], missing[j]
    counted = [
        word
        for word in spare.values()
        if not any(box_overlap(word["line"], region) > 0.5 for region in ignored)
    ]
    return len(wanted) - len(missing), counted, list(missing.values())


def tally(read, labels, min_iou=None):
    matched, spare, missing = match(read, labels, min_iou)
    return Counter(matched=matched, spare=len(spare), missing=len(missing))


def rates(counts):
    """Precision, recall and F1."""
    matched, spare, missing = counts["matched"], counts["spare"], counts["missing"]
    return (
        matched / max(matched + spare, 1),
        matched / max(matched + missing, 1),
        2 * matched / max(2 * matched + spare + missing, 1),
    )


def errors(read, labels):
    """Each error as (kind, what is there, what was read)."""
    _, spare, missing = match(read, labels)

    def over(word, others):
        return [other for other in others if box_overlap(word["polygon"], other["polygon"]) > 0.5]

    for label in missing:
        found = over(label, spare)
        if not found:
            kind = "missed"
        elif len(found) > 1:
            kind = "split"
        else:
            kind = "merged" if len(over(found[0], missing)) > 1 else "misread"
        yield kind, label["text"], " ".join(word["text"] for word in found)
    for word in spare:
        if not over(word, missing):
            yield "false", "", word["text"]

"""Puts right-to-left text, which recognisers give as it lies on the image, in reading order."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from spotting.results import Character, Line, Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# By Unicode class: Latin words with what lies between them, or a number with its signs.
LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[LD])?T*|T*D+(?:SD+)*T*")
RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
KINDS = {"L": "L", "R": "R", "AL": "R", "NSM": "R", "EN": "D", "AN": "D"}
KINDS |= {"ES": "S", "CS": "S", "ET": "T"}


def reorder(text: str) -> list[int]:
    """The text's indices in the other order: reading order from visual, or the reverse."""
    kinds = "".join(KINDS.get(unicodedata.bidirectional(letter), "N") for letter in text)
    order = list(range(len(text)))
    if not RIGHT_TO_LEFT.search(text):
        return order
    mostly_latin = kinds.count("L") > kinds.count("R")
    spans = [run.span() for run in RIGHT_TO_LEFT_RUN.finditer(kinds)]
    for start, end in spans if mostly_latin else [(0, len(text))]:
        for run in LEFT_TO_RIGHT_RUN.finditer(kinds, start, end):
            order[run.start() : run.end()] = reversed(order[run.start() : run.end()])
        order[start:end] = reversed(order[start:end])
    return order


def in_reading_order(line: Line) -> Line:
    if not RIGHT_TO_LEFT.search(line.text):
        return line
    places = [
        place
        for word in line.words
        for place in (*((word, character) for character in word.characters), None)
    ][:-1]
    text = "".join(place[1].text[0] if place else " " for place in places)
    words = tuple(
        _word([place for place in run if place])
        for is_word, run in groupby((places[index] for index in reorder(text)), key=bool)
        if is_word
    )
    return replace(line, text=" ".join(word.text for word in words), words=words)


def _word(places: Sequence[tuple[Word, Character]]) -> Word:
    characters = tuple(character for _, character in places)
    text = "".join(character.text for character in characters)
    return replace(places[len(places) // 2][0], text=text, characters=characters)

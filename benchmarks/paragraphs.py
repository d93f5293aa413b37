"""Paragraph quality beside a distance rule, and word and character boxes beside the DOM's.

python -m benchmarks.paragraphs [--graphics N] [--time]
"""

import argparse
import timeit
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product

import numpy as np
from msgspec.structs import replace

from spotting.appearance import describe
from spotting.decoding import decode
from spotting.engines import Options, open_spotter
from spotting.paragraphs import group
from spotting.paragraphs.grouping import connected
from spotting.results import Line, Polygon
from training import layouts
from training.detection import line_through
from training.rendering import DrawnWord, Graphic, render

Grouping = list[list[int]]  # indices of lines
# In line heights: the gap between stacked lines, the gap along a row, and the ratio of heights.
RULES = list(product(np.arange(-0.2, 1.3, 0.1), (0, 0.5, 1, 2, 4, 8, 16), (1.15, 1.3, 1.5, 2, 9)))


@dataclass(frozen=True)
class Reading:
    graphic: Graphic
    lines: list[Line]
    words: list[list[DrawnWord]]  # that each line covers

    @classmethod
    def of(cls, graphic: Graphic, found: Iterable[Line]) -> "Reading":
        # Sorted by position, so that nothing is left of the spotter's own grouping.
        lines = sorted(found, key=lambda line: line.bezier.box[1::-1])
        boxes = [bounds(line.vertices) for line in lines]
        words: list[list[DrawnWord]] = [[] for _ in lines]
        for word in graphic.words:
            overlaps = [overlap(box_of(word), box) for box in boxes]
            if max(overlaps, default=0) > area(box_of(word)) / 2:
                words[int(np.argmax(overlaps))].append(word)
        return cls(graphic, lines, words)


def bounds(polygon: Polygon) -> tuple[float, ...]:
    xs, ys = zip(*polygon, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def box_of(word: DrawnWord) -> tuple[float, ...]:
    return word.left, word.top, word.right, word.bottom


def area(box: Sequence[float]) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(one: Sequence[float], other: Sequence[float]) -> float:
    return area([*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])])


def iou(one: Sequence[float], other: Sequence[float]) -> float:
    shared = overlap(one, other)
    return shared / (area(one) + area(other) - shared)


def by_model(reading: Reading, colours: bool = True) -> Grouping:
    lines = [line if colours else replace(line, appearance=None) for line in reading.lines]
    index = {id(line): number for number, line in enumerate(lines)}
    paragraphs = group(lines, reading.graphic.width, reading.graphic.height)
    return [[index[id(line)] for line in paragraph.lines] for paragraph in paragraphs]


def by_distance(reading: Reading, rule: tuple[float, float, float]) -> Grouping:
    """Joins lines of like height that are stacked closely, or lie near each other in a row."""
    stacked_gap, row_gap, height_ratio = rule
    boxes = np.array([bounds(line.vertices) for line in reading.lines]).reshape(-1, 4)
    heights = boxes[:, 3] - boxes[:, 1]
    gaps = np.maximum(boxes[:, None, :2], boxes[:, :2]) - np.minimum(
        boxes[:, None, 2:], boxes[:, 2:]
    )
    across, down = gaps.T / ((heights + heights[:, None]) / 2)
    ratio = heights / heights[:, None]
    alike = np.maximum(ratio, ratio.T) < height_ratio
    joined = (alike & (across < 0) & (down < stacked_gap)) | ((down < -0.5) & (across < row_gap))
    return connected(len(boxes), np.argwhere(np.triu(joined, 1)).tolist())


def score(readings: Iterable[Reading], grouper: Callable[[Reading], Grouping]) -> dict[str, float]:
    """Paragraphs are compared as sets of the drawn words that were detected."""
    tally: defaultdict[str, float] = defaultdict(float)
    for reading in readings:
        true_sizes = Counter(word.paragraph for words in reading.words for word in words)
        order = []
        for members in grouper(reading):
            held = Counter(word.paragraph for line in members for word in reading.words[line])
            if not held:
                continue
            tally["paragraphs"] += 1
            for paragraph, shared in held.items():
                agreement = shared / (held.total() + true_sizes[paragraph] - shared)
                if agreement > 0.5:
                    tally["quality"] += agreement
                    tally["exact"] += agreement == 1
                    order.append(paragraph)
        tally["paragraphs"] += len(true_sizes)
        tally["steps"] += max(len(order) - 1, 0)
        tally["in order"] += sum(b - a == 1 for a, b in pairwise(np.argsort(np.argsort(order))))
    return {
        "quality": 2 * tally["quality"] / max(tally["paragraphs"], 1),
        "exact": 2 * tally["exact"] / max(tally["paragraphs"], 1),
        "in order": tally["in order"] / max(tally["steps"], 1),
    }


def best_rule(readings: Sequence[Reading]) -> tuple[float, float, float]:
    return max(RULES, key=lambda rule: score(readings, partial(by_distance, rule=rule))["quality"])


def report_paragraphs(seen: Sequence[Reading], unseen: Sequence[Reading]) -> None:
    groupers: dict[str, Callable[[Reading], Grouping]] = {
        "model": by_model,
        "model, no colours": partial(by_model, colours=False),
        "rule tuned on seen": partial(by_distance, rule=best_rule(seen)),
        "rule tuned on unseen": partial(by_distance, rule=best_rule(unseen)),
    }
    sets = {"seen families": seen, "unseen families": unseen}
    for family in sorted({reading.graphic.family for reading in [*seen, *unseen]}):
        sets[f"  {family}"] = [each for each in [*seen, *unseen] if each.graphic.family == family]
    print(f"{'quality / exact F1':20}", *(f"{name:>21}" for name in groupers), "  model in order")
    for name, readings in sets.items():
        scores = [score(readings, grouper) for grouper in groupers.values()]
        cells = (f"{each['quality']:13.3f} / {each['exact']:.3f}" for each in scores)
        print(f"{name:20}", *cells, f"{scores[0]['in order']:16.3f}")


def report_boxes(readings: Iterable[Reading]) -> None:
    """Of the words that were read right. A character is judged along the line only."""
    words, characters, ink_errors = [], [], []
    for reading in readings:
        for line, drawn in zip(reading.lines, reading.words, strict=True):
            if line.appearance and len({word.ink for word in drawn}) == 1:
                ink_errors.append(abs(np.subtract(line.appearance.ink, drawn[0].ink)).max())
            for word in line.words:
                box = bounds(word.vertices)
                twins = [(iou(box, box_of(each)), each) for each in drawn if each.text == word.text]
                if not twins:
                    continue
                agreement, twin = max(twins, key=lambda pair: pair[0])
                words.append(agreement)
                for character, (left, right) in zip(word.characters, twin.characters, strict=False):
                    start, _, end, _ = bounds(character.vertices)
                    characters.append(iou((start, 0, end, 1), (left, 0, right, 1)))
    for name, ious in (("words", np.array(words)), ("characters", np.array(characters))):
        print(f"{len(ious)} {name}: mean IoU {ious.mean():.3f}, {np.mean(ious > 0.5):.1%} over 0.5")
    median, rare = np.percentile(ink_errors, (50, 99))
    print(f"{len(ink_errors)} inks: {median:.0f} levels off at the median, {rare:.0f} at the 99th")


def report_time(readings: Sequence[Reading]) -> None:
    def milliseconds(work: Callable[[], object]) -> float:
        return 1000 * min(timeit.repeat(work, number=1, repeat=5))

    describing, grouping = 0.0, []
    for reading in readings:
        graphic, frame = reading.graphic, decode(reading.graphic.png).frames[0]
        describing += milliseconds(partial(describe, reading.lines, frame))
        if 1 < len(reading.lines) <= 8:
            grouping.append(
                milliseconds(partial(group, reading.lines, graphic.width, graphic.height))
            )
    print(f"appearance: {describing / sum(len(each.lines) for each in readings):.3f} ms a line")
    print(f"grouping 2 to 8 lines: {np.median(grouping):.3f} ms at the median")
    for count in (250, 1000, 4000):
        edges = np.linspace(0, 150, 4) + np.array([[0], [20j]])
        lines = [line_through("A line", edges + n % 4 * 200 + n // 4 * 30j) for n in range(count)]
        print(
            f"grouping {count} lines: {milliseconds(partial(group, lines, 800, 8 * count)):.1f} ms"
        )


def read(families: Sequence[layouts.Family], count: int, seed: int) -> list[Reading]:
    graphics = list(render(families, layouts.UNSEEN_FONTS, count, seed, pictures=True))
    spotter = open_spotter(Options.from_environment())
    return [Reading.of(graphic, spotter.spot(graphic.png).lines()) for graphic in graphics]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphics", type=int, default=60, help="of each of the two sets")
    parser.add_argument("--seed", type=int, default=1, help="training uses 0")
    parser.add_argument("--time", action="store_true", help="also time both stages")
    options = parser.parse_args()
    seen = read(layouts.SEEN, options.graphics, options.seed)
    unseen = read(layouts.UNSEEN, options.graphics, options.seed)
    report_paragraphs(seen, unseen)
    report_boxes(seen + unseen)
    if options.time:
        report_time(seen + unseen)


if __name__ == "__main__":
    main()

import subprocess
import sys
from functools import partial
from io import BytesIO
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from benchmarks import paragraphs as benchmark
from spotting.paragraphs import group, neighbours
from training import layouts
from training.detection import detect, line_through
from training.rendering import render

STARTERS = [("Tomato soup", "£4.50"), ("Garlic bread", "£3.95"), ("Smoked salmon", "£7.25")]
MAINS = [("Fish and chips", "£12.50"), ("Lamb shank", "£16.00"), ("Mushroom pie", "£11.75")]
MENU_TEXTS = ["Lunch Menu", *map("\n".join, STARTERS + MAINS), "Ask us about allergies"]


def line(text, left, top, size=20, warp=lambda points: points):
    along = np.linspace(left, left + 0.52 * size * len(text), 4)
    return line_through(text, warp(along + 1j * np.array([[top], [top + 1.2 * size]])))


def rows(pairs, left, second_left, top, pitch=40, **style):
    return [
        line(text, x, top + number * pitch, **style)
        for number, pair in enumerate(pairs)
        for text, x in zip(pair, (left, second_left), strict=True)
    ]


def menu(**style):
    return [
        line("Lunch Menu", 320, 20, 40, **style),
        *rows(STARTERS, 40, 320, 110, **style),
        *rows(MAINS, 430, 730, 110, **style),
        line("Ask us about allergies", 310, 270, 16, **style),
    ]


def texts(lines, width=840, height=400):
    shuffled = Random(0).sample(lines, len(lines))
    return [paragraph.text for paragraph in group(shuffled, width, height)]


def test_a_two_column_menu_keeps_each_dish_with_its_price():
    assert texts(menu()) == MENU_TEXTS


@pytest.mark.parametrize("degrees", [7, -30, 90, 180, 270])
def test_a_menu_photographed_askew_reads_the_same(degrees):
    turn = np.exp(1j * np.radians(degrees))

    assert texts(menu(warp=lambda points: points * turn + 900 + 900j)) == MENU_TEXTS


def test_opening_hours_keep_each_day_with_its_times():
    week = [("Monday", "Closed"), ("Tuesday", "9am - 5pm"), ("Wednesday", "9am - 5pm")]
    week += [("Thursday", "9am - 8pm"), ("Sunday", "Closed")]

    assert texts(rows(week, 40, 260, 40, pitch=27)) == list(map("\n".join, week))


def test_a_hebrew_menu_is_read_from_the_right():
    right = [("מרק עגבניות", "₪32"), ("לחם שום", "₪18"), ("סלט ירקות", "₪41")]
    left = [("דג בתנור", "₪85"), ("שניצל עוף", "₪62"), ("פסטה ברוטב", "₪54")]
    mirror = {"warp": lambda points: 840 - points[:, ::-1].conj()}
    lines = rows(right, 40, 320, 110, **mirror) + rows(left, 430, 730, 110, **mirror)

    assert texts(lines) == list(map("\n".join, right + left))


def test_columns_of_prose_are_not_read_across():
    first = [
        "We have baked bread in the",
        "same ovens for three whole",
        "generations of our family.",
    ]
    second = [
        "Every loaf is shaped by us",
        "and left to rise all night",
        "before the shop is opened.",
    ]

    lines = rows(list(zip(first, second, strict=True)), 40, 360, 40, pitch=27)

    assert texts(lines) == ["\n".join(first), "\n".join(second)]


def test_a_headline_is_parted_from_the_sentence_under_it():
    lines = [
        line("THE BIG", 40, 30, 60),
        line("SUMMER SALE", 40, 98, 60),
        line("Save on every sofa and chair in", 40, 190),
        line("the shop until the end of June.", 40, 217),
    ]

    assert [text.count("\n") for text in texts(lines)] == [1, 1]


@pytest.mark.parametrize("radius", [200, -200])
def test_lines_that_follow_one_arch_are_one_paragraph(radius):
    def bend(points):
        return 400 + 400j - 1j * (radius - points.imag) * np.exp(1j * points.real / radius)

    wording = ["Serving the good people of the town", "and all of the country around it"]
    lines = [line(wording[0], -182, -26, warp=bend), line(wording[1], -166, 1, warp=bend)]

    assert texts(lines) == ["\n".join(wording)]


def test_a_title_over_the_middle_of_three_columns_is_read_first():
    lines = [line("Lunch", 520, 20, 40)]
    for left, dishes in ((40, STARTERS), (440, MAINS), (840, STARTERS)):
        lines += rows(dishes, left, left + 260, 110)

    assert texts(lines, 1200) == ["Lunch", *map("\n".join, STARTERS + MAINS + STARTERS)]


def test_steps_on_alternate_sides_are_read_from_the_top_down():
    steps = ["Choose a date", "Pay the deposit", "Pack your bags", "Enjoy the trip"]
    lines = [line(step, 40 + number % 2 * 400, 130 * number) for number, step in enumerate(steps)]

    assert texts(lines) == steps


def test_a_sideways_credit_does_not_join_the_text_beside_it():
    lines = [
        line("Fresh flowers sent to", 40, 40),
        line("your door every week.", 40, 67),
        line("photo by us", 20, -290, warp=lambda points: points * 1j),
    ]

    assert "photo by us" in texts(lines)


def test_a_long_infographic_costs_no_more_for_each_line(monkeypatch):
    compared = []
    place = neighbours.place

    def counting(arcs, lines, others, direction):
        compared.append(np.broadcast(lines, others).size)
        return place(arcs, lines, others, direction)

    monkeypatch.setattr(neighbours, "place", counting)
    costs = []
    for repeats in (40, 160):
        compared.clear()
        lines = rows(STARTERS * repeats, 40, 320, 0) + rows(MAINS * repeats, 430, 730, 0)
        found = texts(lines, height=120 * repeats)
        assert found == list(map("\n".join, STARTERS * repeats + MAINS * repeats))
        costs.append(sum(compared) / len(lines))

    assert costs[1] < 1.2 * costs[0]


@given(
    st.lists(
        st.tuples(
            st.text(max_size=8),
            st.integers(0, 200),
            st.integers(0, 200),
            st.integers(0, 40),
            st.sampled_from([1, 1, 1j, -1, 0.8 + 0.6j]),
        ),
        max_size=60,
    )
)
def test_every_line_ends_up_in_one_paragraph_that_encloses_it(placed):
    lines = [line(*place, warp=partial(np.multiply, turn)) for *place, turn in placed]

    paragraphs = group(lines, 300, 300)

    kept = [id(each) for paragraph in paragraphs for each in paragraph.lines]
    assert sorted(kept) == sorted(map(id, lines))
    for paragraph in paragraphs:
        outline = np.array(paragraph.vertices, np.float32)
        assert cv2.contourArea(outline, oriented=True) > -0.01  # clockwise, with y downwards
        for each in paragraph.lines:
            assert all(cv2.pointPolygonTest(outline, at, True) > -0.01 for at in each.vertices)


def test_the_spotter_keeps_dishes_and_prices_together_in_a_drawn_menu(spotter):
    try:
        face = ImageFont.truetype("DejaVuSerif.ttf", 22)
    except OSError:
        pytest.skip("needs the DejaVu fonts")
    image = Image.new("RGB", (900, 190), "ivory")
    pen = ImageDraw.Draw(image)
    for left, dishes in ((30, STARTERS), (490, MAINS)):
        for number, (dish, price) in enumerate(dishes):
            pen.text((left, 30 + 44 * number), dish, "black", face)
            pen.text((left + 380, 30 + 44 * number), price, "maroon", face, anchor="ra")
    saved = BytesIO()
    image.save(saved, "png")

    paragraphs = spotter.spot(saved.getvalue()).paragraphs

    assert [paragraph.text for paragraph in paragraphs] == MENU_TEXTS[1:-1]


@pytest.fixture(scope="module")
def unseen_graphics():
    return list(render(layouts.UNSEEN, ("DejaVu Serif",), 30, seed=2))


def test_the_model_beats_the_best_distance_rule_on_layouts_it_never_saw(unseen_graphics):
    readings = []
    for graphic in unseen_graphics:
        found = detect(graphic, Random(len(readings)), warped=False)
        lines, words = [each.line for each in found], [each.words for each in found]
        readings.append(benchmark.Reading(graphic, lines, words))
    rule = partial(benchmark.by_distance, rule=benchmark.best_rule(readings))

    ours, theirs = (benchmark.score(readings, way)["quality"] for way in (benchmark.by_model, rule))

    assert ours > theirs + 0.05


def test_training_gives_weights_that_numpy_runs_as_well(unseen_graphics):
    pytest.importorskip("torch", reason="training needs the gpu extra")
    from spotting.paragraphs.affinity import forward
    from training.paragraphs import examples_from, train

    examples = examples_from(unseen_graphics, 2, Random(0))
    weights = train(examples, 20, Random(0))

    right = [
        ((forward(weights, graph.features, graph.neighbours, graph.present) > 0) == truth)[
            graph.present
        ]
        for graph, truth in examples
    ]
    assert np.concatenate(right).mean() > 0.85


def test_grouping_needs_no_torch():
    script = "import sys, spotting.paragraphs; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

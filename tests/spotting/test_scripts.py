"""Each line is read in its own script, or is reported as unread."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from PIL import features

from spotting.bidi import reorder
from spotting.engines import Options, choose_engine
from spotting.models.characters import read_characters
from tests.support.banners import banner, encoded, needs_packs

HINDI = ("आपका स्वागत है", "Noto Sans Devanagari")
shaped = pytest.mark.skipif(not features.check("raqm"), reason="needs Pillow with text shaping")


def lines_of(spotting):
    return [line.text for line in spotting.lines()]


@shaped
@pytest.mark.parametrize(
    ("language", "pack", "line"),
    [
        ("hi-IN", "hin", HINDI),
        ("ru", "rus", ("Свежий хлеб", "DejaVu Sans")),
        ("he", "heb", ("ברוכים הבאים", "DejaVu Sans")),
        ("vi", "vie", ("Giảm giá đặc biệt", "Noto Sans")),
        ("ko", "kor", ("오늘의 메뉴", "Noto Sans CJK KR")),
    ],
)
def test_one_sign_can_mix_english_with_another_script(spotter, language, pack, line):
    needs_packs(pack)

    reading = spotter.spot(encoded(banner("Open daily", line)), [language])

    assert lines_of(reading) == ["Open daily", line[0]]
    assert reading.unread == ()


@shaped
def test_hebrew_words_come_in_reading_order_with_their_boxes(spotter):
    needs_packs("heb")

    first, second = spotter.spot(encoded(banner("ברוכים הבאים")), ["he"]).words()

    assert (first.text, first.characters[0].text) == ("ברוכים", "ב")
    assert first.vertices[0][0] > second.vertices[0][0]
    assert first.characters[0].vertices[0][0] > first.characters[-1].vertices[0][0]


@shaped
@pytest.mark.parametrize(
    "line",
    [HINDI, "Скидки для друзей", "Φρέσκο ψωμί σήμερα", "مرحبا بكم في متجرنا", "ברוכים הבאים"],
)
def test_with_no_language_set_another_script_is_unread_and_not_garbage(spotter, line):
    reading = spotter.spot(encoded(banner("Open daily", line)))

    assert lines_of(reading) == ["Open daily"]
    assert reading.unread
    assert all(y > 64 for outline in reading.unread for _, y in outline)


def test_cyrillic_that_looks_latin_is_unread_on_a_russian_site_with_no_reader(spotter, monkeypatch):
    sign = encoded(banner("РЕСТОРАН", "Wine list"))
    monkeypatch.setenv("PATH", "")

    reading = spotter.spot(sign, ["ru"])

    assert (lines_of(reading), len(reading.unread)) == (["Wine list"], 1)


def test_a_script_recogniser_in_the_folder_is_used_and_changes_the_key(models_folder, tmp_path):
    for repository in models_folder.glob("*_onnx"):
        (tmp_path / repository.name).symlink_to(repository)
    engine = choose_engine(Options(tmp_path))
    before = engine.name_for(["ru"])
    # The small recogniser stands in, with its Latin look-alikes renamed to Cyrillic.
    small = models_folder / "PP-OCRv6_small_rec_onnx"
    twins = str.maketrans("PECTOAH", "РЕСТОАН")
    characters = [character.translate(twins) for character in read_characters(small)[1:-1]]
    folder = tmp_path / "cyrillic_PP-OCRv5_mobile_rec_onnx"
    folder.mkdir()
    (folder / "inference.onnx").symlink_to(small / "inference.onnx")
    settings = {"PostProcess": {"character_dict": characters}}
    text = yaml.dump(settings, Dumper=yaml.CSafeDumper, allow_unicode=True)
    (folder / "inference.yml").write_text(text, encoding="utf-8")

    reading = engine.open().spot(encoded(banner("РЕСТОРАН 24", "Wine list")), ["ru"])

    assert lines_of(reading) == ["РЕСТОРАН 24", "Wine list"]
    assert engine.name_for(["ru"]) != before


@pytest.mark.parametrize(
    ("visual", "logical"),
    [
        ("גבא 50% הד", "דה 50% אבג"),
        ("03-555 הדגבא", "אבגדה 03-555"),
        ("Go on וה דגבא", "אבגד הו Go on"),
        ("Welcome to הד גבא", "Welcome to אבג דה"),
    ],
)
def test_numbers_and_latin_words_keep_their_direction(visual, logical):
    assert "".join(visual[index] for index in reorder(visual)) == logical


@given(st.text("אבجدab12%.- "))
def test_reordering_keeps_every_character(text):
    assert sorted(reorder(text)) == list(range(len(text)))

"""The networks come from a folder, else from the hub, else Tesseract stands in."""

import hashlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from spotting.engines import Options, choose_engine, open_spotter
from spotting.errors import CorruptImage, SpotterUnavailable, TesseractMissing
from spotting.models.characters import read_characters
from spotting.models.pins import Pin, repositories
from tests.support.banners import banner, encoded, needs_packs
from tests.support.servers import QuietFiles, serving

DETECTOR, RECOGNISER = "PP-OCRv6_small_det_onnx", "PP-OCRv6_small_rec_onnx"
HUB = Options(device="cpu")


@pytest.fixture
def hub(models_folder, monkeypatch, tmp_path):
    """A stand-in that redirects as the real one does, serving the test pair under fresh pins."""
    state = SimpleNamespace(requests=[], fault=None, files={}, cache=tmp_path / "hf")
    over = threading.Event()
    twins = {DETECTOR: DETECTOR, RECOGNISER: RECOGNISER, "th_PP-OCRv5_mobile_rec_onnx": RECOGNISER}
    for name, twin in twins.items():
        repository = repositories()[name]
        for file in list(repository.files):
            content = (models_folder / twin / file).read_bytes()
            state.files[f"/PaddlePaddle/{name}/resolve/{repository.revision}/{file}"] = content
            pin = Pin(len(content), hashlib.sha256(content).hexdigest())
            monkeypatch.setitem(repository.files, file, pin)

    class Hub(QuietFiles):
        def do_GET(self):
            if not self.path.startswith("/store"):
                state.requests.append(self.path)
                return self.answer(302, b"", Location=f"/store{self.path}")
            content = state.files[self.path.removeprefix("/store")]
            match state.fault:
                case "refusing":
                    self.answer(403, b"")
                case "portal":
                    self.answer(200, b"<p>Sign in", **{"Content-Type": "text/html"})
                case "silent":
                    over.wait()
                case "stalling":
                    self.answer(200, content[:999], **{"Content-Length": len(content)})
                    over.wait()
                case fault:
                    self.answer(200, content[:-1] + b"!" if fault == "tampered" else content)
            return None

        def answer(self, status, body, **headers):
            self.send_response(status)
            for header in ({"Content-Length": len(body)} | headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with serving(Hub) as address:
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_CACHE", str(state.cache))
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "9999")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield state
        over.set()


def cached_files(hub):
    return [path for path in hub.cache.rglob("*") if path.is_file()]


def test_the_first_start_downloads_the_pinned_files_and_later_ones_use_no_network(hub):
    first = choose_engine(HUB)
    assert len(hub.requests) == 3
    hub.requests.clear()

    second = choose_engine(HUB)

    assert hub.requests == []
    assert (second.name, second.reduced, second.advice) == (first.name, False, "")
    assert second.open().spot(encoded(banner("Fresh bread"))).text == "Fresh bread"


def test_workers_that_start_together_share_one_sound_cache(hub):
    with ThreadPoolExecutor(3) as pool:
        engines = list(pool.map(choose_engine, [HUB] * 3))

    assert not any(engine.reduced for engine in engines)
    assert len(cached_files(hub)) == 3


def test_a_download_with_the_wrong_hash_is_discarded(hub):
    hub.fault = "tampered"

    with pytest.raises(SpotterUnavailable, match="pinned SHA-256"):
        choose_engine(HUB)
    assert cached_files(hub) == []


def test_a_damaged_cache_is_downloaded_again(hub):
    weights = choose_engine(HUB).networks[0].folder / "inference.onnx"
    weights.write_bytes(b"half")

    choose_engine(HUB)

    assert weights.stat().st_size > 9_000_000


@pytest.mark.parametrize("fault", ["refusing", "portal", "silent", "stalling"])
def test_without_the_hub_reading_is_reduced_until_the_models_come(hub, monkeypatch, fault):
    needs_packs("eng")
    hub.fault = fault
    with monkeypatch.context() as impatient:
        impatient.setattr("spotting.models.hub.ANSWER_SECONDS", 0.3)
        impatient.setattr("spotting.models.hub.STALL_SECONDS", 0.5)
        engine = choose_engine(HUB)

    assert engine.reduced
    assert "ALTSPOT_MODELS" in engine.advice
    hub.fault = None
    assert choose_engine(HUB).name != engine.name


def test_a_script_recogniser_is_downloaded_for_its_language_and_changes_the_cache_key(hub):
    engine = choose_engine(HUB)
    hub.fault = "refusing"
    without = engine.name_for(["th"])
    asked = len(hub.requests)
    assert (engine.name_for(["th"]), len(hub.requests)) == (without, asked)

    hub.fault = None

    assert choose_engine(HUB).name_for(["th-TH"]) != without
    assert engine.name_for(["en", "ja"]) == engine.name


def test_reduced_reading_gives_the_whole_hierarchy(hub, monkeypatch):
    needs_packs("eng")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    spotter = open_spotter(HUB)

    reading, broken = spotter.spot_many([encoded(banner("Summer sale 40%")), b"oops"])

    assert spotter.reduced
    assert hub.requests == []
    assert isinstance(broken, CorruptImage)
    assert [word.text for word in reading.words()] == ["Summer", "sale", "40%"]
    first = next(reading.words()).characters[0]
    assert first.text == "S"
    assert first.vertices[0] == pytest.approx((22, 29), abs=6)
    assert next(reading.lines()).appearance.background == (255, 255, 255)


def test_with_no_source_at_all_set_up_is_told_that_tesseract_is_missing(hub, monkeypatch):
    hub.fault = "refusing"
    monkeypatch.setenv("PATH", "")

    with pytest.raises(TesseractMissing, match=r"403.*ALTSPOT_MODELS.*Tesseract"):
        choose_engine(HUB)


def test_a_wrong_folder_is_an_error_and_never_a_download(hub, models_folder, tmp_path):
    with pytest.raises(SpotterUnavailable, match="does not exist"):
        choose_engine(Options(tmp_path / "typo"))
    (tmp_path / DETECTOR).symlink_to(models_folder / DETECTOR)
    with pytest.raises(SpotterUnavailable, match=f"lacks {RECOGNISER}/inference.onnx"):
        choose_engine(Options(tmp_path))
    with pytest.raises(SpotterUnavailable, match="lacks PP-OCRv6_medium_det_onnx"):
        choose_engine(Options(models_folder, tier="medium"))
    assert hub.requests == []


def test_the_cache_key_follows_the_weights_and_not_their_place(models_folder, tmp_path):
    (tmp_path / RECOGNISER).symlink_to(models_folder / RECOGNISER)
    (tmp_path / DETECTOR).mkdir()
    weights = tmp_path / DETECTOR / "inference.onnx"
    weights.write_bytes((models_folder / DETECTOR / "inference.onnx").read_bytes())
    usual = choose_engine(Options(models_folder)).name
    assert choose_engine(Options(tmp_path)).name == usual

    weights.write_bytes(b"version https://git-lfs")

    assert choose_engine(Options(tmp_path)).name != usual
    with pytest.raises(SpotterUnavailable, match="not a model"):
        open_spotter(Options(tmp_path))


def test_a_mistyped_setting_is_named(monkeypatch):
    monkeypatch.setenv("ALTSPOT_TIER", "large")

    with pytest.raises(SpotterUnavailable, match="ALTSPOT_TIER must be one of small, medium"):
        Options.from_environment()


def test_choosing_an_engine_or_making_a_preview_loads_no_runtime(models_folder):
    script = """
import sys, spotting.decoding
from spotting.engines import Options, choose_engine
choose_engine(Options.from_environment()).name_for(["hi"])
print({"torch", "onnxruntime", "httpx"} & set(sys.modules))
"""
    environment = os.environ | {"ALTSPOT_MODELS": str(models_folder)}

    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"set()\n"


@given(st.lists(st.characters(categories="LMNPS") | st.sampled_from("\u3000'-0:"), min_size=1))
def test_the_character_list_is_read_as_yaml_would(tmp_path_factory, characters):
    folder = tmp_path_factory.getbasetemp()
    text = yaml.safe_dump({"PostProcess": {"character_dict": characters}}, allow_unicode=True)
    (folder / "inference.yml").write_text(text, encoding="utf-8")

    assert read_characters(folder) == ["", *characters, " "]

"""Lays out a model folder from the copy of PP-OCRv6 small in the rapidocr wheel.

python -m tests.support.models FOLDER
"""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import onnx
import yaml


def lay_out(folder):
    source = Path(distribution("rapidocr").locate_file("rapidocr/models"))
    recogniser = onnx.load(source / "PP-OCRv6_rec_small.onnx")
    listed = next(entry.value for entry in recogniser.metadata_props if entry.key == "character")
    processing = {
        "det": {"name": "DBPostProcess", "thresh": 0.2, "box_thresh": 0.45, "unclip_ratio": 1.4},
        "rec": {"name": "CTCLabelDecode", "character_dict": listed.rstrip("\n").split("\n")},
    }
    for stage, post_process in processing.items():
        name = f"PP-OCRv6_small_{stage}"
        target = folder / f"{name}_onnx"
        target.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / f"PP-OCRv6_{stage}_small.onnx", target / "inference.onnx")
        settings = {"Global": {"model_name": name}, "PostProcess": post_process}
        text = yaml.dump(settings, Dumper=yaml.CSafeDumper, allow_unicode=True)
        (target / "inference.yml").write_text(text, encoding="utf-8")
    return folder


if __name__ == "__main__":
    print(lay_out(Path(sys.argv[1]).resolve()))

"""Images a second on the torch backend, beside a plain transformers loop on the same device.

python -m benchmarks.gpu FOLDER [--limit N] [--device cuda|cpu]

FOLDER holds gt.jsonl and its images. The plain loop takes one image at a time in single precision,
at transformers' default sizes and thresholds, and reads each image's lines as one padded batch.
Both sides are warmed up first, and decoding is counted for both.
"""

import argparse
import json
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from benchmarks.spotting_scores import rates, tally, words_of
from spotting.backends.torch import load_model
from spotting.ctc import summarise, transcribe
from spotting.engines import Options, choose_engine
from spotting.models.characters import read_characters

MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
WARM_UP_IMAGES = 32


class PlainLoop:
    def __init__(self, engine):
        self.device = engine.torch_device
        folders = [model.folder for model in engine.networks]
        self.detector, self.recogniser = (load_model(f).to(self.device) for f in folders)
        self.characters = read_characters(folders[1])

    @torch.inference_mode()
    def run(self, model, images):
        batch = torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).to(self.device)
        return model(pixel_values=batch).last_hidden_state.cpu().numpy()

    def boxes(self, image):
        shape = np.array(image.shape[1::-1])
        size = np.maximum(32, (shape * min(1, 960 / shape.max()) / 32).round().astype(int) * 32)
        scaled = (cv2.resize(image, size).astype(np.float32) / 255 - MEAN) / DEVIATION
        belief = self.run(self.detector, [scaled])[0, 0]
        mask = (belief > 0.3).astype(np.uint8)
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            centre, (width, height), angle = cv2.minAreaRect(contour)
            x, y, across, down = cv2.boundingRect(contour)
            patch = np.s_[y : y + down, x : x + across]
            if min(width, height) >= 3 and belief[patch][mask[patch] > 0].mean() > 0.6:
                growth = 1.5 * width * height / (width + height)
                corners = cv2.boxPoints((centre, (width + growth, height + growth), angle))
                corners = np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)
                yield np.float32(corners * shape / size)

    def words(self, content):
        image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
        boxes = list(self.boxes(image))
        if not boxes:
            return []
        crops = []
        for box in boxes:
            width = max(8, int(48 * np.hypot(*(box[1] - box[0])) / np.hypot(*(box[3] - box[0]))))
            upright = np.float32([[0, 0], [width, 0], [width, 48], [0, 48]])
            crop = cv2.warpPerspective(
                image, cv2.getPerspectiveTransform(box, upright), (width, 48)
            )
            crops.append(crop.astype(np.float32) / 127.5 - 1)
        widest = max(320, *(crop.shape[1] for crop in crops))
        padded = [np.pad(crop, ((0, 0), (0, widest - crop.shape[1]), (0, 0))) for crop in crops]
        return [
            {
                "text": transcribe(summarise(steps), self.characters).text,
                "polygon": box,
                "line": box,
            }
            for box, steps in zip(boxes, self.run(self.recogniser, padded), strict=True)
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    arguments = parser.parse_args()
    engine = choose_engine(replace(Options.from_environment(), device=arguments.device))
    if not engine.torch_device:
        parser.error("on the CPU, ALTSPOT_MODELS must hold the _safetensors pair and no other")
    labels = (arguments.folder / "gt.jsonl").read_text(encoding="utf-8").splitlines()
    records = [json.loads(line) for line in labels[: arguments.limit]]
    contents = [(arguments.folder / record["image"]).read_bytes() for record in records]

    spotter, plain = engine.open(), PlainLoop(engine)
    print(engine.name, "on", torch.cuda.get_device_name() if arguments.device == "cuda" else "CPU")
    speeds = []
    for name, read in (
        ("plain loop", lambda batch: [plain.words(content) for content in batch]),
        ("altspot", lambda batch: [words_of(each) for each in spotter.spot_many(batch)]),
    ):
        read(contents[:WARM_UP_IMAGES])
        start = time.perf_counter()
        readings = read(contents)
        speeds.append(len(contents) / (time.perf_counter() - start))
        pairs = zip(readings, records, strict=True)
        counts = sum((tally(words, record["words"]) for words, record in pairs), Counter())
        print(f"{name:12} {speeds[-1]:7.1f} images a second   word F1 {rates(counts)[2]:.3f}")
    print(f"ratio {speeds[1] / speeds[0]:.2f}")


if __name__ == "__main__":
    main()

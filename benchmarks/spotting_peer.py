"""RapidOCR as a whole process, printing what `altspot spot --json` prints of lines.

python -m benchmarks.spotting_peer default|tuned FILE...
"""

import json
import sys

from rapidocr import RapidOCR

SETTINGS = {
    "default": {},
    "tuned": {
        "Global.use_cls": False,
        "Det.limit_type": "max",
        "Det.limit_side_len": 960,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
    },
}


def main():
    engine = RapidOCR(params={"Global.log_level": "error", **SETTINGS[sys.argv[1]]})
    for file in sys.argv[2:]:
        result = engine(file)
        lines = []
        if getattr(result, "txts", None):
            for text, score, box in zip(result.txts, result.scores, result.boxes, strict=True):
                word = {"text": text, "confidence": float(score), "vertices": box.tolist()}
                lines.append({**word, "words": [word]})
        print(json.dumps({"image": file, "paragraphs": [{"lines": lines}]}))


if __name__ == "__main__":
    main()

"""Word recall for each script on a set of multilingual signs, and what becomes of the rest.

python -m benchmarks.scripts FOLDER --lang hi mr

FOLDER holds gt.jsonl, whose words have a "script". Vowel signs count as letters here: the usual
measure drops them, which would pass a misread Devanagari word as right.
"""

import argparse
import json
import unicodedata
from collections import Counter
from pathlib import Path

from spotting.engines import Options, choose_engine


def tokens(text):
    parts = unicodedata.normalize("NFC", text).casefold().split()
    kept = ("".join(c for c in part if unicodedata.category(c)[0] in "LMN") for part in parts)
    return [token for token in kept if token]


def measure(spotter, folder, records, languages):
    labelled, found, totals = Counter(), Counter(), Counter()
    contents = ((folder / record["image"]).read_bytes() for record in records)
    for record, spotting in zip(records, spotter.spot_many(contents, languages), strict=True):
        read = Counter(token for word in spotting.words() for token in tokens(word.text))
        for label in (word for word in record["words"] if not word["ignore"]):
            for token in tokens(label["text"]):
                labelled[label["script"]] += 1
                found[label["script"]] += read[token] > 0
                read[token] -= 1
        totals.update(unlabelled=(+read).total(), unread=len(spotting.unread))
    print(f"languages: {' '.join(languages) or 'none'}")
    for script, count in sorted(labelled.items()):
        print(f"  {script:10} recall {found[script] / count:.3f}  ({found[script]} of {count})")
    print(f"  {totals['unlabelled']} words match no label; {totals['unread']} lines are unread")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lang", nargs="+", default=["hi", "mr"])
    arguments = parser.parse_args()
    labels = (arguments.folder / "gt.jsonl").read_text(encoding="utf-8")
    records = [json.loads(line) for line in labels.splitlines()]
    engine = choose_engine(Options.from_environment())
    readers = engine.readers.for_languages(arguments.lang)
    names = [r.model.folder.name if r.model else f"Tesseract {r.pack}" for r in readers]
    print(f"{engine.name}, with {', '.join(names) or 'no other reader'}")
    spotter = engine.open()
    for languages in (arguments.lang, []):
        measure(spotter, arguments.folder, records, languages)


if __name__ == "__main__":
    main()
